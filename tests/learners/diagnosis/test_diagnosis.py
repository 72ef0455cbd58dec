import itertools
import json
import math

import numpy as np
import pytest

import skillglue
from skillglue import InputError
from skillglue.learners import SkillStatus, diagnose, fit_dina, ideal_patterns
from skillglue.learners.diagnosis.rule_space import points
from skillglue.learners.irt.ability import Items

PAPER = [
    *itertools.pairwise(["lines", "angle", "triangle", "base", "area"]),
    *itertools.pairwise(["lines", "perpendicular", "height"]),
    *itertools.pairwise(["triangle", "height", "area"]),
]
TESTED = ["lines", "triangle", "height", "area"]
METHODS = ["posterior", "rule-space"]


def items_on(skills, each=4):
    return {f"{skill} {n}": [skill] for skill in skills for n in range(each)}


def answers_of(q_matrix, *known):
    return {item: int(set(needs) <= set(known)) for item, needs in q_matrix.items()}


def statuses(learner):
    return {skill: estimate.status for skill, estimate in learner.skills.items()}


def codes(diagnosis):
    return [finding.code for finding in diagnosis.findings]


@pytest.fixture(scope="module")
def geometry():
    q_matrix = items_on(TESTED)
    sheet = {str(size): answers_of(q_matrix, *TESTED[:size]) for size in range(5)}
    return diagnose(sheet | {"absent": dict.fromkeys(q_matrix)}, q_matrix, PAPER)


def test_ideal_answers_give_their_pattern(geometry):
    for size in range(5):
        learner = geometry.learners[str(size)]
        assert learner.knows == learner.pattern == tuple(TESTED[:size])
        assert list(statuses(learner).values()) == [SkillStatus.KNOWN] * size + [SkillStatus.NOT_KNOWN] * (
            4 - size
        )
        assert learner.next_steps == tuple(TESTED[size : size + 1])
    assert set(statuses(geometry.learners["absent"]).values()) == {SkillStatus.UNDETERMINED}
    assert geometry.converged and not geometry.findings and not geometry.indistinguishable


def test_the_path_runs_on_the_full_graph(geometry):
    learner = geometry.learners["2"]
    assert learner.presumed == ("angle",)
    assert learner.path == (
        ("perpendicular", "untested"),
        ("height", "not_known"),
        ("base", "untested"),
        ("area", "not_known"),
    )
    everything = [step.skill for step in geometry.learners["0"].path]
    assert all(everything.index(before) < everything.index(after) for before, after in PAPER)
    assert not geometry.learners["4"].path


def test_entry_knowledge_shortens_paths_but_overrules_no_answer():
    q_matrix = items_on(TESTED)
    result = diagnose(
        {"u": answers_of(q_matrix, "lines")}, q_matrix, PAPER, knows=["base", "angle", "height"]
    )
    assert [step.skill for step in result.learners["u"].path] == [
        "triangle",
        "perpendicular",
        "height",
        "area",
    ]


def test_evidence_and_json(geometry):
    assert set(geometry.evidence("2", "lines")) == {(f"{s} {n}", True) for s in TESTED[:2] for n in range(4)}
    assert set(geometry.evidence("2", "area")) == {(f"{s} {n}", False) for s in TESTED[2:] for n in range(4)}
    assert geometry.evidence("absent", "area") == ()
    content = geometry.to_dict()
    assert json.loads(json.dumps(content, allow_nan=False)) == content
    assert content["learners"][2]["skills"]["height"]["wrong"] == [f"height {n}" for n in range(4)]


def test_the_posterior_is_bayes_rule():
    q_matrix, answers = (
        {"p": ["a"], "q": ["a", "b"], "r": ["c"], "s": ["b"]},
        {"p": 1, "q": 0, "r": 1, "s": None},
    )
    pairs, weights = [("a", "c")], {}
    for pattern in ideal_patterns(pairs, ["a", "b", "c"]):
        missed = len({"a", "b"} - pattern) + ("a" in pattern and "c" not in pattern)
        weights[pattern] = math.factorial(len(pattern)) * math.factorial(missed)
        weights[pattern] /= math.factorial(len(pattern) + missed + 1)
        for item in "pqr":
            chance = 0.85 if pattern >= set(q_matrix[item]) else 0.25
            weights[pattern] *= chance if answers[item] else 1 - chance
    learner = diagnose({"u": answers}, q_matrix, pairs, slip=0.15, guess=0.25).learners["u"]
    for skill in "abc":
        share = sum(w for pattern, w in weights.items() if skill in pattern) / sum(weights.values())
        assert learner.skills[skill].probability == pytest.approx(share)
    assert set(learner.pattern) == max(weights, key=weights.get)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("others", [0, 1])
