"""What a plan aims at: classes, or objects to complete."""

from collections.abc import Iterable, Mapping

from skillglue.index.index import Index
from skillglue.model import COMPLETED, Location, ObjectRecord, Tag, UnknownNameError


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


def with_completions(index: Index, positions: Iterable[int]) -> tuple[Index, list[int]]:
    """An index in which each of these objects teaches a class of its own, and those classes."""
    tags = [Tag(COMPLETED + index.objects.records[position].id) for position in positions]
    # Such a class exists once something requires it.
    requirer = ObjectRecord(COMPLETED, "", tuple((tag,) for tag in tags), (), None, Location("the goals"))
    index = index.changed([requirer], ())
    return index.changed([], [requirer.id]), [index.names.number[tag.name] for tag in tags]
