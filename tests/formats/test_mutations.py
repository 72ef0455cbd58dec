"""Any damaged file gives a result or an Error, within a cap on time and memory."""

import copy
import gzip
import hashlib
import io
import json
import os
import random
import re
import resource
import shutil
import signal
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import rdflib
from lxml import etree
from workbooks import BOOK, ods, xlsx

import skillglue
from skillglue.cli.settings import read_settings
from skillglue.formats import read
from skillglue.formats.answers import answer_log, class_results
from skillglue.formats.document import Document
from skillglue.formats.objects import lom, schemaorg, writing
from skillglue.formats.objects.packages import package
from skillglue.formats.tables import sheets
from skillglue.formats.tables.learners import learner_table, skill_table
from skillglue.formats.tables.objects import id_list
from skillglue.model import Error, LearningObject, Metadata
from skillglue.store import Replica, Store, export, importing

ROUNDS = int(os.environ.get("MUTATION_ROUNDS", "60"))
TEXTS = [
    "",
    " ",
    "²",
    "-1",
    "9" * 5000,
    "P90M",
    "a & (",
    "2*{",
    "../x",
    "\n",
    "{}",
    "[1]",
    "urn:skillglue:name:%ff",
]
VALUES = [*TEXTS, None, True, 1e400, [], [[]], {}, {"@id": 1}, {"@value": {}}, {"@type": "@json"}, "\ud800"]
ODD = LearningObject("a", "x\ny", (("b", "c"),), metadata=Metadata(licences=("p", "q"), other=(("k", "v"),)))


@pytest.fixture(autouse=True)
def capped():
    """A minute of CPU time for each test, and 3 GiB more address space than it starts with (on Linux)."""

    def overdue(*_):
        pytest.fail("past the cap on time")

    handler, limits = signal.signal(signal.SIGVTALRM, overdue), resource.getrlimit(resource.RLIMIT_AS)
    signal.setitimer(signal.ITIMER_VIRTUAL, ROUNDS)
    if (status := Path("/proc/self/statm")).exists() and limits[1] == resource.RLIM_INFINITY:
        used = int(status.read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (3 << 30), limits[1]))
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, handler)
    resource.setrlimit(resource.RLIMIT_AS, limits)


def attempt(outcomes, reader, *arguments):
    try:
        source = reader(*arguments)
    except Error:
        outcomes["refused"] += 1
    else:
        assert all(record.id for record in source.objects)
        "".join(
            [*map(str, source.findings), *source.skipped, *(r.id + r.title for r in source.objects)]
        ).encode()
        outcomes["read"] += 1


def test_xml(data):
    chance, outcomes = random.Random(1), Counter()
    paths = sorted([*(data / "lom").iterdir(), *(data / "packages").rglob("imsmanifest.xml")])
    for original in [*(path.read_bytes() for path in paths), writing.serialise(ODD, "lom")]:
        for _ in range(ROUNDS):
            root = etree.fromstring(original)
            reader = package if root.tag.endswith("manifest") else lom
            elements = list(root.iter("*"))
            for element, other in zip(
                chance.choices(elements, k=12), chance.choices(elements, k=12), strict=True
            ):
                match chance.randrange(5):
                    case 0:
                        element.clear()
                    case 1:
                        element.text = chance.choice(TEXTS)
                    case 2:
                        element.tag = other.tag
                    case 3:
                        element.append(copy.deepcopy(other))
                    case 4:
                        element.attrib.update(
                            {key: chance.choice(other.values() or TEXTS) for key in element.attrib}
                        )
            attempt(outcomes, reader.read, Document("m.xml", etree.tostring(root)))
    assert outcomes["read"] > outcomes["refused"] > 0


def with_other_values(value, chance, count):
    places, pending = [], [value]
    for holder in pending:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    for holder, key in chance.choices(places, k=count):
        other, other_key = chance.choice(places)
        holder[key] = copy.deepcopy(chance.choice([chance.choice(VALUES), other[other_key]]))
    return value


def test_json(data):
    chance, outcomes = random.Random(2), Counter()
    originals = [path.read_bytes() for path in sorted((data / "jsonld").glob("*/*"))]
    for original in [*originals, writing.serialise(ODD, "jsonld")] * ROUNDS * 2:
        value = with_other_values(json.loads(original), chance, 6)
        attempt(outcomes, schemaorg.read_json, Document("m.json", b""), value)
    assert outcomes["read"] > outcomes["refused"] > 0


