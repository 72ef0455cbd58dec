"""Candidates for review. Nothing is stored, and none is in force."""

from typing import Annotated, Literal

from fastapi import Response
from pydantic import Field

from skillglue.model import LimitError
from skillglue.render.json.suggest import (
    MappingSuggestionsJson,
    TagSuggestionsJson,
    mapping_suggestions_json,
    tag_suggestions_json,
)
from skillglue.service import limits
from skillglue.service.api.bodies import Body, Name
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Suggestions")

_Items = Annotated[list[str], Field(max_length=limits.SUGGESTED_ITEMS)]
_Limit = Annotated[int, Field(ge=1, le=limits.CANDIDATES, description="The most candidates for each.")]


class SuggestTagsBody(Body):
    taxonomy: Name | None = Field(default=None, description="Its id, title or file. Default: all.")
    kind: Literal["addresses", "teaches", "requires"] = "addresses"
    objects: _Items | None = Field(default=None, description="By default, those with no tag of this kind.")
    all: bool = Field(default=False, description="Also for the objects that have such tags.")
    limit: _Limit = 5


class SuggestMappingsBody(Body):
    source: Name = Field(alias="from", description="A taxonomy's id, title or file.")
    target: Name = Field(alias="to")
    classes: _Items | None = Field(default=None, description="By default, every class of `from`.")
    limit: _Limit = 5


@router.post("/suggest/tags", response_model=TagSuggestionsJson)
async def suggest_tags(context: Context, body: SuggestTagsBody = SuggestTagsBody()) -> Response:  # noqa: B008
    """What objects may address, teach or require. Those whose rows would close gaps come first."""
    catalog, suggesters = context.catalog, context.service.suggesters

    def question() -> TagSuggestionsJson:
        from skillglue.suggest import reviewing

        def progress(done: int, total: int) -> None:
            _require_few(total, "objects")

        suggester = suggesters.for_tags(context.snapshot, body.kind, body.taxonomy or "")
        table = reviewing.tag_table(catalog, suggester, body.objects, body.limit, body.all, progress)
        return tag_suggestions_json(catalog, table.pending)

    return await context.answer(question, context.service.solver)


@router.post("/suggest/mappings", response_model=MappingSuggestionsJson)
async def suggest_mappings(context: Context, body: SuggestMappingsBody) -> Response:
    """A crosswalk's candidates. Classes whose rows would close gaps or connect most objects come first."""
    catalog, suggesters = context.catalog, context.service.suggesters

    def question() -> MappingSuggestionsJson:
        from skillglue.suggest import reviewing

        _require_few(
            len(reviewing.classes_of(catalog, body.source)) if body.classes is None else 0, "classes"
        )
        suggester = suggesters.for_mappings(context.snapshot, body.source, body.target)
        table = reviewing.mapping_table(catalog, suggester, body.classes, body.limit)
        return mapping_suggestions_json(catalog, table.pending)

    return await context.answer(question, context.service.solver)


def _require_few(count: int, field: str) -> None:
    if count > (most := limits.SUGGESTED_ITEMS):
        raise LimitError(f"these are {count:,} {field}, and the limit is {most:,}. List some in “{field}”.")
