"""One source's page, and removing it or bringing back one of its versions."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Form, Request, Response

from skillglue.catalog.lint import CODES
from skillglue.model.changes import Change, RemoveSource, SetReadOptions
from skillglue.render.text.sources import say_read
from skillglue.service import source_files
from skillglue.service.api.sources import sources_json
from skillglue.service.api.writing import RevisionNumber
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.http.problems import in_path
from skillglue.service.pages.column_questions import ask_about, read_answers
from skillglue.service.pages.responses import Values, attempt, page, page_router
from skillglue.service.pages.sources import lint_of
from skillglue.service.pages.writing import Text, read_form, write

reading = page_router(Access.LEARNERS)
writing = page_router(Access.WRITE)

_EXCERPT_BYTES = 4_000


@reading.get("/source")
async def show(request: Request, name: str, revision: RevisionNumber = None) -> Response:
    return await _source_page(request, name, revision, {})


@writing.post("/source/options")
async def answer(request: Request, name: Text) -> Response:
    form = await read_form(request)
    return await write(
        request,
        lambda: [SetReadOptions(name, read_answers(form, name))],
        redraw=lambda failed: _source_page(request, name, None, failed),
    )


@writing.get("/sources/remove")
async def confirm_removal(request: Request, name: str) -> Response:
    return await _confirm(request, name, None, {})


@writing.post("/sources/remove")
async def remove(request: Request, name: Text) -> Response:
    return await write(
        request, [RemoveSource(name)], "/sources", lambda failed: _confirm(request, name, None, failed)
    )


@writing.get("/sources/restore")
async def confirm_restoring(request: Request, name: str, revision: RevisionNumber) -> Response:
    return await _confirm(request, name, revision, {})


@writing.post("/sources/restore")
async def restore(
    context: Context, request: Request, name: Text, revision: Annotated[int, Form(ge=0, le=10**15)]
) -> Response:
    return await write(
        request,
        lambda: source_files.changes_to_restore(context.service.store, context.snapshot, name, revision),
        f"/source?{urlencode({'name': name})}",
        lambda failed: _confirm(request, name, revision, failed),
    )


async def _source_page(request: Request, name: str, revision: int | None, failed: Values) -> Response:
    context, store = context_of(request), context_of(request).service.store
    form = await read_form(request) if failed else None

    def values() -> Values:
        snapshot = context.snapshot
        with in_path(name):
            file = source_files.read_file(store, snapshot, name, revision)
        if form:
            file = file._replace(options=read_answers(form, name))
        doubts = [] if revision else source_files.find_doubts(snapshot).get(file.name, [])
        groups = lint_of(snapshot.catalog).groups
        codes = [
            g.code for g in groups if any(f.location.file == file.name and not f.bears_on for f in g.findings)
        ]
        start = (file.data or b"")[:_EXCERPT_BYTES]
        return {
            **failed,
            "file": file,
            "as_of": revision,
            "source": next((s for s in sources_json(context)["sources"] if s["name"] == file.name), None),
            "question": ask_about(file, doubts, codes),
            "excerpt": "" if b"\0" in start else start.decode(errors="replace"),
            "versions": source_files.list_versions(store, snapshot, file.key),
            "say_read": say_read,
            "meanings": CODES,
        }

    return await page(request, "source.html", values)


async def _confirm(request: Request, name: str, revision: int | None, failed: Values) -> Response:
    """Say what restoring the version of this revision will do, or else what removing the source will."""
    context = context_of(request)
    service = context.service

    def values() -> Values:
        old = context.snapshot
        with in_path(name):
            file = source_files.read_file(service.store, old, name, revision)
        known = {**failed, "file": file, "as_of": revision}
        if file.data is None:
            return known
        changes: Sequence[Change] = (
            [RemoveSource(name)]
            if revision is None
            else source_files.changes_to_restore(service.store, old, name, revision)
        )
        return known | attempt("consequences", lambda: context.foresee(changes))

    return await page(request, "source_change.html", values, service.imports)
