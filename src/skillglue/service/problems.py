"""Errors as RFC 9457 problem documents."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from skillglue.model import Error, LimitError, Location, UnknownNameError
from skillglue.service.replies import reply
from skillglue.store import ConflictError, StoreUnavailableError

MEDIA_TYPE = "application/problem+json"
_MOST_ERRORS = 20


class Refusal(HTTPException):
    """A problem that has its own status, and perhaps members beside the standard ones."""

    def __init__(self, status: int, kind: str, detail: str, members: Mapping[str, object] = {}) -> None:
        super().__init__(status, detail)
        self.kind = kind
        self.members = members


def problem(status: int, kind: str, detail: str, members: Mapping[str, object] = {}) -> Response:
    title = kind.replace("-", " ").capitalize()
    document = {"type": f"urn:skillglue:problem:{kind}", "title": title, "status": status, "detail": detail}
    response = reply({**members, **document}, status, MEDIA_TYPE)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = "1"
    return response


def problem_of(error: Exception) -> Response:
    if isinstance(error, Refusal):
        return problem(error.status_code, error.kind, error.detail, error.members)
    if isinstance(error, HTTPException):
        kind = HTTPStatus(error.status_code).name.lower().replace("_", "-")
        response = problem(error.status_code, kind, f"{error.detail.rstrip('.')}. See /openapi.json.")
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        return _invalid(error.errors())
    if isinstance(error, StoreUnavailableError):  # its own message gives the database's address
        return problem(503, "store-unavailable", "The store cannot be used just now. Repeat the request.")
    if isinstance(error, UnknownNameError):
        members = {"name": error.name, "candidates": error.candidates[:_MOST_ERRORS]}
        return problem(422, "unknown-name", str(error), members)
    if isinstance(error, ConflictError):
        return problem(409, "conflict", str(error))
    if isinstance(error, Error):
        place = {"location": error.location._asdict()} if error.location else {}
        return problem(422, "past-limit" if isinstance(error, LimitError) else "bad-input", str(error), place)
    return problem(500, "internal-error", "The server failed. Its log says where; please report it.")


def _invalid(errors: Sequence[Any]) -> Response:
    listed = [{"field": ".".join(map(str, e["loc"])), "detail": e["msg"]} for e in errors[:_MOST_ERRORS]]
    detail = "; ".join(f"{each['field'] or 'the body'}: {each['detail']}" for each in listed[:3])
    return problem(422, "invalid-request", f"{detail}.", {"errors": listed})


async def handle(request: Request, error: Exception) -> Response:
    return problem_of(error)


@contextmanager
def naming(field: str) -> Iterator[None]:
    """Say which member of a batch an unknown name is in."""
    try:
        yield
    except UnknownNameError as error:
        raise UnknownNameError(error.message, error.name, error.candidates, Location(field)) from None


@contextmanager
def in_path(name: str) -> Iterator[None]:
    """An unknown name is a missing resource where the path gave it."""
    try:
        yield
    except UnknownNameError as error:
        if error.name != name:
            raise
        raise Refusal(404, "not-found", str(error)) from None
