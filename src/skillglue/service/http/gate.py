"""What every request passes: Host and Origin, the token beyond loopback, the body's limit, and metrics."""

import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from ipaddress import ip_address
from time import perf_counter
from urllib.parse import urlsplit

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from skillglue.model import Error
from skillglue.service.failures import log, log_failure
from skillglue.service.http.access import Access, authorise, is_private
from skillglue.service.http.context import RequestContext
from skillglue.service.http.problems import Refusal
from skillglue.service.state import Service

REVISION_HEADER = "Skillglue-Revision"
Refuse = Callable[[Request, Exception], Awaitable[Response]]

# A signed-out browser needs these to sign in, and they say nothing about the catalog.
_OPEN_PATHS = re.compile(r"/(sign-in|static/[\w.]+)")
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
_HEADERS = {
    b"x-content-type-options": b"nosniff",
    b"cache-control": b"no-store",
}  # unless a route says otherwise


class Gate:
    def __init__(self, app: ASGIApp, service: Service, refuse: Refuse) -> None:
        self._app = app
        self._refuse = refuse
        self._service = service
        self._hosts = frozenset({"localhost", *(host_name(host) for host in service.settings.hosts)})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        service, headers, started = self._service, dict(scope["headers"]), perf_counter()
        context = Request(scope).state.context = RequestContext(service, service.replica.snapshot, receive)
        status = received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            _refuse_oversize(int(headers.get(b"content-length", 0)), context)
            message = await receive()
            received += len(message.get("body", b""))
            _refuse_oversize(received, context)
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                revision = (b"skillglue-revision", b"%d" % context.snapshot.revision)
                own = dict(message["headers"])
                missing = [header for header in _HEADERS.items() if header[0] not in own]
                message["headers"] = [*message["headers"], revision, *missing]
            await send(message)

        try:
            self._check_site(scope["method"], headers)
            if is_private(Request(scope)) and not _OPEN_PATHS.fullmatch(scope["path"]):
                await authorise(Request(scope), Access.CATALOG)
            await self._app(scope, receive_within_limit, send_with_headers)
        except ClientDisconnect:
            return None
        except Exception as error:
            if not isinstance(error, Refusal | Error):
                log_failure(_route(scope), error)
            if not status:
                response = await self._refuse(Request(scope), error)
                await response(scope, receive, send_with_headers)
        return self._record(scope, status, perf_counter() - started)

    def _check_site(self, method: str, headers: dict[bytes, bytes]) -> None:
        """Another site's page must not reach the server through a visitor's browser."""
        host = headers.get(b"host", b"").decode("latin-1")
        if not _is_ours(host, self._hosts):
            detail = "The server does not answer to this host name. Start it with --allow-host NAME."
            raise Refusal(400, "unknown-host", detail)
        origin = headers.get(b"origin")
        foreign = origin is not None and origin.decode("latin-1").partition("://")[2].lower() != host.lower()
        if foreign or (
            method not in ("GET", "HEAD") and headers.get(b"sec-fetch-site", b"").endswith(b"site")
        ):
            detail = "Pages of other sites may not call this server. Call it from your own server."
            raise Refusal(403, "foreign-origin", detail)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        method, route = scope["method"] if scope["method"] in _METHODS else "other", _route(scope)
        self._service.metrics.seconds.labels(method, route, status).observe(seconds)
        if self._service.settings.access_log:
            log.info("%s %s %d %.1f ms", method, route, status, seconds * 1000)


def host_name(host: str) -> str:
    """The name in a Host header, without its port or brackets. Empty if it cannot be read."""
    try:
        return urlsplit(host if "//" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


@lru_cache(maxsize=256)
def _is_ours(host: str, names: frozenset[str]) -> bool:
    """An address is always accepted: only a name can be rebound to this machine."""
    try:
        return host_name(host) in names or bool(ip_address(host_name(host)))
    except ValueError:
        return False


def _route(scope: Scope) -> str:
    """The route's template, never the path or the query, which may hold a learner's id or a sign-in code."""
    return getattr(scope.get("route"), "path_format", "unmatched")


def _refuse_oversize(size: int, context: RequestContext) -> None:
    if size > context.body_limit:
        detail = f"The body is over the limit of {context.body_limit >> 20} MiB. Send it in parts."
        raise Refusal(413, "body-too-large", f"{detail} For sources, `serve --max-upload` raises the limit.")
