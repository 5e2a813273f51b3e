"""Compressed frames, on a real server, read by another's implementation of the extension."""

import json
import random
import socket
import struct
import zlib
from contextlib import ExitStack

import pytest
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Opcode
from websockets.uri import parse_uri

from tests.site.processes import serving

BYTES_A_PASS = 700
PLOYS = ("shield", "helm", "swipe", "dodge", "crest")
PING = b'{"ping": 1}'


class Spectator:
    """`offer` is a header to send as it stands. Any that is agreed to is then read as a browser would."""

    def __init__(self, connection, port, path, offer, key):
        self.socket, self.events, self.texts, self.received = connection, [], [], 0
        extensions = [ClientPerMessageDeflateFactory(server_max_window_bits=15 if "=15" in offer else None)]
        self.protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}{path}"), extensions=extensions)
        request = self.protocol.connect()
        del request.headers["Sec-WebSocket-Extensions"]
        if offer:
            request.headers["Sec-WebSocket-Extensions"] = offer
        if key:
            request.headers["Authorization"] = f"Bearer {key}"
        self.protocol.send_request(request)
        self.flush()
        self.agreed = self.next().headers.get("Sec-WebSocket-Extensions")
        assert self.protocol.handshake_exc is None
        self.greeting = self.hears('"whole"')
        self.cost_of_arriving = self.received
        self.texts, self.received = [], 0

    def flush(self):
        self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def next(self):
        while not self.events:
            data = self.socket.recv(65536)
            assert data, "The server hung up."
            self.received += len(data)
            self.protocol.receive_data(data)
            assert self.protocol.parser_exc is None
            self.events += self.protocol.events_received()
        return self.events.pop(0)

    def hears(self, words):
        while True:
            frame = self.next()
            assert frame.opcode is not Opcode.CLOSE
            if frame.opcode is Opcode.TEXT:
                self.texts.append(bytes(frame.data).decode())
                if words in self.texts[-1]:
                    return self.texts[-1]

    def say(self, text):
        self.protocol.send_text(text)
        self.flush()

    def send_frame(self, first_byte, payload):
        self.socket.sendall(struct.pack("!BBH", first_byte, 0xFE, len(payload)) + bytes(4) + payload)

    def send_short_frame(self, first_byte, payload):
        self.socket.sendall(bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload)

    def close_code(self):
        frame = self.next()
        assert frame.opcode is Opcode.CLOSE
        return int.from_bytes(frame.data[:2])

    @property
    def changes(self):
        return [text for text in self.texts if "v" in json.loads(text)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as server:
        server.host = server.add_host("Morgan")
        yield server


@pytest.fixture
def watch(site):
    with ExitStack() as stack:

        def connect(night, offer="permessage-deflate; client_max_window_bits", screen=None, key=None):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 30))
            path = f"/t/{night.code}/{screen}/socket/" if screen else f"/ws/t/{night.code}/"
            return Spectator(connection, site.port, path, offer, key)

        yield connect


@pytest.fixture(scope="module")
def quiet_night(site):
    return site.host.tourney(2)


def deflated(text, ending=zlib.Z_SYNC_FLUSH):
    stream = zlib.compressobj(wbits=-15)
    return (stream.compress(text) + stream.flush(ending)).removesuffix(b"\0\0\xff\xff")


def test_a_whole_night_costs_a_spectator_700_bytes_a_pass_while_others_keep_arriving(site, watch):
    chance = random.Random(1)
    night = site.host.tourney()
    for number in range(16):
        name = "Sir " + "".join(chance.choices("abcdefghilmnorstuwy", k=9)).capitalize()
        night.enter(name, house=f"House {number % 5}", body=3 + number % 3, handling=2 + number % 4)
    night.do("start")
    plain = watch(night, offer="")
    passes = 0
    arrivals = [(watch(night), passes)]  # each with the passes that they missed

    def arrive_after(words):
        plain.hears(words)
        arrivals.append((watch(night), passes))
        chance.choice(arrivals)[0].say(PING)  # its answer is for one socket, and must put nobody out of step

    while ready := night.bouts("ready"):
        bout = night.call(ready[0])
        arrive_after(f'"play-{bout["number"]}"')
        while bout["state"] == "live":
            night.seal(bout, "a", chance.choice(PLOYS[:4]), bout["pass"])
            arrive_after("Sealed")
            night.seal(bout, "b", chance.choice(PLOYS[:4]), bout["pass"])
            passes += 1
            arrive_after("data-pass=")
            bout = night.bout(bout)
    night.do("settings", name="The last word")
    plain.hears("The last word")

    for spectator, _ in arrivals:
        spectator.hears("The last word")
        assert spectator.changes == plain.changes[-len(spectator.changes) :]
    first = arrivals[0][0]
    assert first.changes == plain.changes
    assert first.received / passes <= BYTES_A_PASS
    passes_seen = sum(passes - missed for _, missed in arrivals)
    average = sum(spectator.received for spectator, _ in arrivals) / passes_seen
    print(f"Bytes a pass: {first.received / passes:.0f} for the first, {average:.0f} for all")
    print(f"Plain: {plain.received / passes:.0f}")
    assert average <= BYTES_A_PASS


