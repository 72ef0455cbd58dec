"""Objects that wait for one another, so that no order lets any of them start."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from skillglue.catalog.index import Index
from skillglue.catalog.metadata import quoted
from skillglue.catalog.tagging import Choice
from skillglue.catalog.wording import listing
from skillglue.knowledge import Closure, covers, cycles
from skillglue.model import Finding, Severity

_SHOWN = 4


class _Progress:
    """A learner who takes every object as soon as it can start. What nothing teaches is taken as brought."""

    def __init__(
        self, index: Index, needers: Mapping[Choice, Sequence[int]], untaught: Mapping[Choice, Sequence[int]]
    ) -> None:
        self._index = index
        self.known = Closure(index.rules)
        self._needers = {choice: positions for choice, positions in needers.items() if choice not in untaught}
        self._choices_with: dict[int, list[Choice]] = {}
        for choice in self._needers:
            for number in choice:
                self._choices_with.setdefault(number, []).append(choice)
        requires = index.objects.requires
        self._lacking = list(map(len, requires))
        self._brought: dict[int, set[int]] = {}
        for choice, positions in untaught.items():
            for position in positions:
                self._lacking[position] -= 1
                self._brought.setdefault(position, set()).update(choice if len(choice) == 1 else ())
        self._waived: set[tuple[int, Choice]] = set()
        self.take([position for position, lacking in enumerate(self._lacking) if not lacking])
        # Whoever brings what an object needs also brings all that this covers.
        for position, brought in self._brought.items():
            for choice in self.unmet(position):
                if any(covers(index.rules, brought, number) for number in choice):
                    self._waived.add((position, choice))
            if self.is_stuck(position):
                self._lacking[position] = len(self.unmet(position))
                self.take([] if self._lacking[position] else [position])

    def is_stuck(self, position: int) -> bool:
        return self._lacking[position] > 0

    def unmet(self, position: int) -> list[Choice]:
        choices = self._index.objects.requires[position] if self.is_stuck(position) else ()
        return [c for c in choices if c in self._needers and (position, c) not in self._waived]

    def take(self, positions: Iterable[int]) -> list[int]:
        """Take these, ready or not, and then all that becomes ready. Returns all that was taken."""
        taken, lacking, teaches, waived = (
            list(positions),
            self._lacking,
            self._index.objects.teaches,
            self._waived,
        )
        for position in taken:
            lacking[position] = 0
        for position in taken:
            for number in self.known.learn(teaches[position]):
                for choice in self._choices_with.get(number, ()):
                    for other in self._needers.pop(choice, ()):
                        if not waived or (other, choice) not in waived:
                            lacking[other] -= 1
                            if not lacking[other]:
                                taken.append(other)
        return taken


def deadlocks(
    index: Index, needers: Mapping[Choice, Sequence[int]], untaught: Mapping[Choice, Sequence[int]]
) -> Iterator[Finding]:
    """A circle that ends once an earlier deadlock is mended is only held up by it, and is no deadlock."""
    progress = _Progress(index, needers, untaught)
    stuck = list(filter(progress.is_stuck, index.everything))
    # Components come out after all that they wait for. What is left of one is then looked at afresh.
    pending = _circles(index, progress, stuck)[::-1]
    while pending:
        circle = pending.pop()
        left = list(filter(progress.is_stuck, circle))
        if len(left) < len(circle):
            pending += _circles(index, progress, left)[::-1]
        elif len(circle) == 1:
            progress.take(circle)  # it requires what it teaches, which has its own finding
        else:
            needs = [(position, progress.unmet(position)) for position in circle[:_SHOWN]]
            yield _deadlock(index, circle, needs, sorted(progress.take(circle)[len(circle) :]))


def _circles(index: Index, progress: _Progress, stuck: Sequence[int]) -> list[list[int]]:
    """The groups of these objects that wait for each other. Node n is a class, and ~n an object."""
    rules = index.rules
    teachers: dict[int, list[int]] = {}
    for position in stuck:
        for number in index.objects.teaches[position]:
            teachers.setdefault(number, []).append(~position)
    waits_for = {~at: list(chain.from_iterable(progress.unmet(at))) for at in stuck}
    pending = list(chain.from_iterable(waits_for.values()))
    for number in pending:
        if number not in waits_for:
            parts = (part for split in rules.splits_of.get(number, ()) for part in split.parts)
            helping = [n for n in chain(rules.up.get(number, ()), parts) if n not in progress.known]
            waits_for[number] = [*helping, *teachers.get(number, ())]
            pending += helping
    return [circle for nodes in cycles(waits_for) if (circle := sorted(~node for node in nodes if node < 0))]


def _deadlock(
    index: Index, circle: Sequence[int], needs: Sequence[tuple[int, Sequence[Choice]]], held_up: Sequence[int]
) -> Finding:
    names, records = index.names, index.objects.records

    def shown(choice: Choice) -> str:
        return listing([names.show(names.ids[number]) for number in choice], "or", most=_SHOWN)

    said = [
        f"“{records[at].id}” needs {listing(list(map(shown, unmet)), most=_SHOWN)}" for at, unmet in needs
    ]
    behind = f" They hold up {quoted([records[at].id for at in held_up])}." if held_up else ""
    message = (
        f"{quoted([records[at].id for at in circle])} wait for each other, so none can ever start: "
        f"{'; '.join(said)}{'; and so on' if len(circle) > len(needs) else ''}.{behind} "
        "Drop one requirement, or add an object that teaches it."
    )
    return Finding("deadlock", Severity.ERROR, message, records[circle[0]].location)
