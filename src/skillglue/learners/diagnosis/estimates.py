"""Each learner's own answers on each skill, and the status that they and the model's probability give."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.answers.scores import UNSCORED
from skillglue.learners.arrays import Flags, Floats
from skillglue.learners.diagnosis.result import Bearing, SkillEstimate
from skillglue.learners.presumption import Presuppositions
from skillglue.learners.status import SkillStatus, Tally, bound_by_status, decide_status


def estimate_skills(
    sheet: AnswerSheet,
    skills: Sequence[str],
    uses: Flags,
    probabilities: Floats,
    bearing: Bearing,
    informed: bool,
    order: Presuppositions,
    threshold: float,
) -> Iterator[dict[str, SkillEstimate]]:
    """By learner. `uses` is items by skills, and `informed` says that the user chose the model or its noise.

    The model also has its say on skills that share an item, as only it can share out the blame.
    """
    backed, opposed = bearing.backs(sheet.scores), bearing.opposes(sheet.scores)
    # The prior alone settles nothing: some answer must bear on the skill.
    estimates = np.where(np.where(probabilities > 0.5, backed, opposed), probabilities, 0.5)
    modelled = (informed | uses[uses.sum(axis=1) > 1].any(axis=0)).tolist()
    by_skill = [_tallies(sheet, uses, column, probabilities, threshold) for column in range(len(skills))]

    @cache
    def support(tallies: tuple[Tally, ...]) -> Mapping[str, float]:
        return {} if all(modelled) else order.support(dict(zip(skills, tallies, strict=True)))

    for tallies, *rows in zip(
        zip(*by_skill, strict=True), probabilities.tolist(), estimates.tolist(), strict=True
    ):
        weights, found = support(tallies), {}
        for skill, tally, use, probability, estimate in zip(skills, tallies, modelled, *rows, strict=True):
            status = decide_status(tally, estimate if use else None, weights.get(skill, 0.0), threshold)
            if status is (SkillStatus.NOT_KNOWN if probability > 0.5 else SkillStatus.KNOWN):
                probability = tally.chance  # prerequisites misled the model, as this learner defies them
            if not use:
                probability = bound_by_status(probability, status, tally, threshold)
            found[skill] = SkillEstimate(probability, status, tally)
        yield found


def _tallies(
    sheet: AnswerSheet, uses: Flags, skill: int, probabilities: Floats, threshold: float
) -> list[Tally]:
    """A wrong answer is left out where another skill that the item needs is the likelier cause."""
    items = np.flatnonzero(uses[:, skill])
    others = uses[items] & (np.arange(uses.shape[1]) != skill)
    scores = sheet.scores[:, items]
    if others.any():
        excused = ((probabilities < 0.5) @ others.T) & (probabilities[:, [skill]] > 1 - threshold)
        scores = np.where((scores == 0) & excused, UNSCORED, scores)
    turns, seconds = sheet.when(items)
    scores = np.take_along_axis(scores, np.argsort(turns, axis=1, kind="stable"), axis=1)

    @cache
    def tally(row: bytes) -> Tally:
        return Tally().add([score == 1 for score in row if score in (0, 1)])

    tallies = [tally(row.tobytes()) for row in scores]
    if seconds is None:
        return tallies
    times = (np.fmin.reduce(seconds, axis=1, initial=np.nan), np.fmax.reduce(seconds, axis=1, initial=np.nan))
    dated = zip(tallies, *(column.tolist() for column in times), strict=True)
    return [each._replace(first=first, last=last) if first == first else each for each, first, last in dated]
