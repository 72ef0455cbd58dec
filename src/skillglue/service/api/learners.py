"""Learners: their answers, their mastery and what they can take next."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

from fastapi import HTTPException, Path, Query, Request, Response

from skillglue import learners
from skillglue.catalog import Catalog
from skillglue.model import Finding, InputError, Location
from skillglue.model.values import to_json
from skillglue.render.json.parts import classes_json
from skillglue.service.api import bodies, shapes
from skillglue.service.http import limits
from skillglue.service.http.access import Access, Visit, visit_of
from skillglue.service.http.problems import naming
from skillglue.service.http.replies import reply_from
from skillglue.service.http.routing import api_router
from skillglue.store import answers
from skillglue.store.answers import Answer

if TYPE_CHECKING:
    from skillglue.learners import LearnerTrace


reading = api_router(Access.LEARNERS, "Learners")
writing = api_router(Access.WRITE, "Learners")

Learner = Annotated[str, Path(max_length=limits.ID_LENGTH, pattern=bodies.PRINTABLE)]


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
            "findings": to_json(findings),
            "classes": classes_json(visit.catalog, trace.skills),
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
        visit.service.questions, lambda: _offered(visit.catalog, learner, [*trace.knows, *knows], limit)
    )


async def trace_of(visit: Visit, learner: str) -> tuple["LearnerTrace", Sequence[Finding]]:
    """What the stored answers say of a learner now. The caller checks access."""
    service = visit.service
    given = await service.database.run(lambda: answers.answers_of(service.store, learner))

    def traced() -> tuple["LearnerTrace", Sequence[Finding]]:
        if not given:
            return learners.LearnerTrace(learner), ()
        _, _, skills, correct, items, seconds = map(list, zip(*given, strict=True))
        log = {"skill_id": skills, "item_id": items, "correct": correct, "timestamp": seconds}
        now = max(time.time(), seconds[-1])  # the caller's clock may be a little ahead
        trace = (service.settings.bkt or learners.BktModel()).trace(log, now=now, catalog=visit.catalog)
        return trace.learner(), trace.findings

    return await service.questions.run(traced)


def _offered(catalog: Catalog, learner: str, knows: Sequence[str], limit: int) -> shapes.NextJson:
    known = list(dict.fromkeys(map(catalog.resolve, knows)))
    offers = [(catalog.objects[name], new) for name, new in catalog.next_objects(known, limit)]
    return {
        "learner": learner,
        "knows": known,
        "objects": [
            {"id": o.id, "title": o.title, "minutes": o.minutes, "new": list(new)} for o, new in offers
        ],
        "classes": classes_json(catalog, [*known, *(name for _, new in offers for name in new)]),
    }
