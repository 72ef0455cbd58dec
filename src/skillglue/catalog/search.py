"""Searching the objects by goals, readiness, words and filters, with the reason for each hit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial, reduce
from itertools import chain
from operator import and_, eq, or_
from typing import NamedTuple, TypedDict

from pyroaring import BitMap

from skillglue.catalog.readiness import Readiness
from skillglue.catalog.relevance import Candidates, Ranker, rank_by_words
from skillglue.index.index import Index
from skillglue.knowledge import Closure, Cone, Proof, prove, reach
from skillglue.model import PARTIAL_KINDS, InputError, Statement, TagKind
from skillglue.model.display import Displayed
from skillglue.model.languages import language_key

_STEPS_RANKED = 8  # hits further from the goal than this rank alike


class Match(StrEnum):
    """From the strongest to the weakest."""

    COVERS = "covers"  # the goal is in the closure of what the object teaches
    PART = "part"  # that closure and the goal's only overlap, or it has a tag that never covers
    LOOSE = "loose"  # one close or related match would make it cover


class Reason(NamedTuple):
    """Why an object matches a goal. `proof` starts from what the object teaches.

    For a part, it ends at a class that the goal also covers, as `onward` proves.
    For a loose match, it ends at one end of `link`, and `onward` leads from the other end to the goal.
    `kind` is that of the tags from which `proof` starts.
    """

    goal: str
    match: Match
    proof: Proof
    link: Statement | None = None
    onward: Proof | None = None
    kind: TagKind = TagKind.TEACHES


class Goal:
    def __init__(self, index: Index, number: int) -> None:
        self._index = index
        self.number = number

    def tiers(self) -> Iterator[BitMap]:
        """For each kind of match in turn, the objects that match at least that well."""
        index = self._index
        yield index.covering((self.number,))
        found = index.covering(self._closure.reasons)
        if index.objects.stated:
            found |= index.part_teachers.any_of(reach(index.rules.up, self._closure.reasons))
        yield found
        if index.knowledge.loose:
            above = set(index.rules.above(self.number))
            sure = [near for near, far, _ in self._links if far in above]
            found = found | index.covering(sure)
            # A match to one part of a split helps only the objects that teach the other parts.
            for near, far, _ in self._links:
                if far not in above:
                    found.update([at for at in index.covering((near,)) - found if self._with(at, far)])
        yield found

    def within_steps(self, match: Match) -> Iterator[BitMap]:
        """The objects with a tag at the goal, then those with one within a step of it, and so on."""
        index, found = self._index, BitMap()
        is_part = match is Match.PART
        postings = (index.teachers, index.part_teachers) if is_part else (index.teachers,)
        directions = (index.rules.up, index.rules.down) if is_part else (index.rules.up,)
        start = [near for near, _, _ in self._links] if match is Match.LOOSE else [self.number]
        levels = [start for _ in directions]
        for steps in range(_STEPS_RANKED):
            found = found.union(*(each.any_of(level) for each in postings for level in levels))
            if not steps and match is Match.COVERS and self.number in index.rules.splits_of:
                # An object that teaches all its parts is filed under the goal too, but is a step away.
                yield BitMap([at for at in found if self.number in index.objects.teaches[at]])
            else:
                yield found
            levels = [
                list({other for number in level for other in edges.get(number, ())})
                for level, edges in zip(levels, directions, strict=True)
            ]

    def reason(self, position: int) -> Reason:
        """Why this object, which must be in one of the tiers, matches."""
        index, ids = self._index, self._index.names.ids
        goal, taught = ids[self.number], index.objects.teaches[position]
        if position in self._covering and (closure := self._by_edges(position) or self._with(position)):
            return Reason(goal, Match.COVERS, prove(closure, self.number, ids))
        for kind in (TagKind.TEACHES, *PARTIAL_KINDS):
            tagged = taught if kind is TagKind.TEACHES else index.objects.tagged(position, kind)
            if reason := self._part(tagged, kind):
                return reason
        closure = Closure(index.rules, taught)
        return next(
            Reason(goal, Match.LOOSE, prove(closure, near, ids), link, prove(onward, self.number, ids))
            for near, far, link in self._links
            if near in closure and (onward := self._with(position, far))
        )

    def _part(self, tagged: Sequence[int], kind: TagKind) -> Reason | None:
        ids = self._index.names.ids
        shared = [number for number in tagged if number in self._closure]
        closure = Closure(self._index.rules, shared[:1] or tagged)
        for number in closure.reasons:
            if number in self._closure:
                proof, onward = prove(closure, number, ids), prove(self._closure, number, ids)
                return Reason(ids[self.number], Match.PART, proof, None, onward, kind)
        return None

    def _with(self, position: int, *extra: int) -> Closure | None:
        """The closure of an object's teaching and some more, if that covers the goal."""
        closure = Closure(self._index.rules, (*extra, *self._index.objects.teaches[position]), self._cone)
        return closure if self.number in closure else None

    def _by_edges(self, position: int) -> Closure | None:
        """Most objects need no split, and the classes that might help through one can be very many."""
        closure = Closure(self._index.rules, self._index.objects.teaches[position], self._edges_above)
        return closure if self.number in closure else None

    @cached_property
    def _covering(self) -> BitMap:
        return self._index.covering((self.number,))

    @cached_property
    def _edges_above(self) -> Cone:
        return self._index.rules.cone((self.number,), splits=False)

    @cached_property
    def _closure(self) -> Closure:
        return Closure(self._index.rules, (self.number,))

    @cached_property
    def _cone(self) -> Cone:
        return self._index.rules.cone((self.number,))

    @cached_property
    def _links(self) -> list[tuple[int, int, Statement]]:
        """The loose matches whose far end could help to cover the goal."""
        links = self._index.knowledge.loose_links
        return [(near, far, link) for far in self._cone.classes for near, link in links.get(far, ())]


