"""The parts of the input that were not read, and the objects that each may speak of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.index.objects import Objects
from skillglue.index.postings import Postings
from skillglue.knowledge import Closure, Closures
from skillglue.model import Aspect, Finding, Source, TagKind


class UnreadPart(NamedTuple):
    finding: Finding
    positions: BitMap | None  # None if it may speak of any object, or of objects that were not loaded


def ignoring(sources: Sequence[Source]) -> Callable[[Finding], bool]:
    """A test of whether the user has accepted a finding's code, for its file or for every file."""
    codes = {source.name: set(source.options.ignore) for source in sources}
    everywhere = set.intersection(*codes.values()) if codes else set()
    return lambda finding: finding.code in codes.get(finding.location.file, everywhere)


def find_unread_parts(sources: Sequence[Source], objects: Objects) -> Iterator[UnreadPart]:
    """Those that the user has not accepted."""
    for source in sources:
        whole: BitMap | None = None
        for finding in source.findings:
            if not finding.bears_on or finding.code in source.options.ignore:
                continue
            if Aspect.MAPPINGS in finding.bears_on:
                yield UnreadPart(finding, None)
            elif finding.code == "unread-prerequisites":  # these matter only where requirements are inferred
                inferring = [at for at in objects.position.values() if objects.records[at].requires is None]
                yield from [UnreadPart(finding, BitMap(inferring))] if inferring else ()
            elif finding.objects is None:
                whole = whole or _positions([record.id for record in source.objects], objects)
                yield UnreadPart(finding, whole)
            else:
                yield UnreadPart(finding, _positions(finding.objects, objects))


def failed_inferences(objects: Objects, positions: Iterable[int]) -> Iterator[UnreadPart]:
    """A tag that names no one class has no prerequisites, so its object would seem to require nothing."""
    if not objects.knowledge.prerequisites:
        return
    is_ignored, known = ignoring(objects.names.classes.sources), len(objects.knowledge.number)
    lost: list[tuple[int, Finding]] = []
    for position in filter(objects.is_inferred, positions):
        # Beside what is taught, an alignment to a framework that is not loaded is a remark.
        tags = objects.tagged(position, TagKind.TEACHES) or objects.teaches[position]
        has_own_class = any(number >= known for number in tags)
        for finding in objects.findings.get(position, ()):
            is_lost = finding.code == "ambiguous-tag" or (finding.code == "unknown-tag" and has_own_class)
            if is_lost and not is_ignored(finding):
                lost.append((position, finding))
    unaffected = _self_contained(objects, [position for position, _ in lost]) if lost else ()
    for position, finding in lost:
        if position not in unaffected:
            message = f"{finding.message} What this object requires is inferred from its tags."
            unread = replace(finding, message=message, bears_on=(Aspect.REQUIREMENTS,))
            yield UnreadPart(unread, BitMap((position,)))


def _self_contained(objects: Objects, positions: Sequence[int]) -> BitMap:
    """Those that cover both ends of every prerequisite, and so require nothing whatever a tag means."""
    rules, number = objects.knowledge.rules, objects.names.number
    ends = {number.get(name, -1) for s in objects.knowledge.prerequisites for name in (s.subject, *s.objects)}
    by_tag = Postings((at, objects.teaches[at]) for at in positions)
    covered = Closure(rules, chain.from_iterable(objects.teaches[at] for at in positions))
    if not all(end in covered for end in ends):
        return BitMap()
    closures = Closures(rules, ends, covered).learn(lambda tag: by_tag.any_of((tag,)))
    return BitMap.intersection(*map(closures.covering, ends))


def without_objects(parts: Sequence[UnreadPart], gone: BitMap) -> list[UnreadPart]:
    """An object that is replaced or removed no longer depends on what its file left unread."""
    left = (
        part._replace(positions=part.positions - gone)
        if part.positions and part.positions.intersect(gone)
        else part
        for part in parts
    )
    return [part for part in left if part.positions is None or part.positions]


def _positions(ids: Sequence[str], objects: Objects) -> BitMap | None:
    if ids and all(map(objects.__contains__, ids)):
        return BitMap(map(objects.position.__getitem__, ids))
    return None
