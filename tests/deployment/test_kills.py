"""SIGKILL at any moment. TILTYARD_TEST_KILLS sets how many times."""

import json
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from http.client import HTTPException

from tests.deployment.programs import PATIENCE, eventually
from tests.guild import Refused
from tests.site.processes import serving
from tilts.files.score_sheets import read_sheet, verdict
from tilts.rules import squire
from tilts.rules.games import Game
from tilts.rules.sides import BY_LETTER

KILLS = int(os.environ.get("TILTYARD_TEST_KILLS", 10))
KNIGHTS = ["Sir Kay", "Dame Ragnell", "Sir Bors", "Sir Tor"]
CUT_OFF = (OSError, HTTPException, json.JSONDecodeError)


class Guild:
    """Plays one tourney by asking the server what is still to do, so a lost action is one that comes up twice."""

    def __init__(self, host, game, chance):
        self.host, self.chance = host, chance
        self.night = host.tourney(game=game, judge="herald", ploy_seconds=PATIENCE, reroll_seconds=PATIENCE)
        self.acknowledged, self.sheets = {}, {}

    def once(self, deed, api, path, **fields):
        assert deed not in self.acknowledged, f"{deed} was acknowledged, and then lost."
        api.post(path, **fields)
        self.acknowledged[deed] = fields

    def step(self):
        """Whether there is more to do."""
        facts = self.night.facts()
        if facts["phase"] == "pageant":
            self.prepare(facts)
        elif live := [bout for bout in facts["bouts"] if bout["state"] in ("ready", "live")]:
            self.play(self.night.bout(self.chance.choice(live)))
        return facts["phase"] != "done"

    def prepare(self, facts):
        home, entered = f"/tourneys/{self.night.code}", {each["name"]: each["id"] for each in facts["jousters"]}
        tokens = {each["giver"]: each for each in self.host.get(f"{home}/ledger")["favours"]}
        for name in KNIGHTS:
            knight, token = entered.get(name), tokens.get(giver := f"A friend of {name}")
            if not knight:
                return self.once(("enter", name), self.host, f"{home}/jousters", name=name, body=4, handling=4)
            if knight not in self.night.keys:
                self.night.keys[knight] = self.host.post(f"/jousters/{knight}/link")["key"]
            if not token:
                return self.once(("sell", name), self.host, f"{home}/favours", giver=giver)
            path = f"/favours/{token['id']}"
            if token["state"] == "sold":
                return self.once(("offer", name), self.host, f"{path}/offer", description="a glove", jouster=knight)
            if token["state"] == "offered":
                return self.once(("accept", name), self.night.knight(knight), f"{path}/accept")
        return self.once("start", self.host, f"{home}/start")

    def play(self, bout):
        path = f"/bouts/{bout['id']}"
        if bout["state"] == "ready":
            return self.once((path, "call"), self.host, f"{path}/call")
        self.witness(bout)
        if bout["offer"]:
            knight = self.night.knight(bout[bout["offer"]["side"]])
            return self.once((path, "reroll", bout["step"]), knight, f"{path}/reroll", spend=True, step=bout["step"])
        if bout["game"] == "tilt":
            side = self.chance.choice([side for side, sealed in zip("ab", bout["sealed"], strict=True) if not sealed])
            choice = {"pass_": bout["pass"], "ploy": self.chance.choice(["helm", "dodge", "shield"])}
            return self.once(
                (path, "ploy", bout["pass"], side), self.night.knight(bout[side]), f"{path}/ploy", **choice
            )
        if bout["engaged"]:
            return self.fight(bout, path)
        if all(bout["ready"]):
            return self.once((path, "engage", bout["exchange"]), self.host, f"{path}/engage", exchange=bout["exchange"])
        return self.get_ready(bout, path, "ab"[bout["ready"].index(False)])

    def get_ready(self, bout, path, side):
        line = {"api": self.night.knight(bout[side]), "path": f"{path}/line", "exchange": bout["exchange"]}
        try:
            self.once((path, "ready", bout["exchange"], side), text="READY", **line)
        except Refused as owed:
            self.once((path, str(owed), side), text="SALUTE", **line)  # the refusal says which salute

    def fight(self, bout, path):
        side, said = bout["turn"] or self.chance.choice("ab"), len(bout["sheet"]["lines"])
        position = read_sheet(bout["sheet"]).state
        if not bout["turn"]:
            text = squire.joust_line(position, BY_LETTER[side], self.chance, tapping=False)
        elif position.seconds(tapping=False) < 12:
            text = "Yields"  # swordplay's clock shrinks with each blow, and must not run out
        else:
            text = squire.swordplay_line(position, self.chance, tapping=False)
        knight = self.night.knight(bout[side])
        self.once((path, "line", said, side), knight, f"{path}/line", exchange=bout["exchange"], text=text)

    def witness(self, bout):
        """Whatever has been shown stands: no pass is ridden again with other dice."""
        shown, now = self.sheets.get(bout["id"], []), bout["sheet"].get("passes") or bout["sheet"].get("lines", [])
        assert now[: len(shown)] == shown
        self.sheets[bout["id"]] = now

    def audit(self):
        rerolls = 0
        for bout in map(self.night.bout, self.night.bouts()):
            self.witness(bout)
            assert bout[verdict(read_sheet(bout["sheet"]).state)["winner"]] == bout["winner"]
            assert ["judge", "TIME"] not in bout["sheet"].get("lines", [])
            log = self.host.get(f"/bouts/{bout['id']}/log")["entries"]
            assert [entry["sequence"] for entry in log] == list(range(1, len(log) + 1))
            assert [entry["kind"] for entry in log if entry["kind"] != "moves"] == ["begin", "result"]
            rerolls += sum(entry["data"].get("moves", []).count("token") for entry in log)
            for deed, fields in self.acknowledged.items():
                match deed:
                    case (path, "ploy", number, side) if path.endswith(bout["id"]):
                        assert bout["sheet"]["passes"][number - 1]["ploys"][BY_LETTER[side]] == fields["ploy"]
                    case (path, "line", place, side) if path.endswith(bout["id"]):
                        assert bout["sheet"]["lines"][place] == [side, fields["text"]]
        spent = sum(token["spent"] for token in self.host.get(f"/tourneys/{self.night.code}/ledger")["favours"])
        assert rerolls == spent >= sum(fields.get("spend", 0) for fields in self.acknowledged.values())
        return Counter(tourneys=1, actions=len(self.acknowledged), rerolls=rerolls)


