"""The saved courses: their list, saving the course in hand, and deleting one."""

from typing import NamedTuple

from fastapi import Request, Response

from skillglue.catalog import Catalog
from skillglue.model import InputError
from skillglue.model.changes import Change, ChangeKind, Discard, SaveCourse
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import Offset
from skillglue.service.pages.course import course_values
from skillglue.service.pages.course_draft import keep_known, read_draft, read_learner, saved_address
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.service.pages.writing import Text, read_form, write

reading = page_router()
writing = page_router(Access.WRITE)

_COURSES = 30


class ListedCourse(NamedTuple):
    saved: SaveCourse
    address: str
    lost: int  # objects and classes that the catalog no longer has
    gaps: int | None  # None if it cannot be checked


@reading.get("/courses")
async def saved_courses(context: Context, request: Request, offset: Offset = 0) -> Response:
    def values() -> Values:
        found = sorted(context.snapshot.courses.values(), key=lambda s: (s.course.title or s.name).casefold())
        shown = [_list_entry(context.catalog, saved) for saved in found[offset : offset + _COURSES]]
        return {"courses": shown, "offset": offset, "size": _COURSES, "total": len(found)}

    return await page(request, "saved_courses.html", values)


def _list_entry(catalog: Catalog, saved: SaveCourse) -> ListedCourse:
    course, lost = keep_known(catalog, saved.course)
    try:
        gaps = len(catalog.check(course).gaps)
    except InputError:
        gaps = None
    return ListedCourse(saved, saved_address(saved.name), len(lost), gaps)


@writing.post("/courses/save")
async def save(context: Context, request: Request, title: Text = "", as_copy: Text = "") -> Response:
    """A course keeps the name that it was first saved under, so its address outlives a new title."""
    fields = {key: str(text) for key, text in (await read_form(request)).items()}
    kept_name = "" if as_copy else fields.get("saved", "")
    name = kept_name or " ".join(title.split())

    def changes() -> list[Change]:
        draft = read_draft(context.snapshot, fields).draft
        if not name:
            raise InputError("a saved course needs a title. Type one, and save again.")
        if not kept_name and name in context.snapshot.contents[ChangeKind.COURSE]:
            raise InputError(f"another course is saved as “{name}”. Give this one another title.")
        return [SaveCourse(name, draft.course, draft.sentences(context.catalog))]

    async def redraw(failure: Values) -> Response:
        learner = await read_learner(request, fields)
        seen = fields | {"since": str(context.snapshot.revision)}  # so that saving again overrides
        return await page(
            request, "course.html", lambda: {**course_values(context.snapshot, seen, learner), **failure}
        )

    return await write(request, changes, saved_address(name), redraw)


@writing.post("/courses/delete")
async def delete(request: Request, name: Text = "") -> Response:
    return await write(request, [Discard(ChangeKind.COURSE, name)], "/courses")
