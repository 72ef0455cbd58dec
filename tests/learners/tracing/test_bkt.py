import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, minimize

from skillglue import InputError
from skillglue.formats.answers.answer_log import read_answer_log
from skillglue.learners import BktModel, BktParameters, evaluate, fit_bkt, load_model
from skillglue.learners.tracing.chain_calibration import _ChainPosterior
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import Differences

DAY = 86_400
TRUE = BktParameters(0.3, 0.15, 0.2, 0.08, 0.05)


def simulated(learners=60, answers=30, skills=3, truth=TRUE, seed=0):
    random, rows = np.random.default_rng(seed), []
    for learner in range(learners):
        known, last, now = random.random(skills) < truth.prior, {}, 0.0
        for skill in random.integers(skills, size=random.integers(1, 2 * answers)).tolist():
            now += random.choice([30, 4 * DAY], p=[0.8, 0.2])
            known[skill] &= random.random() < truth.forget(1, (now - last.get(skill, now)) / DAY)
            correct = random.random() < truth.predict(float(known[skill]))
            rows.append((learner, skill, 4 * skill + random.integers(4), float(correct), now))
            known[skill] |= random.random() < truth.learn
            last[skill] = now
    return pd.DataFrame(rows, columns=["user_id", "skill_id", "item_id", "correct", "timestamp"])


def one_by_one(log, parameters_of):
    states, predictions = {}, []
    for learner, skill, _, correct, now in log.itertuples(index=False):
        parameters = parameters_of(str(skill))
        mastery, then = states.get((learner, skill), (parameters.prior, now))
        mastery = parameters.forget(mastery, (now - then) / DAY)
        predictions.append(parameters.predict(mastery))
        states[learner, skill] = parameters.update(mastery, correct), now
    return np.array(predictions)


def log_likelihood(log, predictions):
    return np.log(np.where(log.correct == 1, predictions, 1 - predictions)).sum()


@pytest.fixture(scope="module")
def log():
    return simulated()


@pytest.fixture(scope="module", params=["plain", "default", "unfitted"])
def model(request, log):
    return BktModel() if request.param == "unfitted" else fit_bkt(log, plain=request.param == "plain")


def test_both_orders_of_updating_and_their_conversion():
    first = BktParameters(prior=0.2, learn=0.1, guess=0.2, slip=0.05)
    assert first.update(0.2, True, learn_first=True) == pytest.approx(0.6488, abs=5e-5)
    usual = first.from_learn_first()
    assert (usual.prior, usual.to_learn_first().prior) == pytest.approx((0.28, 0.2))
    one, other = first.prior, usual.prior
    for correct in (True, False, None, False, True):
        one, other = first.update(one, correct, learn_first=True), usual.update(other, correct)
        assert other == pytest.approx(one + (1 - one) * 0.1)
    with pytest.raises(InputError, match="below learn"):
        BktParameters(prior=0.05).to_learn_first()


@pytest.mark.parametrize("bad", [{"prior": 2}, {"slip": np.nan}, {"learn": "x"}, {"guess": 0.6, "slip": 0.5}])
def test_impossible_parameters_are_refused(bad):
    with pytest.raises(InputError):
        BktParameters(**bad)


def test_predictions_equal_the_update_rule_applied_row_by_row(log):
    alike = BktModel(TRUE, differences=Differences(pace_shares=(0, 0, 1, 0, 0)))
    np.testing.assert_allclose(alike.predict(log), one_by_one(log, lambda _: TRUE), atol=1e-7)
    plain = fit_bkt(log, plain=True)
    expected = one_by_one(log, plain.skills.get)
    np.testing.assert_allclose(plain.predict(log), expected, atol=1e-7)
    assert plain.log_likelihood == pytest.approx(log_likelihood(log, expected))


def test_the_plain_fit_is_as_high_as_a_general_optimiser_gets():
    log = simulated(25, 8, 1, seed=3)

    def loss(values):
        parameters = BktParameters(*values, 0)
        return -log_likelihood(log, one_by_one(log, lambda _: parameters))

    best = minimize(loss, [0.3, 0.1, 0.2, 0.1], bounds=[(1e-6, 1 - 1e-6)] * 2 + [(1e-6, 0.5)] * 2)
    assert fit_bkt(log, plain=True).log_likelihood == pytest.approx(-best.fun, abs=1e-3)


