"""What one learner should take next, by need, and what the objects say that a class presupposes."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from pyroaring import BitMap

from skillglue.catalog.readiness import Readiness
from skillglue.index.index import Index
from skillglue.knowledge import Closure, reach
from skillglue.model.text import listing


class Urgency(StrEnum):
    """In the order in which they are served."""

    FAILED = "failed"  # it teaches a skill that the learner gets wrong
    UNBLOCKS = "unblocks"  # it leads to such an object, which cannot be started yet
    REVIEW = "review"
    UNSETTLED = "unsettled"  # it teaches a skill whose answers are right, but too few or too old
    BUILDS_ON = "builds_on"
    STARTS = "starts"  # it needs nothing that the learner has shown


_WHY = {
    Urgency.FAILED: "It teaches {}, which the learner gets wrong.",
    Urgency.UNBLOCKS: "It leads to {}, which the learner gets wrong.",
    Urgency.REVIEW: "It reviews {}, which is due.",
    Urgency.UNSETTLED: "It practises {}, which the answers do not settle.",
    Urgency.BUILDS_ON: "It builds on {}, which the learner has shown.",
    Urgency.STARTS: "It needs nothing that the learner lacks, and teaches something new.",
}


class Needs(NamedTuple):
    """A learner's classes, by what their answers say."""

    shown: tuple[str, ...] = ()  # known or due
    presumed: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    due: tuple[str, ...] = ()
    unsettled: tuple[str, ...] = ()


class ReasonedOffer(NamedTuple):
    id: str
    title: str
    minutes: float | None
    new: tuple[str, ...]  # the classes that it teaches and the learner lacks; a review may have none
    need: Urgency
    skill: str | None  # the class that `why` names
    why: str


class Advice(NamedTuple):
    knows: tuple[str, ...]  # what the offers start from
    objects: tuple[ReasonedOffer, ...]
    more: bool  # the limit left some out


_Pick = tuple[int, Urgency, int | None]  # an object's position, why it is offered, and for which class


def required_for(index: Index, number: int) -> list[int]:
    """The classes that every object which covers this one requires, with no alternative."""
    common: set[int] | None = None
    for position in index.covering([number]):
        required = (choice[0] for choice in index.objects.requires[position] if len(choice) == 1)
        covered = Closure(index.rules, required).reasons.keys()
        common = set(covered) if common is None else common & covered
        if not common:
            break
    return sorted(common - index.objects.completions()) if common else []


def offers(index: Index, needs: Needs, limit: int, show: Callable[[str], str]) -> Advice:
    """Skills of one need take turns, so that one with many lessons does not crowd out the others."""
    ids, learner = index.names.ids, _Prospects(index, needs)
    picks: dict[int, _Pick] = {}
    for pick in learner.picks(max(0, limit) + 1):
        picks.setdefault(pick[0], pick)
        if len(picks) > limit:
            break

    def offer(position: int, need: Urgency, number: int | None) -> ReasonedOffer:
        record, skill = index.objects.records[position], None if number is None else ids[number]
        new = tuple(ids[n] for n in learner.readiness.new_in(position))
        why = _WHY[need].format(skill and show(skill))
        if along := learner.readiness.alongside(position):
            choices = [listing([show(ids[n]) for n in choice], "or") for choice in along]
            why += f" In the same term, the learner must also cover {listing(choices)}."
        return ReasonedOffer(record.id, record.title, record.minutes, new, need, skill, why)

    knows = dict.fromkeys(ids[number] for number in index.names.numbers((*needs.shown, *needs.presumed)))
    offered = tuple(offer(*pick) for pick in islice(picks.values(), max(0, limit)))
    return Advice(tuple(knows), offered, len(picks) > len(offered))


class _Prospects:
    """The objects that one learner can start."""

    def __init__(self, index: Index, needs: Needs) -> None:
        self._index, self._needs = index, needs
        self._shown = Closure(index.rules, index.names.numbers(needs.shown))
        self.readiness = Readiness(index, index.names.numbers((*needs.shown, *needs.presumed)))
        self._ready = self.readiness.ready(index.everything)

    def picks(self, enough: int) -> Iterator[_Pick]:
        numbers = self._index.names.numbers
        failed = self._prerequisites_first(list(numbers(self._needs.failed)))
        yield from _in_turns(map(self._remedies, failed))
        for need, names in ((Urgency.REVIEW, self._needs.due), (Urgency.UNSETTLED, self._needs.unsettled)):
            yield from _in_turns(self._lessons(need, number) for number in numbers(names))
        yield from self._onward(enough)

    def _prerequisites_first(self, failed: list[int]) -> list[int]:
        before: dict[str, list[str]] = {}
        for stated in self._index.knowledge.prerequisites if len(failed) > 1 else ():
            before.setdefault(stated.objects[0], []).append(stated.subject)
        return sorted(failed, key=lambda number: len(reach(before, [self._index.names.ids[number]])))

    def _teachers(self, number: int) -> list[int]:
        """The objects that cover the class, then those that teach a part of it not yet shown."""
        whole = self._index.covering([number])
        parts = set(Closure(self._index.rules, [number]).reasons)
        parts.update(part for split in self._index.rules.splits_of.get(number, ()) for part in split.parts)
        if number not in self._shown:
            parts -= self._shown.reasons.keys()
        return [*whole, *(self._index.teachers.any_of(parts) - whole)]

    def _lessons(self, need: Urgency, number: int) -> list[_Pick]:
        return [(position, need, number) for position in self._teachers(number) if position in self._ready]

    def _remedies(self, failed: int) -> Iterable[_Pick]:
        return self._lessons(Urgency.FAILED, failed) or self._unblockers(failed)

    def _unblockers(self, failed: int) -> Iterator[_Pick]:
        """Breadth first through what the class's teachers still require, so the nearest come first."""
        queue, seen, visited = [failed], {failed}, BitMap()
        for number in queue:
            teachers = [position for position in self._teachers(number) if position not in visited]
            visited.update(teachers)
            ready = [position for position in teachers if position in self._ready]
            yield from ((position, Urgency.UNBLOCKS, failed) for position in ready)
            for position in () if ready else teachers:
                unmet = [n for n in chain(*self.readiness.unmet(position)) if n not in seen]
                seen.update(unmet)
                queue += unmet

    def _onward(self, enough: int) -> Iterator[_Pick]:
        """Within each need, an object that mostly goes back over presumed ground comes last."""
        index, shown = self._index, self._shown
        presumed = self.readiness.known.reasons.keys() - shown.reasons.keys()
        behind = index.covering(presumed) if presumed else BitMap()
        ranks: list[list[_Pick]] = [[], [], [], []]
        for position in self._ready:
            if self.readiness.new_in(position):
                base = next((n for n in chain(*index.objects.requires[position]) if n in shown), None)
                rank = 2 * (base is None) + (position in behind)
                ranks[rank].append((position, Urgency.STARTS if base is None else Urgency.BUILDS_ON, base))
                if len(ranks[0 if shown.reasons else 2]) >= enough:
                    break
        return chain(*ranks)


def _in_turns(picks: Iterable[Iterable[_Pick]]) -> Iterator[_Pick]:
    return filter(None, chain.from_iterable(zip_longest(*picks)))
