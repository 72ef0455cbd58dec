"""The part of a curriculum map that a page can hold."""

from itertools import groupby

from skillglue.catalog.curriculum_map import KINDS, Basis, CurriculumMap, Mark
from skillglue.render.curriculum_map import letter, say_map, say_mark, shortfalls

_MOST_OUTCOMES = 200
_MOST_CELLS = 40_000
_MOST_ROWS = 1_000


class MapGrid:
    key = tuple(Mark(kind, Basis.STATED) for kind in KINDS)

    def __init__(self, result: CurriculumMap) -> None:
        self.map = result
        self.letter, self.say_mark, self.shortfalls = letter, say_mark, shortfalls
        self.headline = say_map(result)
        uppermost = set(sorted(result.outcomes, key=lambda outcome: outcome.depth)[:_MOST_OUTCOMES])
        self.outcomes = [outcome for outcome in result.outcomes if outcome in uppermost]
        self.parents = {outcome.parent for outcome in self.outcomes}
        self.lacking = [outcome for outcome in self.outcomes if shortfalls(outcome)]
        room = min(_MOST_ROWS, _MOST_CELLS // len(self.outcomes))
        rows = result.rows if len(result.rows) <= room else [row for row in result.rows if row.cells][:room]
        self.rows_left_out = len(result.rows) - len(rows)
        self.terms = [(term, list(run)) for term, run in groupby(rows, lambda row: row.term)]
