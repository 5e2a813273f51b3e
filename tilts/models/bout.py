from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tilts.rules import games
from tilts.rules.draws import Met
from tilts.rules.draws.round_names import title_of
from tilts.rules.sides import SIDES, Pair, Side, put

from .jouster import Jouster
from .shared_rows import share
from .tourney import Part

MELEE = "melee"  # its key, its section and its round's name
SALUTES = ("the judges", "the opponent", "the court")


class BoutState(models.TextChoices):
    WAITING = "waiting"
    READY = "ready"
    LIVE = "live"
    DONE = "done"
    STRUCK = "struck"  # unfinished when the host ended the tourney; it goes on if the ending is taken back
    VOID = "void"  # a correction took it out of the draw; only its log remains


class By(models.TextChoices):
    """How a bout was won."""

    UNHORSED = "unhorsed", "by unhorsing"
    WOUNDS = "wounds", "on wounds"
    LANCES = "lances", "on lances"
    ROLL_OFF = "roll_off", "by roll-off"
    POINTS = "points", "on points"
    RULING = "ruling", "by ruling"
    FORFEIT = "forfeit", "by forfeit"
    WALKOVER = "walkover", "by walkover"
    ELSEWHERE = "elsewhere", "in a fight held elsewhere"
    BYE = "bye", "with a bye"


class Timer(StrEnum):
    """A computer knight's timer is named by its side's letter instead."""

    TURN = "ploy"  # for a ploy, READY or any other move, by the setting `ploy_seconds`
    OFFER = "offer"
    CALL = "call"  # the software judge's
    IDLE = "idle"
    LINE = "line"


FOUGHT = (By.UNHORSED, By.WOUNDS, By.LANCES, By.ROLL_OFF, By.POINTS)
FELLED = (By.UNHORSED, By.WOUNDS)
EARNED = (*FOUGHT, By.RULING, By.ELSEWHERE)
UNRIDDEN = (By.BYE, By.WALKOVER, By.FORFEIT)  # in records that outlast the night, neither a win nor a loss


def zeros() -> list[int]:
    return [0, 0]


def blanks() -> list[str]:
    return ["", ""]


def replaced(pair: list[Any], side: Side, value: Any) -> list[Any]:
    return list(put(tuple(pair), side, value))


@lru_cache(maxsize=8192)
def met(seats: Pair[int | None], state: str, by: str, won: Side | None, score: Pair[int]) -> Met:
    if state != BoutState.DONE:
        return Met(seats, begun=state == BoutState.LIVE)
    winner = None if won is None else seats[won]
    result = Met(seats, begun=by not in (By.WALKOVER, By.BYE), done=True, winner=winner, forfeited=by == By.FORFEIT)
    if by not in FOUGHT:
        return result
    lead = score[Side.A] - score[Side.B]
    if by == By.POINTS:
        return result._replace(margin=((lead,), (-lead,)))
    feller = won if by in FELLED else None
    return result._replace(margin=((int(feller is Side.A), lead), (int(feller is Side.B), -lead)))


