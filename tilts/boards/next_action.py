"""The one next thing for the host or the herald to do. The first action is the obvious one."""

from collections import Counter
from typing import NamedTuple
from urllib.parse import urlencode

from tilts.models import BoutState, Kind, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.night import Night

from .regions import Region

SUSPICIOUSLY_MANY = 40  # sign-ups from one address


class Action(NamedTuple):
    label: str
    do: str = ""  # a command with its fields, as `command` writes it
    href: str = ""
    ask: str = ""  # what it will do, if that is grave enough to ask first


class Step(NamedTuple):
    headline: str
    detail: str = ""
    actions: tuple[Action, ...] = ()


def command(name: str, **fields: object) -> str:
    """A command as a button carries it."""
    spelt = {key.rstrip("_"): str(value).lower() if isinstance(value, bool) else value for key, value in fields.items()}
    return f"{name}?{urlencode(spelt)}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _draws(night: Night) -> list[Action]:
    if len(night.having(Status.ENTERED)) < 2:
        return []
    by_lot = Action("Draw by lot", command("tourneys.start"))
    by_hand = Action("Seed by hand", href=f"/t/{night.code}/seeding/")
    return [by_hand, by_lot] if night.tourney.hand_seeding else [by_lot, by_hand]


def _parade(night: Night, draws: list[Action]) -> Step:
    field = [jouster.id for jouster in night.having(Status.ENTERED)]
    presented = night.tourney.presenting_id
    rest = field[field.index(presented) + 1 :] if presented in field else []
    onward = [Action(f"Present {night.label(each)}", command("tourneys.parade", jouster=each)) for each in rest[:1]]
    detail = f"{len(rest)} still to come." if rest else "That was the last. The host makes the draw."
    end = Action("End the parade", command("tourneys.parade"))
    return Step(f"Presenting {night.label(presented)}", detail, (*onward, *draws, end))


def _clearing(night: Night) -> list[Action]:
    """One step to be rid of a flood of sign-ups."""
    undrawn = [each for each in night.jousters.values() if each.origin and each.id not in night.tourney.seats]
    for origin, count in Counter(each.origin for each in undrawn).most_common(1):
        if count >= SUSPICIOUSLY_MANY:
            model = next(each for each in undrawn if each.origin == origin)
            ask = f"All {count} are deleted, from {model.name} on. Everyone on one Wi-Fi has the same address."
            return [
                Action(f"Remove the {count} from one address", command("tourneys.refuse-all", like=model.id), ask=ask)
            ]
    return []


def _approving(night: Night, others: list[Action]) -> Step:
    pending = night.having(Status.PENDING)
    if len(pending) == 1:
        answers = [Action(f"Approve {pending[0].name}", command("tourneys.approve-all"))]
    else:
        refuse = Action("Refuse them all", command("tourneys.refuse-all"), ask="Every sign-up that waits is deleted.")
        answers = [Action("Approve them all", command("tourneys.approve-all")), refuse]
    headline = f"{_count(len(pending), 'sign-up')} to approve"
    return Step(headline, "They are listed in the registry.", (*answers, *others))


def _check_in(night: Night) -> tuple[str, list[Action]]:
    """What to say of it, and the button that opens or closes it."""
    if not night.options.check_in:
        return "", []
    absent = sum(not jouster.checked_in for jouster in night.having(Status.ENTERED))
    if night.tourney.check_in_open:
        note = f" {absent} not checked in, who will be left as reserves." if absent else ""
        return note, [Action("Close check-in", command("tourneys.check-in", open=False))]
    when = " It opens by itself 30 minutes before the start." if night.check_in_opens_at() else ""
    note = f" Check-in is closed, and {absent} have not checked in.{when}" if absent else ""
    return note, [Action("Open check-in", command("tourneys.check-in", open=True))]


def _pageant(night: Night, *, host: bool) -> Step:
    tourney = night.tourney
    field = night.having(Status.ENTERED)
    draws = _draws(night) if host else []
    if tourney.presenting_id:
        return _parade(night, draws)
    if host and night.having(Status.PENDING):
        return _approving(night, [*_clearing(night), *draws])
    reopen = [Action("Reopen sign-ups", command("tourneys.signups", open=True))]
    if len(field) < 2:
        can_reopen = host and not tourney.signups_open
        advice = "Jousters sign up with the link or the code. The draw needs two."
        return Step("Gather the knights", advice, tuple(reopen) if can_reopen else ())
    entered = f"{_count(len(field), 'knight')} entered"
    parade = Action("Begin the parade", command("tourneys.parade", jouster=field[0].id))
    if not host:
        return Step(entered, "Present them while the host readies the draw.", (parade,))
    note, check_in = _check_in(night)
    if tourney.signups_open:
        step = Step(entered, f"Close sign-ups when everyone is in.{note}")
        actions = [Action("Close sign-ups", command("tourneys.signups", open=False)), *draws]
    else:
        step = Step("Make the draw", f"{entered}.{note}")
        actions = [*draws, parade, *reopen]
    must_check_in = not tourney.check_in_open and len(night.drawn_now()) < 2
    actions = [*check_in, *actions] if must_check_in else [*actions, *check_in]
    return step._replace(actions=(*actions, *_clearing(night)))


