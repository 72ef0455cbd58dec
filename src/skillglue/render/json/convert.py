"""A conversion's report."""

from typing import Annotated, Any

from typing_extensions import TypedDict

from skillglue.catalog import Catalog
from skillglue.catalog.convert import Conversion
from skillglue.model.conversions import Loss
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import FindingJson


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
    return {
        "form": conversion.form,
        "holds": conversion.holds,
        "extension": conversion.extension,
        "media_type": conversion.media_type,
        "bytes": len(conversion.data),
        "changes_verdicts": conversion.changes_verdicts,
        "losses": [to_json(loss) for loss in conversion.losses],
        "findings": [
            to_json(f) for f in catalog.findings_about(None if conversion.holds == "objects" else ())
        ],
    }
