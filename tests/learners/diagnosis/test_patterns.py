import itertools
import random

import networkx as nx
import pytest

from skillglue import InputError, LimitError
from skillglue.learners import ideal_patterns, prerequisite_subgraph

PAPER = [
    *itertools.pairwise(["lines", "angle", "triangle", "base", "area"]),
    *itertools.pairwise(["lines", "perpendicular", "height"]),
    *itertools.pairwise(["triangle", "height", "area"]),
]
TESTED = ["lines", "triangle", "height", "area"]


def subsets(names):
    return (frozenset(c) for size in range(len(names) + 1) for c in itertools.combinations(names, size))


def random_graph(seed, acyclic):
    rng = random.Random(seed)
    names = rng.sample("abcdefgh", rng.randint(1, 8))
    pairs = itertools.combinations(names, 2) if acyclic else itertools.product(names, repeat=2)
    edges = [pair for pair in pairs if rng.random() < (0.3 if acyclic else 0.15)]
    return names, edges, rng.sample(names, rng.randint(1, len(names)))


@pytest.mark.parametrize(
    ("subgraph", "admit", "count"),
    [("approximate", "all", 5), ("induced", "all", 8), ("preserving", "all", 12), ("approximate", "any", 8)],
)
def test_the_papers_counts(subgraph, admit, count):
    assert len(ideal_patterns(PAPER, TESTED, subgraph, admit=admit)) == count


def test_the_papers_subgraph_has_its_three_virtual_edges():
    assert {after: set(before) for after, before in prerequisite_subgraph(PAPER, TESTED).items()} == {
        "lines": set(),
        "triangle": {"lines"},
        "height": {"lines", "triangle"},
        "area": {"triangle", "height"},
    }
    assert list(ideal_patterns(PAPER, TESTED)) == [frozenset(TESTED[:size]) for size in range(5)]


@pytest.mark.parametrize("acyclic", [True, False])
def test_approximate_patterns_are_the_full_graphs_restricted_to_the_tested(acyclic):
    for seed in range(300):
        names, edges, tested = random_graph(seed, acyclic)
        full = {s for s in subsets(names) if all(a in s for a, b in edges if b in s)}
        restricted = {s & set(tested) for s in full}
        assert set(ideal_patterns(edges, tested)) == restricted, seed
        assert {s & set(tested) for s in ideal_patterns(edges, tested, "preserving")} == restricted, seed
        assert set(ideal_patterns(edges, tested, "induced")) >= restricted, seed


def test_any_gives_the_unions_of_initial_paths():
    for seed in range(200):
        names, edges, _ = random_graph(seed, acyclic=True)
        graph = nx.DiGraph(edges)
        graph.add_nodes_from(names)
        roots = {name for name in names if not graph.in_degree(name)}
        expected = {
            s
            for s in subsets(names)
            if s == (s & roots).union(*(nx.descendants(graph.subgraph(s), r) for r in s & roots))
        }
        assert set(ideal_patterns(edges, names, admit="any")) == expected, seed


def test_a_long_chain_needs_no_powerset():
    names = [f"s{index}" for index in range(3000)]
    assert len(ideal_patterns(itertools.pairwise(names), names)) == 3001
    assert len(ideal_patterns(itertools.pairwise(names), [names[-1], names[0]])) == 3


def test_the_limit_is_exact_and_names_its_argument():
    assert len(ideal_patterns([], list("abc"), max_patterns=8)) == 8
    with pytest.raises(LimitError, match="max_patterns=7"):
        ideal_patterns([], list("abc"), max_patterns=7)
    with pytest.raises(LimitError, match="max_patterns"):
        ideal_patterns([], list(map(str, range(200))), max_patterns=1000)


def test_prerequisites_come_from_a_table(data):
    path = data / "prerequisites" / "common-core.csv"
    first, later = "CCSS.Math.Content.K.CC.A.1", "CCSS.Math.Content.5.NBT.A.1"
    assert list(ideal_patterns(path, [later, first])) == [set(), {first}, {first, later}]


@pytest.mark.parametrize(
    "arguments",
    [
        (["ab"], ["a"]),
        ([("a", "b", "c")], ["a"]),
        ({"a": "b"}, ["a"]),
        ([], "abc"),
        ([], ["a"], "best"),
        (3, []),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        ideal_patterns(*arguments)
