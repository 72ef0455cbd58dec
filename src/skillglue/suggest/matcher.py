"""The first pass: which classes an item is about, by its own text and level."""

from collections.abc import Sequence
from functools import cache, cached_property
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from skillglue.suggest.cache import digest
from skillglue.suggest.contrasts import affirmed_words
from skillglue.suggest.embeddings import SentenceModel
from skillglue.suggest.framework import Framework
from skillglue.suggest.matrices import (
    Array,
    Bank,
    Matrix,
    blocks,
    fold,
    gather,
    products,
    scale_rows,
    scatter,
    stack,
    standardise,
    top,
)
from skillglue.suggest.meaning import Meaning
from skillglue.suggest.networks import Signals, networks, softmax
from skillglue.suggest.synonyms import Synonyms
from skillglue.suggest.terms import PIECE, as_written, content_words, stem_term
from skillglue.suggest.vectors import Rarity, Vectors, count_terms

_SAMPLE = 1_500  # items that stand for a larger collection
_FEW = 20  # items, which say little of what the rest are like
_SHORTLIST = 100


class Item(NamedTuple):
    text: str
    levels: tuple[str, ...] = ()
    written: str = ""  # the text with its markup


class Resemblance(NamedTuple):
    """What the first pass found, with a row for each item."""

    vectors: Vectors  # by which items are compared with each other
    belief: Matrix  # over the classes; each row sums to 1
    closeness: Array  # the best similarity by stems, grams and meaning, which is low if no class fits

    def stems(self, row: int) -> set[int]:
        stems = self.vectors["stems"]
        return set(stems.indices[stems.indptr[row] : stems.indptr[row + 1]].tolist())

    def rows(self, rows: Sequence[int]) -> "Resemblance":
        vectors = {view: matrix[rows] for view, matrix in self.vectors.items()}
        return Resemblance(vectors, self.belief[rows], self.closeness[rows])


def join_matches(matches: Sequence[Resemblance]) -> Resemblance:
    vectors = {view: stack([match.vectors[view] for match in matches]) for view in matches[0].vectors}
    return Resemblance(vectors, stack([m.belief for m in matches]), stack([m.closeness for m in matches]))


def choose_sample(ids: Sequence[str]) -> list[int]:
    """The places of those that stand for them all. Each id draws its own lot, so few changes alter it."""
    return sorted(nsmallest(_SAMPLE, range(len(ids)), key=lambda at: digest(ids[at])))


