"""Deciding which covering statements are in force, afresh or after a change."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from skillglue.knowledge.conflicts import is_equivalence, settle_conflicts
from skillglue.knowledge.doubts import Doubt, break_cycles, without
from skillglue.knowledge.membership import Membership
from skillglue.knowledge.one_to_many import one_to_many
from skillglue.knowledge.rules import Rules, ends_of
from skillglue.knowledge.sorting import Hierarchy
from skillglue.knowledge.walks import walk
from skillglue.model import Relation, Statement


class Settlement(NamedTuple):
    """Doubts and splits are in the order of their classes, so that a change to some never moves the rest."""

    rules: Rules
    doubts: Sequence[Doubt]
    rows_of: Mapping[Statement, Sequence[Statement]]  # each split read from one-to-many exact matches

    @property
    def left_out(self) -> list[Statement]:
        return [*(doubt.statement for doubt in self.doubts), *chain.from_iterable(self.rows_of.values())]


def settle(rules: Rules, denials: Sequence[Statement], membership: Membership) -> Settlement:
    """Break cycles, read one-to-many matches as splits, and then set aside what is in conflict."""
    rules, doubts = break_cycles(rules)
    rows_of = _by_whole(one_to_many(rules.statements, membership), rules.number)
    if rows := list(chain.from_iterable(rows_of.values())):
        rules = rules.revised([*without(rules.statements, rows), *rows_of], [*rows, *rows_of])
    return without_conflicts(Settlement(rules, doubts, rows_of), denials, membership)


def without_conflicts(
    settled: Settlement, denials: Sequence[Statement], membership: Membership
) -> Settlement:
    rules, found = settle_conflicts(settled.rules, denials, membership)
    on_rows = (
        doubt._replace(statement=row)
        for doubt in found
        for row in settled.rows_of.get(doubt.statement, [doubt.statement])
    )
    doubtful = {doubt.statement for doubt in found}
    rows_of = {split: rows for split, rows in settled.rows_of.items() if split not in doubtful}
    return Settlement(rules, _by_classes([*settled.doubts, *on_rows]), rows_of)


def resettle(
    before: Settlement,
    hierarchy: Hierarchy,
    mappings: Sequence[Statement],
    changed: Sequence[Statement],
    denials: Sequence[Statement],
    membership: Membership,
) -> tuple[Settlement, list[Statement]] | None:
    """What `settle` makes of statements after a change, and those whose place in the rules may differ.

    Only a region around the change is settled again, which no cycle or conflict can leave. A denial can
    reach across its border: then the result is None.
    """
    number = before.rules.number
    region = _region(before, changed)
    if not region.isdisjoint(ends_of(denial for denial in denials if not is_equivalence(denial))):
        return None
    nearby = chain(hierarchy.naming(region), mappings)
    local = Rules([s for s in nearby if s.subject in region and region.issuperset(s.objects)], number)
    local.ids = before.rules.ids
    inside = settle(local, list(filter(is_equivalence, denials)), membership)
    doubts = [doubt for doubt in before.doubts if doubt.statement.subject not in region]
    rows_of = {split: rows for split, rows in before.rows_of.items() if split.subject not in region}
    after = Settlement(
        before.rules, _by_classes([*doubts, *inside.doubts]), _by_whole({**rows_of, **inside.rows_of}, number)
    )
    moved = [*changed, *({*before.left_out, *before.rows_of} ^ {*after.left_out, *after.rows_of})]
    return revise_rules(after, hierarchy, mappings, moved), moved


def revise_rules(
    settled: Settlement, hierarchy: Hierarchy, mappings: Sequence[Statement], moved: Sequence[Statement]
) -> Settlement:
    """With rules that fit its doubts and splits. Its own differ from those only in the `moved` statements."""
    left_out = settled.left_out
    doubted = [statement for statement in left_out if statement.relation is Relation.SUBCLASS]
    others = [*without(mappings, left_out), *settled.rows_of]
    nearby = [*without(hierarchy.naming(ends_of(moved)), doubted), *others]
    statements = [*without(hierarchy.statements, doubted), *others]
    return settled._replace(rules=settled.rules.revised(statements, moved, nearby))


def _region(before: Settlement, changed: Sequence[Statement]) -> set[str]:
    """The classes that can help to cover the changed ones, or those that these help to cover, if fewer.

    All that a cycle rests on both helps to cover it and is covered by it, so it lies inside or outside whole.
    """
    rules = before.rules
    unused = Rules([*before.left_out, *changed], rules.number)
    starts = [rules.number[statement.subject] for statement in changed]
    upward = walk(lambda n: [*rules.helpers(n), *unused.helpers(n)], starts)
    downward = walk(lambda n: [*rules.helped(n), *unused.helped(n)], starts)
    above: list[int] = []
    below: list[int] = []
    for high, low in zip_longest(upward, downward):
        if high is None or low is None:
            return {rules.ids[n] for n in (above if high is None else below)}
        above.append(high)
        below.append(low)
    return {rules.ids[n] for n in above}


def _by_classes(doubts: Collection[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda doubt: list(doubt.cycle))


def _by_whole(
    rows_of: Mapping[Statement, Sequence[Statement]], number: Mapping[str, int]
) -> dict[Statement, Sequence[Statement]]:
    return dict(sorted(rows_of.items(), key=lambda entry: number[entry[0].subject]))
