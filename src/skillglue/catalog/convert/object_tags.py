"""The tags with which an object is written, and their cells in a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillglue.index.cells import SEPARATOR, join_cell
from skillglue.index.objects import Objects
from skillglue.index.tags import Choice
from skillglue.model import CONTRIBUTIONS, ObjectRecord, TagKind, Tags, Timing
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.reviews import REQUIRES


def leaves_requirements_open(objects: Objects, position: int) -> bool:
    """Whether nobody has stated any, so that a reader is to infer them."""
    return objects.records[position].requires is None and not _accepted_choices(objects, position, REQUIRES)


def own_tags(objects: Objects, position: int, kind: TagKind) -> list[int]:
    """Less the classes that only say that this object was taken, which a reader adds by itself."""
    names, id = objects.names, objects.records[position].id
    owners = ((number, names.owners.get(names.ids[number])) for number in objects.tagged(position, kind))
    return [number for number, owner in owners if not owner or owner.id != id]


def as_row(objects: Objects, position: int, added: Sequence[int], as_typed: bool) -> ObjectRecord:
    """The record with each field of tags as one cell. With `as_typed`, a source's cell keeps its words."""
    stop_if_cancelled()
    names, record = objects.names, objects.records[position]

    def spell(choices: Iterable[Choice]) -> str:
        return join_cell(([names.ids[number] for number in choice] for choice in choices), names.most_pieces)

    def cell(role: str, typed: Tags | None, choices: Sequence[Choice]) -> str:
        # A tag that nothing defines may hold a separator only because another file gave it whole.
        own = (names.ids[n] for choice in choices for n in choice if n >= names.classes.defined)
        if not as_typed or not isinstance(typed, str) or any(map(SEPARATOR.search, own)):
            return spell(choices)
        return "; ".join(filter(None, (typed, spell(_accepted_choices(objects, position, role)))))

    def tags(kind: TagKind, stated: Sequence[Tags], more: Sequence[int] = ()) -> str:
        numbers = (*own_tags(objects, position, kind), *more)
        return cell(kind, stated[0] if len(stated) == 1 else None, [(number,) for number in numbers])

    schedule = record.schedule
    if concurrent := objects.corequisites.get(position):
        by_term, in_term = (
            cell(wanted, typed, [choice for choice, timing in concurrent if timing is wanted])
            for wanted, typed in (
                (Timing.BY_TERM, schedule.corequisites),
                (Timing.IN_TERM, schedule.strict_corequisites),
            )
        )
        schedule = replace(schedule, corequisites=by_term, strict_corequisites=in_term)
    is_open = leaves_requirements_open(objects, position)
    return record._replace(
        requires=None if is_open else cell(REQUIRES, record.requires, objects.requires[position]),
        teaches=tags(TagKind.TEACHES, [record.teaches], added),
        schedule=schedule,
        contributions=tuple(
            (kind, tags(kind, [stated for other, stated in record.contributions if other == kind]))
            for kind in (CONTRIBUTIONS if position in objects.stated else ())
        ),
    )


def _accepted_choices(objects: Objects, position: int, relation: str) -> list[Choice]:
    rows = [classes for row, classes in objects.accepted.get(position, ()) if row.relation == relation]
    return rows if relation == REQUIRES else [(number,) for classes in rows for number in classes]
