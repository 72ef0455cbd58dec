"""The JSON that only the service returns. `render.json` has what it shares with the commands."""

from typing import Annotated, Any, Literal, NotRequired

from typing_extensions import TypedDict

from skillglue.catalog.offers import ReasonedOffer
from skillglue.learners.diagnosis.remedies import PlanSummary
from skillglue.learners.diagnosis.result import EvidencedLearner
from skillglue.learners.presumption import Conflict
from skillglue.learners.tracing.result import SkillTrace
from skillglue.model.values import JsonOf
from skillglue.render.json.check import CheckJson
from skillglue.render.json.parts import (
    ClassJson,
    ClassNameJson,
    FindingJson,
    GapJson,
    LocationJson,
    NamesClasses,
)
from skillglue.render.json.sources import InfoJson, SourceJson, TaxonomyJson


class FieldErrorJson(TypedDict):
    field: str
    detail: str


class ProblemJson(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[FieldErrorJson]]
    location: NotRequired[LocationJson]
    name: NotRequired[str]
    candidates: NotRequired[list[str]]
    ok: NotRequired[bool]
    gaps: NotRequired[list[GapJson]]
    classes: NotRequired[dict[str, ClassNameJson]]
    goals: NotRequired[list[str]]
    revision: NotRequired[int]
    blocking: NotRequired[list[str]]
    findings: NotRequired[list[FindingJson]]


class StatusJson(TypedDict):
    ok: bool
    store: Literal["up", "down"]


class ChecksJson(TypedDict):
    results: list[CheckJson]


class ClassesJson(TypedDict):
    classes: list[ClassJson]


class TaxonomiesJson(TypedDict):
    taxonomies: list[TaxonomyJson]


class ServedInfoJson(InfoJson):
    revision: int
    demo: bool


class ServedSourceJson(SourceJson):
    origin: Literal["file", "store", "demo"]


class SourcesJson(TypedDict):
    sources: list[ServedSourceJson]


class WriteJson(TypedDict):
    revision: int
    added: list[str]
    replaced: list[str]
    unchanged: list[str]
    removed: list[str]
    findings: list[FindingJson]


class RecordedJson(TypedDict):
    recorded: int
    repeated: int
    regraded: NotRequired[int]  # if any answer has `regraded_at`


class AnswerJson(TypedDict):
    learner: str
    event_id: str
    skill: str
    correct: bool
    item: str | None
    at: str


class AnswersJson(TypedDict):
    answers: list[AnswerJson]


class LearnersJson(TypedDict):
    learners: list[str]


class ErasedJson(TypedDict):
    erased: int


class MasteryJson(NamesClasses):
    learner: str
    knows: list[str]
    presumed: list[str]
    practise: list[str]
    conflicts: list[Annotated[dict[str, Any], JsonOf(Conflict)]]
    ability: float
    forgetting: float
    skills: list[Annotated[dict[str, Any], JsonOf(SkillTrace)]]
    findings: list[FindingJson]


class NextJson(NamesClasses):
    learner: str
    knows: list[str]
    objects: list[Annotated[dict[str, Any], JsonOf(ReasonedOffer)]]
    more: bool


class ItemJson(TypedDict):
    id: str
    slip: float
    guess: float


class DiagnosisJson(TypedDict):
    method: str
    threshold: float
    converged: bool
    skills: list[str]
    items: list[ItemJson]
    entry: list[str]
    learners: list[Annotated[dict[str, Any], JsonOf(EvidencedLearner)]]
    indistinguishable: list[list[list[str]]]
    plans: dict[str, Annotated[dict[str, Any], JsonOf(PlanSummary)]]
    findings: list[FindingJson]
