"""Every answer is compared with the definition, worked by brute force on frozensets."""

import csv
import random
import subprocess
import sys
from itertools import combinations, product

import numpy as np
import pytest

from skillglue.model import InputError, LimitError
from skillglue.spaces import (
    CompetenceModel,
    KnowledgeStructure,
    ProblemFunction,
    SetFamily,
    SkillMap,
    SkillMultiMap,
    compatible_competencies,
    minimal_competencies,
)

EMPTY = frozenset()


def powerset(labels):
    return [frozenset(c) for n in range(len(labels) + 1) for c in combinations(sorted(labels), n)]


def ordered(sets):
    return sorted(set(sets), key=lambda s: (len(s), sorted(s)))


def minima(sets):
    sets = set(sets)
    return ordered(s for s in sets if not any(other < s for other in sets))


def solved(mapping, state):
    return frozenset(item for item, ways in mapping.items() if any(way <= state for way in ways))


def names(prefix, count, rng):
    return rng.sample([f"{prefix}{n}" for n in range(count)], count)


def some(labels, rng, most=None):
    return frozenset(rng.sample(labels, rng.randint(0, min(len(labels), most or len(labels)))))


def random_map(rng, skill_count, item_count):
    skills, items = names("s", skill_count, rng), names("q", item_count, rng)
    mapping = {
        q: [some(skills, rng, 4) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 4]))] for q in sorted(items)
    }
    return SkillMultiMap(items, skills, mapping), mapping


def indicator(sets, columns):
    return [[int(label in members) for label in columns] for members in sets]


@pytest.mark.parametrize("width", [0, 1, 5, 12, 63, 64, 65, 130, 700])
def test_a_family_is_its_distinct_sets_in_order(width):
    rng = random.Random(width)
    domain = names("x", width, rng)
    sets = [some(domain, rng, rng.choice([3, None])) for _ in range(150)]
    masks = [sum(1 << domain.index(label) for label in members) for members in sets]
    for family in SetFamily(domain, sets), SetFamily.from_bits(domain, masks):
        assert list(family) == ordered(sets)
        assert (len(family), family.sets, family.domain) == (len(set(sets)), set(sets), tuple(domain))
        assert family.to_matrix().tolist() == indicator(ordered(sets), domain)
        assert all((probe in family) == (probe in sets) for probe in [*sets, *(s ^ {"x0"} for s in sets)])
        assert len({family, SetFamily(domain[::-1], sets[::-1])}) == 1
        assert family != SetFamily([*domain, "more"], sets)
        assert list(family.minimal()) == minima(sets)
    nonempty = [members for members in sets if members]
    assert list(SetFamily(domain, nonempty).minimal()) == minima(nonempty)


def test_only_a_set_of_labels_can_be_a_member():
    family = SetFamily(["a", "b"], [{"a"}])
    assert ["a"] in family
    assert not any(probe in family for probe in ["a", 1, None, [["a"]], {"c"}])
    assert family != SetFamily(["a", "b"], [{"b"}])


def test_a_sparse_family_over_a_wide_domain():
    domain = [f"c{n}" for n in range(20_000)]
    singles = [frozenset([label]) for label in domain[2:]]
    family = SetFamily(domain, [*singles, {"c0", "c1"}, {"c0", "c2"}])
    assert family.minimal() == SetFamily(domain, [*singles, {"c0", "c1"}])
    assert {"c2", "c0"} in family


def test_only_the_structure_constructor_adds_endpoints():
    structure = KnowledgeStructure(["a", "b"], [{"b"}])
    assert structure.states == {EMPTY, frozenset("b"), frozenset("ab")}
    assert SetFamily(["a", "b"], structure).to_knowledge_structure() == structure
    for domain, sets, cause in (["a"], [["a"]], "empty set"), (["a"], [[]], "whole"), ([], [[]], "nonempty"):
        with pytest.raises(InputError, match=cause):
            SetFamily(domain, sets).to_knowledge_structure()


SHAPES = [
    (0, 2, 3),
    (3, 0, 4),
    (4, 4, 0),
    (5, 4, 40),
    (8, 64, 64),
    (64, 65, 65),
    (70, 130, 200),
    (300, 9, 30),
]


