"""The pages. They are drawn on the server from the reports' macros, and hold no reasoning."""

from fastapi import APIRouter

from skillglue.service.pages import browsing, building, learners, searching, sources, static

router = APIRouter()
for _part in (
    building.router,
    searching.router,
    browsing.router,
    learners.router,
    sources.reading,
    sources.writing,
    sources.uploading,
    static.router,
):
    router.include_router(_part)
