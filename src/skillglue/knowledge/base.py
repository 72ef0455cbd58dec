"""All that is stated about classes, sorted by what it is good for."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from skillglue.knowledge.appendices import Appendices
from skillglue.knowledge.doubts import Doubt, break_cycles, disputed, without
from skillglue.knowledge.roll_up import rolled_up
from skillglue.knowledge.rules import Rules
from skillglue.model import COVERING, LOOSE, Relation, Statement


class Knowledge:
    """`rules` holds the covering statements in force; `doubts` those that were set aside."""

    def __init__(
        self,
        statements: Sequence[Statement],
        number: Mapping[str, int],
        *,
        trust: bool = False,
        exhaustive: Collection[str] = (),
        precedes: bool = False,
    ) -> None:
        self.number = number
        self.statements = statements
        self.trust = trust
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
        if not trust:
            self.rules, on_cycles = break_cycles(self.rules)
            self.doubts += on_cycles

        self._doubtful_sums: list[Statement] = []
        if exhaustive:
            # A parent that lost a child to doubt is not the sum of the others.
            bereft = {d.statement.objects[0] for d in self.doubts if d.statement.relation is subclass}
            sums = list(rolled_up(hierarchy, exhaustive))
            self._doubtful_sums = [split for split in sums if split.subject in bereft]
            self.rules = Rules(
                [*self.rules.statements, *(s for s in sums if s.subject not in bereft)], number
            )

    @cached_property
    def suspects(self) -> Sequence[Doubt]:
        """The doubtful statements, even where they are trusted."""
        return Knowledge(self.statements, self.number).doubts if self.trust else self.doubts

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
