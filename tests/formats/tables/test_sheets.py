import pytest
from workbooks import BOOK, ods, xlsx

import skillglue
from skillglue.formats.document import Document
from skillglue.formats.tables import sheets
from skillglue.model import InputError, UnknownFormatError


@pytest.mark.parametrize("book", [xlsx, ods])
def test_a_workbook_mixes_kinds(book):
    source = sheets.read(Document("b", book(BOOK)))
    assert {record.id for record in source.objects} == {"u", "6"}
    assert (len(source.taxonomies), len(source.statements), len(source.typed_statements)) == (2, 3, 2)
    assert [(finding.code, finding.location.within) for finding in source.findings] == [
        ("unread-sheet", "Read me")
    ]
    assert source.skipped == {'rows of the sheet "Read me", which is of no known kind': 1}


def test_a_hidden_sheet_is_reported_and_not_read():
    source = sheets.read(
        Document("b", xlsx(BOOK, lambda book: setattr(book["Units"], "sheet_state", "hidden")))
    )
    assert [record.id for record in source.objects] == ["6"]
    assert source.skipped['rows of the sheet "Units", which is hidden'] == 2


def test_two_frameworks_in_a_workbook_may_not_share_an_id():
    with pytest.raises(InputError, match='"n" is an id both in "b, A" and in "b, B"'):
        sheets.read(Document("b", xlsx({"A": BOOK["Classes"], "B": BOOK["Classes"]})))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colour,size\nred,9", 'columns are "colour", "size".*"requires" or "teaches"'),
        ("from,to\na,b", '"relation"'),
        ("user_id,skill_id,correct\nu,s,1", "skillglue trace"),
        ("Item1,Item2\n0,1", "skillglue fit"),
        ("item,cp,id\n1,0,1", "skillglue spaces"),
        ("learner,knows\nAnn,a", "skillglue readiness"),
        ("", "empty"),
    ],
)
def test_other_tables_are_named(text, message):
    with pytest.raises(UnknownFormatError, match=message):
        sheets.read(Document("t.csv", text.encode()))


@pytest.mark.parametrize(
    "header",
    [
        "Code,Description",
        "ID,Outcome",
        "Code,Learning objective,Grade",
        "id,outcome,parent",
        "Code,Description,Topic",
    ],
)
def test_a_list_of_outcomes_never_meets_the_requirements_that_name_them(file, tmp_path, header):
    outcomes = file("abet.csv", f"{header}\nSO1,Solve problems\nSO2,Design things\n")
    file("course.csv", "id,requires,teaches\nL1,,SO2\nL2,SO1; SO2,\n")
    with pytest.raises(InputError, match="may be classes or learning objects"):
        skillglue.load(outcomes)
    assert list(skillglue.load(tmp_path).objects) == ["L1", "L2"]
    (gap,) = skillglue.load(tmp_path, columns={header.split(",")[1]: "label"}).check().gaps
    assert (gap.object, gap.requirement.any_of) == ("L2", ("SO1",))


@pytest.mark.parametrize(
    "text",
    [
        "lesson id,description\nL1,Halves\n",
        "id,title,outcome\nL1,Pizza,halves\n",
        "id,outcome,minutes\nL1,halves,5\n",
        "id,requires,outcome\nL1,,halves\n",
        "id,outcomes\nL1,halves\n",
        "id,outcome,outcome 2\nL1,halves,thirds\n",
        "code,outcome\nL1,halves\nL1,thirds\n",
    ],
)
def test_any_sign_of_objects_settles_what_a_list_holds(file, text):
    assert list(skillglue.load(file("list.csv", text)).objects) == ["L1"]
