import csv
import io

import openpyxl
import pytest
from workbooks import xlsx

import skillglue
from skillglue.formats.document import Document, open_document
from skillglue.formats.tables import sheets
from skillglue.model import InputError, Relation

UNDER = Relation.SUBCLASS


def read(content):
    return sheets.read(Document("t.csv", content.encode() if isinstance(content, str) else content))


def facts(source):
    return [(fact.subject, fact.relation, *fact.objects) for fact in source.statements]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))[1:]


def test_ids_stay_as_typed():
    source = read("id,label,parent\n1.1,Halves,1\n1,Number,\n1.10,Tenths,1\n007,Bonds,1.10")
    (taxonomy,) = source.taxonomies
    assert (list(taxonomy.classes), taxonomy.local_ids) == (["1.1", "1", "1.10", "007"], True)
    assert facts(source) == [("1.1", UNDER, "1"), ("1.10", UNDER, "1"), ("007", UNDER, "1.10")]


@pytest.mark.parametrize("parent", ["1", "N", "Whole number", "whole  NUMBER", "1.0"])
def test_a_parent_by_id_code_or_label(parent):
    source = read(f"ID,Code,Name,Parent ID\n1,N,Whole number,\n2,1,Halves,{parent}")
    assert facts(source) == [("2", UNDER, "1")]
    assert source.codes == [("1", "N"), ("2", "1")]


@pytest.mark.parametrize(("parent", "code"), [("bb", "dangling-reference"), ("Same", "ambiguous-reference")])
def test_a_bad_parent_is_a_located_finding_and_the_child_loads(parent, code):
    source = read(f"id,label,parent\nb,Same,\nc,Same,\na,A,{parent}")
    assert [(finding.code, finding.location.row) for finding in source.findings] == [(code, 4)]
    assert "a" in source.taxonomies[0].classes
    assert not source.statements


@pytest.mark.parametrize(
    "rest", ["parent\na,A,b\na,A,c\na,A,b", "parent 1,parent 2\na,A,b,c", "parent\na,A,b; c"]
)
def test_a_class_under_two_parents(file, rest):
    catalog = skillglue.load(file("f.csv", f"id,label,{rest}\nb,B\nc,C"))
    assert [catalog.closure([name]) for name in "abc"] == [{"a"}, {"a", "b"}, {"a", "c"}]


def test_an_edge_stated_twice_is_one():
    source = read("id,label,parent\nb,B,\na,A,b\na,A,b")
    assert (facts(source), source.skipped) == ([("a", UNDER, "b")], {"links that repeat an earlier one": 1})


def test_a_framework_may_list_prerequisites_and_objects_may_have_a_parent():
    source = read("id,label,parent,prerequisites\na,A,,\nb,B,,a")
    assert [fact[:3] for fact in source.typed_statements] == [("a", Relation.BEFORE, ("b",))]
    assert read("id,label,parent,teaches,subject,type,target\nu,U,m,a,b,c,d").format == "objects table"


def test_refusals():
    with pytest.raises(InputError, match=r"row 3: .* in row 2.*1\.10"):
        read(xlsx({"A": [("id", "label", "parent"), (1.1, "Halves"), (1.10, "Tenths")]}))
    with pytest.raises(InputError, match='"parnet" may be meant'):
        read("id,label,parnet\na,A,b")


def test_the_real_moodle_export(data):
    path = data / "spreadsheets/moodle/lpimportcsv-example.csv"
    source, rows = sheets.read(open_document(path)), [row for row in rows_of(path) if not row[10]]
    assert list(source.taxonomies[0].classes) == [row[1] for row in rows]
    assert facts(source) == [(row[1], UNDER, row[0]) for row in rows if row[0]]
    assert (source.taxonomies[0].title, source.findings) == ("Pharmacy", [])


