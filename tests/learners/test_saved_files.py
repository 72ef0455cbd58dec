"""Model files and answer files: old ones keep their meaning, and damaged ones give a result or an Error."""

import json
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from skillglue import Error
from skillglue.learners import BktModel, diagnose, fit_bkt, fit_irt, load_model

# Written by version 1 of the format. Never write these again: add files for a new version.
SAVED = Path(__file__).parent / "saved"
ESTIMATES = {
    "bkt-1.json": 0.552386,
    "plain-bkt-1.json": 0.366255,
    "2pl-1.json": 0.614338,
    "rasch-1.json": 0.786187,
    "dina-1.json": 0.624286,
}
LOG = [
    ("u", "a", "q0", 1, 1700000000.0),
    ("u", "a", "q2", 0, 1700000060.0),
    ("u", "a", "q0", 1, 1700090000.0),
]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    0.5,
    99,
    -99,
    1e300,
    10**400,
    "",
    "q0",
    "nan",
    "inf",
    [],
    [[]],
    {},
    {"a": 1},
]
ODD_CELLS = [
    "",
    "-1",
    "2",
    "1e999",
    "nan",
    "~~",
    "a~~",
    '"',
    "\n",
    ",",
    ";",
    "\0",
    "31/02/2024",
    "9" * 40,
    "²",
    "é",
]
FILES = [
    "user_id,skill_id,item_id,correct,timestamp\nu,a,q0,1,1700000000\nu,a~~b,q1,0,1700000060\nv,b,q1,1,1700090000\n",
    "student,skill,question,score,date,time,order_id\nu,a,q0,yes,13/02/2024,9:05 pm,2\n"
    "v,a,q1,no,2024-02-14,10:00,1\n",
    "name,q0,q1,total\nAna,1,0,1\nBo,1,,1\nCy,0,1,1\n",
]


def estimate(model):
    """A figure from the model, after checking that all its other results are finite."""
    if model.kind == "bkt":
        figure, others = model.predict(LOG)[-1], model.trace(LOG).to_dict()
    elif model.kind == "irt":
        belief = model.start(0.1).update("q0", 1).update("q1", 0)
        figure = model.ability([1, 1, 1, 0]).value
        others = [belief.to_dict(), model.ability([1] * 4, "mle").to_dict()]
    else:
        others = diagnose([[1, 1, 1, 0]], model=model).to_dict()
        figure = others["learners"][0]["skills"][model.skills[-1]]["probability"]
    json.dumps([figure, others, model.to_dict(), list(map(str, model.findings))], allow_nan=False)
    return figure


@pytest.mark.parametrize("name", ESTIMATES)
def test_a_file_from_an_earlier_version_gives_the_same_estimate(name):
    assert estimate(load_model(SAVED / name)) == pytest.approx(ESTIMATES[name], abs=1e-5)


def damage(value, rng):
    """Replace or remove one part, at any depth."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and rng.random() < 0.85:
        damage(value[key], rng)
    elif rng.random() < 0.15:
        del value[key]
    else:
        value[key] = rng.choice(ODD_VALUES)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ESTIMATES)
def test_a_damaged_model_gives_finite_results_or_an_error(name, file):
    for seed in range(120):
        content = json.loads((SAVED / name).read_text())
        damage(content["model"], random.Random(seed))
        with suppress(Error):
            estimate(load_model(file("model.json", json.dumps(content))))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", FILES, ids=["log", "dated log", "sheet"])
def test_damaged_answers_give_finite_results_or_an_error(text, file):
    for seed in range(100):
        rng, changed = random.Random(seed), text
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(changed))
            changed = changed[:start] + rng.choice(ODD_CELLS) + changed[start + rng.choice([0, 1, 2, 9]) :]
        path = file("answers.csv", changed)
        with suppress(Error):
            assert np.isfinite(fit_bkt(path, plain=seed % 4 > 0).predict(path)).all()
            json.dumps(BktModel().trace(path).to_dict(), allow_nan=False)
        with suppress(Error):
            json.dumps(diagnose(path, {"q0": "a", "q1": "b"}).to_dict(), allow_nan=False)
            json.dumps(fit_irt(path, "rasch").to_dict(), allow_nan=False)
