import io
import itertools
import random
import zipfile
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from skillglue.formats import archive
from skillglue.formats.document import Document, open_document
from skillglue.formats.objects.packages import package, package_files, prerequisites
from skillglue.model import COMPLETED, InputError, LimitError, UnknownFormatError


def manifest(items, metadata="", resources="", more=""):
    return f"""<manifest identifier="course" xmlns="urn:cp" xmlns:a="urn:adl">{metadata}
    <organizations default="o">
    <organization identifier="other"><item identifier="no" identifierref="r"/></organization>
    <organization identifier="o">{items}</organization></organizations>
    <resources><resource identifier="r"/>{resources}</resources>{more}</manifest>"""


def item(name, inside="", script=None, resource="r"):
    needs = "" if script is None else f"<a:prerequisites>{escape(script)}</a:prerequisites>"
    return f'<item identifier="{name}" identifierref="{resource}">{needs}{inside}</item>'


def group(name, inside, script=None):
    return item(name, inside, script, resource="")


def lom(teaches="", requires="", minutes=0):
    body = "".join(
        f"<classification><purpose><value>{purpose}</value></purpose>"
        f"<taxonPath><taxon><id>{name}</id></taxon></taxonPath></classification>"
        for purpose, name in (("competency", teaches), ("prerequisite", requires))
        if name
    )
    time = f"<educational><typicalLearningTime>PT{minutes}M</typicalLearningTime></educational>"
    return f"<lom>{body}{time if minutes else ''}</lom>"


def inline(**facts):
    return f"<metadata>{lom(**facts)}</metadata>"


def located(path):
    return f"<metadata><a:location>{path}</a:location></metadata>"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Document("p.zip", stream.getvalue())


def read(text):
    return package.read(Document("imsmanifest.xml", text.encode()))


def plain(choices):
    return [" or ".join(tag.name.replace(COMPLETED, "@") for tag in choice) for choice in choices or ()]


def summary(source):
    return [(found.id, plain(found.requires), plain(found.teaches)) for found in source.objects]


def codes(source):
    return [finding.code for finding in source.findings]


def test_real_packages_give_their_items_in_order_zipped_or_not(data):
    paths = sorted((data / "packages").rglob("imsmanifest.xml"))
    formats = {"cc": "Common Cartridge", "scorm12": "SCORM 1.2", "scorm2004": "SCORM 2004"}
    assert len(paths) == 6
    for path in paths:
        items = ElementTree.parse(path).iterfind(".//{*}item[@identifierref]")
        source = package.read(open_document(path))
        assert source.format == formats[path.parent.parent.name]
        assert [(o.id, o.title) for o in source.objects] == [
            (i.get("identifier"), i.findtext("{*}title")) for i in items
        ]
        packed = package.read(
            zipped({f"top/{file.name}": file.read_bytes() for file in path.parent.iterdir()})
        )
        assert [o._replace(location=None) for o in packed.objects] == [
            o._replace(location=None) for o in source.objects
        ]
        assert set(codes(source)) <= {"dangling-reference"}


def test_real_prerequisites_and_metadata(data):
    def real(pattern):
        (path,) = (data / "packages").glob(pattern)
        return package.read(open_document(path))

    assert [plain(found.requires) for found in real("*/Prereq*/ims*").objects] == [
        [],
        ["@module1"],
        ["@module1", "@module2"],
        ["@module1 or @module3", "@module2 or @module3"],
    ]
    chain = real("*/Sequencing*/ims*").objects
    assert [plain(found.requires) for found in chain] == [[], *([f"@{found.id}"] for found in chain[:-1])]
    (golf,) = real("*/ContentPackagingMetadata*/ims*").objects
    assert (plain(golf.teaches), golf.minutes, golf.metadata.ages) == (["metadata_instruction"], 10, (7, 90))
    assert golf.metadata.description.startswith("The primary item")
    empty = real("cc/*.imscc")
    assert (empty.objects, codes(empty), empty.skipped["resources that no item shows"]) == (
        [],
        ["empty-package"],
        2,
    )


