import io
import re
import zipfile
from pathlib import Path

import pytest
from workbooks import ods, xlsx

from skillglue.formats.document import Document, open_document
from skillglue.formats.tables.table import read_table, read_tables
from skillglue.model import LimitError

ROWS = [("id", "teaches"), ("a", "x"), ("b", "y")]
SHEET = "xl/worksheets/sheet1.xml"


def edited(data, edits):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, edits.get(name, str)(old.read(name).decode()))
    return Document("book", packed.getvalue())


def with_rows(rows):
    return lambda xml: xml.replace("</sheetData>", rows + "</sheetData>")


def test_xls():
    units, old = read_tables(open_document(Path(__file__).with_name("units.xls")))
    assert list(units.rows()) == [
        ("6", "Größen", "", "a", "45"),
        ("1.10", "Sharing", "a", "b", "7.5"),
        ("007", "Halves", "a", "c", ""),  # "a" is merged downwards
    ]
    assert (units.hidden, old.hidden) == (False, True)


def test_a_merged_ods_cell_holds_for_each_of_its_rows():
    def merge(xml):
        xml = xml.replace("><text:p>x<", ' table:number-rows-spanned="2"><text:p>x<')
        return re.sub("<table:table-cell[^>]*><text:p>y</text:p>[^>]*>", "<table:covered-table-cell/>", xml)

    book = edited(ods({"A": [*ROWS, ("c", "z")]}), {"content.xml": merge})
    assert read_table(book).columns[1] == ["x", "x", "z"]


def test_cells_without_addresses_are_read_and_counted():
    plain = edited(xlsx({"A": ROWS}), {SHEET: lambda xml: re.sub(r' r="\w+"', "", xml)})
    assert list(read_table(plain).rows()) == ROWS[1:]
    far = '<row r="1000000">' + "<c/>" * 16_000 + "<c><v>1</v></c></row>"
    with pytest.raises(LimitError, match="16,001,000,000 cells"):
        read_tables(edited(xlsx({"A": ROWS}), {SHEET: with_rows(far)}))


def test_formatting_far_from_the_table_is_no_reason_to_refuse():
    styled = '<row r="1000000"><c r="XFD1000000" s="0"/></row>'
    assert len(read_table(edited(xlsx({"A": ROWS}), {SHEET: with_rows(styled)}))) == 2


def test_sheets_are_counted_together():
    def stray(book):
        for sheet in book:
            sheet.cell(100_000, 100, "x")

    with pytest.raises(LimitError, match="40,000,000 cells"):
        read_tables(Document("book", xlsx(dict.fromkeys("ABCD", ROWS), stray)))


def test_a_long_text_counts_once_for_each_cell_that_shows_it():
    long = "x" * 1_000_000

    def shared(times):
        rows = "".join(f'<row r="{r}"><c r="A{r}" t="s"><v>0</v></c></row>' for r in range(4, 4 + times))
        data = io.BytesIO(xlsx({"A": [(1,), (2,)]}))
        texts = f"<sst><si><t>{long}</t></si></sst>"
        with zipfile.ZipFile(data, "a") as archive:
            if "xl/sharedStrings.xml" not in archive.namelist():
                archive.writestr("xl/sharedStrings.xml", "")
        return edited(data.getvalue(), {SHEET: with_rows(rows), "xl/sharedStrings.xml": lambda _: texts})

    assert read_table(shared(2)).columns[0] == ["2", long, long]
    repeated = ods({"A": [("id",), (long,)]}, last_row_repeats=10_000)
    spaces = {"content.xml": lambda xml: xml.replace(">x<", '><text:s text:c="9000000000"/><')}
    for book in (shared(10_000), Document("book", repeated), edited(ods({"A": ROWS}), spaces)):
        with pytest.raises(LimitError, match="characters"):
            read_tables(book)
