"""Uploading files. One that needs an answer first travels in the form that asks, so nothing is stored."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from fastapi import Request, Response
from starlette.datastructures import FormData

from skillglue.model import Error, InputError
from skillglue.model.changes import PutSource
from skillglue.service.api.sources import read_uploads
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.pages.answer_uploads import divert
from skillglue.service.pages.column_questions import ask_about, read_answers
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.service.pages.sources import sources_page
from skillglue.service.pages.writing import Failure, find_repeat, read_form, write
from skillglue.service.source_files import SourceFile, find_file, list_files, list_versions
from skillglue.store import Snapshot

router = page_router(Access.UPLOAD)

_HELD_BYTES = 16 << 20  # larger uploads are chosen again


class Clash(NamedTuple):
    upload: PutSource
    taken_by: SourceFile
    free_name: str

    @property
    def field(self) -> str:
        return f"{quote(self.upload.name, safe='')}/taken"


@router.post("/sources")
async def upload(context: Context, request: Request) -> Response:
    form = await read_form(request)
    uploads = [each for each in [*_held_files(form), *await read_uploads(form)] if each.name]
    if diverted := await divert(request, uploads):
        return diverted
    if isinstance(target := form.get("version_of"), str):
        key = find_file(context.snapshot, target).key
        uploads = [replace(each, name=key) for each in uploads]
    namesakes = _find_clashes(context.snapshot, uploads)
    clashes = [clash for clash in namesakes if clash.upload.data != clash.taken_by.data]

    def changes() -> list[PutSource]:
        """Until the user has chosen, a file replaces the one that has its name."""
        if not uploads:
            raise InputError("no file was chosen. Choose one or more, and press Upload.")
        names = {
            c.upload.name: c.free_name if form.get(c.field) == "both" else c.taken_by.key for c in namesakes
        }
        return [PutSource(names.get(u.name, u.name), u.data, read_answers(form, u.name)) for u in uploads]

    async def ask(outcome: Values) -> Response:
        failure = outcome.get("failure")
        error = failure.error if isinstance(failure, Failure) else None
        foreseen = None
        if clashes and not isinstance(error, InputError):
            try:
                foreseen = await context.service.imports.run(lambda: context.foresee(changes()))
            except InputError as unreadable:
                error, outcome = unreadable, {"status": 422, "failure": Failure.of(unreadable, form)}
        return await _ask(request, uploads, clashes, error, {**outcome, "consequences": foreseen})

    if any(clash.field not in form for clash in clashes) and not await find_repeat(request):
        return await ask({})
    return await write(request, changes, "/sources", ask)


async def _ask(
    request: Request,
    uploads: Sequence[PutSource],
    clashes: Sequence[Clash],
    error: Error | None,
    known: Values,
) -> Response:
    context, form = context_of(request), await read_form(request)
    if not uploads:
        return await sources_page(request, known)
    place = PurePosixPath(error.location.file).name if error and error.location else ""
    meant = {
        clash.upload.name: (clash.taken_by.file_name, PurePosixPath(clash.free_name).name)
        for clash in clashes
    }

    def values() -> Values:
        questions = []
        for each in uploads:
            with suppress(InputError):  # a role that no page offers
                file = SourceFile(each.name, each.name, "store", each.data, read_answers(form, each.name))
                if place in meant.get(each.name, (each.name,)) or file.options.columns:
                    questions.append(ask_about(file, []))
        is_held = sum(len(each.data) for each in uploads) <= min(_HELD_BYTES, context.body_limit // 2)
        store, snapshot = context.service.store, context.snapshot
        return {
            **known,
            "uploads": uploads,
            "held": [(each.name, base64.b64encode(each.data).decode()) for each in uploads if is_held],
            "version_of": form.get("version_of"),
            "clashes": clashes,
            "versions": {c.taken_by.key: list_versions(store, snapshot, c.taken_by.key)[:1] for c in clashes},
            "chosen": form,
            "questions": [question for question in questions if question.tables],
            "is_unreadable": isinstance(error, InputError),
        }

    return await page(request, "upload.html", values)


def _held_files(form: FormData) -> list[PutSource]:
    try:
        pairs = zip(form.getlist("held_name"), form.getlist("held_data"), strict=True)
        return [PutSource(str(name), base64.b64decode(str(data), validate=True)) for name, data in pairs]
    except ValueError:
        raise InputError("the form has lost its files. Choose them again.") from None


def _find_clashes(snapshot: Snapshot, uploads: Sequence[PutSource]) -> list[Clash]:
    """A browser sends a file's name without its folder. The demo's files give way unasked."""
    files = list(list_files(snapshot))
    by_name: dict[str, list[SourceFile]] = {}
    for file in files:
        if file.data is not None and file.origin != "demo":
            by_name.setdefault(file.file_name, []).append(file)
    taken = {*(file.file_name for file in files), *(each.name for each in uploads)}
    clashes = []
    for each in uploads:
        path = PurePosixPath(each.name)
        alike = by_name.get(path.name, [])
        alike = [file for file in alike if file.key == each.name] or alike
        if len(alike) == 1:
            stem, dot, suffixes = path.name.partition(".")
            names = (f"{stem} ({number}){dot}{suffixes}" for number in count(2))
            clashes.append(Clash(each, alike[0], next(name for name in names if name not in taken)))
    return clashes
