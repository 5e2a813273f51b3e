"""Two `serve`s and a plain daphne on PostgreSQL and Redis, set up as docs/cluster.md shows."""

import itertools
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.deployment.programs import Daphne, Nginx, Redis, eventually, postgresql, shown_in
from tests.deployment.visitors import logged_in, viewing
from tests.guild import Api, Refused
from tests.site.processes import LOOPBACK, Server, refusal, tiltyard
from tilts.access import rates


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Each process has a folder of its own, as if on its own machine."""
    folder = tmp_path_factory.mktemp
    with postgresql() as database, Redis(folder("redis")) as redis, ExitStack() as running:
        nginx = Nginx(folder("nginx"))
        urls = {"DATABASE": database.url, "REDIS": redis.url, "PUBLIC": nginx.public_url}
        variables = {f"TILTYARD_{name}_URL": url for name, url in urls.items()}
        with ThreadPoolExecutor() as at_once:  # so that both find the database empty
            first, second = at_once.map(running.enter_context, [Server(folder("serve"), **variables) for _ in "12"])
        daphne = running.enter_context(Daphne(folder("daphne"), **variables))
        [site], [upstream] = shown_in("hosting.md", "nginx"), shown_in("cluster.md", "nginx")
        running.enter_context(nginx.configure(re.sub(r"upstream [^}]+}", upstream, site), first, daphne))
        servers = first, second, daphne
        yield SimpleNamespace(database=database, redis=redis, nginx=nginx, servers=servers)
    for server in servers:
        assert "Traceback" not in server.complaints(), server.complaints()


@pytest.fixture(scope="module")
def host(cluster):
    return cluster.servers[0].add_host("Morgan")


def is_open(viewer):
    try:
        viewer.say(ping=1)
        return bool(viewer.hears(lambda frame: "pong" in frame))
    except ConnectionClosed:
        return False


@pytest.mark.parametrize("doomed", [0, 2], ids=["serve", "daphne"])
def test_a_tourney_is_ridden_across_processes_while_one_is_killed(cluster, host, doomed, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(cluster.nginx.certificate))
    night = Api(host.key, cluster.nginx.url).tourney(2, start=True)
    bout, victim = night.call(), cluster.servers[doomed]
    with ExitStack() as sockets:
        a, b = (sockets.enter_context(viewing(cluster.nginx, night, bout[side])) for side in "ab")
        assert a.seal(bout, "dodge")["ok"]
        b.sees("They have sealed")
        victim.kill()
        try:
            assert sorted(map(is_open, (a, b))) == [False, True]
            a, b = (
                rider if is_open(rider) else sockets.enter_context(viewing(cluster.nginx, night, bout[side]))
                for rider, side in ((a, "a"), (b, "b"))
            )
            assert b.seal(bout, "helm")["ok"]
            while (now := night.bout(bout))["state"] == "live":
                assert a.seal(now, "helm")["ok"]
                assert b.seal(now, "helm")["ok"]
            assert now["sheet"]["passes"][0]["ploys"] == ["dodge", "helm"]
            assert night.facts()["champion"] == now["winner"]
        finally:
            victim.start()
            cluster.nginx.stop()  # so that it forgets which has failed
            cluster.nginx.start()


def test_a_session_from_one_process_is_good_on_all(cluster, host):
    browser = logged_in(cluster.nginx, host)
    for browser.site in cluster.servers:
        assert browser.ask("/host/").status == 200


def test_each_clock_fires_once(cluster, host):
    night = host.tourney(16, start=True, ploy_seconds=1, auto_lists=8, rules={"passes": 2})
    bouts = night.bouts("live")
    eventually(lambda: all(night.bout(bout)["state"] == "done" for bout in bouts))
    night.rule_out()
    for bout in bouts:
        *log, result = host.get(f"/bouts/{bout['id']}/log")["entries"]
        assert [entry["kind"] for entry in log] == ["begin", *["moves"] * len(night.bout(bout)["sheet"]["passes"])]
        assert result["kind"] == "result"
        begun, *fired = (datetime.fromisoformat(entry["at"]) for entry in log)
        assert all((at - begun).total_seconds() > count - 0.5 for count, at in enumerate(fired, 1))


def test_rate_limits_are_shared(cluster):
    allowed, servers = rates.WRONG_CODES.limit.amount, itertools.cycle(cluster.servers)
    guesses = (next(servers).ask(f"/t/{code}/", X_Forwarded_For="198.51.100.7") for code in range(allowed + 1))
    assert [answer.status for answer in guesses] == [404] * allowed + [429]


def connected(host, server, night):
    return Api(host.key, server.url).get(f"/tourneys/{night.code}/desk")["connected"]


def cheer_until_heard(cheerer, hearer, knight):
    """A cheer that is counted before the hearer's process has subscribed is not sent again."""
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(hearer.hears, lambda frame: knight in frame.get("cheers", {}))
        eventually(lambda: cheerer.say(cheer=knight) or heard.done())
        return heard.result()


