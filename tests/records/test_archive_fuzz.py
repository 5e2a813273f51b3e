"""Whatever play leads to must import, and whatever imports must be fit to show and to play on."""

import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from tilts import commands
from tilts.access import links
from tilts.access.actors import Actor, party_to
from tilts.boards import api_answers, chronicle, play_by_play, regions, screens
from tilts.files import archives, downloads, forum_posts
from tilts.models import BoutState, Tourney
from tilts.models.night import load
from tilts.refusals import Refusal
from tilts.rules.draws import Format

EFFORT = int(os.environ.get("TILTYARD_TEST_EFFORT", "1"))
SAMPLES = sorted((Path(__file__).parents[1] / "fixtures").glob("*/*.json"))
ODDITIES = [None, True, False, 0, 1, 2, 3, -1, 2**63, 1.5, "", "\0", "x" * 300, [], {}, [None, None]]
VERBS = {
    "bouts": ["call"] * 4 + ["result"] * 4 + ["ploy"] * 8 + ["line"] * 4,
    "jousters": ["withdraw", "reinstate", "reinstate", "disqualify", "replace", "seat", "virtue", "remove"],
    "tourneys": ["start", "break-tie", "melee", "call-all"],
}
VERBS["bouts"] += ["forfeit", "reverse", "undo", "void", "reroll", "advance", "engage", "pause"]


def meddle(host, code, chance):
    """Gives one command, most often to a bout that is under way. It may well be refused."""
    night = load(code)
    noun = chance.choices(list(VERBS), (10 * bool(night.bouts), 2 * bool(night.jousters), 2))[0]
    command = commands.COMMANDS[f"{noun}.{chance.choice(VERBS[noun])}"]
    actor, subject, side = Actor(host.user.pk, "host"), "", chance.choice("ab")
    given = {"confirm": True, "spend": True, "winner": side, "loser": chance.choice([side, "both"]), "virtue": "ardour"}
    given |= {
        "by": chance.choice(["lots", "ride_off"]),
        "choice": "runner_up",
        "ploy": chance.choice(["helm", "crest"]),
    }
    if noun == "jousters":
        subject, given["reserve"] = chance.choice(list(night.jousters)), list(night.jousters)[-1]
    elif noun == "bouts":
        active = night.in_state(BoutState.LIVE) + night.in_state(BoutState.READY)
        bout = chance.choice(active * 5 + list(night.bouts.values()))
        subject, rider = bout.id, night.jousters.get(getattr(bout, f"{side}_id"))
        given |= {"exchange": bout.exchange, "text": chance.choice(["SALUTE", "READY"])}
        given["pass"] = getattr(bout.position, "number", 1) if bout.setup else 1
        actor = actor._replace(badges=(links.of_jouster(rider),) if rider else ())
    names = [field.alias or name for name, field in command.params.model_fields.items()] if command.params else []
    with suppress(Refusal):
        commands.run(command.name, actor, code, subject, {name: given[name] for name in names if name in given})


def show_everything(host, code):
    night = load(code)
    owner = Actor(host.user.pk)
    views = [(name, owner) for name in ("crowd", "desk", "host", "ledger")]
    views += [("ride", Actor(badges=(links.of_jouster(each),))) for each in night.jousters.values()]
    views += [("favour", Actor(badges=(links.of_giver(each),))) for each in night.favours.values()]
    for screen, actor in views:
        regions.whole(0, screens.board(screen, night, party_to(night, actor)))
    api_answers.of_tourney(night)
    for bout in night.bouts.values():
        api_answers.of_bout(night, bout, party_to(night, owner))
        play_by_play.replay(night, bout)
    forum_posts.written(chronicle.chronicle(night), forum_posts.Markup.MARKDOWN, "")
    for download in downloads.DOWNLOADS.values():
        download.content(night)


def places(value, but):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list) and key != but:
            yield from places(inner, but)


def mutate(archive, chance):
    every = list(places(archive, "log" if chance.random() < 0.9 else None))  # logs are long, and steer nothing
    holder, key = chance.choice(every)
    roll = chance.random()
    if roll < 0.1:
        del holder[key]
    elif roll < 0.15 and isinstance(holder, list):
        holder.append(json.loads(json.dumps(holder[key])))
    elif roll < 0.55:
        holder[key] = json.loads(json.dumps(chance.choice(ODDITIES)))
    else:  # a value that is right in another row is the likeliest to get past the types
        alike = [other[name] for other, name in every if name == key and other[name] != holder[key]]
        holder[key] = json.loads(json.dumps(chance.choice(alike or ODDITIES)))


def imports_a_mutant(host, text, chance):
    """Whether it was let in. If so, it is shown, played on and shown again."""
    archive, before = json.loads(text), Tourney.objects.count()
    for _ in range(chance.choice((1, 1, 2, 3))):
        mutate(archive, chance)
    try:
        code = archives.import_archive(Actor(host.user.pk), json.dumps(archive).encode())["code"]
    except Refusal:
        assert Tourney.objects.count() == before
        return False
    show_everything(host, code)
    for _ in range(4 * min(EFFORT, 5)):
        meddle(host, code, chance)
    show_everything(host, code)
    return True


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_mutated_archive_is_refused_or_else_sound(host, sample):
    chance, text = random.Random(sample.stem), sample.read_bytes()
    assert {imports_a_mutant(host, text, chance) for _ in range(40 * EFFORT)} == {True, False}


@pytest.mark.parametrize("format", Format)
def test_every_state_that_play_reaches_survives_the_round_trip(host, format):
    for seed in range(EFFORT):
        chance = random.Random(f"{format}{seed}")
        settings = {
            "game": chance.choice(["tilt", "tilt", "joust", "swordplay"]),
            "melee": chance.choice(["tilt", "swordplay", "elsewhere"]),
            "pace": chance.choice(["at_once", "herald"]),
            "auto_lists": chance.choice([0, 0, 2]),
        }
        night = host.tourney(format=format, third_place=True, judge="herald", **settings)
        for number in range(chance.randint(3, 6)):
            night.enter(f"Knight {number}", house=("Red", "Blue")[number % 2])
        night.do("host-champion", name="Defender", body=4, handling=4)
        night.favour(night.ids[0])
        night.do("start")
        night.enter("Latecomer", late=True)
        for _ in range(8 * min(EFFORT, 3)):
            for _ in range(10):
                meddle(host, night.code, chance)
            archive = archives.export(load(night.code))
            copy = archives.import_archive(Actor(host.user.pk), archive)["code"]
            assert json.loads(archives.export(load(copy))) == json.loads(archive)
            for _ in range(min(EFFORT, 5)):
                imports_a_mutant(host, archive, chance)
