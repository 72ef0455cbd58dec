"""The JSON that `--json` prints and the API returns. Classes stand as ids, described once under `classes`."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog.gaps import Cause
from skillglue.catalog.matches import Match
from skillglue.model import Relation, Severity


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
    splits: list["AllOfJson"]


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


class CoveredJson(TypedDict):
    object: str
    any_of: list[str]
    proof: ProofJson
    taught_by: list[str | None]


class GapsJson(NamesClasses):
    ok: bool
    gaps: list[GapJson]


class CheckJson(GapsJson):
    order: list[str]
    knows: list[str]
    requirements: int
    covered: list[CoveredJson] | None


class ExplainJson(NamesClasses):
    id: str
    knows: list[str]
    covered: bool
    proof: ProofJson | None
    gap: GapJson | None
    covers: list[str]
    closing_sets: list[list[str]] | None  # null where there are more than max_states


class LearnerJson(TypedDict):
    id: str
    can_start: list[str]


class InverseJson(TypedDict):
    objects: list[str]
    learners: list[str]
    minimal_states: list[list[str]]


class ReadinessJson(NamesClasses):
    learners: list[LearnerJson]
    alike: list[list[str]]
    ready_for: InverseJson | None


class ReasonJson(TypedDict):
    goal: str
    match: Match
    proof: ProofJson
    link: StatementJson | None
    onward: ProofJson | None


class HitJson(TypedDict):
    id: str
    title: str
    minutes: float | None
    match: Match
    reasons: list[ReasonJson]
    missing: list[list[str]]


class SearchJson(NamesClasses):
    total: int
    hits: list[HitJson]
    goals: list[str]
    not_connected: list[str]


class ContributorJson(TypedDict):
    name: str
    role: str
    organisation: bool


class PartJson(TypedDict):
    id: str
    title: str


class MetadataJson(TypedDict):
    description: str
    url: str
    languages: list[str]
    keywords: list[str]
    formats: list[str]
    contributors: list[ContributorJson]
    difficulty: str
    ages: list[int | None] | None
    levels: list[str]
    licences: list[str]
    parts: list[PartJson]
    minutes_incomplete: bool
    other: list[list[str]]


class ObjectJson(NamesClasses):
    id: str
    title: str
    requires: list[list[str]]
    teaches: list[str]
    minutes: float | None
    inferred: bool
    metadata: MetadataJson
    warnings: list[str]


class PlanJson(NamesClasses):
    objects: list[str]
    minutes: float
    optimal: bool
    lower_bound: float
    goals: list[str]
    estimated: list[str]


class BlockedJson(TypedDict):
    object: str
    any_of: list[str]
    deadlock: list[str]


class FixJson(NamesClasses):
    ok: bool
    order: list[str]
    moved: list[str]
    inserted: list[str]
    added_minutes: float
    optimal: bool
    blocked: list[BlockedJson]


class CoverageRowJson(TypedDict):
    id: str
    code: str
    label: str
    parent: str | None
    depth: int
    status: Literal["full", "partly", "loosely", "not_taught", "not_connected"]
    objects: list[str]
    object_count: int


class CoverageJson(TypedDict):
    counts: dict[str, int]
    rows: list[CoverageRowJson]


class FindingJson(TypedDict):
    code: str
    severity: Severity
    message: str
    location: LocationJson


class LintJson(TypedDict):
    ok: bool
    counts: dict[str, int]
    findings: list[FindingJson]


class SourceJson(TypedDict):
    name: str
    format: str
    read: dict[str, int]
    skipped: dict[str, int]


class TaxonomyJson(TypedDict):
    id: str
    title: str
    classes: int


class InfoJson(TypedDict):
    sources: list[SourceJson]
    taxonomies: list[TaxonomyJson]
    objects: int
    findings: list[FindingJson]


class RetiredJson(TypedDict):
    id: str
    fate: Literal["removed", "deprecated", "renamed"]
    objects: list[str]
    replacements: list[str]


class ChangeJson(TypedDict):
    object: str
    any_of: list[str]
    was: list[str]
    statements: list[StatementJson]


class DiffJson(NamesClasses):
    ok: bool
    retired: list[RetiredJson]
    stopped: list[ChangeJson]
    started: list[ChangeJson]
