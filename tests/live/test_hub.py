import asyncio
import functools
import gc
import json
import threading
import weakref

import pytest
from django.db.backends.utils import CursorWrapper

from tests.live.stands import stands_at, until
from tilts import notify, workers
from tilts.boards import regions, screens
from tilts.live import audience, hub
from tilts.live.viewer import FLOOD_FRAMES
from tilts.models import Jouster
from tilts.models.picks import Fan
from tilts.notify import presence
from tilts.workers import run_quick

pytestmark = pytest.mark.django_db(transaction=True)


def on_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


@pytest.fixture
def night(host):
    return host.tourney(4, start=True, show_odds=False)


@pytest.fixture
def bout(night):
    return night.call()


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


@on_a_loop
async def test_renders_and_queries_for_a_pass_do_not_grow_with_the_crowd(night, bout, monkeypatch):
    costs = []
    async with stands_at(night) as stands:
        await stands.join()
        await stands.do(night.ride, bout, "dodge", "dodge")
        renders, queries = counting(monkeypatch, regions, "_macro"), counting(monkeypatch, CursorWrapper, "_execute")
        for number, newcomers in ((2, 1), (3, 60)):
            await stands.join()
            renders.clear(), queries.clear()
            crowd = [await stands.join() for _ in range(newcomers)]
            assert (renders, queries) == ([], [])
            await stands.do(night.seal, bout, "a", "dodge", number)
            await stands.do(night.seal, bout, "b", "dodge", number)
            assert all(f"Pass {number}" in viewer.html(f"play-{bout['number']}") for viewer in crowd)
            costs.append((len(renders), len(queries)))
    assert costs[0] == costs[1]
    assert costs[0][0] == 4


@on_a_loop
async def test_a_pass_is_one_frame_and_reaches_jousters_then_desk_then_crowd(night, bout):
    async with stands_at(night) as stands:
        crowd, desk = await stands.join(), await stands.join("desk", night.host.key)
        a, b = [await stands.join("ride", night.keys[bout[side]]) for side in "ab"]
        await stands.do(night.seal, bout, "a", "dodge")
        stands.served.clear()
        await stands.do(night.seal, bout, "b", "dodge")
        assert stands.served == [a, b, desk, crowd]


@pytest.mark.parametrize("format", ["knockout", "double_elimination", "round_robin", "swiss"])
@on_a_loop
async def test_frames_add_up_to_what_a_newcomer_is_shown(host, format):
    night = await run_quick(lambda: host.tourney(5, format=format, show_odds=False))
    async with stands_at(night) as stands:
        screens = [("crowd", None), ("desk", host.key), ("host", host.key), ("ride", night.keys[night.ids[0]])]
        viewers = [await stands.join(*screen) for screen in screens]
        await stands.do(night.favour, night.ids[0])
        await stands.do(night.do, "start")
        for _ in range(4):
            bout = await stands.do(night.call)
            await stands.do(night.ride_out, bout)
        await stands.do(night.on, bout, "reverse", confirm=True)
        for viewer, screen in zip(viewers, screens, strict=True):
            newcomer = await stands.join(*screen)
            children = {child for order in newcomer.orders.values() for child in order}
            tops = newcomer.shells.keys() - children
            assert len(viewer.frames) > 1
            assert {top: viewer.html(top) for top in tops} == {top: newcomer.html(top) for top in tops}


@on_a_loop
async def test_a_page_is_sent_the_draw_only_if_it_has_changed_since_its_version(night, bout):
    async with stands_at(night) as stands:
        version = (await stands.join()).frames[0]["v"]
        await stands.do(night.seal, bout, "a", "helm")
        returning = await stands.join(query=f"v={version}")
        assert "Sealed" in returning.html("lists")
        assert not {"draw", "roll"} & returning.shells.keys()
        assert "draw" in (await stands.join(query=f"v={version + 100}")).shells
        await stands.do(night.on, bout, "result", winner=bout["a"])
        assert "by ruling" in (await stands.join(query=f"v={version}")).html("draw")


@on_a_loop
async def test_a_change_that_the_channel_layer_loses_is_found_by_the_sweep(night, bout, monkeypatch):
    async with stands_at(night) as stands:
        crowd = await stands.join()
        monkeypatch.setattr(notify, "tell", lambda code, message: None)
        await run_quick(night.seal, bout, "a", "helm")
        assert len(crowd.frames) == 1
        await stands.settled()
        assert "Sealed" in crowd.html("lists")


@on_a_loop
async def test_a_socket_that_fails_costs_the_others_nothing(night, bout):
    async def broken(message):
        raise ConnectionError

    async with stands_at(night) as stands:
        viewers = [await stands.join() for _ in range(5)]
        next(iter((await hub.hub_of(night.code)).audiences[hub.CROWD]._others)).send = broken
        await stands.do(night.seal, bout, "a", "helm")
        assert sorted(len(viewer.frames) for viewer in viewers) == [1, 2, 2, 2, 2]


@on_a_loop
async def test_cheers_are_batched_counted_once_a_moment_and_remembered(night, bout):
    async with stands_at(night) as stands:
        fans = [await stands.join() for _ in range(3)]
        for fan in fans:
            for knight in (bout["a"], bout["a"], "nobody"):
                fan.send(cheer=knight)
            fan.send(ping=1)
        await until(lambda: all(fan.answers for fan in fans))
        await stands.settled()
        await until(lambda: all(fan.answers[1:] for fan in fans))
        assert [fan.answers[1:] for fan in fans] == [[{"cheers": {bout["a"]: 3}}]] * 3
        assert (await stands.join()).answers == [{"cheers": {bout["a"]: 3}}]
        assert await run_quick(lambda: Jouster.objects.get(id=bout["a"]).cheers) == 3


