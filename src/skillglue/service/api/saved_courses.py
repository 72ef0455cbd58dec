"""The courses that are kept in the store."""

from fastapi import Response
from pydantic import Field
from typing_extensions import TypedDict

from skillglue.model import Course, InputError
from skillglue.model.changes import ChangeKind, Discard, SaveCourse
from skillglue.model.courses import Reading, Term
from skillglue.model.values import to_json
from skillglue.render.json.parts import TermJson
from skillglue.service import limits
from skillglue.service.api import shapes
from skillglue.service.api.bodies import Body, Names
from skillglue.service.api.writing import Against, InPath, write
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.problems import Refusal, in_path
from skillglue.service.http.routing import api_router

reading = api_router(Access.CATALOG, "Changes")
writing = api_router(Access.WRITE, "Changes")


class TermBody(Body):
    objects: Names
    name: str = ""
    reading: Reading = Reading.IN_TURN


class SavedCourseBody(Body):
    """A course can be sent back as read: `name` is ignored."""

    name: str = ""
    title: str = ""
    order: Names | None = Field(default=None, description="Object ids, for a course with no terms.")
    terms: list[TermBody] | None = Field(default=None, max_length=limits.BATCH)
    knows: Names = Field(default=[])
    account: Names = Field(default=[], description="What mending did to it, in sentences.")


class SavedCourseJson(TypedDict):
    name: str
    title: str
    terms: list[TermJson]
    knows: list[str]
    account: list[str]


class SavedCoursesJson(TypedDict):
    courses: list[SavedCourseJson]


@reading.get("/courses", response_model=SavedCoursesJson)
async def list_courses(context: Context) -> Response:
    """The saved courses, by name."""
    return await context.answer(
        lambda: {"courses": list(map(_course_json, context.snapshot.courses.values()))}
    )


@reading.get("/courses/{name:path}", response_model=SavedCourseJson)
async def get_course(context: Context, name: InPath) -> Response:
    """One saved course, with the ids that its objects and classes have now."""
    if name not in context.snapshot.contents[ChangeKind.COURSE]:
        raise Refusal(404, "not-found", f"No course is saved as “{name}”. Check the spelling.")
    return await context.answer(lambda: _course_json(context.snapshot.courses[name]))


@writing.put("/courses/{name:path}")
async def save_course(
    context: Context, name: InPath, body: SavedCourseBody, against: Against = None
) -> shapes.WriteJson:
    """Save a course, or replace the one with this name."""
    if (body.order is None) == (body.terms is None):
        raise InputError("a course has either an order or terms. Give one of the two.")
    stated = [TermBody(objects=body.order or [])] if body.terms is None else body.terms
    terms = tuple(Term(tuple(term.objects), term.name, term.reading) for term in stated)
    course = Course(terms, tuple(body.knows), body.title)
    return await write(context, [SaveCourse(name, course, tuple(body.account))], against)


@writing.delete("/courses/{name:path}")
async def delete_course(context: Context, name: InPath, against: Against = None) -> shapes.WriteJson:
    """Delete a saved course. Its objects stay."""
    with in_path(name):
        return await write(context, [Discard(ChangeKind.COURSE, name)], against)


def _course_json(saved: SaveCourse) -> dict[str, object]:
    return {"name": saved.name, **to_json(saved.course), "account": list(saved.account)}
