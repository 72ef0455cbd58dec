"""Uploading a class's answers. A file that raises a question goes back in the form, and is stored nowhere."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from functools import partial

from fastapi import Request, Response
from starlette.datastructures import FormData, UploadFile

from skillglue.catalog.loading import read_options
from skillglue.formats.document import Document
from skillglue.formats.roles import without_options
from skillglue.model import Error, InputError, UnreadError
from skillglue.model.changes import PutSource
from skillglue.service import classroom
from skillglue.service.http.access import Access
from skillglue.service.http.context import context_of
from skillglue.service.pages import roll
from skillglue.service.pages.responses import Values, page_router, refusal_of
from skillglue.service.pages.writing import read_form
from skillglue.store import StoreUnavailableError
from skillglue.store.class_tests import NameTakenError, SameResultsError, SharedAnswersError
from skillglue.store.parsing import Parser, read_apart

router = page_router(Access.UPLOAD)


@router.post("/learners/upload")
async def upload(request: Request) -> Response:
    form = await read_form(request)
    if (document := await attached_file(form, "answers")) is None:
        raise InputError("no file was chosen. Choose an answer sheet, a Moodle quiz's grades or a log.")
    return await _store(request, document, await attached_file(form, "questions"), form)


async def divert(request: Request, files: Sequence[PutSource]) -> Response | None:
    """Take a file of answers that was sent as a source. Sources are in the log, and are never erased."""
    from skillglue.formats.answers.class_results import holds_answers

    def find_answers() -> Document | None:
        documents = (Document(file.name, file.data) for file in files)
        with closing(Parser()) as parser:
            return next((each for each in documents if parser.read_in_child(holds_answers, each)), None)

    found = await context_of(request).service.imports.run(find_answers)
    if found and len(files) > 1:
        message = "it holds learners' answers. Add the other files without it, and then add it alone."
        raise InputError(message, found.location)
    return await _store(request, found, None, FormData()) if found else None


async def attached_file(form: FormData, field: str) -> Document | None:
    """One that was chosen, or else the one that the form carries back."""
    file = form.get(field)
    if isinstance(file, UploadFile) and file.filename:
        return Document(file.filename, await file.read())
    with suppress(KeyError, ValueError):
        return Document(str(form[f"{field}-name"]), b64decode(str(form[f"{field}-data"])))
    return None


async def _store(request: Request, document: Document, q_matrix: Document | None, form: FormData) -> Response:
    context = context_of(request)
    name = str(form.get("name", "")).strip() or _name_of(document)

    def save() -> Response:
        roles = zip(map(str, form.getlist("heading")), map(str, form.getlist("role")), strict=False)
        ignored = list(map(str, form.getlist("ignore")))
        options = read_options({heading: role for heading, role in roles if role}, ignored)
        changed = classroom.upload_test(
            context,
            name,
            replace(document, options=options),
            None if "without-questions" in form else q_matrix,
            on=_read_date(str(form.get("on", ""))),
            replace=form.get("replace") == name,
            separate="separate" in form,
            merge="merge" in form,
        )
        path = "/learners/class" if classroom.find_test(context, name).skills else "/learners/questions"
        return roll.redirect(path, test=name, said="added" if changed else "unchanged")

    try:
        return await context.service.imports.run(save)
    except StoreUnavailableError:
        raise
    except Error as error:
        files = {"answers": document} | ({"questions": q_matrix} if q_matrix else {})
        asking = partial(_question, error, name, files, form)
        return await roll.private_page(request, "answer_upload.html", asking)


def _name_of(document: Document) -> str:
    """Less its extension, and the number that a browser gives to a second download."""
    stem = re.sub(r"( ?\(\d+\))?(\.\w{1,4})?(\.gz)?$", "", document.name.rpartition("/")[2])
    return " ".join(stem.split())[:100] or "Answers"


def _read_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InputError("the date cannot be read. Write it as 2026-09-30.") from None


def _question(error: Error, name: str, files: dict[str, Document], form: FormData) -> Values:
    from skillglue.formats.answers.class_results import sample_columns

    document, said, columns = files["answers"], refusal_of(error), []
    is_in_answers = error.location is not None and error.location.file == document.name
    with suppress(Error):
        columns = read_apart(sample_columns, document)
    doubts = (
        " ".join(f"{each.location}: {each.message}" for each in error.findings)
        if isinstance(error, UnreadError)
        else ""
    )
    codes = {each.code for each in error.findings} if isinstance(error, UnreadError) else set()
    return {
        **said,
        "refusal": without_options(doubts or str(said["refusal"])),
        "name": name,
        "typed": form,
        "roles": dict(zip(form.getlist("heading"), form.getlist("role"), strict=False)),
        "carried": {field: (file.name, b64encode(file.data).decode()) for field, file in files.items()},
        "is_taken": isinstance(error, NameTakenError),
        "is_twin": isinstance(error, SameResultsError),
        "overlaps": isinstance(error, SharedAnswersError),
        "is_in_answers": is_in_answers,
        "columns": [column for column in columns if column[0]],
        "codes": sorted(codes - {"unread-column"} | set(map(str, form.getlist("ignore")))),
        "doubted": [heading for heading, _ in columns if f'column "{heading}"' in doubts],
    }