def test_presence_and_cheers_cross_processes(cluster, host):
    night, (first, second, daphne) = host.tourney(2), cluster.servers
    knight = night.ids[0]
    with viewing(first, night) as here, viewing(daphne, night) as there:
        with viewing(second, night, knight):
            eventually(lambda: connected(host, first, night) == connected(host, daphne, night) == [knight])
        eventually(lambda: connected(host, first, night) == connected(host, daphne, night) == [])
        assert cheer_until_heard(here, there, knight)


def test_play_goes_on_without_redis_and_all_resumes_when_it_is_back(cluster, host):
    night, (first, second, daphne) = host.tourney(1), cluster.servers
    with ExitStack() as sockets:
        old = sockets.enter_context(viewing(second, night))
        cluster.redis.stop()
        try:
            new = sockets.enter_context(viewing(daphne, night))
            Api(None, first.url).post(f"/tourneys/{night.code}/join", name="Sir Lamorak", body=4, handling=4)
            knight = night.enter("Sir Dinadan")
            for viewer in (old, new):
                viewer.sees("Sir Dinadan")
            guesses = range(rates.WRONG_CODES.limit.amount + 1)
            assert [first.ask(f"/t/{code}/", X_Forwarded_For="198.51.100.8").status for code in guesses][-1] == 429
        finally:
            cluster.redis.start()
        cheerer = sockets.enter_context(viewing(first, night))
        for viewer in (old, new):
            assert cheer_until_heard(cheerer, viewer, knight)


def test_a_silent_redis_stops_neither_sockets_nor_play(cluster, host):
    night, first = host.tourney(2, start=True), cluster.servers[0]
    bout = night.call()
    cluster.redis.process.send_signal(signal.SIGSTOP)
    try:
        with viewing(first, night, bout["a"]) as rider, viewing(cluster.servers[1], night) as spectator:
            assert rider.seal(bout, "dodge")["ok"]
            spectator.sees("Sealed")
    finally:
        cluster.redis.process.send_signal(signal.SIGCONT)


def test_redis_may_be_reached_by_a_unix_socket(cluster, host, tmp_path):
    class LocalRedis(Redis):
        def command(self):
            return [*super().command(), "--unixsocket", str(self.folder / "r")]

    night = host.tourney(1)
    with TemporaryDirectory() as short_path, LocalRedis(Path(short_path)) as redis:
        variables = {"TILTYARD_DATABASE_URL": cluster.database.url, "TILTYARD_REDIS_URL": f"unix://{redis.folder}/r"}
        with Server(tmp_path, **variables) as server, viewing(server, night) as viewer:
            assert server.ask("/t/WRONG/").status == 404
            assert cheer_until_heard(viewer, viewer, night.ids[0])
            assert server.complaints() == ""


FIRST_VISIT = """
import sys, threading
import tourney_site.asgi
from tilts.access import rates

threading.Thread(target=__import__, args=["channels_redis.pubsub"]).start()
while "redis" not in sys.modules:
    pass
rates.WRONG_CODES.check("198.51.100.9")
"""


def test_a_first_visitor_is_let_in_while_the_channel_layer_is_being_loaded(cluster, tmp_path):
    done = tiltyard(tmp_path, program=[sys.executable, "-c", FIRST_VISIT], **cluster.servers[0].variables)
    assert (done.returncode, done.stderr) == (0, "")


def test_viewers_catch_up_after_postgresql_restarts(cluster, host):
    night, (first, second, daphne) = host.tourney(2, start=True), cluster.servers
    bout = night.call()
    with viewing(second, night, bout["a"]) as a, viewing(daphne, night, bout["b"]) as b:
        cluster.database.stop()
        try:
            with ThreadPoolExecutor() as at_once:
                health, ploy = at_once.submit(first.ask, "/healthz"), at_once.submit(a.seal, bout, "helm")
                with pytest.raises(Refused, match=r"503: .*database"):
                    night.facts()
                assert health.result().status == ploy.result()["status"] == 503
        finally:
            cluster.database.start()
        eventually(lambda: a.seal(bout, "helm").get("ok"))
        b.sees("They have sealed")
        eventually(lambda: all(server.ask("/healthz").status == 200 for server in cluster.servers))


@pytest.mark.parametrize("name", ["TILTYARD_DATABASE_URL", "TILTYARD_REDIS_URL"])
def test_half_a_configuration_is_refused(cluster, tmp_path, name):
    assert "Set both" in refusal(tiltyard(tmp_path, "serve", *LOOPBACK, **{name: cluster.servers[0].variables[name]}))


def test_backup_points_to_the_tools_of_postgresql(cluster, tmp_path):
    assert "pg_dump" in refusal(tiltyard(tmp_path, "backup", tmp_path / "file", **cluster.servers[0].variables))


def test_an_archive_goes_out_of_postgresql_and_back_in(cluster, host):
    night = host.tourney(4, start=True)
    night.ride_out(night.call())
    _, archive = host.raw("GET", f"/tourneys/{night.code}/archive")
    copy = host.send("POST", "/archives", archive)
    assert (
        host.get(f"/tourneys/{copy['code']}/archive")["bouts"] == host.get(f"/tourneys/{night.code}/archive")["bouts"]
    )
