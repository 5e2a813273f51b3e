"""The site's owner, accounts that may only co-host, and what removing somebody ends."""

import re

import pytest

from tests.doors.callers import PASSWORD, Browser, Page
from tests.doors.company import pages
from tests.guild import Api
from tilts.access import keys
from tilts.models import Cohost
from tilts.models.hosts import Sighting
from tilts.models.night import lineage

KEY = r"ty_[0-9a-f]{48}"


def dismiss(company):
    (cohost,) = company.host.get(f"/tourneys/{company.code}/registry")["cohosts"]
    return company.night.do("dismiss", cohost=cohost["id"])


def shut_out(company):
    """The roles whose private links no longer open."""
    roles = ("herald", "jouster", "rival", "giver", "other_giver")
    return {role for role in roles if Browser().get(f"/k/{company.keys[role]}/").status_code == 404}


def test_removing_a_cohost_who_saw_no_links_unseats_only_the_herald(company):
    assert dismiss(company)["jousters"] == []
    assert shut_out(company) == {"herald"}


def test_removing_a_cohost_replaces_the_links_that_they_were_shown_and_says_whose(company):
    company.api("cohost").post(f"/jousters/{company.jouster}/link")
    company.browser("cohost").get(f"{company.home}tokens/{company.token['id']}/")
    told = dismiss(company)
    assert shut_out(company) == {"herald", "jouster", "giver"}
    assert (told["jousters"], told["favours"]) == ([company.jouster], [company.token["id"]])
    assert "Lady Anne" in told["detail"]
    assert told["detail"] in Page(company.browser("host").get(f"{company.home}staff/")).text


def test_a_link_replaced_since_the_cohost_saw_it_is_left_alone(company):
    company.api("cohost").post(f"/jousters/{company.jouster}/link")
    company.keys["jouster"] = company.host.post(f"/jousters/{company.jouster}/relink")["key"]
    dismiss(company)
    assert shut_out(company) == {"herald"}


def test_every_page_and_call_that_shows_a_cohost_a_link_notes_it(company):
    shown_by = set()
    for route, read in company.readings("cohost").items():
        Sighting.objects.all().delete()
        content = read()[1].decode()
        shown = {keys.read_badge(key).id for key in re.findall(r"[jg]\w{16}\.\d+\.\w{32}", content)}
        noted = set(Sighting.objects.values_list("row_id", flat=True))
        assert shown <= noted, route
        if noted:
            shown_by.add(route)
    assert shown_by >= {route for route in pages() if "/cards/" in route or "/tokens/" in route}


def test_a_cohost_from_before_sightings_were_kept_may_know_every_link(company):
    Cohost.objects.update(may_know_all=True)
    lineage.renumber()  # so that the tourney is read again
    dismiss(company)
    assert shut_out(company) == {"herald", "jouster", "rival", "giver", "other_giver"}


@pytest.fixture
def guest(host):
    """The browser of somebody whose account came from an invitation to co-host."""
    browser = Browser()
    browser.night = host.tourney(2)
    browser.send(browser.night.do("invite")["link"], {"name": "Enid", "password": PASSWORD})
    return browser


def test_a_new_cohost_gets_that_tourney_alone(guest):
    api = Api(re.search(KEY, guest.fill("/host/account/", "label").text)[0])
    assert [each["code"] for each in api.get("/tourneys")["tourneys"]] == [guest.night.code]
    api.post(f"/tourneys/{guest.night.code}/start")
    assert {api.raw("POST", path)[0] for path in ("/tourneys", "/friendlies", "/archives", "/invitations")} == {403}
    assert guest.send("/host/account/", {"invite": "yes"}).status_code == 403
    assert "New tourney" not in guest.get("/host/").text


def test_a_hosts_invitation_makes_a_cohost_a_host(host, guest):
    assert guest.get("/host/new/").status_code == 403
    guest.send(host.post("/invitations")["link"])
    assert guest.get("/host/new/").status_code == 200
    assert [(each["name"], each["standing"]) for each in host.get("/hosts")["hosts"]] == [
        ("Morgan", "owner"),
        ("Enid", "host"),
    ]


def test_removing_a_host_ends_all_that_they_hold_and_keeps_their_tourneys(company):
    cohost, browser = company.hosts["cohost"], company.browser("cohost")
    owner = company.hosts["other_host"]
    theirs, invitation = cohost.tourney(2), cohost.post("/invitations")["link"]
    theirs.do("practice")
    links = [invitation, theirs.do("herald")["link"], *(f"/k/{key}/" for key in theirs.keys.values())]
    path = f"/hosts/{cohost.user.pk}/remove"
    assert owner.raw("POST", path)[0] == 409
    assert cohost.raw("GET", "/tourneys")[0] == 200

    assert owner.post(path, confirm=True)["tourneys"] == [theirs.code]
    assert (cohost.raw("GET", "/tourneys")[0], browser.get("/host/").status_code) == (401, 302)
    assert {Browser().get(link).status_code for link in links} == {404}
    assert shut_out(company) == {"herald"}
    assert len(owner.get(f"/tourneys/{theirs.code}/registry")["jousters"]) == 2
    assert [each["name"] for each in owner.get("/hosts")["hosts"]] == ["other_host", "host"]
    assert owner.raw("POST", path)[0] == 404


def test_the_owners_page_asks_before_it_removes_and_never_removes_the_owner(host, make_host):
    enid, browser = make_host("Enid"), Browser.of_host(host)
    asked = browser.fill("/host/site/", "remove", remove=enid.user.pk)
    assert "Enid will no longer be able to log in" in asked.text
    browser.fill(asked, "confirm")
    assert "Enid" not in browser.get("/host/site/").text
    assert browser.send("/host/site/", {"remove": host.user.pk, "confirm": "true"}).status_code == 409


def test_sending_the_form_again_makes_no_second_key_and_revives_no_revoked_one(host, transactional_db):
    browser = Browser.of_host(host)
    page = browser.get("/host/account/")
    first, again = (re.search(KEY, browser.fill(page, "label", label="Overlay").text)[0] for _ in range(2))
    assert first == again
    [made] = [each for each in host.get("/keys")["keys"] if each["label"] == "Overlay"]
    host.send("DELETE", f"/keys/{made['id']}")
    assert browser.fill(page, "label", label="Overlay").status_code == 409
    assert Api(first).raw("GET", "/keys")[0] == 401
    assert first not in browser.fill("/host/account/", "label", label="Overlay").text
