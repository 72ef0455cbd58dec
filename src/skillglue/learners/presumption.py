"""From statuses to what a learner can start from: what counts, what is presumed and what conflicts."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, Protocol

from skillglue.catalog import Catalog
from skillglue.catalog.offers import Advice, Needs
from skillglue.learners.prerequisites import graph_of, indispensable
from skillglue.learners.status import SkillStatus, Tally

_MOST_CREDIT = 4  # times the odds, for a good record; so one right answer is never enough


class Judged(Protocol):
    @property
    def status(self) -> SkillStatus: ...
    @property
    def tally(self) -> Tally: ...


class JudgedLearner(Protocol):
    @property
    def skills(self) -> Mapping[str, Judged]: ...
    @property
    def knows(self) -> tuple[str, ...]: ...
    @property
    def presumed(self) -> tuple[str, ...]: ...


class Conflict(NamedTuple):
    """The learner's answers show `skill`, and fail one that it presupposes or covers."""

    skill: str
    failed: str
    covers: bool  # then `skill` is left out of `knows`, or the failed one would pass as known


class StartingPoint(NamedTuple):
    shown: tuple[str, ...]  # the learnt skills, less any that would cover one in doubt
    presumed: tuple[str, ...]
    conflicts: tuple[Conflict, ...]


class Presuppositions:
    """What each skill cannot be had without: its prerequisites, or else what its objects require."""

    def __init__(
        self, catalog: Catalog | None, pairs: Iterable[tuple[str, str]] = (), admit: str = "all"
    ) -> None:
        self._catalog = catalog
        self._stated = graph_of([*pairs, *(catalog.prerequisites if catalog else ())])
        self._needed = indispensable(self._stated, admit)
        self._covered = cache(lambda skill: self._closure([skill]))
        self._before = cache(self._directly_before)

    def support(self, tallies: Mapping[str, Tally]) -> dict[str, float]:
        """By skill, the log-odds that a learner's good answers on other skills add to its own.

        That is the more of what a later skill says, and of what the whole record says (Laplace's rule).
        """
        weights = {skill: tally.weight for skill, tally in tallies.items() if tally.leans_right}
        doubted = {skill for skill, tally in tallies.items() if tally.casts_doubt}
        record = math.log(min(max(2 * len(weights) / (len(doubted) + 2), 1), _MOST_CREDIT))
        support = dict.fromkeys(weights, record)
        for skill, later in self._walk(sorted(weights, key=lambda skill: (-weights[skill], skill)), doubted):
            if skill in weights:
                support[skill] = max(record, math.log((1 + math.exp(weights[later])) / 2))
        return support

    def starting_point(self, skills: Mapping[str, Judged]) -> StartingPoint:
        learnt = [skill for skill, each in skills.items() if each.status.is_learnt]
        failed = {skill for skill, each in skills.items() if each.status is SkillStatus.NOT_KNOWN}
        doubted = failed | {skill for skill, each in skills.items() if each.tally.casts_doubt}
        shown, conflicts = self._sparing(learnt, doubted)
        reached = dict(self._walk(shown, doubted))
        conflicts += (
            Conflict(later, skill, covers=False)
            for skill, later in reached.items()
            if skill in failed and skill not in self._covered(later)
        )
        settled = {*self._closure(shown), *learnt, *doubted}
        held, _ = self._sparing([*shown, *(skill for skill in reached if skill not in settled)], doubted)
        return StartingPoint(tuple(shown), tuple(held[len(shown) :]), tuple(conflicts))

    def _walk(self, starts: Iterable[str], stops: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each skill that the starts presuppose or cover, with the first start to reach it.

        It goes no further than a skill in `stops`, and never from a subclass to its parent.
        """
        seen = set[str]()
        for start in starts:
            queue = [start]
            for skill in queue:
                for before in self._before(skill):
                    if before not in seen and start not in self._covered(before):
                        seen.add(before)
                        yield before, start
                        queue += [before] * (before not in stops)

    def _directly_before(self, skill: str) -> list[str]:
        if skill in self._stated or self._catalog is None:
            needed: Iterable[str] = self._needed.get(skill, ())
        else:
            needed = self._catalog.required_for(skill)
        return [*needed, *sorted(self._covered(skill) - {skill})]

    def _sparing(self, skills: list[str], doubted: set[str]) -> tuple[list[str], list[Conflict]]:
        """As many of the skills, in order, as cover no doubted one, and a conflict for each of the others."""
        if doubted.isdisjoint(self._closure(skills)):
            return skills, []
        denied = {skill: doubted & self._covered(skill) for skill in skills}
        kept = [skill for skill in skills if not denied[skill]]
        if not doubted.isdisjoint(self._closure(kept)):  # together, through a split
            alone, kept = kept, []
            for skill in alone:
                denied[skill] = doubted & self._closure([*kept, skill])
                kept += [skill] * (not denied[skill])
        return kept, [Conflict(skill, min(denied[skill]), covers=True) for skill in skills if denied[skill]]

    def _closure(self, skills: Collection[str]) -> set[str]:
        return self._catalog.closure(skills) if self._catalog else set(skills)


def what_next(learner: JudgedLearner, catalog: Catalog, knows: Iterable[str] = (), limit: int = 20) -> Advice:
    """The objects that a traced or diagnosed learner can start, by need. `knows` adds untested classes."""
    skills = {name: each for name, each in learner.skills.items() if name in catalog.classes}
    unsure = {name: each.tally for name, each in skills.items() if each.status is SkillStatus.UNDETERMINED}
    failed = [name for name, each in skills.items() if each.status is SkillStatus.NOT_KNOWN]
    presumed = set(learner.presumed)
    needs = Needs(
        shown=(*(name for name in learner.knows if name not in presumed), *knows),
        presumed=learner.presumed,
        failed=(*failed, *(name for name, tally in unsure.items() if tally.casts_doubt)),
        due=tuple(name for name, each in skills.items() if each.status is SkillStatus.DUE),
        unsettled=tuple(name for name, tally in unsure.items() if tally.leans_right and name not in presumed),
    )
    return catalog.offers(needs, limit)
