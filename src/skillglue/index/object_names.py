"""Finding the objects that required tags name, where they name no class."""

from collections.abc import Mapping, Sequence

from skillglue.model import NO_SCHEDULE, ObjectRecord
from skillglue.model.text import fold


def find_named(
    tags: Mapping[int, str], positions: Mapping[str, int], titles: Sequence[str]
) -> dict[int, int]:
    """For each tag that is one object's id, or else one object's title, that object's position."""
    keys = {number: fold(text) for number, text in tags.items()}
    by_id: dict[str, list[int]] = {key: [] for key in keys.values()}
    by_title: dict[str, list[int]] = {key: [] for key in by_id}
    # Folding every id and title of a large catalog is slow, so a cheaper test comes first.
    endings = {key[-1:] for key in by_id}
    for name, position in positions.items():
        if name[-1:].casefold() in endings:
            # Of two objects that had one id, the later is now "file:id", and the bare id fits both.
            for key in {fold(name), fold(name.rpartition(":")[2])} & by_id.keys():
                by_id[key].append(position)
        title = titles[position]
        if title[-1:].casefold() in endings and (key := fold(title)) in by_title:
            by_title[key].append(position)
    fitting = ((number, by_id[key] or by_title[key]) for number, key in keys.items())
    return {number: found[0] for number, found in fitting if len(found) == 1}


def may_be_class(record: ObjectRecord) -> bool:
    """A list of outcomes under `code, title` reads as untagged objects. Listing one does not teach it."""
    is_tagged = record.requires is not None or record.teaches or record.contributions
    is_taken = record.minutes is not None or record.schedule is not NO_SCHEDULE or record.metadata.url
    return record.location.row is not None and not (is_tagged or is_taken)