def test_every_answer_wrong_is_no_knowledge_even_of_a_much_needed_skill(method, others):
    leaves = [f"leaf{n}" for n in range(9)]
    q_matrix = items_on(["root", *leaves], each=1)
    answers = np.vstack([np.zeros(10), np.full((200, 10), others)])
    learner = diagnose(answers, q_matrix, [("root", leaf) for leaf in leaves], method=method).learners["1"]
    assert learner.knows == learner.pattern == learner.presumed == ()
    assert max(estimate.probability for estimate in learner.skills.values()) < 0.5


def test_a_skill_that_no_answer_bears_on_is_undetermined():
    leaves = [f"leaf{n}" for n in range(30)]
    q_matrix = items_on(leaves) | {"skipped": ["last"]}
    pairs = list(itertools.pairwise([*leaves, "last"]))
    learner = diagnose({"u": answers_of(q_matrix, *leaves) | {"skipped": None}}, q_matrix, pairs).learners[
        "u"
    ]
    assert learner.skills["last"].probability > 0.95
    assert learner.knows == tuple(leaves) and learner.path == (("last", "undetermined"),)


def test_patterns_that_the_test_cannot_tell_apart():
    q_matrix = items_on("a") | {f"both {n}": ["a", "b"] for n in range(4)}
    result = diagnose({"u": answers_of(q_matrix, "b")}, q_matrix)
    assert result.indistinguishable == ((frozenset(), frozenset("b")),)
    assert statuses(result.learners["u"]) == {"a": SkillStatus.NOT_KNOWN, "b": SkillStatus.UNDETERMINED}


def test_one_right_answer_proves_nothing_and_a_thousand_are_no_certainty():
    assert diagnose([[1]], [[1]]).learners["1"].knows == ()
    assert 0.999 < diagnose([[1] * 1000], [[1]] * 1000).learners["1"].skills["0"].probability < 1


def test_a_right_answer_never_lowers_its_skills(data):
    files = data / "responses" / "fraction_responses.csv", data / "responses" / "fraction_qmatrix.csv"
    model, rng = fit_dina(*files), np.random.default_rng(0)
    for index, item in enumerate(model.items):
        rows = np.tile(rng.integers(2, size=20).astype(float), (3, 1))
        rows[:, index] = 0, np.nan, 1
        learners = diagnose(rows, model=model).learners.values()
        for skill in model.q_matrix.competencies_for(item)[0]:
            wrong, missing, right = (learner.skills[skill].probability for learner in learners)
            assert wrong <= missing <= right


def test_many_unrelated_skills_are_diagnosed_apart():
    skills = [f"s{n}" for n in range(60)]
    q_matrix = items_on(skills)
    assert diagnose({"u": answers_of(q_matrix, *skills[::2])}, q_matrix).learners["u"].knows == tuple(
        skills[::2]
    )


def test_a_log_is_its_own_q_matrix():
    log = [{"user_id": "u", "skill_id": skill, "correct": skill == "a"} for skill in "ab" * 4]
    assert statuses(diagnose(log).learners["u"]) == {"a": SkillStatus.KNOWN, "b": SkillStatus.NOT_KNOWN}


def test_a_cycle_is_named_and_learned_together():
    q_matrix = items_on("abc")
    result = diagnose({"u": answers_of(q_matrix)}, q_matrix, [("a", "x"), ("x", "b"), ("b", "a"), ("b", "c")])
    assert codes(result) == ["prerequisite-cycle"]
    assert all(f'"{skill}"' in result.findings[0].message for skill in "abx")
    assert set(result.learners["u"].next_steps) == {"a", "b"} and result.learners["u"].path[-1].skill == "c"


def test_any_admits_a_skill_by_one_prerequisite():
    q_matrix, pairs = items_on("abc", each=6), [("a", "c"), ("b", "c"), ("x", "c")]
    sheet = {"u": answers_of(q_matrix, "a", "c")}
    learner = diagnose(sheet, q_matrix, pairs, admit="any").learners["u"]
    assert (learner.knows, learner.presumed, learner.goals) == (("a", "c"), (), ("b",))
    assert not learner.conflicts
    assert diagnose(sheet, q_matrix, pairs).learners["u"].conflicts == (("c", "b", False),)