def test_the_chains_gradient_is_that_of_its_value(log):
    posterior = _ChainPosterior(Histories(read_answer_log(log)), Differences(item_ease={"1": 0.7, "6": -1.0}))
    terms = np.random.default_rng(0).uniform(0.1, 1, 22)
    numeric = approx_fprime(terms, lambda point: posterior(point)[0], 1e-6)
    np.testing.assert_allclose(posterior(terms)[1], numeric, atol=1e-3)


def test_the_default_fit_recovers_the_truth():
    found = fit_bkt(simulated(600, skills=1)).skills["0"]
    assert found.to_dict() == pytest.approx(TRUE.to_dict(), rel=0.25)


def test_a_sparse_skill_stays_near_the_pool(log):
    both = pd.concat([log, log.head(2).assign(skill_id=99, correct=1.0)])
    shrunk = fit_bkt(both)
    assert shrunk.skills["99"].to_dict() == pytest.approx(shrunk.pooled.to_dict(), abs=0.1)
    assert fit_bkt(both, plain=True).skills["99"].prior > 0.99


def test_no_prediction_uses_its_own_row_or_a_later_one(model, log):
    log = log.sort_values("timestamp", kind="stable").head(400)
    whole = model.predict(log)
    for row in range(0, 360, 23):
        flipped = log.assign(correct=np.where(np.arange(400) >= row, 1 - log.correct, log.correct))
        changed = model.predict(flipped)
        np.testing.assert_array_equal(changed[: row + 1], whole[: row + 1])
        assert (changed != whole).any()
        np.testing.assert_allclose(model.predict(log.head(row + 1)), whole[: row + 1], atol=1e-12)


def test_an_answer_repeated_for_a_second_skill_does_not_predict_itself(log):
    model, rows = fit_bkt(log), [(0, 0, 1, 1, 5), (0, 1, 4, 1, 9), (0, 2, 4, 1, 9)]
    flipped = [rows[0], (0, 1, 4, 0, 9), (0, 2, 4, 0, 9)]
    np.testing.assert_array_equal(model.predict(rows), model.predict(flipped))


def test_predictions_follow_the_rows_however_they_are_ordered(model, log):
    shuffled = log.sample(frac=1, random_state=0)
    np.testing.assert_allclose(model.predict(shuffled), model.predict(log)[shuffled.index], atol=1e-12)
    one = log[log.user_id == 4]
    np.testing.assert_allclose(model.predict(one), model.predict(log)[one.index], atol=1e-12)


@pytest.mark.parametrize("plain", [True, False])
def test_unscored_rows_are_predicted_but_change_nothing(log, plain):
    holed = log.assign(correct=log.correct.mask(log.index % 7 == 0))
    model, scored = fit_bkt(holed, plain=plain), holed.dropna()
    predictions = model.predict(holed)
    assert len(predictions) == len(log) and np.isfinite(predictions).all()
    np.testing.assert_allclose(
        predictions[scored.index], fit_bkt(scored, plain=plain).predict(scored), atol=1e-9
    )


@pytest.mark.parametrize("lacking", [["item_id"], ["timestamp"], ["item_id", "timestamp"]])
def test_a_log_may_lack_items_or_times_in_fitting_or_after(log, lacking):
    bare = log.drop(columns=lacking)
    for model in (fit_bkt(bare), fit_bkt(log)):
        for report in (evaluate(model, bare), evaluate(model, log)):
            assert report.auc > 0.7 and report.predicted == pytest.approx(report.observed, abs=0.03)


