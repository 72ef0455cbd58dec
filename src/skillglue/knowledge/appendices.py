"""coveredKnowledge and sufficientKnowledge, from Appendices A and B of the OntoGlue paper:
"Comparison of knowledge during the assembly process of learning objects".
"""

from collections.abc import Iterable, Sequence

from skillglue.knowledge.rules import Rules
from skillglue.knowledge.walks import reach
from skillglue.model import LimitError, Relation

_Classes = frozenset[int]
_Mapping = tuple[str, bool]  # a file, and whether it is read in the direction stated


class Appendices:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._parents: dict[int, list[int]] = {}
        self._images: dict[int, dict[_Mapping, list[_Classes]]] = {}
        for statement in rules.statements:
            subject = rules.number[statement.subject]
            objects = [rules.number[other] for other in statement.objects]
            if statement.relation is not Relation.SAME and len(objects) == 1:
                self._parents.setdefault(subject, []).extend(objects)
                continue
            self._map(subject, (statement.location.file, True), objects)
            if len(objects) == 1:
                self._map(objects[0], (statement.location.file, False), [subject])

    def _map(self, number: int, mapping: _Mapping, image: Iterable[int]) -> None:
        self._images.setdefault(number, {}).setdefault(mapping, []).append(frozenset(image))

    def covered_knowledge(self, number: int) -> Iterable[int]:
        """Appendix A. Its recursion alternates subclasses and images, which comes to a walk down."""
        return reach(self._rules.down, (number,))

    def sufficient_knowledge(self, number: int, max_states: int) -> set[_Classes]:
        """Appendix B. A set's superclasses replace each member with itself or one of its ancestors."""
        found: set[_Classes] = set()
        reached = [frozenset((number,))]
        for members in reached:
            if members in found:
                continue
            raised = [[frozenset((one,)) for one in reach(self._parents, (member,))] for member in members]
            new = _unions(raised, max_states) - found
            found |= new
            _refuse_above(len(found), max_states)
            images: set[_Classes] = set()
            for classes in new:
                images.update(self._mapped(classes, max_states))
                _refuse_above(len(images), max_states)
            reached += images - found
        return found

    def _mapped(self, classes: _Classes, max_states: int) -> Iterable[_Classes]:
        """The images of a set under each mapping that is defined on all its members."""
        for mapping in self._images.get(next(iter(classes)), ()):
            if all(mapping in self._images.get(member, ()) for member in classes):
                yield from _unions([self._images[member][mapping] for member in classes], max_states)


def _unions(choices: Sequence[Sequence[_Classes]], max_states: int) -> set[_Classes]:
    """Every union of one option from each choice."""
    unions: set[_Classes] = {frozenset()}
    for options in sorted(choices, key=len):
        grown: set[_Classes] = set()
        for option in options:
            grown.update([union | option for union in unions])
            _refuse_above(len(grown), max_states)
        unions = grown
    return unions


def _refuse_above(count: int, max_states: int) -> None:
    if count > max_states:
        raise LimitError(
            f"there are more than {max_states:,} sufficient sets. Raise max_states to list them."
        )
