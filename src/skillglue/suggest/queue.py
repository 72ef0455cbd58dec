"""Items that await review, in a fixed order. The decisions are the catalog's: a queue keeps none."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from skillglue.catalog import Catalog
from skillglue.formats.tables import review_table
from skillglue.model.reviews import MAPPINGS, ReviewRow, ReviewScope
from skillglue.model.source import CHANGES
from skillglue.suggest.mappings import MappingSuggester
from skillglue.suggest.reviewing import (
    ReviewTable,
    as_rows,
    decisions_in,
    mapping_decisions,
    tag_decisions,
    with_labels,
)
from skillglue.suggest.rows import MappingSuggestion, Progress, TagSuggestion
from skillglue.suggest.tags import TagSuggester

Suggester = TagSuggester | MappingSuggester

# Objects are suggested for in parts of growing size, so that the first can be reviewed at once.
_FIRST_PART, _LARGEST_PART = 200, 3_200
_FIRST_PAIRS = 4_000_000  # of an object and a class; among very many classes the first part is smaller


class QueueItem(NamedTuple):
    """An object, or a class that is mapped from."""

    id: str
    candidates: list[ReviewRow]  # the best first
    decided: list[ReviewRow]


class _Decisions:
    """Those of one catalog that concern a queue."""

    def __init__(self, catalog: Catalog, scope: ReviewScope) -> None:
        self.rows = decisions_in(catalog, scope)
        self.keys = {row.key for row in self.rows}
        self.by_item: dict[str, list[ReviewRow]] = {}
        for row in self.rows:
            self.by_item.setdefault(row.item, []).append(row)
        # Whoever accepted one row in a file, and left others open, has not settled the item.
        self.settled = {
            row.item
            for row in self.rows
            if row.accepted and (row.location.file == CHANGES or not scope.uploaded)
        }


class ReviewQueue:
    """An item waits until one of its rows is accepted, or all are rejected.

    One thread may fill it and another revise it, while any number read.
    """

    def __init__(self, scope: ReviewScope) -> None:
        self.scope = scope
        self.order: list[str] = []
        self.left_out = 0  # uploaded rows that cannot be decided in a store
        self._place: dict[str, int] = {}
        self._rows: dict[str, list[ReviewRow]] = {}  # with decided ones, which an undo brings back
        self._wanted: list[str] | None = None
        self._filled = 0
        self._decisions: WeakKeyDictionary[Catalog, _Decisions] = WeakKeyDictionary()

    def fill_from_tables(self, catalog: Catalog) -> None:
        """With the rows that no file decides, so that undoing a store's decision brings its row back."""
        in_files = {row.key for row in catalog._index.objects.reviews.rows if row.accepted is not None} - {
            row.key for row in catalog.decisions if row.location.file == CHANGES
        }
        rows = {
            row.key: row
            for row in catalog._index.objects.reviews.rows
            if row.accepted is None and row.relation and row.classes and row.key not in in_files
            if (row.relation if row.is_tag else MAPPINGS) == self.scope.kind
        }.values()
        usable = [row for row in rows if _can_decide(catalog, row)]
        self.left_out = len(rows) - len(usable)
        self._append(usable)

    def fill(self, suggester: Suggester, catalog: Catalog, progress: Progress) -> None:
        """Go on from where an earlier call was stopped. In each part, what closes most gaps comes first."""
        if isinstance(suggester, MappingSuggester):
            self._append(as_rows(catalog, self._suggest(suggester, catalog, (), progress)))
            return
        if self._wanted is None:
            self._wanted = suggester.wanted(all=self.scope.all, decisions=tag_decisions(catalog))
        total, first = len(self._wanted), min(_FIRST_PART, 1 + _FIRST_PAIRS // max(1, len(catalog.classes)))
        while (start := self._filled) < total:
            progress(start, total)
            part = self._wanted[start : start + min(max(start, first), _LARGEST_PART)]
            found = self._suggest(suggester, catalog, part, lambda n, _: progress(self._filled + n, total))
            self._append(as_rows(catalog, found))
            self._filled += len(part)

    def revise(self, suggester: Suggester, catalog: Catalog, items: Sequence[str]) -> None:
        """Rank these items' candidates again, in the light of the catalog's decisions.

        A crosswalk is ranked whole, since its rows must hold together.
        """
        fresh: dict[str, list[ReviewRow]] = {}
        for found in self._suggest(suggester, catalog, items, None):
            row = found.as_row()
            fresh.setdefault(row.item, []).append(row)
        decisions = self._decisions_of(catalog)
        for item in items if self.scope.is_tags else self.order:
            # A rejected row is not replaced, or an item would never be done with.
            old = self._rows[item]
            decided = [row for row in old if row.key in decisions.keys]
            new = [row for row in fresh.get(item, ()) if row.key not in decisions.keys]
            new = new[: len(old) - len(decided)]
            if new or item not in decisions.settled:
                rows = [*decided, *new] or old
                self._rows[item] = sorted(rows, key=lambda row: -(row.confidence or 0))

    def item(self, catalog: Catalog, id: str) -> QueueItem | None:
        """Whether or not it still waits."""
        if id not in self._place or id not in (catalog.objects if self.scope.is_tags else catalog.classes):
            return None
        decisions = self._decisions_of(catalog)
        rows = [r for r in self._rows[id] if r.key not in decisions.keys and _can_decide(catalog, r)]
        return QueueItem(id, rows, decisions.by_item.get(id, []))

    def waiting(self, catalog: Catalog, start: str = "", among: int | None = None) -> Iterator[QueueItem]:
        """From one item on, and round to those before it. `among` keeps to so many of the first."""
        order, settled = self.order[:among], self._decisions_of(catalog).settled
        first = self._place.get(start, 0)
        for id in order[first:] + order[:first]:
            if id not in settled and (found := self.item(catalog, id)) and found.candidates:
                yield found

    def count_done(self, catalog: Catalog) -> int:
        decisions = self._decisions_of(catalog)
        return sum(
            id in decisions.settled or all(row.key in decisions.keys for row in self._rows[id])
            for id in decisions.by_item
            if id in self._place
        )

    def confident(self, catalog: Catalog, least: float, among: int | None, most: int) -> list[ReviewRow]:
        """The first of the waiting rows that have at least this confidence."""
        rows = (row for item in self.waiting(catalog, among=among) for row in item.candidates)
        return list(islice((r for r in rows if r.confidence is not None and r.confidence >= least), most))

    def table(self, catalog: Catalog) -> ReviewTable:
        """The rows that wait, and then all that are decided."""
        pending = (row for item in self.waiting(catalog) for row in item.candidates)
        rows = [with_labels(catalog, row) for row in (*pending, *self._decisions_of(catalog).rows)]
        return ReviewTable(catalog, review_table.TAGS if self.scope.is_tags else review_table.MAPPINGS, rows)

    def _suggest(
        self, suggester: Suggester, catalog: Catalog, objects: Sequence[str], progress: Progress | None
    ) -> Sequence[TagSuggestion | MappingSuggestion]:
        if isinstance(suggester, TagSuggester):
            return suggester.suggest(objects, decisions=tag_decisions(catalog), progress=progress)
        decisions = mapping_decisions(catalog, self.scope.source, self.scope.taxonomy)
        return suggester.suggest(decisions=decisions, progress=progress)

    def _append(self, rows: Sequence[ReviewRow]) -> None:
        by_item: dict[str, list[ReviewRow]] = {}
        for row in rows:
            by_item.setdefault(row.item, []).append(row)
        self._rows.update(by_item)
        new = [item for item in by_item if item not in self._place]
        self._place.update({item: place for place, item in enumerate(new, len(self.order))})
        self.order += new

    def _decisions_of(self, catalog: Catalog) -> _Decisions:
        if catalog not in self._decisions:
            self._decisions[catalog] = _Decisions(catalog, self.scope)
        return self._decisions[catalog]


def _can_decide(catalog: Catalog, row: ReviewRow) -> bool:
    """A store's decision names loaded things, and a tag's has no alternatives."""
    if row.is_tag:
        return row.item in catalog.objects and len(row.classes) == 1 and row.classes[0] in catalog.classes
    return all(name in catalog.classes for name in (row.item, *row.classes))
