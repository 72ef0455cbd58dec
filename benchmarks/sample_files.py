"""A file of each format, of any size."""

import json
import random

OWL, RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
RDF, BASE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "https://example.org/c"


def tree(size):
    return [(i, (i - 1) // 4) for i in range(1, size)]


def _lines(head, rows, tail=""):
    return "\n".join([head, *rows, tail])


def _turtle(size):
    rows = (f':{i} a owl:Class; rdfs:label "Topic {i}"; rdfs:subClassOf :{p} .' for i, p in tree(size))
    return _lines(f"@prefix : <{BASE}> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> .", rows)


def _rdf_xml(size):
    rows = (
        f'<owl:Class rdf:about="{BASE}{i}"><rdfs:subClassOf rdf:resource="{BASE}{p}"/></owl:Class>'
        for i, p in tree(size)
    )
    return _lines(f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}">', rows, "</rdf:RDF>")


def _owl_xml(size):
    rows = (
        f'<SubClassOf><Class IRI="{BASE}{i}"/><Class IRI="{BASE}{p}"/></SubClassOf>' for i, p in tree(size)
    )
    return _lines(f'<Ontology xmlns="{OWL}">', rows, "</Ontology>")


def _json_ld(size):
    return json.dumps(
        [
            {"@id": f"{BASE}{i}", "@type": OWL + "Class", RDFS + "subClassOf": {"@id": f"{BASE}{p}"}}
            for i, p in tree(size)
        ]
    )


def _case(size):
    links = [
        {
            "associationType": "isChildOf",
            "originNodeURI": {"identifier": f"c{i}"},
            "destinationNodeURI": {"identifier": f"c{p}"},
        }
        for i, p in tree(size)
    ]
    items = [{"identifier": f"c{i}", "uri": f"{BASE}{i}", "fullStatement": f"Topic {i}"} for i in range(size)]
    return json.dumps(
        {"CFDocument": {"identifier": "d", "title": "Topics"}, "CFItems": items, "CFAssociations": links}
    )


def _sssom(size):
    rows = (f"a:{i}\tskos:exactMatch\tb:{i}" for i in range(size))
    return _lines(f"#curie_map:\n#  a: {BASE}/a\n#  b: {BASE}/b\nsubject_id\tpredicate_id\tobject_id", rows)


def _alignment(size):
    rows = (
        f'<map><Cell><entity1 rdf:resource="{BASE}a{i}"/><entity2 rdf:resource="{BASE}b{i}"/>'
        "<relation>=</relation><measure>1.0</measure></Cell></map>"
        for i in range(size)
    )
    head = f'<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment" xmlns:rdf="{RDF}">'
    return _lines(head + "<Alignment>", rows, "</Alignment></rdf:RDF>")


def _lom(size):
    rows = (
        f"<lom><general><identifier><entry>o{i}</entry></identifier></general><classification><purpose><value>"
        "competency</value></purpose>"
        f"<taxonPath><taxon><id>c{i}</id></taxon></taxonPath></classification></lom>"
        for i in range(size)
    )
    return _lines('<records xmlns="http://ltsc.ieee.org/xsd/LOM">', rows, "</records>")


def _schema_org(size):
    nodes = [
        {"@type": "LearningResource", "@id": f"{BASE}o{i}", "teaches": f"c{i}", "competencyRequired": f"c{p}"}
        for i, p in tree(size)
    ]
    return json.dumps({"@context": "https://schema.org", "@graph": nodes})


def _manifest(size):
    items = (
        f'<item identifier="i{i}" identifierref="r{i}"><title>Lesson {i}</title></item>' for i in range(size)
    )
    resources = (f'<resource identifier="r{i}" href="{i}.html"/>' for i in range(size))
    head = '<manifest identifier="m"><organizations><organization identifier="o">'
    middle = "</organization></organizations><resources>"
    return _lines(head, [*items, middle, *resources], "</resources></manifest>")


def objects_table(size):
    return _lines("id,requires,teaches", (f"o{i},c{p},c{i}" for i, p in tree(size)))


def _answer_log(size):
    rng = random.Random(size)

    def row(number):
        item, right = rng.randrange(40), rng.random() < 0.3 + number % 50 / 90
        return f"u{number // 50},s{item % 8},q{item},{right:d},{60 * number}"

    return _lines("user_id,skill_id,item_id,correct,timestamp", map(row, range(10 * size)))


def _answer_sheet(size):
    rng = random.Random(size)

    def row():
        mastered = rng.randrange(9)
        return ",".join(str(int((item % 8 < mastered) != (rng.random() < 0.1))) for item in range(24))

    return _lines(",".join(f"q{item}" for item in range(24)), (row() for _ in range(size)))


READERS = {
    "Turtle": ("a.ttl", _turtle),
    "RDF/XML": ("a.owl", _rdf_xml),
    "OWL/XML": ("a.owx", _owl_xml),
    "JSON-LD": ("a.jsonld", _json_ld),
    "CASE": ("case.json", _case),
    "SSSOM": ("a.sssom.tsv", _sssom),
    "an alignment": ("a.rdf", _alignment),
    "LOM": ("lom.xml", _lom),
    "schema.org": ("objects.jsonld", _schema_org),
    "a package": ("imsmanifest.xml", _manifest),
    "CSV": ("objects.csv", objects_table),
}
LEARNING = {
    "log": ("log.csv", _answer_log),
    "sheet": ("sheet.csv", _answer_sheet),
    "q_matrix": ("q.csv", lambda _: _lines("item,skills", (f"q{item},s{item % 8}" for item in range(24)))),
}


def write_samples(folder, size, kinds):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in kinds.values():
        (folder / name).write_text(content(size))
    return {kind: folder / name for kind, (name, _) in kinds.items()}


def write_workbook(folder, size):
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for line in objects_table(size).split():
        sheet.append(line.split(","))
    workbook.save(folder / "objects.xlsx")
    return folder / "objects.xlsx"
