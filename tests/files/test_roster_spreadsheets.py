import io
import random
import re
import zipfile

import pytest

from tilts.files.roster import read_roster
from tilts.files.xlsx_reader import UNPACKED_SIZE
from tilts.refusals import Invalid, Refusal, TooLarge

ROWS = [["Spring tourney"], [], ["Name", "Body", "Handling", "Save"], ["Jürgen", 4.0, "3", "5+"], ["武田", 5, 2]]
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def packed(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def xlsx(more="", states=("visible",), strings="<sst/>"):
    def cell(address, value):
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{address}"><v>{value}</v></c>'

    def cells(line, row):
        return "".join(cell(f"{column}{line}", value) for column, value in zip("BCDE", row, strict=False))

    rows = "".join(f'<row r="{line}">{cells(line, row)}</row>' for line, row in enumerate(ROWS, 1))
    sheets = "".join(
        f'<sheet name="S{n}" sheetId="{n}" state="{state}" r:id="r{n}"/>' for n, state in enumerate(states)
    )
    links = "".join(
        f'<Relationship Id="r{n}" Type="{OFFICE}/worksheet" Target="worksheets/{n}.xml"/>' for n in range(len(states))
    )
    book = f'<Relationship Id="r" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
    sheet = f'<worksheet><dimension ref="A1:E5"/><sheetData>{rows}{more}</sheetData></worksheet>'
    return {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/sharedStrings.xml": strings,
        **{f"xl/worksheets/{n}.xml": sheet for n in range(len(states))},
    }


def ods_row(*values, rows=1, columns=1):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        opening = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type={kind}>'
        return f"{opening}<text:p>{value}</text:p></table:table-cell>"

    cells = "".join(map(cell, values)) + '<table:table-cell table:number-columns-repeated="16000"/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def ods(more=""):
    table = f'<table:table table:name="S">{"".join(ods_row(*row) for row in ROWS)}{more}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{body}</office:document-content>",
    }


READABLE = {
    "xlsx": xlsx(),
    "a far cell with only a style": xlsx('<row r="1048576"><c r="XFD1048576" s="0"/></row>'),
    "a hidden sheet": xlsx(states=("hidden", "visible")),
    "ods": ods(),
    "empty rows to the end": ods(ods_row(rows=1_048_000)),
}
TOO_LARGE = {
    "unpacked": xlsx(" " * UNPACKED_SIZE),
    "a far cell": xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "a far row": xlsx('<row r="1048576"><c><v>1</v></c></row>'),
    "many sheets": xlsx('<row><c r="Z10000"><v>1</v></c></row>', states=("visible",) * 3),
    "promised strings": xlsx(strings='<sst uniqueCount="99999999999"/>'),
    "a shared text": xlsx(
        "<row>" + '<c t="s"><v>0</v></c>' * 2000 + "</row>", strings=f"<sst><si><t>{'x' * 100_000}</t></si></sst>"
    ),
    "repeated rows": ods(ods_row(1, rows=10**9)),
    "repeated columns": ods(ods_row(1, columns=10**9)),
    "a cell after a gap": ods(ods_row(rows=10**6) + ods_row(1)),
    "repeated spaces": ods(ods_row('<text:s text:c="2000000000"/>')),
}


@pytest.mark.parametrize("kind", READABLE)
def test_a_spreadsheet_gives_its_entries_by_row(kind):
    rows = read_roster(packed(READABLE[kind])).rows
    assert [(row.line, row.name, row.body, row.handling, row.armour_save, row.problems) for row in rows] == [
        (4, "Jürgen", 4, 3, 5, ()),
        (5, "武田", 5, 2, 4, ()),
    ]


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_small_file_cannot_ask_for_vast_memory(kind):
    with pytest.raises(TooLarge, match="The spreadsheet"):
        read_roster(packed(TOO_LARGE[kind]))


def test_a_broken_formula_is_not_a_blank_save():
    [problem] = read_roster(packed(xlsx('<row r="5"><c r="E5" t="e"><v>#REF!</v></c></row>'))).problems
    assert str(problem).startswith("Row 5, Armour Save: '#REF!'")


def test_two_rosters_in_one_file_are_not_guessed_between():
    with pytest.raises(Invalid, match="'S0' and 'S1'"):
        read_roster(packed(xlsx(states=("visible", "visible"))))


@pytest.mark.parametrize("data", [packed(xlsx())[:200], packed({"letter.xml": "<a/>"})], ids=["cut short", "other"])
def test_any_other_archive_is_refused(data):
    with pytest.raises(Invalid, match="damaged, or is not"):
        read_roster(data)


def mangled(chance):
    parts = chance.choice([xlsx, ods])()
    name = chance.choice([*parts, *[list(parts)[-1]] * 9])
    pieces = re.split(r'("[^"]*")', parts[name] + '""')
    junk = ["", "0", "-1", "A0", "A1", "E5:A1", "s", "d", "e", "date", "time", "1e999", "4294967296"]
    pieces[chance.randrange(1, len(pieces), 2)] = f'"{chance.choice(junk)}"'
    data = bytearray(packed({**parts, name: "".join(pieces).removesuffix('""')}))
    if chance.random() < 0.3:
        data[chance.randrange(4, len(data))] = chance.randrange(256)
    return bytes(data)


def test_mangled_spreadsheets_give_rows_or_a_refusal():
    chance, outcomes = random.Random(1), set()
    for _ in range(300):
        try:
            outcomes.add(bool(read_roster(mangled(chance)).rows))
        except Refusal:
            outcomes.add(False)
    assert outcomes == {True, False}
