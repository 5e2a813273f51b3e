import threading

import pytest
from channels.layers import get_channel_layer
from django.db.models import F
from limits.errors import StorageError

from tests.live.stands import stands_at, until
from tests.live.test_hub import counting, on_a_loop
from tilts import live, notify
from tilts.access import rates
from tilts.boards import odds
from tilts.live import hub
from tilts.models import Tourney
from tilts.workers import run_quick

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def night(host):
    return host.tourney(2, start=True, show_odds=False)


def test_the_odds_thread_outlives_a_fault(monkeypatch, caplog):
    outcomes, told = iter([ValueError("a fault"), "CODE", SystemExit()]), []

    def compute_next(give_way):
        if isinstance(outcome := next(outcomes), BaseException):
            raise outcome
        return outcome

    monkeypatch.setattr(odds, "compute_next", compute_next)
    monkeypatch.setattr(notify, "tell", lambda code, message: told.append(code))
    with pytest.raises(SystemExit):
        live._compute_odds()
    assert told == ["CODE"]
    assert "a fault" in caplog.text


@on_a_loop
async def test_a_message_that_cannot_be_acted_on_is_logged_and_the_next_is_heard(night, caplog):
    async with stands_at(night) as stands:
        crowd = await stands.join()
        notify.tell(night.code, {"type": "cheers"})
        notify.tell(night.code, {"type": "cheers", "totals": {night.ids[0]: 1}})
        await until(lambda: crowd.answers)
    assert "KeyError" in caplog.text


@on_a_loop
async def test_a_channel_layer_that_fails_is_reported_once(night, monkeypatch, caplog):
    async def fail(channel):
        tries.append(channel)
        raise ConnectionError

    tries = []
    monkeypatch.setattr(hub, "SWEEP_SECONDS", 0)
    monkeypatch.setattr(get_channel_layer(), "receive", fail)
    async with stands_at(night) as stands:
        await stands.join()
        await until(lambda: len(tries) > 3)
    assert caplog.text.count("cannot be heard") == 1


@on_a_loop
async def test_a_socket_never_counts_a_rate_on_the_event_loop(night, monkeypatch):
    threads = set()
    monkeypatch.setattr(rates.Rate, "_ask", lambda *arguments: threads.add(threading.current_thread()))
    async with stands_at(night) as stands:
        await stands.join(address="198.51.100.1")
        await stands.join("ride", night.keys[night.ids[0]], address="198.51.100.2")
    assert threads
    assert threading.current_thread() not in threads


def test_a_redis_that_has_failed_is_left_alone_for_a_while(settings, monkeypatch):
    class Silent:
        def hit(self, *asked):
            tries.append(asked)
            raise StorageError(TimeoutError())

    tries, own = [], rates.limiter("")
    settings.REDIS_URL = "redis://127.0.0.1/0"
    monkeypatch.setattr(rates, "_ask_redis_at", 0)
    monkeypatch.setattr(rates, "REDIS_REST_SECONDS", 600)
    monkeypatch.setattr(rates, "limiter", lambda url: Silent() if url else own)
    for _ in range(5):
        rates.JOINS.spend("198.51.100.1")
    assert len(tries) == 1


@on_a_loop
async def test_the_sweep_reads_a_tourney_whose_version_has_gone_back(night, monkeypatch):
    async with stands_at(night) as stands:
        await stands.join()
        await stands.settled()
        loads = counting(monkeypatch, hub, "load")
        await run_quick(lambda: Tourney.objects.update(version=F("version") - 1))
        await hub.sweep()
        await until(lambda: loads)
    assert loads[0] == (night.code,)
