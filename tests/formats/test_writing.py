import json
import random
from dataclasses import replace
from pathlib import Path

import jsonschema
import pyoxigraph
import pytest
import rdflib
import referencing
from lxml import etree

import skillglue
from skillglue.formats import reading
from skillglue.formats.document import Document
from skillglue.formats.objects import lom, schemaorg, writing
from skillglue.formats.rdf import vocabulary
from skillglue.formats.rdf.terms import ABOUT_CLASSES
from skillglue.model import (
    COMPLETED,
    DIFFICULTIES,
    Contributor,
    Error,
    InputError,
    LearningObject,
    Location,
    Metadata,
    Part,
)

WORDS = [
    *(
        "C++",
        "1.10",
        "007",
        "Algebra (linear)",
        "a, b or c; d",
        "None",
        "a b",
        "a  b",
        " a",
        "a\r\nb",
        "\t",
        "\x00\x1b",
    ),
    *(
        "<b>&amp;]]>",
        '"""\\',
        "日本語 🎓",
        "\ufffe\u2028\x85",
        "_:b1",
        "skos:x",
        "skillglue:id",
        "@id",
        "FN: x",
        "%zz",
    ),
    *(
        "http://x.org/a#b",
        "http://x.org/größe",
        "http://x.org/gr%C3%B6%C3%9Fe",
        "http://x.org/a b",
        "http://x.org/#a#b",
    ),
    *("http://x.org/\n", "http://[x", "747eee11-848c-597a-8c9c-a71c5399798d", "urn:skillglue:name:C%2B%2B"),
    *(
        COMPLETED + "unit 1",
        COMPLETED + "u2",
        "en",
        "de-CH",
        "fre",
        "text/html",
        "https://creativecommons.org/licenses/by/4.0/",
    ),
]
COURSE = LearningObject(
    "course 1",
    "Fractions",
    (("http://x.org/m",), ("b1", "C++")),
    ("http://x.org/größe",),
    90.5,
    Metadata(
        languages=("de",),
        keywords=("sums", "parts"),
        contributors=(Contributor("Noether, Emmy"), Contributor("Open Press", "publisher", True)),
        difficulty="easy",
        ages=(11, None),
        levels=("Year 7",),
        licences=("https://creativecommons.org/licenses/by/4.0/",),
        parts=(Part("b", "Second"), Part("a", "First")),
    ),
    labels={"C++": "C plus plus"},
)


METADATA_FORMATS = ("lom", "jsonld", "turtle")


def random_object(seed):
    chance = random.Random(seed)

    def word():
        return chance.choice(WORDS) + (chance.choice(WORDS) if chance.random() < 0.3 else "")

    def words(least=0):
        return tuple(dict.fromkeys(word() for _ in range(chance.randint(least, 3))))

    def maybe():
        return chance.choice(["", word()])

    roles = ["author", "publisher", "editor", "validator", "tutor"]
    metadata = Metadata(
        *(maybe(), maybe(), words(), words(), words()),
        tuple(Contributor(name, chance.choice(roles), chance.random() < 0.5) for name in words()),
        chance.choice(["", *DIFFICULTIES]),
        chance.choice([None, (0, 5), (None, 12), (18, None), (9, 7)]),
        *(words(), words()),
        tuple(Part(name, maybe(), maybe(), maybe()) for name in words() * chance.randint(1, 2)),
        chance.random() < 0.5,
        tuple((name, maybe()) for name in words()),
    )
    requires = tuple(dict.fromkeys(words(1) for _ in range(chance.randint(0, 3))))
    minutes = chance.choice([None, 0, 45, 1e-7, 1e17, chance.random() * 5000])
    labels = {name: word() for name in WORDS if chance.random() < 0.3}
    by_term, in_term = (tuple(dict.fromkeys(words(1) for _ in range(chance.randint(0, 2)))) for _ in "12")
    return LearningObject(
        *(word(), maybe(), requires, words(), minutes, metadata),
        labels=labels,
        corequisites=by_term,
        strict_corequisites=in_term,
        term=maybe(),
        credits=chance.choice([None, 0, 3, 7.5]),
        ordered=chance.random() < 0.8,
    )


