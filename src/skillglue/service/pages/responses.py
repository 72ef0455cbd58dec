"""Pages as responses, and routers whose refusals are pages too."""

import re
import secrets
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode, urlsplit
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from skillglue.catalog import Catalog
from skillglue.formats.roles import without_options
from skillglue.model import Error, Finding, InputError, UnreadError
from skillglue.model.messages import Argument, spell
from skillglue.model.text import capitalised
from skillglue.render.html.contents import Contents
from skillglue.render.html.phrases import HtmlPhrases
from skillglue.render.html.templating import fill
from skillglue.service.history import RevisionSummary, summarise_revision
from skillglue.service.http.access import Access, authorise, credential_of, is_private, is_secure
from skillglue.service.http.context import RequestContext, context_of
from skillglue.service.http.problems import as_field, as_refusal
from skillglue.service.http.routing import Handler
from skillglue.service.pages.static import SCRIPTS
from skillglue.service.state import Lane
from skillglue.store import StoreUnavailableError
from skillglue.store.credentials import Credential

Values = Mapping[str, object]
_Derived = TypeVar("_Derived")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}
_TICKS = {  # the labels of the boxes that stand for the API's arguments
    "allow_gaps": "State the gaps as entry requirements",
    "skip_unlinked": "Leave out objects that have no web address",
}


class Notice(NamedTuple):
    """What a page says of the write that led to it."""

    summary: RevisionSummary | None  # None if the write changed nothing


def read_notice(context: RequestContext, done: int | None) -> Notice | None:
    """It comes from the log, so an address cannot put words on a page."""
    if not done:
        return None if done is None else Notice(None)
    summary = summarise_revision(context.service.store, context.snapshot, done)
    return Notice(summary) if summary else None


async def page(
    request: Request, template: str, values: Callable[[], Values], lane: Lane | None = None
) -> Response:
    """Work out a template's values, and fill it, on another thread. They may set the `status`."""
    context, credential = context_of(request), await _signed_in_as(request)

    def draw() -> Response:
        # A notice is a line of the history, which needs the sign-in.
        notice = read_notice(context, revision_in(request.query_params, "done")) if credential else None
        return _draw(request, credential, template, {"notice": notice, **values()})

    return await context.ask(draw, lane)


def revision_in(fields: Mapping[str, object], name: str) -> int | None:
    text = fields.get(name)
    return int(text) if isinstance(text, str) and re.fullmatch("[0-9]{1,15}", text) else None


def with_notice(address: str, done: int | None) -> str:
    """The address with the notice of this revision, of no change if it is 0, or with no notice."""
    parts = urlsplit(address)
    query = [pair for pair in parts.query.split("&") if pair and not pair.startswith("done=")]
    return parts._replace(query="&".join(query + [f"done={done}"] * (done is not None))).geturl()


def local_address(text: object) -> str:
    """An address that a form sent, if it is on this server."""
    return text if isinstance(text, str) and re.fullmatch(r"/(?![/\\])[!-~]*", text) else "/"


async def _signed_in_as(request: Request) -> Credential | None:
    with suppress(StoreUnavailableError):
        return await credential_of(request)
    return None


def _draw(request: Request, credential: Credential | None, template: str, values: Values) -> Response:
    context = context_of(request)
    catalog, is_answer = context.catalog, request.method == "POST"
    own = f"{request.scope['raw_path'].decode('latin-1')}?{request.scope['query_string'].decode('latin-1')}"
    common = {
        "contents": Contents.of(catalog),
        "say": HtmlPhrases(catalog, is_served=True),
        "is_demo": context.snapshot.demo,
        "credential": credential,
        "may_write": bool(credential and not credential.read_only),
        "revision": context.snapshot.revision,
        "ticks": _TICKS,
        "nonce": secrets.token_hex(8),
        "here": with_notice(getattr(request.state, "sent_from", "/") if is_answer else own, None),
        "link_command": _link_command(request),
        "scripts": SCRIPTS,
        "notice": None,
        "failure": None,
    }
    text = fill(template, __package__, **{**common, **values})
    status = values.get("status")
    # A browser that may not keep the answer to a form shows an error when Back leads to it.
    headers = _HEADERS | ({"Cache-Control": "private, no-cache"} if is_answer else {})
    return HTMLResponse(text, status if isinstance(status, int) else 200, headers)


