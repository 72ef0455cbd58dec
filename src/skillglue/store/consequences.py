"""What a change of sources would break, from the snapshots before and after it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skillglue.catalog import Catalog
from skillglue.catalog.diff import Diff
from skillglue.model import Course, Error, Finding
from skillglue.model.errors import UnreadError
from skillglue.store import answers
from skillglue.store.database import Store
from skillglue.store.snapshot import Snapshot


class LostTag(NamedTuple):
    id: str  # of the class that it names now
    objects: tuple[str, ...]


class UnmetRequirement(NamedTuple):
    object: str
    any_of: tuple[str, ...]


class CourseEffect(NamedTuple):
    name: str
    lost: int  # of its objects and its entry knowledge
    gaps_before: int | None  # None if it cannot be checked
    gaps_after: int | None


@dataclass(frozen=True, slots=True)
class Consequences:
    """Gaps are those of all the objects in their default order."""

    added_objects: tuple[str, ...]
    changed_objects: tuple[str, ...]
    removed_objects: tuple[str, ...]
    lost_tags: tuple[LostTag, ...]
    new_gaps: tuple[UnmetRequirement, ...]
    closed_gaps: tuple[UnmetRequirement, ...]
    unread: tuple[Finding, ...]  # if any, tags and gaps cannot be told, and are left empty
    courses: tuple[CourseEffect, ...]
    lapsed: tuple[Finding, ...]  # edits, mappings and decisions that would stop holding
    answers: int  # that would count for no class


def foresee(store: Store, old: Snapshot, new: Snapshot) -> Consequences:
    diff, unread = Diff((), (), ()), tuple[Finding, ...]()
    try:
        if old.catalog.objects:
            diff = old.catalog.diff(new.catalog)
    except UnreadError as error:
        unread = tuple(error.findings)
    before, after = ({each.key_of_object(id): id for id in each.catalog.objects} for each in (old, new))
    known = set(old.findings)
    return Consequences(
        tuple(id for key, id in after.items() if key not in before),
        tuple(id for key, id in after.items() if key in before and _differs(old, before[key], new, id)),
        tuple(id for key, id in before.items() if key not in after),
        tuple(LostTag(each.id, each.objects) for each in diff.retired),
        tuple(UnmetRequirement(each.object, each.any_of) for each in diff.stopped),
        tuple(UnmetRequirement(each.object, each.was) for each in diff.started),
        unread,
        tuple(_affected_courses(old, new)),
        tuple(f for f in new.findings if f.code in ("lapsed-edit", "lost-class") and f not in known),
        sum(n for key, n in answers.count_by_skill(store).items() if _has(old, key) and not _has(new, key)),
    )


def _differs(old: Snapshot, old_id: str, new: Snapshot, new_id: str) -> bool:
    was, now = old.catalog.record_of(old_id), new.catalog.record_of(new_id)
    return was._replace(location=now.location) != now


def _has(snapshot: Snapshot, class_key: str) -> bool:
    keys = snapshot.class_keys
    return not keys.is_lost(class_key) and keys.id_of(class_key) in snapshot.catalog.classes


def _affected_courses(old: Snapshot, new: Snapshot) -> Iterator[CourseEffect]:
    earlier = old.courses
    for name, saved in new.courses.items():
        was, now = earlier.get(name, saved).course, saved.course
        lost = max(0, _count_missing(new.catalog, now) - _count_missing(old.catalog, was))
        effect = CourseEffect(name, lost, _count_gaps(old.catalog, was), _count_gaps(new.catalog, now))
        if lost or effect.gaps_before != effect.gaps_after:
            yield effect


def _count_missing(catalog: Catalog, course: Course) -> int:
    objects = sum(id not in catalog.objects for id in course.order)
    return objects + sum(id not in catalog.classes for id in course.knows)


def _count_gaps(catalog: Catalog, course: Course) -> int | None:
    try:
        return len(catalog.check(course).gaps)
    except Error:
        return None
