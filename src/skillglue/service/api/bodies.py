"""What requests may hold. A field that is not known is refused, so a misspelt one never changes an answer."""

from inspect import signature
from types import GenericAlias
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, create_model

from skillglue.catalog.search import Match
from skillglue.model import DIFFICULTIES, Contributor, Metadata, Part
from skillglue.service import limits

PRINTABLE = r"^[^\x00-\x1f\x7f]+$"

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
Names = Annotated[list[str], Field(max_length=limits.NAMES)]
Id = Annotated[str, StringConstraints(max_length=limits.ID_LENGTH, pattern=PRINTABLE)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Minutes = Annotated[float, Field(ge=0, le=1e9)]
Seconds = Annotated[float, Field(ge=0, le=limits.SOLVER_SECONDS)]
Chance = Annotated[float, Field(gt=0, lt=1)]
FileFormat = Literal["lom", "jsonld", "turtle"]
AssemblyFormat = Literal[FileFormat, "imscc", "imscc-1.3"]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class SequenceBody(Body):
    order: Names | None = Field(
        default=None, description="Object ids. By default, every object, by term or in file order."
    )
    knows: Names | None = Field(default=None, description="Classes, each by id, CURIE, code or label.")
    terms: Names | None = Field(default=None, description="The name of each object's term, as in `order`.")
    parallel: bool = Field(default=False, description="The objects of a term run side by side.")
    any_order: bool = Field(default=False, description="It is enough that some order works.")


class CheckBody(SequenceBody):
    pairwise: bool = False
    proofs: bool = True


class ChecksBody(Body):
    checks: list[CheckBody] = Field(max_length=limits.BATCH)


class ExtendBody(SequenceBody):
    goals: Names = Field(min_length=1)
    time_limit: Seconds = 10.0


class FixBody(SequenceBody):
    max_credits: float | None = Field(default=None, gt=0, description="The most in a term of a degree plan.")
    time_limit: Seconds = 10.0


class AssembleBody(SequenceBody):
    id: Name = "assembly"
    title: str = ""
    allow_gaps: bool = False
    skip_unlinked: bool = Field(default=False, description="Leave out the parts that have no web address.")


class DownloadBody(AssembleBody):
    format: AssemblyFormat = "lom"


class ExplainBody(Body):
    id: str = Field(description="The class, by id, CURIE, code or label.")
    knows: Names | None = None
    max_states: int = Field(default=1_000, ge=1, le=limits.STATES)


class SearchBody(Body):
    teaches: Names | None = Field(default=None, max_length=limits.BATCH)
    ready_for: Names | None = Field(
        default=None, description="Keep what a learner who knows these can start."
    )
    match: Match = Match.LOOSE
    short: Count = 0
    after: str | None = None
    before: str | None = None
    language: str | None = None
    max_minutes: Minutes | None = None
    words: str | None = Field(default=None, description="Keep what has them all, the most relevant first.")
    embeddings: bool = Field(default=False, description="Also match `words` by meaning.")
    limit: int = Field(default=20, ge=0, le=limits.PAGE)
    offset: Count = 0


class ReadinessBody(Body):
    learners: dict[str, Names] = Field(max_length=limits.BATCH, description="What each learner knows.")
    objects: Names | None = Field(default=None, description="Also say who can start all of these.")


class PlanBody(Body):
    goals: Names
    knows: Names | None = None
    time_limit: Seconds = 10.0


class DiagnoseBody(Body):
    responses: dict[Id, Annotated[dict[Id, bool | None], Field(max_length=limits.ITEMS)]] = Field(
        min_length=1, max_length=limits.BATCH, description="Each learner's answers, by item."
    )
    q_matrix: dict[Id, Annotated[list[Name], Field(max_length=limits.ITEMS)]] | None = Field(
        default=None,
        max_length=limits.ITEMS,
        description="Each item's classes. By default, the served DINA model's.",
    )
    prerequisites: list[tuple[Name, Name]] = Field(default=[], max_length=limits.NAMES)
    knows: Names | None = None
    method: Literal["posterior", "rule-space"] = "posterior"
    slip: Chance | None = None
    guess: Chance | None = None
    threshold: float = Field(default=0.95, gt=0.5, lt=1)
    admit: Literal["all", "any"] = "all"
    time_limit: Seconds = Field(default=10.0, description="For each plan, within its share of the limit.")


def _body_of(record: type, **narrower: Any) -> Any:
    """A body with a record's fields and defaults. `narrower` gives some of them stricter types."""
    fields: dict[str, Any] = {
        name: (narrower.get(name, field.annotation), ... if field.default is field.empty else field.default)
        for name, field in signature(record).parameters.items()
    }
    return create_model(f"{record.__name__}Body", __base__=Body, **fields)


MetadataBody = _body_of(
    Metadata,
    contributors=GenericAlias(tuple, (_body_of(Contributor, name=Name, role=Name), ...)),
    parts=GenericAlias(tuple, (_body_of(Part, id=Name), ...)),
    difficulty=Literal[("", *DIFFICULTIES)],
    ages=tuple[Count | None, Count | None] | None,
)


_Choices = Annotated[list[Name | Annotated[list[Name], Field(min_length=1)]], Field(max_length=limits.NAMES)]
_Classes = Annotated[list[Name], Field(max_length=limits.NAMES)]


class ScheduleBody(Body):
    term: str = ""
    credits: float | None = Field(default=None, ge=0)
    corequisites: _Choices = Field(default=[])
    strict_corequisites: _Choices = Field(default=[])
    ordered: bool = Field(default=True, description="False in a collection, whose objects come in no order.")


class ObjectBody(Body):
    """An object can be sent back as read: `inferred`, `warnings`, `findings` and `classes` are ignored."""

    id: Name | None = None
    title: str = ""
    requires: list[Name | Annotated[list[Name], Field(min_length=1)]] | None = Field(
        default=None,
        max_length=limits.NAMES,
        description="Each entry is a class, or a list of which one will do. Left out, they are inferred.",
    )
    teaches: _Classes = Field(default=[])
    addresses: _Classes = Field(default=[])
    introduces: _Classes = Field(default=[])
    practises: _Classes = Field(default=[])
    assesses: _Classes = Field(default=[])
    minutes: Minutes | None = None
    metadata: MetadataBody = MetadataBody()  # type: ignore[valid-type]
    schedule: ScheduleBody = ScheduleBody()
    inferred: Any = None
    warnings: Any = None
    findings: Any = None
    classes: Any = None


class NamedObjectBody(ObjectBody):
    id: Name


class ObjectsBody(Body):
    put: list[NamedObjectBody] = Field(default=[], max_length=limits.BATCH)
    remove: list[str] = Field(default=[], max_length=limits.BATCH)


class AnswerBody(Body):
    learner: Id
    event_id: Id = Field(description="The caller's id for this answer. One that the learner has counts once.")
    skill: Name = Field(description="A class, by id, CURIE, code or label.")
    correct: bool
    item: Id | None = None
    at: AwareDatetime | None = Field(default=None, description="When it was given. By default, now.")
    regraded_at: AwareDatetime | None = Field(
        default=None, description="When it was regraded. The latest regrading replaces the stored verdict."
    )


class AnswersBody(Body):
    answers: list[AnswerBody] = Field(max_length=limits.BATCH)
