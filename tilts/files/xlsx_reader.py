"""The cells of an xlsx or ods file.

calamine lays a sheet out as one full rectangle, and running out of memory there ends the process. Its own limit lets
a kilobyte ask for gigabytes, so the file is measured first.
"""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tilts.refusals import Invalid, TooLarge

from .text import MEGABYTE

UNPACKED_SIZE = 8 * MEGABYTE
CELLS = 500_000
_LETTERS = 100_000_000  # cells can share or repeat a text, and each gets a copy
_PARTS = (".xml", ".rels", "mimetype")
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,10})")
_ODS_CELLS = ("table-cell", "covered-table-cell")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError)


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, from its first, by the sheet's name."""
    try:
        with CalamineWorkbook.from_filelike(_measured(data)) as book:
            return {
                sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            }
    except (CalamineError, expat.ExpatError, LookupError, ValueError, *_ZIP_FAULTS):
        raise Invalid("The file is damaged, or is not an xlsx or ods spreadsheet.") from None


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    return [[_as_typed(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]


def _as_typed(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value  # left blank, a broken formula would pass for the usual save
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _measured(data: bytes) -> io.BytesIO:
    """A copy that holds only what was measured, whatever else the archive claims or hides."""
    copy = io.BytesIO()
    survey = _Survey()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        parts = {part.filename: part for part in packed.infolist() if part.filename.endswith(_PARTS)}
        if sum(part.file_size for part in parts.values()) > UNPACKED_SIZE:
            raise TooLarge(f"The spreadsheet is larger than {UNPACKED_SIZE // MEGABYTE} MB when unpacked.")
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("no spreadsheet is packed this way")
            with packed.open(part) as file:
                content = file.read(part.file_size)
            if b"<" in content:
                survey.read(content)
            unpacked.writestr(name, content)
    copy.seek(0)
    return copy


class _Survey:
    """Follows the XML of either format, to find how far the cells that hold something reach."""

    def __init__(self) -> None:
        self.earlier = 0  # the area of the sheets before this one
        self.height = self.width = 0
        self.row = self.column = 0  # the far corner of the current cell
        self.rows = self.columns = 1  # how often it repeats
        self.unfilled = False  # in a cell that has shown no content yet
        self.filled = 0  # how many cells hold something
        self.letters = self.longest = 0  # of the current text, and of any so far

    def read(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = lambda text: self._write(len(text))
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(xml, True)

    def _refuse_entity(self, *declaration: object) -> None:
        raise ValueError("no spreadsheet declares entities")

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if self.unfilled:
            self._fill()
        if name in ("sheetData", "table"):
            self.earlier += self.height * self.width
            self.height = self.width = self.row = 0
        elif name in ("row", "table-row"):
            self.rows = _count(attributes, "table:number-rows-repeated")
            self.row = _count(attributes, "r") if "r" in attributes else self.row + self.rows
            self.column = 0
        elif name == "c" or name in _ODS_CELLS:
            self._enter_cell(attributes)
        elif name == "si":
            self.letters = 0
        elif name == "s":
            self._write(_count(attributes, "text:c"))
        elif name == "sst" and _count(attributes, "uniqueCount") > CELLS:
            raise _too_wide()

    def _close(self, tag: str) -> None:
        self.unfilled = False

    def _enter_cell(self, attributes: dict[str, str]) -> None:
        self.columns = _count(attributes, "table:number-columns-repeated")
        self.column += self.columns
        if "r" in attributes:
            self.row, self.column = _place(attributes["r"])
        self.unfilled = True
        self.letters = 0
        if values := [text for key, text in attributes.items() if "value" in key or "formula" in key]:
            self._fill()
            self._write(sum(map(len, values)))

    def _fill(self) -> None:
        self.unfilled = False
        self.filled += self.rows * self.columns
        self.height = max(self.height, self.row)
        self.width = max(self.width, self.column)
        if self.earlier + self.height * self.width > CELLS:
            raise _too_wide()
        self._write(0)

    def _write(self, letters: int) -> None:
        self.letters += letters
        self.longest = max(self.longest, self.letters)
        if self.longest * self.filled > _LETTERS:
            raise TooLarge("The spreadsheet holds too much text. Copy the roster alone into a new file.")


def _count(attributes: dict[str, str], key: str) -> int:
    count = int(attributes.get(key, 1))
    if count < 0:
        raise ValueError("a negative count")
    return count


def _place(address: str) -> tuple[int, int]:
    if not (match := _ADDRESS.fullmatch(address.upper())):
        raise ValueError("not a cell's address")
    return int(match[2]), sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(match[1])))


def _too_wide() -> TooLarge:
    return TooLarge(f"The spreadsheet spans more than {CELLS:,} cells. Copy the roster alone into a new file.")
