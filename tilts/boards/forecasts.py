"""How long a night will take. The figures are for planning, and are not measurements."""

from typing import NamedTuple

from tilts.fields.options import Options
from tilts.models import Phase, Status
from tilts.models.night import Night
from tilts.rules import draws
from tilts.rules.draws import FORMATS, Draw, Format
from tilts.rules.games import GAMES

SLOWEST_BOUT = 1.5  # times the usual length. A round lasts as long as its slowest bout
CHANGE_OVER = 0.5  # minutes to call a bout and find its knights
PASTING = 0.35  # minutes for the herald to copy a line, switch windows and paste it
USUAL_FIELDS = (4, 6, 8, 12, 16, 24, 32, 48, 64)
USUAL_FIELD = 12
LENGTHENING = ("game", *sorted({name for rules in FORMATS.values() for name in rules.settings}))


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


def outlook(options: Options, format: Format, field: int, *, pasted: bool = True) -> Outlook | None:
    """None if that many cannot ride in this format. A war is taken to have even sides."""
    rules = FORMATS[format]
    settings = {name: getattr(options, name) for name in rules.settings}
    draw = Draw(format, (True,) * field, {}, houses=tuple("ab"[seat % 2] for seat in range(field)), **settings)
    if draws.objection(draw):
        return None
    bouts, most, rounds = rules.forecast(draw)
    likely = most if rules.between_houses else (bouts + most) / 2
    riding = GAMES[options.game].minutes
    pasting = likely * options.lines_a_bout * PASTING if pasted else 0
    singly = likely * (riding + CHANGE_OVER) + pasting
    # However many lists there are, there is one herald.
    together = min(singly, max(rounds * (riding * SLOWEST_BOUT + CHANGE_OVER), pasting))
    if rules.between_houses:
        together = singly
    has_series = "best_of" in rules.settings
    return Outlook(
        format, rules.name, bouts, most, rounds, round(singly), round(together), format is options.format, has_series
    )


def outlooks(night: Night) -> tuple[Outlook, ...]:
    """For everyone who has a place, since those who have not checked in are still expected."""
    field = len(night.having(Status.ENTERED))
    if night.tourney.phase != Phase.PAGEANT or field < 2:
        return ()
    pasted = not night.posts_to_discord
    return tuple(filter(None, (outlook(night.options, format, field, pasted=pasted) for format in FORMATS)))
