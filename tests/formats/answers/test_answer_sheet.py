import numpy as np
import pandas as pd
import pytest

from skillglue import InputError
from skillglue.formats.answers.sheet_reading import read_answer_sheet

SCORES = [[1, 0, -1], [0, 1, 1], [1, -1, 0]]
WITH_NONE = [[1, 0, None], [0, 1, 1], [1, None, 0]]
LEARNERS, ITEMS = ("Ana", "Ben", "Cai"), ("q1", "q2", "q3")


@pytest.mark.parametrize(
    "text",
    [
        "student,q1,q2,q3\nAna,1,0,\nBen,0,1,1\nCai,1,NA,0\n",
        ";q1;q2;q3\nAna;1,0;0,0;-\nBen;FALSE;TRUE;TRUE\nCai;✓;;✗\n",
        "Schüler,q1,q2,q3\nAna,1,0,\nBen,0,1,1\nCai,1,,0\n",
        "class,student,gender,q1,q2,q3,score\n5b,Ana,1,1,0,,1\n5b,Ben,0,0,1,1,2\n5b,Cai,0,1,,0,1\n",
        "question,Ana,Ben,Cai\nq1,1,0,1\nq2,0,1,\nq3,,1,0\n",
        "user_id,item_id,correct\nCai,q3,0\nAna,q1,1\nAna,q2,0\nBen,q1,0\nBen,q2,1\nBen,q3,1\nCai,q1,1\nCai,q2,\n",
    ],
)
def test_layouts_of_one_sheet(file, text):
    sheet = read_answer_sheet(file("answers.csv", text))
    assert (sheet.learners, sheet.items, sheet.scores.tolist(), sheet.findings) == (
        LEARNERS,
        ITEMS,
        SCORES,
        (),
    )


def test_forms_in_memory():
    frame = pd.DataFrame(WITH_NONE, LEARNERS, ITEMS)
    for named in (frame, frame.astype("Int8"), frame.rename_axis("pupil").reset_index(), frame.T.to_dict()):
        sheet = read_answer_sheet(named)
        assert (sheet.learners, sheet.items, sheet.scores.tolist()) == (LEARNERS, ITEMS, SCORES)
    for plain in (WITH_NONE, frame.to_numpy(), np.ma.masked_less(SCORES, 0), frame.reset_index(drop=True)):
        sheet = read_answer_sheet(plain)
        assert (sheet.learners, sheet.scores.tolist()) == (("1", "2", "3"), SCORES)


def test_a_log_counts_the_first_answer_in_time_and_gives_the_skills(file):
    text = "user_id,skill_id,item_id,correct,timestamp\nu,add,q,1,20\nu,add,q,0,10\nv,carry,q,1,5\n"
    sheet = read_answer_sheet(file("log.csv", text))
    assert (sheet.scores.tolist(), sheet.skills) == ([[0], [1]], {"q": ("add", "carry")})
    assert [finding.code for finding in sheet.findings] == ["repeated-answer"]


def test_a_log_without_items_numbers_each_skills_answers(file):
    sheet = read_answer_sheet(file("log.csv", "user_id,skill_id,correct\nu,add,0\nv,add,1\nu,add,1\n"))
    assert (sheet.items, sheet.scores.tolist()) == (("add #1", "add #2"), [[0, 1], [1, -1]])


def test_a_column_of_text_is_left_out_and_named_unless_it_is_an_item(file):
    path = file("answers.csv", "id,q1,q2,essay\nAna,1,0,good\nBen,0,1,poor\n")
    assert '"essay"' in read_answer_sheet(path).findings[0].message
    with pytest.raises(InputError, match=r"row 2.*essay"):
        read_answer_sheet(path, ["essay"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,q1,q2\nAna,1,0\nBen,0.5,1\n", 'row 3: in the column "q1"'),
        ("q1,q2\n1,0\n2,1\n", 'row 3: in the column "q1"'),
        ("id,q1,q2\nAna,1,0\nAna,0,1\n", "row 3.*also in row 2"),
        ("id,q1,q2\nAna,A,B\nBen,C,D\n", "no column holds answers"),
        ("1,0,1\n0,1,1\n", "header row"),
        ("id,q1,q2\n", "no rows"),
        ("user_id,item_id,correct\nu,q,1\n\nu,r,2\n", r"answers\.csv, row 4"),
    ],
)
def test_faults_name_their_place(file, text, message):
    with pytest.raises(InputError, match=message):
        read_answer_sheet(file("answers.csv", text))


@pytest.mark.parametrize(
    "source", [[], [1, 0], [[1], [1, 0]], [[1, 2]], [[1, np.inf]], None, {}, pd.DataFrame()]
)
def test_what_is_no_sheet(source):
    with pytest.raises(InputError):
        read_answer_sheet(source)


def test_the_totals_under_a_mark_book_are_no_learners(file):
    sheet = read_answer_sheet(file("marks.csv", "name,q1,q2\nAna,1,0\nBo,1,1\nTotal,2,1\nAverage:,1,0.5\n"))
    assert (sheet.learners, sheet.scores.tolist()) == (("Ana", "Bo"), [[1, 0], [1, 1]])
