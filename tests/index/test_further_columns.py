"""Both errors: a column or table that hides a gap, and an ordinary one that is refused."""

import pytest
from workbooks import xlsx

import skillglue
from skillglue import UnreadError

FRAMEWORK = "id,label,parent\nn,Number,\na,Adding,n\nt,Tables,n\nf,Fractions,n\n1.2,Ratio,n"
COURSE = "id,title,requires,teaches\nu1,Sums,,Adding\nu2,Times,Adding,Tables\nu3,Shares,Tables,Fractions"
WITHOUT = "id,title,teaches\nu1,Sums,Adding\nu2,Times,Tables\nu3,Shares,Fractions"
EMPTY = "id,title,requires,teaches\nu1,Sums,,Adding\nu2,Times,,Tables\nu3,Shares,,Fractions"


def with_column(table, heading, cells):
    column = [heading, *cells.split("/")]
    return "\n".join(f'{row},"{cell}"' for row, cell in zip(table.split("\n"), column, strict=True))


@pytest.fixture
def load(file, tmp_path):
    def load(files, **options):
        for name, content in {"framework.csv": FRAMEWORK, **files}.items():
            file(name, content)
        return skillglue.load(tmp_path, **options)

    return load


@pytest.mark.parametrize("table", [COURSE, WITHOUT, EMPTY], ids=["filled", "absent", "empty"])
@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((heading, "/algebra/") for heading in ("Builds on", "reqiures", "Prior learning", "Hard prereqs")),
        *((heading, "/algebra/") for heading in ("Baut auf", "Connaissances préalables", "前提知識")),
        *((heading, "/algebra/") for heading in ("Student prerequisites", "Prerequisite lessons")),
        ("Second prerequisite", "/algebra/"),
        ("What pupils already know", "/Fractions/"),
        ("Tools required", "/Fractions/"),
        ("Edellytykset", "/Fractions/Adding"),
        ("Edellytykset", "/Ratio; Adding/"),
        ("Edellytykset", "/1.2/"),
        ("Edellytykset", "/u3/"),
        ("Edellytykset", "/Shares/"),
        ("Comes after", "/Fractions/"),
        ("", "/Fractions/"),
    ],
)
def test_a_column_that_may_hold_requirements_stops_a_check(load, table, heading, cells):
    files = {"course.csv": with_column(table, heading, cells)}
    catalog = load(files)
    with pytest.raises(UnreadError, match=r"course\.csv, row 1: the column"):
        catalog.check()
    assert catalog.check(["u1"]).ok
    assert not load(files, columns={heading: "requires"}).check().ok
    assert load(files, columns={heading: "other"}).check().ok


@pytest.mark.parametrize(
    ("table", "heading", "cells"),
    [
        (WITHOUT, "Spalte", "/algebra/"),
        (WITHOUT, "Spalte", "logic/algebra/sets"),
        (EMPTY, "Spalte", "none/algebra/sets"),
        (WITHOUT, "Notes", "/Fractions/Adding"),
        (WITHOUT, "Linked units", "/u3/u1"),
        ("id,teaches\n1,Adding\n2,Tables", "After", "2/1"),
        (EMPTY, "Spalte", "algebra//"),
        (WITHOUT, "Tags", "/Fractions/"),
        (WITHOUT, "Needs first", "x1/x2/x3"),
        (COURSE, "prerequisites", "/algebra/"),
        ("id,teaches\n1,Adding\n2,Tables\n3,Fractions", "Etter", "/3/1"),
        ("id,requires\nu1,\nu2,Adding", "teachs", "Adding/Tables"),
        ("id,requires\nu1,\nu2,Adding", "Fertigkeiten", "Adding/Tables"),
    ],
)
def test_less_evidence_will_do_where_less_was_read(load, table, heading, cells):
    with pytest.raises(UnreadError, match=heading):
        load({"course.csv": with_column(table, heading, cells)}).check()


@pytest.mark.parametrize("table", [COURSE, WITHOUT, EMPTY], ids=["filled", "absent", "empty"])
@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Teacher", "AB/CD/AB"),
        ("Teachers", "/CD/"),
        ("Room", "12/1.2/3"),
        ("Strand", "Number/Number/Ratio"),
        ("Osa-alue", "Number/Number/Number"),
        ("Notes", "/Revise adding first/Bring cake"),
        ("Homework", "yes/no/Sheet 4"),
        ("Assessment", "/Quiz/Test"),
        ("Date", "2026-09-01/2026-09-08/"),
        ("Päivä", "1.9.2026/8.9.2026/15.9.2026"),
        ("Time", "09:00/10:15/13:30"),
        ("Required", "yes/no/yes"),
        ("Requirements met", "yes/no/yes"),
        ("Equipment required", "/Counters/Ruler"),
        ("Materials needed", "/Counters/Ruler"),
        ("Required reading", "/Chapter 2/"),
        ("Entry task", "/Quiz/Puzzle"),
        ("Students", "24/25/24"),
        ("Taught by", "AB/CD/EF"),
        ("Required", "Core/Optional/Core"),
        ("Required", "x//x"),
        ("Required/Elective", "Required/Elective/Required"),
        ("Priority", "high/low/low"),
        ("Independent task", "/Sheet 2/"),
        ("Next lesson", "Go on to times//"),
        ("Points", "10/20/5"),
        ("Lehrkraft", "AB//CD"),
        ("Key vocabulary", "sum, plus/times/half"),
    ],
)
def test_an_ordinary_column_needs_no_option(load, table, heading, cells):
    catalog = load({"course.csv": with_column(table, heading, cells)})
    assert not catalog.findings
    assert catalog.check().ok and catalog.plan(["Tables"]).optimal


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Homework", "/Adding/Tables"),
        ("Next lesson", "Times/Shares/"),
        ("Sponsor", "/Acme/"),
        ("Before class", "/Watch the video/"),
        ("Prerequisite notes", "/Only just/"),
        ("Objectives", "I can add/I know my tables/I can share"),
    ],
)
def test_beside_requirements_more_columns_are_ordinary(load, heading, cells):
    assert not load({"course.csv": with_column(COURSE, heading, cells)}).findings


