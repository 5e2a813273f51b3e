"""Cuts text into records, and finds the columns of the table among them, by its headings or else by its shape."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tilts.refusals import Invalid, TooLarge

from .headings import Column, columns_of, is_registry, topic_of
from .markup import numbered_lines, plain

LINES = 20_000
COLUMNS = 1_000
NUMBER = re.compile(r"\+?(\d{1,3})(?:[.,]0*)? ?\+?")
DELIMITERS = ("\t", "|", ";", ",", " - ", " – ", " / ", "  ")
_QUOTING = ("\t", ";", ",")
_PIPE = re.compile(r"(?<!\\)\|")
_ESSENTIAL = {"name", "body", "handling"}
_FORUM_ORDER = ("body", "handling", "armour_save", "notes")


class Record(NamedTuple):
    line: int
    text: str
    cells: Sequence[str]


class Header(NamedTuple):
    line: int  # 0 if the table has no headings
    columns: tuple[Column, ...]
    is_registry: bool = False

    @property
    def fields(self) -> set[str]:
        return {column.field for column in self.columns if column.field}

    @property
    def fit(self) -> tuple[int, bool, bool]:
        """How much it looks like a roster's, to compare with another."""
        return len(self.fields & _ESSENTIAL), len(self.fields) > 1, len(self.columns) > 1

    @property
    def is_complete(self) -> bool:
        return self.fields >= _ESSENTIAL


class Table(NamedTuple):
    records: list[Record]
    header: Header | None  # the first
    delimiter: str


def find_table(text: str) -> Table:
    lines = numbered_lines(text)
    if max(len(lines), text.count("\n")) > LINES:
        raise TooLarge(f"The roster has more than {LINES:,} lines.")
    tables = []
    misquoted = {}
    for delimiter in DELIMITERS:
        # A list of bare names is read as one column between tabs.
        if delimiter != "\t" and not any(delimiter in line for _, line in lines):
            continue
        records = [Record(number, line, split(line, delimiter)) for number, line in lines]
        if delimiter in _QUOTING and '"' in text:
            try:
                records = _csv_records(text, delimiter)
            except Invalid as fault:
                misquoted[delimiter] = fault
        header = _best_header(records)
        tables.append(Table(records, header, delimiter))
        if header and header.is_complete:
            break
    table = _best_table(tables)
    # Text with tabs is often copied from a web page, where quotation marks mean nothing.
    if table.delimiter in misquoted and table.delimiter != "\t":
        raise misquoted[table.delimiter]
    if any(len(record.cells) > COLUMNS and any(record.cells[COLUMNS:]) for record in table.records):
        raise TooLarge(f"The roster has more than {COLUMNS:,} columns.")
    return table


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        # A closing pipe leaves an empty cell, which tells "Sir Kay |" from chatter.
        cells = _PIPE.split(line.strip().lstrip("> ").removeprefix("|"))
        return [cell.replace("\\|", "|").strip() for cell in cells]
    cells = re.split(" {2,}", line.strip()) if delimiter == "  " else line.split(delimiter)
    return [cell.strip() for cell in cells]


def is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(NUMBER.fullmatch(cell) or NUMBER.fullmatch(plain(cell)))


def read_header(record: Record, *, is_first: bool = False) -> Header | None:
    cells = record.cells[:COLUMNS]
    if any(NUMBER.fullmatch(cell) for cell in cells):
        return None  # an entry, even for a knight called Knight
    if len(cells) == 1 and plain(cells[0]).endswith(":"):
        return None  # a reply's label
    topics = [topic for topic in map(topic_of, cells) if topic.name]
    fields = {topic.field for topic in topics}
    has_plain_name = any(topic.field == "name" and (topic.exact or is_first) for topic in topics)
    if has_plain_name or {"body", "handling"} <= fields or ("name" in fields and len(fields) > 1):
        return Header(record.line, columns_of(cells), is_registry(cells))
    return None


def _best_header(records: Sequence[Record]) -> Header | None:
    """The first of those that fit best, which passes over a title such as "Jousters"."""
    best = None
    for record in records:
        header = read_header(record, is_first=record is records[0])
        if header and (best is None or header.fit > best.fit) and _has_rows_below(header, record, records):
            best = header
            if best.is_complete:
                break
    return best


def _has_rows_below(header: Header, record: Record, records: Sequence[Record]) -> bool:
    """A sentence such as "Post your name, body and handling" has no rows of its own width below it."""
    if len(record.cells) == 1 or all(topic_of(column.heading).exact for column in header.columns if column.field):
        return True
    below = (each for each in records[:200] if each.line > record.line)
    has_stats = "body" in header.fields or "handling" in header.fields
    rows = (each for each in below if any(map(is_number, each.cells)) or not has_stats)
    return "|" in record.text or any(len(each.cells) == len(record.cells) for each in rows)


def _best_table(tables: list[Table]) -> Table:
    headed = max(tables, key=lambda table: table.header.fit if table.header else ())
    if headed.header and len(headed.header.columns) > 1:
        return headed
    shaped = max(tables, key=lambda table: len(_stat_places(table.records)))
    if places := _stat_places(shaped.records):
        [(usual_place, _)] = Counter(places).most_common(1)
        return shaped._replace(header=_by_shape(shaped.records, usual_place))
    return headed


def _stat_places(records: Iterable[Record]) -> list[int]:
    """For each record that has a text and then two numbers, where the numbers begin."""
    places = []
    for record in records:
        if len(record.cells) > 2:
            shape = "".join("9" if is_number(cell) else "a" for cell in record.cells[:COLUMNS])
            if "a99" in shape:
                places.append(shape.index("a99") + 1)
    return places


def _by_shape(records: Sequence[Record], first_stat: int) -> Header:
    """Rows without headings are in the forum's order. Of two texts, neither is guessed to be the name."""
    rows = [record.cells[:COLUMNS] for record in records if _stat_places([record]) == [first_stat]]
    texts = {place for cells in rows for place in range(first_stat) if cells[place] and not is_number(cells[place])}
    fields = dict(enumerate(_FORUM_ORDER, first_stat))
    if len(texts) == 1:
        fields[texts.pop()] = "name"
    columns = (Column(f"Column {place + 1}", fields.get(place, "")) for place in range(max(map(len, rows))))
    return Header(0, tuple(columns))


def _csv_records(text: str, delimiter: str) -> list[Record]:
    # Strict, or a stray quotation mark would swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    written = text.split("\n")
    records = []
    line = 1
    try:
        for cells in reader:
            if cells:
                whole = " ".join(written[line - 1 : reader.line_num])
                records.append(Record(line, whole, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise Invalid(f"Row {line} has a cell that is far too long, or a quotation mark out of place.") from None
    return records