_MATCHES: dict[str, tuple[Match, ...]] = {match: tuple(Match)[:count] for count, match in enumerate(Match, 1)}


class Options(TypedDict, total=False):
    offset: int
    match: str  # the weakest kind to return
    short: int  # with `ready_for`: how many requirements may be unmet
    after: str | None  # an object's id: find those that it makes ready
    before: str | None  # an object's id: find those that cover all its requirements, or part of them
    language: str | None
    max_minutes: float | None
    words: str | None  # each must be in the title, keywords, description or text, in some form
    ranker: Ranker  # how `words` are matched and ranked


@dataclass(slots=True)
class _Question:
    index: Index
    goals: Sequence[Goal]
    learner: Readiness | None


class Hit:
    """One object that was found. Its reasons are worked out only when they are read."""

    __slots__ = ("_position", "_question", "id", "match")

    def __init__(self, question: _Question, position: int, match: Match) -> None:
        self.id = question.index.objects.records[position].id
        self._question = question
        self._position = position
        self.match = match

    def __repr__(self) -> str:
        return f"Hit({self.id!r}, {self.match.value!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.id, self.match) == (other.id, other.match)

    def __hash__(self) -> int:
        return hash((self.id, self.match))

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """A proof for each goal."""
        return tuple(goal.reason(self._position) for goal in self._question.goals)

    @property
    def missing(self) -> tuple[tuple[str, ...], ...]:
        """The requirements that the learner lacks, where `short` allows some."""
        index, learner = self._question.index, self._question.learner
        unmet = learner.unmet(self._position) if learner else ()
        return tuple(tuple(index.names.ids[number] for number in choice) for choice in unmet)


class _Found(NamedTuple):
    total: int
    hits: list[Hit]
    goals: list[str]
    not_connected: list[str]  # goals in a taxonomy that no mapping joins to anything taught


class Results(_Found, Displayed):
    """One page of hits, best first."""


