"""Learning objects that a program made, as the records that a reader would give."""

from collections.abc import Iterable
from math import inf
from numbers import Real

from skillglue.model import (
    STATUSES,
    InputError,
    LearningObject,
    Location,
    ObjectRecord,
    Schedule,
    Tag,
    TagKind,
)


def as_record(item: LearningObject | ObjectRecord) -> ObjectRecord:
    if isinstance(item, ObjectRecord):
        return item
    if not isinstance(item, LearningObject) or not isinstance(item.id, str) or not item.id.strip():
        raise InputError(f"{item!r:.80} is not a LearningObject with an id.")
    location = item.location or Location(f"object “{item.id}”")
    for unit, amount in (("minutes", item.minutes), ("credits", item.credits)):
        if amount is not None and not (isinstance(amount, Real) and 0 <= amount < inf):
            raise InputError(f"its {unit} are {amount!r}. Give a number from 0 up, or None.", location)
    if item.metadata.status not in ("", *STATUSES):
        message = f"its status is {item.metadata.status!r}. Leave it empty, or use: {', '.join(STATUSES)}."
        raise InputError(message, location)

    def tags(names: Iterable[str]) -> tuple[Tag, ...]:
        listed = (names,) if isinstance(names, str) else names
        return tuple(Tag(str(name), item.labels.get(name, ""), item.schemes.get(name, "")) for name in listed)

    requires = tuple(map(tags, item.requires))
    stated = {kind: tuple((tag,) for tag in tags(names)) for kind, names in item.tags.items()}
    teaches = stated.pop(TagKind.TEACHES, ())
    by_term, in_term = (
        tuple(map(tags, choices)) for choices in (item.corequisites, item.strict_corequisites)
    )
    schedule = Schedule(str(item.term), item.credits, by_term, in_term, item.ordered)
    return ObjectRecord(
        item.id,
        item.title,
        requires,
        teaches,
        item.minutes,
        location,
        item.metadata,
        schedule,
        tuple(stated.items()),
    )
