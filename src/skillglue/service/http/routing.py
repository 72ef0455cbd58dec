"""Routers whose routes check access before they read a body, and parse JSON in one step."""

from collections.abc import Callable, Coroutine
from typing import Any, get_args, get_type_hints

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError

from skillglue.service.http.access import Access, authorise

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

PREFIX = "/api/v1"


def api_router(access: Access, tag: str) -> APIRouter:
    class Route(APIRoute):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            security: list[dict[str, list[str]]] = [{"bearer": []}, *([] if access else [{}])]
            self.openapi_extra = {**(self.openapi_extra or {}), "security": security}

        def get_route_handler(self) -> Handler:
            handler = _json_handler(self.endpoint) or super().get_route_handler()

            async def guarded(request: Request) -> Response:
                await authorise(request, access)
                return await handler(request)

            return guarded if access else handler

    return APIRouter(
        prefix=PREFIX, tags=[tag], route_class=Route, generate_unique_id_function=lambda route: route.name
    )


def _json_handler(endpoint: Callable[..., Any]) -> Handler | None:
    """For an endpoint with a `body` parameter. FastAPI's general way costs more than a small check does.

    No body counts as `{}`. The content type is ignored, as the gate already keeps other sites' forms out.
    """
    if (model := get_type_hints(endpoint).get("body")) is None:
        return None
    validate = (get_args(model) or (model,))[0].model_validate_json

    async def handler(request: Request) -> Response:
        text = (await request.body()).strip()
        try:
            body = validate(b"{}" if text in (b"", b"null") else text)
        except ValidationError as error:
            raise RequestValidationError(error.errors(include_input=False)) from None
        response: Response = await endpoint(request=request, body=body, **request.path_params)
        return response

    return handler
