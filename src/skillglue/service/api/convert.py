"""The catalog in the forms that other systems read."""

from typing import Annotated, Literal

from fastapi import Response
from pydantic import Field

from skillglue.catalog.convert.forms import MEDIA_TYPES, NAMES
from skillglue.render.json.convert import ConversionJson, conversion_json
from skillglue.service.api.bodies import Body, Name, Names
from skillglue.service.api.downloads import file_of
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context
from skillglue.service.http.routing import api_router

router = api_router(Access.CATALOG, "Converting")


class ConvertBody(Body):
    to: Annotated[Name, Field(json_schema_extra={"enum": [*NAMES]})]
    taxonomy: Name | None = Field(default=None, description="Its id, title or file. Default: all.")
    only: Literal["framework", "objects"] | None = Field(default=None, description="What a table holds.")
    extension: Name | None = Field(default=None, description="Chooses the syntax, as in “.xlsx”.")
    also_in: Name | None = Field(
        default=None, description="Tag objects with what they cover in this taxonomy."
    )
    objects: Names | None = Field(default=None, description="The objects to write. Default: all.")


@router.post("/convert", response_model=ConversionJson)
async def convert(context: Context, body: ConvertBody) -> Response:
    """What the file in this form would lack."""
    catalog = context.catalog
    return await context.answer(
        lambda: conversion_json(catalog, catalog.convert(**body.model_dump())), context.service.solver
    )


@router.post("/convert/download", **file_of(*MEDIA_TYPES.values()))
async def download_conversion(context: Context, body: ConvertBody) -> Response:
    """The file. Its header `Skillglue-Losses` has the codes of what it lacks."""
    catalog = context.catalog
    file = await context.ask(lambda: catalog.convert(**body.model_dump()), context.service.solver)
    headers = {
        "Content-Disposition": f'attachment; filename="{file.file_name}"',
        "Skillglue-Losses": ", ".join(loss.code for loss in file.losses),
    }
    return Response(file.data, 200, headers, file.media_type)
