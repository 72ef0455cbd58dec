"""Suggestions as a review table: with the decisions so far, and with what matters most at the top."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import overload

from skillglue.catalog import Catalog
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.impact import Linked, count_closed
from skillglue.formats.saving import save
from skillglue.formats.tables import review_writer
from skillglue.formats.tables.review_table import MAPPINGS, TAGS, ReviewLayout
from skillglue.index.build import taxonomies_named
from skillglue.model import NO_OPTIONS, ReadOptions
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.display import Displayed
from skillglue.model.reviews import UNWRITTEN, ReviewRow, ReviewScope
from skillglue.model.source import CHANGES
from skillglue.suggest.embeddings import Embeddings
from skillglue.suggest.mappings import MappingSuggester
from skillglue.suggest.rows import (
    RELATIONS,
    MappingDecision,
    MappingSuggestion,
    Progress,
    TagDecision,
    TagSuggestion,
)
from skillglue.suggest.tags import TagSuggester

_LONGEST_TEXT = 2_000  # of a title or a label


class ReviewTable(Sequence[ReviewRow], Displayed):
    """The rows that await a decision, and after them those that have one."""

    def __init__(self, catalog: Catalog, layout: ReviewLayout, rows: Iterable[ReviewRow]) -> None:
        self._catalog = catalog
        self.layout = layout
        self._rows = list(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[ReviewRow]:
        return iter(self._rows)

    @overload
    def __getitem__(self, at: int) -> ReviewRow: ...
    @overload
    def __getitem__(self, at: slice) -> list[ReviewRow]: ...
    def __getitem__(self, at: int | slice) -> ReviewRow | list[ReviewRow]:
        return self._rows[at]

    def __repr__(self) -> str:
        return f"<ReviewTable: {len(self):,} rows, {len(self.pending):,} pending>"

    @property
    def pending(self) -> list[ReviewRow]:
        return [row for row in self._rows if row.accepted is None]

    def decide(self, verdict: Callable[[ReviewRow], bool | None]) -> "ReviewTable":
        """A table in which each pending row is accepted, rejected or, for None, left as it is."""
        rows = (row if row.accepted is not None else _with_verdict(row, verdict(row)) for row in self._rows)
        return ReviewTable(self._catalog, self.layout, rows)

    def write(self, path: str | os.PathLike[str]) -> "ReviewTable":
        """Write CSV or xlsx, keeping all that a person put into the file. Returns the table as written."""
        name, reviews = os.fspath(path), self._catalog._index.objects.reviews
        earlier = reviews.resolve(review_writer.read_replaced(name, self.layout, self._options_of(name)))
        rows = self._merged_with(earlier, name)
        save(name, review_writer.encode(rows, self.layout, os.path.splitext(name)[1]))
        return ReviewTable(self._catalog, self.layout, rows)

    def as_bytes(self, extension: str) -> bytes:
        """The contents of a new ".xlsx" or ".csv" file."""
        return review_writer.encode(self._rows, self.layout, extension)

    def _options_of(self, path: str) -> ReadOptions:
        real = os.path.realpath(path)
        return next(
            (s.options for s in self._catalog.sources if os.path.realpath(s.name) == real), NO_OPTIONS
        )

    def _merged_with(self, earlier: Sequence[ReviewRow], path: str) -> list[ReviewRow]:
        """Only a suggestion that nobody touched is dropped, and only where its item has been dealt with."""
        # The file may have been edited since these rows were read from it.
        files = {row.location.file for row in self._rows} if earlier else ()
        stale = {file for file in files if os.path.realpath(file) == os.path.realpath(path)}
        fresh = {row.key: row for row in self._rows if row.accepted is None or row.location.file not in stale}
        dealt_with = {self._subject(row) for row in self._rows if row.accepted is not False}
        kept: list[ReviewRow] = []
        for row in earlier:
            new = fresh.get(row.key)
            if new and new.accepted is not None and (row.accepted is None or new.location.file == CHANGES):
                kept.append(_with_verdict(row, new.accepted))
            elif self._is_touched(row) or self._subject(row) not in dealt_with:
                kept.append(row)
        taken = {row.key for row in kept}
        rows = [*(row for key, row in fresh.items() if key not in taken), *kept]
        blank = tuple((heading, "") for heading, _ in earlier[0].notes) if earlier else ()
        turn = {item: at for at, item in enumerate(dict.fromkeys(row.item for row in (*self.pending, *rows)))}
        rows.sort(key=lambda row: (row.accepted is not None, turn[row.item], -(row.confidence or 0)))
        return [row._replace(notes=row.notes or blank) for row in rows] if blank else rows

    def _subject(self, row: ReviewRow) -> tuple[str, str, str | None]:
        """One file may gather the suggestions of several kinds, or towards several taxonomies."""
        home = self._catalog._index.names.classes.home.get(row.classes[0]) if row.classes else None
        return row.item, row.relation if row.is_tag else "", home

    def _is_touched(self, row: ReviewRow) -> bool:
        is_edited = row.confidence is None or row.label != _label(self._catalog, row.classes)
        return bool(row.decision) or is_edited or any(cell for _, cell in row.notes)


def suggest_tags(
    catalog: Catalog,
    taxonomy: str | os.PathLike[str] | None = None,
    kind: str = "addresses",
    *,
    objects: Iterable[str] | None = None,
    limit: int = 5,
    all: bool = False,
    embeddings: Embeddings = False,
    progress: Progress | None = None,
) -> ReviewTable:
    """Up to `limit` classes for each object that has no tag of this kind; with `all`, for every object.

    It learns from the catalog's tags and decisions, and repeats no row that has been decided.
    """
    name = None if taxonomy is None else os.fspath(taxonomy)
    if objects is not None:  # a wrong name is refused before the long work
        objects = list(map(catalog.resolve_object, [objects] if isinstance(objects, str) else objects))
    suggester = TagSuggester(catalog, name, kind, embeddings=embeddings)
    return tag_table(catalog, suggester, objects, limit, all, progress)


def tag_table(
    catalog: Catalog,
    suggester: TagSuggester,
    objects: Iterable[str] | None,
    limit: int,
    all: bool,
    progress: Progress | None = None,
) -> ReviewTable:
    """The suggester may have been built before the catalog's latest decisions."""
    ids = None if objects is None else dict.fromkeys(map(catalog.resolve_object, objects))
    found = suggester.suggest(
        ids, limit=limit, all=all, decisions=tag_decisions(catalog), progress=_stoppable(progress)
    )
    return _table(
        catalog, TAGS, found, decisions_in(catalog, ReviewScope(suggester.kind, suggester.taxonomy or ""))
    )


