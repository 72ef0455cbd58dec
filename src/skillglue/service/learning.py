"""Learners: their answers, their mastery and what they can take next; and diagnosis from one test."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import HTTPException, Path, Query, Request, Response

from skillglue import learners
from skillglue.catalog import Catalog
from skillglue.knowledge import Closure
from skillglue.model import Finding, InputError, LimitError, Location
from skillglue.render import payloads
from skillglue.render.shapes import ClassJson
from skillglue.service import bodies, limits, shapes
from skillglue.service.access import Access, Visit, visit_of
from skillglue.service.problems import naming
from skillglue.service.replies import reply_from
from skillglue.service.routing import api_router
from skillglue.store import answers
from skillglue.store.answers import Answer

if TYPE_CHECKING:
    from skillglue.learners import LearnerTrace

asking = api_router(Access.CATALOG, "Questions")
reading = api_router(Access.LEARNERS, "Learners")
writing = api_router(Access.WRITE, "Learners")

Learner = Annotated[str, Path(max_length=limits.ID_LENGTH, pattern=bodies.PRINTABLE)]


@asking.post("/diagnose", response_model=shapes.DiagnosisJson)
async def diagnose(request: Request, body: bodies.DiagnoseBody) -> Response:
    """Which classes each learner has, from one test. Nothing is stored."""
    visit = visit_of(request)
    model = visit.service.settings.dina if body.q_matrix is None else None
    if body.q_matrix is None and model is None:
        raise InputError("q_matrix is missing. Give each item's classes, or serve a DINA model with --model.")

    def diagnosed() -> dict[str, Any]:
        deadline = time.monotonic() + limits.SOLVER_SECONDS

        def keep_time(*progress: object) -> None:
            if time.monotonic() > deadline:
                message = f"estimating slip and guess takes over {limits.SOLVER_SECONDS:g} s. Give them."
                raise LimitError(message)

        options = body.model_dump(exclude_none=True)
        return learners.diagnose(
            **options, catalog=visit.catalog, model=model, max_patterns=limits.PATTERNS, progress=keep_time
        ).to_dict()

    return await reply_from(visit.service.solver, diagnosed)


@writing.post("/answers", response_model=shapes.RecordedJson)
async def record_answers(request: Request, body: bodies.AnswersBody) -> Response:
    """Record answers, all or none. One whose event id the learner already has counts once."""
    visit, now = visit_of(request), time.time()

    def recorded() -> shapes.RecordedJson:
        given = [_answer(visit.catalog, each, f"answers.{n}", now) for n, each in enumerate(body.answers)]
        new = answers.record(visit.service.store, given)
        return {"recorded": new, "repeated": len(given) - new}

    return await reply_from(visit.service.database, recorded)


def _answer(catalog: Catalog, body: bodies.AnswerBody, field: str, now: float) -> Answer:
    seconds = now if body.at is None else body.at.timestamp()
    if not 0 <= seconds <= now + limits.CLOCK_SKEW_SECONDS:
        raise InputError("its time is in the future, or before 1970. Check the time zone.", Location(field))
    with naming(field):
        skill = catalog.resolve(body.skill)
    if "\0" in skill:
        raise InputError("the id of its class holds a NUL, which cannot be stored. Mend it.", Location(field))
    return Answer(body.learner, body.event_id, skill, body.correct, body.item or "", seconds)


@reading.get("/learners", response_model=shapes.LearnersJson)
async def list_learners(
    request: Request,
    after: Annotated[str, Query(pattern=r"^[^\x00]*$", description="The last id of the page before.")] = "",
    limit: Annotated[int, Query(ge=0, le=limits.PAGE)] = 100,
) -> Response:
    """The learners who have answers."""
    service = visit_of(request).service
    return await reply_from(
        service.database, lambda: {"learners": answers.learners(service.store, after, limit)}
    )


@reading.get("/learners/{learner:path}/answers", response_model=shapes.AnswersJson)
async def export_learner(request: Request, learner: Learner) -> Response:
    """All that is stored about a learner, in the form that `POST /answers` takes."""
    service = visit_of(request).service

    def exported() -> dict[str, object]:
        return {"answers": list(map(_answer_json, answers.answers_of(service.store, learner)))}

    return await reply_from(service.database, exported)


def _answer_json(answer: Answer) -> shapes.AnswerJson:
    return {
        "learner": answer.learner,
        "event_id": answer.event_id,
        "skill": answer.skill,
        "correct": answer.correct,
        "item": answer.item or None,
        "at": datetime.fromtimestamp(answer.seconds, UTC).isoformat(),
    }


@writing.delete("/learners/{learner:path}", response_model=shapes.ErasedJson)
async def erase_learner(request: Request, learner: Learner) -> Response:
    """Erase all that is stored about a learner."""
    # Taken for the id "ann/answers", that path would erase nothing and yet succeed.
    if "/" in learner and request.scope["raw_path"].endswith((b"/answers", b"/mastery", b"/next")):
        raise HTTPException(405, "To erase a learner, end the path at their id", {"Allow": "GET"})
    service = visit_of(request).service
    return await reply_from(service.database, lambda: {"erased": answers.erase(service.store, learner)})


@reading.get("/learners/{learner:path}/mastery", response_model=shapes.MasteryJson)
async def mastery(request: Request, learner: Learner) -> Response:
    """Each class that the learner has answered on, by knowledge tracing. A new learner has none."""
    visit = visit_of(request)
    trace, findings = await trace_of(visit, learner)
    return await reply_from(
        visit.service.questions,
        lambda: {
            **trace.to_dict(),
            "learner": learner,
            "findings": list(map(payloads.finding, findings)),
            "classes": _described(visit.catalog, list(trace.skills)),
        },
    )


@reading.get("/learners/{learner:path}/next", response_model=shapes.NextJson)
async def next_objects(
    request: Request,
    learner: Learner,
    knows: Annotated[tuple[str, ...], Query(description="Classes known besides those mastered.")] = (),
    limit: Annotated[int, Query(ge=0, le=limits.PAGE)] = 20,
) -> Response:
    """The objects that the learner can start and that teach something new, in the catalog's order."""
    visit = visit_of(request)
    trace, _ = await trace_of(visit, learner)
    return await reply_from(
        visit.service.questions, lambda: next_for(visit.catalog, learner, [*trace.knows, *knows], limit)
    )


