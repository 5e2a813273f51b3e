"""Picks as the screens show them: the bouts that are open, how the crowd split, and who leads."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from tilts.models import Bout, BoutState, Kind, Phase, Status
from tilts.models.night import Night
from tilts.models.picks import NameState, Pick, Picker
from tilts.paths import url
from tilts.rules.names import folded
from tilts.rules.plurals import counted
from tilts.rules.ranks import shared_ranks

from .regions import Region

LIVE_SHOWN = 16
OPEN_SHOWN = 6  # bouts that are still to be called make up this number
BEST_NAMED = 3
_NO_BALLOTS = Region("ballots", "picks.ballots")


class Choice(NamedTuple):
    jouster: str
    name: str
    share: int | None  # per cent of the picks, once they are closed


class Ballot(NamedTuple):
    bout: str
    a: Choice
    b: Choice
    picks: int | None  # None while they are open


class Row(NamedTuple):
    id: str
    rank: int
    name: str
    points: int
    state: str


class Leaders(NamedTuple):
    rows: tuple[Row, ...]
    scorings: int
    href: str


class Honour(NamedTuple):
    title: str
    name: str
    detail: str


def are_on(night: Night) -> bool:
    return night.tourney.kind == Kind.TOURNEY and night.options.picks


def _name(night: Night, picker: Mapping[str, Any], *, host: bool) -> str:
    """What the host has not approved is kept from everyone else."""
    knight = night.jousters.get(picker["jouster_id"])
    if knight and knight.status != Status.PENDING:
        return night.label(knight.id)
    may_show = picker["name"] and (host or picker["state"] == NameState.SHOWN)
    return str(picker["name"]) if may_show else f"Spectator {picker['number']}"


def _names(night: Night, pickers: Collection[Mapping[str, Any]], *, host: bool) -> list[str]:
    """No two spectators share a name, but one may have a knight's."""
    knights = {folded(_name(night, picker, host=host)) for picker in pickers if picker["jouster_id"]}
    names = []
    for picker in pickers:
        name = _name(night, picker, host=host)
        is_named_spectator = not picker["jouster_id"] and picker["state"] == NameState.SHOWN
        names.append(f"{name} (spectator)" if is_named_spectator and folded(name) in knights else name)
    return names


def _ranked(night: Night, pickers: Collection[Mapping[str, Any]], *, host: bool = False) -> tuple[Row, ...]:
    ranks = shared_ranks(picker["points"] for picker in pickers)
    return tuple(
        Row(picker["id"], rank, name, picker["points"], picker["state"])
        for picker, rank, name in zip(pickers, ranks, _names(night, pickers, host=host), strict=True)
    )


def table(night: Night, *, host: bool = False, most: int | None = None) -> tuple[Row, ...]:
    """Everyone, from the database. For a host, struck names come last."""
    if not (host or are_on(night)):
        return ()
    pickers = Picker.objects.filter(tourney_id=night.code).order_by("-points", "number").values()
    shown = _ranked(night, pickers.exclude(state=NameState.STRUCK)[:most], host=host)
    if not host:
        return shown
    struck = _ranked(night, pickers.filter(state=NameState.STRUCK)[:most], host=True)
    return shown + tuple(row._replace(rank=0) for row in struck)


def own(night: Night, picker: Picker) -> dict[str, Any]:
    """One person's score and rank, and their picks in the bouts that are not over."""
    others = Picker.objects.filter(tourney_id=night.code).exclude(state=NameState.STRUCK)
    unfinished = Pick.objects.filter(picker_id=picker.id).exclude(bout__state__in=(BoutState.DONE, BoutState.VOID))
    return {
        "name": _name(night, vars(picker), host=True),
        "shown_as": _name(night, vars(picker), host=False),
        "state": picker.state,
        "points": picker.points,
        "rank": others.filter(points__gt=picker.points).count() + 1,
        "of": others.count(),
        "picks": dict(unfinished.values_list("bout_id", "jouster_id")),
    }


def _ballot(night: Night, bout: Bout) -> Region:
    picks = sum(bout.picks.values()) if bout.picks else None
    first = round(100 * bout.picks[bout.a_id] / picks) if picks else None
    a = Choice(bout.a_id or "", night.label(bout.a_id), first)
    b = Choice(bout.b_id or "", night.label(bout.b_id), None if first is None else 100 - first)
    return Region(f"ballot-{bout.number}", "picks.ballot", Ballot(bout.id, a, b, picks))


def _coming(night: Night) -> tuple[list[Bout], list[Bout]]:
    """The live bouts, and the next few. A bout's moves do not change these lists."""
    ready = [bout for bout in night.in_state(BoutState.READY) if bout.takes_picks]
    return night.in_state(BoutState.LIVE)[:LIVE_SHOWN], ready[:OPEN_SHOWN]


def ballots(night: Night) -> Region:
    if not are_on(night) or night.tourney.phase not in (Phase.TILT, Phase.MELEE):
        return _NO_BALLOTS
    were_live, ready = night.remember("ballots", night.draw_stamp, lambda: _coming(night))
    live = [night.bouts[bout.id] for bout in were_live]
    closed = [bout for bout in live if any(bout.picks.values())]
    still_open = [bout for bout in live if bout.takes_picks]
    room = max(0, OPEN_SHOWN - len(still_open))
    shown = [*closed, *still_open, *ready[:room]]

    def build() -> Region:
        return Region("ballots", "picks.ballots", None, [_ballot(night, bout) for bout in shown])

    stamp = (night.entries_stamp, [(bout.id, bout.knights, bout.picks) for bout in shown])
    return night.remember("ballots shown", stamp, build)


def leaders(night: Night) -> Region:
    def build() -> Region:
        board = night.leaderboard
        if not (board and are_on(night)):
            return Region("leaders", "picks.leaders", Leaders((), 0, ""))
        view = Leaders(_ranked(night, board.leaders), board.scorings, url("picks", night.code))
        return Region("leaders", "picks.leaders", view)

    return night.remember("leaders", max(night.entries_stamp, night.stamp("Leaderboard")), build)


def regions(night: Night) -> list[Region]:
    return [ballots(night), leaders(night)]


def names_to_approve(night: Night) -> Region:
    """Only those that have reached the leaderboard, since no other is on any screen."""
    board = night.leaderboard
    rows = _ranked(night, board.leaders, host=True) if board and are_on(night) else ()
    return Region("names", "picks.names", tuple(row for row in rows if row.state == NameState.WAITING))


def honours(night: Night) -> list[Honour]:
    """The crowd's own, once the tourney is over."""
    board = night.leaderboard
    if board is None or night.tourney.phase != Phase.DONE:
        return []
    found = []
    if board.leaders and are_on(night):
        best = [row for row in _ranked(night, board.leaders) if row.rank == 1][:BEST_NAMED]
        others = board.level_at_top - len(best)
        names = ", ".join(row.name for row in best)
        if others:
            names += f" and {counted(others, 'other')}"
        title = "Best picker" if board.level_at_top == 1 else "Best pickers"
        found.append(Honour(title, names, counted(best[0].points, "point")))
    favourite = night.jousters.get(board.favourite)
    if favourite and favourite.status != Status.DISQUALIFIED:
        backers = f"backed by {counted(board.fans, 'person', 'people')}"
        found.append(Honour("The crowd's favourite", night.label(favourite.id), backers))
    return found
