"""Review queues. They are filled in the background, and `POST /decisions` decides their rows."""

from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from skillglue.catalog.convert.forms import MEDIA_TYPES
from skillglue.model.reviews import MAPPINGS, TAG_KINDS, ReviewRow, ReviewScope
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.shaping import shaped
from skillglue.service.api import shapes
from skillglue.service.api.bodies import Body
from skillglue.service.api.downloads import attachment, file_of
from skillglue.service.api.writing import write
from skillglue.service.http.access import Access, credential_of
from skillglue.service.http.context import Context, RequestContext, context_of
from skillglue.service.http.problems import Refusal
from skillglue.service.http.routing import api_router
from skillglue.service.review_job import JobState, Outlook, ReviewJob
from skillglue.service.review_jobs import count_uploaded

reading = api_router(Access.CATALOG, "Review")
writing = api_router(Access.WRITE, "Review")

QueryText = Annotated[str, Query(max_length=2_000)]
Confidence = Annotated[float, Query(ge=0, le=1)]
_ScopeJson = Annotated[dict[str, Any], JsonOf(ReviewScope)]


async def _scope(
    kind: Literal[(*TAG_KINDS, MAPPINGS)] = "addresses",  # type: ignore[valid-type]
    taxonomy: QueryText = "",
    source: QueryText = "",
    all: bool = False,
    uploaded: bool = False,
) -> ReviewScope:
    if uploaded:
        return ReviewScope(kind, uploaded=True)
    return ReviewScope(kind, taxonomy, source) if kind == MAPPINGS else ReviewScope(kind, taxonomy, all=all)


Scope = Annotated[ReviewScope, Depends(_scope)]


class JobJson(TypedDict):
    scope: _ScopeJson
    state: JobState
    error: str
    done: int
    total: int
    waiting: int
    outdated: bool


class UploadedJson(TypedDict):
    scope: _ScopeJson
    rows: int


class JobsJson(TypedDict):
    jobs: list[JobJson]
    uploaded: list[UploadedJson]


class ClosedJson(TypedDict):
    object: str
    any_of: list[str]


class ImpactJson(TypedDict):
    closes: list[ClosedJson]
    connects: list[str]
    connected_count: int


class CandidateJson(TypedDict):
    item: str
    relation: str
    classes: list[str]
    confidence: float | None
    why: str
    impact: ImpactJson | None


class QueueItemJson(TypedDict):
    id: str
    candidates: list[CandidateJson]
    current: bool


class QueueJson(JobJson):
    items: list[QueueItemJson]


class SelectionJson(TypedDict):
    count: int
    token: str


class AcceptBody(Body):
    confidence: float = Field(ge=0, le=1)
    token: str = Field(description="From `GET /review/confident`.")


async def open_job(request: Request, scope: ReviewScope) -> ReviewJob:
    """Whoever may write gets a queue that this server lacks made again."""
    context, credential = context_of(request), await credential_of(request)
    service, may_start = context.service, bool(credential and not credential.read_only)
    job = await service.questions.run(
        lambda: service.reviews.open(context.snapshot, scope, may_start=may_start)
    )
    if job is None:
        raise Refusal(404, "not-found", "These suggestions have not been made. Sign in to start them.")
    return job


async def start_job(context: RequestContext, scope: ReviewScope) -> ReviewJob:
    return await context.service.questions.run(lambda: context.service.reviews.start(context.snapshot, scope))


@reading.get("/review", response_model=JobsJson)
async def list_review_queues(context: Context) -> Response:
    """The queues that this server holds, and those of the loaded review tables."""

    def describe() -> JobsJson:
        jobs, uploaded = context.service.reviews.listed(context.snapshot), count_uploaded(context.catalog)
        return {
            "jobs": [job_json(context, job) for job in jobs],
            "uploaded": [{"scope": to_json(scope), "rows": count} for scope, count in uploaded.items()],
        }

    return await context.answer(describe)


@writing.post("/review/start")
async def start_suggesting(context: Context, scope: Scope) -> JobJson:
    """Start suggesting in the background, or go on after a stop."""
    job = await start_job(context, scope)
    return await context.service.questions.run(lambda: job_json(context, job))


@writing.post("/review/stop")
async def stop_suggesting(context: Context, request: Request, scope: Scope) -> JobJson:
    """Stop. What has been suggested so far stays in the queue."""
    job = await open_job(request, scope)
    job.stop()
    return await context.service.questions.run(lambda: job_json(context, job))


@reading.get("/review/queue", response_model=QueueJson)
async def read_review_queue(
    context: Context,
    request: Request,
    scope: Scope,
    at: QueryText = "",
    limit: Annotated[int, Query(ge=0, le=100)] = 10,
) -> Response:
    """The progress, and the items that wait from `at` on. `current` ones reflect the last decision."""
    job, snapshot = await open_job(request, scope), context.snapshot

    def describe() -> QueueJson:
        status = job_json(context, job)
        items: list[QueueItemJson] = [
            {
                "id": item.id,
                "current": job.is_current(snapshot, [item.id]),
                "candidates": [_candidate_json(row, job.outlooks.get(item.id)) for row in item.candidates],
            }
            for item in job.next_items(snapshot, at, limit)
        ]
        return {**status, "items": items}

    return await context.answer(describe)


@reading.get("/review/confident", response_model=SelectionJson)
async def count_confident(
    context: Context, request: Request, scope: Scope, confidence: Confidence
) -> Response:
    """How many waiting rows have at least this confidence."""
    job = await open_job(request, scope)

    def describe() -> SelectionJson:
        rows, token = job.select(context.snapshot, confidence)
        return {"count": len(rows), "token": token}

    return await context.answer(describe, context.service.solver)


@writing.post("/review/confident")
async def accept_confident(
    context: Context, request: Request, scope: Scope, body: AcceptBody
) -> shapes.WriteJson:
    """Accept the rows that were counted, as one revision. If they have changed, the answer is 409."""
    job, snapshot = await open_job(request, scope), context.snapshot
    changes = await context.service.solver.run(
        lambda: job.accept_selected(snapshot, body.confidence, body.token)
    )
    return await write(context, changes, snapshot.revision)


@reading.get("/review/table", **file_of(MEDIA_TYPES[".xlsx"], MEDIA_TYPES[".csv"]))
async def download_review_table(
    context: Context, request: Request, scope: Scope, format: Literal["xlsx", "csv"] = "xlsx"
) -> Response:
    """The review table: the rows that wait, and then those that are decided."""
    job = await open_job(request, scope)

    def encode() -> bytes:
        job.revise_all(context.snapshot)
        return job.queue.table(context.catalog).as_bytes(f".{format}")

    data = await context.ask(encode, context.service.solver)
    return attachment(f"review-{scope.kind}.{format}", data, MEDIA_TYPES[f".{format}"])


def job_json(context: RequestContext, job: ReviewJob) -> JobJson:
    waiting = len(job.queue.order) - job.queue.count_done(context.catalog)
    return shaped(JobJson, job, waiting=waiting, outdated=job.is_outdated(context.snapshot))


def _candidate_json(row: ReviewRow, outlook: Outlook | None) -> CandidateJson:
    if (impact := outlook.impacts.get(row.key) if outlook else None) is None:
        return shaped(CandidateJson, row, impact=None)
    closes = [shaped(ClosedJson, gap.requirement, object=gap.object) for gap in impact.closes]
    return shaped(CandidateJson, row, impact=shaped(ImpactJson, impact, closes=closes))
