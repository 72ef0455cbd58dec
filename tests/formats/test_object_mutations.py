"""Damaged descriptions give a result or an Error, and never any other exception."""

import copy
import json
import os
import random
from collections import Counter

from lxml import etree

from skillglue.formats import lom, package, schemaorg, writing
from skillglue.formats.document import Document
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


def attempt(outcomes, read, *arguments):
    try:
        source = read(*arguments)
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
        attempt(outcomes, schemaorg.read, Document("m.json", b""), value)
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
