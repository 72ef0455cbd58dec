"""The parts that results share: classes, findings, proofs and gaps."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import Annotated, Any, cast

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.catalog.gaps import Cause, Gap
from skillglue.catalog.navigation import ClassName
from skillglue.catalog.search import Match, Reason
from skillglue.knowledge import Proof
from skillglue.model import (
    Class,
    Finding,
    Location,
    Relation,
    TagKind,
    Term,
    Timing,
)
from skillglue.model.reviews import ReviewRow
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.shaping import ClassId, Shape, shaped
from skillglue.render.phrases import Phrases

ClassJson = Annotated[dict[str, Any], JsonOf(Class)]
ClassNameJson = Annotated[dict[str, Any], JsonOf(ClassName)]
FindingJson = Annotated[dict[str, Any], JsonOf(Finding)]
LocationJson = Annotated[dict[str, Any], JsonOf(Location)]
TermJson = Annotated[dict[str, Any], JsonOf(Term)]


class NamesClasses(TypedDict):
    classes: dict[str, ClassNameJson]


class ResultJson(NamesClasses):
    findings: list[FindingJson]  # those that bear on this result


class StatementJson(TypedDict):
    subject: ClassId
    relation: Relation
    objects: list[ClassId]
    location: LocationJson
    id: str
    author: str
    justification: str


class ReviewRowJson(TypedDict):
    item: str  # the object that is tagged, or the class that is mapped from
    relation: str
    classes: list[ClassId]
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
    given: list[ClassId]
    steps: list[StepJson]
    accepted_tags: list[ReviewRowJson]  # the review rows behind `given`


class NeedJson(TypedDict):
    id: ClassId
    taught_by: str | None
    splits: list[AllOfJson]


class AllOfJson(TypedDict):
    whole: ClassId
    parts: list[NeedJson]
    omitted: int


class NearMissJson(TypedDict):
    object: str
    kind: str
    tag: ClassId


class GapJson(TypedDict):
    object: str
    any_of: list[ClassId]
    timing: Timing
    place: int | None  # the object's, in `order`, from 1
    term: str
    cause: Cause
    message: str
    location: LocationJson | None
    inferred: bool
    taught_by: str | None
    missing: list[ClassId]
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


class Writer:
    """Writes the parts of one result, and notes each class that they mention."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._say = Phrases(catalog)
        self._mentioned: list[str] = []

    def ids(self, names: Iterable[str]) -> list[str]:
        ids = list(names)
        self._mentioned += ids
        return ids

    def classes(self) -> dict[str, ClassNameJson]:
        return classes_json(self._catalog, self._mentioned)

    def part(self, shape: type[Shape], record: object, /, **given: Any) -> Shape:
        return shaped(shape, record, self._mentioned, **given)

    def result(
        self, shape: type[Shape], record: object, about: Iterable[str] | None, /, **given: Any
    ) -> Shape:
        """A whole ResultJson, with the findings about these objects, or with None about all."""
        result: Any = self.part(shape, record, findings=None, classes=None, **given)
        del result["findings"], result["classes"]  # they go last
        result.update(findings=to_json(self._catalog.findings_about(about)), classes=self.classes())
        return cast(Shape, result)

    def review_row(self, row: ReviewRow) -> ReviewRowJson:
        self.ids([] if row.is_tag else [row.item])
        return self.part(ReviewRowJson, row, justification=row.justification if row.accepted else "")

    def accepted_requirement(self, object_id: str, any_of: tuple[str, ...]) -> ReviewRowJson | None:
        row = self._say.accepted_requirement(object_id, any_of)
        return self.review_row(row) if row else None

    def proof(
        self, proof: Proof, taught_by: Iterable[str | None] = (), kind: str = TagKind.TEACHES
    ) -> ProofJson:
        steps: list[StepJson] = [
            {
                "premises": list(premises),
                "conclusion": conclusion,
                "relation": statement.relation,
                "location": to_json(statement.location),
                "justification": statement.justification,
            }
            for premises, conclusion, statement in proof.steps
        ]
        self.ids(step.conclusion for step in proof.steps)
        taught = zip(taught_by, proof.given, strict=False)
        rows = (self._say.accepted_tag(teacher, kind, given) for teacher, given in taught if teacher)
        tags = [self.review_row(row) for row in rows if row]
        return self.part(ProofJson, proof, steps=steps, accepted_tags=tags)

    def gap(self, gap: Gap) -> GapJson:
        message, pending = self._say.cause(gap), list(map(self.review_row, gap.pending))
        return self.part(GapJson, gap, timing=gap.requirement.timing, message=message, pending=pending)

    def reason(self, object_id: str, reason: Reason) -> ReasonJson:
        proof = self.proof(reason.proof, repeat(object_id), reason.kind)
        return self.part(ReasonJson, reason, proof=proof, onward=reason.onward and self.proof(reason.onward))


def classes_json(catalog: Catalog, ids: Iterable[str]) -> dict[str, ClassNameJson]:
    return {id: catalog.classes.name(id)._asdict() for id in dict.fromkeys(ids)}
