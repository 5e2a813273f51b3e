"""Random commands for one tourney: mostly ones that could be obeyed just now, and some that could not."""

from tilts.access import links
from tilts.access.actors import Actor, Role
from tilts.commands import COMMANDS
from tilts.models import Bout, Claim, Cohost, Cry, Favour, Jouster
from tilts.models.picks import Picker
from tilts.rules import joust
from tilts.rules.draws import Format
from tilts.rules.knights import Ploy, Virtue
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt

SETTINGS = {
    "third_place": [True, False],
    "rounds": [None, 2, 4],
    "melee": ["swordplay", "joust", "tilt", "elsewhere", "none"],
    "advance": [None, 1, 2],
    "stats": ["own", "own", "equal"],
    "virtues": [True, True, False],
    "approval": [None, False, True],
    "cap": [None, None, 4],
    "check_in": [False, False, False, True],
    "stock": [None, None, 3],
    "pace": ["at_once", "at_once", "herald"],
    "dice": ["server", "server", "table"],
    "ploy_seconds": [None, 5],
    "reroll_seconds": [3, 20],
    "auto_lists": [0, 0, 1, 3],
    "judge": ["software", "herald"],
    "tapping": [True, False],
    "rules": [
        {"passes": 1, "points": 1},
        {"passes": 2, "points": 2, "carry_wounds": True},
        {"passes": 1, "points": 1, "naturals": True, "lance_breaks_on": "wound"},
    ],
}
# Every other command has a weight of 0.3.
WEIGHTS = {
    **dict.fromkeys(["bouts.ploy", "bouts.line", "bouts.advance", "bouts.reroll"], 30),
    **dict.fromkeys(["bouts.call", "bouts.engage", "tourneys.start", "tourneys.break-tie", "tourneys.melee"], 12),
    **dict.fromkeys(["bouts.result", "bouts.undo", "favours.offer", "favours.accept"], 4),
    **dict.fromkeys(["bouts.reverse", "bouts.void", "jousters.replace", "jousters.reinstate", "jousters.seat"], 2),
    **dict.fromkeys(["bouts.whisper", "tourneys.settings", "tourneys.favours", "tourneys.jousters"], 1.5),
    **dict.fromkeys(["bouts.forfeit", "bouts.pause", "bouts.resume", "jousters.withdraw", "jousters.edit"], 1),
    "tourneys.host-champion": 1,
    "tourneys.reopen": 8,
}


def _is(*states):
    return lambda row: (row.status if isinstance(row, Jouster) else row.state) in states


def _tilt(wanted):
    return lambda bout: bout.state == "live" and isinstance(bout.position, Tilt) and wanted(bout)


# What a command's subject, or for the tourney's own the night, needs to be if the command is to get far.
LIKELY = {
    **dict.fromkeys(["bouts.ploy", "bouts.whisper"], _tilt(lambda bout: not bout.position.mid_pass)),
    **dict.fromkeys(["bouts.result", "bouts.forfeit"], _is("ready", "live")),
    **dict.fromkeys(["bouts.undo", "bouts.void"], _is("live", "done")),
    **dict.fromkeys(["bouts.pause", "bouts.extend"], lambda bout: bout.timers),
    **dict.fromkeys(["favours.accept", "favours.decline"], _is("offered")),
    "bouts.advance": _tilt(lambda bout: bout.position.die or all(bout.sealed)),
    "bouts.call": _is("ready"),
    "bouts.engage": lambda bout: all(bout.ready) and not bout.engaged,
    "bouts.line": lambda bout: bout.state == "live" and not isinstance(bout.position, Tilt),
    "bouts.reroll": _tilt(lambda bout: bout.position.offer),
    "bouts.resume": lambda bout: bout.paused_at,
    "bouts.reverse": _is("done"),
    "favours.confirm": _is("asked"),
    "favours.offer": _is("sold"),
    "jousters.approve": _is("pending"),
    "jousters.reinstate": _is("withdrawn", "disqualified"),
    "jousters.replace": _is("withdrawn", "entered"),
    "jousters.seat": _is("reserve"),
    "tourneys.break-tie": lambda night: night.tourney.phase == "tilt" and night.plan().tied,
    "tourneys.melee": lambda night: night.tourney.phase == "melee" and night.challenger.gone,
    "tourneys.reopen": lambda night: night.tourney.ended_early or night.tourney.melee_waived,
    "tourneys.start": lambda night: night.tourney.phase == "pageant",
}


def _likely_subjects(night, command):
    likely = LIKELY.get(command.name, bool)
    return (
        list(filter(likely, night.rows(command.subject).values())) if command.subject else [None] * bool(likely(night))
    )


def as_knight(jouster):
    return Actor(badges=(links.of_jouster(jouster),))


