"""What a plan aims at: classes, or objects to complete."""

from collections.abc import Iterable, Mapping

from skillglue.catalog.planning.bundles import with_completions
from skillglue.index.index import Index
from skillglue.model import UnknownNameError


def resolve_goals(index: Index, goals: Iterable[str]) -> tuple[Index, list[int]]:
    """The goals as classes, and an index that has them all. A name that is a class's means the class."""
    if goals is None or isinstance(goals, Mapping):
        return index, list(index.names.numbers(goals))
    numbers = []
    for goal in [goals] if isinstance(goals, str) else goals:
        try:
            numbers.append(index.names.number[goal])
        except UnknownNameError as no_class:
            if index.names.candidates(goal):  # it names several
                raise
            try:
                position = index.objects.find(goal)
            except UnknownNameError:
                raise no_class from None
            index, completion = with_completions(index, [position])
            numbers += completion
    return index, numbers
