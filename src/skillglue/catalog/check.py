"""Whether each object's requirements are covered by what comes before it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillglue.catalog.gaps import Gap, Walk
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Proof, prove
from skillglue.model import LimitError


class Covered(NamedTuple):
    """A requirement that is met."""

    object: str
    any_of: tuple[str, ...]
    proof: Proof
    taught_by: tuple[str | None, ...]  # the object behind each of `proof.given`; None for entry knowledge


class Report:
    """The result of a check. An object with a gap still counts as teaching, so one gap does not cascade."""

    def __init__(self, index: Index, positions: Sequence[int], knows: Sequence[int], pairwise: bool) -> None:
        self._index = index
        self._positions = positions
        self._knows = knows
        self._walk = None if pairwise else Walk(index, knows, positions)
        self.pairwise = pairwise
        self.gaps: tuple[Gap, ...] = tuple(
            walk.gap(choice, lesson, position)
            for walk, lesson, position, choice in self._requirements()
            if walk.timeline.first_covered(choice, lesson) is None
        )

    def __repr__(self) -> str:
        return f"<Report: {len(self._positions)} objects, {len(self.gaps)} gaps>"

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and all(
            getattr(self, name) == getattr(other, name) for name in ("order", "knows", "pairwise", "gaps")
        )

    @property
    def ok(self) -> bool:
        return not self.gaps

    @cached_property
    def order(self) -> tuple[str, ...]:
        return tuple(self._index.objects.records[position].id for position in self._positions)

    @property
    def knows(self) -> tuple[str, ...]:
        return tuple(self._index.names.ids[number] for number in self._knows)

    @property
    def requirements(self) -> int:
        """How many there are, covered or not."""
        return sum(len(self._index.objects.requires[position]) for position in self._positions)

    def covered(self, max_steps: int = 5_000_000) -> Iterator[Covered]:
        """Each requirement that is met, with its proof. Proofs are made only as they are read."""
        names, records = self._index.names, self._index.objects.records
        steps = 0
        for walk, lesson, position, choice in self._requirements():
            timeline = walk.timeline
            if (number := timeline.first_covered(choice, lesson)) is not None:
                proof = prove(timeline.closure, number, names.ids)
                if (steps := steps + len(proof.steps)) > max_steps:
                    raise LimitError(
                        f"the proofs come to more than {max_steps:,} steps. Leave them out, explain one "
                        "class at a time, or raise max_steps."
                    )
                taught_by = tuple(
                    [walk.teacher(timeline.when[given]) for given in names.numbers(proof.given)]
                )
                yield Covered(records[position].id, tuple([names.ids[n] for n in choice]), proof, taught_by)

    def _requirements(self) -> Iterator[tuple[Walk, int, int, Choice]]:
        requires = self._index.objects.requires
        for lesson, position in enumerate(self._positions, 1):
            if not requires[position]:
                continue
            walk = self._walk
            if walk is None:
                pair = self._positions[max(0, lesson - 2) : lesson]
                walk, lesson = Walk(self._index, self._knows, pair), len(pair)
            for choice in requires[position]:
                yield walk, lesson, position, choice
