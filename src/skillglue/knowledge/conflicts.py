"""Finding what statements imply together that must not hold, and the statements to blame.

No class may cover its own ancestor, no mapping may make two classes of one taxonomy equal, and nothing that
is denied may follow.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.closures import Question, answer_all
from skillglue.knowledge.completion import Completion, possible_cycles, region_between
from skillglue.knowledge.doubts import Doubt, Ground, claim, set_aside, weakest
from skillglue.knowledge.membership import Membership
from skillglue.knowledge.proofs import prove
from skillglue.knowledge.rules import Rules, edges
from skillglue.knowledge.walks import cycles
from skillglue.model import COVERING, Relation, Statement

_Edge = tuple[int, int]


class _Conflict(NamedTuple):
    ground: Ground
    classes: Sequence[int]  # a class and its parent, or the classes that became equal
    denial: Statement | None = None


def settle_conflicts(
    rules: Rules, denials: Sequence[Statement], membership: Membership
) -> tuple[Rules, list[Doubt]]:
    """Set aside the least trusted of the statements behind each conflict, until none is left."""
    denials = [d for d in denials if d.relation in COVERING and d.subject not in d.objects]
    doubts: list[Doubt] = []
    while True:
        search = _Search(rules, denials, membership)
        found = [
            Doubt(statement, conflict.ground, conflict.denial, conflict.classes)
            for conflict, blamed in list(search.among_equals()) or search.implied_denials()
            for statement in weakest(list(dict.fromkeys(blamed)), membership.is_own)
        ]
        if not found:
            return rules, doubts
        doubts += found
        rules = set_aside(rules, found)


class _Search:
    def __init__(self, rules: Rules, denials: Sequence[Statement], membership: Membership) -> None:
        self._rules = rules
        self._denials = denials
        self._membership = membership

    def among_equals(self) -> Iterator[tuple[_Conflict, list[Statement]]]:
        """The conflicts among classes that all cover one another."""
        if not (suspects := self._suspects()):
            return
        completion = Completion(self._rules, region_between(self._rules, suspects))
        for cycle in map(sorted, cycles(completion.up)):
            if conflict := self._conflict(cycle, self._declared_equal):
                inner = _between(completion.up, cycle, conflict.classes)
                blamed = completion.statements_behind(edge for edge in inner if edge in completion.added)
                yield conflict, [*chain.from_iterable(self._stating.get(edge, ()) for edge in inner), *blamed]

    def _suspects(self) -> list[int]:
        """The classes that linear passes cannot clear. Only their splits need a walk up the hierarchy."""
        rules = self._rules
        suspects = self._in_conflict(self._cycles_by_splits)
        suspects &= self._in_conflict(possible_cycles(rules, -1, suspects)) if suspects else set()
        return sorted(suspects | self._in_conflict(rules.cycles))

    def _in_conflict(self, possible: Iterable[Sequence[int]]) -> set[int]:
        return {number for cycle in possible if self._conflict(cycle, {}) for number in cycle}

    def _conflict(self, cycle: Sequence[int], declared_equal: Mapping[int, int]) -> _Conflict | None:
        """What would be wrong if these classes covered one another."""
        inside = set(cycle)
        for number in cycle:
            for parent in self._parents.get(number, ()):
                if parent in inside:
                    return _Conflict(Ground.COVERS_ANCESTOR, (number, parent))
        if merged := self._merged(sorted(cycle), declared_equal):
            return _Conflict(Ground.MERGED_CLASSES, merged)
        for number in cycle:
            for other, denial in self._denied_equals.get(number, ()):
                if other in inside:
                    return _Conflict(Ground.IMPLIED_DENIAL, (number, other), denial)
        return None

    def _merged(self, cycle: Sequence[int], declared_equal: Mapping[int, int]) -> list[int]:
        """Those that share a taxonomy which does not make them equal."""
        homes = list(map(self._membership.home, map(self._rules.ids.__getitem__, cycle)))
        if len(set(homes)) == len(homes):
            return []
        by_home: dict[str | None, dict[int, int]] = {}
        for number, home in zip(cycle, homes, strict=True):
            by_home.setdefault(home, {}).setdefault(declared_equal.get(number, number), number)
        return [n for home, some in by_home.items() if home and len(some) > 1 for n in some.values()]

    def implied_denials(self) -> Iterator[tuple[_Conflict, list[Statement]]]:
        """The denied splits and one-way mappings that follow."""
        rules = self._rules
        asked = {d: _questions(d, rules.number) for d in self._denials if not is_equivalence(d)}
        holding = answer_all(rules, chain.from_iterable(asked.values()))
        for denial, questions in asked.items():
            if holding.issuperset(questions):
                proofs = (
                    prove(Closure(rules, k, rules.cone((g,))), g, self._rules.ids) for k, g in questions
                )
                blamed = [s for p in proofs for step in p.steps for s in self._alike[claim(step.statement)]]
                yield _Conflict(Ground.IMPLIED_DENIAL, (), denial), blamed

    @cached_property
    def _cycles_by_splits(self) -> list[list[int]]:
        """Each true cycle that needs a split lies inside one of these."""
        rules = self._rules
        return possible_cycles(rules, 0, rules.splits_of) if rules.splits_of else []

    @cached_property
    def _parents(self) -> Mapping[int, Sequence[int]]:
        """Of the classes that a split may put on a cycle. `break_cycles` has seen to the others."""
        rules, parents = self._rules, dict[int, list[int]]()
        names = {rules.ids[number] for cycle in self._cycles_by_splits for number in cycle}
        for statement in rules.statements if names else ():
            if statement.subject in names and statement.relation is Relation.SUBCLASS:
                parent = rules.number[statement.objects[0]]
                parents.setdefault(rules.number[statement.subject], []).append(parent)
        return parents

    @cached_property
    def _denied_equals(self) -> Mapping[int, Sequence[tuple[int, Statement]]]:
        number, denied = self._rules.number, dict[int, list[tuple[int, Statement]]]()
        for denial in filter(is_equivalence, self._denials):
            denied.setdefault(number[denial.subject], []).append((number[denial.objects[0]], denial))
        return denied

    @cached_property
    def _declared_equal(self) -> Mapping[int, int]:
        """One class for each group that a taxonomy itself makes equal."""
        statements = self._rules.statements
        own = [s for s in statements if s.relation is not Relation.SUBCLASS and self._membership.is_own(s)]
        if not own:
            return {}
        rules = Rules([*(s for s in statements if s.relation is Relation.SUBCLASS), *own], self._rules.number)
        return {number: cycle[0] for cycle in cycles(Completion(rules).up) for number in cycle}

    @cached_property
    def _stating(self) -> Mapping[_Edge, Sequence[Statement]]:
        number, stating = self._rules.number, dict[_Edge, list[Statement]]()
        for statement in self._rules.statements:
            for coverer, covered in edges(statement):
                stating.setdefault((number[coverer], number[covered]), []).append(statement)
        return stating

    @cached_property
    def _alike(self) -> Mapping[object, Sequence[Statement]]:
        alike: dict[object, list[Statement]] = {}
        for statement in self._rules.statements:
            alike.setdefault(claim(statement), []).append(statement)
        return alike


def _questions(denial: Statement, number: Mapping[str, int]) -> list[Question]:
    """The denied statement follows if all of these hold."""
    questions = [(frozenset(number[name] for name in denial.objects), number[denial.subject])]
    if denial.is_split:
        questions += [(frozenset((number[whole],)), number[part]) for whole, part in edges(denial)]
    return questions


def is_equivalence(statement: Statement) -> bool:
    return statement.relation is Relation.SAME and not statement.is_split


def _between(up: Mapping[int, Sequence[int]], cycle: Sequence[int], ends: Sequence[int]) -> list[_Edge]:
    """The edges of a cycle, less the dead ends that lie on no way between these classes."""
    neighbours: dict[int, set[int]] = {number: set() for number in cycle}
    inner = [(high, low) for low in sorted(cycle) for high in up[low] if high in neighbours]
    for high, low in inner:
        neighbours[high].add(low)
        neighbours[low].add(high)
    kept, pending = set(ends), list(cycle)
    for number in pending:
        if number not in kept and len(neighbours.get(number, ())) == 1:
            (other,) = neighbours.pop(number)
            neighbours[other].remove(number)
            pending.append(other)
    return [(high, low) for high, low in inner if high in neighbours and low in neighbours]
