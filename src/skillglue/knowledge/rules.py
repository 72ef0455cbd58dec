"""The statements in force, indexed by class number."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from skillglue.knowledge.walks import reach
from skillglue.model import Relation, Statement

# Longer lists are walked afresh each time: keeping them would square the memory of a deep chain.
MOST_COVERERS_KEPT = 256


@dataclass(frozen=True, slots=True, eq=False)
class Split:
    """Parts that together cover a whole. The whole covers them too, unless it is only under their union."""

    whole: int
    parts: tuple[int, ...]
    statement: Statement


class Cone(NamedTuple):
    """The classes and rules that can help to cover some goals."""

    classes: Sequence[int]
    down: Mapping[int, Sequence[int]]
    part_of: Mapping[int, Sequence[Split]]


class Rules:
    """An edge down says that one class alone covers another. A split adds that its parts cover the whole."""

    def __init__(self, statements: Sequence[Statement], number: Mapping[str, int]) -> None:
        self.statements = statements
        self.number = number
        down: defaultdict[int, list[int]] = defaultdict(list)
        up: defaultdict[int, list[int]] = defaultdict(list)
        self.splits_of: dict[int, list[Split]] = {}
        self.part_of: dict[int, list[Split]] = {}
        self.equivalences = 0
        same = Relation.SAME
        for statement in statements:
            subject = number[statement.subject]
            objects = statement.objects
            if len(objects) == 1:
                other = number[objects[0]]
                down[other].append(subject)
                up[subject].append(other)
                if statement.relation is same:
                    down[subject].append(other)
                    up[other].append(subject)
                    self.equivalences += 1
                continue
            split = Split(subject, tuple([number[part] for part in objects]), statement)
            self.splits_of.setdefault(subject, []).append(split)
            for part in split.parts:
                self.part_of.setdefault(part, []).append(split)
                if statement.relation is same:
                    down[subject].append(part)
                    up[part].append(subject)
        down.default_factory = up.default_factory = None
        self.down: Mapping[int, Sequence[int]] = down
        self.up: Mapping[int, Sequence[int]] = up
        self._above: dict[int, tuple[int, ...]] = {}

    def above(self, goal: int) -> tuple[int, ...]:
        """The goal and every class with a path of edges down to it, nearest first."""
        classes = self._above.get(goal)
        if classes is None:
            classes = tuple(reach(self.up, (goal,)))
            if len(classes) <= MOST_COVERERS_KEPT:
                self._above[goal] = classes
        return classes

    def cone(self, goals: Iterable[int]) -> Cone:
        classes = list(dict.fromkeys(goals))
        seen = set(classes)
        down: dict[int, list[int]] = {}
        part_of: dict[int, list[Split]] = {}
        for covered in classes:
            helping = list(self.up.get(covered, ()))
            for coverer in helping:
                down.setdefault(coverer, []).append(covered)
            for split in self.splits_of.get(covered, ()):
                helping += split.parts
                for part in split.parts:
                    part_of.setdefault(part, []).append(split)
            for other in helping:
                if other not in seen:
                    seen.add(other)
                    classes.append(other)
        return Cone(classes, down, part_of)

    def statement_of(self, coverer: int, covered: int) -> Statement:
        """The first statement that gives this edge."""
        return self._statement_by_edge[coverer, covered]

    @cached_property
    def _statement_by_edge(self) -> dict[tuple[int, int], Statement]:
        return {
            (self.number[coverer], self.number[covered]): statement
            for statement in reversed(self.statements)
            for coverer, covered in edges(statement)
        }


def edges(statement: Statement) -> list[tuple[str, str]]:
    """A covering statement as (coverer, covered) pairs."""
    subject, objects = statement.subject, statement.objects
    if statement.is_split:
        return [(subject, part) for part in objects]
    if statement.relation is Relation.SAME:
        return [(objects[0], subject), (subject, objects[0])]
    return [(objects[0], subject)] if len(objects) == 1 else []
