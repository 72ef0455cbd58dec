import csv

import pytest
from workbooks import xlsx

from skillglue.formats.document import Document, open_document
from skillglue.formats.tables import sheets
from skillglue.model import NO_METADATA, Contributor, InputError, Location, Metadata, Tag


def read(content):
    return sheets.read(Document("t.csv", content.encode() if isinstance(content, str) else content))


def test_the_real_courses(data):
    paths = list(data.glob("courses/*/*.csv"))
    assert len(paths) >= 4
    for path in paths:
        source = sheets.read(open_document(path))
        rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:]
        assert [list(record[:4]) for record in source.objects] == [
            [cell.strip() for cell in row] for row in rows
        ]
        assert not source.findings
        assert not source.skipped


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('id,title,requires,teaches\nu,T,m; b1 or b2,"C++, x"', ("u", "T", "m; b1 or b2", "C++, x")),
        ("Learning Outcomes,Pre-requisites,Name,Unit ID\nt,r,T,u", ("u", "T", "r", "t")),
        ("title,teaches\nT,t", ("T", "T", None, "t")),
        ("id,requires\nu,", ("u", "", "", "")),
        ("id,title,requires,teaches\n,T,-,n/a", ("T", "T", "", "")),
        ("Lesson,Skills needed,Skills taught\nu,r,t", ("u", "", "r", "t")),
        ("id,requires 1,requires 2,Requires 3,teaches,teaches\nu,a,,b,c,d", ("u", "", "a\nb", "c\nd")),
        ("id,required,teaches\nu,yes,t", ("u", "", None, "t")),
    ],
)
def test_columns(text, expected):
    (record,) = read(text).objects
    assert record[:4] == expected
    assert record.location == Location("t.csv", 2)


def test_a_column_that_groups_rows_is_not_their_id():
    objects = read("module,title,teaches\nM,First,a\nM,Second,b").objects
    assert [(record.id, record.metadata.other) for record in objects] == [
        ("First", (("module", "M"),)),
        ("Second", (("module", "M"),)),
    ]


def test_repeated_ids():
    source = read("id,teaches\n1,a\n1.1,a\n1.10,a\n007,a\n1,a")
    assert [record.id for record in source.objects] == ["1", "1.1", "1.10", "007"]
    assert source.skipped == {"rows that repeat an earlier row": 1}
    with pytest.raises(InputError, match=r"row 4: .*already the id of row 2"):
        read("id,teaches\nu,a\nv,a\nu,b")


def test_rows_that_are_no_objects():
    source = read("Year 5\nid,teaches,minutes,notes\nu,a,5\n,,,see above\nTotal,,5")
    assert [record.id for record in source.objects] == ["u"]
    assert source.skipped == {"rows above the header": 1, "rows that name no object": 1, "rows of totals": 1}
    with pytest.raises(InputError, match="row 3: the row has no id"):
        read("id,requires\nu,a\n,b")


@pytest.mark.parametrize(
    ("heading", "cell", "minutes"),
    [
        *(
            ("minutes", cell, 45)
            for cell in ("45", "45 min", "45min.", "45,0", "~45", "0:45", "2700 s", "4.5E+01")
        ),
        *(
            ("duration", cell, 90)
            for cell in ("1,5 h", "1.5 Hours", "1:30", "01:30:00", "PT90M", "1h30", "1 h 30 min")
        ),
        *(
            (heading, "1,5", 90)
            for heading in ("hours", "Duration (h)", "time_in_hours", "Study time [hours]")
        ),
        ("hours", "30 min", 30),
        ("hours", "12:30", 750),
        ("Duration (mm:ss)", "12:30", 12.5),
        ("minutes", "1 200", 1200),
        ("minutes", "0", 0),
        ("minutes", "", None),
        ("minutes", "n/a", None),
    ],
)
def test_study_time(heading, cell, minutes):
    source = read(f"id;teaches;{heading}\nu;a;{cell}")
    assert (source.objects[0].minutes, list(source.findings)) == (minutes, [])


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("minutes", "P90M", "months"),
        ("minutes", "1.200", "ambiguous"),
        ("minutes", "45:00", "hours or minutes"),
        ("time", "1:30", "time of day"),
        *(("minutes", cell, "not a study time") for cell in ("2 days", "-5", "30-45", "soon", "2 x 45")),
        ("Duration (weeks)", "2", "not a study time"),
    ],
)
def test_a_doubtful_study_time_is_flagged_and_left_unknown(heading, cell, cause):
    source = read(f"id;teaches;{heading}\nu;a;{cell}")
    (finding,) = source.findings
    assert (source.objects[0].minutes, finding.location.row) == (None, 2)
    assert cause in finding.message


