"""How long a night will take. The figures are for planning, and are not measurements."""

from typing import NamedTuple

from tilts.fields.options import Options
from tilts.models import Phase, Status
from tilts.models.night import Night
from tilts.rules import draws
from tilts.rules.draws import FORMATS, Draw, Format
from tilts.rules.games import GAMES, Game

SLOWEST_BOUT = 1.5  # times the usual length. A round lasts as long as its slowest bout
CHANGE_OVER = 0.5  # minutes to call a bout and find its knights
PASTING = 0.35  # minutes for the herald to copy a line, switch windows and paste it
USUAL_FIELDS = (4, 6, 8, 12, 16, 24, 32, 48, 64)
USUAL_FIELD = 12
_FORMATS_SETTINGS = sorted({name for rules in FORMATS.values() for name in rules.settings})
LENGTHENING = ("game", "melee", "rules.passes", "rules.points", *_FORMATS_SETTINGS)  # as a form names them


class Outlook(NamedTuple):
    format: str
    name: str
    bouts: int
    most: int
    rounds: int
    minutes_singly: int
    minutes_together: int
    chosen: bool
    has_series: bool


class _BoutMinutes(NamedTuple):
    riding: float
    pasting: float

    @property
    def in_all(self) -> float:
        return CHANGE_OVER + self.riding + self.pasting


def _bout_minutes(options: Options, game: Game, *, pasted: bool) -> _BoutMinutes:
    stretch = GAMES[game].stretch(options.rules.of(game))
    lines = options.lines_a_bout(stretch) if pasted else 0
    return _BoutMinutes(riding=GAMES[game].minutes * stretch, pasting=lines * PASTING)


def outlook(options: Options, format: Format, field: int, *, pasted: bool = True) -> Outlook | None:
    """None if that many cannot ride in this format. A war is taken to have even sides."""
    rules = FORMATS[format]
    settings = {name: getattr(options, name) for name in rules.settings}
    draw = Draw(format, (True,) * field, {}, houses=tuple("ab"[seat % 2] for seat in range(field)), **settings)
    if draws.objection(draw):
        return None
    bouts, most, rounds = rules.forecast(draw)
    bout = _bout_minutes(options, options.game, pasted=pasted)
    if rules.between_houses:  # one bout at a time, and nearly everybody rides
        singly = together = most * bout.in_all
    else:
        likely = (bouts + most) / 2
        singly = likely * bout.in_all
        riding = rounds * (bout.riding * SLOWEST_BOUT + CHANGE_OVER)
        pasting = likely * bout.pasting  # however many lists there are, there is one herald
        together = min(singly, max(riding, pasting))
    # There is no telling how long a Melee that is fought elsewhere takes.
    melee = _bout_minutes(options, options.melee_game, pasted=pasted).in_all if options.melee_game else 0
    return Outlook(
        format,
        rules.name,
        bouts,
        most,
        rounds,
        minutes_singly=round(singly + melee),
        minutes_together=round(together + melee),
        chosen=format is options.format,
        has_series="best_of" in rules.settings,
    )


def outlooks(night: Night) -> tuple[Outlook, ...]:
    """For everyone who has a place, since those who have not checked in are still expected."""
    field = len(night.having(Status.ENTERED))
    if night.tourney.phase != Phase.PAGEANT or field < 2:
        return ()
    pasted = not night.posts_to_discord
    return tuple(filter(None, (outlook(night.options, format, field, pasted=pasted) for format in FORMATS)))
