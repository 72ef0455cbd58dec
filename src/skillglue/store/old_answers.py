"""Giving keys to the answers of format 1, which hold the ids that their classes had at the time.

An id such as "1" would go to whichever table brought that id next. So an answer takes the key of what its id
means in the sources that format 1 served. If it means nothing there, it is marked, and counts for no class.
"""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, bindparam, select, update

from skillglue.catalog.revising import match_tags, pin_object
from skillglue.model import Tag
from skillglue.model.changes import ChangeKind
from skillglue.store.answers import StoredAnswer
from skillglue.store.contents import StoreContents
from skillglue.store.recognition import is_serial
from skillglue.store.snapshot import Snapshot
from skillglue.store.tables import answers

_UNPLACED = " (an id of format 1 that names no class)"


def place_stored_answers(connection: Connection, old: StoreContents, new: Snapshot) -> None:
    """Before a new registry is written. The first places every answer, and a later one those still marked."""
    sources = _possible_homes(old, new)
    if old.registry and not sources:
        return
    query = select(answers.c.skill).distinct()
    skills = connection.scalars(query.where(answers.c.skill.endswith(_UNPLACED)) if old.registry else query)
    keys = _place(skills.all(), new, sources)
    if new_keys := {skill: key for skill, key in keys.items() if key != skill}:
        rows = connection.execute(select(answers.c.number, answers.c.skill))  # no index finds them by skill
        moves = [{"at": at, "key": new_keys[skill]} for at, skill in rows if skill in new_keys]
        moving = update(answers).where(answers.c.number == bindparam("at"))
        connection.execute(moving.values(skill=bindparam("key")), moves)


def _possible_homes(old: StoreContents, new: Snapshot) -> list[str]:
    """The sources, by label, that format 1 may have served and whose classes only now get their keys.

    It kept no record of named files, so a store's first sources and its first named files may be those.
    """
    versions = old[ChangeKind.SOURCE]
    known = [label for label, each in old.registry.items() if not each.is_demo]
    has_had_files = any(label not in versions for label in known)
    return [
        label
        for label, served in new.loaded.served.items()
        if label not in old.registry or not old.registry[label].classes
        if (label in versions and versions[label].is_of_format_1)
        or (served.origin == "file" and not has_had_files)
        or not known
    ]


def place_answers(
    given: Sequence[StoredAnswer], snapshot: Snapshot, sources: Collection[str], only_marked: bool = False
) -> list[StoredAnswer]:
    skills = {each.skill for each in given if not only_marked or each.skill.endswith(_UNPLACED)}
    keys = _place(skills, snapshot, sources)
    return [each._replace(skill=keys.get(each.skill, each.skill)) for each in given]


def _place(skills: Iterable[str], snapshot: Snapshot, sources: Collection[str]) -> dict[str, str]:
    """The key for each id of format 1, marked or not. No table counts but those among the `sources`."""
    base, catalog = snapshot.loaded, snapshot.catalog
    in_tables: dict[str, set[str]] = {}
    for label in base.registry.keys() & sources:
        for entry in base.registry[label].classes:
            if base.class_keys.is_live(entry.key):
                in_tables.setdefault(entry.local, set()).add(entry.key)

    def otherwise_named(name: str) -> set[str]:
        ((tag,),) = match_tags(catalog, ((pin_object(catalog, Tag(name)),),))
        key = base.class_keys.key_of(tag.name)
        is_meant = tag.name in catalog.classes and base.class_keys.source_of(key) in (None, *sources)
        return {key} if is_meant else set()

    def key_of(name: str) -> str:
        keys = in_tables.get(name) or otherwise_named(name)
        return next(iter(keys)) if len(keys) == 1 else name + _UNPLACED if is_serial(name) else name

    return {skill: key_of(skill.removesuffix(_UNPLACED)) if skill else "" for skill in skills}
