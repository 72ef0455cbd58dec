"""Columns that no reader took, and that only the whole catalog can tell to be harmless."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from skillglue.model.findings import Finding

# For `FurtherColumn.least_share`.
BY_SHAPE = 0.0  # it looks like requirements, whatever it names
ANY_CELL = 1e-9
HALF_THE_CELLS = 0.5
MOST_CELLS = 0.8


class Reach(Enum):
    """The objects that a column would speak of."""

    ROWS = auto()  # those in whose rows it is filled
    INFERRED = auto()  # those whose requirements are inferred from prerequisites
    NAMED = auto()  # those that its cells name, where they name no class
    UNLOADED = auto()  # its rows were not read as objects


class FurtherColumn(NamedTuple):
    """`finding` holds if at least `least_share` of the filled cells name classes or other objects."""

    finding: Finding
    cells: Sequence[str]
    rows: Sequence[int]  # each cell's row number
    least_share: float | None  # None if the heading alone settles it
    reach: Reach = Reach.ROWS
