"""Curriculum matrices as people make them."""

from pathlib import Path

import pytest

import skillglue
from skillglue import UnreadError
from skillglue.formats.spreadsheet_writer import as_csv
from skillglue.render.curriculum_map import matrix_rows

EXAMPLE = Path(__file__).parents[4] / "examples" / "degree"
TAGS = {
    "CS101": {"introduces": ("SO1", "SO2"), "practises": ("SO2",)},
    "CS490": {"teaches": ("SO1",), "assesses": ("SO1",)},
}
PLAN = """Curriculum,Computing
Courses
Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Term
1,Programming,CS,101,,,,3,1
2,Capstone,CS,490,1,,,3,2
3,Elective,,,,,,3,2
4,Elective,,,,,,3,2
"""


@pytest.fixture
def load(tmp_path):
    def load(*texts, **options):
        paths = [tmp_path / f"table{n}.csv" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return skillglue.load(*paths, **options)

    return load


def tags(catalog):
    catalog.coverage()  # nothing is unread
    return {name: item.tags for name, item in catalog.objects.items()}


@pytest.mark.parametrize(
    "text",
    [
        'Course,SO1,SO2\nCS101,I,I/R\nCS490,"M,A",\n',
        "Course,SO1,SO2\nCS101,i,IR\nCS490,M (A),-\n",
        "Course,SO1,SO2\nCS101,Introduced,introduced and developing\nCS490,Mastery + assessed,n/a\n",
        "Course,SO1,SO2\nCS101,I,I D\nCS490,M A,\n",
        "Course,SO1,SO2\nCS101,I,I/P\nCS490,M/A,\n",
        "SO1,SO2,Course\nI,I/R,CS101\nM/A,,CS490\n",
        "Course,SO1,SO2\nCS101,I,I/R\nCS490,M/A,\nKey,I = Introduced,R = Reinforced\n",
        "Course,Outcomes,\n,SO1,SO2\nCS101,I,I/R\nCS490,M/A,\n",
        "Course,SO1,SO2,R/E,Day\nCS101,I,I/R,R,M\nCS490,M/A,,R,R\n",
        ",SO1,SO2\nCS101,I,I/R\nCS490,M/A,\n",
        "Outcome,CS101,CS490\nSO1,I,M/A\nSO2,I/R,\n",
        ",CS101,CS490\nSO1,I,M/A\nSO2,I/R,\n",
        "PLO,Description,CS101,CS490\nSO1,Analyse things,I,M/A\nSO2,Design things,I/R,\n",
        "Course / Outcome,SO1: Analyse,SO2 - Design\nCS101,I,I/R\nCS490,M/A,\n",
        "Course,Title,Term,Credits,Section,SO1,SO2\nCS101,Intro,1,3,A,I,I/R\nCS490,Capstone,2,3,A,M/A,\n",
        'Course,SO1,SO2\nCS101,I,I/R\nCS490,M/A,\n,,\n"Key: I = Introduced, R = Reinforced",,\n',
        "Course,SO1,SO2\nYear 1,,\nCS101,I,I/R\nYear 2,,\nCS490,M/A,\nTotal,2,1\n",
        "Course,SO1,SO2\nCS101,I,I/R\nCS490,M/A,\nLegend,,\nI = Introduced,,\nM = Mastered,,\n",
        "B = beginning; E = emphasized; P = mastered; A = assessed,,\n"
        "Course,SO1,SO2\nCS101,B,B/E\nCS490,P/A,\n",
        "Course,SO1,SO2\nCS101,1,1/2\nCS490,3/A,\n1 = introduced / 2 = reinforced / 3 = mastered,,\n",
        "Course,Prerequisites,SO1,SO2\nCS101,,I,I/R\nCS490,CS101,M/A,\n",
    ],
)
def test_forms_of_a_matrix(load, text):
    assert tags(load(text)) == TAGS


@pytest.mark.parametrize(
    "rows",
    [
        "A,X,\nB,,X",
        "A,✓,\nB,,✓",
        "A,H,M\nB,L,M",
        "A,I,D\nB,P,",
        "A,B,I\nB,A,I",
        "A,I,M?\nB,R,I",
        "A,I,[M]\nB,R,",
        "A,I,not mastered\nB,R,",
        "A,I,M\nB,R,\nM = minor; R = reinforced,,",
    ],
)
def test_marks_that_cannot_be_told_stop_the_answer(load, rows):
    with pytest.raises(UnreadError, match="--column"):
        load(f"Course,SO1,SO2\n{rows}\n").coverage()


def test_the_user_says_what_a_mark_means(load):
    catalog = load("Course,SO1,SO2\nA,X,\nB,,X\n", columns={"X": "addresses"})
    assert tags(catalog) == {"A": {"addresses": ("SO1",)}, "B": {"addresses": ("SO2",)}}


def test_numbered_outcomes_are_no_lists_of_classes(load):
    assert tags(load("Course,Outcome 1,Outcome 2\nA,R,\nB,M,R\n"))["A"] == {"practises": ("Outcome 1",)}
    with pytest.raises(UnreadError, match="“X”"):
        load("Course,Outcome 1,Outcome 2\nA,X,\nB,,X\n").coverage()


def test_letters_in_ordinary_columns_make_no_matrix(load):
    catalog = load("id,teaches,day,section,video,week 1\na,x,M,A,x,x\nb,y,R,D,,\n")
    assert tags(catalog) == {"a": {"teaches": ("x",)}, "b": {"teaches": ("y",)}}


def test_an_outcome_with_no_mark_is_on_the_map(load):
    outcomes = load("Course,SO1,SO2,SO3\nA,,I,M\nB,,R,\n").curriculum_map().outcomes
    assert [(o.id, o.mastered) for o in outcomes] == [("SO1", "never"), ("SO2", "never"), ("SO3", "full")]


@pytest.mark.parametrize("names", [("CS 101", "cs-490"), ("1", "2"), ("Programming", "CS490: Capstone")])
@pytest.mark.parametrize("step", [1, -1])
def test_rows_add_their_tags_to_the_courses_of_a_plan(load, names, step):
    catalog = load(*[PLAN, "Course,SO1,SO2\n{},I,I/R\n{},M/A,\n".format(*names)][::step])
    found = {
        name: {k: v for k, v in own.items() if "urn:" not in v[0]} for name, own in tags(catalog).items()
    }
    assert found == {"1": TAGS["CS101"], "2": TAGS["CS490"], "3": {}, "4": {}}
    assert catalog.check().ok
    assert not catalog.warnings


def test_a_row_that_fits_several_courses_or_none(load):
    with pytest.raises(UnreadError, match="fits the courses “3” and “4”"):
        load(PLAN, "Course,SO1,SO2\nElective,I,M\n").coverage()
    (warning,) = load(PLAN, "Course,SO1,SO2\nCS 101,I,M\nCS 409,R,\n").warnings
    assert (warning.code, warning.location.row) == ("unjoined-row", 3)


def test_a_map_beside_its_sources_cannot_keep_a_dropped_mark(tmp_path):
    catalog = skillglue.load(EXAMPLE)
    (saved := tmp_path / "map.csv").write_bytes(as_csv(matrix_rows(catalog, catalog.curriculum_map())))
    assert skillglue.load(saved, EXAMPLE).curriculum_map() == catalog.curriculum_map()
    (matrix := tmp_path / "matrix.csv").write_text((EXAMPLE / "matrix.csv").read_text().replace(",M,", ",R,"))
    with pytest.raises(UnreadError, match="out of date"):
        skillglue.load(EXAMPLE / "plan.csv", EXAMPLE / "outcomes.csv", saved, matrix).curriculum_map()