def test_a_filled_synonym_is_read_beside_an_empty_one(load):
    assert not load({"course.csv": with_column(EMPTY, "Prerequisites", "/algebra/")}).check().ok


@pytest.mark.parametrize("place", ["a.csv", "z.csv", "sheet"])
@pytest.mark.parametrize(
    "text",
    [
        "id,requires\nu2,Fractions",
        "id,title,requires\nu2,Times,Fractions",
        "id,Builds on\nu2,algebra",
        "id,Spalte\nu2,algebra",
        "id,title,Spalte\nu2,Times,algebra",
        "Oppitunti,Edellytykset\nu2,Fractions",
        "Oppitunti,Edellytykset,Tavoitteet\nz,algebra,calculus",
        "before,after\nu3,u2",
        "id,label,Builds on,Skills\na1,A,,p\nb1,B,algebra,q",
        "id,label,Edellytykset,Taidot\na1,A,,p\nb1,B,algebra,q",
        "Item,Skills,Needs\nz,r,algebra",
        "lessn,requires,teaches\nz,algebra,r",
        "Week,Topic,Prerequisites\n1,Z,W\n2,W,",
        "Topic,Prerequisites,Skills\nZ,s,r\nW,,s",
        "Topic,Prerequisites,Tavoitteet\nZ,algebra,r",
        "id,title,parent,requires,Tavoitteet\nz,Z,,algebra,r",
    ],
)
def test_another_table_that_may_hold_requirements_stops_a_check(load, place, text):
    rows = [[line.split(",") for line in table.split("\n")] for table in (COURSE, text)]
    files = {"course.xlsx": xlsx({"Units": rows[0], "More": rows[1]})}
    catalog = load(files if place == "sheet" else {"course.csv": COURSE, place: text})
    for order in (None, ["u1", "u2"]):
        with pytest.raises(UnreadError):
            catalog.check(order)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README", 'Requirements\n\nSee "the handbook, page 2'),
        ("notes.txt", "Dear all, here it is, at last\nThanks, and see you, soon"),
        ("package.json", '{"dependencies": {}, "requires": true}'),
        ("staff.csv", "id,name,email,room\n1,Ann,a@example.org,12"),
        ("people.csv", "First name,Last name,Role,Office\nAnn,Lee,Head,B2"),
        ("dates.csv", "Event,Date\nHalf term,2026-10-26"),
        ("timetable.csv", "lesson,date,teacher\nu1,2026-09-01,AB"),
        ("a-timetable.csv", "id,title,date,room\nu1,Sums,2026-09-01,12\nu2,Times,2026-09-02,12"),
        ("order.csv", "place,id\n1,u1\n2,u2"),
        ("learners.csv", "learner,knows\nAnn,Adding"),
        ("q.csv", "item,skills\nq1,Adding"),
        ("report.csv", "id,code,name,under,depth,status,object_count,objects\na,,Adding,n,1,covered,1,u1"),
    ],
)
def test_other_files_in_a_folder_are_harmless(load, name, text):
    catalog = load({"course.csv": COURSE, name: text})
    assert catalog.check().ok and not catalog.check(["u2", "u1"]).ok


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("more.jsonl", '{"id": "z", "teaches": "r"}'),
        ("more.numbers", "?"),
        ("needs.txt", "requires\nalgebra"),
    ],
)
def test_a_file_that_may_be_a_course_can_be_accepted(load, name, text):
    with pytest.raises(UnreadError, match="--ignore unknown-format"):
        load({"course.csv": COURSE, name: text}).check()
    assert load({}, ignore="unknown-format").check().ok


def test_a_table_about_classes_becomes_a_course_by_a_role(load):
    files = {"course.csv": "Week,Topic,Prerequisites,Skills\n1,Z,algebra,r"}
    with pytest.raises(UnreadError, match='--column "Skills=teaches"'):
        load(files).check()
    assert not load(files, columns={"Skills": "teaches"}).check().ok


def test_a_frameworks_unread_prerequisites_stop_only_inference(load):
    framework = {"framework.csv": with_column(FRAMEWORK, "Edellytykset", "/Fractions///")}
    assert load({**framework, "course.csv": COURSE}).check().ok
    with pytest.raises(UnreadError, match="Edellytykset"):
        load({"course.csv": WITHOUT, **framework}).check()
    assert not load(framework, columns={"Edellytykset": "requires"}).check().ok


def test_titles_and_descriptions_alone_are_untagged_objects(load):
    catalog = load({"course.csv": "id,title,description\np,Triangles,Find the hypotenuse\ns,Searching,"})
    assert [(each.id, each.teaches) for each in catalog.objects.values()] == [("p", ()), ("s", ())]
    assert not catalog.findings


@pytest.mark.parametrize("heading", ["Builds on", "Edellytykset"])
def test_common_core_is_not_excused_by_a_sound_course(data, file, heading):
    text = (data / "courses/common-core/units.csv").read_text(encoding="utf-8")
    sources = (
        data / "case/ccss-math-asn-ids-2017.json.gz",
        file("units.csv", text.replace("requires", heading, 1)),
        file("sound.csv", "id,requires,teaches\nx,,p\ny,p,q"),
    )
    with pytest.raises(UnreadError, match=heading):
        skillglue.load(*sources).check()
    assert len(skillglue.load(*sources, columns={heading: "requires"}).check().gaps) == 50
