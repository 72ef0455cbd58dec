"""Results as lines for a terminal: short, in labels, and the bad news first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.catalog.check import Report
from skillglue.catalog.explain import Explanation
from skillglue.catalog.gaps import Cause, Gap
from skillglue.catalog.search import Results
from skillglue.catalog.wording import listing
from skillglue.model import LearningObject, LimitError
from skillglue.render.phrases import Phrases, counted, minutes

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage
    from skillglue.catalog.diff import Diff
    from skillglue.catalog.fix import Fix
    from skillglue.catalog.planning import Plan
    from skillglue.render import shapes

Lines = Iterator[str]
_MOST_LISTED = 20


def indented(lines: Iterable[str], depth: int = 1) -> Lines:
    return ("  " * depth + line for line in lines)


def first_few(lines: Iterable[str], total: int, most: int = _MOST_LISTED, way: str = "--json") -> Lines:
    yield from indented(islice(lines, most))
    if total > most:
        yield f"  … and {total - most:,} more; {way} lists them all"


def _gap(say: Phrases, gap: Gap) -> Lines:
    yield say.cause(gap)
    first, *rest = say.remedy(gap)
    yield f"To close it: {first}"
    yield from (" " * 13 + line if line.startswith(" ") else f"{'or':>12} {line}" for line in rest)
    if gap.cause is Cause.DOUBTFUL:
        yield "To trust them, add --trust."
    elif gap.cause is Cause.PARTLY and not gap.missing:
        yield "To roll it up, add --roll-up TAXONOMY."


def gaps(catalog: Catalog, found: Iterable[Gap]) -> Lines:
    say = Phrases(catalog)
    for (name, location), group in groupby(found, key=lambda gap: (gap.object, gap.location)):
        yield f"GAP {say.item(name)} ({location})"
        for gap in group:
            yield f"  needs {say.choice(gap.any_of)}{' (inferred)' if gap.inferred else ''}"
            yield from indented(_gap(say, gap), 2)
        yield ""


def check(catalog: Catalog, report: Report, proofs: bool) -> Lines:
    say = Phrases(catalog)
    yield from gaps(catalog, report.gaps)
    for name, covered in groupby(report.covered() if proofs else (), key=lambda met: met.object):
        yield f"OK  {say.item(name)}"
        for met in covered:
            yield f"  needs {say.choice(met.any_of)}"
            yield from indented(say.proof(met.proof, met.taught_by), 2)
        yield ""
    gap_count, total = len(report.gaps), report.requirements
    if left_out := len(catalog.objects.keys() - report.order):
        yield f"Not in this order, so not checked: {counted(left_out, 'object')}."
    if not total:
        yield f"Nothing to check: there is no requirement in {counted(len(report.order), 'object')}."
        return
    yield (
        f"{counted(gap_count, 'gap') if gap_count else 'No gaps'} in {counted(len(report.order), 'object')}: "
        f"{total - gap_count:,} of {counted(total, 'requirement')} covered"
        f"{', each by the object before it' if report.pairwise else ''}."
    )


def _around_changes(say: Phrases, order: Sequence[str], changes: Mapping[str, str]) -> Lines:
    """A long sequence shows only each change and its neighbours."""

    def is_shown(at: int) -> bool:
        return len(order) <= _MOST_LISTED or any(name in changes for name in order[max(0, at - 1) : at + 2])

    for shown, places in groupby(range(len(order)), is_shown):
        if shown:
            yield from (
                f"{at + 1:>5}. {changes.get(order[at], ''):<8} {say.item(order[at])}" for at in places
            )
        else:
            yield f"{'…':>5}  {len(list(places)):,} unchanged"


def fix(catalog: Catalog, result: Fix) -> Lines:
    say = Phrases(catalog)
    changes = dict.fromkeys(result.moved, "moved") | dict.fromkeys(result.inserted, "inserted")
    if changes:
        yield "The mended sequence:"
        yield from _around_changes(say, result.order, changes)
    else:
        yield "No reordering helps." if result.blocked else "The sequence needs no mending."
    for stuck in result.blocked:
        yield f"BLOCKED {say.item(stuck.object)}"
        yield f"  {say.blocked(stuck)}"
    yield say.fix(result)


def explain(catalog: Catalog, explanation: Explanation, max_states: int) -> Lines:
    say, shown = Phrases(catalog), Phrases(catalog).show(explanation.id)
    if explanation.proof:
        yield f"{shown} is covered:"
        yield from indented(say.proof(explanation.proof, [None] * len(explanation.proof.given)))
        return
    if explanation.knows and explanation.gap:
        yield f"{shown} is not covered."
        yield from indented(_gap(say, explanation.gap))
    else:
        covers = explanation.covers
        yield f"{shown} ({explanation.id})"
        yield f"It covers {counted(len(covers), 'other class', 'other classes')}{':' if covers else '.'}"
        yield from first_few(map(say.show, covers), len(covers))
    try:
        sets = explanation.closing_sets(max_states)
    except LimitError:
        yield f"More than {max_states:,} sets suffice for it. Raise --max-states to list them."
    else:
        yield ("Any one of these would complete it:" if explanation.knows else "Any one of these suffices:")
        yield from first_few((say.classes(sorted(members), most=12) for members in sets), len(sets))


def readiness(catalog: Catalog, result: shapes.ReadinessJson) -> Lines:
    can_start = {learner["id"]: learner["can_start"] for learner in result["learners"]}
    for group in result["alike"]:
        ready = can_start[group[0]]
        yield f"{listing(group, most=30)} can start {len(ready):,} of {len(catalog.objects):,}"
        yield from indented([listing(ready, most=_MOST_LISTED)] if ready else [])
    if inverse := result["ready_for"]:
        yield f"Ready for {listing(inverse['objects'])}: {listing(inverse['learners'], most=30) or 'nobody'}"
        for state in inverse["minimal_states"][:_MOST_LISTED]:
            yield f"  it is enough to know {Phrases(catalog).classes(state) or 'nothing'}"


def search(catalog: Catalog, results: Results, offset: int, proofs: bool) -> Lines:
    say = Phrases(catalog)
    for hit in results.hits:
        time = catalog.objects[hit.id].minutes
        yield f"{hit.match:<6} {say.item(hit.id)}{'' if time is None else f', {minutes(time)}'}"
        yield from indented((f"still needs {say.choice(choice)}" for choice in hit.missing), 4)
        for reason in hit.reasons if proofs else ():
            yield from indented(say.reason(hit.id, reason), 4)
    for goal in results.not_connected:
        yield f"{say.show(goal)} is not connected to any taxonomy that the objects teach. Load a crosswalk."
    found, last = f"{counted(results.total, 'object')} found", offset + len(results.hits)
    partial = results.hits and len(results.hits) < results.total
    yield f"{found}; these are {offset + 1:,} to {last:,}." if partial else f"{found}."


def learning_object(catalog: Catalog, item: LearningObject) -> Lines:
    say, metadata = Phrases(catalog), item.metadata
    time = "" if item.minutes is None else minutes(item.minutes)
    youngest, oldest = ("" if age is None else age for age in metadata.ages or (None, None))
    fields: dict[str, Sequence[str]] = {
        "parts": [part.id for part in metadata.parts],
        "requires": [say.choice(choice) for choice in item.requires] or ["nothing"],
        "teaches": [say.show(name) for name in item.teaches] or ["nothing"],
        "study time": [
            f"{time or 'unknown'}{' (incomplete)' if time and metadata.minutes_incomplete else ''}"
        ],
        "languages": metadata.languages,
        "keywords": metadata.keywords,
        "formats": metadata.formats,
        "contributors": [contributor.name for contributor in metadata.contributors],
        "difficulty": [metadata.difficulty] if metadata.difficulty else [],
        "ages": [f"{youngest}-{oldest}"] if metadata.ages else [],
        "licences": metadata.licences,
    }
    yield f"{item.id} “{item.title}”"
    for field, values in fields.items():
        if values:
            more = f"; and {len(values) - _MOST_LISTED:,} more" if len(values) > _MOST_LISTED else ""
            yield f"  {field:<13}{'; '.join(values[:_MOST_LISTED])}{more}"


def plan(catalog: Catalog, result: Plan) -> Lines:
    say = Phrases(catalog)
    for place, name in enumerate(result.objects, 1):
        time = catalog.objects[name].minutes
        yield f"{place:>4}. {say.item(name)}{'' if time is None else f', {minutes(time)}'}"
    yield say.plan(result)


def coverage(catalog: Catalog, result: Coverage) -> Lines:
    say = Phrases(catalog)
    for row in result.rows:
        objects = listing(row.objects[:3], omitted=row.object_count - len(row.objects[:3]))
        line = f"{row.status.replace('_', ' '):<14}{'  ' * min(row.depth, 20)}{say.show(row.id)}"
        yield f"{line}: {objects}" if objects else line
    counts = ", ".join(
        f"{count:,} {status.replace('_', ' ')}" for status, count in result.counts.items() if count
    )
    yield f"{counted(len(result.rows), 'class', 'classes')}: {counts}."
    if any(count for status, count in result.counts.items() if status == "not_connected"):
        yield "Not connected: no mapping leads there from what the objects teach. Load a crosswalk."
    if len(result.taxonomies) > 1:
        yield f"These are {len(result.taxonomies):,} taxonomies. --taxonomy picks one."


def diff(old: Catalog, new: Catalog, result: Diff) -> Lines:
    was, now = Phrases(old), Phrases(new)
    for tag in result.retired:
        replacement = f"; replaced by {now.classes(tag.replacements)}" if tag.replacements else ""
        yield f"RETIRED {was.show(tag.id)} ({tag.fate}), used by {listing(tag.objects)}{replacement}"
    for heading, say, changes, verb in (
        ("STOPPED", was, result.stopped, "lost"),
        ("STARTED", now, result.started, "new"),
    ):
        for change in changes:
            needed = change.was if say is was else change.any_of
            yield f"{heading} {say.item(change.object)} needs {say.choice(needed)}"
            yield from indented(f"{verb}: {say.statement(statement)}" for statement in change.statements)
    yield (
        f"{counted(len(result.retired), 'tag')} retired; {counted(len(result.stopped), 'requirement')} "
        f"stopped being covered, and {len(result.started):,} started."
    )
