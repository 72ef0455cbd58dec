"""Suggesting what objects address, teach or require."""

from collections.abc import Iterable

import numpy as np

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.text import quoted
from skillglue.suggest.embeddings import Embeddings, open_model
from skillglue.suggest.framework import Framework
from skillglue.suggest.rows import KINDS, NearClass, Progress, TagDecision, TagSuggestion
from skillglue.suggest.terms import plain, split_words
from skillglue.suggest.vectors import Encoder, dense


class TagSuggester:
    """Keeps the classes' vectors, so that it can score a few objects or texts at once."""

    def __init__(
        self,
        catalog: Catalog,
        taxonomy: str | None = None,
        kind: str = "addresses",
        *,
        embeddings: Embeddings = False,
    ) -> None:
        if kind not in KINDS:
            raise InputError(f"“{kind}” is no kind of tag. Use {quoted(KINDS, 'or')}.")
        self.kind = kind
        self._objects = catalog.objects
        self._framework = Framework(catalog._index, taxonomy)
        self._encoder = Encoder(self._framework.texts, open_model(embeddings))
        self._classes = self._encoder.encode(self._framework.texts)

    def suggest(
        self,
        objects: Iterable[str] | None = None,
        *,
        limit: int = 5,
        all: bool = False,
        decisions: Iterable[TagDecision] = (),
        progress: Progress | None = None,
    ) -> list[TagSuggestion]:
        decided = {(d.object, d.class_id) for d in decisions if d.kind == self.kind}
        items = [self._objects[name] for name in (self._objects if objects is None else objects)]
        if objects is None and not all:
            items = [
                item for item in items if not (item.requires if self.kind == "requires" else item.teaches)
            ]
        rows = []
        for done, item in enumerate(items, 1):
            near = self.near(f"{item.title}. {item.metadata.description}", limit + len(decided))
            new = [found for found in near if (item.id, found.class_id) not in decided]
            rows += [TagSuggestion(item.id, self.kind, *found) for found in new[:limit]]
            if progress:
                progress(done, len(items))
        return rows

    def near(self, text: str, limit: int = 5) -> list[NearClass]:
        vectors = self._encoder.encode([plain(text)])
        scores = np.mean([dense(vectors[view] @ self._classes[view].T)[0] for view in vectors], axis=0)
        framework, words = self._framework, set(split_words(text))
        shared = {at: words & {*split_words(framework.texts[at])} for at in np.argsort(-scores)[:limit]}
        return [
            NearClass(framework.ids[at], float(scores[at]), " ".join(sorted(shared[at]))) for at in shared
        ]


def suggest_tags(
    catalog: Catalog,
    taxonomy: str | None = None,
    kind: str = "addresses",
    *,
    limit: int = 5,
    all: bool = False,
    decisions: Iterable[TagDecision] = (),
    embeddings: Embeddings = False,
    progress: Progress | None = None,
) -> list[TagSuggestion]:
    """Candidates for each object that has no tag of this kind, or with `all` for every object."""
    suggester = TagSuggester(catalog, taxonomy, kind, embeddings=embeddings)
    return suggester.suggest(limit=limit, all=all, decisions=decisions, progress=progress)
