"""The pages. They are drawn on the server from the reports' macros, and hold no reasoning."""

from fastapi import APIRouter

from skillglue.service.pages import (
    answer_uploads,
    classes,
    classroom,
    conversions,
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

ROUTERS = (
    course.router,
    saved_courses.reading,
    saved_courses.writing,
    gaps.reading,
    gaps.writing,
    objects.reading,
    objects.writing,
    review.reading,
    review.writing,
    classes.reading,
    classes.writing,
    curriculum_map.router,
    conversions.router,
    search.router,
    taxonomies.router,
    learners.reading,
    learners.writing,
    classroom.reading,
    classroom.writing,
    answer_uploads.router,
    sources.reading,
    sources.writing,
    uploads.router,
    source_files.reading,
    source_files.writing,
    history.reading,
    history.writing,
    static.router,
)
router = APIRouter()
for _part in ROUTERS:
    router.include_router(_part)
