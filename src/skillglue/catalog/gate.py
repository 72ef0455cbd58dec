"""Refusing questions that would pass only because something was not read."""

from skillglue.index.index import Index
from skillglue.model import InputError


def require_objects(index: Index) -> None:
    """A check of nothing would pass, and so hide a misnamed or missing course."""
    if not index.objects:
        raise InputError(
            "no learning objects were loaded. Add a table with the columns id, requires and teaches; "
            "`skillglue info` says what each file was taken for."
        )


def require_requirements(index: Index) -> None:
    """A check would also pass if the requirements stood under a heading that is not read."""
    if any(index.objects.requires):
        return
    for source in index.names.classes.sources:
        for unread in (finding for finding in source.findings if finding.code == "ambiguous-column"):
            message = f"no requirements were read, so there is nothing to check: {unread.message}"
            raise InputError(f'{message} If there are none, add an empty "requires" column.', unread.location)