def read_turtle(data):
    triples = (
        (q.subject.value, q.predicate.value, q.object.value)
        for q in pyoxigraph.parse(data, pyoxigraph.RdfFormat.TURTLE)
    )
    return vocabulary.object_records(triples, Location("o.ttl"))


def read_back(data, format):
    document = Document("o", data)
    if format == "turtle":
        (record,) = read_turtle(data)
    else:
        source = lom.read(document) if format == "lom" else schemaorg.read_json(document, json.loads(data))
        assert not source.findings
        (record,) = source.objects
    return as_object(record)


def as_object(record):
    schedule = record.schedule
    requires, by_term, in_term = (
        tuple(tuple(tag.name for tag in choice) for choice in choices)
        for choices in (record.requires, schedule.corequisites, schedule.strict_corequisites)
    )
    teaches = tuple(tag.name for (tag,) in record.teaches)
    return LearningObject(
        *(record.id, record.title, requires, teaches, record.minutes, record.metadata),
        corequisites=by_term,
        strict_corequisites=in_term,
        term=schedule.term,
        credits=schedule.credits,
        ordered=schedule.ordered,
    )


@pytest.mark.parametrize("format", METADATA_FORMATS)
def test_any_object_reads_back_the_same(format):
    for described in [COURSE, LearningObject("bare"), *map(random_object, range(400))]:
        assert read_back(writing.serialise(described, format), format) == described


@pytest.mark.parametrize("format", METADATA_FORMATS)
@pytest.mark.parametrize("name", ["strings", "http://x.org/strings"])
def test_a_class_may_share_the_objects_id(format, name):
    described = LearningObject(name, "T", ((name,), ("http://x.org/ö", "http://x.org/%C3%B6")), (name,))
    assert read_back(writing.serialise(described, format), format) == described


@pytest.mark.parametrize("name", ["a.xml", "a.jsonld", "a.ttl"])
def test_a_written_file_is_recognised_when_loaded(tmp_path, name):
    for described in [COURSE, *map(random_object, range(40))]:
        writing.write(described, tmp_path / name)
        (source,) = reading.read(tmp_path / name)
        assert [as_object(record) for record in source.objects] == [described]
        assert not source.taxonomies and not source.findings


def test_lom_is_valid(data):
    schema = etree.XMLSchema(file=str(data / "schemas/scorm2004-lom/lomStrict.xsd"))
    for described in [COURSE, LearningObject("bare"), *map(random_object, range(300))]:
        schema.assertValid(etree.fromstring(writing.serialise(described, "lom")))
    assert not schema.validate(
        etree.fromstring(writing.serialise(COURSE, "lom").replace(b">easy<", b">soft<"))
    )


def test_jsonld_fits_amb(data):
    schemas = {path.name: json.loads(path.read_bytes()) for path in (data / "schemas/amb").glob("*.json")}
    registry = (
        referencing.Registry().with_contents((schema["$id"], schema) for schema in schemas.values()).crawl()
    )
    checker = jsonschema.Draft7Validator.FORMAT_CHECKER
    validator = jsonschema.Draft7Validator(schemas["schema.json"], registry=registry, format_checker=checker)
    polyglot = LearningObject("p", metadata=Metadata(languages=tuple(schemas["language.json"]["enum"])))
    for described in [COURSE, *map(random_object, range(300)), polyglot]:
        written = json.loads(writing.serialise(described, "jsonld"))
        validator.validate(written)
    assert written["inLanguage"] == schemas["language.json"]["enum"]
    assert not validator.is_valid(written | {"id": "C++"})