def suggest_mappings(
    catalog: Catalog,
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    classes: Iterable[str] | None = None,
    limit: int = 5,
    embeddings: Embeddings = False,
    progress: Progress | None = None,
) -> ReviewTable:
    """Up to `limit` matches in the taxonomy `target` for each class of the taxonomy `source`."""
    source, target = os.fspath(source), os.fspath(target)
    suggester = MappingSuggester(catalog, source, target, embeddings=embeddings)
    return mapping_table(catalog, suggester, classes, limit, progress)


def mapping_table(
    catalog: Catalog,
    suggester: MappingSuggester,
    classes: Iterable[str] | None,
    limit: int,
    progress: Progress | None = None,
) -> ReviewTable:
    source, target = suggester.source, suggester.target
    found = suggester.suggest(
        classes,
        limit=limit,
        decisions=mapping_decisions(catalog, source, target),
        progress=_stoppable(progress),
    )
    return _table(catalog, MAPPINGS, found, _between(catalog, source, target))


def decisions_in(catalog: Catalog, scope: ReviewScope) -> list[ReviewRow]:
    if not scope.is_tags:
        if scope.uploaded:
            return [row for row in catalog.decisions if not row.is_tag]
        return _between(catalog, scope.source, scope.taxonomy)
    members = classes_of(catalog, scope.taxonomy) if scope.taxonomy else None
    rows = (row for row in catalog.decisions if row.relation == scope.kind)
    return [row for row in rows if members is None or not members.isdisjoint(row.classes)]


