"""What is written for another system, and what that leaves behind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from skillglue.model.statements import Class, Label, Relation, Statement, Taxonomy


@dataclass(frozen=True, slots=True)
class Loss:
    """One kind of thing that a written file lacks. Codes are stable, and listed in the docs on writing."""

    code: str
    message: str
    items: tuple[str, ...] = ()  # each thing that it concerns: an id, or a statement in words
    changes_verdicts: bool = False


@dataclass(frozen=True, slots=True)
class OutgoingFramework:
    """Classes and the statements in force about them, as a writer takes them."""

    taxonomies: Sequence[Taxonomy]  # their ids are IRIs
    classes: Mapping[str, Class]  # those that the taxonomies define, in file order
    outside: Mapping[str, Class]  # the other ends of statements
    statements: Sequence[Statement]
    iris: Mapping[str, str]  # of every class, defined or outside
    aliases: Mapping[str, Sequence[str]]  # further ids, such as a CASE item's uri
    codes: Mapping[str, Sequence[str]]  # a class may have several
    descriptions: Mapping[str, Sequence[Label]]  # in every language
    prefixes: Mapping[str, str]

    def describe(self, name: str) -> Class:
        return self.classes.get(name) or self.outside[name]


def without_unions(statements: Sequence[Statement]) -> list[Statement]:
    """What follows for pairs of classes. A split's whole still covers each part, and nothing else remains."""
    links = {(s.subject, s.objects) for s in statements if s.relation is Relation.SUBCLASS}
    pairs = []
    for statement in statements:
        whole = (statement.subject,)
        if len(statement.objects) == 1:
            pairs.append(statement)
        elif statement.is_split and not statement.negated:
            pairs += (
                statement._replace(subject=part, relation=Relation.BROAD, objects=whole, id="")
                for part in statement.objects
                if (part, whole) not in links
            )
    return pairs
