import io
import random
import zipfile

import pytest
from workbooks import ods, xlsx

from skillglue.formats import learner_table, sheets, skill_table
from skillglue.formats.document import Document
from skillglue.model import Error, InputError, UnknownFormatError

BOOK = {
    "Read me": [("Fill in each sheet.",)],
    "Classes": [("id", "label", "parent"), ("n", "Number", ""), ("f", "Fractions", "n")],
    "Units": [("id", "requires", "teaches", "minutes", "age"), ("u", "f", "n", "1 h 30", "9-11")],
    "Crosswalk": [("from", "relation", "to", "confidence"), ("f", "same", "x; y", 0.9)],
    "Order": [("before", "after"), ("f", "n")],
    "Taught": [("LO", "Skill"), (6, "f")],
    "CF Item": [
        ("identifier", "fullStatement", "smartLevel", "isChildOf"),
        ("i", "I", "1"),
        ("j", "J", "1.1", "i"),
    ],
    "CF Association": [("originNodeURI", "associationType", "destinationNodeURI"), ("i", "Precedes", "j")],
}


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


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice(
            [*(bytes([byte]) for byte in b'",;\t\n\r#\0\xff:.-[9'), b"", b"9" * 12, data[at // 2 : at]]
        )
        data[at : at + rng.choice([0, 1, 8])] = piece
    return bytes(data)


def with_a_mutated_part(data, rng):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        victim = rng.choice([name for name in old.namelist() if name.endswith(".xml")])
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), rng) if name == victim else old.read(name))
    return packed.getvalue()


def test_damaged_files_give_a_result_or_an_error():
    texts = ["\n".join(",".join(map(str, row)) for row in rows) for rows in BOOK.values()]
    texts += [
        "#curie_map:\n#  a: http://a/\nsubject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\ta:2\n",
        "a,b,c,d,e,f,g,h,i,j,k,l\n,fw,F,,1,,scaleid,,,,1,\n,p,P,,1,,,competency_rule_all,2,,,\np,q,Q\n",
        "item,a,b\n1,1,0\n1,0,1\n",
        "learner,skills\nAnn,a; b\n",
    ]
    rng, books, outcomes = random.Random(7), [xlsx(BOOK), ods(BOOK)], []
    files = [mutated(rng.choice(texts).encode(), rng) for _ in range(1200)]
    files += [damage(rng.choice(books), rng) for damage in (mutated, with_a_mutated_part) for _ in range(60)]
    for data in files:
        for read in (sheets.read, skill_table.read, learner_table.read):
            try:
                outcomes.append(read(Document("t.csv", data)) is not None)
            except Error:
                outcomes.append(False)
    assert 300 < sum(outcomes) < len(outcomes) - 300
