"""Sign-ups as entries, with the host's mends made and every problem marked by row and column.

A mend is a key and a text. Keys are made from what a line or a heading says rather than from its place, so that mends
outlast an edit elsewhere in the text.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tilts.fields.limits import LENGTHS, RANGES
from tilts.refusals import Invalid, TooLarge
from tilts.rules import arms
from tilts.rules.knights import ENTRY_LIMIT, PLATE
from tilts.rules.names import folded, tidy

from .signups.files import as_pasted
from .signups.headings import FIELDS, Column
from .signups.lines import TEMPLATE, Kind, Line, sort_lines
from .signups.tables import NUMBER, find_table
from .text import quoted

_PROBLEMS_SHOWN = 50


class Problem(NamedTuple):
    line: int
    column: str  # one of FIELDS
    message: str

    def __str__(self) -> str:
        return f"Row {self.line}, {FIELDS[self.column]}: {self.message}"


class Row(NamedTuple):
    """A field with a problem is empty or None; `cells` has every field as it was typed."""

    key: str  # mended with "in" or "out"; a cell's key is this, a dot and its field
    line: int
    problems: tuple[Problem, ...]
    cells: Mapping[str, str]
    name: str = ""
    title: str = ""
    house: str = ""
    dedication: str = ""
    body: int | None = None
    handling: int | None = None
    armour_save: int | None = None
    notes: str = ""
    arms: str = ""


class LeftOut(NamedTuple):
    key: str
    line: int
    text: str
    doubtful: bool
    why: str


class Choice(NamedTuple):
    """What a column was taken for."""

    key: str  # mended with a field, or ""
    heading: str
    field: str
    example: str


class Roster(NamedTuple):
    rows: tuple[Row, ...]
    left_out: tuple[LeftOut, ...]
    columns: tuple[Choice, ...]
    faults: tuple[str, ...]  # of the table as a whole

    @property
    def problems(self) -> tuple[Problem, ...]:
        found = [problem for row in self.rows for problem in row.problems]
        for each in self.left_out:
            if each.doubtful:
                why = each.why or "Put it in the table's columns, or remove it."
                found.append(Problem(each.line, "name", f"{quoted(each.text)} may be an entry. {why}"))
        return tuple(sorted(found, key=lambda problem: problem.line))

    def require_table(self) -> None:
        if self.faults:
            raise Invalid(" ".join(self.faults))

    def require_sound(self, heading: str, separator: str) -> None:
        self.require_table()
        if problems := self.problems:
            told = [heading, *map(str, problems[:_PROBLEMS_SHOWN])]
            if len(problems) > _PROBLEMS_SHOWN:
                told.append(f"And {len(problems) - _PROBLEMS_SHOWN} more.")
            raise Invalid(separator.join(told))


def read_roster(
    data: bytes | str,
    *,
    stats: bool = True,
    taken: Collection[tuple[str, str]] = (),
    mends: Mapping[str, str] | None = None,
    carried: Mapping[str, Mapping[str, Any]] | None = None,
) -> Roster:
    """`taken` holds the folded name and folded house of each jouster who is already entered.

    `carried` holds, by a row's key, what a returning knight has for the cells that the row leaves blank.
    """
    mends = mends or {}
    carried = carried or {}
    needed = ("name", "body", "handling") if stats else ("name",)
    lines = sort_lines(find_table(as_pasted(data)), stats=stats)
    entered: dict[str, Line] = {}
    left_out = []
    for key, line in _keyed(lines):
        kind = {"in": Kind.ENTRY, "out": Kind.TALK}.get(mends.get(key, ""), line.kind)
        if kind is Kind.ENTRY:
            entered[key] = line
        else:
            left_out.append(LeftOut(key, line.number, line.text.strip(), kind is Kind.DOUBTFUL, line.why))
    if len(entered) > ENTRY_LIMIT:
        raise TooLarge(f"The roster has more than {ENTRY_LIMIT} entries.")
    choices = _choices(entered.values(), mends)
    rows = [
        _row(key, line.number, _cells(key, line, choices, mends), needed, carried.get(key, {}))
        for key, line in entered.items()
    ]
    faults = [*_doubled_columns(entered.values(), choices), *_missing_columns(rows, choices, needed)]
    if not rows and not any(each.doubtful for each in left_out):
        faults.append(f"The roster has no entries. Each needs: {_listed(needed)}.")
    return Roster(tuple(_mark_namesakes(rows, set(taken))), tuple(left_out), tuple(choices.values()), tuple(faults))


def _key(*parts: object) -> str:
    return hashlib.blake2s(ascii(parts).encode(), digest_size=6).hexdigest()


def _keyed(lines: Sequence[Line]) -> Iterator[tuple[str, Line]]:
    seen: Counter[str] = Counter()
    for line in lines:
        seen[line.text] += 1
        yield _key(line.text, seen[line.text]), line


def _choices(lines: Collection[Line], mends: Mapping[str, str]) -> dict[Column, Choice]:
    examples: dict[Column, str] = {}
    for line in lines:
        if line.has_columns:
            for cell in line.cells:
                examples[cell.column] = examples.get(cell.column) or cell.text
    keys = {column: _key(column) for column in examples}
    chosen = {column: mends[key] for column, key in keys.items() if mends.get(key) in ("", *FIELDS)}
    # The host's choice for a field takes the place of our guess at it.
    displaced = set(chosen.values()) - {"notes"}
    choices = {}
    for column, example in examples.items():
        field = chosen.get(column, "" if column.field in displaced else column.field)
        if example or field:
            choices[column] = Choice(keys[column], column.heading, field, example)
    return choices


def _field(column: Column, line: Line, choices: Mapping[Column, Choice]) -> str:
    if not line.has_columns:
        return column.field
    return choices[column].field if column in choices else ""


def _cells(key: str, line: Line, choices: Mapping[Column, Choice], mends: Mapping[str, str]) -> dict[str, str]:
    parts = defaultdict(list)
    for cell in sorted(line.cells, key=lambda cell: cell.column.is_part):  # a last name comes last
        if cell.text:
            parts[_field(cell.column, line, choices)].append(cell.text)
    cells = {}
    for field in FIELDS:
        joint = "; " if field == "notes" else " "
        cells[field] = mends.get(f"{key}.{field}", joint.join(parts[field])).strip()
    return cells


def _doubled_columns(lines: Collection[Line], choices: Mapping[Column, Choice]) -> Iterator[str]:
    """Columns that claim the same field by their headings. The host may join any on purpose."""
    doubled: dict[str, list[str]] = {}
    for line in lines:
        claims = defaultdict(list)
        for column, _ in line.cells:
            if column.field and not column.is_part and _field(column, line, choices) == column.field:
                claims[column.field].append(column.heading)
        doubled |= {field: headings for field, headings in claims.items() if len(headings) > 1}
    for field, (first, second, *_) in doubled.items():
        yield f"There are two headings for {FIELDS[field]}: {quoted(first)} and {quoted(second)}. Keep only one."


def _missing_columns(rows: Sequence[Row], choices: Mapping[Column, Choice], needed: Sequence[str]) -> Iterator[str]:
    given = {choice.field for choice in choices.values()}
    given |= {field for field in needed if any(row.cells[field] or getattr(row, field) for row in rows)}
    lacking = [field for field in needed if field not in given]
    if rows and lacking:
        yield f"No column was found for: {_listed(lacking)}."


def _listed(fields: Sequence[str]) -> str:
    return ", ".join(FIELDS[field] for field in fields)


def _row(key: str, line: int, cells: Mapping[str, str], needed: Collection[str], carried: Mapping[str, Any]) -> Row:
    values: dict[str, Any] = {}
    problems = []
    for field, typed in cells.items():
        text = "" if TEMPLATE.fullmatch(typed) else typed
        try:
            if not text and field in carried:
                values[field] = carried[field]
            elif field in LENGTHS:
                values[field] = _text(field, text)
            else:
                values[field] = _number(field, text)
            if field in needed and not values[field]:
                raise ValueError("This must be filled in.")
        except (ValueError, Invalid) as error:
            problems.append(Problem(line, field, str(error)))
    return Row(key, line, tuple(problems), cells, **values)


def _text(field: str, typed: str) -> str:
    if not typed:
        return ""
    text = tidy(" ".join(typed.split()) if field in ("notes", "dedication") else typed)  # prose may wrap in its cell
    if len(text) > LENGTHS[field]:
        raise ValueError(f"This has {len(text)} characters; the most is {LENGTHS[field]}.")
    if field == "name" and len(text) < 3 and text.isdecimal():
        raise ValueError(f"{quoted(text)} is a number, so the name is missing or the columns have slipped.")
    return arms.parse(text).code if field == "arms" else text


def _number(field: str, typed: str) -> int | None:
    allowed = RANGES[field]
    if not typed:
        return PLATE if field == "armour_save" else None
    match = NUMBER.fullmatch(folded(tidy(typed)))
    if not match or int(match[1]) not in allowed:
        raise ValueError(f"{quoted(typed)} is not a whole number from {allowed[0]} to {allowed[-1]}.")
    if field != "armour_save" and typed.endswith("+"):
        raise ValueError(f"{quoted(typed)} is a save, so a stat is missing or the columns have slipped.")
    return int(match[1])


def _mark_namesakes(rows: list[Row], taken: Collection[tuple[str, str]]) -> Iterator[Row]:
    identities = [(folded(row.name), folded(row.house)) for row in rows]
    bearers = defaultdict(list)
    for identity, row in zip(identities, rows, strict=True):
        bearers[identity].append(row)
    for identity, row in zip(identities, rows, strict=True):
        other = next((each.line for each in bearers[identity] if each is not row), None)
        if row.name and (other or identity in taken):
            where = "already entered" if identity in taken else f"also in row {other}"
            message = f"{quoted(row.name)} is {where}. If they are true namesakes, a house tells them apart."
            row = row._replace(problems=(Problem(row.line, "name", message), *row.problems))
        yield row
