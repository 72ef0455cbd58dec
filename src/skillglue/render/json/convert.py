"""A conversion's report."""

from typing import Annotated, Any

from typing_extensions import TypedDict

from skillglue.catalog import Catalog
from skillglue.catalog.convert import Conversion
from skillglue.model.conversions import Loss
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import FindingJson
from skillglue.render.json.shaping import shaped


class ConversionJson(TypedDict):
    form: str
    holds: str
    extension: str
    media_type: str
    bytes: int
    changes_verdicts: bool
    losses: list[Annotated[dict[str, Any], JsonOf(Loss)]]
    findings: list[FindingJson]


def conversion_json(catalog: Catalog, conversion: Conversion) -> ConversionJson:
    findings = catalog.findings_about(None if conversion.holds == "objects" else ())
    return shaped(ConversionJson, conversion, bytes=len(conversion.data), findings=to_json(findings))
