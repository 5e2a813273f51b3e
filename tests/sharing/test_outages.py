"""Nobody is timed out because the link is down."""

import os
import signal

import pytest

from tests.commands.conftest import clock  # noqa: F401
from tests.sharing.tunnels import TOKEN, eventually
from tilts import sharing
from tilts.commands import outages, timeouts

QUICK = {"by": "cloudflare"}
LASTING = {"by": "ngrok", "token": TOKEN}


@pytest.fixture
def night(host):
    return host.tourney(8, start=True, ploy_seconds=30)


@pytest.fixture
def wait(clock):  # noqa: F811
    return clock.wait


def standing(night, bout):
    now = night.bout(bout)
    return now["sheet"]["passes"], now["paused"]


UNTOUCHED_AND_PAUSED = ([], True)
UNTOUCHED_AND_RUNNING = ([], False)


def test_clocks_wait_for_a_link_that_comes_back_at_its_address(host, night, tunnels, announced, becomes, wait):
    host.post("/sharing", **QUICK)
    becomes("open")
    cut_off = night.call()
    paused_by_staff = night.call()
    night.on(paused_by_staff, "pause")
    wait(20)
    tunnels.be("unready")
    becomes("opening")
    wait(100)
    called_meanwhile = night.call()
    wait(100)
    assert standing(night, cut_off) == standing(night, called_meanwhile) == UNTOUCHED_AND_PAUSED
    tunnels.be("working")
    becomes("open")
    timeouts.tick()
    wait(10 + outages.REJOIN_SECONDS - 1)
    assert standing(night, cut_off) == standing(night, called_meanwhile) == UNTOUCHED_AND_RUNNING
    assert standing(night, paused_by_staff) == UNTOUCHED_AND_PAUSED
    wait(2)
    assert night.bout(cut_off)["sheet"]["passes"]


def test_at_a_new_address_clocks_wait_for_staff(host, night, tunnels, announced, becomes, wait):
    host.post("/sharing", **QUICK)
    before = becomes("open")
    bout = night.call()
    wait(1)
    os.kill(*tunnels.running(), signal.SIGKILL)
    eventually(lambda: host.get("/sharing")["url"] not in (None, before["url"]))
    wait(100)
    assert standing(night, bout) == UNTOUCHED_AND_PAUSED
    night.on(bout, "resume")
    wait(31)
    assert night.bout(bout)["sheet"]["passes"]


def test_staff_can_resume_a_bout_in_the_room_while_the_link_is_down(host, night, tunnels, announced, becomes, wait):
    host.post("/sharing", **QUICK)
    becomes("open")
    bout = night.call()
    wait(1)
    tunnels.be("unready")
    becomes("opening")
    wait(1)
    night.on(bout, "resume")
    wait(31)
    assert night.bout(bout)["sheet"]["passes"]


@pytest.mark.parametrize(("choice", "then"), [(QUICK, UNTOUCHED_AND_PAUSED), (LASTING, UNTOUCHED_AND_RUNNING)])
def test_a_restart_cuts_the_guild_off_too(host, night, tunnels, becomes, wait, choice, then):
    with sharing.available(8123):
        host.post("/sharing", **choice)
        becomes("open")
        bout = night.call()
        wait(1)
    tunnels.be("offline")
    with sharing.available(8123):
        timeouts.tick(restarted=True)
        wait(100)
        assert standing(night, bout) == UNTOUCHED_AND_PAUSED
        in_the_room = night.call()
        wait(1)
        assert standing(night, in_the_room) == UNTOUCHED_AND_RUNNING
        tunnels.be("working")
        host.post("/sharing", **choice)
        becomes("open")
        timeouts.tick()
        assert standing(night, bout) == then


def test_a_link_that_was_closed_or_never_worked_stops_no_clock(host, night, tunnels, becomes, wait):
    with sharing.available(8123):
        host.post("/sharing", **QUICK)
        becomes("open")
        host.post("/sharing", by=None)
    bout = night.call()
    tunnels.be("offline")
    with sharing.available(8123, open_now=True):
        becomes("failed")
        wait(1)
        assert standing(night, bout) == UNTOUCHED_AND_RUNNING