@pytest.mark.parametrize(
    ("offer", "agreed"),
    [
        ("", None),
        ("permessage-deflate", "permessage-deflate"),
        ("permessage-deflate; client_max_window_bits", "permessage-deflate"),
        ('permessage-deflate; client_max_window_bits="9"', "permessage-deflate"),
        ("permessage-deflate; client_no_context_takeover", "permessage-deflate"),
        ("permessage-deflate; server_max_window_bits=15", "permessage-deflate; server_max_window_bits=15"),
        ("permessage-deflate; server_max_window_bits=10, permessage-deflate", "permessage-deflate"),
        ("x-webkit-deflate-frame, permessage-deflate", "permessage-deflate"),
        ("permessage-deflate; server_max_window_bits=8", None),
        ("permessage-deflate; server_no_context_takeover", None),
        ("permessage-deflate; server_max_window_bits", None),
        ("permessage-deflate; client_max_window_bits=16", None),
        ("permessage-deflate; client_max_window_bits; client_max_window_bits", None),
        ("permessage-deflate; unheard_of=1", None),
        ("permessage-bzip2", None),
    ],
)
def test_every_offer_is_agreed_to_or_served_plain(watch, quiet_night, offer, agreed):
    spectator = watch(quiet_night, offer)
    assert spectator.agreed == agreed
    assert spectator.greeting == watch(quiet_night, offer="").greeting
    for _ in range(3):  # the later ones point back into the first
        spectator.say(PING)
        spectator.hears("pong")


def test_a_client_may_send_plain_split_or_final_blocks(watch, quiet_night):
    spectator = watch(quiet_night)
    spectator.send_short_frame(0x81, PING)
    spectator.send_short_frame(0x41, deflated(PING)[:5])
    spectator.send_short_frame(0x80, deflated(PING)[5:])
    spectator.send_short_frame(0xC1, deflated(PING, zlib.Z_FINISH) + b"\0")
    spectator.send_short_frame(0xC1, deflated(PING.ljust(4096)))
    for _ in range(4):
        spectator.hears("pong")


@pytest.mark.parametrize(
    ("first_byte", "payload", "code"),
    [
        (0xC1, deflated(PING.ljust(4097)), 1009),
        (0xC1, deflated(bytes(4_000_000)), 1009),
        (0xC1, b"\xff\xff\xff", 1007),
        (0xC1, deflated(b"\xff"), 1007),
        (0x81, b"\xff", 1007),
    ],
    ids=["just too large", "a bomb", "not deflate", "not text inside", "not text"],
)
def test_a_bad_message_closes_only_its_own_socket(watch, quiet_night, first_byte, payload, code):
    sender, bystander = watch(quiet_night), watch(quiet_night)
    (sender.send_short_frame if len(payload) < 126 else sender.send_frame)(first_byte, payload)
    assert sender.close_code() == code
    bystander.say(PING)
    bystander.hears("pong")


def test_no_frames_size_tells_which_ploy_was_sealed(site, watch):
    """Not the crowd's, and not the knight's own to somebody who sees only sizes."""
    night = site.host.tourney(2, start=True, show_odds=False)
    bout = night.call()
    night.seal(bout, "a", PLOYS[-1])
    phone = watch(night, screen="ride", key=night.keys[bout["a"]])
    crowd = watch(night)
    sizes = set()
    for ploy in PLOYS:
        phone.received = 0
        night.seal(bout, "a", ploy)
        version = json.loads(phone.hears(f"{ploy.capitalize()} is sealed"))["v"]
        reloaded = watch(night, screen="ride", key=night.keys[bout["a"]])
        digits = len(str(version))
        sizes.add((phone.received - digits, reloaded.cost_of_arriving - digits))
    assert len(sizes) == 1
    crowd.say(PING)
    crowd.hears("pong")
    assert crowd.changes == []


def test_a_phone_stays_in_step_through_plain_and_compressed_frames(site, watch):
    night = site.host.tourney(4, start=True, show_odds=False)
    phone, plain = (watch(night, offer, "ride", night.keys[night.ids[0]]) for offer in ("permessage-deflate", ""))
    while night.bouts("ready"):
        night.ride_out(night.call())
    site.host.post(f"/jousters/{night.ids[0]}/edit", name="The last word")
    for each in (phone, plain):
        each.hears("The last word")
    assert phone.changes == plain.changes
    assert phone.received < plain.received


def test_staffs_sockets_are_plain(watch, quiet_night):
    assert watch(quiet_night, screen="host", key=quiet_night.host.key).agreed is None