class Mischief:
    def __init__(self, chance, host):
        self.chance, self.host = chance, host

    def settings(self, count):
        return {name: self.chance.choice(SETTINGS[name]) for name in self.chance.sample(list(SETTINGS), count)}

    def entry(self):
        chance = self.chance
        return {
            **self._sign_up(),
            "virtue": chance.choice([None, Virtue.DEVOTION, *Virtue]),
            "phoneless": chance.random() < 0.15,
            "computer": chance.random() < 0.1,
            "staff": chance.choice([None, None, None, "me", "herald"]),
        }

    def _sign_up(self):
        chance = self.chance
        stats = {"body": chance.randint(1, 6), "handling": chance.randint(1, 6)} if chance.random() < 0.95 else {}
        return {"name": f"Knight {chance.randrange(40)}", "house": chance.choice(["", "Orkney", "Wales"]), **stats}

    def command(self, night):
        """The arguments of `commands.run`."""
        chance, listed = self.chance, list(COMMANDS.values())
        weights = [WEIGHTS.get(each.name, 0.3) * (1 if _likely_subjects(night, each) else 0.03) for each in listed]
        (command,) = chance.choices(listed, weights)
        rows = list(night.rows(command.subject).values()) if command.subject else []
        subject = chance.choice((chance.random() < 0.95 and _likely_subjects(night, command)) or rows or [None])
        actor = self._actor(night, command, subject)
        return command.name, actor, night.code, subject.id if subject else "0", self._fields(night, command, subject)

    def _actor(self, night, command, subject):
        actors = [self.host] * bool(command.allowed & (Role.HOST | Role.ANYONE))
        if Role.HERALD in command.allowed:
            actors.append(Actor(badges=(links.of_herald(night.tourney),)))
        if Role.GIVER in command.allowed and subject:
            actors.append(Actor(badges=(links.of_giver(subject),)))
        if Role.PICKER in command.allowed:
            actors += map(as_knight, night.jousters.values())
        if Role.JOUSTER in command.allowed:
            actors += [as_knight(night.jousters[knight]) for knight in _concerned(subject)] * 2
        return self.chance.choice(actors if actors and self.chance.random() < 0.99 else [Actor()])

    def _fields(self, night, command, subject):
        chance, verb = self.chance, command.name.split(".")[1]
        if command.params is None:
            return {}
        if verb == "settings":
            return self.settings(2) | chance.choice(
                [{}] * 8 + [{"game": "joust"}, {"format": chance.choice([*Format])}]
            )
        if verb in ("jousters", "host-champion") or command.name == "jousters.edit":
            return self.entry() | ({"late": True} if verb == "jousters" else {})
        if verb == "ride-again":
            return {"key": chance.choice([*(links.of_jouster(each).key for each in night.jousters.values()), "0"])}
        if verb == "claim":
            return {"jouster": chance.choice([*night.jousters, "0"])}
        if verb in ("join", "profile"):
            return self._sign_up()
        values = self._values(night, subject)
        names = [field.alias or name for name, field in command.params.model_fields.items()]
        return {name: chance.choice(values[name]) for name in names}

    def _values(self, night, subject):
        everyone, bout = [*night.jousters] or ["0"], subject if isinstance(subject, Bout) else Bout()
        knights, game = _concerned(bout) or everyone, bout.position if bout.setup else None
        field = [jouster.id for jouster in night.drawn_now()]
        pickers = Picker.objects.filter(tourney_id=night.code).order_by("number")
        return {
            "by": ["ride_off", "ride_off", "lots"],
            "champion": [*everyone, ""],
            "chat": ["wow", "ffxiv", "eso", "gw2", "discord", "other"],
            "chat_limit": [40, 255],
            "chat_prefix": ["", "/e"],
            "choice": ["runner_up", "runner_up", "end"],
            "claim": [*night.rows(Claim), "0"],
            "claims": [[*night.rows(Claim)][-3:], ["0"]],
            "cohost": [*night.rows(Cohost), "0"],
            "confirm": [True, True, False],
            "counts": [True, False],
            "cries": [[*night.rows(Cry)][-3:], ["0"]],
            "cry": [*night.rows(Cry), "0"],
            "description": ["a ribbon", "a glove"],
            "entries": [[self.entry(), self.entry()]],
            "exchange": [bout.exchange] * 19 + [0],
            "face": [*range(1, 7)] if isinstance(game, Tilt) and game.die and night.options.dice == "table" else [None],
            "giver": [f"Lady {number}" for number in range(12)],
            "jouster": knights,
            "late": [True, False],
            "length": [200],
            "like": [*everyone, ""],
            "loser": [*knights, "both"],
            "open": [True, False],
            "order": [field[::-1]],
            "pass": [game.number if isinstance(game, Tilt) else 1] * 19 + [1],
            "ploy": [*Ploy],
            "present": [True, True, False],
            "discord_id": ["222222222222222222", None],
            "webhook": [None, "not an address"],
            "reserve": [jouster.id for jouster in night.having("reserve")] or everyone,
            "rival": everyone,
            "said": [True, False],
            "seconds": [5],
            "everyone_there": [False, True],
            "name": [f"Spectator {number}" for number in range(4)],
            "picker": [
                *pickers.values_list("id", flat=True),
                "0",
            ],
            "seen": [None, night.tourney.version, 0],
            "seeding": ["random", "entry", "hand"],
            "spend": [True, True, False],
            "step": [bout.step] * 9 + [None, 0],
            "telling": [None, "full", "pass", "bout"],
            "text": _lines(bout, game),
            "virtue": [*Virtue],
            "upto": [0, 50, 200],
            "walkovers_stand": [False, False, True],
            "why": ["", "A slip."],
            "winner": knights,
        }


def _concerned(subject):
    if isinstance(subject, Bout):
        return [knight for knight in subject.knights if knight]
    if isinstance(subject, Favour):
        return [subject.bearer_id] if subject.bearer_id else []
    return [subject.id] if subject else []


def _lines(bout, game):
    if not bout.engaged:
        saluting = isinstance(game, joust.Joust) and min(bout.salutes) < 3
        return ["SALUTE"] * 9 + ["READY"] if saluting else ["READY"] * 9 + ["NAY"]
    return [*game.right_lines[:3], "oops"] if isinstance(game, Swordplay) else [*joust.WORDS, "oops", ""]