def test_a_reader_that_ignores_the_extensions_requires_every_alternative(data):
    written = json.loads(writing.serialise(COURSE, "jsonld"))
    written["@context"][0] = json.loads((data / "schemas/amb/context.jsonld").read_bytes())["@context"]
    graph = rdflib.Graph().parse(
        data=pyoxigraph.serialize(
            pyoxigraph.parse(json.dumps(written), pyoxigraph.RdfFormat.JSON_LD),
            format=pyoxigraph.RdfFormat.N_TRIPLES,
        ),
        format="nt",
    )
    required = set(map(str, graph.objects(None, rdflib.URIRef("http://schema.org/competencyRequired"))))
    assert required == {"http://x.org/m", "urn:skillglue:name:b1", "urn:skillglue:name:C%2B%2B"}
    without = writing.serialise(COURSE, "lom").replace(b"urn:skillglue:anyOf", b"")
    assert read_back(without, "lom").requires == (("http://x.org/m",), ("b1",), ("C++",))


@pytest.mark.parametrize("format", METADATA_FORMATS)
def test_ordinary_metadata_needs_no_exact_values(format):
    written = writing.serialise(COURSE, format)
    assert b"exact" not in written and b"C plus plus" in written


def test_several_licences_are_listed_and_none_is_claimed_for_the_whole():
    licences = (*COURSE.metadata.licences, "All rights reserved")
    written = json.loads(writing.serialise(replace(COURSE, metadata=Metadata(licences=licences)), "jsonld"))
    assert "license" not in written and written["skillglue:licence"] == list(licences)


def test_later_edits_win_over_the_extensions():
    written = json.loads(writing.serialise(replace(COURSE, title="Two\nlines"), "jsonld"))
    written["name"] = "Edited"
    written["competencyRequired"].append({"id": "http://x.org/new"})
    edited = read_back(json.dumps(written).encode(), "jsonld")
    assert (edited.title, edited.requires) == ("Edited", (*COURSE.requires, ("http://x.org/new",)))


@pytest.mark.parametrize("format", METADATA_FORMATS)
def test_an_empty_choice_stays_unmet(format):
    ((name,),) = read_back(writing.serialise(LearningObject("a", requires=((),)), format), format).requires
    assert name.startswith("urn:skillglue:unmet:")


@pytest.mark.parametrize(
    ("name", "format"), {"a.XML": "lom", "a.json": "jsonld", "a.jsonld": "jsonld", "a.ttl": "turtle"}.items()
)
def test_the_extension_picks_the_format(tmp_path, name, format):
    writing.write(COURSE, tmp_path / name)
    assert read_back((tmp_path / name).read_bytes(), format) == COURSE


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.txt", {}),
        ("a.xml", {"minutes": float("nan")}),
        ("a.ttl", {"title": "\udce9"}),
        ("a.json", {"id": ""}),
    ],
)
def test_a_refusal_leaves_the_old_file(file, name, change):
    path = file(name, "old")
    with pytest.raises(Error):
        writing.write(replace(COURSE, **change), path)
    assert [entry.read_text() for entry in path.parent.iterdir()] == ["old"]


def test_the_ontology_declares_exactly_the_terms_that_are_read():
    graph = rdflib.Graph().parse(Path(__file__).parents[2] / "ontologies/skillglue.ttl")
    declared = {term.removeprefix(vocabulary.NAMESPACE) for term in graph.subjects(rdflib.RDFS.comment)}
    of_classes = (term.removeprefix("urn:skillglue:") for term in ABOUT_CLASSES)
    assert declared == {"", *vocabulary.CLASSES, *vocabulary.PROPERTIES, *of_classes}


def test_turtle_typed_by_a_person():
    first, second = read_turtle(b"""@prefix sg: <urn:skillglue:> .
        <urn:x:b> sg:position 2 ; sg:teaches "y" .
        [] sg:id "a" ; sg:position 1 ; sg:requires "m", [ sg:anyOf "b1", "b2" ] .""")
    assert [[tag.name for tag in choice] for choice in first.requires] == [["m"], ["b1", "b2"]]
    assert (first.id, second.id, second.requires) == ("a", "urn:x:b", None)