@on_a_loop
async def test_the_desk_sees_a_jouster_come_and_go(night, bout):
    async with stands_at(night) as stands:
        desk = await stands.join("desk", night.host.key)
        phone = await stands.join("ride", night.keys[bout["a"]])
        await until(lambda: "connected" in desk.html("lists"))
        await phone.leave()
        await until(lambda: "connected" not in desk.html("lists"))
        assert presence.present(night.code) == set()


@pytest.mark.parametrize("text", ["", "helm", "[1]", '{"do": 1}', '{"do": "bouts.ploy", "id": []}', "[" * 3000])
@on_a_loop
async def test_a_malformed_frame_is_answered_and_the_socket_still_works(night, bout, text):
    async with stands_at(night) as stands:
        phone = await stands.join("ride", night.keys[bout["a"]])
        phone.send(text)
        phone.send(do="bouts.ploy", id=bout["id"], pass_=1, ploy="helm", ref=7)
        await until(lambda: len(phone.answers) == 2)
        assert phone.answers[0]["status"] == 422
        assert phone.answers[0]["detail"].startswith("A message must")
        assert phone.answers[1] == {"ref": 7, "ok": True}


@on_a_loop
async def test_a_flood_closes_the_socket(night):
    async with stands_at(night) as stands:
        viewer = await stands.join()
        for _ in range(FLOOD_FRAMES + 1):
            viewer.send(json.dumps({"ping": 1}))
        await until(lambda: viewer.closed)
        assert (viewer.closed, len(viewer.answers)) == (1008, FLOOD_FRAMES)


@on_a_loop
async def test_deleting_a_tourney_closes_its_sockets(night):
    async with stands_at(night) as stands:
        viewer = await stands.join()
        await run_quick(lambda: night.do("delete", confirm=True))
        await until(lambda: viewer.closed)
        assert (viewer.closed, hub._hubs) == (4404, {})


@on_a_loop
async def test_a_socket_that_is_slow_to_be_admitted_is_still_kept_current(night, bout, monkeypatch):
    async def after_a_sweep(job, *arguments):
        await hub.sweep()
        return await run_quick(job, *arguments)

    monkeypatch.setattr(hub, "IDLE_SECONDS", -1)
    monkeypatch.setattr(workers, "run_quick", after_a_sweep)
    async with stands_at(night) as stands:
        phone = await stands.join("ride", night.keys[bout["a"]])
        await stands.do(night.seal, bout, "b", "helm")
        assert "Sealed" in phone.html("lists")


@on_a_loop
async def test_a_closed_hub_is_freed_without_waiting_for_a_collection(night, monkeypatch):
    monkeypatch.setattr(hub, "IDLE_SECONDS", -1)
    gc.disable()
    try:
        async with stands_at(night) as stands:
            viewers = [await stands.join(), await stands.join("desk", night.host.key)]
            kept = weakref.ref(hub._hubs[night.code])
            for viewer in viewers:
                await viewer.leave()
            await hub.sweep()
            await until(lambda: kept() is None)
            assert kept() is None
    finally:
        gc.enable()


@on_a_loop
async def test_a_hub_that_nobody_uses_is_closed(night, monkeypatch):
    monkeypatch.setattr(hub, "IDLE_SECONDS", -1)
    async with stands_at(night) as stands:
        viewer = await stands.join()
        await hub.sweep()
        assert list(hub._hubs) == [night.code]
        await viewer.leave()
        await hub.sweep()
        assert hub._hubs == {}


@on_a_loop
async def test_a_socket_is_one_fan_and_jousters_hear_the_cheers(night, bout, monkeypatch):
    monkeypatch.setattr("tilts.live.viewer.CHEER_SECONDS", 0)
    async with stands_at(night) as stands:
        phone = await stands.join("ride", night.keys[bout["a"]])
        for tokens in (["anne", "bors"], ["anne"], [7, "kay"], ["not one"]):
            fan = await stands.join()
            for token in tokens:
                fan.send(cheer=bout["a"], fan=token)
        found = await hub.hub_of(night.code)
        await until(lambda: found.cheers.total() == 6)
        await hub.sweep()
        await until(lambda: phone.answers)
        assert phone.answers == [{"cheers": {bout["a"]: 6}}]
        assert await run_quick(Fan.objects.count) == 3


@on_a_loop
async def test_a_large_draw_is_redrawn_off_the_loop(night, monkeypatch):
    monkeypatch.setattr(audience, "MOST_ROWS_ON_THE_LOOP", 0)
    async with stands_at(night) as stands:
        viewer = await stands.join()
        threads = []
        board = screens.board
        monkeypatch.setattr(screens, "board", lambda *given: threads.append(threading.get_ident()) or board(*given))
        bout = await stands.do(night.call)
        found = await hub.hub_of(night.code)
        await until(lambda: found.audiences[hub.CROWD].version == found.night.tourney.version)
        assert threads
        assert threading.get_ident() not in threads
        assert viewer.html(f"play-{bout['number']}") == (await stands.join()).html(f"play-{bout['number']}")
