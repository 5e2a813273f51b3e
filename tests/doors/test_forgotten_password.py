"""Only a session that the launcher began may set a password without the old one."""

from tests.doors.callers import Browser
from tilts.web.entrance import LAUNCHED

NEW = "a shield of limewood"


def test_the_launchers_session_needs_no_old_password(host):
    browser = Browser.of_host(host)
    assert browser.fill("/host/account/", "password", password=NEW).status_code == 422
    session = browser.session
    session[LAUNCHED] = True
    session.save()
    assert "old_password" not in browser.get("/host/account/").text
    assert browser.fill("/host/account/", "password", password=NEW).status_code == 302
    assert Browser().log_in(host.user.username, NEW).status_code == 302
