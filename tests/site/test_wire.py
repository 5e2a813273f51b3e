"""The wire and the launcher, on real loopback sockets."""

import json
import socket
import struct
import sys
import zlib
from contextlib import ExitStack

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import InvalidStatus
from websockets.frames import Opcode
from websockets.sync import client as library
from websockets.uri import parse_uri

from tests.site.processes import ROOT, Server

MB = 2**20
STAFF = {"Authorization": "Bearer ty_staff"}


class StandIn(Server):
    def __init__(self, folder, open_files=1000, ping_seconds=60):
        super().__init__(folder, PYTHONPATH=ROOT)
        self.arguments = str(open_files), str(ping_seconds)

    def start(self):
        self.launch(sys.executable, "-m", "tests.site.stand_in", *self.arguments)
        self.port = int(self.process.stdout.readline() or self.complaints())


def numbered(numbers, size):
    return [f"{number}:".ljust(size, chr(ord("a") + number % 26)) for number in numbers]


class Client:
    """Reads only when asked to, through a small window, and parses strictly."""

    def __init__(self, connection, port, path):
        self.socket, self.frames = connection, []
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
        connection.settimeout(20)
        connection.connect(("127.0.0.1", port))
        self.protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}{path}"), max_size=None)
        self.protocol.send_request(self.protocol.connect())
        self.flush()
        self.next()
        if self.protocol.handshake_exc:
            raise self.protocol.handshake_exc

    def flush(self):
        self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def next(self):
        while not self.frames:
            data = self.socket.recv(65536)
            if data:
                self.protocol.receive_data(data)
                assert self.protocol.parser_exc is None
            else:
                self.protocol.receive_eof()
            self.frames += self.protocol.events_received()
            if not (data or self.frames):
                raise ConnectionResetError
        return self.frames.pop(0)

    def texts(self, count):
        texts = []
        while len(texts) < count:
            if (frame := self.next()).opcode is Opcode.TEXT:
                texts.append(bytes(frame.data).decode())
        return texts

    def say(self, *order):
        self.protocol.send_text(json.dumps(order).encode())
        self.flush()

    def order(self, *order):
        self.say(*order)
        return json.loads(self.texts(1)[0])

    def ping(self, times=1):
        for _ in range(times):
            self.protocol.send_ping(b"p" * 125)
        self.flush()

    def close_code(self):
        frame = self.next()
        assert frame.opcode is Opcode.CLOSE
        return struct.unpack("!H", frame.data[:2])[0]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with StandIn(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture
def connect(site):
    with ExitStack() as stack:
        yield lambda path="/", to=site: Client(stack.enter_context(socket.socket()), to.port, path)


@pytest.mark.parametrize("size", [2, 125, 126, 65535, 65536])
def test_every_length_is_framed(connect, size):
    reader = connect(f"/sized{size}")
    connect().order("broadcast", f"/sized{size}", 0, 1, size)
    assert reader.texts(1) == numbered([0], size)


def test_short_writes_and_pings_tear_and_reorder_nothing(connect):
    readers, herald = [connect("/torn") for _ in range(3)], connect()
    for first in range(0, 100, 10):
        herald.order("broadcast", "/torn", first, 5, 30_001)
        for reader in readers:
            reader.ping()
        herald.order("broadcast", "/torn", first + 5, 5, 30_001)
        for reader in readers:
            assert reader.texts(10) == numbered(range(first, first + 10), 30_001)


def test_the_wire_and_asgi_send_keep_one_order(connect):
    reader = connect("/mixed")
    reader.say("mixed", 40, 9001)
    assert reader.texts(40) == numbered(range(40), 9001)


def test_a_reused_descriptor_gets_nothing_meant_for_its_last_owner(connect):
    herald = connect()
    for _ in range(10):
        gone = connect("/gone")
        herald.order("broadcast", "/gone", 0, 1, 10)
        gone.socket.close()
        herald.order("nothing")
        newcomer = connect()
        herald.order("broadcast", "/gone", 0, 3, 10)
        assert newcomer.order("nothing") == "done"


@pytest.mark.parametrize("code", [1008, 1013, 4404])
def test_a_close_follows_the_backlog_and_nothing_follows_it(connect, code):
    reader = connect("/closing")
    connect().order("broadcast", "/closing", 0, 4, 50_000)
    reader.say("close", code)
    assert reader.texts(4) == numbered(range(4), 50_000)
    assert reader.close_code() == code
    reader.flush()
    with pytest.raises(ConnectionError):
        reader.next()


def test_a_reader_that_stops_is_dropped_and_holds_up_nobody(connect):
    stopped, live, herald = connect("/stops"), connect("/stops"), connect()
    for first in range(0, 200, 20):
        herald.order("broadcast", "/stops", first, 20, 8000)
        assert live.texts(20) == numbered(range(first, first + 20), 8000)
    with pytest.raises(ConnectionError):
        stopped.texts(200)


def test_one_large_frame_reaches_a_slow_reader_with_others_behind_it(connect):
    reader, herald = connect("/large"), connect()
    herald.order("broadcast", "/large", 0, 1, 3 * MB)
    reader.ping()
    herald.order("broadcast", "/large", 1, 5, 2000)
    assert reader.texts(6) == numbered([0], 3 * MB) + numbered(range(1, 6), 2000)


def keep(doing):
    for _ in range(20_000):
        doing()


def test_a_client_that_pings_and_never_reads_is_dropped(connect):
    client = connect("/pings")
    with pytest.raises(ConnectionError):
        keep(lambda: client.ping(10))


def test_a_client_that_outruns_the_application_is_dropped(connect):
    client = connect()
    client.say("stall")
    for _ in range(40):
        client.say("x" * 3000)
    assert client.close_code() == 1008


def test_many_who_talk_at_once_are_all_heard_whole_and_in_order(connect):
    clients = [connect() for _ in range(30)]
    for client in clients:
        for size in (10, 20, 30):
            client.say("x" * 1000)
            client.say("mixed", 2, size)
    for client in clients:
        answers = [text for text in client.texts(12) if text != '"done"']
        assert answers == [text for size in (10, 20, 30) for text in numbered([0, 1], size)]


def test_a_message_over_4_kb_closes_the_socket(connect):
    client = connect()
    assert client.order("x" * 4000) == "done"
    client.say("x" * 4100)
    assert client.close_code() == 1009


def test_compression_is_declined_unless_the_application_allows_it(site):
    with library.connect(f"ws://127.0.0.1:{site.port}/", compression="deflate", proxy=None) as client:
        client.send('["nothing"]')
        assert client.recv(20) == '"done"'
    assert "permessage-deflate" in client.request.headers["Sec-WebSocket-Extensions"]
    assert "Sec-WebSocket-Extensions" not in client.response.headers


def test_a_refused_socket_is_told_so(connect):
    with pytest.raises(InvalidStatus, match="403"):
        connect("/refused")


def test_a_quiet_client_is_pinged_and_a_silent_one_dropped(connect, tmp_path):
    with StandIn(tmp_path, ping_seconds=0.4) as site:
        silent, quiet = connect(to=site), connect(to=site)
        for _ in range(3):
            assert quiet.next().opcode is Opcode.PING
            quiet.flush()
        assert quiet.order("nothing") == "done"
        with pytest.raises(ConnectionError):
            silent.texts(1)


def test_nothing_is_kept_of_a_handshake_or_a_closed_socket(connect, tmp_path):
    with StandIn(tmp_path) as site:
        herald = connect(to=site)
        for _ in range(5):
            client = connect(to=site)
            client.protocol.send_close(1000)
            client.flush()
            assert client.close_code() == 1000
        assert {"Socket": 1, "Channel": 0} in (herald.order("census") for _ in range(20))


def test_a_fault_closes_its_socket_and_is_logged_without_private_links(connect, site):
    client, bystander = connect(), connect()
    client.say("crash")
    assert client.close_code() == 1011
    assert bystander.order("nothing") == "done"
    log = site.complaints()
    assert "RuntimeError: at /k/[private]/" in log
    assert "very-private" not in log


@pytest.mark.parametrize(("path", "size"), [("/", 6 * MB), ("/api/v1/archives", 7 * MB), ("/host/import/?a", 7 * MB)])
def test_a_body_within_its_limit_arrives_whole(site, path, size):
    body = bytes(range(256)) * (size // 256)
    assert int(site.ask(path, "POST", body, **STAFF).body) == zlib.crc32(body)


@pytest.mark.parametrize(
    ("method", "path", "limit"), [("POST", "/", 6), ("PUT", "/api/v1/archives", 6), ("POST", "/host/import/", 16)]
)
def test_a_body_over_its_limit_is_refused_before_it_is_sent(site, method, path, limit):
    answer = site.ask(path, method, Content_Length=str(limit * MB + 1), Expect="100-continue")
    assert answer.status == 413
    assert f"{limit} MB" in json.loads(answer.body)["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_it_all_anyway_still_reads_the_refusal(site, chunked):
    chunks = [b"x" * MB] * 12
    assert site.ask("/", "POST", iter(chunks) if chunked else b"".join(chunks), **STAFF).status == 413
