"""What is written and read back never covers more, and covers less only as reported."""

import os
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from worlds import BROAD, SAME, SUBCLASS, World, random_world

import skillglue
from skillglue import InputError, UnreadError
from skillglue.catalog.convert.losses import CODES, stated_in_words
from skillglue.catalog.convert.selection import statements_in_force
from skillglue.formats.document import Document
from skillglue.model import Location, Statement

FRAMEWORK_FORMS = ("skos", "owl", "case", "moodle", "table")
COVERING_LESS = {"lost-parents", "lost-splits", "lost-mappings"}
ODD_IDS = [
    "1",
    "1.1",
    "1.10",
    "0",
    "007",
    "1e1",
    "10",
    "=1+1",
    "a, b",
    "a or b",
    "x" * 120,
    "<i>",
    "é/ü#",
    "'twas",
]


def document(conversion):
    return Document(f"written{conversion.extension}", conversion.data)


def read_back(conversion, *beside, **options):
    return skillglue.load(*beside, document(conversion), **options)


def codes(conversion):
    return {loss.code: loss.items for loss in conversion.losses if loss.code != "skipped-parts"}


def closure_in(back, known, among):
    """In the old ids, which must still name their classes."""
    old = {back.resolve(name): name for name in among}
    return {old[name] for name in back.closure(known) if name in old}


def not_reported(catalog, conversion):
    """A catalog of just the statements in force that the report does not call lost."""
    lost = {item for loss in conversion.losses if loss.code in COVERING_LESS for item in loss.items}
    index = catalog._index
    kept = [s for s in index.rules.statements if not lost or stated_in_words(index, s) not in lost]
    return World([], kept)


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("form", [*FRAMEWORK_FORMS, "sssom"])
def test_random_worlds_cover_no_more_and_less_only_as_reported(form, trust):
    lossy = whole = 0
    for seed in range(40):
        world, rng = random_world(seed, loose=1), random.Random(seed)
        one, other = rng.sample(world.classes, 2)
        world.statements.append(Statement(one, SAME, (other,), Location("m4"), negated=True))
        catalog = world.load(trust=trust)
        conversion = catalog.convert(form)
        hierarchy = [s for s in world.statements if s.relation is SUBCLASS]
        beside = World(world.classes, hierarchy).load().sources if form == "sssom" else ()
        if form == "sssom" and trust and World(world.classes, hierarchy).load(False)._index.knowledge.doubts:
            continue  # the taxonomies' own cycles hold only with trust, whatever the crosswalk says
        back, kept = read_back(conversion, *beside), not_reported(catalog, conversion)
        for count in (1, 1, 2, 3, 5):
            known = rng.sample(world.classes, count)
            assert kept.closure(known) <= closure_in(back, known, world.classes) <= catalog.closure(known), (
                seed
            )
        lossy += bool(COVERING_LESS & codes(conversion).keys())
        whole += not COVERING_LESS & codes(conversion).keys()
    assert whole > 0 or form in ("moodle", "table")
    assert (lossy == 0) == (form == "owl" and not trust)


REAL = [
    *(
        "case/ccss-math-asn-ids-2017.json.gz",
        "case/opensalt-docs-sample.json",
        "case/opencase-roundtrip.json",
    ),
    *(
        f"case/opensalt-tests/{name}.json"
        for name in ("Ordering", "SequenceNumberFramework", "MarkdownFramework")
    ),
    *(f"case/opensalt-tests/{name}Framework.json" for name in ("SmartLevel", "Utf8Test")),
    *(f"skos/oeh-{name}.ttl" for name in ("learningResourceType", "new_lrt", "digitalCompetencies")),
    *("skos/oeh-educationalContext.ttl", "skos/kim-educationalLevel.ttl"),
    *("skos/physh.ttl.gz", "skos/oeh-escoKnowledge.ttl.gz"),
    *(
        "owl/OntoMathPro_v2.owl.gz",
        "owl/competence-ontology.ttl",
        "owl/owl2-primer.owx",
        "owl/go-large.owl.gz",
    ),
    *(
        "alignment/anatomy/human.owl.gz",
        "alignment/anatomy/mouse.owl.gz",
        "courses/common-core/standards.owl",
    ),
    *("spreadsheets/moodle/lpimportcsv-example.csv", "spreadsheets/opensalt/sample_case.csv"),
    "spreadsheets/opensalt/spreadsheet_import_sample.xlsx",
]


