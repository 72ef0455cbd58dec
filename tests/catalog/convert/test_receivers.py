"""The written files, as other programs judge them."""

import csv
import io
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import owlready2
import pytest
import rdflib
from worlds import SAME, World, random_world

import skillglue
from skillglue.formats.fields import decode_name
from skillglue.formats.rdf.ids import iri_of

FRAMEWORKS = (
    "case/ccss-math-asn-ids-2017.json.gz",
    "case/opensalt-docs-sample.json",
    "owl/owl2-primer.owx",
    "skos/oeh-digitalCompetencies.ttl",
    "spreadsheets/moodle/lpimportcsv-example.csv",
)
LONG = "y" * 100
ODD = "id,label,parent\n0,0,\n1.1,<b>,0\n1.10,,0\n1e1,a,1.10\n10,b,1.1\n"
ODD += f"{LONG}1,{LONG}!,1e1\n{LONG}2,c,10\nz,d,{LONG}2\n"


@pytest.fixture(params=[*FRAMEWORKS, "odd"])
def catalog(request, file):
    name = request.param
    return skillglue.load(file("odd.csv", ODD) if name == "odd" else request.getfixturevalue("data") / name)


def test_case_fits_its_schema(data, catalog):
    schema = json.loads((data / "schemas/case/case-v1p1-cfpackage.json").read_bytes())
    for each in (catalog, skillglue.load(*skillglue.demo_sources())):
        package = json.loads(each.convert("case", next(iter(each.taxonomies))).data)
        jsonschema.validate(package, schema, format_checker=jsonschema.FormatChecker())
        identifiers = [node["identifier"] for node in package["CFItems"] + package["CFAssociations"]]
        assert len(set(identifiers)) == len(identifiers)


def import_as_moodle(data):
    """The row of each competency that Moodle's rules would import, with its parent's."""

    def cleaned(text):
        return re.sub(r"<(?!\s)[^>]*>?", "", text.strip())

    def equal(one, other):
        numeric = all(re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) for text in (one, other))
        return float(one) == float(other) if numeric else one == other

    _, *rows = csv.reader(io.StringIO(data.decode()))
    assert {len(row) for row in rows} == {14}
    (framework,) = (row for row in rows if row[12] not in ("", "0"))
    scale, (_, *values) = framework[5].split(","), json.loads(framework[6])
    assert all(1 <= value["id"] <= len(scale) for value in values)
    assert sum(value["scaledefault"] for value in values) == 1
    assert any(value["proficient"] for value in values)
    flat = {row[1]: row for row in rows if row is not framework}
    imported = [(framework, None)]
    for parent, _ in imported:
        number = "" if parent is framework else cleaned(parent[1])[:100]
        children = (row for row in flat.values() if equal(cleaned(row[0]), number))
        imported += (
            (row, parent) for row in children if {cleaned(row[1]), cleaned(row[2])}.isdisjoint(("", "0"))
        )
        assert len(imported) <= len(rows)
    assert all(len(row[1]) <= 100 >= len(row[2]) for row in rows)
    return [(row, None if parent is framework else parent) for row, parent in imported[1:]]


def test_moodle_would_import_each_class_once_under_a_parent_of_its_own(catalog):
    def class_of(row):
        return catalog.navigate(decode_name(row[11]) or row[1])

    imported = import_as_moodle(catalog.convert("moodle").data)
    defined = [name for taxonomy in catalog.taxonomies.values() for name in taxonomy.classes]
    assert sorted(class_of(row).id for row, _ in imported) == sorted(defined)
    for row, parent in imported:
        parents = {node.id for node in class_of(row).parents}.intersection(defined)
        assert class_of(parent).id in parents if parent else not parents


def test_the_imitation_of_moodle_drops_what_moodle_drops(file):
    data = skillglue.load(file("f.csv", "id,label,parent\nk,K,\nm,M,k\n")).convert("moodle").data
    assert len(import_as_moodle(data)) == 2
    assert import_as_moodle(data.replace(b",k,K", b",0,K").replace(b"\nk,", b"\n0,")) == []


