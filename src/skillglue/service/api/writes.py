"""What the routes that change the catalog share."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Path

from skillglue.model import Finding
from skillglue.model.values import to_json
from skillglue.service.api import shapes
from skillglue.service.http.access import Visit
from skillglue.store.replica import Outcome

InPath = Annotated[str, Path(min_length=1)]


def written(visit: Visit, outcome: Outcome, findings: Sequence[Finding]) -> shapes.WriteJson:
    """From here on, the visit is at the revision that it made."""
    visit.snapshot = outcome.snapshot
    return {
        "revision": outcome.snapshot.revision,
        "added": list(outcome.added),
        "replaced": list(outcome.replaced),
        "unchanged": list(outcome.unchanged),
        "removed": list(outcome.removed),
        "findings": to_json(findings),
    }
