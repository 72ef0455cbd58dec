"""Correcting the chances of the relations by what the labels plainly say. These are rules, and not fitted."""

import numpy as np

from skillglue.suggest.claims import Claim, Reading, compare_claims
from skillglue.suggest.levels import Levels
from skillglue.suggest.matrices import Array
from skillglue.suggest.rows import INCLUDES, PART_OF, SAME
from skillglue.suggest.sides import Side

_SURE = 0.8  # the chance that a plain reading alone gives


class Readings:
    def __init__(self, source: Side, target: Side, shortlist: Array) -> None:
        pairs = [(source.claims[at], target.claims[place]) for (at, _), place in np.ndenumerate(shortlist)]
        forth = np.reshape([_clearest(ours, theirs) for ours, theirs in pairs], shortlist.shape)
        back = np.reshape([_clearest(theirs, ours) for ours, theirs in pairs], shortlist.shape)
        ours, theirs = (np.array([c[0].is_sentence for c in side.claims]) for side in (source, target))
        either, both = ours[:, None] | theirs[shortlist], ours[:, None] & theirs[shortlist]
        same = (forth == Reading.SAME) | (back == Reading.SAME)
        adds, lacks = (forth == Reading.ADDS) & ~same, (back == Reading.ADDS) & ~same
        is_open = ~(same | adds | lacks)
        is_mixed = np.minimum(forth, back) == Reading.MIXED
        # Each has all the other's words, and yet they do not plainly say the same.
        self.is_reordered = (forth == Reading.MIXED) & (back == Reading.MIXED)
        above = _years_above(source, target, shortlist)
        covers, is_covered = (above >= 0) & (above <= 1), (above <= 0) & (above >= -1)
        # Where a sentence recurs, as in several grades or strands, its words do not tell which is meant.
        is_only = _is_only(same, shortlist) | _is_only(same & (above == 0), shortlist)
        is_phrase = np.array([len(claims[0].words) > 1 for claims in source.claims])
        self.plain = {
            SAME: is_only & is_phrase[:, None] & (covers | is_covered),
            INCLUDES: adds & covers,
            PART_OF: lacks & is_covered,
        }
        self._possible = {
            SAME: np.where(either, same & (covers | is_covered), ~(adds | lacks | is_mixed)),
            INCLUDES: self.plain[INCLUDES] | is_open & _may_be_part(back, both, above >= 0),
            PART_OF: self.plain[PART_OF] | is_open & _may_be_part(forth, both, above <= 0),
        }

    def correct(self, chances: dict[str, Array]) -> dict[str, Array]:
        return {
            relation: 1 - (1 - values * self._possible[relation]) * (1 - _SURE * self.plain[relation])
            for relation, values in chances.items()
        }


def _clearest(ours: list[Claim], theirs: list[Claim]) -> Reading:
    """Of their titles in any language."""
    return min(compare_claims(one, other) for one in ours for other in theirs)


def _may_be_part(readings: Array, of_sentences: Array, is_not_later: Array) -> Array:
    """One sentence is part of another only if it has that one's words, and qualifies them."""
    narrows = (readings == Reading.NARROWS) & is_not_later
    return np.asarray(np.where(of_sentences, narrows, readings != Reading.MIXED))


def _is_only(chosen: Array, shortlist: Array) -> Array:
    """The chosen pairs that share no class with another."""
    in_column = np.bincount(shortlist.ravel(), chosen.ravel())[shortlist]
    return np.asarray(chosen & (chosen.sum(axis=1, keepdims=True) == 1) & (in_column == 1))


def _years_above(source: Side, target: Side, shortlist: Array) -> Array:
    """It is 0 where their levels overlap, or are not on one scale."""
    levels = Levels([*source.class_levels, *target.class_levels])
    ours, theirs = np.split(levels.group, [len(source)])
    return np.asarray(np.nan_to_num(levels.steps[ours[:, None], theirs[shortlist]]))