def test_a_sum_of_children_is_moodles_rule(file):
    path = file("f.csv", "id,label,parent\nk,K,\nm,M,k\nn,N,k\n")
    conversion = skillglue.load(path, roll_up=[path]).convert("moodle")
    assert import_as_moodle(conversion.data)[0][0][7:9] == ["core_competency\\competency_rule_all", "2"]
    assert not conversion.losses


def test_the_sssom_package_validates_crosswalks(need, data, file):
    """It has an environment of its own. It drops rows that it cannot read, so they are counted."""
    python = Path(need(shutil.which("sssom"), "the sssom program on the PATH")).resolve().with_name("python")
    plain = (
        "from,relation,to,author,confidence\n1.1,same,a b; c,=Ann,0.9\nx,not same,y,https://orcid.org/0-1,\n"
    )
    plain += 'z,replaced by,http://e.org/z/,"A ""B"" #1",\n'
    sources = (
        skillglue.demo_sources(),
        [file("m.csv", plain)],
        [data / "sssom/spec/foodie-inc-2022-05-01.sssom.tsv"],
    )
    written = [skillglue.load(*some).convert("sssom").data for some in sources]
    written.append(written[0].replace(b"UnspecifiedMatching", b"Guessing"))  # this one must fail
    script = (
        "import sys; from sssom.parsers import parse_sssom_table; from sssom.validators import validate\n"
        "for path in sys.argv[1:]:\n"
        "    table = parse_sssom_table(path)\n"
        "    reports = validate(table, fail_on_error=False).values()\n"
        "    print('checked', len(table.df), not any(report.results for report in reports))"
    )
    paths = [file(f"{at}.sssom.tsv", text) for at, text in enumerate(written)]
    printed = subprocess.run(
        [python, "-c", script, *paths], capture_output=True, text=True, check=True
    ).stdout
    rows = [sum(not line.startswith(b"#") for line in text.splitlines()) - 1 for text in written]
    *sound, damaged = re.findall(r"checked (\d+) (\w+)", printed)
    assert sound == [(str(count), "True") for count in rows[:-1]]
    assert damaged != (str(rows[-1]), "True")


def test_hermit_on_the_written_owl_agrees_with_the_closure(java, file):
    classes, statements = [], []
    for seed in range(8):
        world = random_world(seed, loose=1)
        classes += (f"{name}_{seed}" for name in world.classes)
        statements += (
            s._replace(
                subject=f"{s.subject}_{seed}", objects=tuple(f"{o}_{seed}" for o in s.objects), confidence=0.9
            )
            if s.location.file != s.subject[0]
            else s._replace(subject=f"{s.subject}_{seed}", objects=(f"{s.objects[0]}_{seed}",))
            for s in world.statements
        )
    denial = statements[0]._replace(subject="a0_0", relation=SAME, objects=("a0_1",))
    catalog = World(classes, [*statements, denial._replace(negated=True)]).load(trust=False)
    world, rng = owlready2.World(), random.Random(0)
    ontology = world.get_ontology(file("written.owl", catalog.convert("owl").data).as_uri()).load()
    questions = [
        ["a0_1"],
        *(rng.sample(classes[at : at + 15], n) for at in range(0, 120, 15) for n in (1, 3, 6)),
    ]
    with ontology:
        unions = [type(f"Known{at}", (owlready2.Thing,), {}) for at in range(len(questions))]
        for union, known in zip(unions, questions, strict=True):
            members = [world[iri_of(name)] for name in known]
            union.equivalent_to = [owlready2.Or(members) if members[1:] else members[0]]
        owlready2.sync_reasoner_hermit(world, debug=0)
    inferred = world.as_rdflib_graph()
    down = {}
    for low, high in inferred.subject_objects(rdflib.RDFS.subClassOf):
        down.setdefault(str(high), []).append(str(low))
    for one, other in inferred.subject_objects(rdflib.OWL.equivalentClass):
        down.setdefault(str(one), []).append(str(other))
        down.setdefault(str(other), []).append(str(one))
    for union, known in zip(unions, questions, strict=True):
        under = [union.iri]
        for iri in under:
            under += set(down.get(iri, ())).difference(under)
        assert {name for name in classes if iri_of(name) in under} == catalog.closure(known), known