@pytest.mark.parametrize("name", REAL)
def test_real_frameworks_give_the_same_closures_or_a_report(data, name):
    catalog = skillglue.load(data / name)
    defined = [c for taxonomy in catalog.taxonomies.values() for c in taxonomy.classes]
    sample = random.Random(1).sample(defined, min(len(defined), 40))
    for form in FRAMEWORK_FORMS:
        conversion = catalog.convert(form)
        back, lost = read_back(conversion), codes(conversion)
        assert lost.keys().isdisjoint({"lost-classes", "unread-parts"}), form
        assert form != "owl" or lost.keys() <= {"set-aside", "skipped-parts"}
        old = {back.resolve(c): c for c in defined}
        assert len(old) == len(defined)
        least = catalog
        if COVERING_LESS & lost.keys():
            source = replace(catalog.sources[0], statements=not_reported(catalog, conversion).statements)
            least = skillglue.load(source, trust=True)
        for c in sample:
            covered = {old[each] for each in back.closure([c]) if each in old}
            assert least.closure([c]).intersection(defined) <= covered <= catalog.closure([c]), (form, c)


@pytest.mark.parametrize("form", FRAMEWORK_FORMS)
def test_a_real_course_has_the_same_gaps_with_the_written_framework(data, form):
    folder = data / "courses" / "common-core"
    conversion = skillglue.load(folder / "standards.owl").convert(form)
    assert len(read_back(conversion, folder / "units.csv").check().gaps) == 50


@pytest.mark.parametrize(
    ("form", "extension"),
    [
        *((form, None) for form in FRAMEWORK_FORMS),
        ("table", "xlsx"),
        ("skos", ".rdf"),
        ("owl", ".ttl"),
        ("owl", ".nt"),
    ],
)
def test_odd_ids_and_labels_come_back_as_they_were(file, form, extension):
    rows = zip(ODD_IDS, ["", *ODD_IDS], strict=False)
    table = "id,label,parent\n" + "".join(f'"{c}","=SUM({at})","{up}"\n' for at, (c, up) in enumerate(rows))
    catalog = skillglue.load(file("odd.csv", table))
    conversion = catalog.convert(form, extension=extension)
    back = read_back(conversion)
    assert not conversion.losses
    for at, name in enumerate(ODD_IDS):
        assert back.closure([name]) == set(ODD_IDS[at:])
        assert back.describe(name).label == f"=SUM({at})"
    if conversion.extension == ".csv":
        assert not re.search(r'(?m)(^|,)"?=', conversion.data.decode())


RICH = """@prefix : <http://e.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:top a skos:Concept ; skos:prefLabel "Zahlen"@de, "Numbers"@en ; skos:notation "N" .
:old a skos:Concept ; skos:prefLabel "Sums"@en, "Summen"@de ; skos:notation "N.2" ; skos:broader :top ;
  skos:definition "Adding & <more>" ; skos:altLabel "Totals" ; <http://schema.org/position> 2 ;
  <http://purl.org/dc/terms/educationLevel> "03" ; <http://purl.org/ASN/schema/core/statementLabel> "Skill" ;
  <http://www.w3.org/2002/07/owl#deprecated> true .
:new a skos:Concept ; skos:prefLabel "Counting"@en ; skos:notation "N.1" ; skos:broader :top ;
  <http://schema.org/position> 1 .
"""


