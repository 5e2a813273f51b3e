"""One tourney, whole, at one version. Commands decide from it and boards are built from it, with no further query."""

from collections import Counter
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any, TypeVar, cast

from tilts import addresses
from tilts.fields.options import Options
from tilts.models.bout import MELEE, Bout, BoutState
from tilts.models.claim import Claim, ClaimState
from tilts.models.cry import Cry
from tilts.models.favour import PAID, Favour, FavourState
from tilts.models.grudge import Grudge
from tilts.models.hosts import Cohost
from tilts.models.jouster import Jouster, Status
from tilts.models.picks import Leaderboard
from tilts.models.roll import with_house
from tilts.models.shared_rows import private_copy
from tilts.models.tourney import Kind, Notice, Part, Phase, Posting, Tourney
from tilts.rules import draws
from tilts.rules.draws import FORMATS, Draw, FormatRules, Group, Pairing, Plan, Standing
from tilts.rules.draws.terms import FIELD_LIMIT
from tilts.rules.games import GAMES, Game, GameRules
from tilts.rules.knights import EQUAL_STAT, Knight, Virtue
from tilts.rules.names import first_spellings, folded
from tilts.rules.sides import Side

from . import as_draw
from .finished import Finished
from .memo import Memo
from .stamps import RESULTS, REVISED, SETTINGS, SPENT

T = TypeVar("T")
P = TypeVar("P", bound=Part)
PARTS: tuple[type[Part], ...] = (Jouster, Bout, Favour, Notice, Cohost, Claim, Cry, Leaderboard, Grudge)
CHECK_IN_LEAD = timedelta(minutes=30)

_folded = lru_cache(maxsize=4096)(folded)


