"""Templates spell out nothing that has a home elsewhere: no path, limit, game or format."""

import re
from pathlib import Path

import pytest

from tests.doors.callers import Browser, Page
from tilts.rules.draws import Format
from tilts.rules.games import Game
from tilts.web.limits import limits

TEMPLATES = Path(__file__).parents[2] / "templates"
_KINDS = "|".join([*Game, *Format])
SPELT_OUT = {
    "a path": r"""(href|action|src|hx-get|hx-post)="(/|\w|\{\{ home)|form\(["']/|home ~|["']/(t|k|host|api)/""",
    "a limit": r"""\b(maxlength|minlength)="?\d|\b(min|max)=\d""",
    "a game or format": rf"""(game|format|melee)(=| [=!]= ["']| in \(["'])({_KINDS})\b""",
}


@pytest.mark.parametrize("what", SPELT_OUT)
def test_no_template_spells_out(what):
    found = []
    for path in TEMPLATES.rglob("*.html"):
        name = path.relative_to(TEMPLATES).as_posix()
        text = path.read_text(encoding="utf-8").replace('href="https://', "")
        if not name.startswith("regions/"):
            found += [(name, match[0]) for match in re.finditer(SPELT_OUT[what], text)]
    assert found == []


def attributes(response, name):
    return next(given for tag, given in Page(response).tags if tag == "input" and given.get("name") == name)


def test_a_control_has_the_limits_of_its_field(company):
    settings = company.browser("host").get(f"{company.home}settings/")
    passes = attributes(settings, "rules.passes")
    cap = attributes(settings, "cap")
    name = attributes(settings, "name")
    assert (passes["type"], passes["min"], passes["max"], "required" in passes) == ("number", "1", "9", True)
    assert (cap["min"], cap["max"], "required" in cap) == ("2", "256", False)
    assert (name["type"], name["maxlength"], "required" in name) == ("text", "60", True)
    with pytest.raises(KeyError, match="capp"):
        limits("tourneys.settings", "capp")


def test_a_taken_name_unfolds_the_house_and_another_refusal_does_not(host):
    join = f"/t/{host.tourney(['Kay']).code}/join/"
    for name, is_unfolded in (("Kay", True), ("Lighthouse" * 7, False)):
        refused = Browser().fill(join, "name", name=name, body=4, handling=4)
        assert any(tag == "details" and "open" in given for tag, given in Page(refused).tags) == is_unfolded


@pytest.mark.parametrize(("role", "page"), [("jouster", "profile/"), ("giver", "favour/")])
def test_ones_own_link_brings_ones_place_to_another_device(company, role, page):
    shown = company.browser(role).get(company.home + page)
    (key,) = set(re.findall(r"/k/([\w.]+)/", shown.text))
    assert key in Browser.by_link(key).get(company.home + page).text
    assert key not in Browser().get(company.home + page).text


def test_no_control_hides_what_scripts_need_of_its_form():
    """In a browser, `form.reset` is the control of that name, if there is one."""
    hiding = re.compile(r'name="(reset|submit|action|method|elements)"')
    assert [path.name for path in TEMPLATES.rglob("*.html") if hiding.search(path.read_text(encoding="utf-8"))] == []