def test_zip(data):
    chance, outcomes = random.Random(3), Counter()
    original = (data / "packages/cc/single-page.imscc").read_bytes()
    for _ in range(ROUNDS * 20):
        damaged = bytearray(original)
        for _ in range(4):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        attempt(outcomes, package.read, Document("m.zip", bytes(damaged)))
    assert outcomes["read"] and outcomes["refused"]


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


def test_tables():
    texts = ["\n".join(",".join(map(str, row)) for row in rows) for rows in BOOK.values()]
    texts += [
        "#curie_map:\n#  a: http://a/\nsubject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\ta:2\n",
        "a,b,c,d,e,f,g,h,i,j,k,l\n,fw,F,,1,,scaleid,,,,1,\n,p,P,,1,,,competency_rule_all,2,,,\np,q,Q\n",
        "item,a,b\n1,1,0\n1,0,1\n",
        "learner,skills\nAnn,a; b\n",
    ]
    rng, books, outcomes = random.Random(7), [xlsx(BOOK), ods(BOOK)], []
    files = [mutated(rng.choice(texts).encode(), rng) for _ in range(ROUNDS * 20)]
    files += [
        damage(rng.choice(books), rng) for damage in (mutated, with_a_mutated_part) for _ in range(ROUNDS)
    ]
    xls = (Path(__file__).parent / "tables/workbook/units.xls").read_bytes()
    for at in rng.choices(range(512, 2300), k=ROUNDS * 3):  # its records, before the padding
        files.append(xls[:at] + rng.randbytes(1) + xls[at + 1 :])
    for data in files:
        for reader in (sheets.read, skill_table.read, learner_table.read, id_list.read):
            try:
                outcomes.append(reader(Document("t.csv", data)) is not None)
            except Error:
                outcomes.append(False)
    assert 300 < sum(outcomes) < len(outcomes) - 300


@pytest.fixture(scope="module")
def samples(data):
    skos = (data / "skos/kim-educationalLevel.ttl").read_bytes()
    graph = rdflib.Graph().parse(data=skos)
    cells = (data / "alignment/anatomy/reference.rdf").read_bytes().split(b"</map>")[:4]
    ordered = rdflib.Graph(store="SimpleMemory")
    ordered += sorted(graph)
    return {
        "a.ttl": skos,
        "a.ttl.gz": gzip.compress(skos, mtime=0),
        "a.nq": ordered.serialize(format="nt").replace(" .\n", " <x:g> .\n").encode(),
        "unit.ttl": writing.serialise(ODD, "turtle"),
        "asn.json": json.dumps(
            {str(s): {str(p): [{"type": "uri", "value": str(o)}]} for s, p, o in sorted(graph)}
        ).encode(),
        "a.rdf": ordered.serialize(format="xml").encode(),
        "a.jsonld": ordered.serialize(format="json-ld", context={"skos": str(rdflib.SKOS)}).encode(),
        "a.owx": (data / "owl/owl2-primer.owx").read_bytes(),
        "case.json": (data / "case/opensalt-tests/MarkdownFramework.json").read_bytes(),
        "cells.rdf": b"</map>".join([*cells, b"</Alignment></rdf:RDF>"]),
    }


def test_graphs_and_frameworks(samples):
    generator = random.Random(1)
    pieces = [b"", b"<", b">", b'"', b"\xff", b"\0", b"[]", b"{}", b"null", b":", b"#", b"&", b"//[", b"\\"]
    for name, clean in samples.items():
        outcomes = set()
        for _ in range(ROUNDS * 2):
            separator = generator.choice([b"\n", b'"', b" "])
            parts = clean.split(separator)
            parts[generator.randrange(len(parts))] = generator.choice(generator.choice([pieces, parts]))
            damaged = separator.join(parts)
            try:
                read(
                    Document(name, damaged[: generator.choice([None, None, generator.randrange(len(clean))])])
                )
                outcomes.add("result")
            except Error:
                outcomes.add("error")
        assert outcomes == {"result", "error"}