@pytest.mark.parametrize(
    ("headings", "cells", "minutes"),
    [
        ("hours;minutes", "10;0", 600),
        ("minutes;hours", "30;1", 90),
        ("hours;minutes", ";45", 45),
        ("hours;minutes", "0;90", 90),
        ("hours;minutes", "1,5;90", 90),
        ("Duration (h);Duration (min)", "2;15", 135),
        ("minutes;seconds", "2;30", 2.5),
        ("duration;minutes", "2 weeks;90", 90),
        ("Time;Length", "09:15;45 min", 45),
        ("Time;minutes", "9.00-9.45;45", 45),
        ("Time;Room", "2 pm;12", None),
    ],
)
def test_several_columns_of_time(headings, cells, minutes):
    source = read(f"id;teaches;{headings}\nu;a;{cells}")
    assert (source.objects[0].minutes, list(source.findings)) == (minutes, [])


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("hours;minutes", "2;90"),
        ("hours;minutes", "many;30"),
        ("duration;minutes", "600;30"),
        ("Length", "600"),
        ("Days", "3"),
        ("Tidsforbrug", "45"),
        ("Spalte;minutes", "2 h;"),
    ],
)
def test_a_time_that_is_not_read_bears_on_its_object(headings, cells):
    source = read(f"id;teaches;{headings}\nu;a;{cells}\nv;b")
    (finding,) = source.findings
    assert (source.objects[0].minutes, finding.bears_on, finding.objects) == (None, ("study_time",), ("u",))


def test_metadata():
    first, second, third = read(
        "id,requires,Description,URL,Language,Tags,Author,Publisher,Difficulty,Age range,Grade,License,Room\n"
        'u,,Text,http://e.org,"en, de","a, b; c","Noether, Emmy; Ada",Press,Hard,9-11,5,CC0,B2\n'
        "v,,,,,,,,3 stars,16+\nw\n"
    ).objects
    assert first.metadata == Metadata(
        description="Text",
        url="http://e.org",
        languages=("en", "de"),
        keywords=("a, b", "c"),
        contributors=(
            Contributor("Noether, Emmy"),
            Contributor("Ada"),
            Contributor("Press", "publisher", True),
        ),
        difficulty="difficult",
        ages=(9, 11),
        levels=("5",),
        licences=("CC0",),
        other=(("Room", "B2"),),
    )
    assert second.metadata == Metadata(ages=(16, None), other=(("Difficulty", "3 stars"),))
    assert third.metadata is NO_METADATA


@pytest.mark.parametrize("name", ["SkillAssignment.xlsx", "CircularSA.xlsx", "KST-Intro.ods"])
def test_the_real_cdss_workbooks(data, name):
    import pandas as pd

    path = data / "spreadsheets" / "cdss" / name
    book = pd.read_excel(
        path, sheet_name=None, dtype=str, engine="odf" if path.suffix == ".ods" else "openpyxl"
    )
    objects = sheets.read(open_document(path)).objects
    for sheet, field in (("Taught", "teaches"), ("Required", "requires")):
        pairs = {(record.id, tag.name) for record in objects for (tag,) in getattr(record, field)}
        assert pairs == set(book[sheet].dropna().itertuples(index=False, name=None))


@pytest.mark.parametrize("required", ["Required", "Requried"])
def test_cdss_skills_are_never_split(required):
    book = {
        required: [("Skill", "LO"), ("a, b or c", 7)],
        "Taught": [("Objekt", "Fertigkeit"), (6, "a, b or c")],
    }
    tags = ((Tag("a, b or c"),),)
    assert [record[:4] for record in read(xlsx(book)).objects] == [("6", "", (), tags), ("7", "", tags, ())]


def test_cdss_without_requirements_or_without_a_header():
    assert read(xlsx({"Taught": [("LO", "Skill"), ("l1", "a")]})).objects[0].requires is None
    with pytest.raises(InputError, match="no header"):
        read(xlsx({"Taught": [("LO", "Skill"), ("l1", "a")], "Required": [("l2", "a")]}))
