"""The JSON that only the service returns. `render.json` has what it shares with the commands."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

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


class TracedAnswerJson(TypedDict):
    row: int
    item: str | None
    correct: bool
    timestamp: float | None
    mastery: float


class SkillTraceJson(TypedDict):
    skill: str
    mastery: float
    status: Literal["known", "not_known", "undetermined"]
    pooled: bool
    due_in_days: float | None
    due: float | None
    answers: list[TracedAnswerJson]


class MasteryJson(NamesClasses):
    learner: str
    knows: list[str]
    practise: list[str]
    ability: float
    forgetting: float
    skills: list[SkillTraceJson]
    findings: list[FindingJson]


class NextObjectJson(TypedDict):
    id: str
    title: str
    minutes: float | None
    new: list[str]


class NextJson(NamesClasses):
    learner: str
    knows: list[str]
    objects: list[NextObjectJson]


class EstimateJson(TypedDict):
    probability: float
    status: Literal["known", "not_known", "undetermined"]
    right: list[str]
    wrong: list[str]


class PathStepJson(TypedDict):
    skill: str
    status: Literal["not_known", "undetermined", "untested"]


class PointJson(TypedDict):
    theta: float
    zeta: float


class LearnerDiagnosisJson(TypedDict):
    id: str
    skills: dict[str, EstimateJson]
    pattern: list[str]
    knows: list[str]
    presumed: list[str]
    path: list[PathStepJson]
    next_steps: list[str]
    point: PointJson | None


class ItemJson(TypedDict):
    id: str
    slip: float
    guess: float


class RemedialPlanJson(TypedDict):
    objects: list[str]
    minutes: float
    optimal: bool
    goals: list[str]
    knows: list[str]
    unreachable: list[str]
    reason: str


class DiagnosisJson(TypedDict):
    method: str
    threshold: float
    converged: bool
    skills: list[str]
    items: list[ItemJson]
    entry: list[str]
    learners: list[LearnerDiagnosisJson]
    indistinguishable: list[list[list[str]]]
    plans: dict[str, RemedialPlanJson]
    findings: list[FindingJson]