def _lists(night: Night, *, host: bool) -> Step:
    ready, live = night.in_state(BoutState.READY), night.in_state(BoutState.LIVE)
    if night.tourney.kind != Kind.TOURNEY and live:
        links = Action("Show their links", href=f"/t/{night.code}/cards/")
        return Step("The bout is under way", "Each knight rides from a private link.", (links,) * host)
    if not ready:
        return Step(f"{_count(len(live), 'bout')} under way", "Winners move on by themselves.")
    bout = ready[0]
    names = [night.label(knight) for knight in bout.knights]
    if night.game_of(bout) is None:
        wins = zip(names, bout.knights, strict=True)
        actions = [Action(f"{name} won", command("bouts.result", id=bout.id, winner=knight)) for name, knight in wins]
        return Step("Record the Melee", "It is fought elsewhere.", tuple(actions))
    actions = [Action("Call them to the lists", command("bouts.call", id=bout.id))]
    if host and bout.key == MELEE and (defender := night.host_champion) and not defender.computer:
        actions.append(Action(f"Show {defender.name}'s link", href=f"/t/{night.code}/cards/?knight={defender.id}"))
    actions += [Action(f"Call all {len(ready)} ready bouts", command("tourneys.call-all"))] * (len(ready) > 1)
    under_way = f" {_count(len(live), 'bout')} under way." if live else ""
    held = " Its call was undone, so it waits for you to call it." if bout.paused_at else ""
    return Step(f"{names[0]} v {names[1]}", f"{bout.title}.{held}{under_way}", tuple(actions))


def _decision(night: Night) -> Step | None:
    """What only the host can settle."""
    if tied := night.tied():
        names = ", ".join(map(night.label, tied))
        ride_off = Action("Ride off", command("tourneys.break-tie", by="ride_off"))
        return Step(
            "Level for first", f"{names}.", (ride_off, Action("Draw lots", command("tourneys.break-tie", by="lots")))
        )
    if night.tourney.phase != Phase.MELEE or night.melee or not (challenger := night.challenger):
        return None
    end = Action("End without a Melee", command("tourneys.melee", choice="end"))
    if challenger.gone:
        runner_up = night.jousters.get(night.tourney.runner_up_id or "")
        send = [Action("Send the runner-up", command("tourneys.melee", choice="runner_up"))]
        return Step(f"{challenger.name} has left", "", (*(send if runner_up and not runner_up.gone else []), end))
    name = Action("Name your Champion", href=f"/t/{night.code}/champion/")
    return Step(f"{challenger.name} wins the Tilt", "Now they meet the Champion of the Host.", (name, end))


def _step(night: Night, *, host: bool) -> Step:
    tourney = night.tourney
    if tourney.phase == Phase.PAGEANT:
        return _pageant(night, host=host)
    if decision := _decision(night):
        return decision if host else Step(decision.headline, "Waiting for the host to decide what follows.")
    if tourney.phase != Phase.DONE:
        return _lists(night, host=host)
    actions = [Action("Read the chronicle", href=f"/t/{night.code}/chronicle/")]
    if host and (tourney.ended_early or tourney.melee_waived):
        actions.append(Action("Take back the ending", command("tourneys.reopen"), ask="The tourney goes on."))
    if not tourney.champion_id:
        return Step("It is over, with no champion", "", tuple(actions))
    if tourney.kind != Kind.TOURNEY:
        return Step(f"{night.label(tourney.champion_id)} wins", "", tuple(actions))
    owed = night.options.virtues and not tourney.virtue
    actions += [Action("Choose it for them", href=f"/t/{night.code}/knights/{tourney.champion_id}/")] * (owed and host)
    return Step(
        f"{night.label(tourney.champion_id)} is champion", "They have a Virtue to choose." * owed, tuple(actions)
    )


def next_step(night: Night, *, host: bool, at_desk: bool = True) -> Region:
    def build() -> Region:
        step = _step(night, host=host)
        to_proclaim = night.tourney.presenting_id or night.in_state(BoutState.LIVE) or night.in_state(BoutState.READY)
        if to_proclaim and not at_desk:
            desk = Action("Open the herald's desk", href=f"/t/{night.code}/desk/")
            step = step._replace(actions=(*step.actions, desk))
        if host and night.tourney.signups_open and night.tourney.phase in (Phase.TILT, Phase.MELEE):
            close = Action("Close late sign-ups", command("tourneys.signups", open=False))
            step = step._replace(actions=(*step.actions, close, *_clearing(night)))
        return Region("step", "desk.step", step)

    return night.remember(("step", host, at_desk), night.draw_stamp, build)
