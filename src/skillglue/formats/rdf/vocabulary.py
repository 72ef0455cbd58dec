"""Learning objects stated in the project's own vocabulary, ontologies/skillglue.ttl."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from skillglue.formats.fields import (
    COREQUISITES,
    NAMESPACE,
    contributions,
    decode_name,
    distinct,
    one_each,
    schedule_of,
)
from skillglue.formats.rdf.terms import TYPE
from skillglue.model import (
    CONTRIBUTIONS,
    DIFFICULTIES,
    STATUSES,
    Contributor,
    InputError,
    Location,
    Metadata,
    ObjectRecord,
    Part,
    Tag,
    TagKind,
)

CLASSES = ("LearningObject", "Choice", "Part", "Contributor", "Field")
PROPERTIES = (
    *("id", "title", "label", "requires", "requiresNothing", "anyOf", "teaches", "minutes"),
    *("minutesIncomplete", "description", "url", "language", "keyword", "format", "difficulty", "level"),
    *("licence", "youngest", "oldest", "contributor", "name", "role", "organisation", "part", "object"),
    *("position", "field", "value", "exact", "status", "scheme", *CONTRIBUTIONS),
    *("term", "inTerm", "credits", "unordered", *COREQUISITES.values()),
)
_MARKS_OF_AN_OBJECT = {"LearningObject", "title", "requires", "requiresNothing", "minutes", *TagKind}
_MARKS_OF_AN_OBJECT.update(COREQUISITES.values())
_Node: TypeAlias = defaultdict[str, list[str]]
_Nodes: TypeAlias = defaultdict[str, _Node]


def object_records(triples: Iterable[tuple[str, str, str]], location: Location) -> list[ObjectRecord]:
    """The objects in triples whose predicate or type is in the namespace: by position, then as stated."""
    nodes: _Nodes = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in triples:
        typed = predicate == TYPE
        term = (value if typed else predicate).removeprefix(NAMESPACE)
        if term not in (known := CLASSES if typed else PROPERTIES):
            # A misspelled `requires` that was passed over would leave the object with no requirements.
            message = (
                f"{value if typed else predicate} is not in the vocabulary. Use one of: {', '.join(known)}."
            )
            raise InputError(message, location._replace(within=subject))
        nodes[subject][term].append(value)
    subjects = [name for name, node in nodes.items() if node.keys() & _MARKS_OF_AN_OBJECT]
    return [_record(subject, nodes, location) for subject in _in_position(subjects, nodes, location)]


def _record(subject: str, nodes: _Nodes, file: Location) -> ObjectRecord:
    node = nodes[subject]
    name = _first(node, "id") or decode_name(subject)
    location = file._replace(within=name)

    def tag(iri: str) -> Tag:
        return Tag(decode_name(iri), _first(nodes[iri], "label"), _first(nodes[iri], "scheme"))

    if any(nodes[taught]["anyOf"] for kind in TagKind for taught in node[kind]):
        raise InputError("a choice cannot be taught. List each class that is taught.", location)
    requires, *corequisites = (
        distinct(distinct(map(tag, nodes[entry]["anyOf"] or [entry])) for entry in node[term])
        for term in ("requires", *COREQUISITES.values())
    )
    credits = _number(node, "credits", location)
    return ObjectRecord(
        name,
        _first(node, "title"),
        requires if requires or _is_true(node, "requiresNothing") else None,
        one_each(map(tag, node["teaches"])),
        _number(node, "minutes", location),
        location,
        _metadata(node, nodes, location),
        schedule_of(corequisites, _first(node, "term"), credits, not _is_true(node, "unordered")),
        contributions({kind: map(tag, node[kind]) for kind in CONTRIBUTIONS}),
    )


def _metadata(node: _Node, nodes: _Nodes, location: Location) -> Metadata:
    def entries(term: str) -> list[_Node]:
        return [nodes[entry] for entry in _in_position(distinct(node.get(term, ())), nodes, location)]

    def age(term: str) -> int | None:
        years = _number(node, term, location)
        return None if years is None else int(years)

    difficulty, ages = _first(node, "difficulty"), (age("youngest"), age("oldest"))
    if difficulty and difficulty not in DIFFICULTIES:
        raise InputError(
            f"the difficulty is {difficulty!r}. Use one of: {', '.join(DIFFICULTIES)}.", location
        )
    if (status := _first(node, "status")) not in ("", *STATUSES):
        raise InputError(f"the status is {status!r}. Leave it out, or use: {', '.join(STATUSES)}.", location)
    if not all(part["object"] for part in entries("part")):
        raise InputError(f"one of its parts names no object. Give each part an {NAMESPACE}object.", location)
    return Metadata(
        description=_first(node, "description"),
        url=_first(node, "url"),
        languages=distinct(node.get("language", ())),
        keywords=distinct(node.get("keyword", ())),
        formats=distinct(node.get("format", ())),
        contributors=tuple(
            Contributor(_first(who, "name"), _first(who, "role") or "author", _is_true(who, "organisation"))
            for who in entries("contributor")
        ),
        difficulty=difficulty,
        ages=None if ages == (None, None) else ages,
        levels=distinct(node.get("level", ())),
        licences=distinct(node.get("licence", ())),
        parts=tuple(
            Part(decode_name(part["object"][0]), *(_first(part, term) for term in ("label", "url", "inTerm")))
            for part in entries("part")
        ),
        minutes_incomplete=_is_true(node, "minutesIncomplete"),
        other=tuple((_first(cell, "name"), _first(cell, "value")) for cell in entries("field")),
        status=status,
    )


def _in_position(names: Iterable[str], nodes: _Nodes, location: Location) -> list[str]:
    def position(name: str) -> float:
        stated = _number(nodes[name], "position", location)
        return math.inf if stated is None else stated

    return sorted(names, key=position)


def _first(node: _Node, term: str) -> str:
    return node[term][0] if node.get(term) else ""


def _is_true(node: _Node, term: str) -> bool:
    return _first(node, term).lower() in ("true", "1")


def _number(node: _Node, term: str, location: Location) -> float | None:
    if not node.get(term):
        return None
    try:
        (number,) = set(map(float, node[term]))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        stated = " and ".join(map(repr, node[term]))
        raise InputError(f"{NAMESPACE}{term} is {stated}. Give one number, 0 or more.", location)
    return number
