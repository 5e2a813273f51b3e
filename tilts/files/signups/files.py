"""A file of sign-ups as the text that the host could have pasted, so that both are read and mended alike."""

import csv
import io

from tilts.files.text import MEGABYTE, as_text, check_size, quoted
from tilts.files.xlsx_reader import read_workbook
from tilts.refusals import Invalid

from .tables import find_table

ROSTER_SIZE = MEGABYTE
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def as_pasted(data: bytes | str) -> str:
    check_size(data, ROSTER_SIZE, "roster")
    if isinstance(data, bytes) and data.startswith(_OLD_OFFICE):
        raise Invalid("Old xls files and files with a password cannot be read. Save it as plain xlsx, ods or CSV.")
    if isinstance(data, bytes) and data.startswith(_ZIP):
        return _best_sheet(data)
    return as_text(data)


def _best_sheet(data: bytes) -> str:
    sheets = {name: _with_tabs(rows) for name, rows in read_workbook(data).items()}
    check_size("".join(sheets.values()), 4 * ROSTER_SIZE, "text of the spreadsheet")
    fits = {name: _fit(text) for name, text in sheets.items() if text}
    best = max(fits.values(), default=())
    rivals = [name for name, fit in fits.items() if fit == best]
    if len(rivals) > 1:
        first, second = map(quoted, rivals[:2])
        raise Invalid(f"The sheets {first} and {second} both hold a roster. Hide or delete one.")
    return sheets[rivals[0]] if rivals else ""


def _fit(text: str) -> tuple[int, ...]:
    header = find_table(text).header
    return (header.line > 0, *header.fit) if header else ()


def _with_tabs(rows: list[list[str]]) -> str:
    """One line for each row, so that they keep their numbers."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        writer.writerow([" ".join(cell.splitlines()) for cell in row] if any(row) else [])
    return text.getvalue().rstrip("\n")
