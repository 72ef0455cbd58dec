import re

import pytest

import skillglue
from skillglue.catalog.check import Report

DEMO = skillglue.demo_sources()
ANSWERS = "learner,a,b,c\n" + "".join(f"L{n},{n & 1},{n >> 1 & 1},{n >> 2 & 1}\n" for n in range(15))


def test_control_characters_do_not_reach_the_terminal(run, file):
    out = run("check", file("o.csv", "id,title,requires\nA,\x1b[2J" + "gone " * 40 + ",x\n")).out
    assert "gone" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("spaces skills.csv --max-states 2", "Raise --max-states"),
        ("spaces skills.csv --solve a --max-states 1", "raise --max-states"),
        ("diagnose --answers answers.csv --q-matrix q.csv --max-patterns 2", "raise --max-patterns"),
        ("fit answers.csv --model 2pl --max-iterations 1", "Raise --max-iterations"),
        ("fit answers.csv --model 2pl --dimensions 30", "Try --model dina"),
    ],
)
def test_a_limit_names_its_option(run, file, tmp_path, monkeypatch, command, said):
    file("skills.csv", "item,x,y,z\na,1,0,0\na,0,1,0\nb,0,1,1\n")
    file("q.csv", "item,x,y,z\na,1,0,0\nb,1,1,0\nc,0,1,1\n")
    file("answers.csv", ANSWERS)
    monkeypatch.chdir(tmp_path)
    err = run(*command.split()).err
    assert said in err
    assert not re.search(r"[a-z]_[a-z]|=", err)


def test_too_many_proofs_name_the_option_that_leaves_them_out(run, monkeypatch):
    covered = Report.covered
    monkeypatch.setattr(Report, "covered", lambda report: covered(report, max_steps=1))
    assert run("check", *DEMO, "--json").err.endswith("steps. Add --no-proofs.\n")


def test_a_users_own_name_is_not_respelled(run):
    assert "“max_states”" in run("check", *DEMO, "--knows", "max_states").err
