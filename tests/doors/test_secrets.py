"""What must not be seen: sealed ploys, private links, unapproved entries, notes and unlisted tourneys."""

import re

import pytest

from tests.doors.callers import PASSWORD, Browser, stored
from tests.doors.company import Company, calls, pages
from tilts.access import links
from tilts.commands import hosts
from tilts.models.night import load
from tilts.notify import presence
from tilts.rules import odds

SEATS = {"nobody": ["crowd"], "giver": ["favour"], "rival": ["ride"], "herald": ["desk"], "host": ["host", "ledger"]}
_INCIDENTAL = re.compile(
    r'<svg[^>]*class="qr".*?</svg>|csrfmiddlewaretoken" value="\w+|"token": "\w+|data-now="[\d.]+|[0-9a-f]{8,}'
    r"|\d{4}-\d\d-\d\d[T ][\d:.]+|\d\d:\d\d(:\d\d)?|\d+ \w+ 2\d{3}"
)


def _likeness(company, received):
    """Without the ids, tokens and times that differ between any two tourneys."""
    text = _INCIDENTAL.sub("", str(received)).replace("first", "").replace("second", "")
    return text.replace(company.code[:4], "").replace(company.code[4:], "")


def _seen_while_sealed(company, connect, ploy, *, whispered, both):
    night, bout = company.night, company.bout
    company.keys["opponent"] = night.keys[bout["b"]]
    odds.win_chance(load(company.code).bouts[bout["id"]].position, lambda: None)
    seats = [(role, screen) for role, screens in ({"opponent": ["ride"]} | SEATS).items() for screen in screens]
    sockets = {seat: connect(company.socket(seat[1]), cookie=company.browser(seat[0]).cookie) for seat in seats}
    for socket in sockets.values():
        socket.drain()
    if both:
        night.seal(bout, "b", "shield")
        sockets["nobody", "crowd"].frame()
    if whispered:
        answer = company.api("herald").post(f"/bouts/{bout['id']}/whisper", pass_=1, ploy=ploy, jouster=bout["a"])
    else:
        answer = night.seal(bout, "a", ploy)
    assert company.api("jouster").get(f"/bouts/{bout['id']}")["my_ploy"] == ploy
    seen = {"answer": answer, "first frame": sockets["nobody", "crowd"].frame()}
    seen |= {seat: socket.drain() for seat, socket in sockets.items()}
    assert seen["opponent", "ride"]
    for role, screen in seats:
        seen[role, screen, "anew"] = connect(company.socket(screen), cookie=company.browser(role).cookie).greeting
    for role in ("opponent", "herald", "host"):
        seen |= {(role, where): text for where, text in company.everything(role).items()}
    return {where: _likeness(company, received) for where, received in seen.items()}


@pytest.mark.parametrize(("pace", "whispered"), [("at_once", False), ("at_once", True), ("herald", False)])
def test_nobody_else_can_tell_which_ploy_is_sealed(connect, make_host, monkeypatch, caplog, pace, whispered):
    monkeypatch.setattr(presence, "_LAPSE_SECONDS", 3600)
    runs = []
    for suffix, ploy in (("first", "helm" if whispered else "crest"), ("second", "dodge")):
        company = Company(make_host, suffix=suffix, pace=pace, rules={"passes": 1})
        runs.append(_seen_while_sealed(company, connect, ploy, whispered=whispered, both=pace == "herald"))
    assert runs[0].keys() == runs[1].keys()
    for where in runs[0]:
        assert runs[0][where].split("<") == runs[1][where].split("<"), where
    assert not re.search("helm|crest|dodge", caplog.text)


def test_private_links_are_only_on_the_pages_that_hand_them_out(company):
    company.night.do("invite")
    company.host.post("/invitations")
    secret = re.compile(r"/k/|\.[0-9a-f]{32}\b|ty_[0-9a-f]{48}")
    shown = {where for where, text in company.everything("host").items() if secret.search(text)}
    assert shown == {"/t/<code>/cards/", "/t/<code>/staff/", "/t/<code>/tokens/<favour_id>/", "/host/account/"}
    own = {"jouster": {"/t/<code>/profile/"}, "giver": {"/t/<code>/favour/"}, "herald": set()}
    for role, pages_with_link in own.items():
        assert {where for where, text in company.everything(role).items() if secret.search(text)} == pages_with_link


