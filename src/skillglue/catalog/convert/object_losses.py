"""What a written file of objects lacks, found by reading it back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from itertools import chain
from math import isclose

from skillglue.catalog.convert.object_tags import own_tags
from skillglue.catalog.courses.terms import is_course
from skillglue.formats.document import Document
from skillglue.formats.registry import read_document
from skillglue.index.index import Index
from skillglue.index.objects import Objects
from skillglue.index.updates import put_objects
from skillglue.model import CONTRIBUTIONS, HARMLESS, InputError, Metadata, ReadOptions, TagKind
from skillglue.model.collector import collector_paused
from skillglue.model.conversions import Loss
from skillglue.model.text import fold

_TABLES = (".csv", ".xlsx")
# The fields that no check, plan or coverage depends on.
_DESCRIPTIVE = {"title", *(field.name for field in fields(Metadata))} - {"status", "parts"}


def losses_on_reading(
    index: Index, positions: Sequence[int], added: Callable[[int], Sequence[int]], data: bytes, extension: str
) -> Iterator[Loss]:
    old = index.objects
    harmless = _harmless_headings(index, positions) if extension in _TABLES else []
    options = ReadOptions(dict.fromkeys(harmless, HARMLESS))
    try:
        with collector_paused():
            source = read_document(Document(f"the written file{extension}", data, options=options), "")
            new = old.fork()
            put_objects(new, source.objects)
    except InputError as error:
        raise InputError(f"these objects would not read back ({error}) Write another form.") from error
    ids = [old.records[at].id for at in positions]
    read = dict.fromkeys(record.id for record in source.objects)
    if missing := tuple(name for name in ids if name not in read):
        yield Loss("object-id", "These objects read back under another id, or not at all.", missing, True)
    elif ids != list(read):
        moved = tuple(name for name, other in zip(ids, read, strict=False) if name != other)
        yield Loss("object-order", "These objects read back at another place in the sequence.", moved, True)
    changed = defaultdict(list)
    for name, at in zip(ids, positions, strict=True):
        for field in _differences(old, new, at, added(at)):
            changed[field].append(name)
    for field, names in changed.items():
        what = "further columns" if field == "other" else field.replace("_", " ")
        message = f"These objects read back with a difference in their {what}."
        yield Loss("object-field", message, tuple(names), field not in _DESCRIPTIVE)
    was_plan = any(is_course(old.records[at].schedule) for at in positions)
    if was_plan and not any(is_course(record.schedule) for record in source.objects):
        message = "With no credits or co-requisites, the terms read back in turn. Check with --parallel."
        yield Loss("degree-plan", message, (), True)
    yield from _remarks(old, new, positions)
    if extension in _TABLES and (labelled := _labelled_tags(old, positions)):
        yield Loss(
            "lost-labels", "A table has no place for the labels of tags that no taxonomy defines.", labelled
        )
    if harmless:
        message = 'To read the file, say again that these columns are harmless: --column "HEADING=other".'
        yield Loss("unread-parts", message, tuple(harmless))


def _labelled_tags(objects: Objects, positions: Sequence[int]) -> tuple[str, ...]:
    names = objects.names
    own = {
        n
        for n in range(names.classes.defined, len(names.ids))
        if names.label(names.ids[n]) not in ("", names.ids[n])
    }
    own -= objects.completions()
    used = (chain(objects.tagged(at, *TagKind), *objects.requires[at]) for at in (positions if own else ()))
    return tuple(names.ids[number] for number in sorted(own.intersection(chain.from_iterable(used))))


def _remarks(old: Objects, new: Objects, positions: Sequence[int]) -> Iterator[Loss]:
    """What no form holds."""
    if fixed := [at for at in positions if old.is_inferred(at) and not new.is_inferred(at)]:
        message = "Beside an accepted requirement, these objects' inferred ones are written as stated."
        yield Loss("inference", message, tuple(old.records[at].id for at in fixed))
    if unsure := [at for at in positions if any(f.code == "ambiguous-tag" for f in old.findings.get(at, ()))]:
        message = "A tag of these objects fits several classes, so it covers nothing and may be left out."
        yield Loss("ambiguous-tag", message, tuple(old.records[at].id for at in unsure))
    if lessons := tuple(old.records[at].id for at in positions if old.body(at).strip()):
        yield Loss("lesson-text", "The text under these lessons' front matter is not written.", lessons)


def _harmless_headings(index: Index, positions: Sequence[int]) -> list[str]:
    """The further columns that are harmless only by the user's word."""
    roles = (pair for source in index.names.classes.sources for pair in source.options.columns.items())
    said = {fold(heading) for heading, role in roles if role == HARMLESS}
    further = (heading for at in positions for heading, _ in index.objects.records[at].metadata.other)
    return [heading for heading in dict.fromkeys(further if said else ()) if fold(heading) in said]


def _differences(old: Objects, new: Objects, at: int, added: Sequence[int]) -> Iterator[str]:
    was, now = old.records[at], new.records[at]
    if set(old.requirements(at)) != set(new.requirements(at)):
        yield "requirements"
    if {*own_tags(old, at, TagKind.TEACHES), *added} != set(own_tags(new, at, TagKind.TEACHES)) or (
        (at in old.stated or at in new.stated)
        and any(set(old.tagged(at, kind)) != set(new.tagged(at, kind)) for kind in CONTRIBUTIONS)
    ):
        yield "tags"
    if was.title != now.title and (was.title or now.title != was.id):  # some forms demand a title
        yield "title"
    if was.minutes != now.minutes and not (was.minutes and isclose(was.minutes, now.minutes or 0)):
        yield "study time"
    if was.schedule is not now.schedule:
        for field, words in (("term", "term"), ("credits", "credits"), ("ordered", "being in order")):
            if getattr(was.schedule, field) != getattr(now.schedule, field):
                yield words
    for name in (field.name for field in fields(Metadata)) if was.metadata != now.metadata else ():
        before, after = getattr(was.metadata, name), getattr(now.metadata, name)
        if set(before) != set(after) if name in ("other", "contributors") else before != after:
            yield name
