"""Suggesters that outlive a request, since building one reads every class and a sample of the objects."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from skillglue.model import LimitError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.changes import ChangeKind
from skillglue.model.reviews import MAPPINGS, ReviewScope
from skillglue.service import limits
from skillglue.store import Snapshot
from skillglue.store.contents import StoreContents

if TYPE_CHECKING:
    from skillglue.suggest import MappingSuggester, SentenceModel, TagSuggester
    from skillglue.suggest.queue import Suggester


def has_only_new_decisions(old: StoreContents, new: StoreContents) -> bool:
    """Whether a suggester that was built on the old contents can be told all that has happened since."""
    return all(
        kind is ChangeKind.COURSE or (kind is ChangeKind.DECISION and key not in old[kind])
        for kind, key, _ in new.entries_since(old)
    )


class Suggesters:
    """The few that were last used, for the API and the review queues alike."""

    def __init__(self, model: SentenceModel | None) -> None:
        self._model = model
        self._kept: dict[ReviewScope, tuple[StoreContents, Suggester]] = {}
        self._building = threading.Lock()  # so that two who ask at once get one

    @property
    def is_building(self) -> bool:
        return self._building.locked()

    def for_tags(self, snapshot: Snapshot, kind: str, taxonomy: str) -> TagSuggester:
        from skillglue.suggest import TagSuggester

        suggester = self.for_scope(snapshot, ReviewScope(kind, taxonomy))
        assert isinstance(suggester, TagSuggester)
        return suggester

    def for_mappings(self, snapshot: Snapshot, source: str, target: str) -> MappingSuggester:
        from skillglue.suggest import MappingSuggester

        suggester = self.for_scope(snapshot, ReviewScope(MAPPINGS, target, source))
        assert isinstance(suggester, MappingSuggester)
        return suggester

    def for_scope(self, snapshot: Snapshot, scope: ReviewScope) -> Suggester:
        scope = scope._replace(all=False)
        while not (found := self._find(snapshot, scope)):
            stop_if_cancelled()
            if self._building.acquire(timeout=0.1):
                try:
                    return self._find(snapshot, scope) or self._build(snapshot, scope)
                finally:
                    self._building.release()
        return found

    def _find(self, snapshot: Snapshot, scope: ReviewScope) -> Suggester | None:
        kept = self._kept.get(scope)
        return kept[1] if kept and has_only_new_decisions(kept[0], snapshot.contents) else None

    def _build(self, snapshot: Snapshot, scope: ReviewScope) -> Suggester:
        from skillglue.suggest import MappingSuggester, TagSuggester
        from skillglue.suggest.reviewing import classes_of

        catalog, model = snapshot.catalog, self._model or False
        suggester: Suggester
        if scope.is_tags:
            suggester = TagSuggester(catalog, scope.taxonomy or None, scope.kind, embeddings=model)
        else:
            most = limits.MATCHED_CLASSES
            if max(len(classes_of(catalog, name)) for name in (scope.source, scope.taxonomy)) > most:
                raise LimitError(
                    f"the service matches taxonomies of up to {most:,} classes. Use the command."
                )
            suggester = MappingSuggester(catalog, scope.source, scope.taxonomy, embeddings=model)
        others = [(key, kept) for key, kept in self._kept.items() if key != scope]
        self._kept = dict([*others, (scope, (snapshot.contents, suggester))][-limits.REVIEW_QUEUES :])
        return suggester
