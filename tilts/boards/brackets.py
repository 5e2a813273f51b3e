"""The draw: brackets, or rounds and a table, and the tally by house."""

from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from tilts.models import Bout, BoutState, By, Kind
from tilts.models.bout import FOUGHT, MELEE
from tilts.models.night import Night
from tilts.paths import url
from tilts.rules.draws import Group, Pairing, Qualifier, Series, Source, Standing, pools
from tilts.rules.draws.terms import Placing
from tilts.rules.names import folded
from tilts.rules.sides import SIDES, Side
from tilts.voice import stakes

from . import contests
from .games import BOARDS
from .knights import Nameplate, nameplates
from .regions import Region

SLOTS_SHOWN = 160  # of a table format's rounds; the chronicle has the rest
_SECTIONS = {"losers": "The losers' half", "final": "The final", "ride_off": "The ride-off", "third": "For third place"}
_NOTES = {
    "second_final": "The unbeaten finalist lost the first final. Both have now lost once, so this bout decides.",
    "rematch": "A rematch",
}
# Knights who are level, or apart on wins, need no explaining.
_PLACED_BY: dict[str, str] = {
    Placing.HEAD_TO_HEAD: "head to head",
    Placing.MARGIN: "margin",
    Placing.RIDE_OFF: "ride-off",
    Placing.LOTS: "lots",
}
_LANDMARKS = {
    "pools": "Pools",
    "section-main": "Bouts",
    "section-losers": "Losers' half",
    "section-final": "Final",
    "houses": "Houses",
}


class Place(NamedTuple):
    knight: Nameplate | None
    note: str = ""  # where an unknown knight will come from
    seed: int | None = None
    score: int | None = None
    won: bool | None = None


class Slot(NamedTuple):
    places: tuple[Place, ...]
    state: str = "bye"
    number: int = 0
    how: str = ""
    href: str = ""
    note: str = ""
    is_series: bool = False


class Round(NamedTuple):
    title: str
    when: str  # "past", "now" or "future"
    size: int
    onward: str = ""  # how its lines run to the next round: "merges" in pairs, or "runs" straight


class LeftOut(NamedTuple):
    """What a large draw does not show, and where to find it."""

    text: str
    href: str


class Section(NamedTuple):
    title: str
    is_tree: bool
    left_out: LeftOut | None = None


class TableRow(NamedTuple):
    knight: Nameplate
    rank: int
    wins: int
    losses: int
    byes: int
    margin: tuple[int, ...]
    margin_text: str
    why: str
    placed_by: str
    gone: bool


class Pool(NamedTuple):
    letter: str
    rows: tuple[TableRow, ...]
    going_on: frozenset[str]


class Pools(NamedTuple):
    advance: int  # how many go on from each
    left_out: LeftOut | None


class Landmark(NamedTuple):
    region_id: str
    label: str


class DrawHeading(NamedTuple):
    format: str
    landmarks: tuple[Landmark, ...]


class House(NamedTuple):
    name: str
    knights: int
    wins: int


def bouts_by_key(night: Night) -> dict[str, Bout]:
    """A live one may be some moves behind."""
    return night.remember("by key", night.draw_stamp, night.by_key)


def _place(night: Night, bout: Bout, side: Side, note: str) -> Place:
    seat = bout.seats[side]
    has_won = bout.side_of(bout.winner_id) is side
    return Place(
        knight=nameplates(night).get(bout.knights[side]),
        note=note,
        seed=None if seat is None else seat + 1,
        score=bout.score[side] if bout.by in FOUGHT else None,
        won=has_won if bout.state == BoutState.DONE else None,
    )


def slot(night: Night, bout: Bout, origins: tuple[str, ...] = ("", ""), note: str = "") -> Slot:
    places = tuple(_place(night, bout, side, origins[side]) for side in SIDES)
    how = By(bout.by).label if bout.state == BoutState.DONE else ""
    return Slot(places, bout.state, bout.number, how, url("bout", night.code, bout.id), note)


def origin(source: Source | Qualifier | None, by_key: dict[str, Bout]) -> str:
    if source is None:
        return ""
    if isinstance(source, Qualifier):
        pool = f"pool {pools.letter(source.pool)}"
        return f"Winner of {pool}" if source.place == 1 else f"Number {source.place} in {pool}"
    return f"{'Winner' if source.winner else 'Loser'} of bout {by_key[source.key].number}"


