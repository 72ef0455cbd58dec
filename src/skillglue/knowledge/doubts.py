"""Finding the statements that are too doubtful to reason with."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from skillglue.knowledge.rules import Rules, edges
from skillglue.model import INFERRED, Relation, Statement

LEAST_CONFIDENCE = 0.5
_ONE_WAY = (Relation.SUBCLASS, Relation.BROAD)


class Ground(StrEnum):
    LOW_CONFIDENCE = "low-confidence"
    DENIED = "denied"
    MAPPING_CYCLE = "mapping-cycle"
    HIERARCHY_CYCLE = "hierarchy-cycle"
    COVERS_ANCESTOR = "covers-ancestor"
    MERGED_CLASSES = "merged-classes"
    IMPLIED_DENIAL = "implied-denial"


class Doubt(NamedTuple):
    statement: Statement
    ground: Ground
    denial: Statement | None = None
    cycle: Sequence[int] = ()  # the classes that would all cover one another


def claim(statement: Statement) -> Hashable:
    """What a statement says, whoever says it and from whichever end."""
    if len(statement.objects) > 1:
        return statement.relation, statement.subject, frozenset(statement.objects)
    ends = (statement.subject, *statement.objects)
    symmetric = statement.relation in (Relation.SAME, Relation.CLOSE, Relation.RELATED)
    return statement.relation, frozenset(ends) if symmetric else ends


def find_disputed(mappings: Sequence[Statement], denials: Sequence[Statement]) -> Iterator[Doubt]:
    """The mappings that are denied, or stated with little confidence."""
    denied = {claim(denial): denial for denial in denials}
    for mapping in mappings:
        if denied and (denial := denied.get(claim(mapping))):
            yield Doubt(mapping, Ground.DENIED, denial)
        elif mapping.confidence is not None and mapping.confidence < LEAST_CONFIDENCE:
            yield Doubt(mapping, Ground.LOW_CONFIDENCE)


def without(statements: Sequence[Statement], unwanted: Iterable[Statement]) -> Sequence[Statement]:
    gone = set(unwanted)
    subjects = {statement.subject for statement in gone}  # to hash a whole statement is slow
    return [s for s in statements if s.subject not in subjects or s not in gone] if gone else statements


def set_aside(rules: Rules, doubts: Sequence[Doubt]) -> Rules:
    doubtful = [doubt.statement for doubt in doubts]
    return rules.revised(without(rules.statements, doubtful), doubtful)


def weakest(statements: Sequence[Statement], is_own: Callable[[Statement], bool]) -> list[Statement]:
    """The least trusted of some statements. What a taxonomy says of itself outranks a mapping."""
    ranks = [(_standing(statement), is_own(statement)) for statement in statements]
    least = min(ranks)
    return [statement for statement, rank in zip(statements, ranks, strict=True) if rank == least]


def break_cycles(rules: Rules) -> tuple[Rules, list[Doubt]]:
    """Set aside what would let a class cover its own ancestor, the least trusted kind of statement first."""
    doubts: list[Doubt] = []
    while on_cycles := _on_one_way_cycles(rules):
        least = min(_standing(statement) for statement, _ in on_cycles)
        found = [
            Doubt(
                s,
                Ground.HIERARCHY_CYCLE if s.relation is Relation.SUBCLASS else Ground.MAPPING_CYCLE,
                cycle=cycle,
            )
            for s, cycle in on_cycles
            if _standing(s) == least
        ]
        doubts += found
        rules = set_aside(rules, found)
    return rules, doubts


def _standing(statement: Statement) -> tuple[bool, bool]:
    """A reasoner's conclusion must never cost a stated fact its place, nor a mapping the hierarchy."""
    return statement.location != INFERRED, statement.relation is Relation.SUBCLASS


def _on_one_way_cycles(rules: Rules) -> list[tuple[Statement, list[int]]]:
    """The statements inside strongly connected components that hold a one-way edge."""
    cycle_of = {number: cycle for cycle in rules.cycles for number in cycle}
    inner_edges = sum(
        [cycle_of.get(low) is cycle for high, cycle in cycle_of.items() for low in rules.down[high]]
    )
    if (
        inner_edges == 2 * rules.count_equivalences()
    ):  # each equivalence gives two, so no other edge is on a cycle
        return []
    number = rules.number
    inside = []
    one_way = set()
    for statement in rules.statements:
        cycle = cycle_of.get(number[statement.subject])
        if cycle is None or not edges(statement):
            continue
        for other in statement.objects:
            if cycle_of.get(number[other]) is cycle:
                inside.append((statement, cycle))
                if statement.relation in _ONE_WAY or len(statement.objects) > 1:
                    one_way.add(cycle[0])
                break
    return [(statement, cycle) for statement, cycle in inside if cycle[0] in one_way]