def test_a_container_teaches_only_after_its_contents_and_gates_each_of_them():
    unit = item("a", inline(minutes=10)) + item("b", inline(requires="x", minutes=20))
    source = read(
        manifest(
            group("unit", unit + inline(teaches="x", requires="y", minutes=45)) + item("c", script="unit"),
            inline(teaches="all"),
        )
    )
    assert summary(source) == [
        ("a", ["y"], []),
        ("b", ["y", "x"], []),
        ("unit", ["@a", "@b"], ["x"]),
        ("c", ["@a", "@b"], []),
        ("course", ["@a", "@b", "@c"], ["all"]),
    ]
    assert [found.minutes for found in source.objects] == [10, 20, 15, None, 0]


def test_a_container_with_a_page_of_its_own_does_not_teach_early():
    source = read(manifest(item("unit", item("a") + inline(teaches="x"))))
    assert summary(source) == [("unit", [], []), ("a", [], []), ("unit#whole", ["@unit", "@a"], ["x"])]


def test_an_empty_container_teaches_nothing():
    assert summary(read(manifest(group("unit", inline(teaches="x")) + item("a")))) == [("a", [], [])]


def test_an_item_and_its_resource_are_one_object():
    resource = f'<resource identifier="s">{inline(teaches="y", requires="z", minutes=9)}</resource>'
    source = read(manifest(item("a", inline(teaches="x", minutes=5), resource="s") + item("b"), "", resource))
    assert summary(source)[0] == ("a", ["z"], ["x", "y"])
    assert [(found.minutes, found.requires is None) for found in source.objects] == [(5, False), (None, True)]


def test_one_page_of_a_resource_does_not_teach_all_of_it():
    resource = f'<resource identifier="s">{inline(teaches="y", requires="z")}</resource>'
    items = "".join(f'<item identifier="p{n}" identifierref="s" parameters="?page={n}"/>' for n in (1, 2))
    source = read(manifest(items, "", resource))
    assert (summary(source), codes(source)) == ([("p1", ["z"], []), ("p2", ["z"], [])], ["shared-resource"])


def test_a_package_without_items_gives_its_described_resources():
    source = read(manifest("", "", f'<resource identifier="s">{inline(teaches="y")}</resource>'))
    assert summary(source) == [("s", [], ["y"])]


def test_an_inner_manifest_takes_its_items_place():
    inner = f"""<manifest identifier="m"><organizations><organization>
        {item("b")}{item("c", resource="m")}</organization></organizations></manifest>"""
    source = read(manifest(item("a", resource="m") + item("d", script="a"), more=inner))
    assert summary(source) == [("b", [], []), ("c", [], []), ("d", ["@b", "@c"], [])]


def test_scripts_agree_with_a_truth_table():
    chance, ids = random.Random(3), "abcd"

    def expression(depth):
        if not depth:
            name = chance.choice(ids)
            return chance.choice([name, f'{name}="passed"']), name
        if chance.random() < 0.2:
            count, members = chance.randint(1, 3), ", ".join(chance.sample(ids, 3))
            return f"{count}*{{{members}}}", f"(sum([{members}]) >= {count})"
        (left, python_left), (right, python_right) = (
            expression(depth - 1),
            expression(chance.randrange(depth)),
        )
        sign, word = chance.choice([("&", "and"), (" AND ", "and"), ("|", "or"), (" or ", "or")])
        shape = chance.choice(["{}", "({})"]).format
        return shape(left + sign + right), shape(f"{python_left} {word} {python_right}")

    for _ in range(200):
        script, python = expression(3)
        source = read(manifest("".join(map(item, ids)) + item("z", script=script)))
        assert not source.findings
        for values in itertools.product([False, True], repeat=4):
            done = dict(zip(ids, values, strict=True))
            met = all(any(done[tag.name[-1]] for tag in choice) for choice in source.objects[-1].requires)
            assert met == eval(python, done), script


