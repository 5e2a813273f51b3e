import re

import pytest
from markupsafe import escape

from tests.records import nights
from tests.records.nights import AWKWARD, browser
from tilts.boards import chronicle
from tilts.files.forum_posts import DIALECTS, Markup

GAP = "\N{ZERO WIDTH SPACE}"


def page(night, path="", host=None):
    return browser(host).get(f"/t/{night.code}/chronicle/{path}")


def post(night, markup="markdown"):
    return night.host.using(None).raw("GET", f"/tourneys/{night.code}/chronicle?format={markup}")[1].decode()


def test_a_finished_tourney_is_told_whole(host):
    night = nights.knockout(host)
    facts, html = night.facts(), page(night).text
    champion = next(each["name"] for each in facts["jousters"] if each["id"] == facts["champion"])
    for words in ("the Seneschal", "a blue ribbon", "Virtue of Ardour", "Victor of the Melee", "Cornwall", "og:title"):
        assert words in html
    assert "A loose girth" in html.partition('id="notices"')[2]
    assert sorted(re.findall(r"/bouts/(\w+)/", html)) == sorted(bout["id"] for bout in facts["bouts"])
    text = post(night)
    assert f"- **Champion**: {champion}\n" in text
    stages = re.findall(r"^## (.*)", text, re.MULTILINE)[4:-1]
    assert stages == ["Quarter-final", "Semi-final", "Third place", "Final", "Melee"]


def test_a_table_format_has_standings_that_say_why(host):
    assert "placed by lots" in page(nights.round_robin(host)).text.partition('id="standings"')[2]


def test_the_story_so_far_holds_nothing_sealed_and_nobody_unapproved(host, dice):
    told = []
    for ploy in ("helm", "dodge"):
        dice.seed(1)
        night = nights.swiss(host, ploy)
        told.append(re.sub(rf"{night.code}|[0-9a-f]{{16}}|<time.*?</time>", "", page(night).text + post(night)))
    assert told[0] == told[1]
    assert "still being fought" in told[0]
    assert "Unvetted" not in told[0]


def test_the_story_keeps_up_with_play_and_with_a_change_of_name(host):
    night = host.tourney(2)
    assert "Knight 1" in page(night).text
    night.do("start", seeding="entry")
    bout = night.call()
    before = post(night)
    night.ride(bout, "dodge", "dodge")
    assert len(post(night)) > len(before)
    host.post(f"/jousters/{night.ids[0]}/edit", name="Sir Kay")
    assert "Knight 1" not in page(night).text


def test_only_hosts_are_offered_the_private_downloads(host):
    night = host.tourney()
    offered = [re.findall(r'/([\w.]+)" download', page(night, host=who).text) for who in (None, host)]
    assert offered == [
        ["keepsake.html", "champion.png", "draw.png", "results.csv"],
        ["keepsake.html", "champion.png", "draw.png", "results.csv", "registry.csv", "ledger.csv", "archive.json"],
    ]


def test_a_long_chronicle_comes_in_parts_that_leave_no_bout_out(host, monkeypatch):
    monkeypatch.setattr(chronicle, "BOUTS_TO_A_PART", 4)
    night = host.tourney(4, start=True, format="round_robin")
    night.rule_out()
    for path in ("", "bbcode/"):
        parts = [re.findall(r"/bouts/(\w+)/", page(night, f"{path}?part={part}").text) for part in (1, 2)]
        assert [len(part) for part in parts] == [4, 2]
        assert parts[0] + parts[1] == re.findall(r"/bouts/(\w+)/", post(night))
    assert [page(night, f"?part={part}").status_code for part in (0, 3)] == [404, 404]


def test_names_stay_text_on_the_page_and_in_both_markups(host):
    names = [*AWKWARD, "[url=x]y[/url]", "</textarea>"]
    night = host.tourney(names, start=True, name="[b]*Feast*")
    night.ride_out(night.call())
    night.rule_out()
    html = page(night).text
    assert all(escape(name) in html for name in names)
    assert "<Bold>" not in html
    assert page(night, "markdown/").text.count("</textarea>") == 1
    for markup in Markup:
        text = post(night, markup)
        assert not re.search(r"@everyone|(?<!\\)\[url=x|\[b\]\*Feast", text)
        if markup is Markup.MARKDOWN:
            assert all(name in re.sub(rf"\\|{GAP}", "", text) for name in names)


@pytest.mark.parametrize(
    ("text", "markdown", "bbcode"),
    [
        ("D'Arcy of Ash+Oak, 武田.", "D'Arcy of Ash+Oak, 武田.", "D'Arcy of Ash+Oak, 武田."),
        ("*a* `b` <i>&amp;", r"\*a\* \`b\` \<i\>\&amp;", "*a* `b` <i>&amp;"),
        ("[b]x[/b](y)", r"\[b\]x\[/b\](y)", "［b］x［/b］(y)"),
        ("@here :cry:", f"@{GAP}here :{GAP}cry:", f"@{GAP}here :{GAP}cry:"),
        ("http://a.example", f"http:{GAP}//a.{GAP}example", f"http:{GAP}//a.{GAP}example"),
        ("# Loud", r"\# Loud", "# Loud"),
        ("- Dash", r"\- Dash", "- Dash"),
        ("1. First", r"1\. First", "1. First"),
    ],
)
def test_whatever_a_forum_would_act_on_is_defused(text, markdown, bbcode):
    assert [DIALECTS[markup].plain(text) for markup in Markup] == [markdown, bbcode]


def test_an_unknown_markup_is_refused_with_the_choices(host):
    assert "'markdown', 'bbcode' or 'recap'" in post(host.tourney(), "html")
