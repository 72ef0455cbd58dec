"""Moving as few courses as possible between terms, as a mixed-integer program."""

from collections.abc import Iterable, Iterator, Sequence
from math import fsum
from typing import Any

import highspy
from pyroaring import BitMap

from skillglue.catalog.courses.corequisites import Helpers
from skillglue.catalog.planning.deadline import Deadline
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.model import InputError, Timing
from skillglue.model.text import quoted

_Need = tuple[int, Choice, Timing]  # an item, and one of its requirements
_Cut = tuple[int, Timing, frozenset[int]]  # an item, and items of which one must come in time for it
_TOLERANCE = 1e-9


class TermProgram:
    """Items are places in `positions`, and terms count from 0.

    The program knows nothing of classes. Each solution is checked with the closure, and each requirement
    that it leaves unmet becomes a constraint: one of the objects that could help must come in time.
    """

    def __init__(self, index: Index, positions: Sequence[int], knows: Sequence[int], limit: float) -> None:
        objects = index.objects
        self._records = [objects.records[position] for position in positions]
        self._credits = [record.schedule.credits or 0.0 for record in self._records]
        self._limit = limit
        self._entry = Closure(index.rules, knows)
        self._helpers = Helpers(index.rules, [objects.teaches[position] for position in positions])
        self._needs = [
            (item, *need) for item, at in enumerate(positions) for need in objects.requirements(at)
        ]
        self._cuts = {self._cut(*need, ()) for need in self._unmet([None] * len(positions))}

    def solve(
        self, stated: Sequence[int | None], terms: int, steps: Iterable[Sequence[int]], deadline: Deadline
    ) -> tuple[list[int], bool]:
        """Each item's term, and whether it is proven that nothing is better.

        Fewer added terms come first, then fewer moves, then shorter ones. `stated` is None for an inserted
        item. `steps` is an order that works, which is the answer if time runs out.
        """
        for count in range(terms, max(terms, len(stated)) + 1):
            placed, has_ended = self._place(stated, count, deadline)
            if placed is not None:
                return placed, has_ended
            if not has_ended:
                break
        return self._packed(steps), False

    def _place(
        self, stated: Sequence[int | None], count: int, deadline: Deadline
    ) -> tuple[list[int] | None, bool]:
        """The best placing in so many terms with no gap, if any, and whether the search ended."""
        while True:
            placed, has_ended = self._run(stated, count, deadline)
            if placed is None or not (unmet := list(self._unmet(placed))):
                return placed, has_ended
            self._cuts.update(self._cut(*need, self._in_time(placed, need)) for need in unmet)

    def _in_time(self, placed: Sequence[int | None], need: _Need) -> BitMap:
        item, choice, timing = need
        if (own := placed[item]) is None:
            return BitMap()
        terms = _terms_in_time(own, timing)
        return BitMap([helper for helper in self._helpers.of(choice) if placed[helper] in terms])

    def _unmet(self, placed: Sequence[int | None]) -> Iterator[_Need]:
        return (need for need in self._needs if not self._is_met(placed, need))

    def _is_met(self, placed: Sequence[int | None], need: _Need) -> bool:
        return self._helpers.meet(need[1], self._in_time(placed, need), self._entry)

    def _cut(self, item: int, choice: Choice, timing: Timing, too_few: Iterable[int]) -> _Cut:
        """Add to items that do not cover the choice until any further one would. One of those is needed."""
        useless, needed = BitMap(too_few), []
        for helper in self._helpers.of(choice) - useless:
            if self._helpers.meet(choice, useless | BitMap((helper,)), self._entry):
                needed.append(helper)
            else:
                useless.add(helper)
        return item, timing, frozenset(needed)

    def _run(
        self, stated: Sequence[int | None], count: int, deadline: Deadline
    ) -> tuple[list[int] | None, bool]:
        """The best placing in so many terms, if one was found, and whether the search ended."""
        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.silent()
        terms, step = range(count), 1 / (len(stated) * count + 1)  # all distances add up to less than a move
        costs = (
            [0 if own in (None, term) else 1 + step * abs(term - (own or 0)) for term in terms]
            for own in stated
        )
        taken = [[highs.addBinary(obj=cost) for cost in row] for row in costs]
        for row in taken:
            highs.addConstr(highs.qsum(row) == 1)
        for term in terms if any(self._credits) else ():
            load = highs.qsum(credits * row[term] for credits, row in zip(self._credits, taken, strict=True))
            highs.addConstr(load <= self._limit + _TOLERANCE)
        for item, timing, helpers in sorted(self._cuts, key=lambda cut: (*cut[:2], sorted(cut[2]))):
            for term in terms if deadline.left else ():
                # Summed over the earlier terms too, the constraint says the same but bounds more tightly.
                own = taken[item][term if timing is Timing.IN_TERM else 0 : term + 1]
                helping = [taken[helper][when] for helper in helpers for when in _terms_in_time(term, timing)]
                highs.addConstr(highs.qsum(own) - highs.qsum(helping) <= 0)
        if not deadline.left:
            return None, False
        for name, value in {"mip_rel_gap": 0.0, "time_limit": deadline.left}.items():
            highs.setOptionValue(name, value)
        highs.run()
        status, solution = highs.getModelStatus(), highs.getSolution()
        has_ended = status in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
        if status == highspy.HighsModelStatus.kInfeasible or not solution.value_valid:
            return None, has_ended
        values = solution.col_value
        return [max(terms, key=lambda term: values[row[term].index]) for row in taken], has_ended

    def _packed(self, steps: Iterable[Sequence[int]]) -> list[int]:
        """Each step in the first term that has room, and that comes after all that the step builds on."""
        placed: list[int | None] = [None] * len(self._records)
        loads: list[float] = []
        needs: dict[int, list[_Need]] = {}
        for need in self._needs:
            needs.setdefault(need[0], []).append(need)
        for step in steps:
            credits = fsum(self._credits[item] for item in step)
            if credits > self._limit + _TOLERANCE:
                raise self._too_heavy(step, credits)
            for term, load in enumerate([*loads, 0.0]):
                for item in step:
                    placed[item] = term
                met = (self._is_met(placed, need) for item in step for need in needs.get(item, ()))
                if load + credits <= self._limit + _TOLERANCE and all(met):
                    break
            loads[term : term + 1] = [load + credits]
        return [term or 0 for term in placed]

    def _too_heavy(self, step: Sequence[int], credits: float) -> InputError:
        names = quoted([self._records[item].id for item in step])
        message = f"{names} must be in one term, whose {credits:g} credits are over the limit"
        return InputError(f"{message} of {self._limit:g}. Raise it.", self._records[step[0]].location)


def _terms_in_time(term: int, timing: Timing) -> range:
    return range(term if timing is Timing.IN_TERM else 0, term if timing is Timing.BEFORE else term + 1)
