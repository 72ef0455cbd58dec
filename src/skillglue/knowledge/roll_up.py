"""Reading a taxonomy as exhaustive: a parent is the sum of its children."""

from collections.abc import Collection, Iterator, Sequence

from skillglue.knowledge.walks import reach
from skillglue.model import Location, Relation, Statement

ROLLED_UP = "rolled up"  # stands in a location, where a sheet's name would


def rolled_up(hierarchy: Sequence[Statement], parents: Collection[str]) -> Iterator[Statement]:
    """A split for each of these classes that has two or more children."""
    children: dict[str, dict[str, Statement]] = {}
    above: dict[str, set[str]] = {}
    for statement in hierarchy:
        above.setdefault(statement.subject, set()).add(statement.objects[0])
        if statement.objects[0] in parents:
            children.setdefault(statement.objects[0], {})[statement.subject] = statement
    for parent, stated in children.items():
        # Files also link a class straight to its grandparent. That must not make an only child the whole.
        nested = {
            child
            for child in stated
            if len(above[child]) > 1
            and any(other != child and other in stated for other in reach(above, above[child] - {parent}))
        }
        if len(stated) - len(nested) > 1:
            file = next(iter(stated.values())).location.file
            yield Statement(parent, Relation.SAME, tuple(stated), Location(file, within=ROLLED_UP))
