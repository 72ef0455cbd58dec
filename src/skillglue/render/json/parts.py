"""The parts that results share: classes, findings, proofs and gaps."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import TYPE_CHECKING, Annotated, Any

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.gaps import Cause, Gap, Need
from skillglue.catalog.navigation import ClassName
from skillglue.catalog.search import Match, Reason
from skillglue.knowledge import Proof
from skillglue.model import (
    Class,
    Finding,
    Location,
    Relation,
    Statement,
    TagKind,
    Timing,
)
from skillglue.model.reviews import ReviewRow
from skillglue.model.values import JsonOf, to_json
from skillglue.render.phrases import Phrases

if TYPE_CHECKING:
    from skillglue.catalog.diff import Change


ClassJson = Annotated[dict[str, Any], JsonOf(Class)]
ClassNameJson = Annotated[dict[str, Any], JsonOf(ClassName)]
FindingJson = Annotated[dict[str, Any], JsonOf(Finding)]
LocationJson = Annotated[dict[str, Any], JsonOf(Location)]


class NamesClasses(TypedDict):
    classes: dict[str, ClassNameJson]


class ResultJson(NamesClasses):
    findings: list[FindingJson]  # those that bear on this result


class StatementJson(TypedDict):
    subject: str
    relation: Relation
    objects: list[str]
    location: LocationJson
    id: str
    author: str
    justification: str


class ReviewRowJson(TypedDict):
    item: str  # the object that is tagged, or the class that is mapped from
    relation: str
    classes: list[str]
    confidence: float | None
    why: str
    location: LocationJson
    justification: str


class StepJson(TypedDict):
    premises: list[str]
    conclusion: str
    relation: Relation
    location: LocationJson
    justification: str


class ProofJson(TypedDict):
    goal: str
    given: list[str]
    steps: list[StepJson]
    accepted_tags: list[ReviewRowJson]  # the review rows behind `given`


class NeedJson(TypedDict):
    id: str
    taught_by: str | None
    splits: list[AllOfJson]


class AllOfJson(TypedDict):
    whole: str
    parts: list[NeedJson]
    omitted: int


class NearMissJson(TypedDict):
    object: str
    kind: str
    tag: str


class GapJson(TypedDict):
    object: str
    any_of: list[str]
    timing: Timing
    place: int | None  # the object's, in `order`, from 1
    term: str
    cause: Cause
    message: str
    location: LocationJson | None
    inferred: bool
    taught_by: str | None
    missing: list[str]
    missing_omitted: int
    near_misses: list[NearMissJson]
    statements: list[StatementJson]
    remedy: list[NeedJson]
    pending: list[ReviewRowJson]  # undecided rows that would each close it


class ReasonJson(TypedDict):
    goal: str
    match: Match
    proof: ProofJson
    link: StatementJson | None
    onward: ProofJson | None
    kind: str  # of the tags from which the proof starts


class ChangeJson(TypedDict):
    object: str
    any_of: list[str]
    was: list[str]
    statements: list[StatementJson]


class Writer:
    """Writes the parts of one payload, and notes each class that they mention."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._say = Phrases(catalog)
        self._mentioned: list[str] = []

    def ids(self, names: Iterable[str]) -> list[str]:
        ids = list(names)
        self._mentioned += ids
        return ids

    def id(self, name: str) -> str:
        self._mentioned.append(name)
        return name

    def classes(self) -> dict[str, ClassNameJson]:
        return classes_json(self._catalog, self._mentioned)

    def footer(self, objects: Iterable[str] | None) -> ResultJson:
        """What ends every result about these objects, or with None about all. Call it last."""
        return {"findings": to_json(self._catalog.findings_about(objects)), "classes": self.classes()}

    def statement(self, statement: Statement) -> StatementJson:
        return {
            "subject": self.id(statement.subject),
            "relation": statement.relation,
            "objects": self.ids(statement.objects),
            "location": to_json(statement.location),
            "id": statement.id,
            "author": statement.author,
            "justification": statement.justification,
        }

    def review_row(self, row: ReviewRow) -> ReviewRowJson:
        return {
            "item": row.item if row.is_tag else self.id(row.item),
            "relation": row.relation,
            "classes": self.ids(row.classes),
            "confidence": row.confidence,
            "why": row.why,
            "location": to_json(row.location),
            "justification": row.justification if row.accepted else "",
        }

    def accepted_requirement(self, object_id: str, any_of: tuple[str, ...]) -> ReviewRowJson | None:
        row = self._say.accepted_requirement(object_id, any_of)
        return self.review_row(row) if row else None

    def proof(
        self, proof: Proof, taught_by: Iterable[str | None] = (), kind: str = TagKind.TEACHES
    ) -> ProofJson:
        steps: list[StepJson] = [
            {
                "premises": list(premises),
                "conclusion": self.id(conclusion),
                "relation": statement.relation,
                "location": to_json(statement.location),
                "justification": statement.justification,
            }
            for premises, conclusion, statement in proof.steps
        ]
        taught = zip(taught_by, proof.given, strict=False)
        rows = (self._say.accepted_tag(teacher, kind, given) for teacher, given in taught if teacher)
        tags = [self.review_row(row) for row in rows if row]
        return {"goal": proof.goal, "given": self.ids(proof.given), "steps": steps, "accepted_tags": tags}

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
            "timing": gap.requirement.timing,
            "place": gap.place,
            "term": gap.term,
            "cause": gap.cause,
            "message": self._say.cause(gap),
            "location": to_json(gap.location),
            "inferred": gap.inferred,
            "taught_by": gap.taught_by,
            "missing": self.ids(gap.missing),
            "missing_omitted": gap.missing_omitted,
            "near_misses": [
                {"object": name, "kind": kind.value, "tag": self.ids([tag])[0]}
                for name, kind, tag in gap.near_misses
            ],
            "statements": [self.statement(statement) for statement in gap.statements],
            "remedy": [self.need(need) for need in gap.remedy],
            "pending": list(map(self.review_row, gap.pending)),
        }

    def reason(self, object_id: str, reason: Reason) -> ReasonJson:
        return {
            "goal": reason.goal,
            "match": reason.match,
            "kind": reason.kind.value,
            "proof": self.proof(reason.proof, repeat(object_id), reason.kind),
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


def classes_json(catalog: Catalog, ids: Iterable[str]) -> dict[str, ClassNameJson]:
    return {id: catalog.classes.name(id)._asdict() for id in dict.fromkeys(ids)}
