import pytest

import skillglue
from skillglue.suggest import CONFIDENT

SET_ASIDE = {
    *("mapping-cycle", "covers-ancestor", "merged-classes", "implied-denial"),
    *("denied-mapping", "low-confidence", "conflicting-decisions", "unknown-tag", "ambiguous-tag"),
}


@pytest.mark.parametrize(
    "names", [("english-common-core", "english-texas"), ("english-texas", "english-common-core")]
)
def test_accepting_every_confident_mapping_leaves_nothing_to_set_aside(data, tmp_path, names):
    files = [data / "suggest" / f"{name}.csv" for name in names]
    table = skillglue.suggest_mappings(skillglue.load(*files), *files)
    table.decide(lambda row: row.confidence >= CONFIDENT or None).write(tmp_path / "review.csv")
    catalog = skillglue.load(*files, tmp_path / "review.csv")
    assert catalog.decisions
    assert not [finding for finding in catalog.findings if finding.code in SET_ASIDE]


def test_crossed_hierarchies_are_not_matched_into_a_cycle(file, tmp_path):
    labels = ["Cell biology", "Plant tissue", "Leaf anatomy", "Root growth"]
    files = [
        file(f"{side}.csv", "id,label,parent\n" + "".join(
            f"{side}{at},{label},{f'{side}{at - 1}' if at else ''}\n" for at, label in enumerate(order)
        ))
        for side, order in (("a", labels), ("b", labels[::-1]))
    ]  # fmt: skip
    table = skillglue.suggest_mappings(skillglue.load(*files), "a", "b")
    table.decide(lambda row: row.confidence >= CONFIDENT).write(tmp_path / "review.xlsx")
    catalog = skillglue.load(*files, tmp_path / "review.xlsx")
    assert not [finding for finding in catalog.findings if finding.code in SET_ASIDE]
    # Accepting each class's best row regardless does conflict.
    best = {row.item: row for row in reversed(table)}.values()
    table.decide(lambda row: row in best).write(tmp_path / "rash.csv")
    assert any(
        finding.code in SET_ASIDE for finding in skillglue.load(*files, tmp_path / "rash.csv").findings
    )


def test_a_decision_made_while_suggesting_is_kept(file, tmp_path):
    files = (
        file("n.csv", "id,label,parent\n1.10,Adding fractions,\n"),
        file("c.csv", "id,title\n007,Adding fractions\n"),
    )
    table, path = skillglue.suggest_tags(skillglue.load(*files)), tmp_path / "review.csv"
    table.decide(lambda row: True).write(path)
    assert [row.accepted for row in table.write(path)] == [True]
    catalog = skillglue.load(*files, path)
    assert catalog.objects["007"].addresses == ("1.10",)
    path.write_bytes(path.read_bytes().replace(b'"yes"', b'"maybe"'))
    assert [row.decision for row in skillglue.suggest_tags(catalog).write(path)] == ["maybe"]


def test_the_objects_own_tags_can_be_suggested(file, tmp_path):
    course = file(
        "c.csv", "id,title,teaches\nA,Adding fractions,adding fractions\nB,More on adding fractions,\n"
    )
    table = skillglue.suggest_tags(skillglue.load(course), kind="teaches")
    table.decide(lambda row: True).write(tmp_path / "review.csv")
    assert skillglue.load(tmp_path / "review.csv", course).objects["B"].teaches == ("adding fractions",)


LOM = '<lom xmlns="http://ltsc.ieee.org/xsd/LOM"><general><identifier><entry>L1</entry></identifier><title><string>Adding fractions</string></title></general></lom>'  # noqa: E501
MANIFEST = """<manifest identifier="m" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
<organizations><organization identifier="o">
<item identifier="L1" identifierref="r"><title>Adding fractions</title></item>
</organization></organizations>
<resources><resource identifier="r" type="webcontent" href="a.html"/></resources></manifest>"""
UNTAGGED = {
    "table.csv": "id,title\nL1,Adding fractions\n",
    "titles.csv": "title,description\nAdding fractions,With like denominators\n",
    "lom.xml": LOM,
    "schema.jsonld": '{"@context": "https://schema.org", "@type": "LearningResource", '
    '"name": "Adding fractions"}',
    "object.ttl": "@prefix sg: <urn:skillglue:> . [] a sg:LearningObject; "
    'sg:id "1"; sg:title "Adding fractions" .',
    "config.json": '{"language": "Maths", "slug": "maths", "exercises": {"concept": [], '
    '"practice": [{"slug": "a", "name": "Adding fractions", "practices": [], "prerequisites": []}]}}',
    "imsmanifest.xml": MANIFEST,
    "lesson.md": "---\ntitle: Adding fractions\n---\nWe add them.\n",
    "plan.csv": "Curriculum,Maths\nCourses\nCourse ID,Course Name,Prefix,Number,Prerequisites,Corequisites,"
    "Strict-Corequisites,Credit Hours\n1,Adding fractions,MA,101,,,,3\n",
}


@pytest.mark.parametrize("name", UNTAGGED)
def test_untagged_objects_of_every_format_load_and_take_accepted_tags(file, tmp_path, name):
    files = file(name, UNTAGGED[name]), file("n.csv", "id,label,parent\nF,Adding fractions,\nG,Angles,\n")
    catalog = skillglue.load(*files)
    assert catalog.coverage().untagged_count == len(catalog.objects) == 1
    skillglue.suggest_tags(catalog, limit=1).decide(lambda row: True).write(tmp_path / "review.csv")
    coverage = skillglue.load(tmp_path / "review.csv", *files).coverage()
    assert (coverage.untagged_count, [row.id for row in coverage.rows if row.status == "full"]) == (0, ["F"])
