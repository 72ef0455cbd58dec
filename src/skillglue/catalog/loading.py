"""From what the user names, and says about it, to an index."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from skillglue import formats
from skillglue.formats.roles import checked_roles
from skillglue.index.build import build_index
from skillglue.index.index import Index
from skillglue.index.records import as_record
from skillglue.model import InputError, LearningObject, ReadOptions, Source
from skillglue.model.collector import collector_paused


def read_options(columns: Mapping[str, str] | None = None, ignore: Iterable[str] = ()) -> ReadOptions:
    """The user's word on columns and unread parts. An unknown role or code is an error."""
    if ignore:
        from skillglue.catalog.lint.audit import checked_codes

        ignore = checked_codes(ignore)
    return ReadOptions(checked_roles(columns or {}), tuple(ignore))


def load_index(
    sources: Sequence[object],
    options: ReadOptions,
    *,
    trust: bool = False,
    roll_up: Iterable[str | os.PathLike[str]] = (),
    reason: bool = False,
    precedes: bool = False,
) -> Index:
    if isinstance(roll_up, bool) and roll_up:
        raise InputError("roll_up names the taxonomies to roll up. Give their titles, IRIs or files.")
    exhaustive = [
        str(name) for name in ([roll_up] if isinstance(roll_up, str | os.PathLike) else roll_up or ())
    ]
    with collector_paused():
        files = [source for source in sources if not isinstance(source, LearningObject | Source)]
        read = with_ignored([source for source in sources if isinstance(source, Source)], options)
        if reason:
            from skillglue.catalog.reasoner import read_and_reason

            read = read_and_reason(files, read, trust, options)
        else:
            read = [*formats.read(*files, options=options), *read]
        if records := [as_record(item) for item in distinct_objects(sources)]:
            place = 0 if isinstance(sources[0], LearningObject) else len(read)
            own = Source("objects", "learning objects in memory", objects=records)
            read[place:place] = with_ignored([own], options)
        return build_index(read, trust=trust, roll_up=exhaustive, precedes=precedes)


def with_ignored(sources: Iterable[Source], options: ReadOptions) -> list[Source]:
    """Sources that have been read take the codes to ignore. Roles come too late for them."""
    return [
        replace(source, options=source.options | ReadOptions(ignore=options.ignore)) for source in sources
    ]


def distinct_objects(items: Iterable[object]) -> list[LearningObject]:
    found: dict[str, LearningObject] = {}
    for item in items:
        if isinstance(item, LearningObject) and found.setdefault(item.id, item) != item:
            raise InputError(f"two different objects have the id “{item.id}”. Give each an id of its own.")
    return list(found.values())