WORDS = [*TEXTS, "nan", "inf", "1e999", "0", "null", "true", "~", "*a", "&a", "!!x", "<<:", "?", "[", "{"]
WORDS += ["'", "\\ud800", "\\0", "9999-99-99", ".", "..", "/", "a:"]
FRAMEWORK = "id,label,parent\nSO1,Analyse,\nSO2,Design,SO1\n"
COURSE = "id,title,requires,teaches\na,Adding,,SO2\nb,Both,SO2,SO1\n"
SSSOM = {"subject_id": "A:x", "predicate_id": "skos:exactMatch", "object_id": "A:y", "confidence": 0.9}
EXERCISE = {"slug": "b", "name": "B", "practices": ["x"], "prerequisites": ["x"], "difficulty": 2}
RECORD = {"id": "b", "title": "B", "requires": ["a", {"any_of": ["SO1", "SO2"]}], "minutes": 5, "order": 2}
SOURCES = {
    "yaml.md": "---\nid: c\ntitle: &t C\nduration: 1 h\nweight: 2\ndraft: false\ntags: [x, *t]\n"
    "dependsOn:\n  - a\n  - any_of: [SO1, ./b]\n  - {topic_name: t, tutorials: [u]}\n"
    "params:\n  teaches: SO1\n  credits: 3\n---\nText\n",
    "toml.md": '+++\ntitle = "C"\nweight = 2\ndate = 2024-01-01\nrequires = ["a", "SO1 or SO2"]\n'
    '[extra]\nteaches = [{id = "SO1"}]\nhours = 1.5\n+++\nText\n',
    "records.yml": "lessons:\n  c: &c\n    teaches: [SO1]\n    term: 1\n  d:\n    <<: *c\n    requires: c\n",
    "records.json": json.dumps({"lessons": [RECORD, {"id": "c", "teaches": "SO1", "author": {"name": "N"}}]}),
    "config.json": json.dumps(
        {
            "language": "L",
            "exercises": {
                "concept": [{"slug": "c", "concepts": ["x"], "prerequisites": [], "status": "beta"}],
                "practice": [EXERCISE],
            },
            "concepts": [{"slug": "x", "name": "X"}],
        }
    ),
    "plan.csv": "Curriculum,W\nDegree Plan,S\nCourses\nCourse ID,Course Name,Prefix,Number,Prerequisites,"
    "Corequisites,Strict-Corequisites,Credit Hours,Term\n1,A,BW,2,,,,3,1\n2,B,BW,1,1;4,,3,3,2\n"
    "3,C,BW,3,,2,,1,2\nAdditional Courses\n4,D,MA,1,,,,2,1\nCourse Learning Outcomes\n1,1,Weave\n",
    "matrix.csv": 'R = reinforced\nCourse,Term,SO1,SO2\nYear 1\na,1,I,I/R\nBoth,2,"M,A",M (A)\nTotal,,2,2\n',
    "tags.csv": "object,title,kind,class,label,confidence,why,decision\n"
    "a,Adding,addresses,SO1,Analyse,0.5,words,yes\nb,Both,requires,SO1,Analyse,0.1,,no\na,,teaches,SO2,,,,\n",
    "mappings.csv": "from,from label,relation,to,to label,confidence,why,decision\n"
    "SO1,Analyse,same,SO2; x,Design,0.5,words,yes\nSO2,,part of,SO1,,0.2,,no\n",
    "m.sssom.json": json.dumps(
        {"curie_map": {"A": "http://a.org/"}, "mapping_set_id": "x:s", "mappings": [SSSOM, SSSOM]}
    ),
    "m.sssom.tsv": "#curie_map:\n#  A: http://a.org/\n#mapping_set_confidence: 0.5\n"
    + "".join("\t".join(map(str, row)) + "\n" for row in (SSSOM, SSSOM.values())),
    "canvas.csv": "vendor_guid,object_type,title,description,parent_guids,workflow_state,ratings,,\n"
    "g,group,Number,,,active,,,\no,outcome,Halve,<p>Half</p>,g,active,3,Good,\n",
    "ctdl.csv": "@id,@type,ceasn:name,ceasn:competencyText,ceasn:codedNotation,ceasn:isChildOf\n"
    "x:f,ceasn:CompetencyFramework,F,,,\nx:a,ceasn:Competency,,Number,1,\nx:b,ceasn:Competency,,Half,1.1,x:a\n",
}
ANSWERS = {
    "transactions.txt": "Anon Student Id\tTime\tProblem Name\tStep Name\tAttempt At Step\tOutcome\tKC (T)\n"
    "s\t2024-01-01 10:00:00\tp\ta\t1\tCORRECT\tx\ns\t2024-01-01 10:01:00\tp\tb\t1\tHINT\ty\n",
    "steps.txt": "Anon Student Id\tStep Start Time\tFirst Attempt\tKC (T)\tOpportunity (T)\n"
    "s\t2024-01-01 10:00:00\tcorrect\tx~~y\t1~~1\ns\t2024-01-01 10:01:00\thint\tx\t2\n",
    "grades.csv": "Surname,First name,Email address,State,Started on,Grade/3.00,Q. 1 /1.00,Q. 2 /2.00\n"
    "A,A,a@example.org,Finished,2 June 2024 8:28 AM,3.00,1.00,2.00\n"
    "A,A,a@example.org,Finished,3 June 2024 8:28 AM,0.00,0.00,-\nOverall average,,,,,1.50,0.50,1.00\n",
}
SETTINGS = 'sources = ["*.toml"]\nignore = ["cycle"]\n[options]\ntrust = true\n[columns]\nx = "requires"\n'
GAP = {"path": "", "object": "b", "any_of": ["SO1"], "timing": "before"}


