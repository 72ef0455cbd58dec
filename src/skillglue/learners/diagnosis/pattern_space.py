"""A test's ideal patterns, grouped by the responses that they lead one to expect."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skillglue.knowledge.walks import components, reach
from skillglue.learners.arrays import Flags, Floats, Indices, distinct_rows
from skillglue.learners.diagnosis.patterns import enumerate_patterns
from skillglue.learners.diagnosis.skill_order import SkillOrder
from skillglue.learners.prerequisites import subgraph_of
from skillglue.spaces import ProblemFunction, SetFamily, SkillMultiMap
from skillglue.spaces.labels import positions
from skillglue.spaces.packed import pack

MAX_PATTERNS = 100_000


@dataclass(frozen=True, eq=False)
class PatternSpace:
    """Patterns are rows, smallest first. A class is the patterns with one expected response pattern."""

    skills: tuple[str, ...]
    family: SetFamily
    patterns: Flags  # patterns by skills
    class_of: Indices  # by pattern
    solves: Flags  # classes by items

    @staticmethod
    def of(skill_map: SkillMultiMap, family: SetFamily) -> "PatternSpace":
        table = ProblemFunction(skill_map, family).to_matrix().astype(bool)
        patterns, expected = np.hsplit(table, [len(skill_map.skills)])
        first, class_of = distinct_rows(expected)
        return PatternSpace(skill_map.skills, family, patterns, class_of, expected[first])

    def by_class(self, values: Floats) -> Floats:
        """Sums over the patterns of each class."""
        sums = np.zeros((len(self.solves), *values.shape[1:]))
        np.add.at(sums, self.class_of, values)
        return sums

    def pattern(self, row: int) -> frozenset[str]:
        return frozenset(self.skills[column] for column in np.flatnonzero(self.patterns[row]))

    @cached_property
    def indistinguishable(self) -> tuple[tuple[frozenset[str], ...], ...]:
        """Each class of two or more patterns."""
        groups: dict[int, list[frozenset[str]]] = {}
        for row in np.flatnonzero(np.bincount(self.class_of)[self.class_of] > 1).tolist():
            groups.setdefault(int(self.class_of[row]), []).append(self.pattern(row))
        return tuple(map(tuple, groups.values()))

    @cached_property
    def implies(self) -> Flags:
        """Whether every pattern with the row's skill has the column's."""
        return np.asarray(self.patterns.T.astype(np.float32) @ (~self.patterns).astype(np.float32) == 0)


def ideal_space(
    skill_map: SkillMultiMap, order: SkillOrder, admit: str, max_patterns: int
) -> tuple[PatternSpace, Floats]:
    """The approximate subgraph's patterns that obey the catalog's rules, and the prior probability of each.

    The prior is that of a learner who masters each skill within reach with some chance, which is uniform on
    0 to 1. So no skill starts likelier than not. Equal weights would make a much-needed one almost sure.
    """
    from scipy.special import betaln

    skills, bit = skill_map.skills, positions(skill_map.skills)
    graph = subgraph_of(order.graph, skills, "approximate")
    fringes = enumerate_patterns(graph, admit, max_patterns)
    for rule in order.rules:
        if rule.follows in bit:
            given, follows = pack(rule.given, bit), 1 << bit[rule.follows]
            fringes = {
                mask: size for mask, size in fringes.items() if mask & given != given or mask & follows
            }
    space = PatternSpace.of(skill_map, SetFamily.from_bits(skills, fringes))
    packed = np.packbits(space.patterns, axis=1, bitorder="little")
    missed = np.array([fringes[int.from_bytes(row.tobytes(), "little")] for row in packed])
    mastered = space.patterns[:, [bit[stage[0]] for stage in components(graph)]].sum(axis=1)
    prior = np.exp(betaln(mastered + 1, missed + 1)) + 1e-300
    return space, prior / prior.sum()


def skills_involved(skill_map: SkillMultiMap) -> Flags:
    """Items by skills: whether some way to solve the item uses the skill."""
    uses = np.zeros((len(skill_map.items), len(skill_map.skills)), bool)
    for row, item in enumerate(skill_map.items):
        for competency in skill_map.competencies_for(item):
            uses[row, [skill_map.skill_position[skill] for skill in competency]] = True
    return uses


def independent_parts(skill_map: SkillMultiMap, order: SkillOrder) -> list[SkillMultiMap]:
    """Groups of skills that share no item, prerequisite or rule. Each has its own, few, patterns."""
    uses = {item: sorted(frozenset().union(*skill_map.competencies_for(item))) for item in skill_map.items}
    joined: list[Sequence[str]] = [*uses.values(), *((*rule.given, rule.follows) for rule in order.rules)]
    joined += (
        (s, *before) for s, before in subgraph_of(order.graph, skill_map.skills, "approximate").items()
    )
    links: dict[str, list[str]] = {skill: [] for skill in skill_map.skills}
    for group in joined:
        for skill in group[1:]:
            links[skill].append(group[0])
            links[group[0]].append(skill)
    part_of: dict[str, str] = {}
    parts: dict[str, tuple[list[str], list[str]]] = {}
    for skill in skill_map.skills:
        if skill not in part_of:
            part_of.update(dict.fromkeys(reach(links, [skill]), skill))
        parts.setdefault(part_of[skill], ([], []))[1].append(skill)
    for item, skills in uses.items():
        if skills:
            parts[part_of[skills[0]]][0].append(item)
    return [
        SkillMultiMap(items, skills, {item: skill_map.competencies_for(item) for item in items})
        for items, skills in parts.values()
    ]
