"""Learners: their answers, their mastery and what they can take next."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from fastapi import HTTPException, Path, Query, Request, Response

from skillglue import learners
from skillglue.catalog import Catalog
from skillglue.model import Finding, InputError, Location
from skillglue.model.errors import names_from
from skillglue.model.text import iso_time
from skillglue.model.values import to_json
from skillglue.render.json.parts import classes_json
from skillglue.render.json.shaping import shaped
from skillglue.service import classroom, limits
from skillglue.service.api import bodies, shapes
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.routing import Limit, api_router
from skillglue.store import answers
from skillglue.store.answers import Regrade, StoredAnswer

if TYPE_CHECKING:
    from skillglue.learners import LearnerTrace


reading = api_router(Access.LEARNERS, "Learners")
writing = api_router(Access.WRITE, "Learners")

Learner = Annotated[str, Path(max_length=limits.ID_LENGTH, pattern=bodies.PRINTABLE)]


@writing.post("/answers")
async def record_answers(context: Context, body: bodies.AnswersBody) -> shapes.RecordedJson:
    """Record answers, all or none. One whose event id the learner already has counts once, or regrades it."""
    now = time.time()

    def record() -> shapes.RecordedJson:
        given = [_answer(context.catalog, each, f"answers.{n}", now) for n, each in enumerate(body.answers)]
        regrades = [
            Regrade(
                each.learner, each.event_id, each.correct, _seconds(each.regraded_at, f"answers.{n}", now)
            )
            for n, each in enumerate(body.answers)
            if each.regraded_at
        ]
        store, keys = context.service.store, context.snapshot.class_keys
        new, regraded = answers.record_and_regrade(store, given, keys, regrades, context.author)
        counts: shapes.RecordedJson = {"recorded": new, "repeated": len(given) - new - regraded}
        if regrades:
            counts["regraded"] = regraded
        return counts

    return await context.service.database.run(record)


def _seconds(at: datetime | None, field: str, now: float) -> float:
    seconds = now if at is None else at.timestamp()
    if not 0 <= seconds <= now + limits.CLOCK_SKEW_SECONDS:
        raise InputError("its time is in the future, or before 1970. Check the time zone.", Location(field))
    return seconds


def _answer(catalog: Catalog, body: bodies.AnswerBody, field: str, now: float) -> StoredAnswer:
    seconds = _seconds(body.at, field, now)
    with names_from(Location(field)):
        skill = catalog.resolve(body.skill)
    if "\0" in skill:
        raise InputError("the id of its class holds a NUL, which cannot be stored. Mend it.", Location(field))
    return StoredAnswer(body.learner, body.event_id, skill, body.correct, body.item or "", seconds)


@reading.get("/learners")
async def list_learners(
    context: Context,
    after: Annotated[str, Query(pattern=r"^[^\x00]*$", description="The last id of the page before.")] = "",
    limit: Limit = 100,
) -> shapes.LearnersJson:
    """The learners who have answers."""
    service = context.service
    return await service.database.run(lambda: {"learners": answers.learners(service.store, after, limit)})


@reading.get("/learners/{learner:path}/answers")
async def export_learner(context: Context, learner: Learner) -> shapes.AnswersJson:
    """All of a learner's answers, in the form that `POST /answers` takes."""
    service = context.service

    def export() -> shapes.AnswersJson:
        given = answers.answers_of(service.store, learner, context.snapshot.class_keys)
        return {
            "answers": [
                shaped(shapes.AnswerJson, a, item=a.item or None, at=iso_time(a.seconds)) for a in given
            ]
        }

    return await service.database.run(export)


@writing.delete("/learners/{learner:path}")
async def erase_learner(context: Context, request: Request, learner: Learner) -> shapes.ErasedJson:
    """Erase all that is stored about a learner. An id with nothing stored is a 404."""
    # Taken for the id "ann/answers", that path would name another learner.
    if "/" in learner and request.scope["raw_path"].endswith(
        (b"/answers", b"/mastery", b"/next", b"/choices")
    ):
        raise HTTPException(405, "To erase a learner, end the path at their id", {"Allow": "GET"})
    return {"erased": await context.service.database.run(lambda: classroom.erase_learner(context, learner))}


@reading.get("/learners/{learner:path}/mastery", response_model=shapes.MasteryJson)
async def mastery(context: Context, learner: Learner) -> Response:
    """Each class that the learner has answered on, by knowledge tracing. A new learner has none."""
    trace, findings = await trace_of(context, learner)
    return await context.answer(
        lambda: {
            **trace.to_dict(),
            "learner": learner,
            "findings": to_json(findings),
            "classes": classes_json(context.catalog, [*trace.skills, *trace.presumed]),
        },
    )


@reading.get("/learners/{learner:path}/next", response_model=shapes.NextJson)
async def next_objects(
    context: Context,
    learner: Learner,
    knows: Annotated[tuple[str, ...], Query(description="Classes known besides those mastered.")] = (),
    limit: Limit = 20,
) -> Response:
    """The objects that the learner can start, by need, each with its reason."""
    trace, _ = await trace_of(context, learner)

    def advise() -> dict[str, object]:
        advice = learners.what_next(trace, context.catalog, knows, limit)
        named = [name for offer in advice.objects for name in (*offer.new, offer.skill) if name]
        classes = classes_json(context.catalog, [*advice.knows, *named])
        return {"learner": learner, **to_json(advice), "classes": classes}

    return await context.answer(advise)


async def trace_of(context: RequestContext, learner: str) -> tuple["LearnerTrace", Sequence[Finding]]:
    """What the stored answers say of a learner now. The caller checks access."""
    states, catalog = context.service.mastery, context.catalog
    state = await context.service.database.run(lambda: states.current(learner, context.snapshot))
    now = max(time.time(), (state.latest and state.latest.timestamp) or 0)  # a caller's clock may be ahead
    trace = await context.ask(lambda: states.model.trace_state(state, now=now, catalog=catalog))
    return trace.learner(), trace.findings