async def trace_of(visit: Visit, learner: str) -> tuple["LearnerTrace", Sequence[Finding]]:
    """What the stored answers say of a learner now. The caller checks access."""
    service = visit.service
    given = await service.database.run(lambda: answers.answers_of(service.store, learner))

    def traced() -> tuple["LearnerTrace", Sequence[Finding]]:
        from skillglue.learners import LearnerTrace

        if not given:
            return LearnerTrace(learner), ()
        _, _, skills, correct, items, seconds = map(list, zip(*given, strict=True))
        log = {"skill_id": skills, "item_id": items, "correct": correct, "timestamp": seconds}
        now = max(time.time(), seconds[-1])  # the caller's clock may be a little ahead
        trace = (service.settings.bkt or learners.BktModel()).trace(log, now=now, catalog=visit.catalog)
        return trace.learner(), trace.findings

    return await service.questions.run(traced)


def next_for(catalog: Catalog, learner: str, knows: Sequence[str], limit: int) -> shapes.NextJson:
    index, known_ids = catalog.index, list(dict.fromkeys(map(catalog.resolve, knows)))
    objects, names = index.objects, index.names
    known = Closure(index.rules, names.numbers(known_ids))
    completions = set(names.completed.values())  # no answer shows that an object was completed
    offers = (
        (objects.records[at], [n for n in objects.teaches[at] if n not in known and n not in completions])
        for at in index.ready(known, index.everything)
    )
    found: list[shapes.NextObjectJson] = [
        {
            "id": record.id,
            "title": record.title,
            "minutes": record.minutes,
            "new": [names.ids[n] for n in new],
        }
        for record, new in islice((offer for offer in offers if offer[1]), limit)
    ]
    classes = _described(catalog, [*known_ids, *(name for each in found for name in each["new"])])
    return {"learner": learner, "knows": known_ids, "objects": found, "classes": classes}


def _described(catalog: Catalog, ids: Sequence[str]) -> dict[str, ClassJson]:
    return {name: payloads.described(catalog.index.names.describe(name)) for name in ids}
