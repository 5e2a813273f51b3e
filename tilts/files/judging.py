"""A chat log as the herald's page and the API take it."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from tilts.access.actors import Actor
from tilts.commands import judged
from tilts.fields.values import Points, Values
from tilts.models import Bout
from tilts.models.night import Night
from tilts.rules.games import Game
from tilts.rules.sides import Pair

from .chatlog import JudgedLog, read_log
from .games import CHAT_GAMES

# Not a knight's `Name`: it is only looked for in the log, so any speaker who was heard there must fit.
ChatName = Annotated[str, Field(max_length=200)]
ChatGame: TypeAlias = Literal[tuple(game.value for game in CHAT_GAMES)]  # type: ignore[valid-type]


class BoutLog(Values):
    log: str
    a: ChatName = Field(description="As the log spells it.")
    b: ChatName
    judge: ChatName = Field("", description="By default, whoever calls JOUST, or TIME in swordplay.")
    channel: ChatName = Field("", description="By default, the one where the fighters make their moves.")


class PastedLog(BoutLog):
    game: ChatGame
    points: Points | None = None


def judge(params: PastedLog) -> JudgedLog:
    return _read(params, params.game, params.points)


def judge_bout(night: Night, bout: Bout, params: BoutLog) -> JudgedLog:
    """By the bout's own game and points."""
    setup = judged.open_setup(night, bout)
    return _read(params, setup["game"], setup["rules"].get("points"))


def _read(params: BoutLog, game: str, points: int | None) -> JudgedLog:
    return read_log(
        params.log, game=Game(game), a=params.a, b=params.b, judge=params.judge, points=points, channel=params.channel
    )


def knights_of(bout: Bout, log: JudgedLog) -> Pair[str | None]:
    """In the order of the log's own sides."""
    a, b = bout.knights
    return (b, a) if log.swapped else (a, b)


def end_bout(actor: Actor, night: Night, bout: Bout, log: JudgedLog) -> None:
    setup = judged.open_setup(night, bout)
    judged.end_as_fought(actor, night.code, bout.id, setup, knights_of(bout, log), log.moves())
