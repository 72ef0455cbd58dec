import csv
import io
import json

import openpyxl
import pytest
from workbooks import xlsx

import skillglue
from skillglue.formats.document import Document, open_document
from skillglue.formats.tables import sheets
from skillglue.model import Aspect, InputError, Relation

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
        *((row[0], UNDER, by_code[row[7]]) for row in rows if row[7]),
        (by_code["M.E"], UNDER, by_code["M"]),
        (by_code["M.E.C1"], UNDER, by_code["M.E"]),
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
    assert [row.id for row in catalog.overview().rows] == ["n", "a", "b", "c"]


def load(content, name="f.csv", **options):
    return skillglue.load(
        Document(name, content.encode() if isinstance(content, str) else content), **options
    )


def with_course(framework, **options):
    """Its object's requirements are inferred, so they depend on the framework's prerequisites."""
    course = Document("course.csv", b"id,teaches\nu,Thirds")
    return skillglue.load(Document("f.csv", framework.encode()), course, **options)


def with_column(heading, *cells):
    rows = ("1,Number,", "2,Halves,1", "3,Thirds,1")
    return "\n".join((f"id,label,parent,{heading}", *map(",".join, zip(rows, cells, strict=True))))


@pytest.mark.parametrize(
    ("heading", "cells", "aspect"),
    [
        ("Builds upon this", ("", "", "2"), Aspect.REQUIREMENTS),
        ("Vorwissen", ("", "", "Halves"), Aspect.REQUIREMENTS),
        ("x", ("", "3", "1; 2"), Aspect.REQUIREMENTS),
        ("teachs", ("a", "b", "c"), Aspect.TEACHING),
        ("Review", ("ok", "rejected", "ok"), Aspect.MAPPINGS),
    ],
)
def test_a_further_column_that_may_matter_is_unread(heading, cells, aspect):
    text = with_column(heading, *cells)
    assert [(f.code, f.bears_on) for f in with_course(text).sources[0].findings] == [
        ("unread-column", (aspect,))
    ]
    assert not with_course(text, columns={heading: "other"}).sources[0].findings


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Teacher", ("Ms A", "Mr B", "Ms A")),
        ("Year", ("1", "3", "2")),
        ("Big idea", ("Number", "Number", "Number")),
        ("See also", ("", "Thirds", "Halves")),
        ("Priority", ("high", "low", "#N/A")),
        ("Required", ("yes", "no", "yes")),
        ("Status", ("active", "draft", "")),
    ],
)
def test_an_ordinary_further_column_is_harmless(heading, cells):
    source, _ = with_course(with_column(heading, *cells)).sources
    assert not (source.findings or source.deprecated or source.typed_statements)


def test_a_role_makes_a_column_prerequisites_or_parents():
    (source,) = load(with_column("Vorwissen", "", "", "Halves"), columns={"Vorwissen": "requires"}).sources
    assert [fact[:3] for fact in source.typed_statements] == [("Halves", Relation.BEFORE, ("3",))]
    text = "id,label,parnet\na,A,b\nb,B,"
    assert read(text).findings[0].bears_on == (Aspect.MAPPINGS,)
    assert load(text, columns={"parnet": "parent"}).closure(["b"]) == {"a", "b"}


@pytest.mark.parametrize(
    ("heading", "cell", "covered"),
    [
        ("status", "Retired", "123"),
        ("deprecated", "yes", "123"),
        ("active", "no", "123"),
        ("State", "rejected", "13"),
    ],
)
def test_a_retired_class_is_deprecated_and_a_rejected_row_states_no_link(heading, cell, covered):
    catalog = load(with_column(heading, "", cell, ""))
    assert (set(catalog.sources[0].deprecated), catalog.closure(["1"])) == ({"2"}, set(covered))


def test_opensalt_codes_place_only_the_items_that_name_no_parent():
    rows = "a,A,M,\nb,B,M.1,\nc,C,M.1.x,M\nd,D,N.1,\ne,E,M.2.x,"
    source = read(f"Identifier,fullStatement,Human Coding Scheme,Is Child Of\n{rows}")
    assert set(facts(source)) == {("b", UNDER, "a"), ("c", UNDER, "a")}
    assert not source.findings


def test_an_opensalt_cell_lists_codes_and_addresses():
    source = read(
        'Identifier,fullStatement,Human Coding Scheme,IsPartOf\na,A,X,\nb,B,Y,"X, http://o.org/x,Far"'
    )
    assert facts(source) == [("b", UNDER, "a"), ("b", UNDER, "http://o.org/x")]
    assert [fact.objects for fact in source.typed_statements] == [("Far",)]


def test_the_details_of_opensalt_items(data):
    source = sheets.read(open_document(data / "spreadsheets/opensalt/spreadsheet_import_sample.xlsx"))
    code = dict(source.codes).get
    assert [(code(name), level) for name, level in source.levels[:3]] == [
        ("S", "3"),
        ("S.1", "4"),
        ("S.1", "5"),
    ]
    assert [(code(name), place) for name, place in source.orders[:3]] == [("S", 1), ("S.1", 1), ("S.2", 2)]
    assert (source.types[0][1], source.findings) == ("Cluster", [])


