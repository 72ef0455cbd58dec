"""What must hold of every model under its default settings, and of logs as people really keep them."""

import json

import numpy as np
import pandas as pd
import pytest

from skillglue import InputError
from skillglue.learners import (
    BktModel,
    BktParameters,
    SkillStatus,
    diagnose,
    evaluate,
    fit_bkt,
    fit_dina,
    fit_irt,
)
from skillglue.learners.tracing import fitting

SMALL_CLASSES = [
    [[1, 0, 1, 1]],
    [[1] * 4, [0] * 4],
    np.ones((5, 4)),
    np.zeros((5, 4)),
    np.tril(np.ones((5, 4))),
]
Q_MATRIX = np.eye(2)[[0, 1, 0, 1]]


def codes(result):
    return [finding.code for finding in result.findings]


def miskeyed(learners, seed, slope=1.5):
    """The first item's key is the wrong way round."""
    random = np.random.default_rng(seed)
    logits = random.normal(size=(learners, 1)) * [-slope, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5]
    return (random.logistic(size=logits.shape) < logits).astype(int)


@pytest.mark.parametrize("method", ["eap", "map", "mle"])
def test_a_right_answer_to_a_miskeyed_item_lowers_no_ability(method):
    model = fit_irt(miskeyed(500, 0))
    assert model.discrimination[0] < -1 and codes(model) == ["negative-discrimination"]
    others = [1, 1, 0, 1, 0, 0]
    right, missing = (model.ability([first, *others], method).value for first in (1, None))
    assert right == pytest.approx(missing, abs=1e-6)
    assert model.start().update("0", True).ability.value == pytest.approx(0, abs=1e-9)
    assert model.next_items([[None] * 7])["1"] != "0"


@pytest.mark.parametrize("seed", range(8))
def test_a_steep_miskeyed_item_does_not_turn_a_small_class_around(seed):
    model = fit_irt(miskeyed(40, seed, slope=10))
    assert model.discrimination[0] < 0 < np.median(model.discrimination)


@pytest.mark.parametrize("answers", SMALL_CLASSES)
def test_tiny_and_uniform_classes_give_finite_and_uncertain_estimates(answers):
    for model in (fit_irt(answers, "rasch"), fit_irt(answers)):
        abilities = model.abilities([[0] * 4, [1] * 4], "mle")
        json.dumps([model.to_dict(), *(a.to_dict() for a in abilities.values())], allow_nan=False)
        assert abilities["1"].value < abilities["2"].value
    model = fit_dina(answers, Q_MATRIX)
    failing, perfect = diagnose([[0] * 4, [1] * 4], model=model).learners.values()
    assert all(0 < failing.skills[s].probability <= perfect.skills[s].probability < 1 for s in "01")
    assert failing.knows == () and all(failing.skills[s].probability <= 0.5 + 1e-9 for s in "01")


@pytest.mark.parametrize("method", ["posterior", "rule-space"])
def test_one_wrong_item_among_strong_classmates_is_no_knowledge(method):
    assert diagnose([[0]] + [[1]] * 99, [[1]], method=method).learners["1"].knows == ()


@pytest.mark.parametrize("plain", [True, False])
def test_one_wrong_answer_is_no_knowledge_where_everybody_else_is_always_right(plain):
    model = fit_bkt([(learner, "s", 1) for learner in range(30) for _ in range(5)], plain=plain)
    assert model.trace([("new", "s", 0)]).knows == ()


@pytest.mark.parametrize(
    ("parameters", "outcomes", "status"),
    [
        ({}, "0", SkillStatus.UNDETERMINED),
        ({}, "00", SkillStatus.NOT_KNOWN),
        ({}, "10", SkillStatus.UNDETERMINED),
        ({"prior": 0.02, "learn": 0.01}, "1", SkillStatus.UNDETERMINED),
        ({"prior": 0.9999}, "0", SkillStatus.UNDETERMINED),
        ({"learn": 0.25, "slip": 0.25, "guess": 0.3}, "0", SkillStatus.UNDETERMINED),
        ({"learn": 0.25, "slip": 0.25, "guess": 0.3}, "000", SkillStatus.NOT_KNOWN),
    ],
)
def test_not_known_needs_as_much_evidence_as_known(parameters, outcomes, status):
    traced = BktModel(BktParameters(**parameters)).trace([("u", "s", outcome) for outcome in outcomes])
    assert traced.learner().skills["s"].status is status


def test_a_trace_names_the_skills_that_the_fit_never_saw():
    model = fit_bkt([("u", "seen", 0), ("u", "seen", 1)])
    assert codes(model.trace([("u", "seen", 1)])) == []
    assert "'new'" in model.trace([("u", "new", 1), ("u", "seen", 1)]).findings[0].message