def play_tourneys(host, game, up, answered, enough):
    chance, tally = random.Random(game), Counter()

    def persist(action):
        for _ in range(KILLS * 50):
            assert up.wait(PATIENCE)
            try:
                result = action()
            except CUT_OFF:
                tally["cut off"] += 1
            else:
                answered.release()
                return result
        raise AssertionError("The server is not answering.")

    while not enough.is_set():
        guild = persist(lambda: Guild(host, game, chance))
        assert any(not persist(guild.step) for _ in range(5000)), "The tourney never finished."
        tally.update(persist(guild.audit))
    return tally


def test_tourneys_of_every_game_lose_nothing_to_kills(tmp_path):
    chance, up, answered, enough = random.Random(1), threading.Event(), threading.Semaphore(0), threading.Event()
    with serving(tmp_path) as server, ThreadPoolExecutor() as pool:
        host = server.add_host("Morgan")
        guilds = {game: pool.submit(play_tourneys, host, game, up, answered, enough) for game in Game}
        try:
            for _ in range(KILLS):
                up.set()
                # Counted in steps, so that a slow machine plays as much between kills as a fast one.
                for _ in range(chance.randint(5, 60)):
                    assert answered.acquire(timeout=PATIENCE), [guild.result(0) for guild in guilds.values()]
                time.sleep(chance.uniform(0, 0.02))
                up.clear()
                server.kill()
                server.start()
        finally:
            enough.set()
            up.set()
        tallies = {game.value: guild.result() for game, guild in guilds.items()}
    print(tallies)
    assert all(tally["tourneys"] and tally["cut off"] for tally in tallies.values())


def paused(night, bout):
    night.on(bout, "pause")
    return night, bout


def awaiting_a_ploy(host):
    night = host.tourney(2, start=True, ploy_seconds=4)
    return paused(night, night.call())


def awaiting_a_reroll(host):
    night = host.tourney(2, dice="table", reroll_seconds=4)
    for knight in night.ids:
        night.favour(knight, giver=knight)
    night.do("start")
    bout = night.ride(night.call())
    night.on(bout, "advance", face=1)
    return paused(night, bout)


def awaiting_a_line(host):
    """Each blow of swordplay shortens the clock."""
    night = host.tourney(2, start=True, game="swordplay", judge="herald", tapping=True)
    bout = night.call()
    for side in "ab":
        night.say(bout, side, "READY")
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
    while (position := read_sheet(night.bout(bout)["sheet"]).state).seconds(tapping=True) > 4.5:
        night.say(bout, position.turn.letter, position.right_lines[position.spoken % len(position.right_lines)])
    return paused(night, bout)


def test_nobody_is_timed_out_for_the_time_that_the_server_was_down(tmp_path):
    with serving(tmp_path) as server:
        host = server.add_host("Morgan")
        bouts = [stage(host) for stage in (awaiting_a_ploy, awaiting_a_reroll, awaiting_a_line)]
        for night, bout in bouts:
            night.on(bout, "resume")
        before = [night.bout(bout) for night, bout in bouts]
        server.kill()
        killed_at = time.time()
        eventually(lambda: time.time() > max(bout["deadline"] for bout in before))
        restarted_at = time.time()
        server.start()
        for bout in before:
            [timeout, *_] = eventually(lambda: host.get(f"/bouts/{bout['id']}/log")["entries"][bout["step"] :])  # noqa: B023
            assert datetime.fromisoformat(timeout["at"]).timestamp() - restarted_at > bout["deadline"] - killed_at > 0
