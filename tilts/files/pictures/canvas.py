"""Parchment, and the marks that can be made on it."""

import math
import unicodedata

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from tilts.rules import arms

CARD = "#fbf6e8"
INK = "#2a2118"
FAINT = "#66583f"
LINE = "#b9a67c"
ACCENT = "#9b1c22"
GOLD = "#b8860b"
GILT = "#f3e0a8"
MOST_PIXELS = 16_000_000
SMALLEST = 0.7  # of its usual size, to which a long text shrinks before it is cut


def _ems(letter: str) -> float:
    """A generous guess at a letter's width, since the font that draws it is not known here."""
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "WMЖШЩЮÆŒ@%—…":
        return 1.05
    if letter.isupper() or letter in "mwжшщюæœ&+=<>#":
        return 0.76
    if letter in " .,'’:;!·ijlftr":
        return 0.3
    return 0.5 if letter.isascii() else 0.62


def width_of(text: str, size: float) -> float:
    return sum(map(_ems, text)) * size


class Canvas:
    def __init__(self) -> None:
        self.marks: list[str] = []

    def add(self, markup: str, *values: object) -> None:
        self.marks.append(format_html(markup, *values))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        *,
        size: float,
        room: float,
        colour: str = INK,
        anchor: str = "start",
        bold: bool = False,
        italic: bool = False,
    ) -> None:
        """`y` is the baseline. It is never wider than `room`."""
        text = "".join(letter for letter in text if letter not in "\ufffe\uffff")  # XML forbids these two
        if not text:
            return
        if width_of(text, size) > room:
            size = max(size * SMALLEST, math.floor(room / width_of(text, 1) * 10) / 10)
        while len(text) > 1 and width_of(text, size) > room:
            text = text[:-2].rstrip() + "…"
        self.add(
            '<text x="{}" y="{}" font-size="{}" fill="{}" text-anchor="{}" font-weight="{}" font-style="{}">{}</text>',
            *(x, y, size, colour, anchor, 600 if bold else 400, "italic" if italic else "normal", text),
        )

    def arms(self, code: str, x: float, y: float, height: float) -> None:
        drawn = arms.parse(code).svg.replace("<svg ", '<svg width="104" height="120" ')
        drawn = drawn.replace('href="#c-', 'data-charge="" href="#c-')  # resvg cannot select by a prefix
        self.add('<g transform="translate({} {}) scale({})">{}</g>', x, y, height / 120, SafeString(drawn))

    def box(self, x: float, y: float, width: float, height: float, fill: str = CARD, edge: str = LINE) -> None:
        markup = '<rect x="{}" y="{}" width="{}" height="{}" rx="4" fill="{}" stroke="{}"/>'
        self.add(markup, x, y, width, height, fill, edge)

    def line(self, path: str, colour: str = LINE) -> None:
        self.add('<path d="{}" fill="none" stroke="{}" stroke-width="2"/>', path, colour)

    def place(self, other: "Canvas", x: float, y: float) -> None:
        self.marks += [f'<g transform="translate({x} {y})">', *other.marks, "</g>"]

    def framed(self, width: float, height: float, zoom: float = 1) -> str:
        """The finished SVG."""
        zoom = min(zoom, math.sqrt(MOST_PIXELS / (width * height)))
        size = {"width": width, "height": height, "zoom": zoom}
        return render_to_string("pictures/frame.svg", size | {"marks": SafeString("".join(self.marks))})
