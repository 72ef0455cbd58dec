"""Every column of a table about learners is read, harmless, or a reason to refuse."""

from collections import Counter

import pandas as pd
import pytest

from skillglue import InputError
from skillglue.formats.answers.answer_log import read_answer_log
from skillglue.formats.answers.sheet_reading import read_answer_sheet
from skillglue.formats.tables.learners import learner_table, skill_table
from skillglue.learners import BktModel, diagnose, fit_bkt, fit_irt
from skillglue.model import ReadOptions, UnreadError


def skills(source, **columns):
    log = read_answer_log(source, ReadOptions(columns))
    return [log.skills.names[code] for code in log.skills.codes]


def newest_first(heading, spell):
    """Six right answers and then six wrong ones, from the last row up."""
    rows = [f"ann,add,{int(day <= 6)},{spell(day)}" for day in range(12, 0, -1)]
    return "\n".join([f"learner,skill,correct,{heading}", *rows])


@pytest.mark.parametrize("heading", ["Achieved", "Met?", "status", "Is mastered", "Outcome"])
@pytest.mark.parametrize("no", ["no", "0", "FALSE", "Not yet achieved", "failed", ""])
def test_a_plain_verdict_is_read(file, heading, no):
    rows = learner_table.read(file("l.csv", f"learner,class,skill,{heading}\nann,7B,p,{no}\nann,7B,q,yes\n"))
    assert [cell for _, cell, _ in rows] == ["q"]


@pytest.mark.parametrize(
    "column", ["Erreicht\nnein", "Needs help\nyes", "p\n0.2", "Rating\n2", "Now\nemerging", "Mark\n35%"]
)
def test_what_may_deny_a_skill_is_refused_until_it_is_named(file, column):
    heading, cell = column.split("\n")
    path = file("l.csv", f"learner,skill,{heading}\nann,p,{cell}\n")
    with pytest.raises(UnreadError, match=f'--column "{heading}=verdict"'):
        learner_table.read(path)
    for options in (ReadOptions({heading: "other"}), ReadOptions(ignore=("unread-column",))):
        assert learner_table.read(path, options)[0][1] == "p"


def test_a_named_verdict(file):
    path = file("l.csv", "learner,skill,Erreicht\nann,p,nein\nann,q,ja\n")
    assert learner_table.read(path, ReadOptions({"Erreicht": "verdict"}))[0][1] == "q"


@pytest.mark.parametrize(
    "text",
    [
        "learner,skill,Teacher,Room,Date,EAL,Notes,Remark\nAnn Lee,p,Ms Oak,1,2024-03-01,yes,no,\n",
        "First name,Last name,Class,Teacher,Age,p,q\nAnn,Lee,7B,Ms Oak,11,1,0\n",
        "learner,class,Teacher\nAnn Lee,p,Ms Oak\n",
    ],
)
def test_harmless_columns_beside_a_learner(file, text):
    assert [row[:2] for row in learner_table.read(file("l.csv", text))] == [("Ann Lee", "p")]


@pytest.mark.parametrize(
    "text",
    [
        "item,Skill 1,Skill 2,Marks\n1,a,,1\n2,a,b,1",
        "item,skill,skill\n1,a,\n2,a,b",
        "item,Strand,Marks,Text,a,b\n1,Number,1,Add,1,0\n2,Shape,1,Halve,1,1",
        "item,skills,Topic,Difficulty\n1,a,Number,0.3\n2,a; b,Shape,0.8",
    ],
)
def test_further_columns_of_a_q_matrix(file, text):
    skill_map = skill_table.read(file("q.csv", text))
    assert [list(skill_map.competencies_for(item)) for item in "12"] == [[{"a"}], [{"a", "b"}]]


@pytest.mark.parametrize("text", ["item,skill,Also\n1,a,\n2,b,a", "item,skill,Tested\n1,a,no\n2,b,yes"])
def test_doubtful_columns_of_a_q_matrix(file, text):
    with pytest.raises(UnreadError, match="--column"):
        skill_table.read(file("q.csv", text))


