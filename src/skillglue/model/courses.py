"""Courses: objects in order, perhaps in terms, and what each requires of the others."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Timing(StrEnum):
    """When a requirement must be covered."""

    BEFORE = "before"  # a prerequisite
    BY_TERM = "corequisite"  # in the same term or earlier
    IN_TERM = "strict_corequisite"  # in the same term, unless the learner brings it


@dataclass(frozen=True, slots=True)
class Requirement:
    any_of: tuple[str, ...]  # class ids, of which one will do
    timing: Timing = Timing.BEFORE


class Reading(StrEnum):
    """How the objects of one term stand to each other."""

    IN_TURN = "in_turn"  # each may build on those before it
    SIDE_BY_SIDE = "side_by_side"  # none may build on another
    ANY_ORDER = "any_order"  # it is enough that some order works


@dataclass(frozen=True, slots=True)
class Term:
    objects: tuple[str, ...]  # ids
    name: str = ""  # empty for objects that are in no stated term
    reading: Reading = Reading.IN_TURN


@dataclass(frozen=True, slots=True)
class Course:
    """A plain sequence of objects is one term with no name."""

    terms: tuple[Term, ...] = ()
    knows: tuple[str, ...] = ()  # the entry knowledge, as class ids
    title: str = ""

    @classmethod
    def from_order(cls, order: Iterable[str], knows: Iterable[str] = (), title: str = "") -> Self:
        return cls((Term(tuple(order)),), tuple(knows), title)

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(name for term in self.terms for name in term.objects)
