"""Tests whose ideal patterns are too many to list. Listing them is the oracle, where that can be done."""

import numpy as np
import pytest

import skillglue
from skillglue import LimitError
from skillglue.learners import diagnose
from skillglue.spaces import SkillMultiMap


def assert_as_listed(*arguments, max_patterns, **options):
    listed = diagnose(*arguments, slip=0.12, guess=0.25, **options)
    unlisted = diagnose(*arguments, slip=0.12, guess=0.25, max_patterns=max_patterns, **options)
    assert "patterns-not-listed" in [finding.code for finding in unlisted.findings]
    for one, other in zip(listed.learners.values(), unlisted.learners.values(), strict=True):
        expected = [estimate.probability for estimate in one.skills.values()]
        assert [estimate.probability for estimate in other.skills.values()] == pytest.approx(
            expected, abs=1e-9
        )
        assert set(other.knows) <= set(one.knows)
        assert options.get("admit") == "any" or other.path == one.path


@pytest.mark.parametrize("admit", ["all", "any"])
@pytest.mark.parametrize("seed", range(6))
def test_probabilities_equal_those_from_the_list_of_patterns(seed, admit):
    random, skills = np.random.default_rng(seed), list("abcdefghijkl")
    pairs = [tuple(random.choice(skills, 2)) for _ in range(3)] + [("a", "b"), ("b", "a")] * (seed % 2)
    needs = {f"pair {n}": [set(skills[n : n + 2])] for n in range(12)}
    needs |= {f"either {n}": [{skills[n]}, {skills[n + 2]}] for n in range(0, 10, 3)}
    needs |= {f"{skill} {n}": [{skill}] for skill in skills[::2] for n in range(3)}
    answers = random.choice([0, 1, 1, np.nan], (15, len(needs)))
    answers[0], answers[1], answers[2] = 0, 1, np.nan
    assert_as_listed(answers, SkillMultiMap(list(needs), skills, needs), pairs, admit=admit, max_patterns=128)


def test_a_catalogs_splits_hold_too(file):
    skills = list("abcdefghi")
    catalog = skillglue.load(
        file("objects.csv", "id,teaches\n" + "".join(f"on-{skill},{skill}\n" for skill in skills)),
        file("mappings.csv", "from,relation,to\na,same,b; c\n"),
    )
    assert catalog.covers(["b", "c"], "a")
    q_matrix = {f"q{n}": skills[n % 9 : n % 9 + 1 + n // 9] for n in range(18)}
    answers = np.random.default_rng(0).integers(2, size=(10, 18))
    assert_as_listed(answers, q_matrix, (), catalog, max_patterns=32)


def test_thirty_connected_skills_with_no_prerequisites():
    random = np.random.default_rng(0)
    needs = np.eye(30, dtype=bool)[np.arange(150) % 30]
    needs[np.arange(120, 150), (np.arange(30) + 1) % 30] = True
    truth = random.random((200, 30)) < random.random((200, 1))
    answers = random.random((200, 150)) < np.where(~truth @ needs.T, 0.3, 0.95)
    result = diagnose(answers, needs)
    known = np.array([[skill in one.knows for skill in result.skills] for one in result.learners.values()])
    assert result.converged and truth[known].mean() > 0.97 and known[truth].mean() > 0.7
    assert (np.mean(result.slip), np.mean(result.guess)) == pytest.approx((0.05, 0.3), abs=0.03)


def test_skills_that_are_all_tied_together_meet_the_limit():
    with pytest.raises(LimitError, match="max_patterns"):
        diagnose([[1, 0]], np.ones((2, 20)))
