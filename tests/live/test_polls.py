"""A spectator's poll that waits for news, through the real handler."""

import asyncio
import gzip
import json

import pytest

from tests.live.stands import stands_at, until
from tests.live.test_hub import on_a_loop
from tilts.live import hub, polls
from tilts.live.room import room
from tilts.workers import run_quick
from tourney_site.handler import OneHopHandler

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def night(host):
    return host.tourney(4, start=True, show_odds=False)


@pytest.fixture
def room_for():
    yield room.limit
    room.limit(None)


async def poll(night, query=""):
    """The status, and the frame if there is one."""
    sent = []

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    scope = {
        "type": "http",
        "method": "GET",
        "path": f"/t/{night.code}/crowd/now/",
        "query_string": query.encode(),
        "headers": [(b"host", b"127.0.0.1"), (b"accept-encoding", b"gzip"), (b"accept", b"application/json")],
        "client": ["127.0.0.1", 1],
    }
    await asyncio.wait_for(OneHopHandler()(scope, receive, send), 15)
    status = sent[0]["status"]
    body = b"".join(message.get("body", b"") for message in sent)
    return status, json.loads(gzip.decompress(body)) if status == 200 else None


async def current(night):
    _, frame = await poll(night)
    return frame["v"]


async def waiting(night):
    task = asyncio.create_task(poll(night, f"v={await current(night)}&wait=25"))
    await until(lambda: hub.is_open(night.code) and hub._hubs[night.code]._polls)
    return task


@on_a_loop
async def test_a_waiting_poll_keeps_its_hub_open_and_is_answered_with_the_news_compressed(night, monkeypatch):
    async with stands_at(night) as stands:
        task = await waiting(night)
        monkeypatch.setattr(hub, "IDLE_SECONDS", -1)
        await hub.sweep()
        assert hub.is_open(night.code)
        monkeypatch.undo()
        bout = await stands.do(night.call)
        status, frame = await task
        assert status == 200
        assert f"play-{bout['number']}" in frame["put"]
        assert len(room) == 0


@pytest.mark.parametrize("wait", ["", "&wait=0", "&wait=-1", "&wait=soon", "&wait=999"])
@on_a_loop
async def test_with_no_news_the_answer_is_204(night, monkeypatch, wait):
    if wait == "&wait=999":
        monkeypatch.setattr(polls, "LONGEST_SECONDS", 0.01)
    async with stands_at(night):
        assert await poll(night, f"v={await current(night)}{wait}") == (204, None)


@on_a_loop
async def test_a_poll_waits_only_in_a_free_place_and_gives_it_up_to_a_jouster(night, room_for):
    async with stands_at(night) as stands:
        room_for(1)
        task = await waiting(night)
        assert await poll(night, f"v={await current(night)}&wait=25") == (204, None)
        jouster = await stands.join("ride", night.keys[night.ids[0]])
        assert jouster.frames
        assert await task == (204, None)


@on_a_loop
async def test_only_so_many_wait_and_one_who_hangs_up_frees_their_place(night, monkeypatch):
    monkeypatch.setattr(polls, "MOST_WAITING", 1)
    async with stands_at(night):
        task = await waiting(night)
        assert await poll(night, f"v={await current(night)}&wait=25") == (204, None)
        task.cancel()
        await until(lambda: not (len(room) or polls._waiting))


@on_a_loop
async def test_a_waiting_poll_hears_that_its_tourney_was_deleted(night):
    async with stands_at(night):
        task = await waiting(night)
        await run_quick(lambda: night.do("delete", confirm=True))
        await hub.sweep()
        assert await task == (404, None)