def damaged_text(text, rng):
    """Other bytes, another word or, in JSON, other values."""
    way = rng.randrange(3)
    if way == 0:
        return mutated(text.encode(), rng)
    if way == 1 and text.startswith(("{", "[")):
        return json.dumps(with_other_values(json.loads(text), rng, 1)).encode()
    parts = re.split(r'([,\t\n"]|: | = )', text)
    parts[rng.randrange(0, len(parts), 2)] = rng.choice(rng.choice([WORDS, parts]))
    return "".join(parts).encode()


def try_damaged(path, text, use, rounds=ROUNDS):
    """The clean text must be read, and damage must be both survived and refused."""
    path.write_text(text)
    use(path)
    rng, outcomes = random.Random(path.name), set()
    for _ in range(rounds):
        path.write_bytes(damaged := damaged_text(text, rng))
        try:
            use(path)
            outcomes.add("result")
        except Error:
            outcomes.add("error")
        except Exception as error:
            error.add_note(repr(damaged))
            raise
    assert outcomes == {"result", "error"}


@pytest.mark.parametrize("name", SOURCES)
def test_sources_through_to_a_check(name, file, tmp_path):
    others = file("framework.csv", FRAMEWORK), file("course.csv", COURSE)

    def use(path):
        catalog = skillglue.load(*others, path)
        "".join(map(str, catalog.lint().findings)).encode()
        catalog.check()
        catalog.curriculum_map()

    try_damaged(tmp_path / name, SOURCES[name], use)


@pytest.mark.parametrize("name", ANSWERS)
def test_answers(name, tmp_path):
    def use(path):
        if name == "grades.csv":
            class_results.read_results(Document(name, path.read_bytes()))
        else:
            answer_log.read_answer_log(path)

    try_damaged(tmp_path / name, ANSWERS[name], use)


def test_settings(tmp_path):
    try_damaged(tmp_path / "skillglue.toml", SETTINGS, lambda path: read_settings(str(path)))


def test_baselines(file, tmp_path):
    report = skillglue.load(file("course.csv", COURSE)).check(["b"])

    def use(path):
        baseline = skillglue.Baseline.read(path)
        baseline.compare(report)
        baseline.updated(report).write(path)

    try_damaged(tmp_path / "known.json", json.dumps({"format": "skillglue baseline 1", "gaps": [GAP]}), use)


def test_exports(tmp_path):
    """The manifest's checksums are renewed, or the damage would never reach what reads the lines."""
    folder, rng, outcomes = tmp_path / "export", random.Random(5), set()
    shutil.copy(Path(__file__).parents[1] / "store/formats/2.db", tmp_path)
    with Store(tmp_path / "2.db") as store:
        export.export(store, folder)
    clean = {path: text for path in sorted(folder.glob("*.*")) if (text := path.read_text())}
    Store(tmp_path / "empty.db", create=True).close()
    for _ in range(ROUNDS):
        victim = rng.choice([*clean, *[folder / export.CHANGES] * 4])
        lines = clean[victim].splitlines() if victim.suffix == ".jsonl" else [clean[victim]]
        at, manifest = rng.randrange(len(lines)), json.loads(clean[folder / export.MANIFEST])
        damaged = b"\n".join(damaged_text(x, rng) if n == at else x.encode() for n, x in enumerate(lines))
        manifest["files"][victim.name] = {
            "bytes": len(damaged),
            "sha256": hashlib.sha256(damaged).hexdigest(),
        }
        (folder / export.MANIFEST).write_text(json.dumps(manifest))
        victim.write_bytes(damaged)
        try:
            with Store(shutil.copy(tmp_path / "empty.db", tmp_path / "copy.db")) as copy:
                importing.deliver(Replica(copy), importing.gather([folder]))
                Replica(copy).snapshot.catalog.lint()
            outcomes.add("result")
        except Error:
            outcomes.add("error")
        victim.write_text(clean[victim])
    assert outcomes == {"result", "error"}