@pytest.mark.parametrize(
    ("form", "lacks"),
    [
        ("skos", ""),
        ("owl", ""),
        ("table", ""),
        ("case", "labels deprecation"),
        ("moodle", "prerequisites labels synonyms levels types order deprecation"),
    ],
)
def test_details_are_kept_or_reported(file, form, lacks):
    catalog = skillglue.load(file("rich.ttl", RICH), file("order.csv", "before,after\nN.1,N.2\n"))
    conversion = catalog.convert(form)
    assert list(codes(conversion)) == [f"lost-{word}" for word in lacks.split()]
    assert conversion.changes_verdicts == (form == "moodle")
    back = read_back(conversion)
    old, new = catalog.describe("N.2"), back.describe("N.2")
    assert (new.label, new.description) == ("Sums", "Adding & <more>")
    if not lacks:
        assert replace(new, taxonomy="") == replace(old, taxonomy="")
    assert back.prerequisites == ([] if form == "moodle" else [(back.resolve("N.1"), new.id)])


@pytest.mark.parametrize(("tag", "changes"), [("summen", True), ("e:old", True), ("Sums", False)])
def test_a_lost_name_changes_verdicts_once_an_object_uses_it(file, tag, changes):
    course = file("course.csv", f"id,requires,teaches\nL1,,{tag}\n")
    catalog = skillglue.load(file("rich.ttl", "@prefix e: <http://e.org/> . " + RICH), course)
    assert catalog.convert("case").changes_verdicts == changes
    assert not catalog.convert("owl").losses


@pytest.fixture
def two(file):
    return [
        file("a.csv", "id,label,parent\na,A,\na1,A one,a\na2,A two,a\n"),
        file("b.csv", "id,label,parent\nb1,B one,\nb2,B two,\nb3,B three,\n"),
    ]


@pytest.mark.parametrize("rows", ["a1,same,b1; b2", "a1,same,b1\na1,same,b2"])
@pytest.mark.parametrize("form", ["sssom", "skos", "case"])
def test_a_split_is_never_written_as_exact_matches(file, two, form, rows):
    catalog = skillglue.load(*two, file("m.csv", f"from,relation,to\n{rows}\n"))
    conversion = catalog.convert(form, "a")
    assert b"exactMatch" not in conversion.data
    assert list(codes(conversion)) == ["lost-splits"]
    back = read_back(conversion, *(two if form == "sssom" else two[1:]))
    assert back.closure(["a1"]) == {"a1", "b1", "b2"}
    assert back.closure(["b1"]) == {"b1"}


@pytest.mark.parametrize("form", ["sssom", "skos", "case", "owl"])
def test_a_class_under_a_union_is_under_neither_member(form):
    statements = [
        Statement("a0", BROAD, ("b0", "b1"), Location("m")),
        Statement("a1", SAME, ("b2",), Location("m")),
    ]
    conversion = World(["a0", "a1", "b0", "b1", "b2"], statements).load(False).convert(form)
    assert (b"broadMatch" in conversion.data, b"isPartOf" in conversion.data) == (False, False)
    assert list(codes(conversion)) == ([] if form == "owl" else ["lost-splits"])


def test_a_crosswalk_has_what_is_in_force_and_the_denials(file, two):
    rows = "a1,same,b1,0.9,Ann,semapv:LexicalMatching\na2,same,b2,0.2,,\na2,not same,b3,,,too wide\n"
    mappings = file("m.csv", "from,relation,to,confidence,author,justification\n" + rows)
    header = "from,from label,relation,to,to label,confidence,why,decision\n"
    review = file("r.csv", header + "a2,,includes,b2,,0.1,words,yes\na,,includes,b3,,0.9,words,\n")
    conversion = skillglue.load(*two, mappings, review).convert("sssom")
    assert list(codes(conversion)) == ["set-aside"]
    stated = statements_in_force(read_back(conversion)._index)
    assert {
        (s.subject, s.relation, *s.objects, s.negated, s.confidence, s.author, s.justification)
        for s in stated
    } == {
        ("a1", SAME, "b1", False, 0.9, "Ann", "semapv:LexicalMatching"),
        ("b2", BROAD, "a2", False, None, "", "semapv:ManualMappingCuration"),
        ("a2", SAME, "b3", True, None, "", "semapv:UnspecifiedMatching"),
    }


