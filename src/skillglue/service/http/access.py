"""Who may do what. A bearer token and a browser's session cookie count alike."""

from enum import IntEnum

from fastapi import Request

from skillglue.service.http.context import context_of
from skillglue.service.http.problems import Refusal
from skillglue.store.credentials import Credential, Kind, digest_of

_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Access(IntEnum):
    CATALOG = 0  # open on loopback
    LEARNERS = 1  # any token
    WRITE = 2  # a token that is not read-only
    UPLOAD = 3  # the same, with a larger body


def is_private(request: Request) -> bool:
    """Whether it may come from another machine, so that even reading the catalog needs a token."""
    return context_of(request).service.settings.private or any(name in request.headers for name in _PROXIED)


def is_secure(request: Request) -> bool:
    return "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))


async def credential_of(request: Request, *, fresh: bool = False) -> Credential | None:
    """The request's valid token or session. Unless `fresh`, a revocation may take a moment to count."""
    service = context_of(request).service
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    kind = Kind.TOKEN
    if scheme.lower() != "bearer":
        secret, kind = request.cookies.get(service.cookie, ""), Kind.SESSION
    if not secret:
        return None
    digest = digest_of(secret.strip())
    found = None if fresh else service.credentials.get(digest)
    found = found or (await service.database.run(service.read_credentials)).get(digest)
    return found if found and found.kind == kind and found.is_valid else None


async def authorise(request: Request, access: Access) -> None:
    """Raise a Refusal unless the request has this access. Call it before reading the body."""
    credential = await credential_of(request, fresh=access > Access.CATALOG)
    if credential is None:
        raise Refusal(
            401,
            "token-needed",
            "This needs a valid token, sent as “Authorization: Bearer TOKEN”, or a browser that has opened "
            "a sign-in link. `skillglue token create` and `skillglue token link` make them.",
        )
    if access >= Access.WRITE and credential.read_only:
        raise Refusal(403, "read-only-token", "This token is read-only. Use one that may write.")
    context = context_of(request)
    context.author = credential.name
    if access is Access.UPLOAD:
        context.body_limit = context.service.settings.upload_mib << 20
