import itertools
import json

import numpy as np
import pandas as pd
import pytest

from skillglue import InputError, LimitError
from skillglue.learners import fit_dina, ideal_patterns, load_model


@pytest.fixture(scope="module")
def files(data):
    return data / "responses" / "fraction_responses.csv", data / "responses" / "fraction_qmatrix.csv"


def chances(model):
    """Patterns by items, from the model's public fields alone."""
    solves = [[item in model.q_matrix.problem_function(p) for item in model.items] for p in model.patterns]
    return np.where(solves, 1 - np.array(model.slip), model.guess)


def joint(model, answers):
    chance = chances(model)
    return np.exp((answers == 1) @ np.log(chance.T) + (answers == 0) @ np.log1p(-chance.T)) * model.shares


def test_the_fit_matches_the_reference(data, files):
    expected = json.loads((data / "expected" / "learners.json").read_text())["dina"]["fraction"]
    fit = fit_dina(*files)
    assert fit.converged and not fit.findings
    assert fit.log_likelihood == pytest.approx(expected["log_likelihood"], abs=0.01)
    assert fit.slip == pytest.approx(expected["slip"], abs=0.002)
    assert fit.guess == pytest.approx(expected["guess"], abs=0.002)
    assert len(fit.patterns) - sum(len(group) - 1 for group in fit.indistinguishable) == 58


def test_every_form_of_input_gives_one_fit(files):
    answers, q = pd.read_csv(files[0]), pd.read_csv(files[1], index_col=0)
    log = (
        answers.rename_axis("user_id").reset_index().melt("user_id", var_name="item_id", value_name="correct")
    )
    forms = [
        (answers.to_numpy(), q.to_numpy()),
        (answers.to_numpy().tolist(), files[1]),
        (answers, q.reset_index(drop=True)),
        (answers.iloc[:, ::-1], q),
        (answers.rename(columns=str.upper), q.reset_index()),
        (log.sample(frac=1, random_state=0), {item: list(q.columns[row == 1]) for item, row in q.iterrows()}),
    ]
    assert [fit_dina(*form).log_likelihood for form in forms] == pytest.approx([-4402.288] * 6, abs=0.01)


def test_prerequisites_limit_the_patterns_and_missing_answers_are_left_out(files):
    answers = pd.read_csv(files[0]).to_numpy(float)
    answers[np.random.default_rng(0).random(answers.shape) < 0.2] = np.nan
    pairs = [("alpha7", "untested"), ("untested", "alpha2"), ("alpha2", "alpha5")]
    fit = fit_dina(answers, files[1], pairs)
    assert fit.patterns == ideal_patterns(pairs, fit.skills)
    weights = joint(fit, answers)
    assert fit.log_likelihood == pytest.approx(np.log(weights.sum(axis=1)).sum())
    posterior = weights / weights.sum(axis=1, keepdims=True)
    assert posterior.mean(axis=0) == pytest.approx(fit.shares, abs=1e-3)  # a fixed point of EM
    assert list(fit.prevalence.values()) == pytest.approx(
        posterior.mean(axis=0) @ fit.patterns.to_matrix(), abs=1e-3
    )
    assert fit.prevalence["alpha7"] >= fit.prevalence["alpha2"] >= fit.prevalence["alpha5"]


def test_thirty_ordered_attributes():
    rng, skills = np.random.default_rng(1), [f"s{index}" for index in range(30)]
    level = rng.integers(31, size=(3000, 1))
    answers = rng.random((3000, 60)) < np.where(np.arange(60) // 2 < level, 0.9, 0.2)
    q_matrix = {item: skills[item // 2] for item in range(60)}
    fit = fit_dina(answers, q_matrix, itertools.pairwise(skills))
    assert fit.converged and len(fit.patterns) == 31
    assert (np.mean(fit.slip), np.mean(fit.guess)) == pytest.approx((0.1, 0.2), abs=0.01)
    with pytest.raises(LimitError, match="max_patterns"):
        fit_dina(answers, q_matrix)


def test_guessing_never_beats_mastery(files):
    answers = pd.read_csv(files[0])
    answers["Item5"] = 1 - answers["Item5"]
    fit = fit_dina(answers, files[1])
    assert max(np.add(fit.slip, fit.guess)) <= 1
    assert [(f.code, "Item5" in f.message) for f in fit.findings] == [("uninformative-item", True)]


def test_a_short_fit_says_so_and_saves(files, tmp_path):
    fit = fit_dina(*files, [("alpha7", "alpha2")], max_iterations=2)
    assert not fit.converged and fit.findings[0].code == "not-converged"
    fit.save(path := tmp_path / "model.json")
    loaded = load_model(path)
    assert loaded == fit and loaded.prevalence == fit.prevalence
    content = json.loads(path.read_text())
    content["model"]["items"][0]["slip"] = 1.5
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match="damaged"):
        load_model(path)


@pytest.mark.parametrize(
    "q_matrix", [[[1], [1], [1]], [[2], [1]], [1, 0], {"q1": "a", "q9": "a"}, {"q1": [], "q2": []}, None, 7]
)
def test_a_q_matrix_that_does_not_fit(q_matrix):
    with pytest.raises(InputError):
        fit_dina(pd.DataFrame({"q1": [0, 1], "q2": [1, 1]}), q_matrix)
