"""What stands above a class in its own taxonomy."""

from skillglue.index.index import Index
from skillglue.model import Relation


def own_parents(index: Index, number: int) -> list[int]:
    """A class's parents in its own taxonomy, by the statements in force and in their order."""
    rules, ids, home = index.rules, index.names.ids, index.names.classes.home
    taxonomy = home.get(ids[number])
    return [
        parent
        for parent in (rules.up.get(number, ()) if taxonomy is not None else ())
        if home.get(ids[parent]) == taxonomy
        and rules.statement_of(parent, number).relation is Relation.SUBCLASS
    ]
