"""Where a knight stands in their bout, in plain words. It reads only what the crowd can see, and never a seal.

What can and cannot happen is read from the exact odds. A favour changes neither: it only rolls a die again.
"""

from collections.abc import Mapping
from typing import TypeAlias

from tilts.rules.knights import Ploy
from tilts.rules.odds import PassOdds
from tilts.rules.sides import Pair, Side
from tilts.rules.tilt import EXTRA_PASSES, Tilt
from tilts.voice.speaker import joined

Table: TypeAlias = Mapping[Pair[Ploy], PassOdds]
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _counted(count: int, one: str, many: str) -> str:
    number = _NUMBERS[count] if count < len(_NUMBERS) else count
    return f"{number} {one if count == 1 else many}"


def _standing(lead: int) -> str:
    if lead == 0:
        return "Level"
    return f"{_counted(abs(lead), 'lance', 'lances').capitalize()} {'ahead' if lead > 0 else 'behind'}"


def _can_fell(table: Table, side: Side) -> bool:
    return any(chances.fells[side] for chances in table.values())


def _crest_can_win(table: Table, side: Side, behind: int) -> bool:
    """It must break, and their lance must not."""
    with_crest = [chances for ploys, chances in table.items() if ploys[side] is Ploy.CREST]
    return behind < Ploy.CREST.lances and any(each.lance[side] and each.lance[side.other] < 1 for each in with_crest)


def _last_hope(table: Table, side: Side, behind: int) -> str:
    by_felling = _can_fell(table, side)
    if _crest_can_win(table, side, behind):
        return "only the Crest, or felling them, wins outright" if by_felling else "only the Crest wins outright"
    return "only felling them wins outright" if by_felling else "you cannot win outright"


def _last_danger(table: Table, side: Side, ahead: int) -> str:
    by_felling = _can_fell(table, side.other)
    if _crest_can_win(table, side.other, ahead):
        return f"only their Crest{', or a fall,' if by_felling else ''} beats you outright"
    return "only a fall beats you outright" if by_felling else "you cannot lose outright"


def _on_the_last_pass(table: Table | None, side: Side, lead: int) -> str:
    if lead == 0:
        return "more lances, or a felling, wins"
    if table is None:
        return ""
    return _last_danger(table, side, lead) if lead > 0 else _last_hope(table, side, -lead)


def _out_of_reach(tilt: Tilt, side: Side, lead: int, passes_left: int) -> str:
    trailing = side.other if lead > 0 else side
    most_lances = passes_left + (Ploy.CREST.lances - 1 if tilt.riders[trailing].crest else 0)
    if abs(lead) <= most_lances:
        return ""
    return "they cannot catch you on lances" if lead > 0 else "you cannot catch them on lances"


def _wounds(tilt: Tilt, table: Table | None, side: Side) -> str:
    if table is None:
        return ""
    is_frail = tilt.riders[side].wounds == 1 and _can_fell(table, side.other)
    is_foe_frail = tilt.riders[side.other].wounds == 1 and _can_fell(table, side)
    if is_frail and is_foe_frail:
        return "One wound fells either of you."
    if is_frail:
        return "One wound fells you."
    return "One wound fells them." if is_foe_frail else ""


def of_tilt(tilt: Tilt, side: Side, table: Table | None) -> str:
    """Before a pass. Without the `table` of its odds, it says only what the score shows."""
    lead = tilt.score[side] - tilt.score[side.other]
    passes_left = tilt.rules.passes - tilt.number + 1
    if passes_left > 1:
        when = f"with {_counted(passes_left, 'pass', 'passes')} to ride"
        upshot = _out_of_reach(tilt, side, lead, passes_left)
    else:
        when = "on the last pass" if passes_left == 1 else "in an extra pass"
        upshot = _on_the_last_pass(table, side, lead)
    is_last_extra = tilt.number == tilt.rules.passes + EXTRA_PASSES
    roll_off = "Still level, it goes to a roll-off." if is_last_extra else ""
    standing = f"{_standing(lead)} {when}: {upshot}." if upshot else f"{_standing(lead)} {when}."
    return joined(standing, roll_off, _wounds(tilt, table, side))


def of_points(score: Pair[int], to_win: int, side: Side) -> str:
    """In a typed game."""
    needed = to_win - score[side]
    they_need = to_win - score[side.other]
    if needed == they_need == 1:
        return "The next point wins."
    if needed == they_need:
        return f"You each need {_counted(needed, 'point', 'points')} to win."
    own = _counted(needed, "point", "points")
    theirs = _counted(they_need, "point", "points")
    return f"You need {own} to win, and they need {theirs}."
