"""A sign-up table as entries, with every problem marked by row and column."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from tilts.refusals import Invalid, TooLarge
from tilts.rules.knights import ENTRY_LIMIT, PLATE, SAVES, STATS
from tilts.rules.names import NAME_LENGTH, folded, tidy

from .cells import unguarded
from .tables import HEADINGS, Header, Record, Table, find_table, read_header
from .text import MEGABYTE, check_size, quoted

ROSTER_SIZE = MEGABYTE
LENGTHS = {"name": NAME_LENGTH, "title": 40, "house": 60, "dedication": 140, "notes": 500}
_RANGES = {"body": STATS, "handling": STATS, "armour_save": SAVES}

_NUMBER = re.compile(r"\+?(\d{1,3})(?:[.,]0*)? ?\+?")
_RULE = re.compile(r"[-:=+_—–|\s]*|```\w*")  # a ruled line, or a Markdown fence
_SUMS = {"total", "totals", "grand total", "sum", "average"}
_TEMPLATE = re.compile(r"[\W_]*insert\b.{0,80}\bhere(?![a-z]).*", re.IGNORECASE)
_BUTTONS = {"reply", "quote", "report", "like", "share", "edit", "permalink"}
# "Sir Kay 4 3 4+" or "Body: 4": meant as an entry, though not laid out as one.
_LOOSE_STATS = re.compile(
    r"^\D+[\s,;]\d\d?[\s,;/-]{1,4}\d\d?(?:$|[,;\t]|[\s/-]{1,4}\d(?:\+|\s|$))|\b(?:body|handling)(?: score)? ?[:=] ?\d",
    re.IGNORECASE,
)


class Problem(NamedTuple):
    line: int
    column: str  # a field of Row
    message: str

    def __str__(self) -> str:
        return f"Row {self.line}, {HEADINGS[self.column]}: {self.message}"


class Row(NamedTuple):
    """A field with a problem is empty or None; `cells` has every field as it was typed."""

    line: int
    name: str
    title: str
    house: str
    dedication: str
    body: int | None
    handling: int | None
    armour_save: int | None
    notes: str
    problems: tuple[Problem, ...]
    cells: Mapping[str, str]


class Roster(NamedTuple):
    rows: tuple[Row, ...]
    skipped: tuple[int, ...] = ()  # the lines taken for chatter, so that a preview can say so

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(problem for row in self.rows for problem in row.problems)


def read_roster(data: bytes | str, *, stats: bool = True, taken: Collection[tuple[str, str]] = ()) -> Roster:
    """`taken` holds the folded name and folded house of each jouster who is already entered."""
    check_size(data, ROSTER_SIZE, "roster")
    needed = ("name", "body", "handling") if stats else ("name",)
    table = find_table(data, needed)
    rows, skipped = [], []
    for record, header in _under_headings(table):
        cells = _by_field(record, header)
        if _is_unfilled(cells) and len(record.cells) > 1:
            continue
        if cells["name"].lower().removesuffix(":") in _SUMS:
            skipped.append(record.line)
        elif _is_entry(record, cells, table, stats):
            rows.append(_row(record, header, cells, needed))
        elif _LOOSE_STATS.search(text := " ".join(record.cells).strip()):
            rows.append(_loose_row(record.line, text))
        else:
            skipped.append(record.line)
        if len(rows) > ENTRY_LIMIT:
            raise TooLarge(f"The roster has more than {ENTRY_LIMIT} entries.")
    if not rows:
        raise Invalid("The roster has headings but no entries.")
    return Roster(tuple(_with_namesakes(rows, set(taken))), tuple(skipped))


def _under_headings(table: Table) -> Iterator[tuple[Record, Header]]:
    """Each reply may bring its own headings, in its own order."""
    header = table.header
    for record in table.records:
        if all(_RULE.fullmatch(cell) for cell in record.cells):
            continue
        found = read_header(record)
        if found and (found.fields == header.fields or len(set(found.fields) - {""}) > 1):
            header = _unambiguous(found)
        else:
            yield record, header


def _unambiguous(header: Header) -> Header:
    for field in HEADINGS:
        if field != "notes" and header.fields.count(field) > 1:
            raise Invalid(f"Row {header.line} has two headings for {HEADINGS[field]}. Rename or remove one.")
    return header


def _by_field(record: Record, header: Header) -> dict[str, str]:
    parts = defaultdict(list)
    for field, cell in zip(header.fields, record.cells, strict=False):
        if field and cell.strip():
            parts[field].append(unguarded(cell.strip()))
    return {field: "; ".join(parts[field]) for field in HEADINGS}


def _is_unfilled(cells: Mapping[str, str]) -> bool:
    """The template row, or a spare one. Either may have the usual save written in."""
    if _TEMPLATE.fullmatch(cells["name"]):
        return not _has_stats(cells)
    return not any(text for field, text in cells.items() if field != "armour_save")


def _has_stats(cells: Mapping[str, str]) -> bool:
    return any(_NUMBER.fullmatch(cells[field]) for field in ("body", "handling"))


def _is_entry(record: Record, cells: Mapping[str, str], table: Table, stats: bool) -> bool:
    """When in doubt it is: a problem on the preview costs less than a jouster left out."""
    if _has_stats(cells):
        return True
    if record.line < table.header.line or _is_unfilled(cells):
        return False
    if table.delimiter == "|":
        return len(record.cells) > 1 and _BUTTONS.isdisjoint(cell.strip().lower() for cell in record.cells)
    return len(record.cells) > 1 or not (stats and table.delimiter == "\t")


def _row(record: Record, header: Header, cells: Mapping[str, str], needed: Collection[str]) -> Row:
    texts: dict[str, str] = dict.fromkeys(LENGTHS, "")
    numbers: dict[str, int | None] = dict.fromkeys(_RANGES)
    problems = []
    for field, typed in cells.items():
        text = "" if _TEMPLATE.fullmatch(typed) else typed
        try:
            if field in texts:
                texts[field] = _text(field, text)
            else:
                numbers[field] = _number(field, text)
            if field in needed and not (texts.get(field) or numbers.get(field)):
                raise ValueError("This must be filled in.")
        except ValueError as error:
            problems.append(Problem(record.line, field, str(error)))
    if extra := next((cell.strip() for cell in record.cells[len(header.fields) :] if cell.strip()), ""):
        last = [field for field in header.fields if field][-1]
        problems.append(Problem(record.line, last, f"The row has more cells than headings, from {quoted(extra)} on."))
    name, title, house, dedication, notes = texts.values()
    body, handling, save = numbers.values()
    return Row(record.line, name, title, house, dedication, body, handling, save, notes, tuple(problems), cells)


def _loose_row(line: int, text: str) -> Row:
    problem = Problem(line, "name", f"{quoted(text)} looks like an entry, but is not in the table's columns.")
    return Row(line, "", "", "", "", None, None, None, "", (problem,), {**dict.fromkeys(HEADINGS, ""), "name": text})


def _text(field: str, typed: str) -> str:
    text = tidy(" ".join(typed.split()) if field in ("notes", "dedication") else typed)  # prose may wrap in its cell
    if len(text) > LENGTHS[field]:
        raise ValueError(f"This has {len(text)} characters; the most is {LENGTHS[field]}.")
    if field == "name" and len(text) < 3 and text.isdecimal():
        raise ValueError(f"{quoted(text)} is a number, so the name is missing or the columns have slipped.")
    return text


def _number(field: str, typed: str) -> int | None:
    allowed = _RANGES[field]
    if not typed:
        return PLATE if field == "armour_save" else None
    match = _NUMBER.fullmatch(folded(tidy(typed)))
    if not match or int(match[1]) not in allowed:
        raise ValueError(f"{quoted(typed)} is not a whole number from {allowed[0]} to {allowed[-1]}.")
    return int(match[1])


def _with_namesakes(rows: list[Row], taken: Collection[tuple[str, str]]) -> Iterator[Row]:
    keys = [(folded(row.name), folded(row.house)) for row in rows]
    lines = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        lines[key].append(row.line)
    for key, row in zip(keys, rows, strict=True):
        other = next((line for line in lines[key] if line != row.line), None)
        if row.name and (other or key in taken):
            where = "already entered" if key in taken else f"also in row {other}"
            message = f"{quoted(row.name)} is {where}. If they are true namesakes, a house tells them apart."
            row = row._replace(problems=(Problem(row.line, "name", message), *row.problems))
        yield row
