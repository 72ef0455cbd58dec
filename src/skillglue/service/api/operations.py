"""Probes, metrics, and signing a browser in and out."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from prometheus_client import generate_latest

from skillglue.service.api.shapes import StatusJson
from skillglue.service.http.access import credential_of, is_secure
from skillglue.service.http.context import Context
from skillglue.service.http.problems import Refusal
from skillglue.store import credentials
from skillglue.store.credentials import Kind

router = APIRouter(tags=["Operations"], generate_unique_id_function=lambda route: route.name)


@router.get("/healthz")
async def health(context: Context) -> StatusJson:
    """200 while the process answers."""
    return {"ok": True, "store": "up" if context.service.store_is_up else "down"}


@router.get("/readyz")
async def ready(context: Context) -> StatusJson:
    """503 if the newest revision does not load here. With the database down, catalog reads still work."""
    if context.service.is_behind:
        raise Refusal(503, "behind", "The store's newest revision does not load here. See the server's log.")
    return await health(context)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(context: Context) -> Response:
    """Metrics in Prometheus's text format."""
    registry = context.service.metrics.registry
    return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")


@router.get("/sign-in", include_in_schema=False)
async def sign_in(context: Context, request: Request, code: str = "") -> Response:
    service, response = context.service, RedirectResponse("/", 303)
    earlier = request.cookies.get(service.cookie, "")
    if secret := await service.database.run(lambda: credentials.redeem_link(service.store, code, earlier)):
        await service.database.run(service.read_credentials)
        lifetime = credentials.LIFETIME[Kind.SESSION]
        # Lax, or a link opened from another site would arrive signed out. No GET changes anything.
        response.set_cookie(
            service.cookie, secret, lifetime, secure=is_secure(request), httponly=True, samesite="lax"
        )
    elif not await credential_of(request):
        detail = "This sign-in link is used or too old. `skillglue token link` makes another."
        raise Refusal(401, "spent-link", detail)
    return response


@router.post("/sign-out", include_in_schema=False)
async def sign_out(context: Context, request: Request) -> Response:
    service, response = context.service, RedirectResponse("/", 303)
    if (credential := await credential_of(request, fresh=True)) and credential.kind == Kind.SESSION:
        await service.database.run(lambda: credentials.revoke(service.store, credential.name))
        await service.database.run(service.read_credentials)
    response.delete_cookie(service.cookie)
    return response