@pytest.mark.parametrize(
    ("statement", "reason"),
    {
        "sg:require 1": "not in the vocabulary",
        'sg:minutes "soon"': "one number",
        "sg:minutes 5, 6": "one number",
        "sg:teaches [ sg:anyOf 1, 2 ]": "cannot be taught",
        'sg:difficulty "hard"': "very easy",
        "sg:part [ sg:position 1 ]": "names no object",
    }.items(),
)
def test_faults_in_turtle_are_named(statement, reason):
    with pytest.raises(InputError, match=f"o.ttl, urn:x:a: .*{reason}"):
        read_turtle(f"@prefix sg: <urn:skillglue:> . <urn:x:a> a sg:LearningObject ; {statement} .".encode())


def test_a_harvester_gets_valid_codes_and_the_rest_is_reported(tmp_path):
    metadata = Metadata(
        languages=("fre", "de_ch", "English", "haw"), formats=("PDF", "Text/HTML; charset=utf-8", "video")
    )
    described = LearningObject("a", metadata=metadata)
    cautions = writing.write(described, tmp_path / "a.xml")
    root = etree.parse(tmp_path / "a.xml")
    assert [each.text for each in root.iter("{*}language")] == ["fr", "de-CH", "haw"]
    assert [each.text for each in root.iter("{*}format")] == ["application/pdf", "text/html"]
    assert [line.rpartition(": ")[2] for line in cautions] == ["“English”.", "“video”."]
    assert "“English” and “haw”" in writing.write(described, tmp_path / "a.json")[0]
    node = json.loads((tmp_path / "a.json").read_bytes())
    assert (node["inLanguage"], node["encodingFormat"]) == (["fr", "de"], ["application/pdf", "text/html"])


def test_a_harvester_finds_the_parts_addresses_and_terms():
    whole = LearningObject("u", metadata=Metadata(parts=(Part("a", "A", "https://x.org/a", "Autumn"),)))
    written = writing.serialise(whole, "lom")
    (resource,) = etree.fromstring(written).iter("{*}resource")
    assert "".join(resource.itertext()).split() == ["local", "a", "URL", "https://x.org/a", "A", "Autumn"]
    (part,) = json.loads(writing.serialise(whole, "jsonld"))["hasPart"]
    assert (part["url"], part["skillglue:inTerm"]) == ("https://x.org/a", "Autumn")
    assert b"exact" not in written


def test_exact_values_of_parts_with_only_an_id_and_a_title_still_apply():
    node = json.loads(
        writing.serialise(LearningObject("u", metadata=Metadata(parts=(Part("a", "A b"),))), "jsonld")
    )
    exact = {"parts": {"stated": [["a", "A b"]], "exact": [["a", "A  b"]]}}
    node["skillglue:exact"] = {"@type": "@json", "@value": exact}
    assert read_back(json.dumps(node).encode(), "jsonld").metadata.parts == (Part("a", "A  b"),)


def test_taxon_paths_name_their_taxonomy_so_that_a_code_stays_in_it(tmp_path):
    for name, label in (("maths", "Fractions"), ("music", "Rhythm")):
        (tmp_path / f"{name}.csv").write_text(f"id,label,parent\n0,{name},\n1,{label},0\n")
    catalog = skillglue.load(tmp_path / "maths.csv", LearningObject("a", teaches=("Fractions",)))
    for described in (catalog.objects["a"], catalog.assemble()):
        writing.write(described, tmp_path / "a.xml")
        assert "maths" in etree.parse(tmp_path / "a.xml").findtext(".//{*}taxonPath/{*}source/{*}string")
        both = skillglue.load(tmp_path)
        assert both.objects[described.id].teaches == (both.resolve("Fractions"),)
