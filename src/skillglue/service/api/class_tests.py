"""A class's tests: uploading the answers, saying what each question tests, and the class's statuses."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Annotated, Any

from fastapi import Path, Query, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from skillglue import learners
from skillglue.formats.document import Document
from skillglue.model.class_results import Question
from skillglue.model.text import iso_time
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import NamesClasses, classes_json
from skillglue.render.json.shaping import shaped
from skillglue.service import classroom, limits
from skillglue.service.api import bodies
from skillglue.service.api.sources import Options, takes
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import Limit, Offset, api_router
from skillglue.store import class_tests

reading = api_router(Access.LEARNERS, "Learners")
writing = api_router(Access.WRITE, "Learners")
uploading = api_router(Access.UPLOAD, "Learners")

Name = Annotated[str, Path(pattern=classroom.TEST_NAME)]


class QuestionBody(bodies.Body):
    item: str
    skills: list[bodies.Name] = Field(max_length=100, description="The classes that it needs, all together.")
    text: str = Field(default="", max_length=10_000)


class QuestionsBody(bodies.Body):
    questions: list[QuestionBody] = Field(max_length=limits.TEST_QUESTIONS)


class ListedTestJson(TypedDict):
    name: str
    at: str
    learners: int


class ListedTestsJson(TypedDict):
    tests: list[ListedTestJson]


class ClassTestJson(TypedDict):
    name: str
    at: str
    notes: list[str]
    learners: list[str]
    absent: list[str]
    questions: list[Annotated[dict[str, Any], JsonOf(Question)]]
    untagged: list[str]


class SavedTestJson(ClassTestJson):
    changed: bool


class RemovedTestJson(TypedDict):
    removed: str


class NearClassJson(TypedDict):
    class_id: str
    confidence: float
    why: str


class QuestionSuggestionsJson(NamesClasses):
    suggestions: dict[str, list[NearClassJson]]


class StandingJson(TypedDict):
    status: str
    mastery: float
    right: int
    wrong: int


class ClassmateJson(TypedDict):
    id: str
    absent: bool
    skills: dict[str, StandingJson]


class LessonGroupJson(TypedDict):
    lesson: str
    skills: list[str]
    learners: list[str]


class ClassMasteryJson(NamesClasses):
    skills: list[str]
    learners: list[ClassmateJson]
    total: int
    groups: list[LessonGroupJson]
    untagged: list[str]


@reading.get("/tests")
async def list_tests(context: Context) -> ListedTestsJson:
    """The uploaded tests, latest first."""
    found = await context.service.database.run(lambda: class_tests.list_tests(context.service.store))
    return {
        "tests": [{"name": name, "at": iso_time(seconds), "learners": size} for name, seconds, size in found]
    }


@uploading.put("/tests/{name}", openapi_extra=takes())
async def put_test(
    context: Context,
    request: Request,
    name: Name,
    options: Options,
    on: Annotated[date | None, Query(description="When it was sat. By default, now.")] = None,
    separate: Annotated[
        bool, Query(description="Count it though another test has the same answers.")
    ] = False,
    merge: Annotated[bool, Query(description="Leave out the answers that another test has.")] = False,
) -> SavedTestJson:
    """Add or replace a test. The body is an answer sheet, a Moodle quiz's grades or a log."""
    document = Document(name, await request.body(), options=options)
    upload = partial(classroom.upload_test, on=on, replace=True, separate=separate, merge=merge)
    return await _save(context, name, lambda: upload(context, name, document))


@reading.get("/tests/{name}")
async def get_test(context: Context, name: Name) -> ClassTestJson:
    """Who sat it, and what its questions test. Answers to an `untagged` question count for nothing."""
    return await context.service.database.run(lambda: _test_json(context, name))


@writing.delete("/tests/{name}")
async def remove_test(context: Context, name: Name) -> RemovedTestJson:
    """Remove a test and its answers."""
    with in_path(name):
        await context.service.imports.run(lambda: class_tests.remove_test(context.service.store, name))
    return {"removed": name}


@writing.patch("/tests/{name}/questions")
async def tag_questions(context: Context, name: Name, body: QuestionsBody) -> SavedTestJson:
    """Say what some of its questions test."""

    def tag() -> int:
        classroom.find_test(context, name)
        given = [Question(each.item, each.text, tuple(each.skills)) for each in body.questions]
        return classroom.tag_questions(context, name, given)

    return await _save(context, name, tag)


@writing.put("/tests/{name}/questions", openapi_extra=takes())
async def put_questions(context: Context, request: Request, name: Name, options: Options) -> SavedTestJson:
    """The same from a file: a Q-matrix, which may have a column of the questions' text."""
    document = Document("the questions", await request.body(), options=options)
    return await _save(context, name, lambda: classroom.tag_from_file(context, name, document))


@reading.get("/tests/{name}/suggestions", response_model=QuestionSuggestionsJson)
async def suggest_skills(context: Context, name: Name, offset: Offset = 0, limit: Limit = 100) -> Response:
    """By item, likely classes for the untagged questions that have text."""

    def suggest() -> dict[str, object]:
        found = classroom.suggest_skills(
            context, classroom.find_test(context, name).untagged[offset:][:limit]
        )
        named = [each.class_id for near in found.values() for each in near]
        return {"suggestions": to_json(found), "classes": classes_json(context.catalog, named)}

    return await context.answer(suggest)


@reading.get("/tests/{name}/mastery", response_model=ClassMasteryJson)
async def class_mastery(context: Context, name: Name, offset: Offset = 0, limit: Limit = 300) -> Response:
    """Each learner's status on the test's skills, from all their answers, and who needs the same lesson."""

    def survey() -> dict[str, object]:
        test, catalog = classroom.find_test(context, name), context.catalog
        traces, absent = classroom.trace_class(context, test.learners[offset:][:limit]), set(test.absent)
        skills, present = test.skills, {id: trace for id, trace in traces.items() if id not in absent}
        return {
            "skills": skills,
            "learners": [
                {"id": id, "absent": id in absent, "skills": _standings(trace, skills)}
                for id, trace in traces.items()
            ],
            "total": len(test.learners),
            "groups": to_json(learners.group_by_lesson(present, catalog, skills)),
            "untagged": [question.item for question in test.untagged],
            "classes": classes_json(catalog, skills),
        }

    return await context.answer(survey)


def _standings(trace: "learners.LearnerTrace", skills: list[str]) -> dict[str, StandingJson]:
    return {
        s.skill: {"status": s.status, "mastery": s.mastery, "right": s.tally.right, "wrong": s.tally.wrong}
        for s in filter(None, map(trace.skills.get, skills))
    }


def _test_json(context: RequestContext, name: str) -> ClassTestJson:
    test = classroom.find_test(context, name)
    untagged = [question.item for question in test.untagged]
    return shaped(ClassTestJson, test, name=name, at=iso_time(test.seconds), untagged=untagged)


async def _save(context: RequestContext, name: str, change: Callable[[], int]) -> SavedTestJson:
    def save() -> SavedTestJson:
        changed = bool(change())
        return {**_test_json(context, name), "changed": changed}

    return await context.service.imports.run(save)
