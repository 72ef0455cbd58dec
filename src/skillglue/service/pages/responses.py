"""Pages as responses, and routers whose refusals are pages too."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Annotated, TypeVar
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from skillglue.catalog import Catalog
from skillglue.model import Error
from skillglue.render.html.contents import Contents
from skillglue.render.html.templating import fill
from skillglue.render.phrases import Phrases
from skillglue.service.http.access import Access, authorise, credential_of
from skillglue.service.http.context import RequestContext, context_of
from skillglue.service.http.problems import as_refusal
from skillglue.service.http.routing import Handler
from skillglue.service.state import Lane
from skillglue.store import StoreUnavailableError
from skillglue.store.credentials import Credential

Values = Mapping[str, object]
Offset = Annotated[int, Query(ge=0, le=10**9)]
_Derived = TypeVar("_Derived")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}


async def page(
    request: Request, template: str, values: Callable[[], Values], lane: Lane | None = None
) -> Response:
    """Work out a template's values, and fill it, on another thread. They may set the `status`."""
    context, credential = context_of(request), await _signed_in_as(request)
    return await context.ask(lambda: _draw(context, credential, template, values()), lane)


async def _signed_in_as(request: Request) -> Credential | None:
    with suppress(StoreUnavailableError):
        return await credential_of(request)
    return None


def _draw(context: RequestContext, credential: Credential | None, template: str, values: Values) -> Response:
    catalog = context.catalog
    common = {"contents": Contents.of(catalog), "say": Phrases(catalog), "is_demo": context.snapshot.demo}
    text = fill(template, __package__, **common, credential=credential, **values)
    status = values.get("status")
    return HTMLResponse(text, status if isinstance(status, int) else 200, _HEADERS)


def refusal_of(error: Exception) -> Values:
    """The API's status and words for an error, as a template's values."""
    refusal = as_refusal(error)
    names_a_file = isinstance(error, Error) and error.location is not None
    said = refusal.detail if names_a_file else refusal.detail[:1].upper() + refusal.detail[1:]
    return {"status": refusal.status_code, "refusal": said, "problem": refusal.kind}


async def refusal_page(request: Request, error: Exception) -> Response:
    """Unlike `page`, it leaves a refused body unread."""
    context, credential = context_of(request), await _signed_in_as(request)
    response = await run_in_threadpool(_draw, context, credential, "refusal.html", refusal_of(error))
    response.headers.update(as_refusal(error).headers or {})
    return response


def page_router(access: Access = Access.CATALOG) -> APIRouter:
    class Route(APIRoute):
        def get_route_handler(self) -> Handler:
            handler = super().get_route_handler()

            async def handle(request: Request) -> Response:
                try:
                    if access:
                        await authorise(request, access)
                    return await handler(request)
                except (Error, HTTPException, RequestValidationError) as error:
                    return await refusal_page(request, error)

            return handle

    return APIRouter(route_class=Route)


def per_catalog(derive: Callable[[Catalog], _Derived]) -> Callable[[Catalog], _Derived]:
    """Keep a result as long as its catalog is served. The result must not refer to the catalog."""
    kept: WeakKeyDictionary[Catalog, _Derived] = WeakKeyDictionary()

    @wraps(derive)
    def lookup(catalog: Catalog) -> _Derived:
        if catalog not in kept:
            kept[catalog] = derive(catalog)
        return kept[catalog]

    return lookup
