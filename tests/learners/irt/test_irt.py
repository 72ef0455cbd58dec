import json

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit, logsumexp
from scipy.stats import norm

from skillglue import InputError, LimitError
from skillglue.learners import fit_irt, load_model

FILES = {"lsat6": "lsat6.csv", "fraction": "fraction_responses.csv"}


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "expected" / "learners.json").read_text())["irt"]


@pytest.fixture(scope="module")
def lsat(data):
    return fit_irt(data / "responses" / "lsat6.csv")


def simulated(learners, items, seed=0, missing=0.0, dimensions=1):
    rng = np.random.default_rng(seed)
    slopes = rng.uniform(0.8, 2, (items, 1)) * np.eye(dimensions)[np.arange(items) % dimensions]
    intercepts, abilities = rng.normal(size=items), rng.normal(size=(learners, dimensions))
    answers = (rng.random((learners, items)) < expit(abilities @ slopes.T + intercepts)).astype(float)
    answers[rng.random(answers.shape) < missing] = np.nan
    return answers, slopes, intercepts, abilities


def codes(model):
    return {finding.code for finding in model.findings}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_log_likelihoods_match_the_reference(data, expected, name, model):
    fit = fit_irt(data / "responses" / FILES[name], model)
    assert fit.log_likelihood == pytest.approx(expected[name][f"{model}_log_likelihood"], abs=0.01)
    assert fit.converged and not fit.findings


def test_two_dimensions_match_the_reference(data, expected):
    fit = fit_irt(data / "responses" / FILES["fraction"], dimensions=2)
    assert fit.log_likelihood == pytest.approx(
        expected["fraction"]["two_dimensional_2pl_log_likelihood"], abs=0.1
    )


def test_parameters_and_abilities_match_the_reference(lsat, expected):
    assert lsat.discrimination == pytest.approx(expected["lsat6"]["2pl_discrimination"], abs=0.002)
    assert lsat.difficulty == pytest.approx(expected["lsat6"]["2pl_difficulty"], abs=0.005)
    for pattern, values in expected["lsat6"]["2pl_ability"].items():
        answers = list(map(int, pattern))
        assert lsat.ability(answers).standard_error == pytest.approx(values["sd"], abs=0.002)
        for method in values.keys() - {"sd"}:
            assert lsat.ability(answers, method).value == pytest.approx(values[method], abs=0.003)


@pytest.mark.parametrize(
    ("items", "missing", "model"), [(12, 0.3, "2pl"), (200, 0, "2pl"), (150, 0.93, "rasch")]
)
def test_the_log_likelihood_is_the_integral_over_the_answers_given(items, missing, model):
    answers = simulated(400, items, missing=missing)[0]
    fit = fit_irt(answers, model)
    grid = np.linspace(-8, 8, 1601)
    chance = expit(np.outer(grid * fit.ability_sd, fit.discrimination) + fit.intercepts)
    joint = (answers == 1) @ np.log(chance.T) + (answers == 0) @ np.log1p(-chance.T) + norm.logpdf(grid)
    assert fit.converged
    assert fit.log_likelihood == pytest.approx((logsumexp(joint, axis=1) + np.log(0.01)).sum(), abs=0.02)


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_a_large_complete_table_gives_the_same_fit_as_one_with_a_gap(model):
    answers = simulated(20_000, 30)[0]
    complete, with_gap = fit_irt(answers, model), fit_irt(np.vstack([answers, np.full(30, np.nan)]), model)
    assert complete.converged
    assert complete.log_likelihood == pytest.approx(with_gap.log_likelihood, abs=0.005)
    assert complete.discrimination == pytest.approx(with_gap.discrimination, abs=0.002)


def test_missing_answers_are_not_wrong():
    answers, slopes, intercepts, _ = simulated(6000, 15, missing=0.4)
    fit = fit_irt(answers)
    assert fit.intercepts == pytest.approx(intercepts, abs=0.2)
    assert fit.discrimination == pytest.approx(slopes[:, 0], abs=0.3)
    nothing = fit.ability([None] * 15)
    assert (nothing.value, nothing.standard_error, nothing.answered) == pytest.approx((0, 1, 0), abs=1e-6)


def test_two_dimensions_recover_two_abilities():
    answers, _, _, abilities = simulated(1000, 24, dimensions=2)
    fit = fit_irt(answers, dimensions=2)
    for method in ("eap", "map"):
        found = np.array([ability.values for ability in fit.abilities(answers, method).values()])
        assert np.corrcoef(found.T, abilities.T)[:2, 2:].max(axis=0).min() > 0.85
    belief = fit.start()
    for item, answer in zip(fit.items, answers[0], strict=True):
        belief = belief.update(item, answer)
    assert belief.ability.values == pytest.approx(fit.ability(answers[0]).values, abs=1e-4)


@pytest.mark.parametrize("answer", [0, 1])
def test_a_perfect_or_empty_score_has_a_finite_ability(lsat, answer):
    assert lsat.ability([answer] * 5, "mle") == lsat.ability([answer] * 5, "map")
    assert lsat.ability([answer] * 5, "mle").method == "map"
    assert lsat.ability([1, 0, 1, 0, 1], "mle").method == "mle"


def test_standard_errors_come_from_the_information(lsat):
    for method, prior in (("mle", 0), ("map", 1)):
        ability = lsat.ability([1, 0, 1, 0, 1], method)
        chances = np.array(list(lsat.chances(ability).values()))
        information = np.square(lsat.discrimination) @ (chances * (1 - chances))
        assert ability.standard_error == pytest.approx((information + prior) ** -0.5, abs=1e-5)


