"""All that is stated about classes, sorted by what it is good for."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import count

from skillglue.knowledge.appendices import Appendices
from skillglue.knowledge.doubts import Doubt, find_disputed, without
from skillglue.knowledge.membership import Membership
from skillglue.knowledge.roll_up import rolled_up
from skillglue.knowledge.rules import Rules, ends_of
from skillglue.knowledge.settling import Settlement, resettle, revise_rules, settle, without_conflicts
from skillglue.knowledge.sorting import Hierarchy, Kinds, differences, sort_again, sort_statements
from skillglue.model import COVERING, LOOSE, Relation, Statement

_MOST_PATCHED = 2_000  # changed statements; more would reach most classes anyway


class Knowledge:
    """`rules` holds the covering statements in force; `doubts` those that were set aside."""

    def __init__(
        self,
        statements: Sequence[Statement],
        number: Mapping[str, int],
        membership: Membership,
        *,
        trust: bool = False,
        exhaustive: Collection[str] = (),
        precedes: bool = False,
        earlier: "Knowledge | None" = None,
    ) -> None:
        self.number = number
        self.statements = statements
        self.trust = trust
        self.membership = membership
        self._exhaustive, self._precedes = exhaustive, precedes
        kinds = (
            sort_again(earlier._kinds, earlier.statements, statements)
            if earlier
            else sort_statements(statements)
        )
        self._kinds: Kinds = kinds
        self.denials = kinds.denials
        ordering = {Relation.BEFORE, Relation.PRECEDES} if precedes else {Relation.BEFORE}
        self.prerequisites = [statement for statement in kinds.ordering if statement.relation in ordering]

        disputes = [] if trust else list(find_disputed(kinds.mappings, self.denials))
        mappings = without(kinds.mappings, (doubt.statement for doubt in disputes))
        self.loose = [mapping for mapping in mappings if mapping.relation in LOOSE]
        self.hierarchy: Hierarchy = (
            earlier.hierarchy
            if earlier and earlier._kinds.hierarchy is kinds.hierarchy
            else Hierarchy(kinds.hierarchy)
        )
        self._mappings: list[Statement] = [m for m in mappings if m.relation not in LOOSE]
        # `moved` has the statements in which the rules may differ from the earlier ones, where that is known.
        self._settled, self.moved = (earlier and self._resettle(earlier)) or (self._settle(), None)
        self._doubtful_sums: list[Statement] = []
        self.rules, doubts, self.rows_of = self._roll_up() if exhaustive else self._settled
        self.doubts = [*disputes, *doubts]

    def revised(self, statements: Sequence[Statement]) -> "Knowledge":
        """The knowledge of other statements about the same classes. What they leave alone is used again."""
        if statements == self.statements:
            return self
        revised = Knowledge(
            statements,
            self.number,
            self.membership,
            trust=self.trust,
            exhaustive=self._exhaustive,
            precedes=self._precedes,
            earlier=self,
        )
        if self.trust and "doubting" in vars(self):
            revised.doubting = self.doubting.revised(statements)
        return revised

    def _settle(self) -> Settlement:
        rules = Rules(self.hierarchy.statements + self._mappings, self.number)
        return Settlement(rules, (), {}) if self.trust else settle(rules, self.denials, self.membership)

    def _resettle(self, earlier: "Knowledge") -> tuple[Settlement, list[Statement] | None] | None:
        before, changed = earlier._settled, differences(earlier._mappings, self._mappings)
        if self.hierarchy is not earlier.hierarchy or self.denials != earlier.denials:
            return None
        if not changed:
            return before, []
        if self._exhaustive or len(changed) > _MOST_PATCHED:
            return None
        if self.trust:
            return revise_rules(before, self.hierarchy, self._mappings, changed), changed
        return resettle(before, self.hierarchy, self._mappings, changed, self.denials, self.membership)

    def _roll_up(self) -> Settlement:
        rules, doubts, rows_of = self._settled
        # A parent that lost a child to doubt is not the sum of the others.
        incomplete = {d.statement.objects[0] for d in doubts if d.statement.relation is Relation.SUBCLASS}
        sums = list(rolled_up(self.hierarchy.statements, self._exhaustive))
        self._doubtful_sums = [split for split in sums if split.subject in incomplete]
        sound = [split for split in sums if split.subject not in incomplete]
        summed = Settlement(Rules([*rules.statements, *sound], self.number), doubts, rows_of)
        return summed if self.trust else without_conflicts(summed, self.denials, self.membership)

    @cached_property
    def doubting(self) -> "Knowledge":
        """This knowledge as it is without trust."""
        return self._doubting_with((), self.number) if self.trust else self

    def doubts_after(self, statements: Sequence[Statement]) -> list[Doubt]:
        """What adding these statements would newly set aside, be it among them or among the others."""
        named = dict.fromkeys(ends_of(statements))
        new = [name for name in named if name not in self.number]
        number = {**self.number, **dict(zip(new, count(max(self.number.values(), default=0) + 1)))}
        before = {doubt.statement for doubt in self.doubting.doubts}
        return [d for d in self._doubting_with(statements, number).doubts if d.statement not in before]

    def with_statements(self, added: Sequence[Statement], number: Mapping[str, int]) -> "Knowledge":
        """What loading would make of these statements too."""
        statements = [*self.statements, *added]
        return Knowledge(statements, number, self.membership, trust=self.trust, exhaustive=self._exhaustive)

    def in_force_without(self, removed: Collection[Statement]) -> list[Statement]:
        """The doubtful covering statements that would be in force if these were gone."""
        rest = [statement for statement in self.statements if statement not in removed]
        still = Knowledge(rest, self.number, self.membership, exhaustive=self._exhaustive).set_aside
        return [s for s in rest if s in self.set_aside and s not in still]

    def _doubting_with(self, added: Sequence[Statement], number: Mapping[str, int]) -> "Knowledge":
        return Knowledge([*self.statements, *added], number, self.membership, exhaustive=self._exhaustive)

    @cached_property
    def set_aside(self) -> frozenset[Statement]:
        """The covering statements that are not in force."""
        return frozenset(self._set_aside_in_order())

    @cached_property
    def trusting_rules(self) -> Rules:
        """The rules as they would be if nothing were doubted."""
        return Rules([*self.rules.statements, *self._set_aside_in_order()], self.number)

    def _set_aside_in_order(self) -> list[Statement]:
        return [d.statement for d in self.doubts if d.statement.relation in COVERING] + self._doubtful_sums

    @cached_property
    def loose_links(self) -> Mapping[int, Sequence[tuple[int, Statement]]]:
        """Each class's close and related matches, whichever way they were stated."""
        links: dict[int, list[tuple[int, Statement]]] = {}
        for statement in self.loose:
            one, other = self.number[statement.subject], self.number[statement.objects[0]]
            links.setdefault(one, []).append((other, statement))
            links.setdefault(other, []).append((one, statement))
        return links

    @cached_property
    def appendices(self) -> Appendices:
        return Appendices(self.rules)
