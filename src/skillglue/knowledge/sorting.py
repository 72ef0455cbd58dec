"""Statements sorted by what they are good for. After a change, those before it are not read again."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, count
from operator import is_not, ne
from typing import NamedTuple

from skillglue.model import COVERING, LOOSE, Relation, Statement


class Kinds(NamedTuple):
    """Each keeps the order in which they were stated."""

    hierarchy: list[Statement]
    mappings: list[Statement]
    denials: list[Statement]
    ordering: list[Statement]


def sort_statements(statements: Iterable[Statement]) -> Kinds:
    kinds = Kinds([], [], [], [])
    lists = dict.fromkeys(Relation, kinds.ordering) | dict.fromkeys(COVERING | LOOSE, kinds.mappings)
    lists[Relation.SUBCLASS] = kinds.hierarchy
    for statement in statements:
        if statement.negated:
            kinds.denials.append(statement)
        elif statement.objects != (statement.subject,):
            lists[statement.relation].append(statement)
    return kinds


def sort_again(kinds: Kinds, old: Sequence[Statement], new: Sequence[Statement]) -> Kinds:
    """What `sort_statements` makes of the new statements, given what it made of the old."""
    start = next(compress(count(), map(is_not, old, new)), min(len(old), len(new)))
    tails = zip(kinds, sort_statements(old[start:]), sort_statements(new[start:]), strict=True)
    return Kinds(
        *(whole if was == now else whole[: len(whole) - len(was)] + now for whole, was, now in tails)
    )


def differences(old: Sequence[Statement], new: Sequence[Statement]) -> list[Statement]:
    """The statements of both lists, less the start and the end that they share."""

    def shared(one: Iterable[Statement], other: Iterable[Statement], most: int) -> int:
        return min(most, next(compress(count(), map(ne, one, other)), most))

    start = shared(old, new, shorter := min(len(old), len(new)))
    end = shared(reversed(old), reversed(new), shorter - start)
    return [*old[start : len(old) - end], *new[start : len(new) - end]]


class Hierarchy:
    """The subclass statements. They are most of all the statements, and a change to mappings spares them."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements

    def naming(self, names: Iterable[str]) -> list[Statement]:
        """Those that name any of these classes, in order."""
        places = set(chain.from_iterable(filter(None, map(self._places.get, names))))
        return [self.statements[at] for at in sorted(places)]

    @cached_property
    def _places(self) -> Mapping[str, Sequence[int]]:
        places: dict[str, list[int]] = {}
        for at, statement in enumerate(self.statements):
            for name in (statement.subject, *statement.objects):
                places.setdefault(name, []).append(at)
        return {name: tuple(some) for name, some in places.items()}  # which the collector need not follow