@pytest.fixture(scope="module")
def log():
    random = np.random.default_rng(0)
    skills = random.choice(["add", "carry", "add~~carry"], 600)
    columns = {"user_id": np.arange(600) // 20, "skill_id": skills, "item_id": np.arange(600) % 20}
    return pd.DataFrame({**columns, "correct": random.random(600) < np.arange(600) % 20 / 20})


@pytest.mark.parametrize("plain", [True, False])
def test_a_datashop_cell_of_two_skills_counts_for_each(log, plain, file):
    rows = log.assign(skill_id=log.skill_id.str.split("~~")).explode("skill_id")
    model = fit_bkt(log, plain=plain)
    assert set(model.skills) == {"add", "carry"} and model == fit_bkt(rows, plain=plain)
    means = pd.Series(model.predict(rows), rows.index).groupby(level=0).mean()
    path = file("log.csv", log.to_csv(index=False))
    np.testing.assert_allclose(model.predict(path), means)
    assert evaluate(model, path, by="skill_id").groups["add~~carry"].answers == len(rows) - len(log)
    numbers = [answer.row for answer in model.trace(path).learner(0).skills["carry"].answers]
    assert numbers == [row + 2 for row in range(20) if "carry" in log.skill_id[row]]


def test_an_answer_on_two_skills_does_not_predict_itself(log):
    model = fit_bkt(log.drop(columns="item_id"))
    assert model.predict([("u", "add~~carry", 1)]) == model.predict([("u", "add~~carry", 0)])


def test_only_a_second_try_is_reported_as_repeated():
    rows = [{"user_id": "u", "item_id": "q", "skill_id": "add~~carry", "correct": 1}]
    assert (diagnose(rows).skills, codes(diagnose(rows))) == (("add", "carry"), [])
    assert codes(diagnose(rows * 2)) == ["repeated-answer"]


def test_names_that_differ_only_in_typing_are_reported():
    log = [
        {"user_id": name, "skill_id": "s", "item_id": n, "correct": n}
        for name in ("Ana", "ANA")
        for n in (0, 1)
    ]
    sheet = {"Ana": {"q": 1}, "ANA": {"q": 0}}
    for result in (
        fit_bkt(log),
        BktModel().trace(log),
        fit_irt(log),
        diagnose(log),
        diagnose(sheet, {"q": "s"}),
    ):
        assert codes(result)[0] == "lookalike-names" and '"ANA"' in result.findings[0].message
    assert (
        "different skills"
        in fit_bkt([("u", "Long division", 1), ("u", "long  division", 1)]).findings[0].message
    )


def test_a_frames_index_names_learners_and_is_never_an_item():
    answers = pd.DataFrame(miskeyed(40, 0), columns=list("abcdefg"))
    names = [f"p{n}" for n in range(40)]
    indexed = answers.set_axis(pd.MultiIndex.from_arrays([np.arange(40) % 2, names], names=["arm", "pupil"]))
    model = fit_irt(indexed, "rasch")
    assert model.log_likelihood == fit_irt(answers, "rasch").log_likelihood
    assert list(model.abilities(indexed)) == names
    assert list(model.abilities(answers.set_axis(names).T.rename_axis("question"))) == names
    assert fit_irt(answers.set_axis(np.arange(40) % 2).rename_axis("arm")).items == model.items


@pytest.mark.parametrize("dimensions", [1, 2])
def test_next_items_are_those_of_an_adaptive_test(dimensions):
    model = fit_irt(miskeyed(500, 1)[:, 1:], dimensions=dimensions)
    belief = model.start().update("0", 1).update("3", 0)
    assert model.next_items([[1, None, None, 0, None, None], [1] * 6]) == {"1": belief.next_item(), "2": None}


def test_a_long_log_still_serves_logs_that_lack_its_items(log, monkeypatch):
    whole = fit_bkt(log)
    monkeypatch.setattr(fitting, "_SAMPLE", 350)
    sampled, bare = fit_bkt(log), log.drop(columns="item_id")
    np.testing.assert_array_equal(sampled.predict(log), whole.predict(log))
    assert 0 < np.abs(sampled.predict(bare) - whole.predict(bare)).mean() < 0.05


@pytest.mark.parametrize("fit", [fit_irt, fit_dina, fit_bkt])
def test_every_fit_checks_its_progress_and_says_when_it_stops_short(fit, log):
    assert "not-converged" in codes(fit(log, max_iterations=1))
    with pytest.raises(InputError, match="progress"):
        fit(log, progress=True)
