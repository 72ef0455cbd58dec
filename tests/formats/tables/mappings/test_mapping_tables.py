import csv
import io

import pytest
import yaml

from skillglue.formats.document import Document, open_document
from skillglue.formats.tables import sheets
from skillglue.model import InputError, Location, Relation, Statement

SSSOM = "#curie_map:\n#  a: http://a/\n#  NO: http://no/\n"
COLUMNS = "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\tconfidence\n"


def read(text):
    return sheets.read(Document("t.csv", text.encode()))


@pytest.mark.parametrize(
    ("words", "relation", "negated"),
    [
        (
            "same|Same.|\uff53ame|Same as|is the same as|=|skos:exactMatch|exact match|owl:equivalentClass",
            Relation.SAME,
            False,
        ),
        ("includes|narrowMatch|skos:narrower|>|is broader than|has part", Relation.NARROW, False),
        ("part of|is part of|PART_OF|isPartOf|broadMatch|skos:broader|<", Relation.BROAD, False),
        ("related|http://www.w3.org/2004/02/skos/core#relatedMatch", Relation.RELATED, False),
        ("closeMatch|similar to", Relation.CLOSE, False),
        ("not same|is not the same as|different", Relation.SAME, True),
    ],
)
def test_relations(words, relation, negated):
    for word in words.split("|"):
        assert read(f"from,relation,to\na,{word},b1; b2 or c").typed_statements == [
            Statement("a", relation, ("b1; b2 or c",), Location("t.csv", 2), None, negated)
        ], word


@pytest.mark.parametrize("word", ["overlaps", "same?", "same (partly)", "almost same", "partly: same", ""])
def test_an_unknown_relation_covers_nothing_and_is_reported(word):
    source = read(f"from,relation,to\na,{word},b")
    assert not source.typed_statements
    assert [finding.code for finding in source.findings] == ["unknown-relation"]
    assert list(source.skipped.values()) == [1]


def test_confidence():
    source = read("Source;Match;Target;Confidense\na;same;b;0,4\na;same;c;85%\na;same;d;\na;none;;")
    assert [fact.confidence for fact in source.typed_statements] == [0.4, 0.85, None]
    assert source.skipped == {"rows that map a class to nothing": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,relation,to\na,broader,b", "row 2: .*both directions"),
        ("from,relation,to,confidence\na,same,b,40", "row 2: .*not a confidence"),
        ("from,relation,to,confidence\na,same,b,low", "row 2: .*not a confidence"),
        (SSSOM + COLUMNS + "a:1\tskos:exactMatch\ta:2\tNto", 'row 5: .*"Nto" is not a modifier'),
        ("#curie_map:\n#  a: [\n" + COLUMNS, "not valid YAML"),
        ("#curie_map: a\n" + COLUMNS, "not a list of prefixes"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_real_prerequisites(data):
    path = data / "prerequisites/common-core.csv"
    statements = sheets.read(open_document(path)).typed_statements
    assert [f"{fact.subject},{fact.objects[0]}" for fact in statements] == path.read_text().splitlines()[1:]
    assert {fact.relation for fact in statements} == {Relation.BEFORE}


@pytest.mark.parametrize(
    "text", ["before,after\na,b", "After,Before\nb,a\nb,a", "skill,prerequisite\na,\nb,a"]
)
def test_prerequisites_are_read_by_name(text):
    assert [fact[:3] for fact in read(text).typed_statements] == [("a", Relation.BEFORE, ("b",))]


def expected_mappings(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    side = path.with_suffix(".yml")
    comments = "\n".join(line[1:].rstrip() for line in lines if line.startswith("#"))
    prefixes = yaml.safe_load(side.read_text() if side.exists() else comments)["curie_map"]
    rows = list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))
    meanings = {
        "exactMatch": "same",
        "equivalentClass": "same",
        "closeMatch": "close",
        "relatedMatch": "related",
    }
    meanings |= {"broadMatch": "broad", "narrowMatch": "broad", "subClassOf": "broad"}
    facts = []
    for row in rows:
        ends, name = [row.get("subject_id", ""), row["object_id"]], row["predicate_id"].partition(":")[2]
        no_class = {"", "owl:Thing", "sssom:NoTermFound", "sssom:NoMapping"} & set(ends)
        if name in meanings and row["predicate_id"] != "owl:subClassOf" and not no_class:
            iris = [prefixes[prefix] + local for prefix, local in (end.split(":", 1) for end in ends)]
            first, second = iris[::-1] if name == "narrowMatch" else iris
            sure = float(row["confidence"]) if row.get("confidence") else None
            facts.append((first, meanings[name], (second,), sure, row.get("predicate_modifier") == "Not"))
    return facts, len(rows)


def test_the_real_sssom_files(data):
    paths = list(data.glob("sssom/**/*.tsv"))
    assert len(paths) >= 9
    for path in paths:
        source, (facts, rows) = sheets.read(open_document(path)), expected_mappings(path)
        assert [(*fact[:3], *fact[4:6]) for fact in source.statements] == facts, path
        assert len(facts) + sum(source.skipped.values()) == rows
        assert not source.taxonomies
        assert not source.findings


@pytest.mark.parametrize("dialect", [{"delimiter": "\t", "quoting": csv.QUOTE_ALL}, {"delimiter": ";"}])
def test_sssom_saved_by_a_spreadsheet(dialect):
    lines = (SSSOM + '#title: "A; B"\n' + COLUMNS + "a:1\tskos:narrowMatch\tNO:2\tNot\t0,9").splitlines()
    csv.writer(text := io.StringIO(), **dialect).writerows(
        (line.split("\t") + [""] * 4)[:5] for line in lines
    )
    assert read(text.getvalue()).statements == [
        Statement("http://no/2", Relation.BROAD, ("http://a/1",), Location("t.csv", 6), 0.9, True)
    ]


def test_an_undeclared_prefix_is_reported_once():
    source = read(SSSOM + COLUMNS + "a:1\tskos:exactMatch\tb:1\na:2\tskos:exactMatch\tb:2")
    assert [fact.objects for fact in source.statements] == [("b:1",), ("b:2",)]
    assert [(finding.code, finding.location.row) for finding in source.findings] == [("undeclared-prefix", 5)]


def test_sssom_labels_and_mappings_of_properties():
    header = "subject_id\tsubject_label\tpredicate_id\tobject_id\tobject_type\n"
    rows = "a:1\tOne\tskos:exactMatch\ta:2\towl class\na:3\tHas\tskos:exactMatch\ta:4\towl object property"
    source = read(SSSOM + header + rows)
    assert (source.labels, source.skipped) == ([("http://a/1", "One", "")], {"mappings of properties": 1})
