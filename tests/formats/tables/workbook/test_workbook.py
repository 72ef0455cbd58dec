import datetime
import gzip
import io
import re
import zipfile
from pathlib import Path

import pytest
import xlwt
from workbooks import ods, xls, xlsx

import skillglue
from skillglue.formats.document import Document, open_document
from skillglue.formats.tables.table import read_table, read_tables
from skillglue.model import InputError, LimitError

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

    with pytest.raises(LimitError, match="20,000,000 cells"):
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


DISPLAYS = [
    (1.1, "0.00", "1.10"),
    (7, "000", "007"),
    (6, "General", "6"),
    (0.85, "0%", "85%"),
    (0.07, "0.0%", "7.0%"),
    (1.5, '0.0" h"', "1.5 h"),
    (45, 'General" min"', "45 min"),
    (12, '"M"-000', "M-012"),
    (110, r"0\.00", "1.10"),
    (-2, "0.0", "-2.0"),
    (0, '"yes";;"no"', "no"),
    (0.996, "0%", "99.6%"),  # rounding would make a doubtful mapping sure
    (0.5, "0", "0.5"),
    (1200, "#,##0", "1200"),
    (1200.5, "#,##0.00", "1200.50"),
    (datetime.date(2024, 3, 4), "m-d", "3-4"),
    (datetime.date(2024, 1, 2), "d-mmm", "2-Jan"),
    (datetime.date(2010, 2, 1), "d.m.yy", "1.2.10"),
    (datetime.date(2024, 3, 4), "dd/mm/yyyy", "2024-03-04"),
    (datetime.datetime(2024, 3, 4, 9, 5, 7), "m/d/yy h:mm", "2024-03-04 09:05:07"),
    (datetime.time(1, 30), "h:mm", "1:30"),
    (datetime.time(0, 5, 30), "mm:ss", "00:05:30"),
    (1.5, "[h]:mm", "36:00:00"),
]


def formatted_xlsx():
    def style(book):
        for row, (_, code, _) in enumerate(DISPLAYS, 2):
            book["A"].cell(row, 1).number_format = code

    return xlsx({"A": [("id",), *((value,) for value, _, _ in DISPLAYS)]}, style)


def formatted_xls():
    def fill(book):
        for row, (value, code, _) in enumerate(DISPLAYS, 1):
            book.get_sheet(0).write(row, 0, value, xlwt.easyxf(num_format_str=code))

    return xls({"A": [("id",)]}, fill)


@pytest.mark.parametrize("make", [formatted_xlsx, formatted_xls])
def test_a_cell_is_what_it_displays(make):
    assert read_table(Document("book", make())).columns[0] == [shown for _, _, shown in DISPLAYS]


def ods_with(cell):
    """ROWS, with this in place of the cell "x"."""
    pattern = "<table:table-cell[^>]*><text:p>x</text:p>[^>]*>"
    return edited(ods({"A": ROWS}), {"content.xml": lambda xml: re.sub(pattern, cell, xml)})


@pytest.mark.parametrize(
    ("value", "shown", "expected"),
    [
        ('office:value="1.1"', "1,10", "1.10"),
        ('office:value="7"', "007", "007"),
        ('office:value="1200"', "1.200", "1200"),
        ('office:value="1.25"', "1,3 h", "1.25 h"),
        ('office:value="0.996" office:value-type="percentage"', "100%", "99.6%"),
        ('office:value="123456"', "###", "123456"),
        ('office:date-value="2024-03-04"', "04/03/24", "2024-03-04"),
        ('office:date-value="2024-03-04"', "3-4", "3-4"),
        ('office:time-value="PT00H05M30S"', "05:30", "0:05:30"),
        ('office:time-value="PT01H30M00S"', "01:30", "01:30"),
        ('office:boolean-value="true"', "WAHR", "TRUE"),
        ('table:formula="of:=A9"', "", ""),
        ("", 'a<text:s text:c="2"/><text:span>b</text:span></text:p><text:p>c', "a  b\nc"),
    ],
)
def test_an_ods_cell_is_what_it_displays(value, shown, expected):
    remark = "<office:annotation><text:p>a remark</text:p></office:annotation>"
    book = ods_with(f"<table:table-cell {value}>{remark}<text:p>{shown}</text:p></table:table-cell>")
    assert read_table(book).columns[1] == [expected, "y"]


