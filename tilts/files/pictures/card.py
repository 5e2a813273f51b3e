"""The champion's picture or, while there is none, the tourney's."""

import textwrap
from functools import partial

from tilts.boards import chronicle
from tilts.boards.chronicle import Front
from tilts.boards.knights import Portrait
from tilts.files.forum_posts import day
from tilts.models.night import Night
from tilts.rules import arms

from .canvas import ACCENT, FAINT, GILT, GOLD, Canvas, width_of

WIDTH, HEIGHT = 1200, 630
MIDDLE = 820  # of the words
ROOM = 640
_LEAF = "M-6 0q8-18 28-18Q16-2-6 0q20-4 30 12Q4 16-6 0z"


def _wreathed_arms(canvas: Canvas, coat: str, *, crowned: bool) -> None:
    canvas.add('<circle cx="262" cy="335" r="{}" fill="{}"/>', 178, GILT)
    for flip in (1, -1):
        for leaf in range(9):
            turned = f"translate(262 335) scale({flip * 1.6} 1.6) rotate({-10 - leaf * 13.5}) translate(0 112)"
            canvas.add('<path transform="{}" d="{}" fill="#4d8a45" stroke="#2f5c2b" stroke-width=".6"/>', turned, _LEAF)
    canvas.arms(coat, 154, 222, 250)
    if crowned:
        crown = '<use href="#c-crown" transform="matrix(2.2 0 0 1.7 262 170)" fill="{}" stroke="#1c150e"/>'
        canvas.add(crown, "#ecbb3d")


def _large_name(canvas: Canvas, name: str, y: float) -> None:
    write = partial(canvas.text, room=ROOM, anchor="middle", bold=True)
    if width_of(name, 56) <= ROOM:
        write(name, MIDDLE, y, size=76)
        return
    first = textwrap.wrap(name, len(name) * 3 // 5)[0]
    write(first, MIDDLE, y - 30, size=46)
    write(name.removeprefix(first).strip(), MIDDLE, y + 12, size=46)


def _divider(canvas: Canvas, y: float) -> None:
    canvas.line(f"M{MIDDLE - 220} {y}h200m40 0h200", GOLD)
    canvas.add('<path d="M{} {}l8 8-8 8-8-8z" fill="{}"/>', MIDDLE, y - 8, GOLD)


def _crowning(canvas: Canvas, front: Front, champion: Portrait) -> None:
    write = partial(canvas.text, room=ROOM, anchor="middle")
    others = front.honours[1:]
    step = min(36, 220 / max(len(others), 1))
    top = 190 - len(others) * step / 2
    _wreathed_arms(canvas, champion.knight.arms, crowned=True)
    write(front.name, MIDDLE, top + 10, size=36, italic=True)
    write(" ".join(front.crowned.upper()), MIDDLE, top + 62, size=26, colour=ACCENT, bold=True)
    _large_name(canvas, champion.knight.name, top + 140)
    bearing = " · ".join(filter(None, (champion.title, champion.house)))
    write(bearing, MIDDLE, top + 186, size=28, colour=FAINT, italic=True)
    _divider(canvas, top + 216)
    for number, honour in enumerate(others):
        y = top + 258 + number * step
        canvas.text(honour.title, MIDDLE - 110, y, size=step * 0.64, room=210, colour=FAINT, anchor="end", italic=True)
        canvas.text(honour.in_words, MIDDLE - 92, y, size=step * 0.74, room=420)


def _announcement(canvas: Canvas, front: Front, place: str) -> None:
    write = partial(canvas.text, room=ROOM, anchor="middle")
    _wreathed_arms(canvas, arms.generate(front.name).code, crowned=False)
    write(" ".join("THE RECORD OF" if front.finished else "HEAR YE"), MIDDLE, 205, size=26, colour=ACCENT, bold=True)
    _large_name(canvas, front.name, 300)
    _divider(canvas, 350)
    write(place, MIDDLE, 410, size=32, italic=True)


def svg(night: Night) -> str:
    front = chronicle.front(night)
    canvas = Canvas()
    footing = front.billing
    if front.champion:
        _crowning(canvas, front, front.champion)
        footing += f" · {day(front.held_at)}"
    else:
        _announcement(canvas, front, night.options.place)  # with no date, which depends on the reader's zone
    canvas.text(footing, MIDDLE, 580, size=23, room=ROOM, colour=FAINT, anchor="middle")
    return canvas.framed(WIDTH, HEIGHT)
