"""Putting objects in an order that passes a check, with few moves."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from skillglue.catalog.courses.agenda import Agenda
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Split, Timeline

# These keep each decision cheap. They bear on how few the moves are, never on whether the order passes.
_WAITING_SEARCHED = 16
_SPARED_COUNTED = 32


def longest_kept(order: Sequence[int]) -> set[int]:
    """A longest rising subsequence, by patience sorting."""
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for item in order:
        length = bisect_left(tails, item)
        before[item] = tails[length - 1] if length else None
        tails[length : length + 1] = (item,)
    kept, last = set(), tails[-1] if tails else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


class Ordering:
    """Items 0 to `bridges` - 1 are inserted objects, which go anywhere. The rest are the given sequence."""

    def __init__(self, index: Index, positions: Sequence[int], bridges: int, knows: Sequence[int]) -> None:
        self._rules = index.rules
        self._requires = [index.objects.requires[position] for position in positions]
        self._teaches = [index.objects.teaches[position] for position in positions]
        self._items = range(len(positions))
        self._bridges = bridges
        self._knows = knows

    def best(self) -> list[int]:
        """The fewest moves of three orders: always push back, decide each time, always pull forward."""
        order = self._arranged(self._items, lambda item, agenda: ())
        if self._moves(order):
            supports = self._supports(order)
            others = (
                self._arranged(self._items, pulled) for pulled in (_Race(supports).pulled, _all(supports))
            )
            order = min(*others, order, key=self._moves)
        if not self._bridges:
            return order
        # Each bridge goes just before the first object that needs it.
        bridges_last = sorted(order, key=lambda item: item < self._bridges)
        return self._arranged(bridges_last, _all(self._supports(order)))

    def _moves(self, order: Sequence[int]) -> int:
        given = [item for item in order if item >= self._bridges]
        return len(given) - len(longest_kept(given))

    def _arranged(self, items: Iterable[int], pulled: Callable[[int, Agenda], Iterable[int]]) -> list[int]:
        """Take items in turn. One that cannot start has others pulled before it, or else waits."""
        agenda = Agenda(Closure(self._rules, self._knows), self._requires, self._teaches)
        for item in items:
            if item not in agenda.offered and not all(map(agenda.is_met, self._requires[item])):
                for earlier in sorted(pulled(item, agenda)):
                    agenda.offer(earlier)
            agenda.offer(item)
        return agenda.taken

    def _supports(self, order: Sequence[int]) -> dict[int, list[int]]:
        """For each item of a passing order, the items that first cover its requirements."""
        timeline = Timeline(self._rules, [self._knows, *(self._teaches[item] for item in order)])
        when = timeline.when
        sources: dict[int, Iterable[int]] = {}
        for number, reason in timeline.closure.reasons.items():
            if reason is None:
                sources[number] = (order[when[number] - 1],) if when[number] else ()
            elif isinstance(reason, Split):
                sources[number] = {item for part in reason.parts for item in sources[part]}
            else:
                sources[number] = sources[reason]

        def first(choice: Sequence[int]) -> int:
            return choice[0] if len(choice) == 1 else min(choice, key=lambda n: when.get(n, len(order) + 1))

        return {
            item: [s for choice in self._requires[item] for s in sources[first(choice)]] for item in order
        }


def _behind(supports: dict[int, list[int]], item: int, done: Callable[[int], bool]) -> Iterator[int]:
    """All that an item rests on and that is not done, nearest first."""
    pending, seen = [item], {item}
    for later in pending:
        for earlier in supports[later]:
            if earlier not in seen and not done(earlier):
                seen.add(earlier)
                pending.append(earlier)
                yield earlier


def _all(supports: dict[int, list[int]]) -> Callable[[int, Agenda], Iterable[int]]:
    return lambda item, agenda: _behind(supports, item, agenda.has_taken)


class _Race:
    """Counts the teachers to pull against the needers to push, at a cost in step with the smaller number."""

    def __init__(self, supports: dict[int, list[int]]) -> None:
        self._supports = supports
        self._pushed: set[int] = set()
        self._needers: dict[int, list[int]] = {item: [] for item in supports}
        for item in sorted(supports):
            for teacher in supports[item]:
                self._needers[teacher].append(item)

    def pulled(self, item: int, agenda: Agenda) -> Iterable[int]:
        """All that the item rests on, if each of its teachers, and all together, are worth pulling."""
        if item in self._pushed:
            return ()
        teachers: set[int] = set()
        spared = {item}
        for teacher in self._awaited(item, agenda):
            if teacher not in teachers:
                pull, push = self._sides(teacher, item, agenda)
                if len(pull) > len(push) + 1:
                    self._pushed.update(push)
                    return ()
                teachers.update(pull)
                spared.update(push)
        return teachers if len(teachers) <= len(spared) else ()

    def _awaited(self, item: int, agenda: Agenda) -> list[int]:
        """The item's teachers that are still to come, and those of the nearest that are waiting too."""
        waiting = [item]
        coming: list[int] = []
        for later in islice(waiting, _WAITING_SEARCHED):
            for teacher in self._supports[later]:
                if not agenda.has_taken(teacher):
                    (waiting if teacher in agenda.offered else coming).append(teacher)
        return coming

    def _sides(self, teacher: int, item: int, agenda: Agenda) -> tuple[list[int], list[int]]:
        """What pulling the teacher moves, and what else it spares. The longer list is cut short."""
        behind = _behind(self._supports, teacher, agenda.offered.__contains__)
        early = self._too_early(teacher, item, agenda)
        pull, push = [teacher], []
        for needer in early:
            push.append(needer)
            pull += islice(behind, 1)
            if len(push) > len(pull) + _SPARED_COUNTED:
                return pull, push
        return [*pull, *islice(behind, 1)], push

    def _too_early(self, teacher: int, item: int, agenda: Agenda) -> Iterator[int]:
        """The others that rest on the teacher or the item, and stand between them."""
        pending, seen = [item, teacher], {item}
        for current in pending:
            needers = self._needers[current]
            for at in range(bisect_left(needers, item), bisect_left(needers, teacher)):
                needer = needers[at]
                if needer not in seen and needer not in self._pushed and needer not in agenda.offered:
                    seen.add(needer)
                    pending.append(needer)
                    yield needer