class Bout(Part):
    """Lists of two hold side a's value, then side b's."""

    key = models.CharField(max_length=30)  # of its pairing in the draw
    section = models.CharField(max_length=10)
    round = models.PositiveSmallIntegerField()
    round_name = models.CharField(max_length=60)
    seats = models.JSONField(default=list)
    a = models.ForeignKey(Jouster, models.RESTRICT, null=True, related_name="+")
    b = models.ForeignKey(Jouster, models.RESTRICT, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=BoutState, default=BoutState.WAITING)

    # What the log adds up to, kept so that nobody need read it.
    step = models.PositiveIntegerField(default=0)  # how many entries it has
    setup = models.JSONField(default=dict)  # frozen at the call
    moves = models.JSONField(default=list)
    spent = models.JSONField(default=zeros)  # re-rolls
    turns = models.JSONField(default=dict)  # for each phrase, which wording each use of it was dealt

    sealed = models.JSONField(default=blanks)  # secret until both are revealed
    hands = models.JSONField(default=list)  # for each pass, who gave each ploy if not its knight: "herald", "clock"
    taken_back = models.JSONField(default=dict)  # what has just been undone and why, for its knights to be told
    salutes = models.JSONField(default=zeros)
    ready = models.JSONField(default=zeros)
    engaged = models.BooleanField(default=False)  # a typed exchange is open
    exchange = models.PositiveIntegerField(default=0)  # rises whenever one opens or closes, to tell late lines by

    timers = models.JSONField(default=dict)  # name: [the moment it belongs to, running since, when it runs out]
    paused_at = models.FloatField(null=True)  # on a ready bout: its call was undone, so it waits to be called by hand
    wake = models.FloatField(null=True)  # the first running timer, in seconds since 1970

    # Stored, so that a later change to the rules cannot rewrite history.
    winner = models.ForeignKey(Jouster, models.RESTRICT, null=True, related_name="+")
    by = models.CharField(max_length=10, choices=By, blank=True)
    score = models.JSONField(default=zeros)
    ended = models.PositiveBigIntegerField(default=0)  # the tourney's version then, which orders results

    past_wins = models.JSONField(default=zeros)  # over each other on earlier nights, as of the call
    defender = models.CharField(max_length=1, blank=True)  # the side that won the host's last tourney
    picks = models.JSONField(default=dict)  # how many people picked each knight, by id; empty until picks close

    _replayed: tuple[object, object, Any] | None = None
    _met: Met | None = None
    _met_at = 0

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tourney", "key"], condition=~Q(state="void"), name="one_bout_per_pairing")
        ]
        indexes = [models.Index(fields=["wake"], condition=Q(wake__isnull=False), name="running_timers")]

    @property
    def knights(self) -> Pair[str | None]:
        fields = vars(self)  # Django's accessor for a foreign key's id is slow, and every pass over a draw asks
        return fields["a_id"], fields["b_id"]

    @property
    def title(self) -> str:
        return title_of(self.round_name)

    @property
    def takes_picks(self) -> bool:
        is_to_come = self.state in (BoutState.WAITING, BoutState.READY, BoutState.LIVE)
        return is_to_come and all(self.knights) and not (self.picks or self.moves)

    @property
    def was_contested(self) -> bool:
        return self.state == BoutState.LIVE or self.by in (*EARNED, By.FORFEIT)

    def as_met(self) -> Met:
        """The bout as a draw knows it."""
        if self._is_shared and self._met and self._met_at == self.version:
            return self._met
        won = self.side_of(self.winner_id) if self.by else None
        known = met(tuple(self.seats), self.state, self.by, won, tuple(self.score))
        if self._is_shared:  # so it cannot change, and every result asks this of every bout
            self._met = known
            self._met_at = self.version
        return known

    def side(self, jouster_id: str) -> Side:
        """Of a knight who is known to be in it."""
        return SIDES[self.knights.index(jouster_id)]

    def side_of(self, jouster_id: str | None) -> Side | None:
        return self.side(jouster_id) if jouster_id and jouster_id in self.knights else None

    def entered_by_staff(self) -> list[Side]:
        """The sides whose sealed ploy was given to the herald."""
        return [side for side in SIDES if self.sealed[side] and self.hands[-1][side] == "herald"]

    @property
    def position(self) -> Any:
        """The game as it stands, in that game's own type. Only a bout that has been called has one."""
        setup, moves, position = self._replayed or (None, None, None)
        if setup is not self.setup or moves is not self.moves:
            position = games.replay(self.setup, self.moves)
            self._replayed = (self.setup, self.moves, position)
        return position

    @property
    def outcome(self) -> games.Result:
        """What the moves add up to. `winner` and `by` are the stored result, which a ruling may have changed."""
        return games.of(self.setup).result(self.position)

    def play(self, move: Any) -> None:
        position = self.position.play(move)
        self.moves = [*self.moves, move]
        self.taken_back = {}
        self._replayed = (self.setup, self.moves, position)


@cache
def blank_bout() -> Bout:
    """What a new bout is compared with."""
    bout = Bout()
    share(bout)
    return bout


class LogEntry(models.Model):
    """A line of a bout's append-only log.

    The kinds: `begin` (the setup), `moves`, `undo` (how many moves to keep), `result`, `reopen` and `reset`.
    """

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="log", db_index=False)
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    data = models.JSONField(default=dict)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bout", "sequence"], name="one_entry_per_step")]
