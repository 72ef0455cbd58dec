"""A repository's objects, with their accepted tags, as a table, LOM or JSON-LD."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from skillglue.catalog import gate
from skillglue.catalog.convert.object_losses import losses_on_reading
from skillglue.catalog.convert.object_tags import as_row, leaves_requirements_open, own_tags
from skillglue.formats.objects import lom_writer, lom_zip, schemaorg_writer, writing
from skillglue.formats.tables.objects import object_writer
from skillglue.index.build import taxonomies_named
from skillglue.index.index import Index
from skillglue.index.objects import Objects
from skillglue.knowledge import Closure
from skillglue.model import InputError, LearningObject, TagKind
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.conversions import Loss
from skillglue.model.messages import argument

if TYPE_CHECKING:
    from skillglue.catalog.convert.forms import Form, Request

Additions = Callable[[int], tuple[int, ...]]  # the classes to add to what the object at a position teaches


def convert(index: Index, form: "Form", request: "Request") -> tuple[bytes, list[Loss]]:
    objects, extension = index.objects, request.extension or ""
    if request.taxonomy:
        cause = argument("taxonomy") + " chooses a framework to write. To add its classes to objects, use "
        raise InputError(cause + argument("also_in") + ".")
    gate.require_objects(index)
    named = objects.position if request.objects is None else request.objects
    if not (positions := list(dict.fromkeys(map(objects.find, named)))):
        raise InputError("there is nothing to write. Name at least one object.")
    # A file written from input that was partly unread would pass for the whole of it.
    gate.require_read(index, gate.TIMING, lambda: positions)
    added = _covered_in(index, request.also_in) if request.also_in else lambda _: ()

    def described() -> Iterator[LearningObject]:
        return (writing.writable(_describe(objects, at, added(at))) for at in positions)

    losses = []
    if form.name == "table":
        rows = [as_row(objects, at, added(at), as_typed=not request.also_in) for at in positions]
        data = object_writer.serialise(rows, extension)
    else:
        data = _serialise(described(), {objects.records[at].id for at in positions}, extension)
        metadata = (LearningObject("", metadata=objects.records[at].metadata) for at in positions)
        losses += [Loss("nonstandard-value", line) for line in writing.cautions(metadata, form.name)]
    return data, [*losses_on_reading(index, positions, added, data, extension), *losses]


def _serialise(objects: Iterable[LearningObject], ids: Set[str], extension: str) -> bytes:
    if extension == ".zip":
        return lom_zip.write(((each.id, lom_writer.serialise(each)) for each in objects), len(ids))
    if extension == ".xml":
        return lom_writer.serialise_all(objects) if len(ids) > 1 else lom_writer.serialise(*objects)
    return schemaorg_writer.serialise_all(objects, ids)


def _covered_in(index: Index, taxonomy: str) -> Additions:
    """Only the closure of what an object covers counts, so a partial contribution adds nothing."""
    names, objects = index.names, index.objects
    members = chain.from_iterable(each.classes for each in taxonomies_named(names.classes, taxonomy))
    wanted = set(names.numbers(members))

    @cache
    def covered(taught: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(wanted.intersection(Closure(index.rules, taught).reasons).difference(taught)))

    return lambda position: covered(objects.teaches[position])


def _describe(objects: Objects, position: int, added: Sequence[int]) -> LearningObject:
    stop_if_cancelled()
    names, described = objects.names, objects[objects.records[position].id]
    more = [names.ids[number] for number in added]
    inferred = leaves_requirements_open(objects, position)
    return replace(
        described,
        requires=() if inferred else described.requires,
        inferred=inferred,
        teaches=(*(names.ids[number] for number in own_tags(objects, position, TagKind.TEACHES)), *more),
        labels={**described.labels, **{name: label for name in more if (label := names.label(name))}},
        taxonomies={**described.taxonomies, **names.classes.taxonomy_names(more)},
    )
