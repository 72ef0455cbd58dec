import csv

import pandas as pd
import pytest

from skillglue.formats.tables.learners import learner_table, skill_table
from skillglue.model import InputError


def alternatives(skill_map):
    return {item: set(skill_map.competencies_for(item)) for item in skill_map.items}


@pytest.mark.parametrize(
    "name",
    [
        "spaces/probability_alternatives.csv",
        "spaces/probability_conjunctive.csv",
        "responses/fraction_qmatrix.csv",
    ],
)
def test_the_real_skill_tables(data, name):
    (_, *skills), *rows = csv.reader((data / name).read_text().splitlines())
    expected = {}
    for item, *cells in rows:
        needed = frozenset(skill for skill, cell in zip(skills, cells, strict=True) if cell == "1")
        expected.setdefault(item, set()).add(needed)
    for source in (data / name, pd.read_csv(data / name), pd.read_csv(data / name, index_col=0)):
        skill_map = skill_table.read(source)
        assert (skill_map.skills, alternatives(skill_map)) == (tuple(skills), expected)


@pytest.mark.parametrize(
    "text",
    [
        "item,a,b\n1,1,0\n2,1,1",
        "Aufgabe;a;b;Notes\n1;x;;easy\n2;X;x;",
        ",a,b\n1,TRUE,FALSE\n2,1.0,1.0",
        "a,b\n1,0\n1,1",
        "item,skills\n1,a\n2,a; b",
        'Question,Skills\n1,a\n2,"a, b"',
    ],
)
def test_skill_table_shapes(file, text):
    assert alternatives(skill_table.read(file("q.csv", text))) == {
        "1": {frozenset("a")},
        "2": {frozenset("ab")},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,a,b\nq,1,2", 'row 2: in the column "b", "2" is neither'),
        ("a,b\n1,0\n2,1\n0,1\n1,1", 'row 3: in the column "a", "2" is neither'),
        ("item,a,b\nq,1,0\nr,1,", 'row 3: in the column "b", the cell is empty'),
        ("item,a,a\nq,1,0", 'several columns are called "a"'),
        ("item,a\n,1", "Name the item"),
        ("item,skills\nq,a or b", "a row of its own"),
        ("item,skill\nq,a\nq,b", "row 3: .*together"),
        ("item,a", "no rows"),
    ],
)
def test_skill_table_refusals(file, text, message):
    with pytest.raises(InputError, match=message):
        skill_table.read(file("q.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        'learner,knows\n007,"a\nb, c"\nBo,',
        'Student ID,Name,Skill\n007,Ann,a\nBo,Bo,\n007,Ann,"b, c"',
        'learner,skill,mastered\n007,a,yes\nBo,a,no\n007,"b, c",yes',
        'learner,knows,grade\n007,"a\nb, c",5\nBo,,6',
        'learner,email,a,"b, c",d\n007,a@example.org,1,x,0\nBo,,0,,0',
        'learner,a,"b, c",d\n007,1E+00,1,0\nBo,0E+00,0,0',
        'learner,a,"b, c",d\n007,1,1,0\nBo,0,0,0\nTotal,1,1,0',
    ],
)
def test_learner_table_shapes(file, text):
    rows = learner_table.read(file("l.csv", text))
    assert [(name, cell, place.row) for name, cell, place in rows] == [("007", "a\nb, c", 2), ("Bo", "", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learner,knows\n,a", "row 2: .*Name the learner"),
        ("a,b\n1,0", 'no "learner" column'),
        ("learner,skill,score\nAnn,a,0.2", '"score" was not read.*neither yes nor no'),
        ("user_id,skill_id,correct\nAnn,a,0", "log of answers"),
    ],
)
def test_learner_table_refusals(file, text, message):
    with pytest.raises(InputError, match=message):
        learner_table.read(file("l.csv", text))
