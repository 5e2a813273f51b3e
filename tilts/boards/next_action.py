"""The one next thing for the host or the herald to do. The first action is the obvious one."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from tilts.models import BoutState, Kind, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.night import Night, as_draw
from tilts.paths import url
from tilts.rules import draws
from tilts.rules.plurals import counted
from tilts.voice.speaker import joined

from . import contests
from .knights import names
from .regions import Region

SUSPICIOUSLY_MANY = 40  # sign-ups from one address
ODD_STATS_NAMED = 3


class Action(NamedTuple):
    label: str
    do: str = ""  # a command with its fields, as `command` writes it
    href: str = ""
    ask: str = ""  # what it will do, if that is grave enough to ask first


class Advice(NamedTuple):
    headline: str
    detail: str = ""
    actions: tuple[Action, ...] = ()


@lru_cache(maxsize=4096, typed=True)
def command(name: str, **fields: object) -> str:
    """A command as a button carries it."""
    spelt = {}
    for key, value in fields.items():
        spelt[key.rstrip("_")] = str(value).lower() if isinstance(value, bool) else value
    return f"{name}?{urlencode(spelt)}"


def _ways_to_draw(night: Night) -> list[Action]:
    if len(night.having(Status.ENTERED)) < 2:
        return []
    by_hand = Action("Seed by hand", href=url("seeding", night.code))
    others = [Action("Draw by lot", command("tourneys.start"))]
    if night.options.season:
        others.append(Action("Seed by the season's table", command("tourneys.start", seeding="season")))
    return [by_hand, *others] if night.tourney.hand_seeding else [*others, by_hand]


def _parade(night: Night, drawing: list[Action]) -> Advice:
    field = [jouster.id for jouster in night.having(Status.ENTERED)]
    presented = night.tourney.presenting_id
    rest = field[field.index(presented) + 1 :] if presented in field else []
    end = Action("End the parade", command("tourneys.parade"))
    headline = f"Presenting {night.label(presented)}"
    if not rest:
        return Advice(headline, "That was the last. The host makes the draw.", (*drawing, end))
    onward = Action(f"Present {night.label(rest[0])}", command("tourneys.parade", jouster=rest[0]))
    return Advice(headline, f"{len(rest)} still to come.", (onward, *drawing, end))


def _clearing(night: Night) -> list[Action]:
    """One button to be rid of a flood of sign-ups."""
    suspects = night.having(Status.PENDING) or night.jousters.values()
    undrawn = [each for each in suspects if each.origin and each.id not in night.tourney.seats]
    if not undrawn:
        return []
    [(origin, count)] = Counter(each.origin for each in undrawn).most_common(1)
    if count < SUSPICIOUSLY_MANY:
        return []
    first = next(each for each in undrawn if each.origin == origin)
    ask = f"All {count} are deleted, from {first.name} on. Everyone on one Wi-Fi has the same address."
    return [Action(f"Remove the {count} from one address", command("tourneys.refuse-all", like=first.id), ask=ask)]


def _approving(night: Night, drawing: list[Action]) -> Advice:
    pending = night.having(Status.PENDING)
    seen = max(each.version for each in pending)
    if len(pending) == 1:
        answers = [Action(f"Approve {pending[0].name}", command("jousters.approve", id=pending[0].id, seen=seen))]
    else:
        refuse = Action("Refuse them all", command("tourneys.refuse-all"), ask="Every sign-up that waits is deleted.")
        answers = [Action("Approve them all", command("tourneys.approve-all", seen=seen)), refuse]
    headline = f"{counted(len(pending), 'sign-up')} to approve"
    return Advice(headline, "They are listed in the registry.", (*_clearing(night), *answers, *drawing))


def _check_in(night: Night) -> tuple[str, list[Action]]:
    """What to say of it, and the button that opens or closes it."""
    if not night.options.check_in:
        return "", []
    absent = sum(not jouster.checked_in for jouster in night.having(Status.ENTERED))
    if night.tourney.check_in_open:
        note = f"{absent} not checked in, who will be left as reserves." if absent else ""
        return note, [Action("Close check-in", command("tourneys.check-in", open=False))]
    when = " It opens by itself 30 minutes before the start." if night.check_in_opens_at() else ""
    note = f"Check-in is closed, and {absent} have not checked in.{when}" if absent else ""
    return note, [Action("Open check-in", command("tourneys.check-in", open=True))]


def _warnings(night: Night) -> str:
    """What would stop the draw or spoil the night, while there is still time to mend it."""
    field = night.having(Status.ENTERED)
    objection = draws.objection(as_draw.before_any_bout(night, [jouster.id for jouster in field], night.options.format))
    if not night.asks_for_stats:
        return objection
    stats = {jouster.id: night.knight(jouster) for jouster in field}
    odd = [night.label(jouster_id) for jouster_id, knight in stats.items() if knight and knight.cautions]
    if not odd:
        return objection
    others = " and others" if len(odd) > ODD_STATS_NAMED else ""
    return joined(objection, f"Look at the stats of {', '.join(odd[:ODD_STATS_NAMED])}{others}.")


def _pageant(night: Night, *, host: bool) -> Advice:
    tourney = night.tourney
    field = night.having(Status.ENTERED)
    drawing = _ways_to_draw(night) if host else []
    if tourney.presenting_id:
        return _parade(night, drawing)
    if host and night.having(Status.PENDING):
        return _approving(night, drawing)
    reopen = Action("Reopen sign-ups", command("tourneys.signups", open=True))
    if len(field) < 2:
        can_reopen = host and not tourney.signups_open
        detail = "Jousters sign up with the link or the code. The draw needs two."
        return Advice("Gather the knights", detail, (reopen,) if can_reopen else ())
    entered = f"{counted(len(field), 'knight')} entered"
    parade = Action("Begin the parade", command("tourneys.parade", jouster=field[0].id))
    if not host:
        return Advice(entered, "Present them while the host readies the draw.", (parade,))
    note, check_in = _check_in(night)
    warnings = _warnings(night)
    if tourney.signups_open:
        advice = Advice(entered, joined("Close sign-ups when everyone is in.", note, warnings))
        actions = [Action("Close sign-ups", command("tourneys.signups", open=False)), *drawing]
    else:
        advice = Advice("Make the draw", joined(f"{entered}.", note, warnings))
        actions = [*drawing, parade, reopen]
    must_check_in = not tourney.check_in_open and len(night.drawn_now()) < 2
    actions = [*check_in, *actions] if must_check_in else [*actions, *check_in]
    return advice._replace(actions=(*actions, *_clearing(night)))


def _lists(night: Night, *, host: bool) -> Advice:
    ready = night.in_state(BoutState.READY)
    live = night.in_state(BoutState.LIVE)
    if night.tourney.kind != Kind.TOURNEY and live:
        links = Action("Show their links", href=url("cards", night.code))
        return Advice("The bout is under way", "Each knight rides from a private link.", (links,) if host else ())
    if not ready:
        return Advice(f"{counted(len(live), 'bout')} under way", "Winners move on by themselves.")
    bout = ready[0]
    if night.game_of(bout) is None:
        wins = zip(names(night, bout), bout.knights, strict=True)
        actions = [Action(f"{name} won", command("bouts.result", id=bout.id, winner=knight)) for name, knight in wins]
        return Advice("Record the Melee", "It is fought elsewhere.", tuple(actions))
    actions = [Action("Call them to the lists", command("bouts.call", id=bout.id))]
    defender = night.host_champion
    if host and bout.key == MELEE and defender and not defender.computer:
        actions.append(Action(f"Show {defender.name}'s link", href=f"{url('cards', night.code)}?knight={defender.id}"))
    if len(ready) > 1:
        actions.append(Action(f"Call all {len(ready)} ready bouts", command("tourneys.call-all")))
    detail = [f"{bout.title}."]
    if contest := contests.running_score(night, bout):
        detail.append(f"{contest}.")
    if bout.paused_at:
        detail.append("Its call was undone, so it waits for you to call it.")
    elif bout.key == MELEE and night.options.auto_lists:
        detail.append("It waits for your call, so that they can warm up.")
    if live:
        detail.append(f"{counted(len(live), 'bout')} under way.")
    return Advice(" v ".join(names(night, bout)), joined(*detail), tuple(actions))


def _decision(night: Night) -> Advice | None:
    """What only the host can settle."""
    if tied := night.tied():
        headline = "Level for a place in the knockout" if night.plan().unlisted else "Level for first"
        level = ", ".join(map(night.label, tied))
        ride_off = Action("Ride off", command("tourneys.break-tie", by="ride_off"))
        lots = Action("Draw lots", command("tourneys.break-tie", by="lots"))
        return Advice(headline, f"{level}.", (ride_off, lots))
    challenger = night.challenger
    if night.tourney.phase != Phase.MELEE or night.melee or not challenger:
        return None
    end = Action("End without a Melee", command("tourneys.melee", choice="end"))
    if challenger.gone:
        runner_up = night.jousters.get(night.tourney.runner_up_id or "")
        send = Action("Send the runner-up", command("tourneys.melee", choice="runner_up"))
        can_send = runner_up and not runner_up.gone
        return Advice(f"{challenger.name} has left", "", (send, end) if can_send else (end,))
    name = Action("Name your Champion", href=url("champion", night.code))
    return Advice(f"{challenger.name} wins the Tilt", "Now they meet the Champion of the Host.", (name, end))


def _advice(night: Night, *, host: bool) -> Advice:
    tourney = night.tourney
    if tourney.phase == Phase.PAGEANT:
        return _pageant(night, host=host)
    if decision := _decision(night):
        return decision if host else Advice(decision.headline, "Waiting for the host to decide what follows.")
    if tourney.phase != Phase.DONE:
        return _lists(night, host=host)
    actions = [Action("Read the chronicle", href=url("chronicle", night.code))]
    if host and (tourney.ended_early or tourney.melee_waived):
        actions.append(Action("Take back the ending", command("tourneys.reopen"), ask="The tourney goes on."))
    if not tourney.champion_id:
        return Advice("It is over, with no champion", "", tuple(actions))
    if tourney.kind != Kind.TOURNEY:
        return Advice(f"{night.label(tourney.champion_id)} wins", "", tuple(actions))
    owed = night.options.virtues and not tourney.virtue
    if owed and host:
        actions.append(Action("Choose it for them", href=url("knight", night.code, tourney.champion_id)))
    detail = "They have a Virtue to choose." if owed else ""
    return Advice(f"{night.label(tourney.champion_id)} is champion", detail, tuple(actions))


def what_next(night: Night, *, host: bool, at_desk: bool = True) -> Region:
    def build() -> Region:
        advice = _advice(night, host=host)
        to_proclaim = night.tourney.presenting_id or night.in_state(BoutState.LIVE) or night.in_state(BoutState.READY)
        if to_proclaim and not at_desk:
            desk = Action("Open the herald's desk", href=url("desk", night.code))
            advice = advice._replace(actions=(*advice.actions, desk))
        if host and night.tourney.signups_open and night.tourney.phase in (Phase.TILT, Phase.MELEE):
            close = Action("Close late sign-ups", command("tourneys.signups", open=False))
            advice = advice._replace(actions=(*advice.actions, close, *_clearing(night)))
        return Region("step", "desk.what_next", advice)

    return night.remember(("step", host, at_desk), night.draw_stamp, build)
