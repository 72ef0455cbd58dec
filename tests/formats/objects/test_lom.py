import re

import pytest

from skillglue.formats.document import Document, open_document
from skillglue.formats.objects import lom
from skillglue.formats.objects.lom_values import read_vcard
from skillglue.model import Contributor, Part, Tag, UnknownFormatError


def read(text):
    return lom.read(Document("r.xml", text.encode()))


def record(body):
    return f'<lom xmlns="http://ltsc.ieee.org/xsd/LOM">{body}</lom>'


def one(body):
    (only,) = read(record(body)).objects
    return only


def classified(purpose, *paths, more=""):
    taxa = ("".join(f"<taxon><id>{name}</id></taxon>" for name in path) for path in paths)
    body = "".join(f"<taxonPath>{path}</taxonPath>" for path in taxa)
    return f"<classification><purpose><value>{purpose}</value></purpose>{body}{more}</classification>"


REAL = {
    "kennisnet-ims-complete.xml": (
        "Bloodbath_of_B-R5RB",
        "Bloodbath of B-R5RB",
        30,
        "difficult",
        (16, 60),
        [],
    ),
    "rustici-ieee-lom-course.xml": (
        "metadata.20043rd",
        "Golf Explained",
        10,
        "very easy",
        (7, 90),
        ["metadata_instruction"],
    ),
    "scolomfr-manuel-3.1.xml": ("presentation.pdf", "La bataille de Verdun", 120, "medium", (11, 15), []),
    "scorm12-imsmd.xml": ("1", "", None, "", None, []),
}


def test_real_records(data):
    paths = sorted((data / "lom").iterdir())
    assert [path.name for path in paths] == list(REAL)
    for path, (ending, *expected) in zip(paths, REAL.values(), strict=True):
        source = lom.read(open_document(path))
        (found,) = source.objects
        facts, text = found.metadata, path.read_text()
        taught = [tag.name for (tag,) in found.teaches]
        assert [found.title, found.minutes, facts.difficulty, facts.ages, taught] == expected
        assert found.id.endswith(ending) and f">{found.id}<" in text
        assert found.requires is None and not source.findings
        general = re.search(r"general>(.*)general>", text, re.S)[1]
        assert len(facts.keywords) == len(re.findall(r"<(?:lom:)?keyword>", general))
        assert len(facts.formats) == len(re.findall(r"<(?:lom:)?format>", text))
        relations = sum(count for why, count in source.skipped.items() if why.startswith("relations"))
        assert relations == len(re.findall(r"<(?:lom:)?relation>", text))


def test_a_national_profile_with_addresses_for_values(data):
    facts = lom.read(open_document(data / "lom/scolomfr-manuel-3.1.xml")).objects[0].metadata
    assert (facts.languages, facts.levels, facts.formats) == (
        ("fre",),
        ("3e",),
        ("application/octet-stream",),
    )
    assert facts.contributors == (Contributor("Redacted", "author"),)


@pytest.mark.parametrize(
    "purpose",
    ["Educational Objective", "competency", "http://x.org/educational_objective", "educationalObjective"],
)
def test_only_the_last_taxon_is_taught(purpose):
    assert one(classified(purpose, ["maths", "\n  1.10\n"], ["C++"])).teaches == (
        (Tag("1.10"),),
        (Tag("C++"),),
    )


def test_other_purposes_are_counted_and_teach_nothing():
    source = read(record(classified("discipline", ["a"]) + classified("idea", ["b"]) + classified("", ["c"])))
    assert (source.objects[0].teaches, source.objects[0].requires) == ((), None)
    assert sum(source.skipped.values()) == 3
    assert [finding.code for finding in source.findings] == ["no-purpose"]