def _link_command(request: Request) -> str:
    """What makes a sign-in link for this server. Only its own machine is told where the store is."""
    store = "STORE" if is_private(request) else context_of(request).service.store.db_option
    scheme = "https" if is_secure(request) else "http"
    return shlex.join(
        ["skillglue", "token", "link", "--db", store, "--url", f"{scheme}://{request.url.netloc}"]
    )


def refusal_of(error: Exception) -> Values:
    """The API's status and words for an error, as a template's values."""
    refusal = as_refusal(error)
    if isinstance(error, RequestValidationError):
        refusal.detail = (
            "This address or form is incomplete, or has a wrong value. It may have been cut short."
        )
    elif isinstance(error, InputError):
        refusal.detail = spell(error.text, _as_control)
    names_a_file = isinstance(error, Error) and error.location is not None
    said = refusal.detail if names_a_file else capitalised(refusal.detail)
    return {"status": refusal.status_code, "refusal": said, "problem": refusal.kind}


def _as_control(argument: Argument) -> str:
    return f"“{_TICKS[argument.name]}” ticked" if argument.name in _TICKS else as_field(argument)


class Obstacle(NamedTuple):
    """Why the catalog refused a question, and on which page that is settled."""

    message: str
    place: str
    address: str = "/sources"


def causes_of(error: InputError) -> list[Obstacle]:
    findings = error.findings if isinstance(error, UnreadError) else ()
    return list(map(_of_finding, findings)) or [Obstacle(_sentence(error.message), str(error.location or ""))]


def _of_finding(finding: Finding) -> Obstacle:
    obstacle = Obstacle(_sentence(finding.message), str(finding.location))
    if finding.code == "lapsed-edit" and len(finding.objects or ()) == 1:
        return obstacle._replace(address=f"/object?{urlencode({'id': finding.objects}, doseq=True)}")
    return obstacle


def _sentence(message: str) -> str:
    return without_options(capitalised(message))


async def refusal_page(request: Request, error: Exception) -> Response:
    """Unlike `page`, it leaves a refused body unread."""
    credential = await _signed_in_as(request)
    response = await run_in_threadpool(_draw, request, credential, "refusal.html", refusal_of(error))
    response.headers.update(as_refusal(error).headers or {})
    return response


def page_router(access: Access = Access.CATALOG) -> APIRouter:
    class PageRoute(APIRoute):
        def get_route_handler(self) -> Handler:
            handler = super().get_route_handler()

            async def handle(request: Request) -> Response:
                try:
                    if access:
                        await authorise(request, access)
                    await context_of(request).catch_up(revision_in(request.query_params, "done") or 0)
                    return await handler(request)
                except (Error, HTTPException, RequestValidationError) as error:
                    return await refusal_page(request, error)

            return handle

    return APIRouter(route_class=PageRoute)


def per_catalog(derive: Callable[[Catalog], _Derived]) -> Callable[[Catalog], _Derived]:
    """Keep a result as long as its catalog is served. The result must not refer to the catalog."""
    kept: WeakKeyDictionary[Catalog, _Derived] = WeakKeyDictionary()

    @wraps(derive)
    def lookup(catalog: Catalog) -> _Derived:
        if catalog not in kept:
            kept[catalog] = derive(catalog)
        return kept[catalog]

    return lookup


def attempt(name: str, question: Callable[[], object]) -> dict[str, object]:
    """A template's value `name`, or else `no_name`, which says why the catalog gave none."""
    try:
        return {name: question(), f"no_{name}": ""}
    except InputError as error:
        return {name: None, f"no_{name}": refusal_of(error)["refusal"]}
