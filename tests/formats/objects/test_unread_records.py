"""LOM, schema.org and packages: what is read, what is harmless, and what stops a question."""

import json

import pytest

import skillglue
from skillglue.formats import Document, read
from skillglue.formats.objects.writing import serialise


def resource(name, **keys):
    stated = {"@context": "https://schema.org", "@type": "LearningResource", "@id": f"urn:{name}", **keys}
    return Document(f"{name}.jsonld", json.dumps(stated).encode())


def record(name, body):
    return Document(
        f"{name}.xml", f"<lom><general><identifier>{name}</identifier></general>{body}</lom>".encode()
    )


def taxon(purpose, code, label="", source=""):
    path = f"<source>{source}</source><taxon><id>{code}</id><entry>{label}</entry></taxon>"
    return f"<classification><purpose>{purpose}</purpose><taxonPath>{path}</taxonPath></classification>"


def relation(kind, name):
    return f"<relation><kind>{kind}</kind><resource><identifier>{name}</identifier></resource></relation>"


def gaps(*sources, **options):
    return [gap.object for gap in skillglue.load(*sources, **options).check().gaps]


@pytest.mark.parametrize("key", ["competencyRequierd", "skills_needed", "comesAfter"])
def test_an_unknown_key_stops_only_its_object_until_it_is_explained(key):
    files = resource("a", **{key: ["algebra"]}), resource("b", teaches="algebra")
    with pytest.raises(skillglue.InputError, match=f'--column "{key}=requires"'):
        gaps(*files)
    assert skillglue.load(*files).check(["urn:b"]).ok
    assert gaps(*files, columns={key: "requires"}) == ["urn:a"]
    assert gaps(*files, columns={key: "other"}) == gaps(*files, ignore=["unknown-property"]) == []


def test_ordinary_keys_need_no_option():
    extras = {"teacher": "Ms Roy", "room": "B12", "about": "algebra", "requiresSubscription": True, "week": 3}
    assert gaps(resource("a", **extras), resource("b", teaches="algebra")) == []


def test_an_unread_time_stops_a_plan_and_not_a_check():
    lesson = resource("a", teaches="x", effort="PT2H")
    assert gaps(lesson) == []
    with pytest.raises(skillglue.InputError, match="effort"):
        skillglue.load(lesson).plan(["x"])
    assert skillglue.load(lesson, columns={"effort": "duration"}).plan(["x"]).minutes == 120


@pytest.mark.parametrize(
    "body",
    [
        taxon("prerqeuisite", "x"),
        taxon("", "x"),
        taxon("prerequisite", "x").replace("classification", "clasification"),
        taxon("prerequisite", "x").replace("taxonPath", "taxonPth"),
        relation("requirs", "c"),
        relation("isrequiredby", "b"),
    ],
)
def test_damaged_lom_gives_no_verdict(body):
    with pytest.raises(skillglue.InputError, match=r"--column|--ignore"):
        gaps(record("b", ""), record("a", body))


def test_a_relation_stated_from_both_ends_is_read_once():
    first, second = record("a", relation("isrequiredby", "b")), record("b", relation("requires", "a"))
    assert (gaps(first, second), gaps(second, first)) == ([], ["b"])


MATHS = Document("maths.csv", b"id,label,parent\nLO-1,Maths,\nLO-12,Adding fractions,LO-1\n")


@pytest.mark.parametrize("loaded", [(), (MATHS,)])
@pytest.mark.parametrize("label", ["", "Adding fractions"])
@pytest.mark.parametrize(("source", "expected"), [("Art", ["b"]), ("Maths curriculum", [])])
def test_a_code_belongs_to_its_source(loaded, label, source, expected):
    teacher = record("a", taxon("competency", "LO-12", label, source))
    needer = record("b", taxon("prerequisite", "LO-12", label, "Maths curriculum"))
    assert gaps(*loaded, teacher, needer) == expected


@pytest.mark.parametrize(("format", "name"), [("lom", "a.xml"), ("jsonld", "a.jsonld"), ("turtle", "a.ttl")])
def test_kinds_statuses_and_sources_are_written(format, name):
    body = "".join(taxon(kind, f"{kind}-1", "Colour", "Art") for kind in skillglue.model.CONTRIBUTIONS)
    body += taxon("competency", "LO-12", "Mixing", "Art") + "<lifeCycle><status>draft</status></lifeCycle>"
    item = skillglue.load(record("a", body)).objects["a"]
    written = Document(name, serialise(item, format))
    again = skillglue.load(written).objects["a"]
    assert len(item.tags) == 5 and (again, again.schemes) == (item, item.schemes)
    assert skillglue.load(MATHS, written).objects["a"].teaches == ("Art:LO-12",)


@pytest.mark.parametrize(
    ("module", "needed"),
    [
        ("", [["a"], ["b"]]),
        ("<workflow_state>unpublished</workflow_state>", []),
        ("<completionRequirements>{b}</completionRequirements>", [["b"]]),
        (
            "<requirement_count>1</requirement_count><completionRequirements>{a}{b}</completionRequirements>",
            [["a", "b"]],
        ),
    ],
)
def test_what_completes_a_canvas_module(module, needed):
    rules = {
        n: f"<completionRequirement><identifierref>{n}</identifierref></completionRequirement>" for n in "ab"
    }
    modules = f"""<modules><module identifier="m1">{module.format(**rules)}</module><module identifier="m2">
        <prerequisites><prerequisite><identifierref>m1</identifierref></prerequisite></prerequisites></module></modules>"""
    a, b, c = (f'<item identifier="{name}" identifierref="r"/>' for name in "abc")
    manifest = f"""<manifest><organizations><organization><item identifier="m1">{a}{b}</item>
        <item identifier="m2">{c}</item></organization></organizations>
        <resources><resource identifier="r"/></resources></manifest>"""
    catalog = skillglue.load(Document("imsmanifest.xml", manifest.encode(), lambda path: modules.encode()))
    assert [[name[-1] for name in choice] for choice in catalog.objects["c"].requires] == needed


@pytest.mark.parametrize("wanted", ["fr", "fra", "fre", "fr-CA"])
def test_language_codes_match_by_language(wanted):
    codes = ["fre", "fra", "FR", "fr_BE", "fry", "en"]
    catalog = skillglue.load(*(resource(code, inLanguage=code) for code in codes))
    assert [hit.id for hit in catalog.search(language=wanted).hits] == [f"urn:{code}" for code in codes[:4]]


def test_another_vocabularys_requirement_is_not_passed_over():
    turtle = b'<urn:a> <urn:skillglue:teaches> "x" ; <http://schema.org/competencyRequired> "y" .'
    with pytest.raises(skillglue.InputError, match="competencyRequired is not in the vocabulary"):
        skillglue.load(Document("a.ttl", turtle))


def test_a_finding_about_a_repeated_id_names_each_object_once():
    text = b"- {id: a, title: One, teaches: [x], duration: soon}\n- {id: a, title: Two, teaches: [y]}\n"
    (source,) = read(Document("lessons.yml", text))
    assert [f.objects for f in source.findings if f.code == "unreadable-duration"] == [("a", "a#2")]
