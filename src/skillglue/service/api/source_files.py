"""A source as a file: its bytes and versions, and the answers about its columns."""

from typing import Annotated, Any

from fastapi import Response
from pydantic import Field
from typing_extensions import TypedDict

from skillglue.catalog.loading import read_options
from skillglue.formats.tables.samples import TableSample
from skillglue.model import ReadOptions
from skillglue.model.changes import SetReadOptions
from skillglue.model.values import JsonOf, to_json
from skillglue.service import source_files
from skillglue.service.api.bodies import Body, Names
from skillglue.service.api.downloads import attachment, file_of
from skillglue.service.api.sources import Preview, SourceWriteJson, change_sources
from skillglue.service.api.writing import Against, InPath, RevisionNumber
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext
from skillglue.service.http.problems import Refusal, in_path
from skillglue.service.http.routing import api_router

reading = api_router(Access.LEARNERS, "Catalog")  # a file may hold more than the catalog took from it
writing = api_router(Access.WRITE, "Catalog")


class OptionsBody(Body):
    columns: dict[str, str] = Field(default={}, description="A role for each of these headings.")
    ignore: Names = Field(default=[], description="The codes of the findings to accept.")


class RestoreBody(Body):
    revision: int = Field(ge=0, le=10**15)


class SourceOptionsJson(TypedDict):
    options: Annotated[dict[str, Any], JsonOf(ReadOptions)]
    doubts: list[Annotated[dict[str, Any], JsonOf(source_files.UnreadQuestion)]]
    tables: list[Annotated[dict[str, Any], JsonOf(TableSample)]]


class SourceVersionsJson(TypedDict):
    versions: list[Annotated[dict[str, Any], JsonOf(source_files.FileVersion)]]


@reading.get("/sources/{name:path}", **file_of("application/octet-stream"))
async def download_source(context: Context, name: InPath, revision: RevisionNumber = None) -> Response:
    """A source's bytes: now, or as they were stored at a revision."""
    file = await _read(context, name, revision)
    if file.data is None:
        raise Refusal(404, "not-found", f"“{name}” was removed. Name a revision that had it.")
    return attachment(file.file_name, file.data)


@reading.get("/source-versions/{name:path}", response_model=SourceVersionsJson)
async def list_versions(context: Context, name: InPath) -> Response:
    """A source's stored versions, the newest first."""
    store, file = context.service.store, await _read(context, name)
    return await context.answer(
        lambda: {"versions": to_json(source_files.list_versions(store, context.snapshot, file.key))}
    )


@writing.post("/source-versions/{name:path}")
async def restore_source(
    context: Context, name: InPath, body: RestoreBody, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Bring back a source, with its options, as it was at a revision."""
    store, snapshot = context.service.store, context.snapshot
    with in_path(name):
        changes = await context.service.database.run(
            lambda: source_files.changes_to_restore(store, snapshot, name, body.revision)
        )
    return await change_sources(context, changes, against, preview)


@reading.get("/source-options/{name:path}", response_model=SourceOptionsJson)
async def get_options(context: Context, name: InPath) -> Response:
    """The answers that are kept with a source, what is still in doubt, and its first rows."""
    file = await _read(context, name)

    def describe() -> dict[str, object]:
        doubts = source_files.find_doubts(context.snapshot).get(file.name, [])
        tables = source_files.sample_file(file.name, file.data) if file.data else []
        return {"options": to_json(file.options), "doubts": to_json(doubts), "tables": to_json(tables)}

    return await context.answer(describe)


@writing.put("/source-options/{name:path}")
async def set_options(
    context: Context, name: InPath, body: OptionsBody, against: Against = None, preview: Preview = False
) -> SourceWriteJson:
    """Replace the answers that are kept with a stored source or a named file."""
    change = SetReadOptions(name, read_options(body.columns, body.ignore))
    with in_path(name):
        return await change_sources(context, [change], against, preview)


async def _read(context: RequestContext, name: str, revision: int | None = None) -> source_files.SourceFile:
    store, snapshot = context.service.store, context.snapshot
    with in_path(name):
        return await context.service.database.run(
            lambda: source_files.read_file(store, snapshot, name, revision)
        )
