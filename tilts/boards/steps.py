"""The one next thing for the host or the herald to do. The first action is the obvious one."""

from typing import NamedTuple
from urllib.parse import urlencode

from tilts.models import BoutState, Kind, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.night import Night

from .regions import Region


class Action(NamedTuple):
    label: str
    do: str = ""  # a command with its fields, as `order` writes it
    href: str = ""


class Step(NamedTuple):
    headline: str
    detail: str = ""
    actions: tuple[Action, ...] = ()


def order(name: str, **fields: object) -> str:
    """A command as a button carries it."""
    spelt = {key.rstrip("_"): str(value).lower() if isinstance(value, bool) else value for key, value in fields.items()}
    return f"{name}?{urlencode(spelt)}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _pageant(night: Night, *, host: bool) -> Step:
    tourney, field, pending = night.tourney, night.having(Status.ENTERED), night.having(Status.PENDING)
    ids = [jouster.id for jouster in field]
    lot = Action("Draw by lot", order("tourneys.start"))
    draws = (lot, Action("Seed by hand", href=f"/t/{night.code}/seeding/")) if host and len(field) > 1 else ()
    if tourney.presenting_id:
        rest = field[ids.index(tourney.presenting_id) + 1 :] if tourney.presenting_id in ids else []
        onward = [Action(f"Present {each.name}", order("tourneys.parade", jouster=each.id)) for each in rest[:1]]
        detail = f"{len(rest)} still to come." if rest else "That was the last. The host makes the draw."
        end = Action("End the parade", order("tourneys.parade"))
        return Step(f"Presenting {night.label(tourney.presenting_id)}", detail, (*onward, *draws, end))
    if host and pending:
        approve = Action(
            "Approve them all" if pending[1:] else f"Approve {pending[0].name}", order("tourneys.approve-all")
        )
        return Step(
            f"{_count(len(pending), 'sign-up')} to approve", "They are listed in the registry.", (approve, *draws)
        )
    reopen = (Action("Reopen sign-ups", order("tourneys.signups", open=True)),) * (host and not tourney.signups_open)
    if len(field) < 2:
        return Step("Gather the knights", "Jousters scan the code to sign up. The draw needs two.", reopen)
    entered, parade = f"{_count(len(field), 'knight')} entered", order("tourneys.parade", jouster=ids[0])
    absent = sum(not jouster.checked_in for jouster in field) * night.options.check_in
    absent_note = f" {absent} not checked in, who will be left as reserves." if absent else ""
    if not host:
        return Step(entered, "Present them while the host readies the draw.", (Action("Begin the parade", parade),))
    if tourney.signups_open:
        close = Action("Close sign-ups", order("tourneys.signups", open=False))
        return Step(entered, f"Close sign-ups when everyone is in.{absent_note}", (close, *draws))
    return Step("Make the draw", f"{entered}.{absent_note}", (*draws, Action("Begin the parade", parade), *reopen))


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
        actions = [Action(f"{name} won", order("bouts.result", id=bout.id, winner=knight)) for name, knight in wins]
        return Step("Record the Melee", "It is fought elsewhere.", tuple(actions))
    actions = [Action("Call them to the lists", order("bouts.call", id=bout.id))]
    if host and bout.key == MELEE and (defender := night.host_champion) and not defender.computer:
        actions.append(Action(f"Show {defender.name}'s link", href=f"/t/{night.code}/cards/?knight={defender.id}"))
    actions += [Action(f"Call all {len(ready)} ready bouts", order("tourneys.call-all"))] * (len(ready) > 1)
    under_way = f" {_count(len(live), 'bout')} under way." if live else ""
    return Step(f"{names[0]} v {names[1]}", f"{bout.title}.{under_way}", tuple(actions))


def _decision(night: Night) -> Step | None:
    """What only the host can settle."""
    if night.tourney.phase == Phase.TILT and (tied := night.plan().tied):
        names = ", ".join(night.label(night.tourney.seats[seat]) for seat in tied)
        ride_off = Action("Ride off", order("tourneys.break-tie", by="ride_off"))
        return Step(
            "Level for first", f"{names}.", (ride_off, Action("Draw lots", order("tourneys.break-tie", by="lots")))
        )
    if night.tourney.phase != Phase.MELEE or night.melee or not (challenger := night.challenger):
        return None
    end = Action("End without a Melee", order("tourneys.melee", choice="end"))
    if challenger.gone:
        runner_up = night.jousters.get(night.tourney.runner_up_id or "")
        send = [Action("Send the runner-up", order("tourneys.melee", choice="runner_up"))]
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
        return Region("step", "desk.step", step)

    return night.remember(("step", host, at_desk), night.draw_stamp, build)
