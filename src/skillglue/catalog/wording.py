"""Statements and proof steps in words."""

from collections.abc import Callable

from skillglue.knowledge import Step
from skillglue.model import Relation, Statement
from skillglue.model.reviews import ReviewRow
from skillglue.model.text import listing

Show = Callable[[str], str]  # a class id as it should read

CROSSWALK_REMEDY = "Load a crosswalk, or draft one with `skillglue suggest mappings`."

_VERBS = {
    Relation.SUBCLASS: "is under",
    Relation.BROAD: "is narrower than",
    Relation.SAME: "is the same as",
    Relation.CLOSE: "is close to",
    Relation.RELATED: "is related to",
    Relation.REPLACED_BY: "is replaced by",
    Relation.BEFORE: "is a prerequisite of",
    Relation.PRECEDES: "precedes",
}


def say_statement(statement: Statement, show: Show) -> str:
    objects = listing([show(name) for name in statement.objects])
    verb = _VERBS[statement.relation]
    if len(statement.objects) > 1:
        verb = "is made up of" if statement.is_split else "lies within the union of"
    return f"{show(statement.subject)} {verb} {objects}"


def say_row(row: ReviewRow, show: Show) -> str:
    if row.is_tag:
        return f"{row.item} {row.relation} {listing([show(name) for name in row.classes], 'or')}"
    return listing([say_statement(statement, show) for statement in row.statements()])


def say_step(step: Step, show: Show) -> str:
    premises, conclusion = listing([show(name) for name in step.premises]), show(step.conclusion)
    if len(step.premises) > 1:
        return f"{premises} together {'make up' if step.statement.is_split else 'cover'} {conclusion}"
    if step.statement.is_split:
        return f"{premises} covers its part {conclusion}"
    if step.statement.relation is Relation.SAME:
        return f"{premises} is the same as {conclusion}"
    if step.statement.relation is Relation.BROAD:
        return f"{premises} covers the narrower {conclusion}"
    return f"{premises} covers its subclass {conclusion}"
