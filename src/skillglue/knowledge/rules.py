"""The statements in force, indexed by class number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from skillglue.knowledge.walks import cycles, reach
from skillglue.model import Relation, Statement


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
                continue
            split = Split(subject, tuple([number[part] for part in objects]), statement)
            self.splits_of.setdefault(subject, []).append(split)
            for part in split.parts:
                self.part_of.setdefault(part, []).append(split)
                if statement.relation is same:
                    down[subject].append(part)
                    up[part].append(subject)
        # A tuple lies in one piece of memory, so a walk over tuples takes a quarter less time.
        self.down: Mapping[int, Sequence[int]] = dict(zip(down, map(tuple, down.values()), strict=True))
        self.up: Mapping[int, Sequence[int]] = dict(zip(up, map(tuple, up.values()), strict=True))

    def revised(
        self, statements: Sequence[Statement], changed: Sequence[Statement], among: Sequence[Statement] = ()
    ) -> "Rules":
        """The rules of statements that differ from these only in the `changed`. All else is shared.

        `among`, if given, holds in order every statement that shares a class with a changed one.
        """
        names = set(ends_of(changed))
        nearby = [s for s in among or statements if s.subject in names or not names.isdisjoint(s.objects)]
        local, rules = Rules(nearby, self.number), copy(self)
        touched = {self.number[name] for name in names}
        rules.statements = statements
        vars(rules).pop("cycles", None)
        rules.down, rules.up = _patch(self.down, local.down, touched), _patch(self.up, local.up, touched)
        if any(len(statement.objects) > 1 for statement in changed):  # all its parts must hold the same Split
            joint = Rules([statement for statement in statements if len(statement.objects) > 1], self.number)
            rules.splits_of, rules.part_of = joint.splits_of, joint.part_of
        if "_statement_by_edge" in vars(self):
            stating = local._statement_by_edge.items()
            own = {edge: statement for edge, statement in stating if not touched.isdisjoint(edge)}
            rules._statement_by_edge = self._statement_by_edge | own
        return rules

    @cached_property
    def cycles(self) -> list[list[int]]:
        """The classes that cover one another by edges alone."""
        return list(map(sorted, cycles(self.down)))

    def count_equivalences(self) -> int:
        same = Relation.SAME
        return len([s for s in self.statements if s.relation is same and len(s.objects) == 1])

    def helpers(self, covered: int) -> list[int]:
        """The classes that cover this one in a step, alone or as parts."""
        parts = (part for split in self.splits_of.get(covered, ()) for part in split.parts)
        return [*self.up.get(covered, ()), *parts]

    def helped(self, coverer: int) -> list[int]:
        """The classes that this one covers in a step, alone or as a part."""
        return [*self.down.get(coverer, ()), *(split.whole for split in self.part_of.get(coverer, ()))]

    @cached_property
    def ids(self) -> Sequence[str]:
        """By number."""
        ids = [""] * (max(self.number.values(), default=-1) + 1)
        for name, number in self.number.items():
            ids[number] = name
        return ids

    def above(self, goal: int) -> Sequence[int]:
        """The goal and every class with a path of edges down to it, nearest first."""
        return reach(self.up, (goal,))

    def cone(self, goals: Iterable[int], *, splits: bool = True) -> Cone:
        """Without `splits` it holds only the edges, and is far smaller."""
        classes = list(dict.fromkeys(goals))
        seen = set(classes)
        down: dict[int, list[int]] = {}
        part_of: dict[int, list[Split]] = {}
        for covered in classes:
            helping = list(self.up.get(covered, ()))
            for coverer in helping:
                down.setdefault(coverer, []).append(covered)
            for split in self.splits_of.get(covered, ()) if splits else ():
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


def _patch(
    old: Mapping[int, Sequence[int]], new: Mapping[int, Sequence[int]], keys: Iterable[int]
) -> dict[int, Sequence[int]]:
    patched = dict(old)
    for key in keys:
        if key in new:
            patched[key] = new[key]
        else:
            patched.pop(key, None)
    return patched


def ends_of(statements: Iterable[Statement]) -> Iterator[str]:
    return (name for statement in statements for name in (statement.subject, *statement.objects))


def edges(statement: Statement) -> list[tuple[str, str]]:
    """A covering statement as (coverer, covered) pairs."""
    subject, objects = statement.subject, statement.objects
    if statement.is_split:
        return [(subject, part) for part in objects]
    if statement.relation is Relation.SAME:
        return [(objects[0], subject), (subject, objects[0])]
    return [(objects[0], subject)] if len(objects) == 1 else []
