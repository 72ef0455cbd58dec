"""What the routes that change the catalog share."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Path

from skillglue.model import Finding
from skillglue.model.values import to_json
from skillglue.service.api import shapes
from skillglue.service.http.context import RequestContext
from skillglue.store import Receipt

InPath = Annotated[str, Path(min_length=1)]


def write_json(context: RequestContext, receipt: Receipt, findings: Sequence[Finding]) -> shapes.WriteJson:
    """What a write did. From here on, the request sees the revision that it made."""
    context.snapshot = receipt.snapshot
    return {
        "revision": receipt.snapshot.revision,
        "added": list(receipt.added),
        "replaced": list(receipt.replaced),
        "unchanged": list(receipt.unchanged),
        "removed": list(receipt.removed),
        "findings": to_json(findings),
    }
