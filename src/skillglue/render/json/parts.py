"""The parts that results share: classes, findings, proofs and gaps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.gaps import Cause, Gap, Need
from skillglue.catalog.search import Match, Reason
from skillglue.index.classes import Classes
from skillglue.knowledge import Proof
from skillglue.model import (
    Class,
    Finding,
    Location,
    Relation,
    Severity,
    Statement,
)
from skillglue.render.phrases import Phrases

if TYPE_CHECKING:
    from skillglue.catalog.diff import Change


class ClassJson(TypedDict):
    id: str
    code: str
    label: str
    taxonomy: str
    deprecated: bool


class NamesClasses(TypedDict):
    classes: dict[str, ClassJson]


class LocationJson(TypedDict):
    file: str
    row: int | None
    line: int | None
    within: str


class StatementJson(TypedDict):
    subject: str
    relation: Relation
    objects: list[str]
    location: LocationJson


class StepJson(TypedDict):
    premises: list[str]
    conclusion: str
    relation: Relation
    location: LocationJson


class ProofJson(TypedDict):
    goal: str
    given: list[str]
    steps: list[StepJson]


class NeedJson(TypedDict):
    id: str
    taught_by: str | None
    splits: list[AllOfJson]


class AllOfJson(TypedDict):
    whole: str
    parts: list[NeedJson]
    omitted: int


class GapJson(TypedDict):
    object: str
    any_of: list[str]
    cause: Cause
    message: str
    location: LocationJson | None
    inferred: bool
    taught_by: str | None
    missing: list[str]
    missing_omitted: int
    statements: list[StatementJson]
    remedy: list[NeedJson]


class ReasonJson(TypedDict):
    goal: str
    match: Match
    proof: ProofJson
    link: StatementJson | None
    onward: ProofJson | None


class FindingJson(TypedDict):
    code: str
    severity: Severity
    message: str
    location: LocationJson


class ChangeJson(TypedDict):
    object: str
    any_of: list[str]
    was: list[str]
    statements: list[StatementJson]


_described: WeakKeyDictionary[Classes, dict[str, ClassJson]] = WeakKeyDictionary()


class Writer:
    """Writes the parts of one payload, and notes each class that they mention."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._mentioned: list[str] = []

    def ids(self, names: Iterable[str]) -> list[str]:
        listed = list(names)
        self._mentioned += listed
        return listed

    def id(self, name: str) -> str:
        self._mentioned.append(name)
        return name

    def classes(self) -> dict[str, ClassJson]:
        return classes_json(self._catalog, self._mentioned)

    def statement(self, statement: Statement) -> StatementJson:
        return {
            "subject": self.id(statement.subject),
            "relation": statement.relation,
            "objects": self.ids(statement.objects),
            "location": location_json(statement.location),
        }

    def proof(self, proof: Proof) -> ProofJson:
        steps: list[StepJson] = [
            {
                "premises": list(premises),
                "conclusion": self.id(conclusion),
                "relation": statement.relation,
                "location": location_json(statement.location),
            }
            for premises, conclusion, statement in proof.steps
        ]
        return {"goal": proof.goal, "given": self.ids(proof.given), "steps": steps}

    def need(self, need: Need) -> NeedJson:
        splits: list[AllOfJson] = [
            {"whole": self.id(whole), "parts": [self.need(part) for part in parts], "omitted": omitted}
            for whole, parts, omitted in need.splits
        ]
        return {"id": self.id(need.id), "taught_by": need.taught_by, "splits": splits}

    def gap(self, gap: Gap) -> GapJson:
        return {
            "object": gap.object,
            "any_of": self.ids(gap.any_of),
            "cause": gap.cause,
            "message": Phrases(self._catalog).cause(gap),
            "location": None if gap.location is None else location_json(gap.location),
            "inferred": gap.inferred,
            "taught_by": gap.taught_by,
            "missing": self.ids(gap.missing),
            "missing_omitted": gap.missing_omitted,
            "statements": [self.statement(statement) for statement in gap.statements],
            "remedy": [self.need(need) for need in gap.remedy],
        }

    def reason(self, reason: Reason) -> ReasonJson:
        return {
            "goal": reason.goal,
            "match": reason.match,
            "proof": self.proof(reason.proof),
            "link": self.statement(reason.link) if reason.link else None,
            "onward": self.proof(reason.onward) if reason.onward else None,
        }

    def change(self, change: Change) -> ChangeJson:
        statements = [self.statement(statement) for statement in change.statements]
        return {
            "object": change.object,
            "any_of": self.ids(change.any_of),
            "was": self.ids(change.was),
            "statements": statements,
        }


def location_json(location: Location) -> LocationJson:
    return {"file": location.file, "row": location.row, "line": location.line, "within": location.within}


def class_json(c: Class) -> ClassJson:
    return {"id": c.id, "code": c.code, "label": c.label, "taxonomy": c.taxonomy, "deprecated": c.deprecated}


def classes_json(catalog: Catalog, ids: Iterable[str]) -> dict[str, ClassJson]:
    names = catalog.index.names
    made = _described.get(names.classes, {})
    return {name: made.get(name) or class_json(names.describe(name)) for name in ids}


def index_classes(catalog: Catalog) -> None:
    """Describe each of the sources' classes once, for all later payloads, which must then not be changed."""
    names = catalog.index.names
    _described[names.classes] = {name: class_json(names.describe(name)) for name in names.classes.ids}


def finding_json(found: Finding) -> FindingJson:
    location = location_json(found.location)
    return {"code": found.code, "severity": found.severity, "message": found.message, "location": location}