def faulty_books(heading):
    """Courses with a cell in row 2 that holds no value, under this heading."""
    header, first = ("id", "teaches", heading, "requires"), ("a", "x")
    header = tuple(dict.fromkeys(header))
    formula = xlsx({"A": [header, (*first, "=D9")]})
    zero = {SHEET: lambda xml: re.sub("<v ?/>|<v></v>", "<v>0</v>", xml)}
    empty_formula = {
        "content.xml": lambda xml: re.sub(
            "<table:table-cell[^>]*><text:p>z</text:p>[^>]*>",
            '<table:table-cell table:formula="of:=D9"/>',
            xml,
        )
    }
    old = {"A": [header, first]}
    return [
        (formula, "no stored result"),
        (edited(formula, zero).data, "no stored result"),
        (edited(ods({"A": [header, (*first, "z")]}), empty_formula).data, "no stored result"),
        (xls(old, lambda book: book.get_sheet(0).write(1, 2, xlwt.Formula("D9"))), "no stored result"),
        (xlsx({"A": [header, (*first, "#N/A")]}), "error #N/A"),
        (xls(old, lambda book: book.get_sheet(0).row(1).set_cell_error(2, "#REF!")), "error #REF!"),
        (ods({"A": [header, (*first, "Err:502")]}), "error Err:502"),
        (f"{','.join(header)}\na,x,#BEZUG!".encode(), "error #BEZUG!"),
    ]


def test_an_error_among_the_requirements_is_refused():
    for data, cause in faulty_books("requires"):
        with pytest.raises(InputError, match=f'row 2: in the column "requires", .*{cause}'):
            skillglue.load(Document("course.csv", data))


@pytest.mark.parametrize("heading", ["room", "title", "minutes", "description", "age", "language"])
def test_an_error_in_a_harmless_column_does_not_stop_a_check(heading):
    for data, _ in faulty_books(heading):
        assert not skillglue.load(Document("course.csv", data)).check().gaps


def test_a_formula_is_read_as_its_result():
    cells = '<c r="A4"><f>1-1</f><v>0</v></c><c r="B4" t="str"><f>""</f><v></v></c>'
    computed = {
        SHEET: with_rows(f'<row r="4">{cells}</row>'),
        "xl/workbook.xml": lambda xml: xml.replace('fullCalcOnLoad="1"', ""),
    }
    assert list(read_table(edited(xlsx({"A": ROWS}), computed)).rows())[-1] == ("0", "")


def test_readers_can_tell_a_merged_cell_from_a_repeated_one():
    rows = [("", "id", "teaches"), ("", "a", "x"), ("", "b"), ("", "c", "x")]
    table = read_table(Document("book", xlsx({"A": rows}, lambda book: book["A"].merge_cells("C2:C3"))))
    assert table.columns[1] == ["x", "x", "x"]
    assert [table.is_merged(row, 1) for row in range(3)] == [False, True, False]


def test_a_small_xls_cannot_unfold_past_the_limits():
    def stray(book):
        for number in range(8):
            book.get_sheet(number).write(65_535, 255, "x")

    with pytest.raises(LimitError, match="stray cells"):
        read_tables(Document("book", xls(dict.fromkeys("ABCDEFGH", ROWS), stray)))
    with pytest.raises(LimitError, match="characters"):
        read_tables(Document("book", xls({"A": [("x" * 32_000,)] * 3_000})))


@pytest.mark.parametrize(
    ("start", "filler", "times", "cause"),
    [
        (b"", b"\n", 200_000, "comments and empty lines"),
        (b"id,teaches\na,b\n", b",\n", 1_200_000, "empty rows"),
        (b"id,teaches", b",", 200_000, "100,000 cells"),
    ],
)
def test_text_that_is_mostly_filler_is_refused(start, filler, times, cause):
    with pytest.raises(LimitError, match=cause):
        read_tables(Document("t.csv", start + filler * times))


@pytest.mark.parametrize("name", ["t.csv.gz", "t.ttl.gz", "t.json.gz"])
def test_a_gzip_of_blank_lines_is_refused_before_it_is_all_unpacked(name):
    with pytest.raises(LimitError, match="200 times its size"):
        skillglue.load(Document(name, gzip.compress(b"\n" * (1 << 20)) * 100))


@pytest.mark.parametrize(
    ("encoding", "guessed"), [("cp1252", ["guessed-encoding"]), ("utf-8", []), ("utf-16", [])]
)
def test_a_guessed_encoding_is_named(encoding, guessed):
    (source,) = skillglue.load(Document("t.csv", "id,teaches\nÜbung,Brüche kürzen".encode(encoding))).sources
    assert [finding.code for finding in source.findings] == guessed
    assert all("Windows-1252" in finding.message for finding in source.findings)


def test_a_percentage_is_still_its_number():
    def style(book):
        book["A"]["A2"].number_format = "0%"

    assert read_table(Document("book", xlsx({"A": [("score",), (0.85,)]}, style))).numbers(0) == [0.85]
