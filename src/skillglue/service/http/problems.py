"""Errors as RFC 9457 problem documents."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from skillglue.catalog import UnreachableError
from skillglue.model import Error, LimitError, UnknownNameError
from skillglue.model.errors import UnreadError
from skillglue.model.messages import Argument, spell
from skillglue.model.values import to_json
from skillglue.store import ConflictError, StoreUnavailableError

MEDIA_TYPE = "application/problem+json"
_MOST_ERRORS = 20
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


class Refusal(HTTPException):
    """A problem that has its own status, and perhaps members beside the standard ones."""

    def __init__(self, status: int, kind: str, detail: str, members: Mapping[str, object] = {}) -> None:
        super().__init__(status, detail, _HEADERS.get(status))
        self.kind = kind
        self.members = members

    def document(self) -> Response:
        standard = {
            "type": f"urn:skillglue:problem:{self.kind}",
            "title": self.kind.replace("-", " ").capitalize(),
            "status": self.status_code,
            "detail": self.detail,
        }
        return JSONResponse({**self.members, **standard}, self.status_code, self.headers, MEDIA_TYPE)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        kind = HTTPStatus(error.status_code).name.lower().replace("_", "-")
        unmatched = "Nothing is at this address. Check its spelling."
        detail = unmatched if kind == "not-found" else f"{error.detail.rstrip('.')}. See /openapi.json."
        refusal = Refusal(error.status_code, kind, detail)
        refusal.headers = error.headers
        return refusal
    if isinstance(error, RequestValidationError):
        return invalid_request(error.errors())
    if isinstance(error, StoreUnavailableError):  # its own message gives the database's address
        return Refusal(503, "store-unavailable", "The store cannot be used just now. Repeat the request.")
    if isinstance(error, UnknownNameError):
        members = {"name": error.name, "candidates": error.candidates[:_MOST_ERRORS]}
        return Refusal(422, "unknown-name", _detail(error), members)
    if isinstance(error, UnreachableError):
        return Refusal(409, "unreachable", _detail(error), {"goals": error.goals, "blocking": error.blocking})
    if isinstance(error, ConflictError):
        return Refusal(
            409, "conflict", _detail(error), {"revision": error.revision} if error.revision else {}
        )
    if isinstance(error, Error):
        facts = {"location": to_json(error.location)} if error.location else {}
        if isinstance(error, UnreadError):
            facts["findings"] = to_json(error.findings[:_MOST_ERRORS])
        return Refusal(
            422, "past-limit" if isinstance(error, LimitError) else "bad-input", _detail(error), facts
        )
    return Refusal(500, "internal-error", "The server failed. Its log says where; please report it.")


def _detail(error: Error) -> str:
    return spell(error.text, as_field)


def as_field(argument: Argument) -> str:
    if not argument.name:
        return argument.in_python
    return argument.name if argument.value is None else f'"{argument.name}": {json.dumps(argument.value)}'


def invalid_request(errors: Sequence[Any]) -> Refusal:
    fields = [{"field": _field_name(e["loc"]), "detail": e["msg"]} for e in errors[:_MOST_ERRORS]]
    detail = "; ".join(f"{each['field'] or 'the body'}: {each['detail']}" for each in fields[:3])
    return Refusal(422, "invalid-request", f"{detail}.", {"errors": fields})


def _field_name(path: Sequence[object]) -> str:
    return ".".join(map(str, path[1:] if path and path[0] == "body" else path))


@contextmanager
def in_path(name: str) -> Iterator[None]:
    """An unknown name is a missing resource where the path gave it."""
    try:
        yield
    except UnknownNameError as error:
        if error.name != name:
            raise
        raise Refusal(404, "not-found", _detail(error)) from None
