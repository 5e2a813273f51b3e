"""Decides of each line whether it is an entry, is not, or may be. Only the host can settle the last kind."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tilts.files.cells import unguarded
from tilts.rules.names import folded

from . import prose
from .headings import FIELDS, Column, columns_of
from .markup import is_listed, is_struck_out, plain, unlisted
from .replies import Reply, answers_in, gather
from .tables import DELIMITERS, Header, Record, Table, is_number, read_header, split

TEMPLATE = re.compile(r"[\W_]*insert\b.{0,80}\bhere(?![a-z]).*", re.IGNORECASE)
_RULE = re.compile(r"[-:=+_—–|\s]*|```\w*|</?t(?:able|head|body)\b[^<>]*>")  # a ruled line, or a table's frame
_SUMS = {"total", "totals", "grand total", "sum", "average"}
_BUTTONS = {"reply", "quote", "report", "like", "share", "edit", "permalink"}
_PROFILE = re.compile(
    r"(?:posts?|messages|joined|registered|likes|reputation|location|posted|last \w+)(?::| .*\d)|#\d+$|[\d,]+ posts",
    re.IGNORECASE,
)
_HOST_CHAMPION = "Champion of the Host"


class Kind(Enum):
    ENTRY = auto()
    DOUBTFUL = auto()
    TALK = auto()


class Cell(NamedTuple):
    column: Column
    text: str


class Line(NamedTuple):
    """Even a line that is left out has cells: those that it would have if the host took it in."""

    number: int
    text: str
    cells: tuple[Cell, ...]
    kind: Kind
    why: str = ""
    has_columns: bool = True  # false where the cells were picked out of a sentence

    def cell(self, field: str) -> str:
        return " ".join([cell.text for cell in self.cells if cell.column.field == field]).strip()

    def count_stats(self) -> int:
        return sum(is_number(self.cell(field)) for field in ("body", "handling"))


def sort_lines(table: Table, *, stats: bool) -> list[Line]:
    lines: list[Line] = []
    labelled: list[Reply] = []
    loose: list[Record] = []
    for record, header in _under_headings(table):
        row = _best_row(record, header, table.delimiter) if header else None
        if row and header and _is_surely_a_row(row, header):
            lines.append(row)
        elif answers := answers_in(record.text):
            labelled.append(Reply([record], answers))
        elif wording := _from_prose(record, row, header):
            lines.append(wording)
        elif row and header and _is_row(row, header, table.delimiter):
            lines.append(_sort_row(row, stats))
        else:
            loose.append(record)
    replies = gather(labelled, loose)
    used = {record.line for reply in replies for record in reply.records}
    loose = [record for record in loose if record.line not in used]
    lines += map(_from_reply, replies)
    lines += _sort_loose(loose, lines, table, stats)
    lines.sort(key=lambda line: line.number)
    return list(_leave_out_quotations(map(_leave_out_filler, lines)))


def _under_headings(table: Table) -> Iterator[tuple[Record, Header | None]]:
    """Each reply may bring its own headings, in its own order."""
    header = table.header
    for record in table.records:
        if all(_RULE.fullmatch(plain(cell)) for cell in record.cells):
            continue
        if table.header and record.line == table.header.line and read_header(record, is_first=True):
            header = table.header
        elif found := _new_header(record, header):
            header = found
        else:
            yield record, header


def _new_header(record: Record, header: Header | None) -> Header | None:
    cells = split(record.text, "|") if len(record.cells) == 1 else record.cells
    found = read_header(record._replace(cells=cells))
    if found and header and "name" in found.fields and found.fit >= header.fit:
        return found
    return None


def _is_surely_a_row(row: Line, header: Header) -> bool:
    return header.is_registry or row.count_stats() == 2


def _best_row(record: Record, header: Header, delimiter: str) -> Line:
    """A reply may part its cells differently from the headings."""
    row = _as_row(record, record.cells, header)
    if _is_surely_a_row(row, header):
        return row
    for other in DELIMITERS:
        if other != delimiter and other in record.text:
            refitted = _as_row(record, split(record.text, other), header)
            if refitted.count_stats() == 2 or (len(record.cells) == 1 and other in ("\t", "|")):
                return refitted
    return row


def _as_row(record: Record, texts: Sequence[str], header: Header) -> Line:
    cells = []
    for column, text in zip(header.columns, texts, strict=False):
        if not header.is_registry:  # whose names are exactly as they were entered
            text = unlisted(plain(text)) if column.field == "name" else plain(text)
        cells.append(Cell(column, unguarded(text)))
    row = Line(record.line, record.text, tuple(cells), Kind.ENTRY)
    if header.is_registry and _HOST_CHAMPION in (cell.text for cell in cells if cell.column.heading == "Status"):
        return row._replace(kind=Kind.TALK, why="The Champion of the Host is not in the draw.")
    if any(texts[len(header.columns) :]):
        return row._replace(kind=Kind.DOUBTFUL, why="It has more cells than there are headings.")
    if not header.is_registry and is_struck_out(row.cell("name")):
        return row._replace(kind=Kind.DOUBTFUL, why="It is struck out.")
    return row


def _is_row(row: Line, header: Header, delimiter: str) -> bool:
    if row.count_stats():
        return True
    if row.number < header.line:
        return False
    return len(row.cells) > 1 or (len(header.columns) > 1 and delimiter in (",", ";"))


def _sort_row(row: Line, stats: bool) -> Line:
    """A row without stats may be a forum's furniture, or a remark that has a comma."""
    if row.count_stats():
        return row
    name = row.cell("name")
    if _PROFILE.match(name) or name.lower() in _BUTTONS:
        return row._replace(kind=Kind.TALK, why="")
    is_alone = not any(cell.text for cell in row.cells if cell.column.field != "name")
    if is_alone and prose.is_talk(name) and not prose.knights_named(name) and stats:
        return row._replace(kind=Kind.TALK, why="")
    is_unheaded = row.cells[0].column.heading == "Column 1" and bool(row.cell("body"))
    if ": " in name or (is_alone and prose.is_talk(name)) or is_unheaded:
        return row._replace(kind=Kind.DOUBTFUL)
    return row


