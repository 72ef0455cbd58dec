"""What a page says of the write that led to it."""

from typing import NamedTuple

from skillglue.service.history import RevisionSummary, summarise_revision
from skillglue.service.http.context import RequestContext


class Notice(NamedTuple):
    summary: RevisionSummary | None  # None if the write changed nothing


def read_notice(context: RequestContext, done: int | None) -> Notice | None:
    """It comes from the log, so an address cannot put words on a page."""
    if not done:
        return None if done is None else Notice(None)
    summary = summarise_revision(context.service.store, context.snapshot, done)
    return Notice(summary) if summary else None
