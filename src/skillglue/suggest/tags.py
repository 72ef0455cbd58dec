"""Suggesting what objects address, teach or require."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.blas import one_thread
from skillglue.model.text import quoted, shorten
from skillglue.suggest.cache import Cache, digest, open_rankings
from skillglue.suggest.consistency import DOUBTFUL
from skillglue.suggest.embeddings import Embeddings, open_model
from skillglue.suggest.examples import Examples, choose_examples
from skillglue.suggest.framework import Framework
from skillglue.suggest.markup import plain
from skillglue.suggest.matcher import Item, Matcher, Resemblance, choose_sample, join_matches
from skillglue.suggest.matrices import blocks, gather
from skillglue.suggest.objects import ObjectEvidence
from skillglue.suggest.ranking import Block, Ranker
from skillglue.suggest.rows import KINDS, NearClass, Progress, TagDecision, TagSuggestion, require_limit
from skillglue.suggest.terms import PIECE

_REJECTED = 0.8  # how much of its chance a class loses for having been rejected for the very same text
_KEPT = 0.05  # the share that a doubted row keeps of its further chance, so that such rows stay in order
_COPY = 0.9  # the likeness from which an example's tags hold, whatever their names


class Verdicts(NamedTuple):
    """What people have said, as classes by object, and the examples that this gives."""

    given: Mapping[str, set[int]]
    refused: Mapping[str, set[int]]
    examples: Examples | None
    counterexamples: Examples | None


class TagSuggester:
    """Keeps its vectors, so that it can rank a few objects again after each decision, or place a text."""

    @one_thread()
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
        self.kind, self.taxonomy = kind, taxonomy
        self._catalog = catalog
        self._ids = list(catalog.objects)
        self._framework = Framework(catalog._index, taxonomy)
        self._evidence = ObjectEvidence(catalog._index, self._framework, kind)
        self._stated = {name: set(tags) for name in self._ids if (tags := self._evidence.tags(name))}
        sample = {self._ids[at]: self._evidence.item(self._ids[at]) for at in choose_sample(self._ids)}
        self._sample, self._model = list(sample), open_model(embeddings)
        self._matcher = Matcher(self._framework, list(sample.values()), self._model)
        # The first pass over the sample and the examples: each object's row, and all the rows.
        self._kept: tuple[dict[str, int], Resemblance] | None = None
        block = self._block(list(sample), keep=True) if sample else None
        self._ranker = Ranker(self._matcher, block, kind == "requires")
        self._learned: tuple[Sequence[TagDecision], Verdicts] | None = None

    @one_thread()
    def suggest(
        self,
        objects: Iterable[str] | None = None,
        *,
        limit: int = 5,
        all: bool = False,
        decisions: Iterable[TagDecision] = (),
        progress: Progress | None = None,
    ) -> list[TagSuggestion]:
        """Candidates for these objects: by default those with no tag of this kind, or with `all`, every one.

        No row repeats a tag or a decision.
        """
        require_limit(limit)
        decisions = list(decisions)
        verdicts = self._learn(decisions)
        if objects is None:
            wanted = self.wanted(all=all, decisions=decisions)
        else:
            wanted = list(
                map(self._catalog.resolve_object, [objects] if isinstance(objects, str) else objects)
            )
        cache = self._open_cache(verdicts, limit) if objects is None else None
        rows, done = [], 0
        for ids in blocks(wanted, len(self._framework)):
            ranked = (
                self._recall(ids, verdicts, limit, cache)
                if cache
                else self._rank(self._block(ids), verdicts, limit)
            )
            for name, found in zip(ids, ranked, strict=True):
                rows += [TagSuggestion(name, self.kind, *near) for near in found]
            if progress:
                progress(done := done + len(ids), len(wanted))
        return rows

    def wanted(self, *, all: bool = False, decisions: Sequence[TagDecision] = ()) -> list[str]:
        """The objects that `suggest` takes by default."""
        given = self._learn(decisions).given
        return [name for name in self._ids if all or name not in given]

    @one_thread()
    def near(self, text: str, limit: int = 5) -> list[NearClass]:
        """The classes for a free text, such as a question or a goal. It learns from the catalog's tags."""
        require_limit(limit)
        items = [Item(plain(text, read_out=True), written=text)]
        block = Block([None], items, self._matcher.match(items), [self._evidence.cited(text)])
        return next(self._rank(block, self._learn([]), limit))

    def _open_cache(self, verdicts: Verdicts, limit: int) -> Cache | None:
        """For the rows that rest on this framework, sample and examples. Words alone keep nothing on disk."""
        if not self._model:
            return None
        examples = [some.ids if some else [] for some in (verdicts.examples, verdicts.counterexamples)]
        others = [[self._facts(name, verdicts) for name in ids] for ids in (self._sample, *examples)]
        vectors = self._model.cache.path
        return open_rankings(
            vectors.parent, (vectors.name, self.kind, limit, self._framework.facts(), others)
        )

    def _facts(self, name: str, verdicts: Verdicts) -> str:
        """All that the ranking knows of an object."""
        tags = verdicts.given.get(name, ()), verdicts.refused.get(name, ()), self._settled(name, verdicts)
        return ascii((name, self._evidence.fields(name), self._evidence.hints(name), *map(sorted, tags)))

    def _recall(
        self, ids: Sequence[str], verdicts: Verdicts, limit: int, cache: Cache
    ) -> list[list[NearClass]]:
        """Ranks only the objects that an earlier run did not."""

        def rank(new: list[str]) -> Iterator[bytes]:
            return (json.dumps(found).encode() for found in self._rank(self._block(new), verdicts, limit))

        names = {digest(self._facts(name, verdicts)): name for name in ids}
        kept = cache.read(list(names))
        kept |= cache.fill({key: name for key, name in names.items() if key not in kept}, rank)
        return [[NearClass(*near) for near in json.loads(kept[key])] for key in names]

    def _block(self, ids: Sequence[str], keep: bool = False) -> Block:
        hints = list(map(self._evidence.hints, ids))
        return Block(ids, list(map(self._evidence.item, ids)), self._match(ids, keep), hints)

    def _match(self, ids: Sequence[str], keep: bool) -> Resemblance:
        rows, match = self._kept or ({}, None)
        if new := [name for name in ids if name not in rows]:
            matched = self._matcher.match(list(map(self._evidence.item, new)))
            if not keep:
                old = [name for name in ids if name in rows]
                match = match.rows([rows[name] for name in old]) if match and old else None
                rows = {name: at for at, name in enumerate(old)}
            rows = rows | {name: at for at, name in enumerate(new, len(rows))}
            match = join_matches([match, matched]) if match else matched
            if keep:
                self._kept = rows, match
        assert match
        return match.rows([rows[name] for name in ids])

    def _learn(self, decisions: Sequence[TagDecision]) -> Verdicts:
        decisions = [decision for decision in decisions if decision.kind == self.kind]
        if (learned := self._learned) and learned[0] == decisions:
            return learned[1]
        given, place = dict(self._stated), self._framework.place
        refused: dict[str, set[int]] = {}
        for (name, class_id), accepted in {(d.object, d.class_id): d.accepted for d in decisions}.items():
            if name in self._catalog.objects and class_id in place:
                tags = given if accepted else refused
                tags[name] = tags.pop(name, set()) | {place[class_id]}
        if learned and list(learned[1].given.items()) == list(given.items()):
            examples = learned[1].examples  # so that a rejection leaves their regression standing
        else:
            examples = self._examples(given)
        verdicts = Verdicts(given, refused, examples, self._examples(refused))
        self._learned = decisions, verdicts
        return verdicts

    def _examples(self, tags: Mapping[str, set[int]]) -> Examples | None:
        ids = choose_examples(tags)
        return (
            Examples(ids, list(map(self._evidence.item, ids)), self._match(ids, keep=True), tags)
            if ids
            else None
        )

    def _rank(self, block: Block, verdicts: Verdicts, limit: int) -> Iterator[list[NearClass]]:
        examples, against = verdicts.examples, verdicts.counterexamples
        settled = [self._settled(name, verdicts) if name else set() for name in block.ids]
        likeness = examples.compare(block.ids, block.match.vectors) if examples else None
        shortlist, chances = self._ranker.rank(block, likeness, limit + max(map(len, settled)))
        if against:
            likest = gather(against.compare(block.ids, block.match.vectors).likest, shortlist)
            chances *= 1 - _REJECTED * likest**2
        if likeness:
            likest, example = gather(likeness.likest, shortlist), gather(likeness.example, shortlist)
        is_new = likest < _COPY if likeness else True
        for row, at in np.argwhere((chances > DOUBTFUL) & is_new).tolist():
            if self._is_doubtful(block, row, int(shortlist[row, at])):
                chances[row, at] = DOUBTFUL + _KEPT * (chances[row, at] - DOUBTFUL)
        for row, order in enumerate(np.argsort(-chances, axis=1, kind="stable").tolist()):
            places, stems, hints = shortlist[row].tolist(), block.match.stems(row), block.hints[row]
            found = []
            if hints or (stems and (block.match.closeness[row].any() or (examples and likest[row].any()))):
                for at in [at for at in order if places[at] not in settled[row]][:limit]:
                    like = examples.ids[example[row, at]] if examples and likest[row, at] > 0.1 else None
                    why = self._explain(places[at], stems, hints, like)
                    found.append(
                        NearClass(self._framework.ids[places[at]], round(float(chances[row, at]), 3), why)
                    )
            yield found

    def _is_doubtful(self, block: Block, row: int, place: int) -> bool:
        """For a tag that would cover, a passing mention is not enough, nor "oral" for "nasal medication"."""
        stems, name, text = block.match.stems(row), block.ids[row], block.items[row].text
        if place in block.hints[row]:
            return False
        framework = self._framework
        covers = self.kind == "teaches" or (self.kind == "addresses" and not framework.has_children[place])
        if name and covers and not self._evidence.headline(name).announces(framework.names[place], stems):
            return True
        return self._matcher.rules_out(text, stems, place)

    def _settled(self, name: str, verdicts: Verdicts) -> set[int]:
        """No object requires what it teaches."""
        taught = self._evidence.taught(name) if self.kind == "requires" else ()
        return {*verdicts.given.get(name, ()), *verdicts.refused.get(name, ()), *taught}

    def _explain(self, place: int, stems: set[int], hints: Mapping[int, str], like: str | None) -> str:
        reasons = [hints[place]] if place in hints else []
        if self.kind == "requires":
            later = (at for at in hints if place in self._framework.prerequisites[[at]].indices)
            reasons += [f"a prerequisite, as it {hints[at]}" for at in later][:1]
        if words := self._matcher.shared_words(stems, place):
            reasons.append(f"words: {', '.join(words)}")
        if like:
            reasons.append(
                f"like “{shorten(plain(self._evidence.item(like).written[:PIECE]))}”, which has it"
            )
        return "; ".join(reasons) or "near the classes that its text suggests"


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
