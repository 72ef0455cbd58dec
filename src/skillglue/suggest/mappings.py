"""Suggesting a crosswalk between two taxonomies."""

from collections.abc import Iterable

from skillglue.catalog import Catalog
from skillglue.suggest.embeddings import Embeddings
from skillglue.suggest.framework import Framework
from skillglue.suggest.rows import CLOSE, MappingDecision, MappingSuggestion, Progress
from skillglue.suggest.tags import TagSuggester


class MappingSuggester:
    """Keeps both taxonomies' vectors, so that it can rank again after each decision."""

    def __init__(self, catalog: Catalog, source: str, target: str, *, embeddings: Embeddings = False) -> None:
        self._source = Framework(catalog._index, source)
        self._target = TagSuggester(catalog, target, embeddings=embeddings)

    def suggest(
        self,
        classes: Iterable[str] | None = None,
        *,
        limit: int = 5,
        decisions: Iterable[MappingDecision] = (),
        progress: Progress | None = None,
    ) -> list[MappingSuggestion]:
        decided = {(d.source, d.targets) for d in decisions}
        wanted = self._source.ids if classes is None else list(classes)
        rows = []
        for done, name in enumerate(wanted, 1):
            near = self._target.near(self._source.texts[self._source.place[name]], limit + len(decided))
            new = [found for found in near if (name, (found.class_id,)) not in decided]
            rows += [MappingSuggestion(name, CLOSE, (c,), chance, why) for c, chance, why in new[:limit]]
            if progress:
                progress(done, len(wanted))
        return rows


def suggest_mappings(
    catalog: Catalog,
    source: str,
    target: str,
    *,
    limit: int = 5,
    decisions: Iterable[MappingDecision] = (),
    embeddings: Embeddings = False,
    progress: Progress | None = None,
) -> list[MappingSuggestion]:
    """Candidates in the taxonomy `target` for each class of the taxonomy `source`."""
    suggester = MappingSuggester(catalog, source, target, embeddings=embeddings)
    return suggester.suggest(limit=limit, decisions=decisions, progress=progress)