def test_contexts_of_labels_numbers_and_time_of_day(log):
    random = np.random.default_rng(1)
    log = log.assign(mood=random.choice(["calm", "bored"], len(log)), noise=random.random(len(log)))
    log.loc[(log.mood == "bored") & (log.noise > 0.5), "correct"] = 0
    model = fit_bkt(log, context=["mood", "noise", "time_of_day"])
    assert evaluate(model, log).auc > evaluate(fit_bkt(log), log).auc + 0.05
    calm, bored, unseen = (model.predict(log.assign(mood=mood)).mean() for mood in ("calm", "bored", "new"))
    assert calm > unseen > bored
    assert BktModel.from_dict(model.to_dict()) == model
    with pytest.raises(InputError, match='no "mood" column'):
        model.predict(log.drop(columns="mood"))
    with pytest.raises(InputError, match="what the model predicts"):
        fit_bkt(log, context="correct")


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("answers", [[1], [0], [1] * 3000, [0] * 3000, [1] * 3000 + [0] * 3000])
def test_extreme_logs_give_neither_nan_nor_certainty(answers, plain):
    log = [("a", "s", correct) for correct in answers]
    model = fit_bkt(log, plain=plain)
    predictions = model.predict([*log, ("a", "new", None)])
    assert model.converged and np.isfinite(model.log_likelihood)
    assert ((predictions > 0) & (predictions < 1)).all()
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("plain", [True, False])
def test_fits_are_deterministic_report_progress_and_admit_stopping_early(log, plain, file):
    steps = []
    model = fit_bkt(log, plain=plain, progress=lambda step, value: steps.append(step))
    assert model.converged and steps == list(range(1, len(steps) + 1)) and steps
    assert fit_bkt(file("log.csv", log.to_csv()), plain=plain) == model
    stopped = fit_bkt(log, plain=plain, max_iterations=2)
    assert not stopped.converged
    assert [finding.code for finding in stopped.trace(log).findings] == ["not-converged"]
    with pytest.raises(InputError, match="nothing to fit"):
        fit_bkt(log.assign(correct=None), plain=plain)


@pytest.mark.parametrize("bad", [{"context": 5}, {"progress": 3}, {"max_iterations": 0}])
def test_bad_options_are_refused(bad, log):
    with pytest.raises(InputError):
        fit_bkt(log, **bad)


def test_a_saved_model_comes_back_whole(model, log, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert loaded == model and json.loads(json.dumps(model.to_dict())) == model.to_dict()
    np.testing.assert_array_equal(loaded.predict(log), model.predict(log))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2.*Upgrade"),
        ('"bkt"', '"dkt"', "'dkt'.*bkt, dina, irt"),
        ("skillglue-model", "other", "not a skillglue model"),
        ("true", "", "damaged"),
        ('"prior": 0.25', '"prior": NaN', "damaged: NaN"),
        ('"prior": 0.25', '"prior": 7', "damaged: prior is 7"),
        ('"prior": 0.25,', "", "damaged: 'prior' is missing"),
        ('"skills": {}', '"skills": []', "damaged"),
        ('"ease": 0.0', '"ease": "x"', "damaged"),
        ("0.5,", "0.6,", "damaged: pace_shares"),
    ],
)
def test_a_newer_or_damaged_model_file_is_refused(old, new, message, tmp_path):
    BktModel().save(path := tmp_path / "model.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"model.json.*{message}"):
        load_model(path)


def test_evaluation_by_group_against_direct_sums(log):
    log = log.assign(school=np.where(log.user_id % 2, "odd", "even")).head(600)
    log.loc[log.school == "odd", "correct"] = 0.0
    log.loc[0, "correct"] = np.nan
    model = BktModel(replace(TRUE, forgetting=0))
    report = evaluate(model, log, by="school")
    predicted, right = model.predict(log)[1:], log.correct.to_numpy()[1:]
    pairs = np.sign(predicted[right == 1][:, None] - predicted[right == 0])
    assert report.auc == pytest.approx((pairs.mean() + 1) / 2)
    assert report.rmse == pytest.approx(np.sqrt(((predicted - right) ** 2).mean()))
    assert sum(each.answers for each in report.calibration) == report.answers == 599
    assert all(each.low <= each.predicted <= each.high for each in report.calibration)
    odd = report.groups["odd"]
    assert odd.auc is None and odd.observed == 0 and odd.calibration_error == pytest.approx(odd.predicted)
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()


def test_memphis_held_out(data):
    expected = json.loads((data / "expected/learners.json").read_text())["tracing"]
    log = pd.read_csv(data / "responses/memphis_cloze.csv.gz")
    train, test = log[log.user_id % 5 > 0], log[log.user_id % 5 == 0]
    plain, peer = fit_bkt(train, plain=True), expected["plain_bkt (PyPI mirt 1.2.0)"]
    assert plain.log_likelihood > peer["train_log_likelihood"] - 0.1
    assert evaluate(plain, test).auc == pytest.approx(peer["auc"], abs=0.001)
    report = evaluate(fit_bkt(train), test)
    assert report.auc > 0.856 and report.rmse < 0.3928 and report.calibration_error < 0.02
    assert evaluate(fit_bkt(train[train.item_id % 3 > 0]), test).auc > 0.83
