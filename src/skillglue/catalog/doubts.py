"""Findings for the statements that are doubtful, or are not taken literally."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from skillglue.catalog.wording import say_statement
from skillglue.index.index import Index
from skillglue.index.names import Names
from skillglue.knowledge import Doubt, Ground
from skillglue.model import Finding, Severity, Statement
from skillglue.model.text import listing

_SHOWN = 8
_CONFLICTS = (Ground.COVERS_ANCESTOR, Ground.MERGED_CLASSES, Ground.IMPLIED_DENIAL)


def doubt_findings(index: Index) -> Iterator[Finding]:
    """One for each doubtful statement, except that those behind one conflict share a finding."""
    names, knowledge = index.names, index.knowledge
    fate = "Trusted" if knowledge.trust else "Set aside"
    for (ground, _, _), group in groupby(knowledge.doubting.doubts, key=_reason):
        doubts = list(group)
        if ground in _CONFLICTS:
            yield _conflict_finding(names, doubts[0], [doubt.statement for doubt in doubts], fate)
        else:
            yield from (_doubt_finding(names, doubt, fate) for doubt in doubts)
    for split, rows in knowledge.doubting.rows_of.items():
        if knowledge.trust:
            yield _merger(names, split.objects, rows, fate)
        else:
            message = f"several exact matches of one class count as its split: {_cite(names, [split])}."
            yield Finding("matches-as-split", Severity.INFO, message, rows[0].location)


def _reason(doubt: Doubt) -> tuple[Ground, Statement | None, Sequence[int]]:
    return doubt.ground, doubt.denial, doubt.cycle


def _doubt_finding(names: Names, doubt: Doubt, fate: str) -> Finding:
    statement = doubt.statement
    said, where = f"{fate}: {say_statement(statement, names.show)}.", statement.location
    if doubt.denial:
        message = f"{said} It is denied in {doubt.denial.location}."
        return Finding("denied-mapping", Severity.WARNING, message, where)
    if doubt.ground is Ground.LOW_CONFIDENCE:
        message = f"{said} Its confidence is {statement.confidence:g}."
        return Finding("low-confidence", Severity.INFO, message, where)
    shown = [names.show(names.ids[number]) for number in doubt.cycle[:_SHOWN]]
    members = listing(shown, omitted=len(doubt.cycle) - len(shown))
    if doubt.ground is Ground.HIERARCHY_CYCLE:
        message = f"{said} It lies on a cycle in the hierarchy, through {members}. Remove the wrong link."
        return Finding("hierarchy-cycle", Severity.ERROR, message, where)
    message = f"{said} It lets a class cover its own ancestor, among {members}. Correct the wrong mapping."
    return Finding("mapping-cycle", Severity.WARNING, message, where)


def _conflict_finding(names: Names, doubt: Doubt, blamed: Sequence[Statement], fate: str) -> Finding:
    classes = [names.ids[number] for number in doubt.cycle]
    if doubt.ground is Ground.MERGED_CLASSES:
        return _merger(names, classes, blamed, fate)
    remedy = f"{fate}: {_cite(names, blamed)}. Correct the wrong one."
    if doubt.denial:
        message = f"it is denied that {say_statement(doubt.denial, names.show)}, but that follows. {remedy}"
        return Finding("implied-denial", Severity.ERROR, message, doubt.denial.location)
    child, parent = map(names.show, classes)
    message = f"{child} covers its own parent {parent} by way of a split. {remedy}"
    return Finding("covers-ancestor", Severity.ERROR, message, blamed[0].location)


def _merger(names: Names, classes: Sequence[str], blamed: Sequence[Statement], fate: str) -> Finding:
    shown = [names.show(name) for name in classes[:_SHOWN]]
    message = (
        f"{listing(shown, omitted=len(classes) - len(shown))} are distinct in their taxonomy, but mappings "
        f"make them equal. {fate}: {_cite(names, blamed)}. Write a split, or a broad or close match."
    )
    return Finding("merged-classes", Severity.WARNING, message, blamed[-1].location)


def _cite(names: Names, statements: Sequence[Statement]) -> str:
    """Statements with their places. Mapped classes often share a label; those are told apart by their ids."""
    shown, omitted = statements[:_SHOWN], len(statements) - _SHOWN
    alike = Counter(map(names.show, {name for s in shown for name in (s.subject, *s.objects)}))

    def show(name: str) -> str:
        return f"{names.show(name)} <{name}>" if alike[names.show(name)] > 1 else names.show(name)

    said = [f"{say_statement(statement, show)} ({statement.location})" for statement in shown]
    return "; ".join(said + ([f"and {omitted:,} more"] if omitted > 0 else []))
