import csv
import datetime
import gzip
import io
import random
import zipfile

import pandas as pd
import pytest
from workbooks import ods, xlsx

from skillglue.formats import document
from skillglue.formats.document import Document
from skillglue.formats.tables.table import read_table, read_tables
from skillglue.model import InputError, LimitError, Location

ROWS = [
    ("id", "title", "requires", "teaches"),
    ("007", "Größen, Maße", "a; b; c; d; e; f", "C++"),
    ("1.10", 'The "big" café', "a; b; c; d; e; g", "one\ntwo"),
]


def saved(rows=ROWS, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def table(content):
    return read_table(Document("t.csv", content.encode() if isinstance(content, str) else content))


def cells(content):
    read = table(content)
    return [read.header, *read.rows()]


SAVINGS = {
    "comma": saved(),
    "semicolon": saved(delimiter=";"),
    "tab": saved(delimiter="\t"),
    "bar": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "old Mac lines": saved().replace("\r\n", "\r"),
    "no last line break": saved().rstrip(),
    "sep hint": "sep=;\n" + saved(delimiter=";"),
    "title": "Maths, year 5\n\n" + saved(delimiter=";"),
    "padded title": "Course,Topic,,\n,,,\n" + saved(),
    "comment": '# exported: "today\n' + saved(),
    "empty rows": saved([(), ROWS[0], ("", " "), ROWS[1], (), ROWS[2], ()]),
    "empty columns": saved([("", *row[:2], "", *row[2:], "") for row in ROWS]),
    "header again": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
    "no-break spaces": saved().replace("; ", ";\xa0"),
    "fenced": f"```csv\n{saved()}```\n",
    "gzip": gzip.compress(saved().encode()),
    "xlsx": xlsx({"Sheet": [("A title",), (), *ROWS]}),
    "ods": ods({"Sheet": ROWS}),
    **{name: saved().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman")},
}


@pytest.mark.parametrize("way", SAVINGS)
def test_each_way_of_saving_gives_the_same_cells(way):
    assert cells(SAVINGS[way]) == ROWS


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *(
            (title, "cp1252")
            for title in ("Übung 1", "Ångström", "It’s “x” – y", "5 €", "Frações", "x² ± 3°")
        ),
        *((title, "mac-roman") for title in ("Números", "élève à côté", "José Müller")),
        ("Ułamki zwykłe część", "cp1250"),
        ("Дроби и числа", "cp1251"),
        ("分数の計算", "cp932"),
    ],
)
def test_short_text_in_a_legacy_encoding(title, encoding):
    text = f"id,title,requires,teaches\r\nu1,{title},,fractions\r\nu2,Decimals,fractions,decimals\r\n"
    assert table(text.encode(encoding)).columns[1][0] == title


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_comes_late(encoding):
    text = "id,title\n" + "unit,A plain title\n" * 30_000 + "last,Un café\n"
    assert table(text.encode(encoding)).columns[1][-1] == "Un café"


def test_cells_come_back_as_the_csv_module_wrote_them():
    rng = random.Random(1)
    for _ in range(200):
        rows = [ROWS[0]] + [
            tuple("x" + "".join(rng.choices("ab,;\t|\"'\n #", k=rng.randrange(9))) + "y" for _ in range(4))
            for _ in range(rng.randrange(1, 6))
        ]
        assert cells(saved(rows, delimiter=rng.choice(",;\t"))) == rows


