"""Any damaged file gives a result or an Error, within a cap on time and memory."""

import copy
import gzip
import io
import json
import os
import random
import resource
import signal
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import rdflib
from lxml import etree
from workbooks import BOOK, ods, xlsx

from skillglue.formats import read
from skillglue.formats.document import Document
from skillglue.formats.objects import lom, schemaorg, writing
from skillglue.formats.packages import package
from skillglue.formats.tables import id_list, learner_table, sheets, skill_table
from skillglue.model import Error, LearningObject, Metadata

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


def test_json(data):
    chance, outcomes = random.Random(2), Counter()
    originals = [path.read_bytes() for path in sorted((data / "jsonld").glob("*/*"))]
    for original in [*originals, writing.serialise(ODD, "jsonld")] * ROUNDS * 2:
        value = json.loads(original)
        places, pending = [], [value]
        for holder in pending:
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                places.append((holder, key))
                pending += [holder[key]] if isinstance(holder[key], dict | list) else []
        for holder, key in chance.choices(places, k=6):
            other, other_key = chance.choice(places)
            holder[key] = copy.deepcopy(chance.choice([chance.choice(VALUES), other[other_key]]))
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
    xls = Path(__file__).with_name("units.xls").read_bytes()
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
