"""Which of several lessons. All that it learns from is in the store, so every replica chooses alike."""

import hashlib
import time
from typing import Annotated

from fastapi import Path
from pydantic import Field
from typing_extensions import TypedDict

from skillglue.learners.choosing import Alternatives, LessonChoice, LessonChooser, find_alternatives
from skillglue.model.text import iso_time
from skillglue.service.api import bodies
from skillglue.service.api.learners import Learner, trace_of
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import api_router
from skillglue.store import Snapshot, choices
from skillglue.store.choices import StoredChoice

reading = api_router(Access.LEARNERS, "Learners")
writing = api_router(Access.WRITE, "Learners")

_OUTCOMES = 2_000  # on a skill; an earlier one would weigh under a hundredth


class ChooseBody(bodies.Body):
    knows: bodies.Names = Field(default=[], description="Classes known besides those mastered.")


class OutcomeBody(bodies.Body):
    outcome: float = Field(ge=0, le=1, description="How well it went.")


class LessonChoiceJson(TypedDict):
    id: str
    at: str
    skill: str
    object: str
    probability: float
    candidates: dict[str, float]
    features: list[float]
    outcome: float | None


class ChosenJson(TypedDict):
    choice: LessonChoiceJson | None


class LessonChoicesJson(TypedDict):
    choices: list[LessonChoiceJson]


@writing.post("/learners/{learner:path}/choices")
async def choose_lesson(context: Context, learner: Learner, body: ChooseBody) -> ChosenJson:
    """Pick one of the objects that meet the learner's first need. It stands until it has an outcome."""
    trace, _ = await trace_of(context, learner)
    found = await context.service.questions.run(lambda: find_alternatives(trace, context.catalog, body.knows))
    if found is None:
        return {"choice": None}
    choice = await context.service.database.run(lambda: _standing_choice(context, learner, found))
    return {"choice": _choice_json(choice, context.snapshot)}


def _standing_choice(context: RequestContext, learner: str, found: Alternatives) -> StoredChoice:
    store, snapshot = context.service.store, context.snapshot
    skill = snapshot.class_keys.key_of(found.skill)
    lessons = [snapshot.key_of_object(o.id) for o in found.offers]
    earlier = [each for each in choices.choices_of(store, learner) if each.skill == skill]
    if earlier and earlier[-1].outcome is None and earlier[-1].object in lessons:
        return earlier[-1]
    chooser = LessonChooser()
    for past in choices.latest_outcomes(store, skill, _OUTCOMES):
        chooser.record(LessonChoice(skill, past.object, past.context["features"], {}), past.outcome or 0.0)
    made = chooser.choose(skill, lessons, found.features)
    id = f"{hashlib.sha256(skill.encode()).hexdigest()[:12]}-{len(earlier) + 1}"  # a twin request's too
    noted = {"features": made.features, "candidates": made.chances}
    now = max(time.time(), earlier[-1].seconds + 0.001 if earlier else 0)  # replicas' clocks differ
    return choices.record_choice(
        store, StoredChoice(learner, id, now, skill, made.lesson, made.probability, noted)
    )


@reading.get("/learners/{learner:path}/choices")
async def list_choices(context: Context, learner: Learner) -> LessonChoicesJson:
    """Each choice for the learner, with its probability and outcome."""
    found = await context.service.database.run(lambda: choices.choices_of(context.service.store, learner))
    return {"choices": [_choice_json(each, context.snapshot) for each in found]}


@writing.put("/learners/{learner:path}/choices/{id}")
async def post_outcome(
    context: Context, learner: Learner, id: Annotated[str, Path(pattern=bodies.PRINTABLE)], body: OutcomeBody
) -> LessonChoiceJson:
    """Say what came of a choice. Otherwise it is the share right of the next three answers on its skill."""
    service = context.service
    with in_path(id):
        choice = await service.database.run(
            lambda: choices.post_outcome(service.store, learner, id, body.outcome)
        )
    return _choice_json(choice, context.snapshot)


def _choice_json(choice: StoredChoice, snapshot: Snapshot) -> LessonChoiceJson:
    return {
        "id": choice.choice_id,
        "at": iso_time(choice.seconds),
        "skill": snapshot.class_keys.id_of(choice.skill),
        "object": snapshot.id_of_object(choice.object),
        "probability": choice.probability,
        "candidates": {snapshot.id_of_object(key): p for key, p in choice.context["candidates"].items()},
        "features": choice.context["features"],
        "outcome": choice.outcome,
    }
