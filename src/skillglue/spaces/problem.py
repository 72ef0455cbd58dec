"""A skill map evaluated on a table of competence states, forwards and backwards."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from reprlib import repr as brief
from typing import TYPE_CHECKING

from skillglue.model import InputError
from skillglue.spaces.family import SetFamily, family_of, given_sets
from skillglue.spaces.labels import check_count, distinct_labels, positions, row_ids
from skillglue.spaces.packed import MAX_STATES, powerset, unpack
from skillglue.spaces.skillmap import SkillMultiMap, check_skill_map

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from skillglue.spaces.matrix import BitMatrix, InclusionIndex, Indices


class ProblemFunction:
    """p(C), the items with a competency inside C, for each given state C.

    A sequence of states keeps its order and its repeats. A family or a set goes by cardinality, then
    lexicographically, and so does the powerset that stands in when no states are given. `skills` reorders
    the skill columns.
    """

    def __init__(
        self,
        skill_map: SkillMultiMap,
        competence_states: Iterable[Iterable[str]] | None = None,
        *,
        skills: Iterable[str] | None = None,
        competence_ids: Iterable[str] | None = None,
        max_states: int = MAX_STATES,
    ) -> None:
        from skillglue.spaces.matrix import BitMatrix

        check_skill_map(skill_map)
        check_count(max_states, "max_states")
        self._skill_map = skill_map
        self._skills = skill_map.skills if skills is None else distinct_labels(skills, "skills")
        if skills is not None and (odd := skill_map.skill_position.keys() ^ self._skills):
            raise InputError(
                f"skills and the skill map differ on {min(odd)!r}. List each of its skills once."
            )
        states: Collection[Collection[str]]
        if competence_states is None:
            states, self._has_order = powerset(skill_map.skills, max_states, "competence_states"), False
        else:
            states, self._has_order = given_sets(
                competence_states, skill_map.skill_position, "competence_states"
            )
        self._ids = None if competence_ids is None else row_ids(competence_ids, len(states), "competence_ids")
        self._given = BitMatrix.from_sets(states, skill_map.skills)

    @property
    def skill_map(self) -> SkillMultiMap:
        return self._skill_map

    @property
    def skills(self) -> tuple[str, ...]:
        return self._skills

    @property
    def items(self) -> tuple[str, ...]:
        return self._skill_map.items

    @cached_property
    def competence_ids(self) -> tuple[str, ...]:
        return self._ids or _serial_labels("C", len(self))

    @cached_property
    def competence_states(self) -> tuple[frozenset[str], ...]:
        return tuple(map(self._state, range(len(self))))

    @cached_property
    def performance_states(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(self.items_of(row)) for row in range(len(self)))

    @cached_property
    def item_counts(self) -> tuple[int, ...]:
        """How many items each row solves."""
        return tuple(self._performance.sizes().tolist())

    def items_of(self, row: int) -> tuple[str, ...]:
        """The items that one row solves, in the order of `items`."""
        if not hasattr(row, "__index__") or not -len(self) <= row < len(self):
            raise InputError(
                f"There is no row {row!r} among {len(self):,}. Give a row's index, counted from 0."
            )
        return tuple(map(self.items.__getitem__, self._performance.members(int(row))))

    @cached_property
    def competence_family(self) -> SetFamily:
        return self._family(self._given)

    @cached_property
    def image(self) -> SetFamily:
        """Exactly the performance states that some row attains."""
        # The image is the same in any row order, so it does not wait for the rows to be sorted.
        table = self._performance if self._has_order else self._skill_map.solve(self._given)
        return family_of(self.items, table.distinct(self.items))

    @cached_property
    def equivalence_classes(self) -> tuple[EquivalenceClass, ...]:
        """The rows grouped by equal performance, in order of first occurrence."""
        return tuple(EquivalenceClass(self, mask) for mask in self._rows_by_performance)

    def to_matrix(self) -> NDArray[np.int8]:
        """A 0/1 row for each given state. The columns are `skills + items`."""
        import numpy as np

        column = positions(self.skills)
        competence = self._competence.moved([column[skill] for skill in self._skill_map.skills], len(column))
        return np.hstack([competence.to_array(), self._performance.to_array()])

    def inverse(
        self,
        performance_states: Iterable[Iterable[str]] | None = None,
        *,
        exact: bool = True,
        performance_ids: Iterable[str] | None = None,
        max_states: int = MAX_STATES,
    ) -> InverseReport:
        """For each requested K, the rows with p(C) == K, or with K <= p(C) if not `exact`."""
        from skillglue.spaces.matrix import BitMatrix, RowMasks

        check_count(max_states, "max_states")
        states: Collection[Collection[str]]
        if performance_states is None:
            states, has_order = powerset(self.items, max_states, "performance_states"), False
        else:
            states, has_order = given_sets(
                performance_states, self._skill_map.item_position, "performance_states"
            )
        count = len(states)
        ids = (
            _serial_labels("P", count)
            if performance_ids is None
            else row_ids(performance_ids, count, "performance_ids")
        )
        table = BitMatrix.from_sets(states, self.items)
        masks = RowMasks(table if has_order else table.in_family_order(self.items))
        rows = tuple(InverseRow(self, mask, exact, name) for mask, name in zip(masks, ids, strict=True))
        return InverseReport(self, rows, exact)

    def __len__(self) -> int:
        return len(self._given)

    def __repr__(self) -> str:
        return f"<ProblemFunction of {len(self):,} states, by {self._skill_map!r}>"

    @cached_property
    def _competence(self) -> BitMatrix:
        return self._given if self._has_order else self._given.in_family_order(self._skill_map.skills)

    @cached_property
    def _performance(self) -> BitMatrix:
        return self._skill_map.solve(self._competence)

    @cached_property
    def _rows_by_performance(self) -> dict[int, list[int]]:
        return self._performance.equal_rows()

    @cached_property
    def _inclusion(self) -> InclusionIndex:
        from skillglue.spaces.matrix import InclusionIndex

        return InclusionIndex(self._competence)

    def _state(self, row: int) -> frozenset[str]:
        return frozenset(unpack(self._competence.mask(row), self._skill_map.skills))

    def _family(self, table: BitMatrix) -> SetFamily:
        return family_of(self.skills, table.distinct(self._skill_map.skills))


class EquivalenceClass:
    """The rows that share one performance state. Each attribute is worked out when first read."""

    def __init__(self, problem: ProblemFunction, performance: int) -> None:
        self._problem = problem
        self._mask = performance

    def _matches(self) -> Sequence[int] | Indices:
        return self._problem._rows_by_performance.get(self._mask, [])

    @cached_property
    def _minimal_rows(self) -> list[int]:
        rows = self._matches()
        return self._problem._inclusion.minimal(rows) if len(rows) > 1 else list(map(int, rows))

    @cached_property
    def performance_state(self) -> frozenset[str]:
        return frozenset(unpack(self._mask, self._problem.items))

    @cached_property
    def row_indices(self) -> tuple[int, ...]:
        rows = self._matches()
        return tuple(rows if isinstance(rows, Sequence) else rows.tolist())

    @cached_property
    def competence_ids(self) -> tuple[str, ...]:
        return tuple(map(self._problem.competence_ids.__getitem__, self.row_indices))

    @cached_property
    def competence_states(self) -> tuple[frozenset[str], ...]:
        return tuple(map(self._problem._state, self.row_indices))

    @cached_property
    def minimal_states(self) -> tuple[frozenset[str], ...]:
        """The distinct inclusion-minimal states of these rows, by cardinality, then lexicographically."""
        return tuple(sorted(map(self._problem._state, self._minimal_rows), key=lambda s: (len(s), sorted(s))))

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {brief(sorted(self.performance_state))}: rows {brief(self.row_indices)}>"
        )


class InverseRow(EquivalenceClass):
    """One requested performance and the rows that match it, if any do."""

    def __init__(self, problem: ProblemFunction, performance: int, exact: bool, performance_id: str) -> None:
        super().__init__(problem, performance)
        self._exact = exact
        self.performance_id = performance_id

    def _matches(self) -> Sequence[int] | Indices:
        if self._exact:
            return super()._matches()
        return self._problem._performance.rows_with(unpack(self._mask, range(len(self._problem.items))))


@dataclass(frozen=True, eq=False)
class InverseReport:
    """A row for each requested performance, in the order requested, repeats and all."""

    problem: ProblemFunction
    rows: tuple[InverseRow, ...]
    exact: bool

    @property
    def skills(self) -> tuple[str, ...]:
        return self.problem.skills

    @property
    def items(self) -> tuple[str, ...]:
        return self.problem.items

    @cached_property
    def compatible_family(self) -> SetFamily:
        """Every state that matches some row."""
        return self._collect(row._matches() for row in self.rows)

    @cached_property
    def minimal_family(self) -> SetFamily:
        """Every row's minima. They are not minimised again, so one may contain another."""
        return self._collect(row._minimal_rows for row in self.rows)

    def _collect(self, groups: Iterable[Sequence[int] | Indices]) -> SetFamily:
        import numpy as np

        chosen = np.zeros(len(self.problem), bool)
        for rows in groups:
            if len(rows):
                chosen[rows] = True
        return self.problem._family(self.problem._competence.take(chosen.nonzero()[0]))


def _serial_labels(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))