def _as_series(view: Slot, series: Series) -> Slot:
    """A series has one slot, with the bouts won in place of its last bout's lances."""
    scores = series.wins if any(series.wins) else (None, None)
    places = tuple(place._replace(score=score) for place, score in zip(view.places, scores, strict=True))
    how = "" if series.is_won else view.how
    return view._replace(places=places, how=how, note=f"best of {series.best_of}", is_series=True)


def _bye(night: Night, pairing: Pairing, origins: tuple[str, ...]) -> Slot:
    places = []
    for seat, note in zip(pairing.seats, origins, strict=True):
        knight = None if seat is None else nameplates(night).get(night.tourney.seats[seat])
        if knight or note:
            places.append(Place(knight, note))
    return Slot(tuple(places))


def _slot_region(night: Night, pairing: Pairing, by_key: dict[str, Bout]) -> Region:
    bout = by_key.get(pairing.key)
    origins = tuple(origin(source, by_key) for source in pairing.sources)

    def build() -> Region:
        if bout is None or pairing.bye:
            view = _bye(night, pairing, origins)
        else:
            view = slot(night, bout, origins, _NOTES.get(pairing.note, ""))
            if series := stakes.series_of(night, bout):
                view = _as_series(view, series)
        return Region(f"slot-{pairing.key}", "draw.slot", view)

    stamp = (night.entries_stamp, bout.version if bout else None, pairing, origins)
    return night.remember(("slot", pairing.key), stamp, build)


def _when(pairings: list[Pairing], to_come: dict[str, str]) -> str:
    states = {to_come.get(pairing.key) for pairing in pairings if not pairing.bye}
    if states & {BoutState.READY, BoutState.LIVE}:
        return "now"
    return "future" if states & {BoutState.WAITING, BoutState.STRUCK} else "past"


def _onward(rounds: list[list[Pairing]], index: int) -> str:
    if index + 1 == len(rounds):
        return ""
    return "merges" if len(rounds[index + 1]) < len(rounds[index]) else "runs"


def round_title(night: Night, pairing: Pairing) -> str:
    """A table's rounds say how many there are, since they do not narrow to a final."""
    is_counted = night.format.is_table and pairing.section == "main"
    return f"{pairing.title} of {night.plan().rounds}" if is_counted else pairing.title