@pytest.mark.parametrize(
    ("heading", "spell"),
    [
        ("Submitted", "2026-01-{:02}T10:00:00Z".format),
        ("Completed on", "{} January 2026 9:00 AM".format),
        ("Answered", lambda day: 1_760_000_000 + day),
        ("Sequence", str),
    ],
)
def test_a_plain_order_is_read(file, heading, spell):
    path = file("log.csv", newest_first(heading, spell))
    assert BktModel().trace(path).knows == BktModel().trace(pd.read_csv(path)).knows == ()


@pytest.mark.parametrize(
    ("heading", "spell", "role"),
    [("Fecha", "2026-01-{:02}".format, "time"), ("Week", str, "order"), ("Attempt", str, "order")],
)
def test_what_may_order_a_log_is_refused_until_it_is_named(file, heading, spell, role):
    path = file("log.csv", newest_first(heading, spell))
    for source in (path, pd.read_csv(path)):
        for ask in (BktModel().trace, BktModel().predict, fit_bkt, diagnose):
            with pytest.raises(UnreadError, match=f'--column "{heading}={role}"'):
                ask(source)
        assert BktModel().trace(source, columns={heading: role}).knows == ()
        assert BktModel().trace(source, ignore=["unread-column"]).knows == ("add",)


def test_answers_of_one_day_in_a_log_that_runs_backward(file):
    path = file("log.csv", newest_first("date", lambda day: f"2026-01-0{1 + (day > 1)}"))
    with pytest.raises(UnreadError, match="newest to the oldest"):
        BktModel().trace(path)
    assert BktModel().trace(path, ignore="tied-times").learners


def test_harmless_columns_of_a_log(file):
    header = "learner,skill,correct,Born,Due date,Lesson day,mobile,Teacher,attempt\n"
    rows = [
        f"ann,add,{n % 2},2014-05-01,2026-02-0{9 - n},2026-01-0{n + 1},{1 - n % 2},Oak,{1 + n % 2}"
        for n in range(5)
    ]
    assert read_answer_log(file("log.csv", header + "\n".join(rows))).correct.tolist() == [0, 1, 0, 1, 0]


@pytest.mark.parametrize("text", ["answer,Richtig\nann,add,yes,nein", "correct,Voided\nann,add,1,yes"])
def test_what_may_deny_an_answer(file, text):
    with pytest.raises(UnreadError, match="deny a right answer"):
        read_answer_log(file("log.csv", f"learner,skill,{text}"))


def test_class_is_the_group_unless_a_learner_has_several(file):
    assert skills(file("a.csv", "student,class,competency,correct\nana,7B,add,1\n")) == ["add"]
    assert skills(file("b.csv", "student,class,correct\nana,add,1\nana,halve,1\n")) == ["add", "halve"]
    path = file("c.csv", "student,class,Lernziel,correct\nana,7B,add,1\nana,7B,halve,1\n")
    with pytest.raises(InputError, match="HEADING=skill"):
        skills(path)
    assert skills(path, Lernziel="skill") == ["add", "halve"]


def test_datashops_skill_models(file):
    start = "Anon Student Id\tFirst Attempt\tKC (Book)\tKC (Book)\tKC (Single-KC)"
    path = file("one.txt", f"{start}\ns\thint\tadd\thalve\tall\n")
    assert skills(path) == skills(pd.read_csv(path, sep="\t")) == ["add", "halve"]
    assert read_answer_log(path).correct.tolist() == [0, 0]
    path = file("two.txt", f"{start}\tKC (Mine)\ns\tcorrect\tadd\t\tall\tsums\n")
    with pytest.raises(InputError, match="several skill models"):
        skills(path)
    assert skills(path, **{"KC (Mine)": "skill"}) == ["sums"]


def test_only_the_first_try_at_a_step_counts(file):
    tries = [("a", 1, "HINT"), ("a", 2, "INCORRECT"), ("a", 3, "CORRECT"), ("b", 1, "CORRECT")]
    frame = pd.DataFrame(tries, columns=["Step Name", "Attempt At Step", "Outcome"])
    frame = frame.assign(**{"Anon Student Id": "s", "Problem Name": "p", "KC (Default)": "add"})
    for source in (frame, frame.drop(columns="Attempt At Step")):
        assert read_answer_log(source).correct.tolist() == [0, -1, -1, 1]


