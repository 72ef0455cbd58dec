import csv
import shutil
import subprocess

import pytest

import skillglue
from skillglue import InputError, ReviewRow, UnreadError
from skillglue.formats import read
from skillglue.formats.spreadsheet_writer import protect, unprotect
from skillglue.formats.tables import review_writer
from skillglue.formats.tables.review_table import TAGS

FRAMEWORK = "id,label,parent\nN,Number,\nN1,Counting,N\nN2,Adding,N\nN3,Sharing,N\n"
OTHER = "id,label,parent\nA,Arithmetic,\nA1,Count,A\nA2,Add,A\n"
COURSE = "id,title,requires,teaches\nL1,One,,\nL2,Two,N1,N2\n"
TAG_HEADER = "object,title,kind,class,label,confidence,why,decision\n"
MAPPING_HEADER = "from,from label,relation,to,to label,confidence,why,decision\n"


@pytest.fixture
def load(file):
    def load(review, *more, course=COURSE, **options):
        texts = {"review.csv": review, "n.csv": FRAMEWORK, "a.csv": OTHER, "course.csv": course}
        return skillglue.load(*(file(*pair) for pair in texts.items()), *more, **options)

    return load


def tag(decision, confidence=0.9):
    return f"{TAG_HEADER}L1,One,addresses,N1,Counting,{confidence},words,{decision}\n"


def mapping(decision, confidence=0.9):
    return f"{MAPPING_HEADER}N1,Counting,same,A1,Count,{confidence},words,{decision}\n"


@pytest.mark.parametrize(
    "word", ["yes", "Y", "TRUE", "1", "x", "✓", "accepted", "Ja", "oui", "sí", "да", "是"]
)
def test_an_accepted_row_is_in_force_whatever_its_confidence(load, word):
    assert load(tag(word, 0.2)).check().ok
    assert load(mapping(word, 0.2)).covers(["N1"], "A1")


@pytest.mark.parametrize("word", ["", "no", "N", "false", "0", "nein", "rejected", "maybe", "?", "-"])
def test_no_other_row_is(load, word):
    assert not load(tag(word, 0.99)).check().ok
    assert not load(mapping(word, 0.99), trust=True).covers(["N1"], "A1")


@pytest.mark.parametrize("word", ["yes?", "yse", "done", "reviewed", "0.8", "yes, partly"])
def test_an_unclear_decision_is_refused_with_its_row(load, word):
    for review in (tag, mapping):
        with pytest.raises(InputError, match=r"row 2.*no decision"):
            load(review(f'"{word}"'))


def test_a_cross_beside_ticks_is_not_taken_for_yes(load):
    with pytest.raises(InputError, match=r"row 3.*tick or a cross"):
        load(tag("✓") + "L1,One,addresses,N3,Sharing,0.1,words,X\n")


@pytest.mark.parametrize("gone", [{"decision"}, {"decision", "why"}, {"decision", "confidence"}])
@pytest.mark.parametrize("review", [tag, mapping])
def test_a_table_that_lost_its_decisions_is_refused(load, review, gone):
    header, row = csv.reader(review("").splitlines())
    kept = [at for at, heading in enumerate(header) if heading not in gone]
    with pytest.raises(InputError, match='no "decision" column'):
        load("\n".join(",".join(cells[at] for at in kept) for cells in (header, row)))


def test_a_table_with_a_garbled_first_heading_is_not_taken_for_objects(load):
    with pytest.raises(InputError, match='no "object" column'):
        load("ï»¿" + tag("yes"))


def test_a_renamed_decision_column_can_be_named(load):
    assert load(tag("yes").replace("decision", "Anna"), columns={"Anna": "decision"}).check().ok


def test_a_column_that_overrules_a_decision_stops_questions(load):
    review = tag("yes,rejected").replace("decision", "decision,status")
    with pytest.raises(UnreadError, match="status"):
        load(review).check()
    assert load(review, columns={"status": "other"}).check().ok


def test_a_rejected_suggestion_denies_nothing(load, file):
    catalog = load(mapping("no"), file("stated.csv", "from,relation,to\nN1,same,A1\n"))
    assert catalog.covers(["N1"], "A1")
    assert not catalog.warnings


def test_cells_may_be_edited_and_rows_added(load):
    catalog = load(
        TAG_HEADER + "L1,One,Teach,counting; N3,Adding,0.4,words,yes\nTwo,,requires,N3 or A1,,,,yes\n"
    )
    assert catalog.objects["L1"].teaches == ("N1", "N3")
    assert catalog.objects["L2"].requires == (("N1",), ("N3", "A1"))
    catalog = load(MAPPING_HEADER + "A1,,same,N1; N2,,,,yes\nA2,,skos:narrowMatch,N3,,,,yes\n")
    assert [catalog.covers(known, "A1") for known in (["N1"], ["N1", "N2"])] == [False, True]
    assert (catalog.covers(["A2"], "N3"), catalog.covers(["N3"], "A2")) == (True, False)


