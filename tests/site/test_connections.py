"""What the launcher lets a client hold, on real loopback sockets."""

import http.client
import socket
from contextlib import ExitStack

import pytest

from tests.site.test_wire import MB, STAFF, StandIn

STAFF_KEY = "Authorization: Bearer ty_staff\r\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with StandIn(tmp_path_factory.mktemp("data")) as site:
        yield site
    assert site.complaints() == ""


@pytest.fixture
def say():
    """Opens a connection and sends this much."""

    def opened(site, text=""):
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=20))
        connection.sendall(text.encode())
        return connection

    with ExitStack() as stack:
        yield opened


def announcing(size, path="/", key=""):
    return f"POST {path} HTTP/1.1\r\nHost: x\r\n{key}Expect: 100-continue\r\nContent-Length: {size}\r\n\r\n"


def status(connection):
    return int(connection.recv(4096).split()[1])


def bytes_until_closed(connection):
    total = 0
    try:
        while data := connection.recv(MB):
            total += len(data)
    except ConnectionResetError:
        pass
    return total


@pytest.mark.parametrize("key", ["", "Authorization: Bearer ty_made_up\r\n", "Cookie: sessionid=madeup\r\n"])
@pytest.mark.parametrize(("path", "refusal"), [("/api/v1/archives", 401), ("/host/import/", 401), ("/", 413)])
def test_a_strangers_large_body_is_refused_on_its_headers(site, say, key, path, refusal):
    assert status(say(site, announcing(MB + 1, path, key))) == refusal


def test_a_strangers_body_of_no_stated_length_is_refused_as_it_grows(site):
    assert site.ask("/", "POST", iter([b"x" * MB] * 2)).status == 413


def test_bodies_in_flight_are_bounded_together_and_strangers_cannot_use_up_the_staffs(tmp_path, say):
    with StandIn(tmp_path) as site:
        strangers = [say(site, announcing(MB)) for _ in range(8)]
        assert [status(each) for each in strangers] == [100] * 8
        assert status(say(site, announcing(MB))) == 503
        assert site.ask("/", "POST", b"ploy=helm").status == 200
        archive = announcing(16 * MB, "/api/v1/archives", STAFF_KEY)
        assert [status(say(site, archive)) for _ in range(3)] == [100, 100, 503]
        strangers[0].sendall(b"x" * MB)
        assert status(strangers[0]) == 200
        assert status(say(site, announcing(MB))) == 100


def test_a_request_that_never_ends_is_ended(tmp_path, say):
    with StandIn(tmp_path, ping_seconds=0.3) as site:
        body = say(site, "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\nx")
        unfinished = [say(site), say(site, "GET / HTTP/1.1\r\nHost:")]
        assert status(body) == 408
        assert [bytes_until_closed(each) for each in unfinished] == [0, 0]


@pytest.mark.parametrize(
    "text",
    ["", "GET / HTTP/1.1\r\nHost: x\r\n\r\n", "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\nx"],
    ids=["silent", "kept alive", "trickling"],
)
def test_connections_that_do_nothing_give_way_to_a_newcomer(tmp_path, say, text):
    with StandIn(tmp_path, open_files=100) as site:
        for _ in range(150):
            say(site, text)
        assert site.ask("/").status == 200
    assert site.complaints() == ""


def test_a_staff_upload_keeps_its_place_in_a_crush(tmp_path, say):
    with StandIn(tmp_path, open_files=100) as site:
        upload = say(site, announcing(2 * MB, key=STAFF_KEY))
        assert status(upload) == 100
        for _ in range(150):
            say(site)
        assert site.ask("/", **STAFF).status == 200
        upload.sendall(b"x" * 2 * MB)
        assert status(upload) == 200


def test_answers_that_nobody_reads_are_bounded_together(site, say):
    unread = []
    for _ in range(6):
        unread.append(connection := say(site, "GET /long HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"))
        assert status(connection) == 200
    for _ in range(6):
        assert status(say(site, "GET /long HTTP/1.1\r\nHost: x\r\n\r\n")) == 200
    assert bytes_until_closed(unread[0]) < 8 * MB - 4096
    assert len(site.ask("/long").body) == 8 * MB


def test_one_connection_cannot_pile_up_answers(site, say):
    assert bytes_until_closed(say(site, "GET /long HTTP/1.1\r\nHost: x\r\n\r\n" * 20)) < 16 * MB


def test_a_connection_is_used_again_while_there_is_room(site):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=20)
    ports = set()
    for body in (b"", b"x" * 2 * MB, b"x"):
        connection.request("POST", "/", body, STAFF)
        assert connection.getresponse().read()
        ports.add(connection.sock.getsockname())
    connection.close()
    assert len(ports) == 1
