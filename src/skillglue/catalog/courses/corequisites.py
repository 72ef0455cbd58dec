"""Which objects can meet a co-requisite by being taken in the same term."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

from pyroaring import BitMap

from skillglue.index.flow import Inheritance
from skillglue.index.postings import Postings
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Cone, Rules, prove
from skillglue.knowledge.closures import unite
from skillglue.model import Timing

MOST_TOGETHER = 16  # objects that are taken together where no term says so

Corequisites = Mapping[int, Sequence[tuple[Choice, Timing]]]  # by item


class Helpers:
    """Objects are items: places in `teaches`, which lists what each of them teaches.

    The bitmaps are shared: only read them. Whatever is passed as `known` must be a closure.
    """

    def __init__(
        self,
        rules: Rules,
        teaches: Sequence[Sequence[int]],
        teachers: Callable[[Iterable[int]], BitMap] | None = None,
    ) -> None:
        """`teachers` gives the items that teach any of some classes, where that is indexed already."""
        self.teaches = teaches
        self._rules = rules
        self._teachers = teachers or Postings(enumerate(teaches)).any_of
        self._helping = Inheritance(rules.helpers, self._teachers)
        self._covering = Inheritance(partial(_parents, rules), self._teachers)
        self._cones: dict[Choice, Cone] = {}

    def cone(self, choice: Choice) -> Cone:
        if choice not in self._cones:
            self._cones[choice] = self._rules.cone(choice)
        return self._cones[choice]

    def of(self, choice: Choice) -> BitMap:
        """The items that teach something that can help to cover the choice."""
        return unite(map(self._helping.of, choice))

    def covering(self, choice: Choice) -> BitMap:
        """The items that each cover the choice without a split."""
        return unite(map(self._covering.of, choice))

    def meet(self, choice: Choice, items: BitMap, known: Container[int]) -> bool:
        """Whether these items cover the choice, together with what is known."""
        return any(number in known for number in choice) or bool(self.enough(choice, items, known))

    def enough(self, choice: Choice, items: BitMap, known: Container[int]) -> BitMap:
        """A few of these items that cover a choice which is not known. None, if all of them do not."""
        if not (items := items & self.of(choice)):
            return items
        if alone := items & self.covering(choice):
            return alone[:1]
        cone, taught = self.cone(choice), chain.from_iterable(map(self.teaches.__getitem__, items))
        closure = Closure(self._rules, chain(filter(known.__contains__, cone.classes), taught), cone)
        if (covered := next(filter(closure.__contains__, choice), None)) is None:
            return BitMap()
        given = map(self._rules.number.__getitem__, prove(closure, covered, self._rules.ids).given)
        return BitMap((items & self._teachers((number,))).min() for number in given if number not in known)


def _parents(rules: Rules, number: int) -> Sequence[int]:
    return rules.up.get(number, ())


class Ties:
    """Which items can share a step, for a learner whose knowledge may grow.

    What is known meets a co-requisite of either kind. An item in `groups` needs all of its group beside it.
    """

    def __init__(
        self, helpers: Helpers, corequisites: Corequisites, known: Closure, groups: Mapping[int, BitMap] = {}
    ) -> None:
        self._helpers = helpers
        self._corequisites = corequisites
        self._known = known
        self._groups = groups
        self.tied = BitMap(chain(corequisites, groups))
        needers = Postings((item, chain(*(c for c, _ in needs))) for item, needs in corequisites.items())
        self._helped = Inheritance(
            lambda number: [other for other in known.rules.helped(number) if other not in known],
            needers.any_of,
        )

    def unmet(self, item: int, step: BitMap) -> list[Choice]:
        """The co-requisites that the item would lack in this step."""
        needs = self._corequisites.get(item, ())
        return [choice for choice, _ in needs if not self._helpers.meet(choice, step, self._known)]

    def fits(self, item: int, step: BitMap) -> bool:
        return (item not in self._groups or self._groups[item] <= step) and not self.unmet(item, step)

    def helped_by(self, classes: Iterable[int]) -> BitMap:
        """The items with a co-requisite that is one of these classes, or an unknown one that they help."""
        return unite(map(self._helped.of, classes))

    def depending_on(self, items: Iterable[int]) -> BitMap:
        """The items for which it may matter whether these are in their step."""
        items = list(items)
        taught = (n for item in items for n in self._helpers.teaches[item] if n not in self._known)
        return unite([self.helped_by(taught), *filter(None, map(self._groups.get, items))])

    def largest_step(self, among: BitMap) -> BitMap:
        """What is left of these items once all that do not fit are dropped. Any two steps add up to one."""
        step, doubted = among.copy(), among & self.tied
        while dropped := BitMap([item for item in doubted if not self.fits(item, step)]):
            step -= dropped
            doubted = step & self.depending_on(dropped)
        return step