class Matcher:
    """`sample` shows what the items are like: which words are rare, and which classes are near them all."""

    def __init__(self, framework: Framework, sample: Sequence[Item], model: SentenceModel | None) -> None:
        self.framework = framework
        self.mode = "embeddings" if model else "words"
        texts = [item.text for item in sample]
        of_classes, of_items = count_terms(framework.texts), _count_with_opening(texts)
        self._rarity = Rarity(of_classes, of_items, foreign=0.5)
        classes, items = self._rarity.weigh(of_classes), self._rarity.weigh(of_items)
        self._sample_rows, self._sample = {text: at for at, text in enumerate(texts)}, items
        self._stems, self._pairs = Bank(classes["stems"]), Bank(classes["pairs"])
        self._class_stems = framework.with_context(classes["stems"])
        self._stems_in_context = Bank(self._class_stems)
        self._grams_in_context = Bank(framework.with_context(classes["grams"]))
        self._shares = Bank(scale_rows(classes["stems"] ** 2, 1))
        self._meaning = Meaning(model, framework, texts) if model else None
        self._synonyms = Synonyms(model, framework.texts) if model else None
        typical = items["grams"].sum(axis=0) + _FEW / len(framework) * classes["grams"].sum(axis=0)
        typical /= len(sample) + _FEW
        self.traits = framework.traits | {"hub": standardise((classes["grams"] @ typical)[None])[0]}
        self.traits |= self._meaning.traits if self._meaning else {}
        self._rare_words = cache(self._sort_words)

    @cached_property
    def points(self) -> Array:
        """A short vector for each class, near those of like classes."""
        return self._meaning.distinct if self._meaning else fold(self._class_stems, 512)

    def match(self, items: Sequence[Item]) -> Resemblance:
        matches = []
        for block in blocks(items, len(self.framework)):
            shortlist, signals, vectors, closeness = self.signals(block)
            belief = softmax(networks()[f"text, {self.mode}"](signals))
            matches.append(Resemblance(vectors, scatter(belief, shortlist, len(self.framework)), closeness))
        return join_matches(matches)

    def signals(self, items: Sequence[Item]) -> tuple[Array, Signals, Vectors, Array]:
        """Each item's shortlist of classes with their signals, and the item's vectors and closeness."""
        texts = [item.text for item in items]
        vectors = self._weigh(texts)
        stems, grams = vectors["stems"], vectors.pop("grams")
        similar = {
            "stems in context": self._stems_in_context.similarity(stems),
            "grams in context": self._grams_in_context.similarity(grams),
        }
        rough = similar["stems in context"] + similar["grams in context"]
        if self._meaning:
            plain, similar["best piece"] = self._meaning.pool(texts)
            vectors["meaning"] = self._meaning.distinguish(plain)
            rough += 2 * similar["best piece"]
        gaps = self._level_gaps(items)
        if gaps.any():
            rough -= 0.2 * rough.max(axis=1, keepdims=True) * gaps[:, self.framework.levels.group]
        shortlist = top(rough, _SHORTLIST)

        similar["stems"] = self._stems.similarity(stems)
        similar["class's words"] = self._shares.similarity(stems.sign())
        found = {name: gather(matrix, shortlist) for name, matrix in similar.items()}
        found["pairs"] = np.sqrt(gather(self._pairs.similarity(vectors["pairs"]), shortlist))
        if self._meaning:
            found["meaning"] = products(plain, self._meaning.in_context, shortlist)
            found["distinct meaning"] = products(vectors["meaning"], self._meaning.distinct, shortlist)
            found["best clause"] = self._meaning.best_clause(texts, shortlist)
        if self._synonyms:
            found |= self._synonyms.signals(texts, shortlist)
        best = [found.get(name) for name in ("stems in context", "grams in context", "distinct meaning")]
        closeness = np.stack([values.max(axis=1) for values in best if values is not None], axis=1)

        signals = {name: standardise(values) for name, values in found.items()}
        signals["share of class's words"] = found["class's words"]
        signals |= {name: values[shortlist] for name, values in self.traits.items()}
        signals["level gap"] = gather(gaps, self.framework.levels.group[shortlist])
        signals["text length"] = text_lengths(items)
        return shortlist, signals, vectors, closeness

    def _weigh(self, texts: Sequence[str]) -> Vectors:
        if all(text in self._sample_rows for text in texts):
            rows = [self._sample_rows[text] for text in texts]
            return {view: vectors[rows] for view, vectors in self._sample.items()}
        return self._rarity.weigh(_count_with_opening(texts))

    def _level_gaps(self, items: Sequence[Item]) -> Array:
        gaps = {levels: self.framework.levels.gaps(levels) for levels in {item.levels for item in items}}
        return np.log1p([gaps[item.levels] for item in items])

    def shared_words(self, stems: set[int], place: int) -> list[str]:
        """The class's rarest words whose stems are among these terms."""
        words = [word for key, word in self._rare_words(place) if key in stems][:4]
        return [as_written(word, self.framework.texts[place]) for word in words]

    def rules_out(self, text: str, stems: set[int], place: int) -> bool:
        """Whether their rarest shared word is negated wherever the text has it, but not in the class."""
        rarest = next((key for key, _ in self._rare_words(place) if key in stems), None)
        texts = self.framework.texts[place], text
        in_class, in_text = (set(map(stem_term, affirmed_words(each))) for each in texts)
        return rarest in in_class and rarest not in in_text

    def _sort_words(self, place: int) -> list[tuple[int, str]]:
        words = {stem_term(word): word for word in reversed(content_words(self.framework.texts[place]))}
        rarity = {key: self._rarity.of["stems"][key] for key in words}
        least = max(rarity.values(), default=0) / 3  # below this are words that most classes have
        return sorted(((k, w) for k, w in words.items() if rarity[k] >= least), key=lambda p: -rarity[p[0]])


def _count_with_opening(texts: Sequence[str]) -> Vectors:
    """A long text's opening tends to say what it is for, and so counts twice."""
    return count_terms([f"{text} {text[:PIECE]}" if len(text) > 2 * PIECE else text for text in texts])


def text_lengths(items: Sequence[Item]) -> Array:
    lengths = np.array([[len(item.text)] for item in items])
    return np.asarray(np.log(lengths.clip(20, 5000) / 200))
