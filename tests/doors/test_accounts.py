import io
import re

import pytest
from django.core.management import call_command

from tests.doors.callers import PASSWORD, Browser, Page
from tests.guild import Api
from tilts.commands import hosts
from tilts.management.commands import addhost, resetpassword
from tilts.refusals import Illegal, Missing


@pytest.fixture
def browser(host):
    hosts.set_password(host.user, PASSWORD)
    return Browser.of_host(host)


def test_logging_in_leads_back_to_the_page_that_asked_for_it(host, browser):
    wanted, phone = f"/t/{host.tourney().code}/settings/", Browser()
    login = phone.get(wanted, follow=True)
    wrong = phone.fill(login, "password", name="Morgan", password="a guess")
    assert (wrong.status_code, Page(wrong).form("name").values["password"]) == (401, [""])
    assert phone.fill(wrong, "name", password=PASSWORD)["Location"] == wanted
    assert phone.get(wanted).status_code == 200
    stolen = Browser()
    stolen.cookies["sessionid"] = phone.cookies["sessionid"].value
    phone.send("/logout/")
    assert phone.get(wanted).status_code == stolen.get(wanted).status_code == 302


def test_a_host_who_is_riding_is_still_asked_to_log_in(company):
    assert company.browser("jouster").get(f"{company.home}host/")["Location"].startswith("/login/")


def test_logging_in_never_leads_off_the_site(browser):
    for then in ("//elsewhere.example", "https://elsewhere.example", "/\\elsewhere.example", "/\t/x", "/" * 20_000):
        assert browser.send("/login/", {"name": " morgan", "password": PASSWORD, "next": then})["Location"] == "/host/"


def test_changing_the_password_logs_out_every_other_browser(host, browser):
    other = Browser.of_host(host)
    assert browser.fill("/host/account/", "old_password", old_password=PASSWORD, password="12345678").status_code == 422
    browser.fill("/host/account/", "old_password", old_password=PASSWORD, password="a shield of oak")
    assert (browser.get("/host/").status_code, other.get("/host/").status_code) == (200, 302)
    assert (other.log_in("Morgan").status_code, other.log_in("Morgan", "a shield of oak").status_code) == (401, 302)


def test_the_account_page_makes_and_revokes_keys_and_invitations(browser):
    api = Api(re.search(r"ty_[0-9a-f]{48}", browser.fill("/host/account/", "label", label="The overlay").text)[0])
    assert api.key not in browser.get("/host/account/").text
    browser.fill("/host/account/", "revoke", revoke=api.get("/keys")["keys"][-1]["id"])
    assert api.raw("GET", "/keys")[0] == 401

    browser.fill("/host/account/", "invite", invite="yes")
    page = browser.get("/host/account/")
    link = re.search(r"/k/[\w.]+/", page.text)[0]
    assert Browser().send(link, {"name": "MORGAN", "password": PASSWORD}).status_code == 409
    browser.fill(page, "cancel", **dict(Page(page).form("cancel").buttons))
    assert Browser().get(link).status_code == 404


def test_a_host_accepts_an_invitation_to_co_host_as_themselves(host, make_host):
    night, enid = host.tourney(), make_host("Enid")
    link = night.do("invite")["link"]
    assert Browser.of_host(host).send(link).status_code == 409
    assert Browser.of_host(enid).send(link)["Location"] == f"/t/{night.code}/host/"
    assert [each["code"] for each in enid.get("/tourneys")["tourneys"]] == [night.code]


def test_the_console_makes_a_host_and_lets_them_back_in(make_host, monkeypatch):
    def run(command, name):
        monkeypatch.setattr(command, "prepare_database", lambda: None)
        call_command(command.Command(), name, stdout=(printed := io.StringIO()))
        return re.search(r"/k/\S+", printed.getvalue())[0], printed.getvalue().splitlines()[-1]

    link, key = run(addhost, "Enid")
    assert Api(key).get("/tourneys") == {"tourneys": []}
    assert Browser().log_in("Enid", "").status_code == 401
    Browser().send(link, {"password": "soon forgotten"})
    Browser().send(run(resetpassword, "enid")[0], {"password": PASSWORD})
    assert [Browser().log_in("Enid", each).status_code for each in ("soon forgotten", PASSWORD)] == [401, 302]
    with pytest.raises(Illegal, match="already a host called"):
        run(addhost, "ENID")
    with pytest.raises(Missing, match="The hosts are: Enid"):
        run(resetpassword, "Geraint")