def _around_now(rounds: list[list[Pairing]], whens: list[str]) -> range:
    """Which of a long table's rounds to show: the one before the present, and as many more as there is room for."""
    current = next((index for index, when in enumerate(whens) if when != "past"), len(rounds) - 1)
    first = max(0, current - 1)
    count = max(2, SLOTS_SHOWN // len(rounds[0]))
    return range(first, min(first + count, len(rounds)))


def _section(night: Night, name: str, rounds: list[list[Pairing]], by_key: dict[str, Bout]) -> Region:
    is_tree = name in night.format.trees
    if night.format.between_houses:  # each of a war's rounds is one bout, so they share a column
        rounds = [[pairing._replace(round_name="", place=pairing.round) for each in rounds for pairing in each]]
    to_come = {bout.key: bout.state for bout in night.unfinished()}
    whens = [_when(pairings, to_come) for pairings in rounds]
    is_too_long = not is_tree and sum(map(len, rounds)) > SLOTS_SHOWN
    shown = _around_now(rounds, whens) if is_too_long else range(len(rounds))
    left_out = None
    if len(shown) < len(rounds):
        left_out = LeftOut(f"Rounds {shown.start + 1} to {shown.stop} are shown here.", url("chronicle", night.code))
    columns = []
    for index in shown:
        pairings = rounds[index]
        onward = _onward(rounds, index) if is_tree else ""
        view = Round(round_title(night, pairings[0]), whens[index], len(pairings), onward)
        slots = [_slot_region(night, each, by_key) for each in sorted(pairings, key=attrgetter("place"))]
        columns.append(Region(f"round-{name}-{index}", "draw.round", view, slots))
    return Region(f"section-{name}", "draw.section", Section(_SECTIONS.get(name, ""), is_tree, left_out), columns)


def _pools(night: Night, by_key: dict[str, Bout]) -> Region:
    """A large field's pools show only the bouts that are due. The chronicle has the rest."""
    listed = [each for each in night.plan().pairings if each.pool and each.key in by_key]
    left_out = None
    if len(listed) > SLOTS_SHOWN:
        left_out = LeftOut("Only the bouts that are due are shown here.", url("chronicle", night.code))
        listed = [each for each in listed if by_key[each.key].state in (BoutState.READY, BoutState.LIVE)]
    by_pool = defaultdict(list)
    for pairing in listed:
        by_pool[pairing.pool].append(pairing)
    each_pool = [
        Region(f"pool-{number}", "draw.pool", pool, [_slot_region(night, each, by_key) for each in by_pool[number]])
        for number, pool in enumerate(pool_tables(night), 1)
    ]
    return Region("pools", "draw.pools", Pools(night.options.advance or pools.USUAL_ADVANCE, left_out), each_pool)


def _sections(night: Night) -> list[Region]:
    by_key = bouts_by_key(night)
    plan = night.plan()
    # Of a series, only one bout is kept: the first that is unfinished, or else the last.
    rounds: dict[str, dict[int, dict[int, Pairing]]] = defaultdict(lambda: defaultdict(dict))
    for pairing in plan.pairings:
        if pairing.pool is None and (pairing.bye or pairing.key in by_key):
            places = rounds[pairing.section][pairing.round]
            kept = places.get(pairing.place)
            if kept is None or by_key[kept.key].state == BoutState.DONE:
                places[pairing.place] = pairing
    sections = [
        _section(night, name, [list(each[number].values()) for number in sorted(each)], by_key)
        for name, each in rounds.items()
    ]
    if any(pairing.pool for pairing in plan.pairings):
        sections.insert(0 if plan.unlisted else len(sections), _pools(night, by_key))
    if melee := by_key.get(MELEE):
        fight = [Region("slot-melee", "draw.slot", slot(night, melee))]
        column = Region("round-melee", "draw.round", Round("The Melee", "now", 1), fight)
        sections.append(Region("section-melee", "draw.section", Section("", is_tree=False), [column]))
    return sections


def _table_row(night: Night, standing: Standing) -> TableRow:
    holder = night.jousters[night.tourney.seats[standing.seat]]
    return TableRow(
        knight=nameplates(night)[holder.id],
        rank=standing.rank,
        wins=standing.wins,
        losses=standing.losses,
        byes=standing.byes,
        margin=standing.margin,
        margin_text=BOARDS[night.options.game].margin_text(standing.margin),
        why=standing.why,
        placed_by=_PLACED_BY.get(standing.why, ""),
        gone=holder.gone,
    )


def standings(night: Night) -> list[TableRow]:
    return [_table_row(night, standing) for standing in night.standings()]


def _pool(night: Night, number: int, group: Group) -> Pool:
    rows = tuple(_table_row(night, standing) for standing in group.standings)
    return Pool(pools.letter(number), rows, frozenset(night.tourney.seats[seat] for seat in group.going_on))


def pool_tables(night: Night) -> list[Pool]:
    groups = () if night.format.between_houses else night.groups()
    return [_pool(night, number, group) for number, group in enumerate(groups, 1)]


def _table(night: Night) -> Region:
    rows = [Region(f"rank-{night.jousters[row.knight.id].number}", "draw.table_row", row) for row in standings(night)]
    return Region("standings", "draw.standings", BOARDS[night.options.game].tie_break, rows)


def houses(night: Night) -> tuple[House, ...]:
    """The most wins first."""
    wins = night.finished().wins
    tally: dict[str, House] = {}
    for jouster in night.jousters.values():
        if jouster.house and (jouster.id in wins or jouster.id in night.tourney.seats):
            key = folded(jouster.house)
            house = tally.get(key, House(jouster.house, 0, 0))
            tally[key] = House(house.name, house.knights + 1, house.wins + wins[jouster.id])
    return tuple(sorted(tally.values(), key=lambda house: (-house.wins, house.knights, house.name)))


def draw(night: Night) -> Region:
    def build() -> Region:
        if not night.tourney.is_drawn or night.tourney.kind != Kind.TOURNEY:
            return Region("draw", "draw.draw")
        parts = _sections(night)
        if night.format.is_table:
            parts.insert(0, _table(night))
        tally = houses(night)
        if night.format.between_houses:
            parts.insert(0, contests.war(night))
        elif tally:
            rows = [Region(f"house-{place}", "draw.house", house) for place, house in enumerate(tally)]
            parts.append(Region("houses", "draw.houses", None, rows))
        landmarks = tuple(Landmark(part.id, _LANDMARKS[part.id]) for part in parts[1:] if part.id in _LANDMARKS)
        return Region("draw", "draw.draw", DrawHeading(night.format.name, landmarks), parts)

    return night.remember("draw", night.draw_stamp, build)