def test_a_misspelled_prerequisite_is_reported():
    assert codes(diagnose([[1, 0]], {"p": "add", "q": "carry"}, [("Add", "carry")])) == [
        "prerequisite-unmatched"
    ]


@pytest.mark.parametrize(("method", "least"), [("posterior", 0.9), ("rule-space", 0.85)])
def test_a_small_class_needs_no_calibration(method, least):
    rng, q_matrix = np.random.default_rng(0), items_on(TESTED, each=5)
    truth = np.arange(4) < rng.integers(5, size=(30, 1))
    answers = (rng.random((30, 20)) < np.where(truth.repeat(5, axis=1), 0.88, 0.22)).astype(float)
    answers[rng.random(answers.shape) < 0.05] = np.nan
    learners = diagnose(answers, q_matrix, PAPER, method=method).learners.values()
    assert np.mean([[skill in learner.pattern for skill in TESTED] for learner in learners] == truth) > least
    known = np.array([[skill in learner.knows for skill in TESTED] for learner in learners])
    assert known.sum() > truth.sum() / 2 and truth[known].mean() >= 0.95
    assert all((learner.point is not None) == (method == "rule-space") for learner in learners)


def test_the_rule_spaces_covariance_by_simulation():
    rng = np.random.default_rng(0)
    slopes, difficulties = rng.uniform(0.8, 1.6, 100), rng.normal(size=100)
    items, chance = (
        Items(slopes[:, None], -slopes * difficulties),
        1 / (1 + np.exp(-slopes * (0.5 - difficulties))),
    )
    cloud = points(items, (rng.random((5000, 100)) < chance).astype(np.int8))
    information = slopes**2 @ (chance * (1 - chance))
    assert np.cov(cloud.theta * information**0.5, cloud.zeta) == pytest.approx(np.eye(2), abs=0.08)
    usual, reversed_ = points(items, np.array([difficulties < 0, difficulties > 0], np.int8)).zeta
    assert usual < -2 and reversed_ > 2


@pytest.mark.parametrize(
    "options",
    [
        {"method": "best"},
        {"threshold": 1},
        {"slip": 0},
        {"slip": 0.6, "guess": 0.6},
        {"guess": {"other": 0.2}},
        {"guess": "0.2"},
        {"model": "model.json"},
        {"catalog": "units.csv"},
        {"knows": "abc"},
        {"admit": "some"},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        diagnose([[1, 0]], [[1], [1]], **options)


@pytest.fixture
def numbers(file):
    classes = "id,label,parent\nN,Numbers,\nF,Fractions,N\nD,Decimals,N\nP,Parts,\n"
    return [file("classes.csv", classes)]


@pytest.mark.parametrize("admit", ["all", "any"])
@pytest.mark.parametrize(
    "pairs", [[], [("Numbers", "Fractions")], [("Numbers", "Parts"), ("Parts", "Fractions")]]
)
def test_a_subclass_never_counts_as_its_parent(numbers, pairs, admit):
    catalog = skillglue.load(*numbers)
    for tested in (["Fractions", "Decimals", "Numbers"], ["Fractions", "Decimals"]):
        q_matrix = items_on(tested, each=8)
        sheet = {"u": {item: 1 if "Numbers" not in item else None for item in q_matrix}}
        result = diagnose(sheet, q_matrix, pairs, catalog, admit=admit)
        learner = result.learners["u"]
        assert learner.knows == ("F", "D")
        assert not catalog.covers(learner.knows + learner.presumed, "Numbers")
        assert codes(result).count("prerequisite-against-hierarchy") == len(pairs)


def test_verdicts_agree_with_the_catalogs_closure(numbers, file):
    catalog = skillglue.load(*numbers, file("split.csv", "from,relation,to\nP,same,F; D\n"))
    q_matrix = items_on("NFDP")
    answers = np.random.default_rng(0).integers(2, size=(200, 4)).repeat(4, axis=1)
    learners = diagnose(answers, q_matrix, catalog=catalog).learners.values()
    assert len({learner.knows for learner in learners}) > 3
    for learner in learners:
        assert all(learner.skills[c].status != SkillStatus.NOT_KNOWN for c in catalog.closure(learner.knows))
    with pytest.raises(skillglue.UnknownNameError, match="Fractions"):
        diagnose([[1]], {"q": "Fractons"}, catalog=catalog)