def search(
    index: Index,
    teaches: Iterable[str],
    ready_for: Iterable[str] | None,
    limit: int,
    *,
    offset: int = 0,
    match: str = Match.LOOSE,
    short: int = 0,
    after: str | None = None,
    before: str | None = None,
    language: str | None = None,
    max_minutes: float | None = None,
    words: str | None = None,
    ranker: Ranker = rank_by_words,
) -> Results:
    """Hits are ranked by their weakest match over the goals, by relevance, and by nearness to the goals."""
    if match not in _MATCHES:
        raise InputError(f"match is “{match}”, but must be one of {', '.join(Match)}.")
    if limit < 0 or offset < 0 or short < 0:
        raise InputError("limit, offset and short cannot be negative.")
    matches, names = _MATCHES[match], index.names
    goals = [Goal(index, number) for number in names.numbers(teaches)]
    learner = None if ready_for is None else Readiness(index, names.numbers(ready_for))

    criteria: list[Iterable[BitMap]] = [goal.tiers() for goal in goals]
    if before is not None:
        criteria.append(_preparing(index, index.objects.find(before), learner.known if learner else None))
    tiers = (
        [reduce(and_, tier) for _, *tier in zip(matches, *criteria, strict=False)]
        if criteria
        else [index.everything]
    )
    previous = None if after is None else index.objects.find(after)
    if previous is not None:
        learner = learner or Readiness(index)
    filters = None
    if learner or language or max_minutes is not None:
        filters = _Filters(index, language, max_minutes, learner, short, previous).apply
    candidates, question = Candidates(tiers[-1], filters), _Question(index, goals, learner)

    if words and words.strip() and not criteria:
        total, positions, _ = ranker(index, words, candidates, offset + limit)
        hits = [Hit(question, at, Match.COVERS) for at in positions[offset : offset + limit]]
    else:
        ranking = ranker(index, words, candidates, None) if words and words.strip() else None
        allowed = BitMap(ranking.positions) if ranking else candidates.allowed()
        if allowed is not tiers[-1]:
            tiers = [*(tier & allowed for tier in tiers[:-1]), allowed]
        scores = dict(zip(ranking.positions, ranking.scores, strict=True)) if ranking else {}
        total, hits = len(allowed), _page(question, tiers, scores, offset, limit)
    apart = [] if total else [names.ids[goal.number] for goal in goals if index.is_unconnected(goal.number)]
    return Results(total, hits, [names.ids[goal.number] for goal in goals], apart)


def _preparing(index: Index, position: int, known: Closure | None) -> list[BitMap]:
    """The objects that cover all of an object's unmet requirements, and those that cover some."""
    unmet = index.unmet(position, known or Closure(index.rules))
    covering = [index.covering(choice) - BitMap((position,)) for choice in unmet] or [BitMap()]
    some = reduce(or_, covering)
    return [reduce(and_, covering), some, some]


class _Filters(NamedTuple):
    catalog: Index
    language: str | None
    max_minutes: float | None
    learner: Readiness | None
    short: int
    previous: int | None  # the object that must make the others ready

    def apply(self, found: BitMap) -> BitMap:
        """An object that does not state its language or minutes does not pass a filter on them."""
        index, language, most, learner, short, previous = self
        if language:
            found = index.having("language", partial(eq, language_key(language)), found)
        if most is not None:
            found = index.having("minutes", lambda minutes: minutes is not None and minutes <= most, found)
        if learner and previous is not None:
            found = found - learner.ready(found) - BitMap((previous,))
            learner.learn(index.objects.teaches[previous])
        return learner.ready(found, short) if learner else found


def _page(
    question: _Question, tiers: Sequence[BitMap], scores: Mapping[int, float], offset: int, limit: int
) -> list[Hit]:
    hits: list[Hit] = []
    stronger = None
    for match, tier in zip(_MATCHES[Match.LOOSE], tiers, strict=False):
        exactly, stronger = tier - stronger if stronger else tier, tier
        if offset >= len(exactly) or len(hits) == limit:
            offset = max(0, offset - len(exactly))
            continue
        groups: Iterable[BitMap | list[int]] = _nearest_first(question.goals, match, exactly)
        if scores:
            groups = [sorted(chain.from_iterable(groups), key=scores.__getitem__, reverse=True)]
        for group in groups:
            if offset < len(group):
                some = group[offset : min(len(group), offset + limit - len(hits))]
                hits += [Hit(question, at, match) for at in some]
            offset = max(0, offset - len(group))
            if len(hits) == limit:
                break
    return hits


def _nearest_first(goals: Sequence[Goal], match: Match, found: BitMap) -> Iterator[BitMap]:
    """The objects in groups, by their steps from the furthest goal. A group is made only when it is read."""
    for near in zip(*(goal.within_steps(match) for goal in goals), strict=True):
        if len(found) < 2:
            break
        group = found.intersection(*near)
        yield group
        found = found - group
    yield found
