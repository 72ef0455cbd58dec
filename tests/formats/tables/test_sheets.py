import pytest
from workbooks import BOOK, ods, xlsx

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
