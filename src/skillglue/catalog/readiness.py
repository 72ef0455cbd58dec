"""What learners can start: one learner's next objects, and a problem function over many learners."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice, product
from math import prod
from typing import NamedTuple

from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.spaces import ProblemFunction, SkillMultiMap

States = Mapping[str, Iterable[str]] | Iterable[Iterable[str]]

_MOST_ALTERNATIVES = 256


def problem_function(index: Index, states: States) -> ProblemFunction:
    """Skills are class ids, each state is a learner's closure, and an object's alternatives are the ways
    to pick one class from each of its choices. Where there would be too many, a choice is a skill, "a or b".
    """
    ids, objects = index.names.ids, index.objects
    choice_skills: dict[Choice, str] = {}

    def alternatives(requires: tuple[Choice, ...]) -> list[Iterable[str]]:
        if prod(map(len, requires)) <= _MOST_ALTERNATIVES:
            return [[ids[number] for number in picked] for picked in product(*requires)]
        return [[choice_skills.setdefault(c, " or ".join(ids[number] for number in c)) for c in requires]]

    mapping = {name: alternatives(objects.requires[at]) for name, at in objects.position.items()}
    if isinstance(states, set | frozenset):
        states = sorted(states, key=lambda state: (len(state), sorted(state)))
    rows = []
    for state in states.values() if isinstance(states, Mapping) else states:
        known = Closure(index.rules, index.names.numbers(state)).reasons.keys()
        met = [skill for choice, skill in choice_skills.items() if not known.isdisjoint(choice)]
        rows.append({*map(ids.__getitem__, known), *met})
    skills = sorted(set().union(*rows, *chain.from_iterable(mapping.values())))
    learners = list(states) if isinstance(states, Mapping) else None
    return ProblemFunction(SkillMultiMap(list(mapping), skills, mapping), rows, competence_ids=learners)


class Offer(NamedTuple):
    id: str
    new: tuple[str, ...]  # the classes that it teaches and the learner lacks


def next_objects(index: Index, knows: Iterable[int], limit: int) -> list[Offer]:
    """In the default sequence. Completing an object is nothing new, or it would be offered for ever."""
    objects, ids = index.objects, index.names.ids
    known, completions = Closure(index.rules, knows), objects.completions()

    def offer(position: int) -> Offer:
        new = (ids[n] for n in objects.teaches[position] if n not in known and n not in completions)
        return Offer(objects.records[position].id, tuple(new))

    offers = map(offer, index.ready(known, index.everything))
    return list(islice((each for each in offers if each.new), max(0, limit)))