def test_unapproved_entries_and_notes_are_for_hosts_only(company):
    company.night.do("settings", approval=True)
    company.night.do("signups", open=True)
    waiting = company.api("nobody").post(f"/tourneys/{company.code}/join", name="Sir Rude", body=4, handling=4)
    company.host.post(f"/jousters/{waiting['id']}/edit", name="Sir Ruder")
    company.host.post(f"/jousters/{company.jouster}/edit", notes="owes ten gold")
    company.api("nobody").post(f"/tourneys/{company.code}/ask", giver="Dame Uncouth")
    secret = re.compile("Sir Rude|owes ten gold|Dame Uncouth")
    assert len(set(secret.findall(str(company.everything("host"))))) == 3
    for role in ("nobody", "giver", "jouster", "other_host"):
        assert [where for where, text in company.everything(role).items() if secret.search(text)] == [], role
    assert "owes ten gold" not in str(company.everything("herald"))
    assert company.api("jouster").raw("GET", f"/jousters/{waiting['id']}")[0] == 404
    assert company.host.using(waiting["key"]).get(f"/jousters/{waiting['id']}")["status"] == "pending"


def test_an_unlisted_tourney_is_named_only_to_those_who_have_its_code(company):
    company.night.rule_out()
    without_a_code = [route for route in pages() + [path for _, path in calls()] if not re.search("[<{]", route)]
    for role in ("nobody", "other_host"):
        seen = company.everything(role)
        assert not re.search(f"{company.code}|Knight 1", str([seen.get(route) for route in without_a_code]))
    assert Browser().get(company.home)["X-Robots-Tag"] == "noindex"
    company.night.do("settings", listed=True)
    assert company.code in Browser().get("/").text
    assert "X-Robots-Tag" not in Browser().get(company.home)


@pytest.mark.parametrize(("role", "landing"), [("jouster", "ride"), ("herald", "desk"), ("giver", "favour")])
def test_a_link_is_claimed_only_by_posting_and_then_leaves_the_address_bar(company, role, landing):
    browser, key, before = Browser(), company.keys[role], stored()
    page = browser.get(f"/k/{key}/")
    assert (page.status_code, set(page.cookies), key in page.text) == (200, {"csrftoken"}, False)
    claimed = browser.fill(page, "csrfmiddlewaretoken")
    assert claimed["Location"] == f"{company.home}{landing}/"
    cookie = claimed.cookies[role]
    assert (cookie["path"], cookie["httponly"], cookie["samesite"]) == (company.home, True, "Lax")
    assert browser.get(claimed["Location"]).status_code == 200
    assert stored() == before
    for response in (page, claimed, Browser().post(f"/k/{key}/"), Browser().get(f"/k/{key}x/")):
        assert (response["Referrer-Policy"], response["Cache-Control"]) == ("strict-origin", "no-store")


def test_a_link_cannot_be_made_up_or_used_once_replaced(company, settings):
    company.with_outsiders()
    mine, theirs = company.keys["rival"].split("."), company.keys["jouster"].split(".")
    assert len(mine[2]) * 4 >= 128
    old = [key for role, key in company.keys.items() if role.startswith("old_")]
    for key in [*old, ".".join([*theirs[:2], mine[2]]), ".".join(theirs[:2]), company.host.key]:
        assert Browser().get(f"/k/{key}/").status_code == Browser().send(f"/k/{key}/").status_code == 404
    settings.SECRET_KEY = "another site's"
    assert Browser().get(f"/k/{company.keys['jouster']}/").status_code == 404


def _works_once(link, landing):
    assert Browser().get(link).status_code == 200
    assert (weak := Browser().send(link, {"name": "Enid", "password": "short"})).status_code == 422
    assert 'value="short"' not in weak.text
    browser = Browser()
    assert browser.fill(link, "password", name="Enid", password=PASSWORD)["Location"] == landing
    assert browser.get(landing).status_code == 200
    assert Browser().get(link).status_code == 404
    assert Browser().send(link, {"name": "Mordred", "password": "another password"}).status_code == 404
    assert "Mordred" not in hosts.names()


def test_the_first_hosts_link_works_once(db):
    assert "/k/" not in Browser().get("/").text
    _works_once(links.first_host_path(), "/host/")


def test_a_password_link_works_once(host):
    _works_once(links.of_password(host.user).path, "/host/")


def test_an_invitation_works_once(host):
    _works_once(host.post("/invitations")["link"], "/host/")


def test_a_cohosts_invitation_works_once_unless_cancelled(host):
    night = host.tourney()
    cancelled = night.do("invite")
    host.send("DELETE", f"/invitations/{cancelled['id']}")
    assert Browser().get(cancelled["link"]).status_code == 404
    _works_once(night.do("invite")["link"], f"/t/{night.code}/host/")
