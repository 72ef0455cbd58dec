"""The application: the gate, the API, its description and the pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from skillglue.model import Error
from skillglue.service import pages
from skillglue.service.api import (
    choices,
    class_tests,
    convert,
    course,
    diagnose,
    history,
    learners,
    objects,
    operations,
    review,
    saved_courses,
    search,
    source_files,
    sources,
    statements,
    suggest,
    taxonomies,
)
from skillglue.service.api.shapes import ProblemJson
from skillglue.service.http import problems
from skillglue.service.http.gate import REVISION_HEADER, Gate
from skillglue.service.http.routing import routers_of
from skillglue.service.pages.responses import refusal_page
from skillglue.service.state import Service

_ROUTERS = routers_of(
    *(course, search, taxonomies, suggest, review, convert, diagnose, class_tests, choices, learners),
    *(sources, source_files, statements, saved_courses, history, objects, operations),
)
_FOR_PROGRAMS = ("/api/", "/openapi.json", "/healthz", "/readyz", "/metrics")
_SCHEMAS = "#/components/schemas/"


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if not self.openapi_schema:
            _describe_common_parts(super().openapi())
        return super().openapi()


def create_app(service: Service) -> FastAPI:
    """A route's `Context` gives the service and the one revision that the request sees."""

    @asynccontextmanager
    async def running(app: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        service.stop()

    app = _App(
        title="skillglue",
        summary="Check, search and assemble learning objects by competency, across taxonomies.",
        version=version("skillglue"),
        lifespan=running,
        docs_url=None,  # both viewers load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys((Error, HTTPException, RequestValidationError), _refuse),
    )
    app.add_middleware(Gate, service=service, refuse=_refuse)
    for router in _ROUTERS:
        app.include_router(router)
    app.include_router(pages.router, include_in_schema=False)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """A browser gets a page. The API's paths never give one, since some HTTP libraries also accept HTML."""
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith(
        _FOR_PROGRAMS
    ):
        return await refusal_page(request, error)
    return problems.as_refusal(error).document()


def _describe_common_parts(description: dict[str, Any]) -> None:
    """Add to the OpenAPI description the errors, headers and security that all operations share."""
    components = description["components"]
    components["securitySchemes"] = {"bearer": {"type": "http", "scheme": "bearer"}}
    problem = TypeAdapter(ProblemJson).json_schema(ref_template=_SCHEMAS + "{model}")
    components["schemas"] = problem.pop("$defs") | {"ProblemJson": problem} | components["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    content = {problems.MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "ProblemJson"}}}
    revision = {"description": "The catalog's revision.", "required": True, "schema": {"type": "integer"}}
    for operation in (each for path in description["paths"].values() for each in path.values()):
        responses = operation["responses"]
        responses.pop("422", None)
        responses["4XX"] = {"description": "The request was refused.", "content": content}
        responses["503"] = {"description": "The store cannot be used just now.", "content": content}
        for response in responses.values():
            response["headers"] = {REVISION_HEADER: revision}
