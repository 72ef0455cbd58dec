"""Routers whose routes check access before they read a body."""

from collections.abc import Callable, Coroutine
from types import ModuleType
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.datastructures import MutableHeaders

from skillglue.service import limits
from skillglue.service.http.access import Access, authorise
from skillglue.service.http.problems import invalid_request

# The query parameters of a list that comes a page at a time.
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=0, le=limits.PAGE)]

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

PREFIX = "/api/v1"


class _JsonRequest(Request):
    """Its body is JSON under any content type, and `{}` if absent. The gate keeps other sites' forms out."""

    def __init__(self, request: Request) -> None:
        headers = MutableHeaders(request.headers)
        headers["content-type"] = "application/json"
        super().__init__({**request.scope, "headers": headers.raw}, request.receive)

    async def body(self) -> bytes:
        text = (await super().body()).strip()
        return b"{}" if text in (b"", b"null") else text

    async def json(self) -> Any:
        try:
            return from_json(await self.body())  # unlike `json`, it refuses lone surrogates and deep nesting
        except ValueError as error:
            raise invalid_request([{"loc": (), "msg": f"Invalid JSON: {error}"}]) from None


def api_router(access: Access, tag: str) -> APIRouter:
    class JsonRoute(APIRoute):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            security: list[dict[str, list[str]]] = [{"bearer": []}, *([] if access else [{}])]
            self.openapi_extra = {**(self.openapi_extra or {}), "security": security}

        def get_route_handler(self) -> Handler:
            handler = super().get_route_handler()

            async def handle(request: Request) -> Response:
                if access:  # not by Depends, which FastAPI runs after it has read the body
                    await authorise(request, access)
                return await handler(_JsonRequest(request) if self.body_field else request)

            return handle

    return APIRouter(
        prefix=PREFIX, tags=[tag], route_class=JsonRoute, generate_unique_id_function=lambda route: route.name
    )


def routers_of(*modules: ModuleType) -> list[APIRouter]:
    """A module has a router for each access that its routes need. The first route that matches wins."""
    return [value for module in modules for value in vars(module).values() if isinstance(value, APIRouter)]