class Night:
    """Treat it and its rows as frozen: every thread shares them. Only an `Act` changes a fork of one."""

    def __init__(self, tourney: Tourney, rows: dict[type[Part], dict[str, Any]], memo: Memo | None) -> None:
        self.tourney = tourney
        self.code = tourney.code
        self._rows = {kind: rows.get(kind, {}) for kind in PARTS}
        self._memo = memo  # None in a fork, which changes too often to remember anything
        self.forked_from: Night | None = None  # until a bout that had finished there is changed
        self.jousters = self.rows(Jouster)
        self.bouts = self.rows(Bout)
        self.favours = self.rows(Favour)

    @classmethod
    def blank(cls, tourney: Tourney) -> "Night":
        return cls(tourney, {}, Memo())

    def rows(self, kind: type[P]) -> dict[str, P]:
        return self._rows[kind]

    def fork(self) -> "Night":
        fork = Night(private_copy(self.tourney), {kind: rows.copy() for kind, rows in self._rows.items()}, None)
        fork.forked_from = self
        return fork

    def succeeded_by(self, later: "Night") -> "Night":
        """The later version, with all that this one remembers."""
        if self._memo:
            self._memo.age()
        return Night(later.tourney, later._rows, self._memo)

    def foreseen(self, later: "Night", stamps: dict[str, Any]) -> "Night":
        """A fork as it will be if it is saved. It may use what this one remembers, but adds nothing to that."""
        tourney = private_copy(later.tourney)
        tourney.stamps = stamps
        return Night(tourney, later._rows, Memo(self._memo))

    def stamp(self, *parts: str) -> int:
        return int(max(self.tourney.stamps.get(part, 0) for part in parts))

    @cached_property
    def entries_stamp(self) -> int:
        """Changes with anything that a knight's or the tourney's description depends on."""
        return self.stamp(SETTINGS, "Jouster", "Favour")

    @cached_property
    def rerolls_stamp(self) -> int:
        """As `entries_stamp`, and when a re-roll is spent or given back."""
        return max(self.entries_stamp, self.stamp(SPENT))

    @cached_property
    def draw_stamp(self) -> int:
        return max(self.rerolls_stamp, self.stamp(RESULTS))

    @cached_property
    def history_stamp(self) -> int:
        """As `entries_stamp`, and with a correction to any finished bout. Ordinary play leaves it alone."""
        return max(self.entries_stamp, self.stamp(REVISED))

    def remember(self, name: Hashable, valid_for: object, build: Callable[[], T]) -> T:
        """What `build` gives, kept from one version to the next for as long as `valid_for` stays the same."""
        return build() if self._memo is None else self._memo.get(name, valid_for, build)

    @cached_property
    def options(self) -> Options:
        return self.tourney.options

    def having(self, *statuses: Status) -> list[Jouster]:
        return [jouster for jouster in self.jousters.values() if jouster.status in statuses]

    def public_entries(self) -> list[Jouster]:
        """A name that the host has not approved may be one that should not reach a stream."""
        return [jouster for jouster in self.jousters.values() if jouster.status != Status.PENDING]

    @property
    def game(self) -> GameRules[Any]:
        """The Tilt's. The Melee may be another."""
        return GAMES[self.options.game]

    @property
    def format(self) -> FormatRules:
        return FORMATS[self.options.format]

    @property
    def needs_approval(self) -> bool:
        """A public site's code may be seen on a stream, and a stranger's words would go straight to the projector."""
        return addresses.is_public() if self.options.approval is None else self.options.approval

    @property
    def posts_to_discord(self) -> bool:
        return self.tourney.discord == Posting.ON

    @property
    def place_count(self) -> int:
        return self.options.cap or FIELD_LIMIT

    def in_line(self, jousters: list[Jouster]) -> list[Jouster]:
        """Those who are here before those who are not, and then the longest waiting."""
        return sorted(jousters, key=lambda each: (self.options.check_in and not each.checked_in, each.number))

    def reserves(self) -> list[Jouster]:
        return self.in_line(self.having(Status.RESERVE))

    def waiting_claims(self) -> list[Claim]:
        return [claim for claim in self.rows(Claim).values() if claim.state == ClaimState.ASKED]

    def check_in_opens_at(self) -> datetime | None:
        """When it will open by itself."""
        tourney = self.tourney
        waits = self.options.check_in and tourney.check_in_open is None
        return tourney.starts_at - CHECK_IN_LEAD if waits and tourney.starts_at else None

    def check_in_is_open(self, now: float) -> bool:
        if opens_at := self.check_in_opens_at():
            return opens_at.timestamp() <= now
        return self.options.check_in and bool(self.tourney.check_in_open)

    def drawn_now(self) -> list[Jouster]:
        """Who a draw would take. Those who have not checked in give their places to reserves who have."""
        if not self.options.check_in:
            return self.having(Status.ENTERED)
        waiting = self.having(Status.ENTERED) + self.reserves()
        return [jouster for jouster in waiting if jouster.checked_in][: self.place_count]

    def still_riding(self) -> frozenset[str | None]:
        """Those who have a bout to come, or may have."""
        return self.remember("still riding", self.draw_stamp, self._still_riding)

    def _still_riding(self) -> frozenset[str | None]:
        tourney = self.tourney
        if tourney.phase == Phase.DONE:
            return frozenset()
        riding = {knight for bout in self.unfinished() for knight in bout.knights}
        if tourney.phase == Phase.PAGEANT:
            riding.update(each.id for each in self.having(Status.ENTERED))
        else:
            riding.update(tourney.seats[seat] for seat in self.plan().unlisted.union(self.plan().tied))
        if self.has_melee:
            riding.update(each.id for each in (self.challenger, self.host_champion) if each)
        return frozenset(each.id for each in self.jousters.values() if each.id in riding and not each.gone)

    def knights_out(self) -> frozenset[str]:
        """Those of the draw whom only a correction could bring back. In a table, a tie may yet call on anyone."""

        def build() -> frozenset[str]:
            if self.format.is_table and self.tourney.phase == Phase.TILT:
                return frozenset()
            riding = self.still_riding()
            return frozenset(holder for holder in self.tourney.seats if holder and holder not in riding)

        return self.remember("out", self.draw_stamp, build)

    def free_for_grudges(self) -> frozenset[str]:
        """Those who are out, and still here with a phone of their own."""

        def build() -> frozenset[str]:
            if self.tourney.kind != Kind.TOURNEY or not self.options.grudge_matches:
                return frozenset()
            out = [self.jousters[knight] for knight in self.knights_out()]
            return frozenset(each.id for each in out if each.has_own_phone and not each.gone)

        return self.remember("free for grudges", self.draw_stamp, build)

    def no_tokens_because(self) -> str:
        """Why a spectator cannot ask for one: "over", "closed" or "sold_out". Empty if they can."""
        if self.tourney.kind != Kind.TOURNEY or self.tourney.phase == Phase.DONE:
            return "over"
        if not self.options.favours:
            return "closed"
        return "sold_out" if self.tokens_left() == 0 else ""

    def tokens_left(self) -> int | None:
        if self.options.stock is None:
            return None
        return max(0, self.options.stock - sum(favour.state in PAID for favour in self.favours.values()))

    def _finished_earlier(self) -> Finished:
        """As of some earlier version, if all that had finished then still stands."""
        if self.forked_from:
            return self.forked_from.finished()
        kept = self._memo.last("finished") if self._memo else None
        if kept:
            (history_stamp, draw_stamp), finished = kept
            if history_stamp == self.history_stamp and draw_stamp <= self.draw_stamp:
                return cast(Finished, finished)
        return Finished()

    def finished(self) -> Finished:
        stamps = self.history_stamp, self.draw_stamp
        return self.remember("finished", stamps, lambda: self._finished_earlier().brought_up_to(self.bouts))

    def unfinished(self) -> list[Bout]:
        def ids() -> list[str]:
            done = BoutState.DONE
            return [bout.id for bout in self._finished_earlier().others_among(self.bouts) if bout.state != done]

        return [self.bouts[each] for each in self.remember("unfinished", self.draw_stamp, ids)]

    def bouts_changed_since(self, version: int) -> list[Bout]:
        only_moves = max(self.draw_stamp, self.history_stamp) <= version
        among = self.unfinished() if only_moves else self.bouts.values()
        return [bout for bout in among if bout.version > version]

    def by_key(self) -> dict[str, Bout]:
        """Every bout, by the key of its pairing."""
        return self.finished().by_key | {bout.key: bout for bout in self.unfinished()}

    def in_state(self, state: BoutState) -> list[Bout]:
        def ids() -> list[str]:
            among = self.bouts.values() if state == BoutState.DONE else self.unfinished()
            return [bout.id for bout in among if bout.state == state]

        return [self.bouts[each] for each in self.remember(("in state", state), self.draw_stamp, ids)]

    def in_live_bouts(self) -> frozenset[str | None]:
        def knights() -> frozenset[str | None]:
            return frozenset(knight for bout in self.in_state(BoutState.LIVE) for knight in bout.knights)

        return self.remember("in live bouts", self.draw_stamp, knights)

    def live_bout(self, jouster_id: str) -> Bout | None:
        return next((bout for bout in self.in_state(BoutState.LIVE) if jouster_id in bout.knights), None)

    @property
    def leaderboard(self) -> Leaderboard | None:
        return next(iter(self.rows(Leaderboard).values()), None)

    @property
    def host_champion(self) -> Jouster | None:
        return next(iter(self.having(Status.HOST_CHAMPION)), None)

    @property
    def has_melee(self) -> bool:
        return self.options.melee != "none" and not self.tourney.melee_waived

    @property
    def challenger(self) -> Jouster | None:
        """Who is to meet the Champion of the Host."""
        tourney = self.tourney
        sent = tourney.runner_up_id if tourney.runner_up_fights else tourney.champion_id
        return self.jousters.get(sent or "")

    @property
    def melee(self) -> Bout | None:
        earlier = self._finished_earlier()
        later = (bout for bout in earlier.others_among(self.bouts) if bout.key == MELEE)
        return earlier.by_key.get(MELEE) or next(later, None)

    def game_of(self, bout: Bout) -> Game | None:
        """None for a Melee that is held elsewhere."""
        if bout.setup:
            return Game(bout.setup["game"])
        return self.options.melee_game if bout.key == MELEE else self.options.game

    def is_typed(self, bout: Bout) -> bool:
        game = self.game_of(bout)
        return game is not None and GAMES[game].is_typed

    def rider(self, bout: Bout, side: Side) -> Jouster:
        return self.jousters[bout.knights[side] or ""]

    def label(self, jouster_id: str | None) -> str:
        """The name, with the house where two knights share one."""
        jouster = self.jousters[jouster_id or ""]
        if not jouster.house:
            return jouster.name
        names = self.remember("names", self.entries_stamp, self._public_names)
        is_shared = jouster.status == Status.PENDING or names[_folded(jouster.name)] > 1
        return with_house(jouster.name, jouster.house) if is_shared else jouster.name

    def _public_names(self) -> Counter[str]:
        return Counter(_folded(each.name) for each in self.public_entries())

    def virtue_of(self, jouster: Jouster) -> Virtue | None:
        return Virtue(jouster.virtue) if jouster.virtue and self.options.virtues else None

    @property
    def asks_for_stats(self) -> bool:
        return self.game.needs_stats and self.options.stats != "equal"

    def stats(self, jouster: Jouster) -> tuple[int | None, int | None]:
        """The Body and Handling that they ride with tonight."""
        return (EQUAL_STAT, EQUAL_STAT) if self.options.stats == "equal" else (jouster.body, jouster.handling)

    def knight(self, jouster: Jouster) -> Knight | None:
        body, handling = self.stats(jouster)
        if body is None or handling is None:
            return None
        return Knight(body, handling, jouster.armour_save, self.virtue_of(jouster))

    def worn_by(self, jouster_id: str | None) -> Favour | None:
        def worn() -> dict[str | None, Favour]:
            return {favour.bearer_id: favour for favour in self.favours.values() if favour.state == FavourState.WORN}

        return self.remember("worn", self.entries_stamp, worn).get(jouster_id)

    def rerolls_spent(self, jouster_id: str | None) -> int:
        """Counted from the bouts, so that undoing one gives its re-rolls back."""

        def spent() -> Counter[str | None]:
            counts: Counter[str | None] = Counter()
            for bout in self.bouts.values():
                if any(bout.spent):
                    counts.update(dict(zip(bout.knights, bout.spent, strict=True)))
            return counts

        return self.remember("spent", self.rerolls_stamp, spent)[jouster_id]

    def rerolls_left(self, jouster: Jouster) -> int:
        if self.worn_by(jouster.id) is None:
            return 0
        worth = Knight(0, 0, virtue=self.virtue_of(jouster)).favour_rerolls
        return max(0, worth - self.rerolls_spent(jouster.id))

    def sides(self) -> list[str]:
        """The houses that a jouster can ride for in a war: those that the host named, and then those entered."""
        if not self.format.between_houses:
            return []
        entered = (each.house for each in self.having(Status.ENTERED))
        spelling = first_spellings(filter(None, (self.options.first_house, self.options.second_house, *entered)))
        return list(dict.fromkeys(spelling.values()))[:2]

    def draw(self) -> Draw:
        return self.remember("as a draw", self.draw_stamp, lambda: as_draw.as_it_stands(self))

    def plan(self, known: Plan | None = None) -> Plan:
        """`known` saves working it out again, after the act that has just done so."""

        def build() -> Plan:
            return known or draws.plan(self.draw()._replace(over=bool(self.tourney.places)))

        return self.remember("plan", self.draw_stamp, build)

    def pairing(self, bout: Bout) -> Pairing | None:
        """Its place in the draw, with its pool and its series. The Melee has none."""

        def by_key() -> dict[str, Pairing]:
            return {pairing.key: pairing for pairing in self.plan().pairings}

        return self.remember("pairings", self.draw_stamp, by_key).get(bout.key)

    def groups(self) -> tuple[Group, ...]:
        """The pools, or the two sides of a war."""
        is_drawn = self.tourney.is_drawn
        return self.remember("groups", self.draw_stamp, lambda: self.format.groups(self.draw()) if is_drawn else ())

    def standings(self) -> tuple[Standing, ...]:
        if self.tourney.phase == Phase.DONE:
            return tuple(Standing.read(row) for row in self.tourney.places)
        is_drawn = self.tourney.is_drawn
        return self.remember("places", self.draw_stamp, lambda: draws.standings(self.draw()) if is_drawn else ())

    def tied(self) -> list[str]:
        """Those who are level for the title or across a pool's cut, while the host has yet to part them."""
        seats = self.plan().tied if self.tourney.phase == Phase.TILT else ()
        return [self.tourney.seats[seat] for seat in seats]
