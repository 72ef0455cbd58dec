"""A learning object as Turtle in the project's vocabulary."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import TypeAlias

from pyoxigraph import Literal

from skillglue.formats.fields import COREQUISITES, NAMESPACE, distinct
from skillglue.formats.rdf.ids import iri_of
from skillglue.model import LearningObject, Metadata

_Pair: TypeAlias = tuple[str, str]  # a property's local name, and its value in Turtle


def serialise(described: LearningObject) -> bytes:
    pairs = chain(_competencies(described), _description(described.metadata), _entries(described.metadata))
    lines = [
        f"{_iri(described.id)} a sg:LearningObject",
        *(f"    sg:{term} {value}" for term, value in pairs),
    ]
    labels = [
        f"{_iri(name)} sg:{term} {Literal(text)} .\n"
        for name in distinct(chain(*chain(*described.requirements.values()), *described.tags.values()))
        for term, texts in (("label", described.labels), ("scheme", described.schemes))
        if (text := texts.get(name))
    ]
    blocks = [f"@prefix sg: <{NAMESPACE}> .\n", " ;\n".join(lines) + " .\n", "".join(labels)]
    return "\n".join(filter(None, blocks)).encode()


def _iri(name: str) -> str:
    return f"<{iri_of(name)}>"


def _texts(term: str, *texts: str) -> list[_Pair]:
    return [(term, str(Literal(text))) for text in texts if text]


def _blank(pairs: Iterable[_Pair]) -> str:
    return "[ " + " ; ".join(f"sg:{term} {value}" for term, value in pairs) + " ]"


def _competencies(described: LearningObject) -> Iterator[_Pair]:
    yield from _texts("title", described.title)
    for timing, choices in described.requirements.items():
        for choice in choices:
            options = ", ".join(map(_iri, choice))
            yield (
                COREQUISITES.get(timing, "requires"),
                _blank([("anyOf", options)]) if choice[1:] else options,
            )
    if not described.requires and not described.inferred:
        yield "requiresNothing", "true"
    yield from ((kind, _iri(name)) for kind, names in described.tags.items() for name in names)
    for unit, amount in (("minutes", described.minutes), ("credits", described.credits)):
        if amount is not None:
            yield unit, f"{Decimal(str(amount)):f}"
    yield from _texts("term", described.term)
    if not described.ordered:
        yield "unordered", "true"


def _description(metadata: Metadata) -> Iterator[_Pair]:
    if metadata.minutes_incomplete:
        yield "minutesIncomplete", "true"
    yield from _texts("description", metadata.description)
    yield from _texts("status", metadata.status)
    yield from _texts("url", metadata.url)
    yield from _texts("language", *metadata.languages)
    yield from _texts("keyword", *metadata.keywords)
    yield from _texts("format", *metadata.formats)
    yield from _texts("difficulty", metadata.difficulty)
    yield from _texts("level", *metadata.levels)
    yield from _texts("licence", *metadata.licences)
    for term, age in zip(("youngest", "oldest"), metadata.ages or (None, None), strict=True):
        if age is not None:
            yield term, str(age)


def _entries(metadata: Metadata) -> Iterator[_Pair]:
    ordered = {
        "contributor": [
            [*_texts("name", name), *_texts("role", role), ("organisation", str(organisation).lower())]
            for name, role, organisation in metadata.contributors
        ],
        "part": [
            [("object", _iri(name)), *_texts("label", title), *_texts("url", url), *_texts("inTerm", term)]
            for name, title, url, term in metadata.parts
        ],
        "field": [[*_texts("name", name), *_texts("value", value)] for name, value in metadata.other],
    }
    for term, entries in ordered.items():
        for position, pairs in enumerate(entries, 1):
            yield term, _blank([("position", str(position)), *pairs])
