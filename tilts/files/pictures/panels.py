"""The parts of the draw's picture: a table of knights, and a bracket."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tilts.boards.brackets import Place, Slot
from tilts.boards.knights import Nameplate
from tilts.boards.overview import Bracket, Column

from .canvas import ACCENT, FAINT, GILT, INK, Canvas

HEADING = 44
ROW = 36
TABLE_WIDTH = 400
ROWS_TO_A_COLUMN = 32
PLACE = 28
SLOT_WIDTH = 250
SLOT_STEP = 70
GUTTER = 32
FOLDS_FROM = 16  # a bracket with this many first bouts has a half on either side of its final


class Panel(NamedTuple):
    canvas: Canvas
    width: float
    height: float


class PanelRow(NamedTuple):
    knight: Nameplate
    rank: str = ""
    record: str = ""
    stands_out: bool = False


def table(title: str, lines: Sequence[PanelRow]) -> Panel:
    canvas = Canvas()
    columns = max(1, math.ceil(len(lines) / ROWS_TO_A_COLUMN))
    rows = math.ceil(len(lines) / columns)
    width = columns * (TABLE_WIDTH + GUTTER) - GUTTER
    canvas.text(title, width / 2, 28, size=26, room=width, colour=ACCENT, anchor="middle", bold=True)
    for number, line in enumerate(lines):
        x = number // rows * (TABLE_WIDTH + GUTTER)
        y = HEADING + number % rows * ROW
        canvas.box(x, y, TABLE_WIDTH, ROW - 3)
        if line.stands_out:
            canvas.box(x, y, TABLE_WIDTH, ROW - 3, GILT)
        canvas.text(line.rank, x + 34, y + 23, size=19, room=32, colour=FAINT, anchor="end")
        canvas.arms(line.knight.arms, x + 42, y + 3, 27)
        canvas.text(line.knight.name, x + 73, y + 23, size=21, room=TABLE_WIDTH - 140, bold=line.stands_out)
        canvas.text(line.record, x + TABLE_WIDTH - 10, y + 23, size=21, room=56, anchor="end")
    return Panel(canvas, width, HEADING + rows * ROW)


def _place(canvas: Canvas, place: Place, x: float, y: float) -> None:
    if place.knight is None:
        canvas.text(place.note or "Nobody", x + 10, y + 20, size=17, room=SLOT_WIDTH - 20, colour=FAINT, italic=True)
        return
    won = bool(place.won)
    colour = FAINT if place.won is False else INK
    if won:
        canvas.box(x + 1, y + 1, SLOT_WIDTH - 2, PLACE - 2, GILT, "none")
    canvas.arms(place.knight.arms, x + 6, y + 3, 22)
    canvas.text(place.knight.name, x + 32, y + 20, size=19, room=SLOT_WIDTH - 58, colour=colour, bold=won)
    if place.score is not None:
        right = x + SLOT_WIDTH - 8
        canvas.text(str(place.score), right, y + 20, size=19, room=20, colour=colour, anchor="end", bold=won)


def _slot(canvas: Canvas, slot: Slot, x: float, middle: float) -> None:
    if not slot.places:
        return
    top = middle - len(slot.places) * PLACE / 2
    canvas.box(x, top, SLOT_WIDTH, len(slot.places) * PLACE)
    for number, place in enumerate(slot.places):
        _place(canvas, place, x, top + number * PLACE)
    if slot.is_series:
        canvas.text(slot.note, x + SLOT_WIDTH, middle + PLACE + 11, size=13, room=80, colour=FAINT, anchor="end")


def _column(canvas: Canvas, column: Column, x: float, height: float, *, leftward: bool, feeds: int) -> None:
    """`feeds` is how many slots its lines run to, in the next column."""
    centre = x + SLOT_WIDTH / 2
    canvas.text(column.title, centre, 28, size=21, room=SLOT_WIDTH, colour=ACCENT, anchor="middle", bold=True)
    half_gutter = -GUTTER / 2 if leftward else GUTTER / 2
    for number, slot in enumerate(column.slots):
        middle = HEADING + (number + 0.5) * height / len(column.slots)
        _slot(canvas, slot, x, middle)
        if feeds and slot.places:
            fed = number * feeds // len(column.slots)
            onward = HEADING + (fed + 0.5) * height / feeds
            canvas.line(f"M{x if leftward else x + SLOT_WIDTH} {middle}h{half_gutter}V{onward}h{half_gutter}")


def _folded(columns: Sequence[Column]) -> list[Column]:
    *rounds, final = columns
    left = [each._replace(slots=each.slots[: len(each.slots) // 2]) for each in rounds]
    right = [each._replace(slots=each.slots[len(each.slots) // 2 :]) for each in reversed(rounds)]
    return [*left, final, *right]


def bracket(it: Bracket) -> Panel:
    columns = list(it.columns)
    last = len(columns) - 1
    is_whole_tree = it.is_tree and len(columns[0].slots) == 2**last
    if is_whole_tree and len(columns[0].slots) >= FOLDS_FROM:
        columns = _folded(columns)
    canvas = Canvas()
    height = max(len(column.slots) for column in columns) * SLOT_STEP
    for number, column in enumerate(columns):
        leftward = number > last
        following = number - 1 if leftward else number + 1
        feeds = len(columns[following].slots) if column.onward else 0
        _column(canvas, column, number * (SLOT_WIDTH + GUTTER), height, leftward=leftward, feeds=feeds)
    return Panel(canvas, len(columns) * (SLOT_WIDTH + GUTTER) - GUTTER, HEADING + height)
