"""An index for sources that differ from earlier ones only in mappings, prerequisites and decisions.

It is the index that `build_index` would give. Where that is not certain there is none, and the caller builds.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from skillglue.index.build import accept_marks, finish_index
from skillglue.index.classes import Classes
from skillglue.index.index import Index
from skillglue.index.names import Names
from skillglue.index.objects import Objects
from skillglue.index.reviews import Reviews
from skillglue.index.statements import Tagged, all_statements, tag_rows, typed_rows
from skillglue.index.tags import Tagger
from skillglue.index.updates import put_objects
from skillglue.knowledge import Knowledge
from skillglue.knowledge.rules import ends_of
from skillglue.model import Relation, Source, Statement
from skillglue.model.reviews import ReviewRow
from skillglue.model.source import rename_classes

_Item = TypeVar("_Item")

# The fields of a Source that neither define nor name a class or an object.
_PATCHABLE = (
    *("statements", "typed_statements", "review_rows", "prefixes", "imports", "ontology_ids"),
    *("format", "skipped", "findings", "further_columns", "headings", "options"),
)


class _UnsureError(Exception):
    """The change may give some name another meaning or number."""


def patch_index(before: Index, sources: Sequence[Source]) -> Index | None:
    """`before` must come from `build_index` or from here, with no objects changed since."""
    try:
        return _patch(before, sources)
    except _UnsureError:
        return None


def _patch(before: Index, sources: Sequence[Source]) -> Index:
    inputs = before.inputs
    classes = before.names.classes.with_sources(_reconcile(before, sources))
    _require(_keeps_prefixes(before, classes))
    objects = before.objects.fork()
    objects.names.use_classes(classes)
    names = Names(classes, objects.names.lookup)  # as they are before any tag has become a class
    objects.reviews = reviews = Reviews(names, inputs.directory)
    accept_marks(reviews, inputs.marks)
    tagged = _retag(typed_rows(classes.sources, reviews), inputs.tagged, Tagger(names))
    objects.names.used_prefixes |= names.used_prefixes
    objects.knowledge = before.knowledge.revised(all_statements(classes.sources, tagged))
    _require(_doubted_hierarchy(objects.knowledge) == _doubted_hierarchy(before.knowledge))
    stale = {*_reviewed_anew(before.objects, reviews), *_inferred_anew(before, objects)}
    changed = put_objects(objects, [objects.records[at] for at in sorted(stale)]) if stale else []
    _require(len(objects.names.ids) == len(before.names.ids))
    index = finish_index(objects, inputs._replace(given=sources, reconciled=classes.sources, tagged=tagged))
    index.inherit(before, changed)
    return index


def _require(is_sure: object) -> None:
    if not is_sure:
        raise _UnsureError


def _reconcile(before: Index, sources: Sequence[Source]) -> list[Source]:
    """The sources as `build_index` would reconcile them. Those that define something keep their order."""
    classes, given = before.names.classes, before.inputs.given
    _require(_defining(given) == _defining(sources))
    names, new_names = [s.name for s in given], [s.name for s in sources]
    _require(len({*names}) == len(names) and len({*new_names}) == len(new_names))
    earlier = {source.name: source for source in before.inputs.reconciled}
    # Lessons may have been put in another order than they were given in.
    _require(list(earlier) == names)
    added, removed = _not_among(sources, given), _not_among(given, sources)
    _require([s.name for s in _not_among(given, removed)] == [s.name for s in _not_among(sources, added)])
    new = {source.name: rename_classes(source, classes.aliases) for source in added}
    for source in (*new.values(), *(rename_classes(source, classes.aliases) for source in removed)):
        _require(_only_relate(source.statements, classes))
    return [new.get(name) or earlier[name] for name in new_names]


def _defining(sources: Sequence[Source]) -> list[Source]:
    """The sources that hold more than a patch can change, without what it can."""
    empty = Source("", "")
    blanks = {field: getattr(empty, field) for field in _PATCHABLE}
    rests = (replace(source, **blanks) for source in sources)
    return [
        rest for rest in rests if any(getattr(rest, f) for f in rest.__slots__ if f not in ("name", *blanks))
    ]


def _only_relate(statements: Sequence[Statement], classes: Classes) -> bool:
    """Whether they can come or go without a change to which classes there are, or to their hierarchy."""
    is_hierarchy = any(statement.relation is Relation.SUBCLASS for statement in statements)
    return not is_hierarchy and all(map(classes.is_defined, ends_of(statements)))


def _doubted_hierarchy(knowledge: Knowledge) -> set[Statement]:
    """It decides which addressed classes are leaves."""
    return {doubt.statement for doubt in knowledge.doubts if doubt.statement.relation is Relation.SUBCLASS}


def _not_among(items: Iterable[_Item], others: Sequence[_Item]) -> list[_Item]:
    return [item for item in items if item not in others]


def _keeps_prefixes(before: Index, classes: Classes) -> bool:
    """Whether each prefix that a name has used still stands for the same."""
    old, new = before.names.classes.prefixes, classes.prefixes
    return all(
        list(dict.fromkeys(old.get(prefix, ()))) == list(dict.fromkeys(new.get(prefix, ())))
        for prefix in chain(before.names.used_prefixes, classes.used_prefixes)
    )


def _retag(groups: Sequence[Sequence[Statement]], earlier: Sequence[Tagged], tagger: Tagger) -> list[Tagged]:
    """Only rows that are new are tagged."""
    known = {each.rows[0]: each for each in earlier if each.rows}
    tagged = [
        same if rows and (same := known.get(rows[0])) and same.rows == rows else tag_rows(rows, tagger)
        for rows in groups
    ]
    for each in (*_not_among(tagged, earlier), *_not_among(earlier, tagged)):
        _require(not each.findings and _only_relate(each.statements, tagger.names.classes))
    return tagged


def _reviewed_anew(before: Objects, reviews: Reviews) -> list[int]:
    """The objects whose accepted tags differ."""
    old, new, classes = before.reviews.accepted_tags, reviews.accepted_tags, before.names.classes
    ids = [name for name in old.keys() | new.keys() if name in before and old.get(name) != new.get(name)]
    for name in ids:
        rows: set[ReviewRow] = {*old.get(name, ())} ^ {*new.get(name, ())}
        _require(all(classes.is_defined(tag) for row in rows for tag in row.classes))
    return [before.position[name] for name in ids]


def _inferred_anew(before: Index, objects: Objects) -> Iterable[int]:
    """The objects whose inferred requirements may differ: only one that covered a change's end can tell."""
    old, new = before.knowledge, objects.knowledge
    if new is old or not (old.prerequisites or new.prerequisites):
        return ()
    is_local = new.moved is not None and old.prerequisites == new.prerequisites
    ends = [new.number[name] for name in ends_of(new.moved or ())]
    positions = before.covering(ends) if is_local else before.everything
    return [at for at in positions if objects.records[at].requires is None]
