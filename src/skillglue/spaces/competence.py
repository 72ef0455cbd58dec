"""Questions about one state: which skills explain a performance, and which would change it."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from reprlib import repr as brief

from skillglue.model import InputError
from skillglue.spaces.family import SetFamily, family_of, given_sets
from skillglue.spaces.labels import check_count, subset
from skillglue.spaces.minima import minimal_sets
from skillglue.spaces.packed import MAX_STATES, compact, powerset
from skillglue.spaces.problem import InverseReport, ProblemFunction
from skillglue.spaces.skillmap import SkillMultiMap, check_skill_map
from skillglue.spaces.unions import absorb, minimal_unions

States = Iterable[Iterable[str]]


def compatible_competencies(
    skill_map: SkillMultiMap,
    performance_state: Iterable[str],
    competence_structure: States | None = None,
    *,
    exact: bool = True,
    max_states: int = MAX_STATES,
) -> SetFamily:
    """The states that solve just these items, or at least these if not `exact`.

    Without a `competence_structure`, every subset of the skills is tried.
    """
    return _inverse(skill_map, performance_state, competence_structure, exact, max_states).compatible_family


def minimal_competencies(
    skill_map: SkillMultiMap,
    performance_state: Iterable[str],
    competence_structure: States | None = None,
    *,
    exact: bool = True,
    max_states: int = MAX_STATES,
) -> SetFamily:
    """The inclusion-minimal ones among `compatible_competencies`.

    Without a `competence_structure` these are minimal unions of one competency for each item, so no
    powerset is made, and `max_states` bounds the unions that are kept after each item.
    """
    if competence_structure is not None:
        return _inverse(skill_map, performance_state, competence_structure, exact, max_states).minimal_family
    wanted = _performance(skill_map, performance_state, max_states)
    choices = [skill_map.competencies_for(item) for item in sorted(wanted)]
    barred = []
    if exact and len(wanted) < len(skill_map.items):
        # More skills never solve fewer items, so a union that solves another item is beyond repair.
        usable = frozenset().union(*chain.from_iterable(choices))
        barred = [skills for item, skills in skill_map.competencies_within(usable) if item not in wanted]
    return family_of(skill_map.skills, minimal_unions(choices, barred, max_states))


def _performance(skill_map: SkillMultiMap, state: Iterable[str], max_states: int) -> frozenset[str]:
    check_skill_map(skill_map)
    check_count(max_states, "max_states")
    return subset(state, skill_map.item_position, "performance_state")


def _inverse(
    skill_map: SkillMultiMap, state: Iterable[str], structure: States | None, exact: bool, max_states: int
) -> InverseReport:
    wanted = _performance(skill_map, state, max_states)
    if structure is None:
        structure = family_of(
            skill_map.skills, powerset(skill_map.skills, max_states, "competence_structure")
        )
    return ProblemFunction(skill_map, structure).inverse([wanted], exact=exact)


class CompetenceModel:
    """A skill map with the competence states that can occur. With none given, every set of skills can.

    An inner fringe is what a state can lose, and an outer fringe what it can gain, and still be a state.
    """

    def __init__(self, skill_map: SkillMultiMap, competence_structure: States | None = None) -> None:
        check_skill_map(skill_map)
        self.skill_map = skill_map
        self.competence_structure = None
        if competence_structure is not None:
            states, _ = given_sets(competence_structure, skill_map.skill_position, "competence_structure")
            members = states if isinstance(competence_structure, SetFamily) else compact(states)
            self.competence_structure = family_of(skill_map.skills, members)

    def performance(self, state: Iterable[str]) -> frozenset[str]:
        """The items that the state solves."""
        return self.skill_map.problem_function(self._checked(state))

    def inner_fringe(self, state: Iterable[str]) -> frozenset[str]:
        """The skills that can each be lost alone."""
        held = self._checked(state)
        return self._steps(held, held)

    def outer_fringe(self, state: Iterable[str]) -> frozenset[str]:
        """The skills that can each be gained alone."""
        held = self._checked(state)
        return self._steps(held, self.skill_map.skill_position.keys() - held)

    def effective_inner_fringe(self, state: Iterable[str]) -> frozenset[str]:
        """The skills of the inner fringe whose loss loses an item."""
        held = self._checked(state)
        essential = (frozenset.intersection(*ways) for ways in self._solutions(held))
        return self._steps(held, frozenset().union(*essential))

    def effective_outer_fringe(self, state: Iterable[str]) -> frozenset[str]:
        """The skills of the outer fringe whose gain gains an item."""
        held = self._checked(state)
        return self._steps(held, {min(lack) for lack in self._shortfalls(held) if len(lack) == 1})

    def collective_inner_fringe(self, state: Iterable[str], *, max_states: int = MAX_STATES) -> SetFamily:
        """The minimal sets of skills whose loss leaves a state that solves fewer items.

        With no competence structure, these meet every competency by which some item is solved. There can
        be exponentially many, and `max_states` bounds them.
        """
        check_count(max_states, "max_states")
        held = self._checked(state)
        if self.competence_structure is not None:
            return self._changes(held, (other for other in self.competence_structure.sets if other < held))
        losses = chain.from_iterable(
            minimal_unions([[[skill] for skill in way] for way in ways], (), max_states)
            for ways in self._solutions(held)
        )
        fringe = absorb(map(frozenset, losses), minimal_sets, max_states)
        return family_of(self.skill_map.skills, compact(fringe))

    def collective_outer_fringe(self, state: Iterable[str]) -> SetFamily:
        """The minimal sets of skills whose gain gives a state that solves more items."""
        held = self._checked(state)
        if self.competence_structure is not None:
            return self._changes(held, (other for other in self.competence_structure.sets if other > held))
        return self._minimal(self._shortfalls(held))

    def _checked(self, state: Iterable[str]) -> frozenset[str]:
        held = subset(state, self.skill_map.skill_position, "The state")
        if self.competence_structure is not None and held not in self.competence_structure:
            raise InputError(
                f"{brief(sorted(held))} is not in the competence structure. Give one of its states."
            )
        return held

    def _steps(self, held: frozenset[str], skills: Iterable[str]) -> frozenset[str]:
        states = self.competence_structure
        return frozenset(skill for skill in skills if states is None or held ^ {skill} in states)

    def _solutions(self, held: frozenset[str]) -> Iterator[list[frozenset[str]]]:
        """For each solved item, its competencies inside the state."""
        for _, ways in groupby(self.skill_map.competencies_within(held), key=itemgetter(0)):
            yield [frozenset(skills) for _, skills in ways]

    def _shortfalls(self, held: frozenset[str]) -> list[frozenset[str]]:
        """What each competency of each unsolved item lacks."""
        lacks = (
            [way - held for way in self.skill_map.competencies_for(item)] for item in self.skill_map.items
        )
        return [lack for ways in lacks if all(ways) for lack in ways]

    def _changes(self, held: frozenset[str], others: Iterable[frozenset[str]]) -> SetFamily:
        """The minimal differences that change performance. Each of `others` is comparable with `held`."""
        states = [held, *others]
        counts = ProblemFunction(self.skill_map, states).item_counts
        return self._minimal(
            [held ^ other for other, n in zip(states, counts, strict=True) if n != counts[0]]
        )

    def _minimal(self, sets: Collection[Collection[str]]) -> SetFamily:
        return family_of(self.skill_map.skills, compact(sets)).minimal()