@pytest.mark.parametrize(("skill_count", "item_count", "row_count"), SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_rows_image_classes_and_inverse(seed, skill_count, item_count, row_count):
    rng = random.Random(seed)
    skill_map, mapping = random_map(rng, skill_count, item_count)
    columns, ids = names("s", skill_count, rng), names("u", row_count, rng)
    states = rng.choices([some(columns, rng) for _ in range(row_count)], k=row_count)
    outcomes = [solved(mapping, state) for state in states]
    problem = ProblemFunction(skill_map, states, skills=columns, competence_ids=ids)

    table = problem.to_matrix()
    assert table[:, :skill_count].tolist() == indicator(states, columns)
    assert table[:, skill_count:].tolist() == indicator(outcomes, skill_map.items)
    assert (problem.competence_states, problem.performance_states) == (tuple(states), tuple(outcomes))
    assert problem.item_counts == tuple(map(len, outcomes))
    assert list(map(skill_map.problem_function, states)) == outcomes
    assert problem.image == SetFamily(skill_map.items, outcomes)
    assert SetFamily(skill_map.items, outcomes) == problem.image
    assert problem.image.to_matrix().tolist() == indicator(ordered(outcomes), skill_map.items)
    assert problem.competence_family.to_matrix().tolist() == indicator(ordered(states), columns)
    assert [(c.performance_state, c.row_indices) for c in problem.equivalence_classes] == [
        (k, tuple(row for row in range(row_count) if outcomes[row] == k)) for k in dict.fromkeys(outcomes)
    ]

    requests = [*outcomes[:8], EMPTY, EMPTY, *(some(skill_map.items, rng, 3) for _ in range(8))]
    for exact in True, False:
        report = problem.inverse(requests, exact=exact)
        for wanted, row in zip(requests, report.rows, strict=True):
            matches = [at for at, k in enumerate(outcomes) if (wanted == k if exact else wanted <= k)]
            assert (row.performance_state, row.row_indices) == (wanted, tuple(matches))
            assert row.competence_ids == tuple(ids[at] for at in matches)
            assert row.competence_states == tuple(states[at] for at in matches)
            assert row.minimal_states == tuple(minima(row.competence_states))
        assert report.compatible_family.sets == {s for row in report.rows for s in row.competence_states}
        assert report.minimal_family.sets == {s for row in report.rows for s in row.minimal_states}


def test_unordered_and_omitted_families_go_by_cardinality_then_labels():
    rng = random.Random(4)
    skill_map, _ = random_map(rng, 11, 3)
    everything = powerset(skill_map.skills)
    assert list(ProblemFunction(skill_map).competence_states) == everything
    chosen = rng.sample(everything, 90)
    for given in set(chosen), frozenset(chosen), SetFamily(skill_map.skills[::-1], chosen):
        assert list(ProblemFunction(skill_map, given).competence_states) == ordered(chosen)
    problem = ProblemFunction(skill_map, iter(chosen))
    assert list(problem.competence_states) == chosen
    assert problem.competence_ids[:2] == ("C1", "C2")
    assert [row.performance_state for row in problem.inverse().rows] == powerset(skill_map.items)
    assert problem.inverse([]).rows == ()
    assert [row.performance_id for row in problem.inverse([[], []], performance_ids=["z", "a"]).rows] == [
        "z",
        "a",
    ]


def test_a_label_can_be_both_a_skill_and_an_item():
    problem = ProblemFunction(SkillMap(["7", "3"], ["3", "7"], {"7": ["3"], "3": ["3", "7"]}), [["3", "3"]])
    assert problem.to_matrix().tolist() == [[1, 0, 1, 0]]
    assert problem.items_of(0) == ("7",)


@pytest.mark.parametrize(("skill_count", "item_count", "row_count"), [(16, 60, None), (300, 20_000, 200)])
def test_tables_of_many_batches_equal_a_matrix_product(skill_count, item_count, row_count):
    rng = random.Random(5)
    skills, items = names("s", skill_count, rng), names("q", item_count, rng)
    mapping = {item: some(skills, rng, 4) for item in items}
    states = row_count and [some(skills, rng) for _ in range(row_count)]
    problem = ProblemFunction(SkillMap(items, skills, mapping), states)
    held, performance = np.hsplit(problem.to_matrix(), [skill_count])
    needs = np.zeros((skill_count, item_count), np.float32)
    for column, item in enumerate(items):
        needs[[skills.index(skill) for skill in mapping[item]], column] = 1
    assert np.array_equal(performance, (1 - held) @ needs == 0)
    assert len({row.tobytes() for row in held}) == (len(set(states)) if states else 2**skill_count)
    assert len(problem.image) == len({row.tobytes() for row in performance})


@pytest.mark.parametrize("name", ["probability_conjunctive", "probability_alternatives"])
def test_published_tables_match_pks(data, name):
    header, *rows = csv.reader((data / "spaces" / f"{name}.csv").read_text().splitlines())
    skills, mapping = header[1:], {}
    for item, *cells in rows:
        mapping.setdefault(item, []).append({s for s, cell in zip(skills, cells, strict=True) if cell == "1"})
    problem = ProblemFunction(SkillMultiMap(list(mapping), skills, mapping))
    columns, *expected = csv.reader((data / "expected" / f"{name}.states.csv").read_text().splitlines())
    assert problem.skills + problem.items == tuple(columns)
    assert sorted(problem.to_matrix().tolist()) == sorted(list(map(int, row)) for row in expected)


@pytest.mark.parametrize("seed", range(60))
def test_single_inverse_queries(seed):
    rng = random.Random(seed)
    skill_map, mapping = random_map(rng, 7, 4)
    everything = powerset(skill_map.skills)
    outcome = {state: solved(mapping, state) for state in everything}
    family = SetFamily(skill_map.skills, rng.sample(everything, 30))
    for wanted, exact, structure in product(powerset(mapping), [True, False], [None, family]):
        states = everything if structure is None else structure
        matches = [s for s in states if (wanted == outcome[s] if exact else wanted <= outcome[s])]
        assert list(compatible_competencies(skill_map, wanted, structure, exact=exact)) == matches
        assert list(minimal_competencies(skill_map, wanted, structure, exact=exact)) == minima(matches)


def eight_choices(shared=()):
    mapping = {item: [*([f"{item}{n}"] for n in range(4)), *shared] for item in "abcdefgh"}
    return SkillMultiMap(list(mapping), {s for ways in mapping.values() for [s] in ways}, mapping)


def test_minimal_unions_need_no_powerset():
    skill_map = eight_choices(shared=[["whole"]])
    found = minimal_competencies(skill_map, skill_map.items)
    assert len(found) == 4**8 + 1
    assert {"whole"} in found
    assert {f"{item}2" for item in "abcdefgh"} in found


def test_minimal_unions_of_very_many_alternatives():
    chain = [f"c{n}" for n in range(20_000)]
    mapping = {"low": [[c] for c in chain], "high": [[c] for c in chain[50:]], "x": [["x"]], "no": [["c99"]]}
    skill_map = SkillMultiMap(list(mapping), [*chain, "x"], mapping)
    assert minimal_competencies(skill_map, ["low", "high"]).sets == {
        frozenset([c]) for c in chain[50:] if c != "c99"
    }
    assert minimal_competencies(skill_map, ["high", "x"], exact=False).sets == {
        frozenset([c, "x"]) for c in chain[50:]
    }


@pytest.mark.parametrize("seed", range(25))
def test_fringes(seed):
    rng = random.Random(seed)
    skill_map, mapping = random_map(rng, 6, 5)
    everything = powerset(skill_map.skills)
    for structure in None, rng.sample(everything, 25):
        model, states = CompetenceModel(skill_map, structure), structure or everything
        for state in rng.sample(states, 10):
            assert model.performance(state) == solved(mapping, state)
            for side, comparable in ("inner", state.__gt__), ("outer", state.__lt__):
                steps = [state ^ other for other in states if comparable(other)]
                changes = [step for step in steps if solved(mapping, state ^ step) != solved(mapping, state)]
                for kind, sets in ("", steps), ("effective_", changes):
                    singles = {min(step) for step in sets if len(step) == 1}
                    assert getattr(model, f"{kind}{side}_fringe")(state) == singles
                assert list(getattr(model, f"collective_{side}_fringe")(state)) == minima(changes)


def test_a_q_matrix_makes_a_skill_map():
    skill_map = SkillMap.from_matrix(["p", "q"], ["x", "y"], np.array([[0, 1], [0, 0]]))
    assert [skill_map.skills_for(item) for item in "pq"] == [{"y"}, EMPTY]


SMALL = SkillMap(["p", "q"], ["x", "y"], {"p": {"x"}, "q": {"x", "y"}})
PAIRS = SkillMultiMap(["p"], list("abcdef"), {"p": [set("ab"), set("cd"), set("ef")]})


@pytest.mark.parametrize(
    ("call", "needed"),
    [
        (lambda n: ProblemFunction(SMALL, max_states=n), 4),
        (lambda n: ProblemFunction(SMALL, []).inverse(max_states=n).rows, 4),
        (lambda n: compatible_competencies(SMALL, [], exact=False, max_states=n), 4),
        (lambda n: minimal_competencies(eight_choices(), list("abc"), max_states=n), 64),
        (lambda n: minimal_competencies(eight_choices([["z"]]), list("abc"), exact=False, max_states=n), 65),
        (lambda n: CompetenceModel(PAIRS).collective_inner_fringe(PAIRS.skills, max_states=n), 8),
    ],
)
def test_a_limit_gives_everything_or_raises(call, needed):
    assert len(call(needed)) == needed
    for limit in needed - 1, 1:
        with pytest.raises(LimitError, match="max_states"):
            call(limit)


def test_the_default_limit_bounds_powersets_but_not_given_states():
    skills = [f"s{n}" for n in range(17)]
    skill_map = SkillMap([], skills, {})
    with pytest.raises(LimitError, match="max_states=100,000"):
        ProblemFunction(skill_map)
    assert len(ProblemFunction(skill_map, [[], skills], max_states=1)) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SetFamily("ab", []), "domain must be a list"),
        (lambda: SetFamily(["a", "a"], []), "'a' more than once"),
        (lambda: SetFamily(["a"], ["a"]), r"sets\[0\] must be a list"),
        (lambda: SetFamily(["a"], [[], ["b"]]), r"sets\[1\] holds \['b'\]"),
        (lambda: SetFamily(["a"], [[["a"]]]), "not a string"),
        (lambda: SetFamily.from_bits(["a"], [2]), "outside the domain"),
        (lambda: SetFamily.from_bits(["a"], [-1]), "outside the domain"),
        (lambda: SetFamily.from_bits(["a"], [0.5]), "whole number"),
        (lambda: SkillMap([42], [], {42: []}), "42, which is not a string"),
        (lambda: SkillMap(["p"], [], {}), r"no entry for \['p'\]"),
        (lambda: SkillMap([], [], {"p": []}), r"mapping holds \['p'\]"),
        (lambda: SkillMap(["p"], [], [[]]), "Give a dict"),
        (lambda: SkillMap(["p", "q"], ["x"], {"p": [], "q": ["y"]}), r"item 'q' holds \['y'\]"),
        (lambda: SkillMultiMap(["p", "q"], ["x"], {"p": [], "q": {"x"}}), "item 'q' must be a list"),
        (lambda: SkillMultiMap(["p", "q"], ["x"], {"p": [], "q": None}), "item 'q' must be a list"),
        (lambda: SkillMap.from_matrix(["p"], ["x"], [[2]]), "row of item 'p'"),
        (lambda: SkillMap.from_matrix(["p"], ["x"], []), "0 rows for 1"),
        (lambda: SMALL.skills_for("r"), "no item 'r'"),
        (lambda: ProblemFunction({}), "Give a SkillMap"),
        (lambda: ProblemFunction(SMALL, skills=["x"]), "differ on 'y'"),
        (lambda: ProblemFunction(SMALL, [{"x": 0}]), "is a mapping"),
        (lambda: ProblemFunction(SMALL, {"ann": {"x"}}), "keys as their ids"),
        (lambda: ProblemFunction(SMALL, SetFamily(["z"], [])), r"holds \['z'\]"),
        (lambda: ProblemFunction(SMALL, [[]], competence_ids=[]), "0 ids for 1"),
        (lambda: ProblemFunction(SMALL, [[], []], competence_ids=["u", "u"]), "more than once"),
        (lambda: ProblemFunction(SMALL, max_states=0), "1 or more"),
        (lambda: ProblemFunction(SMALL).items_of(4), "no row 4"),
        (lambda: ProblemFunction(SMALL).inverse([["x"]]), r"performance_states\[0\]"),
        (lambda: minimal_competencies(SMALL, "p"), "must be a list"),
        (lambda: CompetenceModel(SMALL, [[]]).outer_fringe(["x"]), "not in the competence structure"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_families_and_minimal_competencies_do_not_import_numpy():
    program = """
import sys
from skillglue.spaces import SkillMultiMap, minimal_competencies
found = minimal_competencies(SkillMultiMap(["p"], ["x", "y"], {"p": [["x"], ["x", "y"]]}), ["p"])
assert list(found.minimal()) == [{"x"}] and "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
