"""A bout in words, whatever its game: its call, what was played, and its result."""

from tilts.models import Bout, By, Kind
from tilts.models.bout import MELEE
from tilts.models.night import Night
from tilts.rules.sides import Side

from . import prose
from .games import board_of
from .knights import names
from .regions import Region


def title(night: Night, bout: Bout) -> str:
    """A single bout is drawn as a final, but nobody thinks of it as one."""
    tourney = night.tourney
    if tourney.kind == Kind.PRACTICE:
        return tourney.name
    return "A friendly bout" if tourney.kind == Kind.FRIENDLY else bout.title


def _key_of_final(night: Night) -> str | None:
    """The last bout that a bracket is sure to have."""
    if night.tourney.kind != Kind.TOURNEY or not night.format.trees:
        return None
    for_the_title = [each for each in night.plan().pairings if each.section in ("main", "final")]
    certain = [each for each in for_the_title if each.note != "second_final"]
    return max(certain, key=lambda each: each.round).key if certain else None


def _occasion(night: Night, bout: Bout) -> prose.Occasion:
    if bout.key == MELEE:
        return prose.Occasion.MELEE
    final = night.remember("final", night.draw_stamp, lambda: _key_of_final(night))
    return prose.Occasion.FINAL if bout.key == final else prose.Occasion.ORDINARY


def summons(night: Night, bout: Bout) -> str:
    return prose.summon(names(night, bout), title(night, bout), _occasion(night, bout), bout.number)


def replay(night: Night, bout: Bout) -> list[Region]:
    """Every pass or exchange so far."""
    if not bout.setup:
        return []
    game = board_of(bout)
    return [Region(f"play-{number}", game.play_macro, play) for number, play in enumerate(game.plays(night, bout), 1)]


def verdict(night: Night, bout: Bout) -> str:
    """The result in a few plain words."""
    if not bout.by:
        return ""
    if bout.winner_id is None:
        how = "Both knights forfeit" if bout.by == By.FORFEIT else "Nobody rides"
        return f"{how}, and neither wins" if night.format.is_table else f"{how}, and neither goes on"
    won = bout.side_of(bout.winner_id) or Side.A
    score = f", {bout.score[won]}–{bout.score[won.other]}" if bout.by in (By.LANCES, By.POINTS) else ""
    return f"{night.label(bout.winner_id)} wins {By(bout.by).label}{score}"


def victory(night: Night, bout: Bout) -> str:
    """The result as the herald cries it."""
    won = bout.side_of(bout.winner_id)
    if won is None or not all(bout.knights):
        return f"{verdict(night, bout)}." if bout.by else ""
    both = names(night, bout)
    score = bout.score[won], bout.score[won.other]
    return prose.victory(both[won], both[won.other], bout.by, score, bout.number)
