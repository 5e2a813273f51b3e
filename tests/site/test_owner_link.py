"""The link by which a double click logs the owner in."""

import time

import pytest
from django.contrib.auth.models import User
from django.test import Client

from tilts.access import links
from tilts.commands import hosts

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def owner():
    return hosts.claim_site("Morgan", "lances at dawn")


def fresh_link(host):
    return links.of_owner(User.objects.get(pk=host.pk)).path


def test_each_link_works_once_however_quickly_they_follow(owner):
    for _ in range(3):
        link, browser = fresh_link(owner), Client()
        assert browser.get(link, follow=True).request["PATH_INFO"] == "/host/"
        assert Client().get(link).status_code == 404
        assert browser.get(link).url == "/host/"


def test_only_an_owner_who_came_by_it_may_skip_the_old_password(owner):
    by_password, by_link = Client(), Client()
    by_password.force_login(owner)
    by_link.get(fresh_link(owner))
    for browser, is_changed in ((by_password, False), (by_link, True)):
        browser.post("/host/account/", {"password": "a new day's lances"})
        assert User.objects.get().check_password("a new day's lances") == is_changed


def test_a_link_expires(owner, monkeypatch):
    link, later = fresh_link(owner), time.time() + links.OWNER_LINK_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert Client().get(link).status_code == 404


def test_only_the_owners_own_signed_link_admits(owner):
    as_another_kind = links.of_password(owner).path.replace("/k/p", "/k/o")
    unsigned = fresh_link(owner).rpartition(".")[0] + "./"
    for link in (fresh_link(hosts.add_host("Enid")), as_another_kind, unsigned):
        assert Client().get(link).status_code == 404


def test_a_visitor_from_loopback_is_given_no_link_and_no_login(owner):
    visitor = Client(REMOTE_ADDR="127.0.0.1", HTTP_HOST="localhost")
    for path in ("/", "/login/", "/host/", "/host/site/"):
        assert b"/k/" not in visitor.get(path, follow=True).content
    assert "_auth_user_id" not in visitor.session
