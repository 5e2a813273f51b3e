"""A bout in words, whatever its game: its call, its play and its result."""

from tilts.models import Bout, By
from tilts.models.night import Night
from tilts.rules.sides import Side
from tilts.voice import bouts

from .games import board_of
from .regions import Region


def summons(night: Night, bout: Bout, *, brief: bool = False) -> str:
    say = bouts.bare_call if brief else bouts.call
    return say(bouts.speaker_for(night, bout), night, bout)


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
    """The result as the herald cries it, with what it means and the knights' own words."""
    return bouts.victory(bouts.speaker_for(night, bout), night, bout)


def outcome(night: Night, bout: Bout) -> str:
    """The result in one line."""
    return bouts.outcome(bouts.speaker_for(night, bout), night, bout)


def contest_score(night: Night, bout: Bout) -> str:
    """Of its series or war, once the bout is over."""
    return bouts.contest_score(bouts.speaker_for(night, bout), night, bout)