def test_rows_are_numbered_as_a_spreadsheet_does():
    read = table('Title\n\nid,teaches\na,"x\ny"\n\nb,z\n')
    assert (read.header_row, list(read.row_numbers), read.preamble) == (3, [4, 6], ("Title",))
    assert list(read.locations()) == [read.location(0), read.location(1)]
    assert table(xlsx({"Units": [(), (), *ROWS]})).location(1) == Location("t.csv", 5, within="Units")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id\nfirst unit\nsecond\n", [("id",), ("first unit",), ("second",)]),
        ('Reihenfolge\n"a, b"\nc\n', [("Reihenfolge",), ("a, b",), ("c",)]),
        ("Results\nQ 1;Q 2;Q 3\n1;0;1\n", [("Q 1", "Q 2", "Q 3"), ("1", "0", "1")]),
        ("1,2,3\n1,0,\n0\n", [("1", "2", "3"), ("1", "0", ""), ("0", "", "")]),
        (",q1,q2\nAnn,1,0\n", [("", "q1", "q2"), ("Ann", "1", "0")]),
        ("#,q1\n1,0\n", [("#", "q1"), ("1", "0")]),
        ("Wer,Was\nx,a;b;c;d\n", [("Wer", "Was"), ("x", "a;b;c;d")]),
        ("id,requires (a; b)\nu,v\n", [("id", "requires (a; b)"), ("u", "v")]),
        ('id, title\nu, "a, b"\nv, 5" disk\n', [("id", "title"), ("u", "a, b"), ("v", '5" disk')]),
    ],
)
def test_shapes(text, expected):
    assert cells(text) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,title\na,"Open\nb,Next\n', "row 2: a cell opens a quote"),
        ('id,title\na,"Open\nb,"Next, please"\nc,d\n', "row 2: a cell opens a quote"),
        ('id,title,teaches\na,b,c\nd,"Open,e', "row 3: a cell opens a quote"),
        ("id,teaches\na,b\nc,d,e\n", 'row 3: .*"e" is in no column'),
        ("q1\tq2\nAnn\t1\t0\nBo\t0\t1\n", "row 2: .*is in no column"),
        ("\n\n", "it is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "neither text nor a workbook"),
        (xlsx({"A": ROWS})[:300], "damaged or cut short"),
        (xlsx({"A": ROWS, "B": ROWS}), 'several tables, on the sheets "A", "B"'),
        (xlsx({"A": [("id", "teaches", "=D2")]}), "among the headings, a formula has no stored result"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        table(content)


def test_columns_are_found_by_name():
    read = table("User ID,Pre-requisite(s),x,X\n1,2,3,4\n")
    assert (read.find("learner", "user_id"), read.find("prerequisite"), read.find("z")) == (0, 1, None)
    with pytest.raises(InputError, match='no "correct" column, only "User ID"'):
        read.require("correct")
    with pytest.raises(InputError, match="same name"):
        read.find("x")


@pytest.mark.parametrize(
    ("typed", "delimiter", "expected"),
    [
        (["1,5", "0,125", "", "-2", "1e3"], ";", [1.5, 0.125, None, -2, 1000]),
        (["1.234,5", "1,234.5", "1 234", "1,234,567"], ";", [1234.5, 1234.5, 1234, 1234567]),
        (["1,234", "2,5"], ";", [1.234, 2.5]),
        (["1.234"], ",", [1.234]),
        (["1.234", "2.5"], ";", [1.234, 2.5]),
    ],
)
def test_numbers(typed, delimiter, expected):
    assert table(saved([("id", "score"), *enumerate(typed)], delimiter=delimiter)).numbers(1) == expected


@pytest.mark.parametrize(
    ("cell", "delimiter"), [("1,234", ","), ("1.234", ";"), ("inf", ","), ("1e999", ","), ("1_0", ",")]
)
def test_a_doubtful_number_is_refused_with_its_place(cell, delimiter):
    with pytest.raises(InputError, match=f'row 3: in the column "score", "{cell}" is'):
        table(saved([("id", "score"), ("a", "1"), ("b", cell)], delimiter=delimiter)).numbers(1)


@pytest.mark.parametrize("book", [xlsx, ods])
def test_numeric_cells_lose_their_point_and_text_stays_as_typed(book):
    read = table(book({"A": [("id",), (6,), (6.5,), (0.1 + 0.2,), ("1.10",), ("007",)]}))
    assert read.columns[0] == ["6", "6.5", "0.3", "1.10", "007"]


def test_times_errors_and_merged_cells():
    rows = [
        ("id", "teaches"),
        ("a", datetime.time(1, 30)),
        ("", datetime.timedelta(hours=26)),
        ("b", "#REF!"),
    ]
    read = table(xlsx({"A": rows}, lambda book: book["A"].merge_cells("A2:A3")))
    assert list(read.rows()) == [("a", "01:30:00"), ("a", "26:00:00"), ("b", "#REF!")]


def test_a_huge_sparse_sheet_is_refused():
    stray = xlsx({"A": ROWS}, lambda book: book["A"].cell(1_000_000, 16_000, "x"))
    for data in (stray, ods({"A": ROWS}, last_row_repeats=10**9)):
        with pytest.raises(LimitError, match="Delete stray cells"):
            read_tables(Document("t", data))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    with zipfile.ZipFile(data := io.BytesIO(xlsx({"A": ROWS})), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(2 << 20))
    monkeypatch.setattr(document, "MAX_BYTES", 1 << 20)
    with pytest.raises(LimitError, match="1 MiB"):
        table(data.getvalue())


def test_a_data_frame():
    frame = pd.DataFrame({"q1": [1, None], 2: [True, False], "q3": ["a ", pd.NA]}, index=["Ann", "Bo"])
    read = read_table(frame)
    assert [read.header, *read.rows()] == [
        ("", "q1", "2", "q3"),
        ("Ann", "1", "TRUE", "a"),
        ("Bo", "", "FALSE", ""),
    ]
    assert read_table(frame.reset_index(drop=True)).header == ("q1", "2", "q3")


def test_equal_cells_share_one_string():
    column = table("id,skill\n" + "".join(f"u{row},fractions\n" for row in range(1000))).columns[1]
    assert len(column) == 1000
    assert len(set(map(id, column))) == 1