@pytest.mark.parametrize(
    "script",
    [
        "~a",
        "NOT (a | b)",
        'a="failed"',
        'a<>"passed"',
        "a &",
        "(a",
        "a b",
        "3*{a,b}",
        "2*{a,a}",
        "(" * 999,
        "|".join(["(a&b)"] * 40),
    ],
)
def test_what_cannot_be_expressed_is_reported_and_never_met(script):
    source = read(manifest(item("a") + item("b") + item("z", script=script)))
    assert codes(source) == ["unchecked-prerequisite"] and source.findings[0].location.line == 4
    ((tag,),) = source.objects[-1].requires
    assert tag.name.startswith("urn:skillglue:unmet:")


def test_a_negation_leaves_the_other_alternative_open():
    assert summary(read(manifest(item("a") + item("z", script="a | ~a"))))[1][1] == [
        "@a or urn:skillglue:unmet:~a"
    ]


def test_mistyped_and_repeated_ids():
    source = read(manifest(item("a") + item("a") + item("z", script="typo")))
    assert summary(source) == [("a", [], []), ("a#2", [], []), ("z", ["@typo"], [])]
    assert codes(source) == ["duplicate-id", "dangling-reference"]


@pytest.mark.parametrize(
    ("combination", "operator", "expected", "findings"),
    [
        ("any", "not", ["@a", "@b"], []),
        ("all", "not", ["@a or @b"], []),
        ("all", "noOp", [], ["unchecked-sequencing"] * 2),
    ],
)
@pytest.mark.parametrize("action", ["disabled", "hiddenFromChoice", "skip"])
def test_sequencing_rules(action, combination, operator, expected, findings):
    def objective(kind, name, writes):
        return f"""<{kind} objectiveID="{name}">
            <mapInfo targetObjectiveID="g{name}" writeSatisfiedStatus="{writes}"/></{kind}>"""

    writers = "".join(
        item(
            name,
            f"<sequencing><objectives>{objective('objective', name, 'true')}</objectives></sequencing>",
        )
        for name in "ab"
    )
    conditions = "".join(
        f'<ruleCondition referencedObjective="{n}" operator="{operator}" condition="satisfied"/>'
        for n in "ab"
    )
    shared = f"""<sequencingCollection><sequencing ID="s"><sequencingRules><preConditionRule>
      <ruleConditions conditionCombination="{combination}">{conditions}</ruleConditions>
      <ruleAction action="{action}"/></preConditionRule></sequencingRules>
      <objectives>{"".join(objective("objective", name, "false") for name in "ab")}</objectives>
      </sequencing></sequencingCollection>"""
    source = read(manifest(writers + item("z", '<sequencing IDRef="s"/>'), more=shared))
    # To skip or hide what a learner has shown that they know holds nobody back.
    assert (summary(source)[-1][1], codes(source)) == (expected, findings if action == "disabled" else [])


@pytest.mark.parametrize(
    ("sequential", "needs"), [("true", [[], ["@a"], ["@a"], ["@a"]]), ("false", [[]] * 4)]
)
def test_canvas_sequential_progress_waits_for_earlier_completion_requirements(sequential, needs):
    required = "".join(
        f"<completionRequirement><identifierref>{name}</identifierref></completionRequirement>"
        for name in "acd"
    )
    modules = f"""<modules><module identifier="m">
        <require_sequential_progress>{sequential}</require_sequential_progress>
        <completionRequirements>{required}</completionRequirements>
        <items><item identifier="c"><workflow_state>unpublished</workflow_state></item></items>
        </module></modules>"""
    text = manifest(group("m", "".join(map(item, "abcd"))))
    source = package.read(zipped({"imsmanifest.xml": text, "course_settings/module_meta.xml": modules}))
    assert [requires or [] for _, requires, _ in summary(source)] == needs


