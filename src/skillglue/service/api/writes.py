"""What the routes that change the catalog share."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Path

from skillglue.model import Finding
from skillglue.model.values import to_json
from skillglue.service.api import shapes
from skillglue.service.http.context import RequestContext
from skillglue.store.replica import Outcome

InPath = Annotated[str, Path(min_length=1)]


def write_json(context: RequestContext, outcome: Outcome, findings: Sequence[Finding]) -> shapes.WriteJson:
    """What a write did. From here on, the request sees the revision that it made."""
    context.snapshot = outcome.snapshot
    return {
        "revision": outcome.snapshot.revision,
        "added": list(outcome.added),
        "replaced": list(outcome.replaced),
        "unchanged": list(outcome.unchanged),
        "removed": list(outcome.removed),
        "findings": to_json(findings),
    }