def test_a_crosswalk_that_would_cover_more_is_refused(file):
    own = "@prefix : <http://e.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    own += (
        "".join(f":{c} a owl:Class . " for c in "wxyz") + ":w owl:equivalentClass [ owl:unionOf (:x :y) ] ."
    )
    denial = file("m.csv", "from,relation,to\nw,not same,x; y\nz,same,http://o.org/z\n")
    with pytest.raises(InputError, match="more would be covered"):
        skillglue.load(file("own.ttl", own), denial).convert("sssom")


def test_moodle_reports_what_follows_from_dropping_a_parent(file):
    framework = file("f.csv", "id,label,parent\np,P,\nq,Q,\nx,X,p\nx,X,q\n")
    mappings = file("m.csv", "from,relation,to\nx,includes,http://o.org/h\nhttp://o.org/h,includes,q\n")
    lost = codes(skillglue.load(framework, mappings).convert("moodle"))
    assert (len(lost["lost-parents"]), lost["new-leaves"], len(lost["doubts-lifted"])) == (1, ("q",), 2)


@pytest.mark.parametrize("form", ["skos", "case", "moodle"])
def test_two_written_tables_keep_their_equal_ids_apart(file, form):
    written = [
        skillglue.load(file(f"{name}.csv", f"id,label,parent\n0,{name},\n1,{name} one,0\n")).convert(form)
        for name in ("art", "maths")
    ]
    back = skillglue.load(*(Document(f"f{at}{c.extension}", c.data) for at, c in enumerate(written)))
    assert {back.describe(c).label for c in back.closure(["art"])} == {"art", "art one"}


def test_what_was_never_read_is_not_said_to_be_kept(file):
    (loss,) = skillglue.load(file("f.csv", "id,label,parent,teacher\na,A,,Ann\n")).convert("table").losses
    assert (loss.code, "teacher" in loss.items[0]) == ("skipped-parts", True)


def test_what_cannot_be_told_is_refused(file, two):
    with pytest.raises(InputError, match="one framework"):
        skillglue.load(*two).convert("case")
    with pytest.raises(InputError, match="no mapping"):
        skillglue.load(*two).convert("sssom")
    unread = skillglue.load(*two, file("m.csv", "from,relation,to,sure\na1,same,b1,no\n"))
    for question in (lambda: unread.convert("sssom"), lambda: unread.convert("owl"), unread.graph):
        with pytest.raises(UnreadError):
            question()


def test_the_bytes_are_the_same_in_every_run_and_folder(file, two, tmp_path):
    file("m.csv", "from,relation,to\na1,same,b1; b2\na2,same,b3\n")
    script = (
        "import hashlib, sys, skillglue; c = skillglue.load(sys.argv[1])\n"
        f"files = [c.convert(f, 'a') for f in {(*FRAMEWORK_FORMS, 'sssom')}]\n"
        "files.append(c.convert('table', 'a', extension='xlsx'))\n"
        "print([hashlib.sha256(file.data).hexdigest() for file in files])"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, folder], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed, folder in (("1", "."), ("2", tmp_path))
    )
    assert first == second


def test_every_loss_is_documented(request):
    page = (request.config.rootpath / "docs" / "formats" / "writing.md").read_text(encoding="utf-8")
    assert [code for code in CODES if f"`{code}`" not in page] == []


def test_a_table_under_a_title_keeps_its_translations_and_aliases(file):
    catalog = skillglue.load(
        file("f.csv", "Maths\nID,Label,Parent,LABEL@DE,Alias\na,Sums,,Summen,http://e.org/a\n")
    )
    assert catalog.describe("http://e.org/a").labels == (("Sums", ""), ("Summen", "de"))