def moodle(outcome, parent="p"):
    header = "Übergeordnet ID Kurzname Text Format Skala Konfiguration Regel Ergebnis Optionen Verweise"
    rule = r"core_competency\competency_rule_all"
    rows = [
        [*header.split(), "Export", "Rahmen", "Taxonomie"],
        ["", "fw", "Rahmen", "", 1, "a,b", '[{"scaleid":"2"}]', "", "", "", "", "", 1, "domain"],
        ["p", "x,1", "X", "<p>Add &amp;\ncarry</p>", 1, "", "", "", 0, "null", "", 1],
        ["p", "y", "Y", "", 1, "", "", "", 0, "null", "x%2C1", 2],
        [parent, "z", "Z", "", 1, "", "", "", 0, "null", "", 3],
        ["", "p", "P", "", 1, "", "", rule, outcome, "null", "", 4],
    ]
    csv.writer(text := io.StringIO()).writerows(rows)
    return read(text.getvalue())


def test_a_localised_moodle_export_with_14_columns():
    source = moodle(outcome=2)
    assert set(facts(source)) == {
        *((child, UNDER, "p") for child in ("x,1", "y", "z")),
        ("y", Relation.RELATED, "x,1"),
        ("p", Relation.SAME, "x,1", "y", "z"),
    }
    assert source.descriptions == [("x,1", "Add & carry", "")]


@pytest.mark.parametrize(("outcome", "parent"), [(1, "p"), (3, "p"), (2, "pp")])
def test_a_moodle_rule_is_a_split_only_if_it_completes_and_has_all_its_children(outcome, parent):
    source = moodle(outcome, parent)
    assert Relation.SAME not in {fact.relation for fact in source.statements}
    assert sum(count for reason, count in source.skipped.items() if reason.startswith("rules")) == 1


def test_the_real_opensalt_workbook(data):
    path = data / "spreadsheets/opensalt/spreadsheet_import_sample.xlsx"
    source = sheets.read(open_document(path))
    (about,), items, links = (list(sheet.values)[1:] for sheet in openpyxl.load_workbook(path))
    meanings = {"Is Child Of": UNDER, "Is Part Of": UNDER, "Exact Match Of": Relation.SAME}
    meanings |= {"Precedes": Relation.PRECEDES, "Replaced By": Relation.REPLACED_BY}
    (taxonomy,) = source.taxonomies
    assert (taxonomy.id, taxonomy.title, taxonomy.local_ids) == (about[0], about[2], False)
    assert source.codes == [(row[0], row[2]) for row in items if row[0]]
    assert facts(source) == [
        (row[1], meanings[row[3]], row[5]) for row in links if row[3] in meanings and row[5] != about[0]
    ]
    assert source.skipped['associations of the unused type "Is Peer Of"'] == 1


def test_the_real_opensalt_csv(data):
    path = data / "spreadsheets/opensalt/sample_case.csv"
    source, rows = sheets.read(open_document(path)), rows_of(path)
    by_code = {row[2]: row[0] for row in rows}
    assert list(source.taxonomies[0].classes) == [row[0] for row in rows]
    assert [fact for fact in facts(source) if fact[1] is UNDER] == [
        (row[0], UNDER, by_code[row[7]]) for row in rows if row[7]
    ]
    related = [
        fact for fact in (*source.statements, *source.typed_statements) if fact.relation is Relation.RELATED
    ]
    assert {(fact.subject, *fact.objects) for fact in related} == {
        (row[0], row[12]) for row in rows if row[12]
    }


def test_opensalt_levels_place_items_that_no_association_does():
    header = ("identifier", "fullStatement", "humanCodingScheme", "smartLevel")
    items = [header, ("", "Top", "T", 1), ("", "Sub", "S", "1.10"), ("", "Lost", "L", "2.1")]
    source = read(xlsx({"CF Item": items}))
    assert facts(source) == [("S", UNDER, "T")]
    assert [finding.location.row for finding in source.findings] == [4]


def test_what_describes_a_class_is_kept_and_siblings_follow_their_order(file):
    rows = 'n,Number,,,,Domain,\nc,Last,n,,,,\nb,Second,n,,,,10\na,First,n,Share a pizza,"3, 4",Standard,2'
    catalog = skillglue.load(file("f.csv", f"id,label,parent,Description,Grade,Type,Order\n{rows}"))
    (source,) = catalog.sources
    assert source.descriptions == [("a", "Share a pizza", "")]
    assert source.levels == [("a", "3"), ("a", "4")]
    assert source.types == [("n", "Domain"), ("a", "Standard")]
    assert [row.id for row in catalog.coverage().rows] == ["n", "a", "b", "c"]