MOODLE = (
    "Parent,ID,Shortname,Description,Format,Scale,Configuration,Rule,Outcome,Config,Related,Export,"
    'Is framework,Taxonomy\n,F,F,,1,"No,Yes","[{""scaleid"":""2""}]",,,,,,1,"domain,skill"\n'
    ",top,Top,,1,,,,0,null,,1,,\n"
)


@pytest.mark.parametrize(
    "name",
    [
        '1 <span lang="en" class="multilang">Halves</span>'
        '<span class="multilang" lang="pt_br">Metades</span>',
        "1 {mlang en}Halves{mlang}{mlang pt_br}Metades{mlang}",
    ],
)
def test_moodle_names_in_several_languages(name):
    cell = name.replace('"', '""')
    source = read(f'{MOODLE}top,c,"{cell}","<p>{cell}!</p>",1,,,,0,null,,2,,')
    assert source.labels[1:] == [("c", "1 Halves", "en"), ("c", "1 Metades", "pt-br")]
    assert source.descriptions == [("c", "1 Halves!", "en"), ("c", "1 Metades!", "pt-br")]
    assert source.types == [("top", "domain"), ("c", "skill")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r'"Write \"a\", then ""b"""', r'Write \"a\", then "b"'),  # as PHP writes it
        (r'"Write \""a\"", then b"', r"Write \"a\", then b"),  # saved again by a spreadsheet
        (r'"Look in C:\"', "Look in C:\\"),
        (r"Br\"uche", r"Br\"uche"),
    ],
)
def test_a_backslash_before_a_quote(cell, text):
    source = read(f"{MOODLE}top,c,C,{cell},1,,,,0,null,,2,,\ntop,d,D,,1,,,,0,null,,3,,")
    assert source.descriptions == [("c", text, "")]
    assert facts(source) == [("c", UNDER, "top"), ("d", UNDER, "top")]


def test_canvas_outcomes():
    source = read(
        "vendor_guid,object_type,title,description,calculation_int,workflow_state,parent_guids,ratings\n"
        "a,group,Number,,,active,\nb,group,Shape,,,active,\n"
        "c,outcome,Halve,<p>Cut in two</p>,40,active,a b,3,Good,1,Poor\nd,outcome,Old,,,deleted,a"
    )
    assert (source.format, source.findings, source.deprecated) == ("Canvas outcomes", [], {"d"})
    assert facts(source) == [("c", UNDER, "a"), ("c", UNDER, "b")]
    assert (source.descriptions, source.types[2]) == ([("c", "Cut in two", "")], ("c", "outcome"))


def test_ctdl_asn_csv_means_what_its_json_ld_means():
    a, b, c, f, x = (f"http://example.org/{name}" for name in "abcfx")
    nodes = [
        {"@id": f, "@type": "ceasn:CompetencyFramework", "ceasn:name": "F"},
        {"@id": a, "@type": "ceasn:Competency", "ceasn:competencyText": "A | a", "ceasn:isTopChildOf": [f]},
        {"@id": b, "@type": "ceasn:Competency", "ceasn:codedNotation": "2", "ceasn:broadAlignment": [x]},
        {"@id": c, "@type": "ceasn:Competency", "ceasn:competencyText": "C", "ceasn:isChildOf": [a, b]},
    ]
    writer = csv.DictWriter(text := io.StringIO(), dict.fromkeys(key for node in nodes for key in node))
    writer.writeheader()
    writer.writerow({"@id": "The address", "@type": "Instructions"})
    writer.writerows({k: "|".join(v) if type(v) is list else v for k, v in node.items()} for node in nodes)
    graph = json.dumps({"@context": "https://credreg.net/ctdlasn/schema/context/json", "@graph": nodes})
    (table,), (linked,) = load(text.getvalue()).sources, load(graph, "f.json").sources
    assert set(facts(table)) == set(facts(linked)) > {(c, UNDER, a), (c, UNDER, b)}
    assert (table.taxonomies, table.labels, table.codes) == (linked.taxonomies, linked.labels, linked.codes)
    assert {fact.location.row for fact in table.statements} == {5, 6}


def test_ctdl_asn_rows_may_have_short_ids_and_a_status():
    header = "@id,@type,ceasn:competencyText,ceasn:isChildOf,ceasn:publicationStatusType"
    catalog = load(
        f"{header}\nce-1,ceasn:Competency,A,,\nce-2,ceasn:Competency,B,ce-1,publicationStatus:Deprecated"
    )
    assert catalog.closure(["A"]) == {"local://f.csv/ce-1", "local://f.csv/ce-2"}
    assert set(catalog.sources[0].deprecated) == {"local://f.csv/ce-2"}
    with pytest.raises(InputError, match=r"row 2: .*@type"):
        load(f"{header}\nce-1,ceasn:Competancy,A,,")
