"""The changes that correct an object or close a gap, and what a change would do to a catalog."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from skillglue.catalog.catalog import Catalog
from skillglue.catalog.course_edits import locate
from skillglue.catalog.doubts import doubt_findings
from skillglue.catalog.gaps import Gap
from skillglue.catalog.revising import match_tags
from skillglue.model import (
    COMPLETED,
    NO_SCHEDULE,
    Course,
    Finding,
    InputError,
    ObjectRecord,
    Schedule,
    Severity,
    Tag,
    Timing,
    UnknownNameError,
)
from skillglue.model.changes import Change, DecideMapping, DecideTag, EditObject
from skillglue.model.object_fields import get_field, tag_fields
from skillglue.model.reviews import REQUIRES, ReviewRow
from skillglue.model.text import fold

# The field that holds the requirements of each timing.
REQUIREMENT_FIELDS = {
    Timing.BEFORE: REQUIRES,
    Timing.BY_TERM: "schedule.corequisites",
    Timing.IN_TERM: "schedule.strict_corequisites",
}


class TagEntry(NamedTuple):
    """One tag of an object or, in a requirement, a choice of them."""

    any_of: tuple[str, ...]
    review: ReviewRow | None = None  # the accepted row that it comes from


def tag_entries(catalog: Catalog, id: str, field: str) -> list[TagEntry]:
    """What an object has in a field of tags: as stated or inferred, and then as accepted in a review."""
    reviewed = [TagEntry(row.classes, row) for row in catalog.accepted_tags(id) if row.relation == field]
    return [*(TagEntry(_names(choice)) for choice in _own_tags(catalog, id, field)), *reviewed]


def add_tag(catalog: Catalog, id: str, field: str, name: str, beside: Sequence[str] = ()) -> list[Change]:
    """Tag an object. `beside` is a requirement of it to which the new class is an alternative."""
    tags, tag = _own_tags(catalog, id, field), _resolve_tag(catalog, field, name)
    if beside and (field not in REQUIREMENT_FIELDS.values() or tuple(beside) not in map(_names, tags)):
        raise InputError("the object no longer has that requirement. Choose another.")
    if tag.name in beside or (not beside and (tag.name,) in map(_names, tags)):
        return []
    wanted = [(*c, tag) if _names(c) == tuple(beside) else c for c in tags] if beside else [*tags, (tag,)]
    return [EditObject(id, {field: tuple(wanted)})]


def remove_tag(catalog: Catalog, id: str, field: str, any_of: Sequence[str]) -> list[Change]:
    """A tag that came from a review is rejected there."""
    tags = _own_tags(catalog, id, field)
    kept = tuple(choice for choice in tags if set(_names(choice)) != set(any_of))
    rows = (r for r in catalog.accepted_tags(id) if r.relation == field and set(r.classes) == set(any_of))
    rejections = [decide(row, accepted=False) for row in rows]
    return [EditObject(id, {field: kept}), *rejections] if len(kept) < len(tags) else rejections


def edit_object(catalog: Catalog, id: str, fields: Mapping[str, Any]) -> list[Change]:
    """Requirements that name an object by its title go on meaning it when it gets another."""
    objects = catalog._index.objects
    own = objects.position.get(id)
    titles = {n for n, at in objects.named.items() if at == own and fold(objects.names.ids[n]) != fold(id)}
    changes: list[Change] = [EditObject(id, fields)]
    if not titles or fields.get("title", old := catalog.record_of(id).title) == old:
        return changes
    renamed = {objects.names.ids[number]: Tag(COMPLETED + id) for number in titles}
    for name, at in objects.position.items():
        paths = {
            REQUIREMENT_FIELDS[when]
            for choice, when in objects.requirements(at)
            if titles.intersection(choice)
        }
        if paths and name != id:
            tags = {path: _own_tags(catalog, name, path) for path in sorted(paths)}
            changes.append(
                EditObject(
                    name, {p: tuple(tuple(renamed.get(t.name, t) for t in c) for c in tags[p]) for p in tags}
                )
            )
    return changes


def with_term(catalog: Catalog, record: ObjectRecord, course: Course) -> ObjectRecord:
    """A new object, stating its term in a course if the others there state that term too."""
    term = course.terms[locate(course, record.id)[0]]
    mates = (catalog.record_of(name) for name in term.objects if name != record.id)
    schedule = next((mate.schedule for mate in mates if mate.schedule.term == term.name), NO_SCHEDULE)
    return record._replace(schedule=Schedule(schedule.term, ordered=schedule.ordered))


def decide(row: ReviewRow, *, accepted: bool) -> Change:
    if not row.is_tag:
        return DecideMapping(row.item, row.relation, row.classes, accepted, row.confidence, row.why)
    if len(row.classes) > 1:
        raise InputError("this row offers a choice of classes. Decide it in its own file.", row.location)
    return DecideTag(row.item, row.relation, row.classes[0], accepted, row.confidence, row.why)


def gaps_without(catalog: Catalog, id: str) -> list[Gap]:
    """The gaps that removing an object would open in the catalog's own course."""
    if catalog.course().order in ((), (id,)):
        return []
    known = {(gap.object, gap.requirement) for gap in catalog.check().gaps}
    after = catalog.with_objects(removed=[id]).check().gaps
    return [gap for gap in after if (gap.object, gap.requirement) not in known]


def new_doubts(old: Catalog, new: Catalog) -> Iterator[Finding]:
    """Why statements are doubtful in the new catalog that were not in the old."""
    known = set(doubt_findings(old._index))
    return (f for f in doubt_findings(new._index) if f not in known and f.severity is not Severity.INFO)


def _names(choice: Sequence[Tag]) -> tuple[str, ...]:
    return tuple(tag.name for tag in choice)


def _own_tags(catalog: Catalog, id: str, field: str) -> list[tuple[Tag, ...]]:
    """Inferred requirements count, so that editing one keeps the others."""
    if field not in tag_fields():
        raise InputError(f"“{field}” is no kind of tag.")
    stated = get_field(catalog.record_of(catalog.resolve_object(id)), field)
    if stated is not None:
        return list(map(tuple, match_tags(catalog, stated)))
    accepted = {row.classes for row in catalog.accepted_tags(id) if row.relation == REQUIRES}
    return [tuple(map(Tag, choice)) for choice in catalog.objects[id].requires if choice not in accepted]


def _resolve_tag(catalog: Catalog, field: str, name: str) -> Tag:
    """A requirement may name an object. Where no taxonomy is loaded, any other words are a new tag."""
    if not name.strip():
        raise InputError("name a class to add.")
    try:
        return Tag(catalog.resolve(name))
    except UnknownNameError as unknown:
        try:
            if field in REQUIREMENT_FIELDS.values():
                return Tag(COMPLETED + catalog.resolve_object(name))
        except UnknownNameError:
            pass
        if catalog.classes.are_only_tags:
            return Tag(name.strip())
        raise unknown from None
