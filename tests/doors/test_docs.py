import re
from pathlib import Path

from tests.doors.company import SCREENS, calls
from tilts.access import rates

DOCS = Path(__file__).parents[2] / "docs"


def test_the_api_page_has_every_call_and_socket_and_no_others():
    text, listed = (DOCS / "api.md").read_text(encoding="utf-8"), []
    for cell in re.findall(r"^\| (`(?:GET|POST|DELETE) .*?) \|", text, re.MULTILINE):
        for call in re.findall(r"`(.+?)`", cell):
            listed.append(call if " " in call else f"{listed[-1].rpartition('/')[0]}/{call}")
    assert sorted(listed) == sorted(f"{method} {path.format(code='CODE', id='ID')}" for method, path in calls())
    assert re.findall(r"`/t/CODE/(\w+)/socket/`", text) == [screen for screen in SCREENS if screen != "crowd"]


def test_the_limits_page_has_every_rate():
    def spelt(limit):
        unit = limit.GRANULARITY.name
        return f"{limit.amount:,} in " + (f"{limit.multiples} {unit}s" if limit.multiples > 1 else f"a {unit}")

    listed = re.findall(r"\| ([\d,]+ in [\w ]+) \|", (DOCS / "limits.md").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(spelt(each.limit) for each in vars(rates).values() if isinstance(each, rates.Rate))