def tag_decisions(catalog: Catalog) -> list[TagDecision]:
    """The catalog's decisions, as a TagSuggester takes them."""
    tags = (row for row in catalog.decisions if row.is_tag)
    return [TagDecision(r.item, r.relation, name, bool(r.accepted)) for r in tags for name in r.classes]


def mapping_decisions(catalog: Catalog, source: str, target: str) -> list[MappingDecision]:
    """The catalog's decisions between two taxonomies, as a MappingSuggester takes them."""
    ours, decisions = classes_of(catalog, source), []
    for row in _between(catalog, source, target):
        relation, accepted = row.relation if row.relation in RELATIONS else "close", bool(row.accepted)
        if row.item in ours:
            decisions.append(MappingDecision(row.item, relation, row.classes, accepted))
        else:
            is_split = relation == "same" and len(row.classes) > 1
            inverse = {"includes": "part of", "part of": "includes"}.get(relation, relation)
            decisions += (
                MappingDecision(name, "part of" if is_split else inverse, (row.item,), accepted)
                for name in row.classes
            )
    return decisions


def as_rows(catalog: Catalog, found: Iterable[TagSuggestion | MappingSuggestion]) -> list[ReviewRow]:
    """A suggester's results as rows. The items that would close most gaps, then link most objects, lead."""
    rows = [with_labels(catalog, each.as_row()) for each in found]
    if not catalog.objects:
        return rows
    closed = count_closed(Timetable(catalog._index, catalog.course().terms, ()), rows)
    linked = Linked(catalog._index)
    worth: dict[str, tuple[float, float]] = {}
    for row in rows:
        stop_if_cancelled()
        (gaps, objects), chance = worth.get(row.item, (0, 0)), max(row.confidence or 0, 0.001)
        worth[row.item] = max(gaps, chance * closed[row]), max(objects, chance * len(linked.by(row)))
    return sorted(rows, key=lambda row: worth[row.item], reverse=True)


def _table(
    catalog: Catalog,
    layout: ReviewLayout,
    found: Iterable[TagSuggestion | MappingSuggestion],
    decided: Iterable[ReviewRow],
) -> ReviewTable:
    earlier = {row.key: row if row.label else with_labels(catalog, row) for row in decided}
    rows = [row for row in as_rows(catalog, found) if row.key not in earlier]
    return ReviewTable(catalog, layout, [*rows, *earlier.values()])


def _between(catalog: Catalog, source: str, target: str) -> list[ReviewRow]:
    ours, theirs = classes_of(catalog, source), classes_of(catalog, target)
    return [
        row
        for row in catalog.decisions
        if not row.is_tag
        and any(
            row.item in one and other.issuperset(row.classes)
            for one, other in ((ours, theirs), (theirs, ours))
        )
    ]


def classes_of(catalog: Catalog, taxonomy: str) -> set[str]:
    return {
        name for found in taxonomies_named(catalog._index.names.classes, taxonomy) for name in found.classes
    }


def with_labels(catalog: Catalog, row: ReviewRow) -> ReviewRow:
    if row.is_tag:
        title = catalog.record_of(row.item).title[:_LONGEST_TEXT] if row.item in catalog.objects else ""
    else:
        title = _label(catalog, (row.item,))
    return row._replace(item_label=title, label=_label(catalog, row.classes))


def _label(catalog: Catalog, ids: Iterable[str]) -> str:
    """With the code, where the id does not show it."""
    names, labels = catalog._index.names, []
    for name in ids:
        code, label = names.classes.codes.get(name, ""), names.label(name)
        labels.append(f"{code} {label}".strip() if code not in ("", name, label) else label or name)
    return " ".join("; ".join(labels).split())[:_LONGEST_TEXT].strip()


def _with_verdict(row: ReviewRow, accepted: bool | None) -> ReviewRow:
    if accepted in (None, row.accepted):
        return row
    return row._replace(accepted=bool(accepted), decision="", location=UNWRITTEN)


def _stoppable(progress: Progress | None) -> Progress:
    def report(done: int, total: int) -> None:
        stop_if_cancelled()
        if progress:
            progress(done, total)

    return report
