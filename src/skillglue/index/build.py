"""From sources' records to an index."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from os.path import realpath
from pathlib import PurePath

from skillglue.index.classes import Classes, Connections
from skillglue.index.columns import ColumnJudge
from skillglue.index.directory import ObjectDirectory
from skillglue.index.identity import reconcile
from skillglue.index.index import Index, Inputs
from skillglue.index.lessons.joining import with_linked_lessons
from skillglue.index.matrices import join_matrices, matrix_tags, with_staleness
from skillglue.index.names import Names
from skillglue.index.objects import Objects
from skillglue.index.reviews import Reviews
from skillglue.index.statements import all_statements, tag_rows, typed_rows
from skillglue.index.tags import Tagger
from skillglue.index.unknown_fields import with_field_findings
from skillglue.index.unread import failed_inferences, find_unread_parts
from skillglue.index.updates import put_objects
from skillglue.knowledge import Knowledge, Membership
from skillglue.model import Source, Taxonomy, UnknownNameError
from skillglue.model.reviews import ReviewRow
from skillglue.model.text import fold, listing


def build_index(sources: Sequence[Source], *, trust: bool, roll_up: Iterable[str], precedes: bool) -> Index:
    distinct, matrix_rows = join_matrices(reconcile(with_linked_lessons(sources)))
    classes = Classes(distinct)
    names = Names(classes)
    tagger = Tagger(names)
    lists = [source.objects for source in classes.sources if source.objects]
    records = lists[0] if len(lists) == 1 else list(chain.from_iterable(lists))
    directory = ObjectDirectory(records, classes.sources)
    reviews = Reviews(names, directory)
    tagged = [tag_rows(rows, tagger) for rows in typed_rows(classes.sources, reviews)]
    statements = all_statements(classes.sources, tagged)
    exhaustive = {name for wanted in roll_up for t in taxonomies_named(classes, wanted) for name in t.classes}
    defining = {(source.name, taxonomy.id) for source in classes.sources for taxonomy in source.taxonomies}
    membership = Membership(partial(_home, classes), defining)
    knowledge = Knowledge(
        statements, dict(names.number), membership, trust=trust, exhaustive=exhaustive, precedes=precedes
    )
    marks = list(matrix_tags(distinct, matrix_rows, tagger))
    accept_marks(reviews, marks)
    objects = Objects(names, knowledge, reviews)
    put_objects(objects, records)
    return finish_index(objects, Inputs(sources, classes.sources, tagged, directory, marks, tagger.findings))


def accept_marks(reviews: Reviews, marks: Iterable[ReviewRow]) -> None:
    for row in marks:
        reviews.accepted_tags.setdefault(row.item, []).append(row)


def finish_index(objects: Objects, inputs: Inputs) -> Index:
    """With the objects tagged, judge what the sources left unread."""
    classes, judge = objects.names.classes, ColumnJudge(objects, inputs.directory)
    sources = [judge.judge(objects.reviews.with_findings(source)) for source in inputs.reconciled]
    classes.sources = [with_staleness(source, objects) for source in with_field_findings(sources, objects)]
    unread = [
        *find_unread_parts(classes.sources, objects),
        *failed_inferences(objects, sorted(objects.findings)),
    ]
    findings = [*(finding for each in inputs.tagged for finding in each.findings), *inputs.mark_findings]
    return Index(objects, inputs, Connections(classes, objects.knowledge.statements), findings, unread)


def _home(classes: Classes, name: str) -> str | None:
    """Looked up late, since a catalog without mappings never needs it."""
    return classes.home.get(name)


def taxonomies_named(classes: Classes, name: str) -> list[Taxonomy]:
    """Taxonomies by id, title or prefix, or by the path, name or stem of their file."""
    wanted = [fold(text).rstrip("#/") for text in (name, *classes.prefixes.get(name.rstrip(":"), ()))]
    found = {}
    for source in classes.sources:
        file = PurePath(source.name)
        for taxonomy in source.taxonomies:
            spellings = (taxonomy.id, taxonomy.title, source.name, file.name, file.name.partition(".")[0])
            if realpath(file) == realpath(name.replace("\0", "")) or any(
                fold(text).rstrip("#/") in wanted for text in spellings
            ):
                found[taxonomy.id] = _with_shared_classes(classes, taxonomy, source)
    if not found:
        titles = [taxonomy.title or taxonomy.id for taxonomy in classes.taxonomies.values()]
        loaded = (
            f"Those loaded are {listing([f'“{title}”' for title in titles])}."
            if titles
            else "None is loaded."
        )
        raise UnknownNameError(f"no taxonomy is named “{name}”. {loaded}", name, titles)
    return list(found.values())


def _with_shared_classes(classes: Classes, taxonomy: Taxonomy, source: Source) -> Taxonomy:
    """A concept that its file puts in two schemes is at home in one, but belongs to both."""
    whole = classes.taxonomies.get(taxonomy.id)
    if whole is None:
        return taxonomy
    others = {other.id for other in source.taxonomies} - {taxonomy.id}
    shared = [name for name in taxonomy.classes if classes.home[name] in others] if others else []
    return replace(whole, classes=(*shared, *whole.classes)) if shared else whole