def test_a_cartridges_standards_are_addressed_and_not_taught():
    resource = """<resource identifier="s"><metadata><curriculumStandardsMetadataSet>
        <curriculumStandardsMetadata><setOfGUIDs>
        <labelledGUID><label>Add fractions</label><GUID> 5.NF.1 </GUID></labelledGUID>
        <labelledGUID><GUID>5.NF.2</GUID></labelledGUID>
        </setOfGUIDs></curriculumStandardsMetadata></curriculumStandardsMetadataSet></metadata></resource>"""
    (record,) = read(manifest(item("a", resource="s"), resources=resource)).objects
    ((kind, tags),) = record.contributions
    assert (kind, record.teaches) == ("addresses", ())
    assert [tag[:2] for (tag,) in tags] == [("5.NF.1", "Add fractions"), ("5.NF.2", "")]


def test_canvas_module_prerequisites():
    modules = """<modules><module identifier="m2"><prerequisites><prerequisite>
        <identifierref>m1</identifierref></prerequisite></prerequisites></module></modules>"""
    text = manifest(group("m1", item("a") + item("b")) + group("m2", item("c")))
    source = package.read(zipped({"imsmanifest.xml": text, "course_settings/module_meta.xml": modules}))
    assert summary(source)[-1] == ("c", ["@a", "@b"], [])


@pytest.mark.parametrize(
    "path",
    ["absent.xml", "broken.xml", "../outside.xml", "%2e%2e/outside.xml", "link.xml", "{root}/outside.xml"],
)
def test_metadata_that_is_not_in_the_package_is_a_finding_and_the_rest_loads(file, tmp_path, path):
    text = manifest(item("a", located(path.format(root=tmp_path))) + item("b", located("b.xml")))
    members = {
        "p/imsmanifest.xml": text,
        "p/b.xml": lom("y"),
        "p/broken.xml": "<lom",
        "outside.xml": lom("x"),
    }
    on_disk = [file(name, content) for name, content in members.items()]
    (tmp_path / "p/link.xml").symlink_to(on_disk[-1])
    for document in (open_document(on_disk[0]), zipped(members)):
        source = package.read(document)
        assert summary(source) == [("a", [], []), ("b", [], ["y"])]
        assert codes(source) == ["missing-metadata"] and source.findings[0].location.line == 4


def test_paths_as_windows_writes_them():
    text = manifest(item("a", located("Meta\\my%20unit.xml")))
    members = {
        "__MACOSX/p/._imsmanifest.xml": "",
        "p\\IMSManifest.xml": text,
        "p\\meta\\My Unit.xml": lom("x"),
    }
    assert summary(package.read(zipped(members))) == [("a", [], ["x"])]


def test_zip_files_that_are_not_one_package():
    with pytest.raises(UnknownFormatError, match="no imsmanifest"):
        package.read(zipped({"a.txt": ""}))
    with pytest.raises(InputError, match="several packages"):
        package.read(zipped({"a/imsmanifest.xml": "", "b/imsmanifest.xml": ""}))
    with pytest.raises(InputError, match="cut short"):
        package.read(Document("p.zip", zipped({"imsmanifest.xml": manifest("")}).data[:-30]))
    with pytest.raises(InputError, match="Deflate"):
        package.read(zipped({"imsmanifest.xml": manifest("")}, zipfile.ZIP_BZIP2))
    with pytest.raises(InputError, match=r"p\.zip, imsmanifest\.xml, line 2"):
        package.read(zipped({"imsmanifest.xml": "<a>\n</b>"}))


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (archive, "MAX_MEMBERS", 1),
        (package_files, "MAX_UNPACKED", 5000),
        (prerequisites, "MAX_REQUIREMENTS", 0),
    ],
)
def test_limits(monkeypatch, module, limit, value):
    text = manifest(item("a", located("m.xml")))
    document = zipped({"imsmanifest.xml": text, "m.xml": lom(requires="x") + " " * 5000})
    assert len(package.read(document).objects) == 1
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(LimitError, match="limit"):
        package.read(document)