@pytest.mark.parametrize(
    ("review", "cause"),
    [
        (TAG_HEADER + "L1,,,N1,,,,yes\n", "empty"),
        (TAG_HEADER + "L1,,likes,N1,,,,yes\n", "no kind"),
        (TAG_HEADER + "L1,,teaches,N1 or N2,,,,yes\n", "choice"),
        (MAPPING_HEADER + "N1,,not same,A1,,,,yes\n", "not a relation"),
        (MAPPING_HEADER + "N1,,broader,A1,,,,yes\n", "both directions"),
    ],
)
def test_an_accepted_row_that_cannot_be_read_is_refused(load, review, cause):
    with pytest.raises(InputError, match=f"row 2.*{cause}"):
        load(review)


def test_unknown_names_are_reported_only_where_accepted(load):
    rows = "L9,,teaches,N1,,,,yes\nL1,,teaches,N9,,,,yes\nL8,,teaches,N8,,,,no\nL7,,teaches,N7,,,,\n"
    catalog = load(TAG_HEADER + rows)
    assert [(f.code, f.location.row) for f in catalog.warnings] == [("unknown-object", 2), ("unknown-tag", 3)]
    assert not catalog.check().ok


def test_a_lost_requirement_stops_a_check(load):
    with pytest.raises(UnreadError, match="L9"):
        load(TAG_HEADER + "L9,,requires,N1,,,,yes\n").check()


def test_rows_that_disagree_are_not_in_force(load, file):
    catalog = load(tag("yes"), file("second.csv", tag("no")))
    assert [f.code for f in catalog.warnings] == ["conflicting-decisions"]
    assert not catalog.check().ok


def test_an_accepted_requirement_joins_the_inferred_ones(load, file):
    before = file("before.csv", "before,after\nN1,N2\n")
    catalog = load(TAG_HEADER + "L1,,requires,N3,,,,yes\n", before, course="id,teaches\nL1,N2\n")
    assert [(gap.any_of, gap.inferred) for gap in catalog.check().gaps] == [(("N1",), True), (("N3",), False)]
    assert catalog.check().gaps[1].location.file.endswith("review.csv")


def test_an_accepted_tag_has_its_prerequisites_inferred(load, file):
    before = file("before.csv", "before,after\nN3,N1\n")
    assert load(tag("yes"), before, course="id,title\nL1,One\n").objects["L1"].requires == (("N3",),)


def test_a_tag_follows_its_object_where_files_share_an_id(file):
    files = [file("x.csv", "id,title\nL1,One\n"), file("y.csv", "id,title\nL1,Uno\n")]
    for order in (files, files[::-1]):
        catalog = skillglue.load(*order, file("n.csv", FRAMEWORK), file("review.csv", tag("yes")))
        assert [item.title for item in catalog.objects.values() if item.addresses] == ["One"]


AWKWARD = [
    *(
        "1.10",
        "1.1",
        "007",
        "7",
        "=x",
        "=1+1",
        "-a",
        "+1",
        "@a",
        "1e5",
        "3-4",
        "1/2",
        "TRUE",
        "SEPT2",
        "1-Mar",
    ),
    *("12345678901234567890", "(2)", "$5", "50%", ".5", "9 am", "#N/A", "'1.10", "'tis", "a,b", 'say "a"'),
    *("_x0041_", "<r>a</r>", "é 数", "2027-01-02"),
]


@pytest.mark.parametrize("text", AWKWARD)
def test_protection_can_be_undone(text):
    assert unprotect(protect(text)) == text


def test_ids_survive_a_spreadsheet_program(tmp_path, need):
    office = need(shutil.which("soffice"), "LibreOffice")
    rows = [ReviewRow(text, "teaches", (text,), True, 0.25, text, item_label=text) for text in AWKWARD]
    written = [tmp_path / "a.csv", tmp_path / "b.xlsx"]
    for path in written:
        path.write_bytes(review_writer.encode(rows, TAGS, path.suffix))
    for kind in ("xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [office, profile, "--headless", "--convert-to", kind, "--outdir", tmp_path / "saved"]
        # The CSV is opened as UTF-8, with all of the program's guessing at numbers and dates.
        for opened in (["--infilter=CSV:44,34,76,1,,1033,false,true", written[0]], [written[1]]):
            subprocess.run([*command, *opened], check=True, capture_output=True, timeout=120)
    saved = sorted((tmp_path / "saved").iterdir())
    assert len(saved) == 4
    for path in (*written, *saved):
        (source,) = read(path)
        assert [(*row[:6], row.item_label) for row in source.review_rows] == [
            (*row[:6], row.item_label) for row in rows
        ], path