def test_both_forms_of_a_datashop_export_agree(data):
    def tallies(form):  # the two forms disguise the learners differently
        learners = BktModel().trace(data / "responses" / f"datashop-96-{form}.txt.gz").learners
        skills = (traced for learner in learners.values() for traced in learner.skills.values())
        return Counter((traced.skill, answer.correct) for traced in skills for answer in traced.answers)

    steps, transactions = tallies("steps"), tallies("transactions")
    assert steps <= transactions  # the step export has 951 of the 1,012 first attempts
    assert len({skill for skill, _ in steps}) == len({skill for skill, _ in transactions}) == 20


@pytest.mark.parametrize(
    "text",
    [
        "Surname,First name,State,Started on,Grade/3.00,Q. 1 /1.00,Q. 2 /2.00\n"
        "Lee,Ann,Finished,3 June 2024 8:28 AM,3.00,1.00,2.00\n"
        "Lee,Ann,Finished,2 June 2024 8:28 AM,2.00,0.00,2.00\n"
        "Lee,Bob,Finished,2 June 2024 8:28 AM,1.00,1.00,-\nOverall average,,,,2.00,0.67,1.33\n",
        "Nachname;Vorname;Bewertung/3,00;Q. 1 /1,00;Q. 2 /2,00\n"
        "Lee;Ann;2,00;0,00;2,00\nLee;Bob;1,00;1,00;-\nGesamtdurchschnitt;;1,50;0,50;1,00\n",
    ],
)
def test_moodles_quiz_grades(file, text):
    sheet = read_answer_sheet(file("grades.csv", text))
    assert (sheet.learners, sheet.items) == (("Ann Lee", "Bob Lee"), ("Q. 1", "Q. 2"))
    assert sheet.scores.tolist() == [[0, 1], [1, -1]]


def test_partial_marks_are_never_right(file):
    marks = "Email address,Q. 1 /2.00\na,2.00\nb,1.99\nc,1.00\nd,0.25\ne,-0.50\n"
    sheet = read_answer_sheet(file("grades.csv", marks))
    assert sheet.scores.ravel().tolist() == [1, -1, 0, 0, 0]
    assert [(each.code, "3 in all" in each.message) for each in sheet.findings] == [("partial-marks", True)]
    with pytest.raises(InputError, match=r"row 7.*2\.50 is more than the 2 marks"):
        read_answer_sheet(file("grades.csv", marks + "f,2.50\n"))


def test_roles_in_a_sheet(file):
    path = file("a.csv", "Code,Nick,q1,q2,Boarder,Absent\n7,al,1,0,yes,\n8,bo,0,1,no,\n9,cy,0,0,no,x\n")
    model = fit_irt(path, "rasch", columns={"Nick": "learner", "Code": "other", "Boarder": "other"})
    assert model.items == ("q1", "q2")
    assert read_answer_sheet(path, ["q1", "q2"]).scores[2, :2].tolist() == [-1, -1]
    with pytest.raises(InputError, match=r"Did you mean.*Nick"):
        fit_irt(path, columns={"Nik": "learner"})


def test_a_heading_need_be_in_only_one_table(file):
    answers, q_matrix = file("a.csv", "id,q1\nann,1\n"), file("q.csv", "item,skill,Tested\nq1,add,no\n")
    assert diagnose(answers, q_matrix, columns={"Tested": "other"}).skills == ("add",)


def test_numbered_skills_over_marks_are_not_lists(file):
    sheet = read_answer_sheet(file("a.csv", "student,Skill 1,Skill 2,Score\na,1,0,1\nb,0,NA,0\nc,NA,1,1\n"))
    assert sheet.items == ("Skill 1", "Skill 2")
    with pytest.raises(InputError, match='"2" is neither'):
        skill_table.read(file("q.csv", "item,Skill 1,Skill 2\np,1,0\nq,0,1\nr,2,1\n"))
