"""The draw's picture: its panels in centred rows, beneath the tourney's name and its champion."""

import math
from collections.abc import Iterator
from functools import partial

from tilts.boards import chronicle, overview
from tilts.boards.chronicle import Front
from tilts.boards.contests import Army
from tilts.files.forum_posts import dateline
from tilts.models.night import Night

from . import panels
from .canvas import ACCENT, FAINT, Canvas
from .panels import Panel, PanelRow

MARGIN = 60
GAP = 36
NARROWEST = 880
ZOOM = 1.5


def _army(army: Army, champion_id: str | None) -> Panel:
    """Those still standing stand out, until there is a champion."""
    lines = []
    for each in army.knights:
        stands_out = each.knight.id == champion_id if champion_id else not each.is_out
        lines.append(PanelRow(each.knight, "", f"{each.wins} won", stands_out))
    return panels.table(f"{army.house}: {army.wins}", lines)


def _tables(night: Night, front: Front) -> Iterator[Panel]:
    going_on = {night.tourney.seats[seat] for group in night.groups() for seat in group.going_on}
    foremost = going_on if night.groups() else {night.tourney.champion_id}
    for table in front.tables:
        lines = []
        for row in table.rows:
            lines.append(PanelRow(row.knight, str(row.rank), f"{row.wins}–{row.losses}", row.knight.id in foremost))
        yield panels.table(table.title, lines)
    yield from (_army(army, night.tourney.champion_id) for army in front.armies)


def _rows(parts: list[Panel], width: float) -> Iterator[list[Panel]]:
    row: list[Panel] = []
    for panel in parts:
        if row and _width([*row, panel]) > width:
            yield row
            row = []
        row.append(panel)
    if row:
        yield row


def _width(row: list[Panel]) -> float:
    return sum(panel.width + GAP for panel in row) - GAP


def _heading(front: Front, width: float) -> Panel:
    canvas = Canvas()
    write = partial(canvas.text, room=width, anchor="middle")
    scale = max(1, width / 1600)  # so that it can be read when the whole picture is in view
    write(front.name, width / 2, 46 * scale, size=52 * scale, bold=True)
    write(dateline(front), width / 2, 82 * scale, size=22 * scale, colour=FAINT, italic=True)
    foremost = [honour for honour in front.honours if honour.is_foremost]
    for number, honour in enumerate(foremost):
        y = (126 + 38 * number) * scale
        write(f"{honour.title}: {honour.in_words}", width / 2, y, size=30 * scale, colour=ACCENT, bold=True)
    return Panel(canvas, width, (90 + 40 * len(foremost)) * scale)


def svg(night: Night) -> str:
    front = chronicle.front(night)
    tables = list(_tables(night, front))
    brackets = [panels.bracket(each) for each in overview.knockouts(night)]
    if not tables and not brackets:
        tables = [panels.table("The roll", [PanelRow(each.knight) for each in front.roll])]
    squarish = math.sqrt(sum(panel.width * panel.height for panel in tables) * 2)
    abreast = _width(tables) if front.armies else squarish
    width = max(NARROWEST, abreast, *(panel.width for panel in tables + brackets))
    canvas = Canvas()
    y: float = MARGIN
    for row in [[_heading(front, width)], *_rows(tables, width), *_rows(brackets, width)]:
        x = MARGIN + (width - _width(row)) / 2
        for panel in row:
            canvas.place(panel.canvas, x, y)
            x += panel.width + GAP
        y += max(panel.height for panel in row) + GAP
    return canvas.framed(width + 2 * MARGIN, y - GAP + MARGIN, ZOOM)
