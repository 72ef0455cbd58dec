"""Choosing which teachers of a strict co-requisite share a term with the object that needs it.

A teacher that is kept for that term is not there for earlier ones, so in general the choice is NP-hard.
"""

from bisect import bisect
from collections.abc import Collection, Container, Mapping, Sequence
from math import inf
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.courses.arrangement import Arrangement, Syllabus, join_overlapping
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.knowledge.closures import unite
from skillglue.model import Timing
from skillglue.model.cancellation import stop_if_cancelled

# The tries for one set of items that wait for each other: a few, and more the smaller it is.
_TRIES = 8
_ITEMS_TRIED = 40_000
_TEACHERS_COMPARED = 16  # for each item that needs one


class Partners(NamedTuple):
    sets: list[BitMap]  # of items that must share a step. If any order works, one works with these
    undecided: list[int]  # the items for which the search reached its limit, and chose nothing


def choose_partners(
    syllabus: Syllabus, items: Sequence[int], entry: Closure, before: Collection[int]
) -> Partners:
    """Of the classes that are known `before` these items, only the `entry` meets strict co-requisites."""
    helpers = syllabus.helpers
    needs = {
        item: choices
        for item, stated in syllabus.corequisites.items()
        if (
            choices := [
                choice
                for choice, timing in stated
                if timing is Timing.IN_TERM and not helpers.meet(choice, BitMap((item,)), entry)
            ]
        )
    }
    candidates = (helpers.of(c) | BitMap((item,)) for item, choices in needs.items() for c in choices)
    if all(len(helpers.of(choice)) < 2 for choices in needs.values() for choice in choices):
        return Partners(list(candidates), [])
    # No choice bears on another set of items than its own, once all that the set may wait for is known.
    partners, known = Partners([], []), Closure(syllabus.rules, before)
    for members, _ in list(syllabus.waiting_order(items, known, join_overlapping(candidates))):
        if own := [(item, choice) for item in members for choice in needs.get(item, ())]:
            if (chosen := _PartnerSearch(syllabus, members, own, entry, known).run()) is None:
                partners.undecided.extend(members)
            else:
                partners.sets.extend(chosen)
        known.learn(number for item in members for number in syllabus.teaches[item])
    return partners


class _PartnerSearch:
    """Depth first. Each node ties some teachers to their needers, and arranges the items with only those.

    If that fails, so does every choice below the node. If not, the remaining partners are guessed from it.
    """

    def __init__(
        self,
        syllabus: Syllabus,
        items: Sequence[int],
        needs: Sequence[tuple[int, Choice]],
        entry: Container[int],
        known: Closure,
    ) -> None:
        self._syllabus = syllabus
        self._helpers = syllabus.helpers
        self._items = items
        self._needs = needs
        self._entry = entry
        self._known = known

    def run(self) -> list[BitMap] | None:
        """Partners that work or, if none do, the first guess. None if the limit is reached first."""
        helpers = self._helpers
        sole = [helpers.of(c) | BitMap((item,)) for item, c in self._needs if len(helpers.of(c)) == 1]
        pending, first_guess = [list[BitMap]()], None
        for _ in range(_TRIES + _ITEMS_TRIED // len(self._items)):
            stop_if_cancelled()
            ties = pending.pop()
            loose = self._arrange([*sole, *ties])
            step_of = {item: step for step in map(BitMap, loose.steps) for item in step}
            guess = self._guess(step_of, self._ready_after(loose.steps))
            first_guess = first_guess or guess
            if loose.is_complete:
                if (trial := self._arrange(guess)).is_complete:
                    return guess
                # One more teacher must join the step of each of these. A root cause fails soonest.
                unmet = [(i, c) for i, c in self._needs if not helpers.meet(c, step_of[i], self._entry)]
                stuck = set(next(trial.deadlocks(), ()))
                item, choice = next((need for need in unmet if need[0] in stuck), unmet[0])
                others = self._distinct(helpers.of(choice) - step_of[item], unite([*sole, *ties]))
                pending += ([*ties, BitMap((item, other))] for other in others)
            if not pending:
                return first_guess
        return None

    def _arrange(self, partners: Sequence[BitMap]) -> Arrangement:
        return Arrangement(self._syllabus, self._items, self._known.fork(len(self._items)), partners)

    def _distinct(self, teachers: BitMap, tied: BitMap) -> list[int]:
        """Of teachers that have the same tags and no ties, one stands for all."""
        syllabus = self._syllabus
        tags = (syllabus.requires, syllabus.teaches)
        by_tags = {
            (*(tuple(own[item]) for own in tags), tuple(syllabus.corequisites.get(item, ()))): item
            for item in teachers - tied
        }
        return [*(teachers & tied), *by_tags.values()]

    def _ready_after(self, steps: Sequence[Sequence[int]]) -> dict[int, float]:
        """By item, how many of these steps it takes to meet its prerequisites."""
        syllabus, known = self._syllabus, self._known.fork(len(steps))
        when = {
            number: count
            for count, step in enumerate(steps, 1)
            for number in known.learn(n for item in step for n in syllabus.teaches[item])
        }

        def met_after(choice: Choice) -> float:
            return min(0 if number in self._known else when.get(number, inf) for number in choice)

        return {item: max(map(met_after, syllabus.requires[item]), default=0) for item in self._items}

    def _guess(self, step_of: Mapping[int, BitMap], time: Mapping[int, float]) -> list[BitMap]:
        """Enough partners for each need. Those with the fewest teachers choose first.

        An item keeps to its step or its other partners where they will do. Otherwise it takes the free
        teacher that was ready last before it, which is the least likely to be needed sooner or to need it.
        """
        helpers, entry = self._helpers, self._entry
        needers: dict[Choice, list[int]] = {}
        for item, choice in sorted(self._needs, key=lambda need: time[need[0]]):
            needers.setdefault(choice, []).append(item)
        guess, claimed = [], BitMap()
        beside: dict[int, BitMap] = {}
        for choice in sorted(needers, key=lambda choice: len(helpers.of(choice))):
            some = (helpers.covering(choice) - claimed)[: _TEACHERS_COMPARED * len(needers[choice])]
            free = sorted(some, key=time.__getitem__)
            for item in needers[choice]:
                near = (step_of.get(item), beside.get(item))
                chosen = next(filter(None, (helpers.enough(choice, n, entry) for n in near if n)), None)
                if not chosen and free:
                    latest = max(0, bisect(free, time[item], key=time.__getitem__) - 1)
                    chosen = BitMap((free.pop(latest),))
                chosen = (chosen or helpers.enough(choice, helpers.of(choice), entry)) | BitMap((item,))
                guess.append(chosen)
                claimed |= chosen
                beside.update(dict.fromkeys(chosen, chosen))
        return guess
