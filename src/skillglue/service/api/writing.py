"""What the routes that change the catalog share."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Path, Query

from skillglue.model import Finding
from skillglue.model.changes import Change
from skillglue.model.values import to_json
from skillglue.render.json.shaping import shaped
from skillglue.service.api import shapes
from skillglue.service.http.context import RequestContext
from skillglue.store import Receipt

InPath = Annotated[str, Path(min_length=1)]
RevisionNumber = Annotated[int | None, Query(ge=0, le=10**15)]
Against = Annotated[
    int | None,
    Query(
        ge=0, le=10**15, description="A revision. If what this touches has changed since, the answer is 409."
    ),
]


def write_json(receipt: Receipt, findings: Sequence[Finding]) -> shapes.WriteJson:
    return shaped(shapes.WriteJson, receipt, revision=receipt.snapshot.revision, findings=to_json(findings))


async def write(context: RequestContext, changes: Sequence[Change], against: int | None) -> shapes.WriteJson:
    """Make the changes. The findings are those that they bring about."""
    old = context.snapshot
    receipt = await context.apply(changes, against)

    def describe() -> shapes.WriteJson:
        known = set(old.findings)
        return write_json(receipt, [each for each in receipt.snapshot.findings if each not in known])

    return await context.service.edits.run(describe)