def test_rasch_abilities_are_on_the_scale_of_its_difficulties(data):
    fit = fit_irt(data / "responses" / FILES["fraction"], "rasch")
    assert set(fit.discrimination) == {1} and fit.ability_sd > 2

    def moment(power):
        return quad(
            lambda t: t**power * expit(t - fit.difficulty[0]) * norm.pdf(t, 0, fit.ability_sd), -30, 30
        )[0]

    assert fit.ability({"Item1": 1}).value == pytest.approx(moment(1) / moment(0), abs=1e-4)
    assert fit.start().update("Item1", 1).ability.value == pytest.approx(moment(1) / moment(0), abs=1e-4)


def test_updating_one_answer_at_a_time_gives_the_batch_estimate(lsat):
    belief = lsat.start()
    for item, answer in zip(lsat.items, [1, 0, None, 0, 1], strict=True):
        before, belief = belief, belief.update(item, answer)
        assert np.sign(belief.ability.value - before.ability.value) == {1: 1, 0: -1, None: 0}[answer]
    batch = lsat.ability([1, 0, None, 0, 1])
    assert (belief.ability.value, belief.ability.standard_error) == pytest.approx(
        (batch.value, batch.standard_error), abs=1e-5
    )
    assert [answer["item"] for answer in belief.to_dict()["answers"]] == ["Item1", "Item2", "Item4", "Item5"]


@pytest.mark.parametrize("drift", [1e-6, 0.01, 0.2])
def test_drift_adds_its_variance_for_each_unit_of_time(lsat, drift):
    first = lsat.start(drift).update("Item1", 1, time=10)
    later = first.update("Item2", None, time=13)
    assert later.ability.standard_error**2 - first.ability.standard_error**2 == pytest.approx(
        3 * drift, rel=1e-3
    )
    with pytest.raises(InputError, match="in order"):
        later.update("Item3", 1, time=12)


def test_drift_follows_a_learner_who_improves_and_long_runs_stay_uncertain(lsat):
    steady, drifting = lsat.start(), lsat.start(0.05)
    for answer in [0] * 300 + [1] * 30:
        steady, drifting = steady.update("Item3", answer), drifting.update("Item3", answer)
    assert steady.ability.value < -2 < 0 < drifting.ability.value
    assert 0.05 < steady.ability.standard_error < drifting.ability.standard_error


def test_the_next_item_is_the_most_informative_one_left(lsat):
    belief, asked = lsat.start(), []
    while item := belief.next_item():
        chances = lsat.chances(belief.ability)
        information = {
            i: a**2 * chances[i] * (1 - chances[i])
            for i, a in zip(lsat.items, lsat.discrimination, strict=True)
        }
        assert item == max(set(lsat.items) - set(asked), key=information.get)
        asked.append(item)
        belief = belief.update(item, 0)
    assert len(asked) == 5
    assert belief.next_item(["Item5"]) == "Item5"


def test_a_fit_is_deterministic_reports_progress_and_says_when_it_stops_short():
    answers, steps = simulated(300, 10)[0], []
    fit = fit_irt(answers, progress=lambda *step: steps.append(step))
    assert fit == fit_irt(answers)
    assert steps[-1] == (fit.iterations, pytest.approx(fit.log_likelihood))
    short = fit_irt(answers, max_iterations=2)
    assert not short.converged and codes(short) == {"not-converged"}


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_odd_items_are_named_and_give_no_nan(model):
    answers = simulated(300, 10)[0]
    answers[:, 0], answers[:, 1], answers[:, 2] = 1, np.nan, 1 - answers[:, 2]
    fit = fit_irt(answers, model)
    odd = {"constant-item", "unanswered-item"} | ({"negative-discrimination"} if model == "2pl" else set())
    assert fit.converged and codes(fit) == odd
    assert fit.log_likelihood == pytest.approx(fit_irt(answers[:, 2:], model).log_likelihood, abs=0.01)
    json.dumps([fit.to_dict(), fit.ability([0] * 10, "mle").to_dict()], allow_nan=False)


def test_a_saved_model_loads_as_it_was(tmp_path):
    fit = fit_irt(simulated(100, 6)[0], max_iterations=3)
    fit.save(path := tmp_path / "model.json")
    assert load_model(path) == fit
    path.write_text(path.read_text().replace('"dimensions": 1', '"dimensions": 2'))
    with pytest.raises(InputError, match="damaged"):
        load_model(path)


def test_bad_arguments(lsat):
    answers = simulated(20, 8)[0]
    for arguments in [("3pl",), ("rasch", 2), ("2pl", 0), ("2pl", 1.5)]:
        with pytest.raises(InputError):
            fit_irt(answers, *arguments)
    with pytest.raises(LimitError):
        fit_irt(answers, dimensions=7)
    for call in (
        lambda: lsat.ability([1, 0]),
        lambda: lsat.ability({"Item9": 1}),
        lambda: lsat.ability([1] * 5, "best"),
        lambda: lsat.chances([0, 1]),
        lambda: lsat.start(-1),
        lambda: lsat.start().update("Item9", 1),
        lambda: lsat.start().update("Item1", 0.5),
        lambda: fit_irt(np.full((3, 3), np.nan)),
    ):
        with pytest.raises(InputError):
            call()
