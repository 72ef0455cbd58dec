"""One end of a crosswalk: a taxonomy's names and texts, as they are compared with another's."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from skillglue.index.index import Index
from skillglue.knowledge import reach
from skillglue.model.languages import language_key
from skillglue.suggest.claims import Claim, read_claim
from skillglue.suggest.contrasts import QUALIFIER
from skillglue.suggest.framework import Framework
from skillglue.suggest.markup import plain
from skillglue.suggest.paraphrases import word_set

# What places an item in a printed list: "(B) ", "iv) ", "3. " or "4.NF.1 " before it, and "; and" after it.
_LISTING = re.compile(r"^(?:\(?(?:[a-zA-Z]|[ivx]+|\d+)\)|(?:[a-z]|\d+)\.|\w+(?:\.\w+){2,}:?) |; (?:and|or)$")
# Strands and stages that any subject or language may have.
_STRANDS = word_set(
    """advanced applications assessment basics comprehension concepts foundations fundamentals general grammar
    introduction knowledge listening methods other overview practice pronunciation reading skills speaking
    spelling syntax techniques terminology theory tools vocabulary writing allgemeines einführung grammatik
    grundlagen hören lesen schreiben sonstiges sprechen wortschatz écriture grammaire lecture vocabulaire
    escritura gramática lectura vocabulario"""
)


class Side(Framework):
    def __init__(self, index: Index, taxonomy: str) -> None:
        super().__init__(index, taxonomy)
        classes = index.names.classes
        self.labels = [_unlisted(names[0]) for names in self.names]
        self._above = dict(enumerate(self.parents.tolil().rows))
        self.parent_labels = [[self.labels[at] for at in row] for row in self._above.values()]
        self.by_language: list[dict[str, str]] = []  # each class's labels that state their language
        self.titles: list[list[str]] = []  # each class's preferred names, in every language
        self.aliases: list[list[str]] = []  # those, and then its other names
        self.claims: list[list[Claim]] = []  # what its titles say; a list only if it is one in every language
        self.wholes: list[str] = []  # all that is said of it
        for name, label, parents in zip(self.ids, self.labels, self.parent_labels, strict=True):
            labels = [
                (language, _unlisted(plain(text))) for text, language in classes.all_labels.get(name, ())
            ]
            self.by_language.append({language_key(code): text for code, text in reversed(labels) if code})
            titles = [label, *(text for _, text in labels)]
            names = _distinct([*titles, *map(plain, classes.synonyms.get(name, ()))])
            # A thesaurus tells like terms apart by a qualifier, as in "Video (material)". One that only
            # repeats the parent is no part of the name, and another thesaurus may need none at all.
            bare = (title.removesuffix(f" ({parent})") for title in titles for parent in parents)
            self.titles.append(_distinct([*titles, *bare]))
            names_too = [*(QUALIFIER.sub("", each) for each in names), *_alternatives(titles)]
            self.aliases.append(_distinct([*self.titles[-1], *names, *names_too]))
            claims = list(map(read_claim, self.titles[-1]))
            self.claims.append([claim for claim in claims if not claim.is_list] or claims)
            self.wholes.append(". ".join(filter(None, [*names, plain(classes.descriptions.get(name, ""))])))
        self.has_synonyms = np.array([bool(classes.synonyms.get(name)) for name in self.ids])
        self._is_list = cache(lambda at: read_claim(self.labels[at]).is_list)
        self._namesakes = Counter(map(word_set, self.labels))

    def around(self, at: int) -> str:
        """A class's names, and the labels above it, but for lists: "Acids and bases" is above both."""
        above = (self.labels[each] for each in reach(self._above, [at]) if not self._is_list(each))
        return " ".join([*self.aliases[at], *above])

    def needs_parent(self, at: int) -> bool:
        """Whether a name means something else under another parent. A sentence that recurs does not."""
        words = word_set(self.labels[at])
        return words <= _STRANDS or (self._namesakes[words] > 1 and not self.claims[at][0].is_sentence)


def _unlisted(label: str) -> str:
    return _LISTING.sub("", label) or label


def _alternatives(titles: Sequence[str]) -> list[str]:
    """Where one language has one name, "Anwendung/Software" in another is two names, and not two things."""
    listing = [title for title in titles if re.fullmatch(r"[^\W\d]+(?: ?/ ?[^\W\d]+)+", title)]
    is_one = any(not read_claim(title).is_list for title in titles) if listing else False
    return [name.strip() for title in listing for name in title.split("/")] if is_one else []


def _distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))
