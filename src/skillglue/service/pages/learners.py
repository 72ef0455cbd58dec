"""Learners: the roll, and one learner's statuses, answers, next lessons and plan."""

from typing import Annotated

from fastapi import Form, Query, Request, Response

from skillglue.catalog import Catalog
from skillglue.learners import LearnerTrace, plan_studies, what_next
from skillglue.model.text import fold
from skillglue.service import classroom, limits
from skillglue.service.api.learners import trace_of
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.http.problems import Refusal
from skillglue.service.http.routing import Offset
from skillglue.service.pages import roll
from skillglue.service.pages.responses import Values, attempt, page_router
from skillglue.store import answers, class_tests
from skillglue.store.answers import StoredAnswer

reading = page_router(Access.LEARNERS)
writing = page_router(Access.WRITE)

_LEARNERS = 300
_NEXT_OBJECTS = 8
_ANSWERS = 30
_PLAN_SECONDS = 3.0

Field = Annotated[str, Form(pattern=r"^[^\x00]*$")]


@reading.get("/learners")
async def learners(request: Request, offset: Offset = 0) -> Response:
    return await _roll_page(request, offset=offset)


@reading.post("/learners/find")
async def find(context: Context, request: Request, id: Field = "") -> Response:
    """By POST, so that a name is in no address."""
    if found := await _only_match(request, id):
        return roll.redirect("/learner", key=roll.learner_key(context, found))
    return await _roll_page(request, typed=id)


async def _only_match(request: Request, typed: str) -> str | None:
    service = context_of(request).service
    found = await service.database.run(
        lambda: roll.find_learners(answers.every_learner(service.store), typed)
    )
    return found[0] if len(found) == 1 and fold(found[0]) == fold(typed) else None


async def _roll_page(request: Request, offset: int = 0, typed: str = "") -> Response:
    store = context_of(request).service.store

    def values() -> Values:
        everyone = answers.every_learner(store)
        listed = roll.find_learners(everyone, typed) if typed else roll.in_roll_order(everyone)
        return {
            "status": 404 if typed and not listed else 200,
            "typed": typed,
            "learners": listed[offset:][:_LEARNERS],
            "paging": (offset, _LEARNERS, len(listed)),
            "tests": class_tests.list_tests(store),
        }

    return await roll.private_page(request, "learners.html", values)


@reading.get("/learner")
async def learner(
    context: Context,
    request: Request,
    key: str = "",
    id: Annotated[str, Query(max_length=limits.ID_LENGTH)] = "",
    goal: Annotated[str, Query(max_length=2_000)] = "",
    offset: Offset = 0,
) -> Response:
    service = context.service
    name = await (
        _only_match(request, id) if id else service.database.run(lambda: roll.learner_with_key(context, key))
    )
    if name is None:
        return await _roll_page(request, typed=id)
    trace, findings = await trace_of(context, name)

    def values() -> Values:
        given = answers.answers_of(service.store, name, context.snapshot.class_keys, offset + _ANSWERS + 1)
        shown = given[::-1][offset:]
        return {
            "id": name,
            "trace": trace,
            "findings": [each for each in findings if each.code in ("not-converged", "pooled-skill")],
            "answers": _by_item(shown[:_ANSWERS]),
            "offset": offset,
            "earlier": offset + _ANSWERS if len(shown) > _ANSWERS else 0,
            "corrected": answers.corrected_events(service.store, name),
            "goal": goal,
            **_advise(trace, context.catalog, goal.strip()),
        }

    return await roll.private_page(request, "learner.html", values, service.solver)


def _by_item(given: list[StoredAnswer]) -> list[list[StoredAnswer]]:
    """An answer to an item that tests several skills is stored once for each, and shown once."""
    together: dict[object, list[StoredAnswer]] = {}
    for answer in given:
        parts = together.setdefault((answer.item or answer.event_id, answer.seconds, answer.correct), [])
        if any(part.skill == answer.skill for part in parts):
            together[answer.event_id] = [answer]
        else:
            parts.append(answer)
    return list(together.values())


def _advise(trace: LearnerTrace, catalog: Catalog, goal: str) -> Values:
    def plan() -> object:
        goals = [catalog.resolve(goal)] if goal else None
        return plan_studies({"": trace}, catalog, goals, _PLAN_SECONDS)[""]

    return attempt("advice", lambda: what_next(trace, catalog, limit=_NEXT_OBJECTS)) | attempt("plan", plan)


@writing.post("/learner/correct")
async def correct(
    context: Context,
    key: Field,
    event: Field,
    right: Annotated[bool, Form()],
    offset: Annotated[int, Form()] = 0,
) -> Response:
    service = context.service
    await service.database.run(
        lambda: answers.correct(
            service.store, roll.learner_with_key(context, key), event, right, context.author
        )
    )
    return roll.redirect("/learner", key=key, offset=offset, said="corrected")


@writing.post("/learner/erase")
async def erase(context: Context, key: Field) -> Response:
    def erase_all() -> None:
        try:
            learner = roll.learner_with_key(context, key)
        except Refusal:
            context.service.store.scrub()  # this may repeat a request whose scrubbing failed
            raise
        classroom.erase_learner(context, learner)

    await context.service.database.run(erase_all)
    return roll.redirect("/learners", said="erased")
