"""A chat log as the herald's page and the API take it."""

from typing import Literal

from tilts.models.values import Name, Points, Values, Words
from tilts.rules.games import Game

from .chatlog import JudgedLog, read_log


class PastedLog(Values):
    log: str
    game: Literal["joust", "swordplay"]
    a: Name
    b: Name
    judge: Words = ""
    points: Points | None = None


def judge(order: PastedLog) -> JudgedLog:
    return read_log(order.log, game=Game(order.game), a=order.a, b=order.b, judge=order.judge, points=order.points)
