"""Who gets the threads and the sockets, when there are not enough."""

import asyncio
import threading

import pytest

from tests.live.stands import stands_at, until
from tests.live.test_hub import on_a_loop
from tilts import callers, workers
from tilts.access.priority import Priority
from tilts.callers import Caller, Job
from tilts.live import hub, room
from tilts.refusals import TooOften
from tilts.workers import run_quick

pytestmark = pytest.mark.django_db(transaction=True)
HALL = "203.0.113.9"


@pytest.fixture
def night(host):
    return host.tourney(4, start=True, show_odds=False)


@pytest.fixture
def limit():
    yield room.room.limit
    room.room.limit(None)


def priority(key="", cookie=""):
    keys = callers.keys_in(f"Bearer {key}" if key else "", cookie)
    return asyncio.run(callers.identify(keys, HALL)).priority


def unpaid_key(night):
    return night.host.using(None).post(f"/tourneys/{night.code}/ask", giver="Anyone")["key"]


def test_a_key_that_anyone_can_get_gives_no_priority(host):
    night, anyone = host.tourney(approval=True), host.using(None)
    pending = anyone.post(f"/tourneys/{night.code}/join", name="Kay", body=4, handling=4)["key"]
    practising = anyone.post(f"/tourneys/{night.code}/practice")["key"]
    keys = ["", "nonsense", "ty_made_up", pending, practising, unpaid_key(night)]
    assert {priority(key) for key in keys} == {Priority.STRANGER}
    assert priority(cookie="sessionid=madeup") is Priority.STRANGER


def test_a_knights_priority_follows_their_seat(host):
    night = host.tourney(4)
    first, second = night.ids[:2]
    assert priority(night.keys[first]) is Priority.ENTERED
    night.do("start")
    assert priority(night.keys[first]) is priority(cookie=f"jouster={night.keys[second]}") is Priority.SEATED
    host.post(f"/jousters/{first}/relink")
    host.post(f"/jousters/{second}/disqualify", confirm=True, why="Spam")
    assert priority(night.keys[first]) is priority(night.keys[second]) is Priority.STRANGER


def test_staff_are_known_by_key_link_or_login(host, night, client):
    client.force_login(host.user)
    herald = night.do("relink-herald")["key"]
    login = f"sessionid={client.cookies['sessionid'].value}"
    assert {priority(host.key), priority(herald), priority(cookie=login)} == {Priority.STAFF}


@on_a_loop
async def test_strangers_take_no_thread_from_a_jouster_nor_the_turn_of_another_address():
    release = threading.Event()
    flooder = Caller(Priority.STRANGER, HALL)
    flood = asyncio.gather(*(flooder.serve(Job.READ, lambda: release.wait(30)) for _ in range(workers.LONGEST_QUEUE)))
    await asyncio.sleep(0)
    with pytest.raises(TooOften):
        await flooder.serve(Job.READ, release.set)
    assert await Caller(Priority.SEATED, "a knight").serve(Job.WRITE, lambda: "ploy") == "ploy"
    assert await flooder.serve(Job.WRITE, lambda: "sign-up") == "sign-up"
    await Caller(Priority.STRANGER, "198.51.100.1").serve(Job.READ, release.set)
    assert all(await flood)
    assert not workers._queues


@pytest.mark.parametrize(
    "slow_callers",
    [[Caller(Priority.STAFF, HALL)] * 8, [Caller(Priority.SEATED, f"knight {n}", "held up") for n in range(8)]],
    ids=["staff", "the knights of one tourney"],
)
@on_a_loop
async def test_slow_commands_take_no_thread_from_another_tourneys_ploy(slow_callers):
    release = threading.Event()
    slow = asyncio.gather(*(each.serve(Job.WRITE, lambda: release.wait(5)) for each in slow_callers))
    await asyncio.sleep(0)
    await Caller(Priority.SEATED, "a neighbour", "another").serve(Job.WRITE, release.set)
    assert all(await slow)


@on_a_loop
async def test_in_a_full_room_spectators_give_way_and_jousters_and_staff_never_do(night, limit):
    token = await run_quick(unpaid_key, night)
    limit(3)
    async with stands_at(night) as stands:
        giver, early, late = await stands.join("favour", token), await stands.join(), await stands.join()
        assert (await stands.join()).closed == (await stands.join("favour", token)).closed == room.TRY_LATER
        seated = []
        for lesser, jouster in zip((late, early, giver), night.ids, strict=False):
            assert not lesser.closed
            seated.append(await stands.join("ride", night.keys[jouster]))
            await until(lambda lesser=lesser: lesser.closed == room.TRY_LATER)
        seated += [await stands.join("ride", night.keys[night.ids[3]]), await stands.join("desk", night.host.key)]
        await stands.settled()
        assert [each.closed for each in seated] == [None] * 5


@on_a_loop
async def test_the_ceiling_can_be_lowered_and_lifted_while_sockets_are_open(night, limit):
    async with stands_at(night) as stands:
        crowd = [await stands.join() for _ in range(4)]
        phone = await stands.join("ride", night.keys[night.ids[0]])
        limit(2)
        await until(lambda: sum(bool(each.closed) for each in crowd) == 3)
        assert crowd[0].closed is phone.closed is None
        limit(None)
        assert not (await stands.join()).closed
    assert len(room.room) == 0


@on_a_loop
async def test_before_the_draw_one_entrants_many_sockets_do_not_shut_out_another(host, limit):
    night = await run_quick(host.tourney, 2)
    limit(3)
    async with stands_at(night) as stands:
        greedy = [await stands.join("ride", night.keys[night.ids[0]]) for _ in range(3)]
        assert not (await stands.join("ride", night.keys[night.ids[1]])).closed
        await until(lambda: greedy[0].closed)


@on_a_loop
async def test_one_key_holds_only_its_latest_sockets(night):
    token = await run_quick(unpaid_key, night)
    async with stands_at(night) as stands:
        sockets = [await stands.join("favour", token) for _ in range(room.MOST_FOR_A_KEY + 3)]
        await until(lambda: sockets[2].closed)
        assert [each.closed for each in sockets] == [room.TRY_LATER] * 3 + [None] * room.MOST_FOR_A_KEY


@on_a_loop
async def test_one_address_holds_only_so_many_spectators(night, monkeypatch):
    monkeypatch.setattr(room, "MOST_FROM_AN_ADDRESS", 2)
    async with stands_at(night) as stands:
        assert [(await stands.join(address=HALL)).closed for _ in range(3)] == [None, None, room.TRY_LATER]
        assert not (await stands.join(address="198.51.100.1")).closed
        assert not (await stands.join("ride", night.keys[night.ids[0]], address=HALL)).closed


@on_a_loop
async def test_one_address_can_cheer_only_as_loud_as_a_hall(night, monkeypatch):
    monkeypatch.setattr(hub, "CHEERING_SECONDS", 600)
    async with stands_at(night) as stands:
        await stands.join()
        found, knight = await hub.hub_of(night.code), night.ids[0]
        for address in [HALL] * 5000 + ["198.51.100.1"]:
            found.cheer(knight, address, "fan")
        assert found.cheers == {knight: hub.MOST_CHEERS + 1}
        monkeypatch.setattr(hub, "CHEERING_SECONDS", -1)
        await hub.sweep()
        found.cheer(knight, HALL, "fan")
        assert found.cheers == {knight: 1}