def _leave_out_filler(line: Line) -> Line:
    name = line.cell("name")
    label = name or next((cell.text for cell in line.cells if cell.text), "")
    if label.lower().removesuffix(":") in _SUMS:
        return line._replace(kind=Kind.TALK, why="It is a row of totals.")
    is_spare = not any(cell.text for cell in line.cells if cell.column.field not in ("", "armour_save"))
    has_name_column = any(cell.column.field == "name" for cell in line.cells)
    if (TEMPLATE.fullmatch(name) and not line.count_stats()) or (is_spare and has_name_column):
        return line._replace(kind=Kind.TALK, why="It is not filled in.")
    return line


def _without_columns(record: Record, texts: dict[str, str], kind: Kind) -> Line:
    cells = tuple(Cell(Column(FIELDS[field], field), text) for field, text in texts.items())
    if kind is Kind.ENTRY and is_struck_out(record.text):
        kind = Kind.DOUBTFUL
    return Line(record.line, record.text, cells, kind, has_columns=False)


def _from_prose(record: Record, row: Line | None, header: Header | None) -> Line | None:
    wording = prose.wording_of(record.text, beside_table=row is not None)
    if not wording:
        return None
    if header and record.line < header.line and not {"body", "handling"} <= wording.cells.keys():
        return None  # the host's instructions, such as "saves are between 2 and 6"
    looks_like_a_row = row and (row.count_stats() or sum(bool(cell.text) for cell in row.cells) > 2)
    if looks_like_a_row and not wording.is_clear:
        return None  # a row with a mistake in it, or whose columns the host has yet to name
    return _without_columns(record, wording.cells, Kind.ENTRY if wording.is_clear else Kind.DOUBTFUL)


def _from_reply(reply: Reply) -> Line:
    answers = [answer for answer in reply.answers if answer.text]
    columns = columns_of([answer.label for answer in answers])
    cells = tuple(Cell(column, answer.text) for column, answer in zip(columns, answers, strict=True))
    text = " · ".join(record.text.strip() for record in reply.records)
    line = Line(reply.records[0].line, text, cells, Kind.ENTRY)
    if is_struck_out(text):
        return line._replace(kind=Kind.DOUBTFUL, why="It is struck out.")
    if line.cell("name") or line.count_stats():
        return line
    return line._replace(kind=Kind.DOUBTFUL if is_number(line.cell("armour_save")) else Kind.TALK)


def _leave_out_quotations(lines: Iterable[Line]) -> Iterator[Line]:
    """A reply may quote an entry that was made above it."""
    entered = set()
    for line in lines:
        said = tuple(line.cell(field) for field in FIELDS)
        if said in entered and line.text.lstrip().lower().startswith((">", "[quote")):
            yield line._replace(kind=Kind.TALK, why="It quotes an entry above.")
        else:
            yield line
        if line.kind is Kind.ENTRY:
            entered.add(said)


def _sort_loose(records: list[Record], others: list[Line], table: Table, stats: bool) -> Iterator[Line]:
    """Lines with no cells and no stats: the entries of a list of names, and otherwise mostly chatter."""
    entered = [line for line in others if line.kind is Kind.ENTRY]
    is_list = len(table.header.columns) == 1 if table.header else not entered
    has_bullets = any(is_listed(record.text) for record in records)
    known = {folded(line.cell("name")) for line in entered}
    known |= {" ".join(name.split()[:2]) for name in known}
    known |= {folded(f"{line.cell('title')} {line.cell('name')}") for line in entered}
    for record in records:
        text = prose.bare(record.cells[0] if len(record.cells) == 1 else record.text).strip("| ")
        names_stranger = any(folded(knight) not in known for knight in prose.knights_named(text))
        is_above_table = not is_list and table.header and record.line < table.header.line
        if is_above_table or _PROFILE.match(text):
            kind = Kind.TALK
        elif is_list:
            kind = _kind_in_list(text, record, table.header, has_bullets=has_bullets)
        elif names_stranger or (not stats and prose.is_name(text) and folded(text) not in known):
            kind = Kind.DOUBTFUL
        else:
            kind = Kind.TALK
        yield _without_columns(record, {"name": unguarded(text)}, kind)


def _kind_in_list(text: str, record: Record, header: Header | None, *, has_bullets: bool) -> Kind:
    is_item = is_listed(record.text)
    if prose.is_talk(text) and not prose.is_name_after_all(text):
        return Kind.DOUBTFUL if is_item or prose.knights_named(text) else Kind.TALK
    if header and record.line < header.line:
        return Kind.DOUBTFUL
    if has_bullets and not is_item:
        return Kind.DOUBTFUL
    if prose.is_talk(text) and not (header or is_item):
        return Kind.DOUBTFUL
    is_short = len(text.split()) <= 4 and not re.search(r"[,;:|(\t]|\s[-–—&/]\s|\.$", text)
    return Kind.ENTRY if header or is_short or prose.is_name(text) else Kind.DOUBTFUL
