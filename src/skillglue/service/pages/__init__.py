"""The pages. They are drawn on the server from the reports' macros, and hold no reasoning."""

from fastapi import APIRouter

from skillglue.service.http.routing import routers_of
from skillglue.service.pages import (
    answer_uploads,
    classes,
    classroom,
    convert,
    course,
    curriculum_map,
    gaps,
    history,
    learners,
    objects,
    review,
    saved_courses,
    search,
    source_files,
    sources,
    static,
    taxonomies,
    uploads,
)

ROUTERS = routers_of(
    *(course, saved_courses, gaps, objects, review, classes, curriculum_map, convert, search, taxonomies),
    *(learners, classroom, answer_uploads, sources, uploads, source_files, history, static),
)
router = APIRouter()
for _part in ROUTERS:
    router.include_router(_part)
