"""Taking a mapping out of force, wherever it was stated."""

from collections.abc import Sequence

from skillglue.model import InputError, Statement
from skillglue.model.changes import Change, ChangeKind, DecideMapping, Discard, StateMapping
from skillglue.model.reviews import ReviewRow
from skillglue.model.source import CHANGES
from skillglue.store.snapshot import Snapshot


def withdraw(snapshot: Snapshot, statements: Sequence[Statement]) -> list[Change]:
    """The changes that withdraw one claim, given each statement of it.

    The store's own are discarded. A file cannot be edited from here, so what it states is denied.
    """
    if not statements:
        return []
    claim = _claim(statements[0])
    if any(statement.location.file != CHANGES for statement in statements):
        if statements[0].negated:
            raise InputError("a file denies this. Correct the file, and upload it again.")
        return [StateMapping(statements[0].subject, statements[0].relation, statements[0].objects, True)]
    stated = [Discard(ChangeKind.MAPPING, key) for key, m in snapshot.mappings.items() if _claim(m) == claim]
    accepted = [
        Discard(ChangeKind.DECISION, key)
        for key, made in snapshot.decisions.items()
        if isinstance(made, DecideMapping) and made.accepted
        if claim in map(_claim, ReviewRow(made.source, made.relation, made.targets).statements())
    ]
    return [*stated, *accepted]


def _claim(said: Statement | StateMapping) -> tuple[object, ...]:
    return said.subject, said.relation, frozenset(said.objects), said.negated
