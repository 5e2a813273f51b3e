"""Scripts and stylesheets keep to what the oldest browsers in docs/browsers.md can do."""

import re

import pytest

from tests.site.processes import ROOT

TOO_NEW_IN_SCRIPTS = [
    r"AbortSignal\.(timeout|any)",
    r"\.(toSorted|toReversed|toSpliced|with|isWellFormed|toWellFormed|union|intersection|difference|isSubsetOf)\(",
    r"\.(keys|values|entries)\(\)\.\w+\(",  # iterators' own methods
    r"(Object|Map)\.groupBy|Promise\.(withResolvers|try)|Array\.fromAsync|URL\.(canParse|parse)|RegExp\.escape",
    r"\.(requestSubmit|showPicker|checkVisibility|showPopover|togglePopover|startViewTransition|moveBefore)\(",
    r"requestIdleCallback|OffscreenCanvas|CompressionStream|adoptedStyleSheets|Temporal\.|[\"']scrollend",
    r"\(\?<[=!]",  # a regular expression that looks behind
    r"\bstatic\s*\{|\bwith\s*\{\s*type",
    r"navigator\.(wakeLock|userActivation|vibrate|clipboard|share)[.(]",  # without "?."
    r"\bcomposite:",
]
TOO_NEW_IN_STYLES = [
    r"\d(cq(w|h|i|b|min|max)|r?lh)\b",
    r"\b(color-mix|light-dark|oklch|oklab|lch|lab|round|mod|sin|cos|anchor)\(|\(from ",
    r"@(layer|scope|property|starting-style)|&",
    r"@media[^{]*[<>]",
    r":(user-invalid|user-valid|popover-open|modal|open|dir)\b",
    r"overflow(-[xy])?: clip",
    r"text-decoration: [\w-]+ ",  # Safari takes one word only
    r"(?<![\w-])(translate|rotate|scale):",  # OBS would leave the element where it was: use `transform`
]
# Where these are not understood, the declaration before them must stand in.
NEEDS_A_FALLBACK = r"^content: .*\" / |\d[dsl]v[hw]\b|: safe "
NEEDS_A_PREFIX = ("user-select", "backdrop-filter", "print-color-adjust", "mask", "hyphens", "line-clamp")


def found(patterns, text):
    return [match[0] for pattern in patterns for match in re.finditer(pattern, text)]


def faults_in_script(text):
    return found(TOO_NEW_IN_SCRIPTS, re.sub(r"/\*.*?\*/|(?<!\S)// [^\n]*", "", text, flags=re.S))


def faults_in_declarations(block):
    earlier = set()
    for declaration in block.split(";"):
        name, _, value = declaration.strip().partition(": ")
        if re.search(NEEDS_A_FALLBACK, declaration.strip()) and name not in earlier:
            yield f"{name}: {value} needs a fallback before it"
        if name in NEEDS_A_PREFIX and f"-webkit-{name}" not in earlier:
            yield f"{name} needs -webkit-{name} before it"
        if "subgrid" in value and value != "subgrid":
            yield f"{name}: {value} is lost whole where there is no subgrid"
        earlier.add(name)


def faults_in_selectors(selectors):
    """Older OBS has no :has(), and drops a whole rule for one selector that it cannot read."""
    if ":has(" in selectors and re.search(r"\.overlay|\.sc-", selectors):
        yield f"the overlay cannot use {selectors}"


def faults_in_sheet(text):
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    text = re.sub(r"@keyframes [^{]*\{([^{}]*\{[^{}]*\})*\s*\}", "", text)  # a flourish may be missed
    faults = found(TOO_NEW_IN_STYLES, text)
    for selectors, block in re.findall(r"([^{}]*)\{([^{}]*)\}", text):
        faults.extend(faults_in_selectors(selectors.strip()))
        faults.extend(faults_in_declarations(block))
    return faults


@pytest.mark.parametrize(("pattern", "faults_in"), [("*.js", faults_in_script), ("*.css", faults_in_sheet)])
def test_nothing_newer_is_used_without_a_fallback(pattern, faults_in):
    faults = {path.name: faults_in(path.read_text(encoding="utf-8")) for path in (ROOT / "static").rglob(pattern)}
    assert faults
    assert {name: some for name, some in faults.items() if some} == {}


@pytest.mark.parametrize(
    ("faults_in", "too_new", "mended"),
    [
        (faults_in_script, "fetch(url, { signal: AbortSignal.timeout(5) })", "fetch(url, { signal: timeLimit(5) })"),
        (faults_in_script, "navigator.wakeLock.request()", "navigator.wakeLock?.request()"),
        (faults_in_sheet, 'b { content: "x" / ""; }', 'b { content: "x"; content: "x" / ""; }'),
        (faults_in_sheet, "b { height: 9dvh; }", "b { height: 9vh; height: 9dvh; }"),
        (faults_in_sheet, "b { translate: -50%; }", "b { transform: translate(-50%); }"),
        (faults_in_sheet, "b { font-size: 2cqw; }", "b { font-size: 2vw; }"),
        (faults_in_sheet, "b { grid-template: subgrid / 1fr; }", "b { grid-template-rows: subgrid; }"),
        (faults_in_sheet, ".overlay b, .hall:has(i) { top: 0; }", ".overlay b { top: 0; } .hall:has(i) { top: 0; }"),
    ],
)
def test_the_check_tells_a_fault_from_its_mending(faults_in, too_new, mended):
    assert faults_in(too_new)
    assert not faults_in(mended)