def test_nested_taxa_in_the_ims_binding():
    source = read("""<LOM xmlns="urn:national"><classification>
      <purpose><source><langstring>LOMv1.0</langstring></source><value><langstring>Prerequisite</langstring></value></purpose>
      <taxonpath><taxon><id>top</id><taxon><id>http://x.org/a/
         long</id>
         <entry><langstring>Sets, or lists</langstring></entry></taxon></taxon>
      </taxonpath></classification>
      <educational><typicallearningtime><datetime>01:30:00</datetime></typicallearningtime></educational></LOM>""")
    assert source.objects[0].requires == ((Tag("http://x.org/a/long", "Sets, or lists"),),)
    assert (source.objects[0].id, source.objects[0].minutes) == ("r.xml", 90)


def test_an_empty_last_taxon_does_not_stand_for_its_parent():
    assert one(classified("competency", ["all of maths", ""])).teaches == ()
    ((tag,),) = one(classified("prerequisite", ["maths", ""])).requires
    assert tag.name == "urn:skillglue:unmet:maths"


@pytest.mark.parametrize(
    ("words", "expected"), [("Basic algebra", ((Tag("Basic algebra"),),)), ("None.", ())]
)
def test_a_prerequisite_in_words_is_still_required(words, expected):
    more = f"<description><string>{words}</string></description>"
    assert one(classified("prerequisite", more=more)).requires == expected


def test_months_are_flagged_and_playing_time_is_not_study_time():
    source = read(
        record("""<technical><duration><duration>PT5M</duration></duration></technical><educational>
        <typicalLearningTime><duration>P90M</duration></typicalLearningTime></educational>""")
    )
    (finding,) = source.findings
    assert source.objects[0].minutes is None
    assert "months" in finding.message and finding.location.line == 2


@pytest.mark.parametrize(
    ("text", "ages"),
    {
        "18-": (18, None),
        "18+": (18, None),
        "-12": (None, 12),
        "7": (7, 7),
        "K-12": None,
        "grades 3-5": None,
    }.items(),
)
def test_ages(text, ages):
    body = f"<educational><typicalAgeRange><string>{text}</string></typicalAgeRange></educational>"
    assert one(body).metadata.ages == ages


def test_parts():
    found = one("""<relation><kind><value>http://purl.org/dc/terms/hasPart</value></kind><resource>
        <identifier><entry>p1</entry></identifier>
        <description><string>One</string></description></resource></relation>""")
    assert found.metadata.parts == (Part("p1", "One"),)


def test_a_harvest_holds_many_records():
    source = read(f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>
      <record><header><identifier>oai:x:1</identifier></header><metadata>{record("")}</metadata></record>
      <record><header status="deleted"><identifier>oai:x:2</identifier></header></record>
      <record><metadata>{record("<general><identifier><entry>007</entry></identifier></general>")}</metadata></record>
      <resumptionToken>next</resumptionToken></ListRecords></OAI-PMH>""")
    assert [(found.id, found.location.line) for found in source.objects] == [("oai:x:1", 2), ("007", 4)]
    assert list(source.skipped.values()) == [1]
    assert [finding.code for finding in source.findings] == ["partial-harvest"]


def test_other_xml_is_not_lom():
    with pytest.raises(UnknownFormatError):
        read("<records><record/></records>")


@pytest.mark.parametrize(
    ("card", "name", "organisation"),
    [
        (
            "BEGIN:VCARD\n    VERSION:3.0\n    FN:Noether\\, Emmy\n    ORG:Göttingen\n    END:VCARD",
            "Noether, Emmy",
            False,
        ),
        ("begin:vcard n:Noether;Emmy;;; end:vcard", "Emmy Noether", False),
        ("BEGIN:VCARD\\nORG;CHARSET=UTF-8:Open Press;Maths\\nEND:VCARD", "Open Press", True),
        ("BEGIN:VCARD\nFN:Emmy Noe\n ther\nEND:VCARD", "Emmy Noether", False),
        ("Emmy Noether", "Emmy Noether", False),
    ],
)
def test_vcards(card, name, organisation):
    assert read_vcard(card, "editor") == Contributor(name, "editor", organisation)
