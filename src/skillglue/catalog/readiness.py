"""What learners can start: one learner's next objects, and a problem function over many learners."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, islice, product
from math import prod
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.courses.corequisites import Helpers, Ties
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.spaces import ProblemFunction, SkillMultiMap

States = Mapping[str, Iterable[str]] | Iterable[Iterable[str]]

BY_TERM_END = " by the term's end"  # ends the name of a skill that stands for a co-requisite

_MOST_ALTERNATIVES = 256


class Readiness:
    """A learner can start an object if it passes a check as part of their next term.

    So each co-requisite is known, or is taught by objects that the learner can start as well.
    """

    def __init__(self, index: Index, knows: Iterable[int] = ()) -> None:
        self._index = index
        self.known = Closure(index.rules, knows)

    def learn(self, classes: Iterable[int]) -> None:
        self.known.learn(classes)
        vars(self).pop("_next_term", None)

    def ready(self, among: BitMap, short: int = 0) -> BitMap:
        """Those of the objects that have at most `short` requirements unmet, and are in use."""
        found = self._index.ready(self.known, among, short)
        if corequisites := self._index.objects.corequisites:
            found -= BitMap([at for at in found & BitMap(corequisites) if len(self.unmet(at)) > short])
        return found

    def new_in(self, position: int) -> list[int]:
        """What an object teaches and the learner lacks. Its completion is not, or it would always be new."""
        taught = self._index.objects.teaches[position]
        return [number for number in taught if number not in self.known and number not in self._completions]

    def unmet(self, position: int) -> list[Choice]:
        along = (choice for choice in self.alongside(position) if not self.can_meet(choice))
        return list(dict.fromkeys(chain(self._index.unmet(position, self.known), along)))

    def alongside(self, position: int) -> list[Choice]:
        """The object's co-requisites that the learner does not know yet."""
        needs, classes = self._index.objects.corequisites.get(position, ()), self.known.reasons.keys()
        return [choice for choice, _ in needs if classes.isdisjoint(choice)]

    def can_meet(self, choice: Choice) -> bool:
        """Whether the next term can cover a choice."""
        return self._helpers.meet(choice, self._next_term, self.known)

    @cached_property
    def _completions(self) -> set[int]:
        return self._index.objects.completions()

    @cached_property
    def _helpers(self) -> Helpers:
        return Helpers(self._index.rules, self._index.objects.teaches, self._index.teachers.any_of)

    @cached_property
    def _next_term(self) -> BitMap:
        """All that the learner could take side by side."""
        ties = Ties(self._helpers, self._index.objects.corequisites, self.known)
        return ties.largest_step(self._index.ready(self.known, self._index.everything))


def problem_function(index: Index, states: States) -> ProblemFunction:
    """Skills are class ids, each state is a learner's closure, and an object's alternatives are the ways
    to pick one class from each of its choices. Where there would be too many, a choice is a skill, "a or b".
    So is a co-requisite, "a by the term's end", which a learner has if their next term can cover it.
    """
    ids, objects = index.names.ids, index.objects
    choice_skills: dict[Choice, str] = {}
    term_skills: dict[Choice, str] = {}

    def name_of(choice: Choice) -> str:
        return " or ".join(ids[number] for number in choice)

    def alternatives(position: int) -> list[Iterable[str]]:
        if position in objects.withdrawn:
            return []
        requires, needs = objects.requires[position], objects.corequisites.get(position, ())
        along = [term_skills.setdefault(choice, name_of(choice) + BY_TERM_END) for choice, _ in needs]
        if prod(map(len, requires)) <= _MOST_ALTERNATIVES:
            return [[ids[number] for number in picked] + along for picked in product(*requires)]
        return [[choice_skills.setdefault(choice, name_of(choice)) for choice in requires] + along]

    mapping = {name: alternatives(at) for name, at in objects.position.items()}
    if isinstance(states, set | frozenset):
        states = sorted(states, key=lambda state: (len(state), sorted(state)))
    rows = []
    for state in states.values() if isinstance(states, Mapping) else states:
        learner = Readiness(index, index.names.numbers(state))
        known = learner.known.reasons.keys()
        met = [skill for choice, skill in choice_skills.items() if not known.isdisjoint(choice)]
        met += [skill for choice, skill in term_skills.items() if learner.can_meet(choice)]
        rows.append({*map(ids.__getitem__, known), *met})
    skills = sorted(set().union(*rows, *chain.from_iterable(mapping.values())))
    learners = list(states) if isinstance(states, Mapping) else None
    return ProblemFunction(SkillMultiMap(list(mapping), skills, mapping), rows, competence_ids=learners)


class Offer(NamedTuple):
    id: str
    new: tuple[str, ...]  # the classes that it teaches and the learner lacks


def next_objects(index: Index, knows: Iterable[int], limit: int) -> list[Offer]:
    """In the default sequence."""
    records, ids, learner = index.objects.records, index.names.ids, Readiness(index, knows)
    offers = (
        Offer(records[at].id, tuple(ids[number] for number in learner.new_in(at)))
        for at in learner.ready(index.everything)
    )
    return list(islice((each for each in offers if each.new), max(0, limit)))
