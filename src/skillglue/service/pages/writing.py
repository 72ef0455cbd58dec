"""The one way in which a page writes. Its form comes from the macros in writing.html."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, NamedTuple, Self

from fastapi import Form, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from skillglue.formats.roles import without_options
from skillglue.model import Error, InputError
from skillglue.model.changes import Change
from skillglue.service import limits
from skillglue.service.history import RevisionSummary
from skillglue.service.http.context import RequestContext, context_of
from skillglue.service.pages.responses import (
    Values,
    local_address,
    page,
    read_notice,
    refusal_of,
    revision_in,
    with_notice,
)
from skillglue.store import ConflictError, StoreUnavailableError, log

Redraw = Callable[[Values], Awaitable[Response]]
Text = Annotated[str, Form()]  # give it a default and check it in `changes`, so that nothing typed is lost

_OWN_FIELDS = ("against", "nonce", "from")


class Failure(NamedTuple):
    message: str
    rival: RevisionSummary | None  # what changed the same thing since the page was shown
    typed: FormData
    error: Error

    @classmethod
    def of(cls, error: Error, form: FormData, rival: RevisionSummary | None = None) -> Self:
        typed = [(name, text) for name, text in form.multi_items() if isinstance(text, str)]
        kept = FormData([pair for pair in typed if pair[0] not in _OWN_FIELDS])
        return cls(without_options(str(refusal_of(error)["refusal"])), rival, kept, error)


async def read_form(request: Request) -> FormData:
    """The form's fields. From here on, the request sees at least the revision that its page showed."""
    context = context_of(request)
    form = await request.form(
        max_files=limits.FILES, max_fields=limits.NAMES, max_part_size=context.body_limit
    )
    request.state.sent_from = local_address(form.get("from"))
    await context.catch_up(revision_in(form, "against") or 0)
    return form


async def write(
    request: Request,
    changes: Sequence[Change] | Callable[[], Sequence[Change]],
    to: str | Callable[[], str] | None = None,
    redraw: Redraw | None = None,
) -> Response:
    """Make a form's changes, and redirect to a notice on the page `to`, or else on the form's own.

    Functions are called when their turn comes: `changes` on another thread, and `to` after the write.
    If the write fails, `redraw` gets the values `status` and `failure`, and draws the form as it was typed.
    """
    context, form = context_of(request), await read_form(request)
    try:
        done = await _apply_once(context, request.url.path, form, changes)
    except StoreUnavailableError:
        raise
    except Error as error:
        return await _refuse(request, error, redraw)
    address = to() if callable(to) else to or request.state.sent_from
    return RedirectResponse(with_notice(address, done), 303)


async def find_repeat(request: Request) -> int | None:
    """The revision that this very form has made already, as after a double click."""
    return await _find_repeat(context_of(request), request.url.path, await read_form(request))


async def _apply_once(
    context: RequestContext,
    path: str,
    form: FormData,
    changes: Sequence[Change] | Callable[[], Sequence[Change]],
) -> int:
    """The revision that the form made, now or when it was first sent. 0 if it changes nothing."""
    against = revision_in(form, "against")
    if against is None:
        raise InputError("the form does not say which revision it showed. Reload the page, and try again.")
    if made := await _find_repeat(context, path, form):
        return made
    # A twin that is still under way leaves this one nothing to change, or stands in its way.
    try:
        batch = await context.service.questions.run(changes) if callable(changes) else changes
        made = (await context.apply(batch, against, _stamp_of(context, path, form))).made
    except Error:
        if not (made := await _find_repeat(context, path, form)):
            raise
    return made or await _find_repeat(context, path, form) or 0


async def _find_repeat(context: RequestContext, path: str, form: FormData) -> int | None:
    store, stamp, since = context.service.store, _stamp_of(context, path, form), revision_in(form, "against")
    made = await context.service.database.run(lambda: log.find_stamp(store, stamp, since or 0))
    await context.catch_up(made or 0)
    return made


def _stamp_of(context: RequestContext, path: str, form: FormData) -> str:
    """Equal for two requests just when they send one form, from one showing of its page, filled in alike."""
    fields = [(n, v if isinstance(v, str) else (v.filename, v.size)) for n, v in form.multi_items()]
    return hashlib.sha256(ascii((context.author, path, fields)).encode()).hexdigest()[:16]


async def _refuse(request: Request, error: Error, redraw: Redraw | None) -> Response:
    context, form = context_of(request), await read_form(request)
    number = error.revision if isinstance(error, ConflictError) else None
    await context.catch_up(number or 0)
    notice = await context.service.database.run(lambda: read_notice(context, number))
    values = {
        "status": refusal_of(error)["status"],
        "failure": Failure.of(error, form, notice and notice.summary),
    }
    if redraw:
        return await redraw(values)
    return await page(request, "unsaved.html", lambda: {**values, "action": request.url.path})
