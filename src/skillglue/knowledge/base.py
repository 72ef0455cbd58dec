"""All that is stated about classes, sorted by what it is good for."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import count

from skillglue.knowledge.appendices import Appendices
from skillglue.knowledge.conflicts import settle_conflicts
from skillglue.knowledge.doubts import Doubt, break_cycles, disputed, without
from skillglue.knowledge.membership import Membership
from skillglue.knowledge.one_to_many import one_to_many
from skillglue.knowledge.roll_up import rolled_up
from skillglue.knowledge.rules import Rules
from skillglue.model import COVERING, LOOSE, Relation, Statement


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
    ) -> None:
        self.number = number
        self.statements = statements
        self.trust = trust
        self.membership = membership
        self._exhaustive = exhaustive
        subclass = Relation.SUBCLASS
        hierarchy: list[Statement] = []
        others: list[Statement] = []
        self.denials: list[Statement] = []
        for statement in statements:
            if statement.negated:
                self.denials.append(statement)
            elif statement.objects != (statement.subject,):
                (hierarchy if statement.relation is subclass else others).append(statement)
        ordering = {Relation.BEFORE, Relation.PRECEDES} if precedes else {Relation.BEFORE}
        self.prerequisites = [statement for statement in others if statement.relation in ordering]
        matching = COVERING | LOOSE
        mappings: Sequence[Statement] = [statement for statement in others if statement.relation in matching]

        self.doubts: list[Doubt] = [] if trust else list(disputed(mappings, self.denials))
        mappings = without(mappings, self.doubts)
        self.loose = [mapping for mapping in mappings if mapping.relation in LOOSE]
        self.rules = Rules(hierarchy + [m for m in mappings if m.relation not in LOOSE], number)
        # The splits that were read from one-to-many exact matches, each with its rows.
        self.rows_of: dict[Statement, list[Statement]] = {}
        if not trust:
            self.rules, on_cycles = break_cycles(self.rules)
            self.doubts += on_cycles
            self._join_matches()
            self._settle_conflicts()
        self._doubtful_sums: list[Statement] = []
        if exhaustive:
            self._roll_up(hierarchy)

    def _join_matches(self) -> None:
        self.rows_of = one_to_many(self.rules.statements, self.membership)
        if rows := {row for some in self.rows_of.values() for row in some}:
            others = [statement for statement in self.rules.statements if statement not in rows]
            self.rules = Rules([*others, *self.rows_of], self.number)

    def _settle_conflicts(self) -> None:
        self.rules, doubts = settle_conflicts(self.rules, self.denials, self.membership)
        for doubt in doubts:
            self.doubts += [
                doubt._replace(statement=row) for row in self.rows_of.get(doubt.statement, [doubt.statement])
            ]
        for doubt in doubts:
            self.rows_of.pop(doubt.statement, None)

    def _roll_up(self, hierarchy: Sequence[Statement]) -> None:
        # A parent that lost a child to doubt is not the sum of the others.
        incomplete = {
            d.statement.objects[0] for d in self.doubts if d.statement.relation is Relation.SUBCLASS
        }
        sums = list(rolled_up(hierarchy, self._exhaustive))
        self._doubtful_sums = [split for split in sums if split.subject in incomplete]
        sound = [split for split in sums if split.subject not in incomplete]
        self.rules = Rules([*self.rules.statements, *sound], self.number)
        if not self.trust:
            self._settle_conflicts()

    @cached_property
    def doubting(self) -> "Knowledge":
        """This knowledge as it is without trust."""
        return self._doubting_with((), self.number) if self.trust else self

    def doubts_after(self, statements: Sequence[Statement]) -> list[Doubt]:
        """What adding these statements would newly set aside, be it among them or among the others."""
        named = dict.fromkeys(name for s in statements for name in (s.subject, *s.objects))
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
