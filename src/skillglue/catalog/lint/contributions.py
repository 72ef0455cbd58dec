"""Objects with no tags, assessments that come too early, and alignments stated as teaching."""

from collections.abc import Iterator
from functools import partial

from pyroaring import BitMap

from skillglue.catalog.courses.terms import read_terms
from skillglue.index.flow import Inheritance
from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model import Finding, Reading, Severity, TagKind
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.text import counted, listing, quoted


def untagged_objects(index: Index) -> Iterator[Finding]:
    if untagged := [index.objects.records[at] for at in index.objects.untagged()]:
        message = (
            f"no class is named by {counted(len(untagged), 'object')}: {quoted([r.id for r in untagged])}. "
            "`skillglue suggest tags` proposes some."
        )
        yield Finding("untagged-objects", Severity.INFO, message, untagged[0].location)


def early_assessments(index: Index) -> Iterator[Finding]:
    """In the default course. The object's own teaching counts, as does its term's if that has no order."""
    objects, names = index.objects, index.names
    if not any(objects.tagged(at, TagKind.ASSESSES) for at in objects.stated.keys() - objects.withdrawn):
        return
    known = Closure(index.rules)
    for term in read_terms(index):
        positions = [objects.position[name] for name in term.objects]
        if term.reading is not Reading.IN_TURN:
            known.learn(number for at in positions for number in objects.teaches[at])
        for at in positions:
            known.learn(objects.teaches[at])
            untaught = [names.ids[n] for n in objects.tagged(at, TagKind.ASSESSES) if n not in known]
            if untaught:
                record = objects.records[at]
                message = (
                    f"“{record.id}” assesses {listing(list(map(names.show, untaught)))}, which nothing has "
                    "taught by then. Teach it earlier, unless learners bring it along."
                )
                yield Finding("assessed-not-taught", Severity.WARNING, message, record.location)


def likely_alignments(index: Index) -> Iterator[Finding]:
    """Whoever means that all of a class is taught has no reason to list one of its subclasses too."""
    objects, names = index.objects, index.names
    lineage = Inheritance(partial(own_parents, index), BitMap)
    for at in objects.position.values():
        if len(objects.teaches[at]) < 2:
            continue
        stop_if_cancelled()
        taught = objects.tagged(at, TagKind.TEACHES)
        parents = BitMap(filter(objects.has_subclasses, taught))
        listed = (((parents & lineage.of(n)) - BitMap((n,)), n) for n in (taught if parents else ()))
        pairs = ((above.min(), number) for above, number in listed if above)
        if pair := next(pairs, None):
            record = objects.records[at]
            whole, part = (names.show(names.ids[number]) for number in pair)
            message = (
                f"“{record.id}” teaches all of {whole}, yet lists its subclass {part} too. If these are "
                'alignments, state them as `addresses`, or add --column "HEADING=addresses".'
            )
            yield Finding("looks-like-alignment", Severity.WARNING, message, record.location)
