import json
from datetime import date

import numpy as np
import pytest

import skillglue
from skillglue.learners import BktModel, BktParameters, fit_bkt
from skillglue.learners.tracing.mastery_chain import Differences

DAY, START = 86_400, 1_704_067_200  # 2024-01-01


def answers(skill, outcomes, day=0):
    return [{"skill": skill, "correct": int(each), "timestamp": START + day * DAY} for each in outcomes]


def random_model(random):
    prior, learn, guess, slip = random.choice([0, 1e-6, 0.1, 0.3, 0.5, 0.99, 1], 4) * [1, 1, 0.5, 0.5]
    ease = dict(zip("012", random.normal(0, 2, 3), strict=True))
    differences = Differences(item_ease=ease, ability_on_prior=2, ability_on_learn=2)
    return BktModel(BktParameters(prior, learn, guess, slip, random.choice([0, 0.01, 1])), {}, differences)


def test_an_unfitted_model_traces_one_learner():
    log = answers("add", "1111") + answers("divide", "000") + answers("multiply", "1")
    result = BktModel().trace([*log, {"skill": "add", "correct": None}])
    learner = result.learner()
    statuses = {name: skill.status for name, skill in learner.skills.items()}
    assert statuses == {"add": "known", "divide": "not_known", "multiply": "undetermined"}
    assert result.knows == ("add",) and learner.practise == ("divide", "multiply")
    multiply = learner.skills["multiply"]
    assert multiply.pooled and multiply.mastery == pytest.approx(0.6 + 0.4 * 0.1)
    assert multiply.answers == ((8, None, True, START, multiply.mastery),)
    assert [answer.row for answer in learner.skills["add"].answers] == [1, 2, 3, 4]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()


def test_no_answers_or_no_skill_means_nothing_known():
    for log in ([], [{"skill": "s", "correct": None}], answers("", "11111")):
        assert BktModel().trace(log, now=START).learner().skills == {}
    assert [finding.code for finding in BktModel().trace(log).findings] == ["no-skill"]


def test_a_skill_falls_due_when_it_said_it_would():
    model, log = BktModel(), answers("add", "1111") + answers("subtract", "111111", day=3)
    add, subtract = model.trace(log).learner().schedule
    assert (add.skill, subtract.skill) == ("add", "subtract") and add.due < subtract.due
    assert add.due == pytest.approx(START + (3 + add.due_in_days) * DAY)
    assert model.trace(log, now=add.due - 60).learner().practise == ()
    late = model.trace(log, now=add.due + 60).learner()
    assert (late.skills["add"].status, late.practise, late.skills["add"].due_in_days) == ("due", ("add",), 0)
    assert BktModel(BktParameters(forgetting=0)).trace(log).learner().skills["add"].due is None


@pytest.mark.parametrize("now", [START + DAY, (START + DAY) * 1000, "2024-01-02", date(2024, 1, 2)])
def test_answers_after_now_are_left_out(now):
    result = BktModel().trace(answers("add", "0") + answers("add", "111111", day=2), now=now)
    assert (result.now, result.knows) == (START + DAY, ())
    assert [finding.code for finding in result.findings] == ["later-answers"]


@pytest.mark.parametrize("now", ["soon", float("nan"), [], "01/02/2024"])
def test_a_bad_now_is_refused(now):
    with pytest.raises(skillglue.InputError):
        BktModel().trace(answers("add", "1"), now=now)


def test_a_learner_who_fails_after_each_break_is_taken_to_forget_faster():
    model = BktModel(BktParameters(forgetting=0.02))
    keeps, loses = ([a for n in range(8) for a in answers("s", run, 20 * n)] for run in ("111111", "001111"))
    assert model.trace(keeps).learner().forgetting < 0.7 and model.trace(loses).learner().forgetting > 2


def test_every_answer_wrong_knows_nothing_under_any_parameters():
    random = np.random.default_rng(0)
    for _ in range(150):
        result = random_model(random).trace(answers("s", "0" * random.integers(1, 80)))
        assert result.knows == () and result.learner().practise == ("s",)


def test_a_right_answer_lowers_no_mastery_at_that_instant():
    random = np.random.default_rng(1)
    for _ in range(200):
        model, days = random_model(random), np.sort(random.integers(30, size=random.integers(2, 40)))
        log = [("a", random.integers(2), random.integers(3), random.random() < 0.8, d * DAY) for d in days]
        now = log[-1][4] + DAY
        before = model.trace(log, now=now).learner().skills
        after = model.trace([*log, ("a", 0, random.integers(3), True, now)]).learner().skills
        assert all(after[skill].mastery >= before[skill].mastery - 1e-12 for skill in before)


def test_a_long_run_never_becomes_a_certainty():
    model = BktModel()
    assert 0.999 < model.trace(answers("s", "1" * 5000)).learner().skills["s"].mastery < 1
    assert model.trace(answers("s", "1" * 5000 + "000")).knows == ()
    assert model.trace(answers("s", "1" * 5000 + "0" * 20)).learner().skills["s"].status == "not_known"


def test_several_learners_and_the_pooled_prior():
    log = [(learner, "s", turn >= learner) for learner in range(9) for turn in range(8)]
    result = fit_bkt(log).trace([*log, (0, "new", 1)])
    assert {name: skill.pooled for name, skill in result.learner(0).skills.items()} == {
        "s": False,
        "new": True,
    }
    assert (result.learner(0).knows[0], result.learner(8).knows) == ("s", ())
    assert result.learner(0).ability > 0 > result.learner(8).ability
    with pytest.raises(skillglue.InputError, match="9 learners"):
        result.learner()
    with pytest.raises(skillglue.UnknownNameError):
        result.learner("nobody")


@pytest.fixture
def catalog(file):
    classes = file("classes.csv", "id,label,parent\nA,Arithmetic,\nA1,Adding,A\nA2,Dividing,A\n")
    return skillglue.load(classes, file("units.csv", "id,requires,teaches\nsums,A1,\nalgebra,A,\n"))


def test_mastery_of_subclasses_never_counts_for_their_parent(catalog):
    log = answers("Adding", "11") + answers("A1", "11") + answers("Dividing", "1111") + answers("Art", "1111")
    result = BktModel().trace(log, catalog=catalog)
    assert result.knows == ("A1", "A2") and len(result.learner().skills["A1"].answers) == 4
    assert [gap.object for gap in catalog.check(knows=result.knows).gaps] == ["algebra"]
    assert [(finding.code, finding.location.row) for finding in result.findings] == [("unknown-skill", 9)]


def test_a_parent_does_not_cover_a_subclass_that_the_learner_fails(catalog):
    assert BktModel().trace(answers("A", "1111"), catalog=catalog).knows == ("A",)
    result = BktModel().trace(answers("A", "1111") + answers("A1", "000"), catalog=catalog)
    assert result.knows == () and [finding.code for finding in result.findings] == ["conflicting-mastery"]


def test_a_model_may_spell_a_class_another_way(catalog):
    model = BktModel(skills={"Adding": BktParameters(guess=0.001), "Art": BktParameters()})
    adding = model.trace(answers("A1", "1"), catalog=catalog).learner().skills["A1"]
    assert adding.status == "known" and not adding.pooled
