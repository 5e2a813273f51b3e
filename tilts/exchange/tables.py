"""Finds the sign-up table in a forum thread, a delimited file or a spreadsheet, by its headings."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tilts.refusals import Invalid, TooLarge
from tilts.rules.names import folded

from .text import as_text, quoted
from .workbooks import read_workbook

LINES = 20_000
HEADINGS = {
    "name": "Name",
    "title": "Title",
    "house": "House",
    "dedication": "Dedication",
    "body": "Body",
    "handling": "Handling",
    "armour_save": "Armour Save",
    "notes": "Notes",
}
_WHO = "(?:jouster|knight|rider|character|char|entrant|contestant|competitor|participant)s?"
_SPELLINGS = {
    "name": f"{_WHO}|(?:full)?names?(?:of(?:the|your)?{_WHO})?",
    "title": "titles?|honorific",
    "house": "(?:noble)?house(?:hold|name)?",
    "dedication": "dedications?|dedicatedto",
    "body": "body(?:wounds)?|bod",
    "handling": "(?:animal|horse)?handling",
    "armour_save": "armou?r(?:save|sv)?|save|sv",
    "notes": "(?:knightly)?(?:(?:virtue|favou?r)s?(?:or|and)?){1,2}",
    "remarks": "notes?|comments?|remarks?",
}
_HEADING = re.compile(
    f"(?:your)?(?:{_WHO})?(?:{'|'.join(f'(?P<{field}>{words})' for field, words in _SPELLINGS.items())})"
    "(?:score|stat|value|rating)?"
)
_ASIDES = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]")  # "(without focus)", BBCode, Markdown and spaces
_LONGEST_HEADING = 100
_PIPE = re.compile(r"(?<!\\)\|")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Record(NamedTuple):
    line: int
    cells: Sequence[str]


class Header(NamedTuple):
    line: int
    fields: tuple[str, ...]  # one for each cell; "" for a column that is not ours


class Table(NamedTuple):
    records: list[Record]
    header: Header  # the first
    delimiter: str = ""  # none in a spreadsheet


def find_table(data: bytes | str, needed: Collection[str]) -> Table:
    if isinstance(data, bytes) and data.startswith(_OLD_OFFICE):
        raise Invalid("Old xls files and files with a password cannot be read. Save it as plain xlsx, ods or CSV.")
    if isinstance(data, bytes) and data.startswith(_ZIP):
        return _in_workbook(data, needed)
    return _in_text(as_text(data), needed)


def read_header(record: Record) -> Header | None:
    """The row as headings, if one of them is for the jouster's name."""
    if any(cell.strip()[:1].isdigit() and len(cell.strip()) < 4 for cell in record.cells):
        return None  # an entry, even for a knight called Knight
    fields = tuple(map(_field, record.cells))
    if "name" not in fields:
        return None
    remarks = "" if "notes" in fields else "notes"  # beside Virtues or Favours, they are the host's own
    return Header(record.line, tuple(remarks if field == "remarks" else field for field in fields))


def _field(cell: str) -> str:
    match = 0 < len(cell := cell.strip()) <= _LONGEST_HEADING and _HEADING.fullmatch(_ASIDES.sub("", folded(cell)))
    return (match and match.lastgroup) or ""


def _first_header(records: list[Record], needed: Collection[str]) -> Header | None:
    """The first of those that fit best, which passes over a title such as "Jousters"."""
    headers = (header for record in records if (header := read_header(record)))
    return max(headers, key=lambda header: _fit(header, needed), default=None)


def _fit(header: Header, needed: Collection[str]) -> tuple[int, bool, bool]:
    found = set(header.fields) - {""}
    return len(found.intersection(needed)), len(found) > 1, len(header.fields) > 1


def _best(tables: list[Table], needed: Collection[str]) -> Table:
    if not tables:
        raise Invalid(f"No row of headings was found. The table needs: {_listed(needed)}.")
    table = max(tables, key=lambda table: _fit(table.header, needed))
    if missing := [field for field in needed if field not in table.header.fields]:
        raise Invalid(f"The headings in row {table.header.line} lack a column for: {_listed(missing)}.")
    return table


def _listed(fields: Collection[str]) -> str:
    return ", ".join(HEADINGS[field] for field in fields)


def _in_workbook(data: bytes, needed: Collection[str]) -> Table:
    tables = {}
    for name, rows in read_workbook(data).items():
        records = [Record(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
        if header := _first_header(records, needed):
            tables[name] = Table(records, header)
    best = _best(list(tables.values()), needed)
    rivals = [name for name, table in tables.items() if _fit(table.header, needed) == _fit(best.header, needed)]
    if len(rivals) > 1:
        raise Invalid(f"The sheets {quoted(rivals[0])} and {quoted(rivals[1])} both hold a roster. Hide or delete one.")
    return best


def _in_text(text: str, needed: Collection[str]) -> Table:
    if text.count("\n") > LINES:
        raise TooLarge(f"The roster has more than {LINES:,} lines.")
    tables = []
    for delimiter in "\t|;,":
        if delimiter == "\t" or delimiter in text:  # a list of bare names is read as one column between tabs
            records = _split(text, delimiter)
            if header := _first_header(records, needed):
                tables.append(Table(records, header, delimiter))
    table = _best(tables, needed)
    if table.delimiter == "|":
        return table
    records = _unquoted(text, table)
    return Table(records, _first_header(records, needed) or table.header, table.delimiter)


def _split(text: str, delimiter: str) -> list[Record]:
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    return [Record(number, _piped(line) if delimiter == "|" else line.split(delimiter)) for number, line in lines]


def _piped(line: str) -> list[str]:
    """A closing pipe leaves an empty cell, which tells "Sir Kay |" from chatter."""
    cells = _PIPE.split(line.strip().lstrip("> ").removeprefix("|"))
    return [cell.replace("\\|", "|") for cell in cells]


def _unquoted(text: str, table: Table) -> list[Record]:
    # Strict, or a stray quotation mark would swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=table.delimiter, skipinitialspace=True, strict=True)
    records, line = [], 1
    try:
        for cells in reader:
            records.append(Record(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        if table.delimiter == "\t":  # copied from a web page, where quotation marks mean nothing
            return table.records
        raise Invalid(f"Row {line} has a cell that is far too long, or a quotation mark out of place.") from None
    return records
