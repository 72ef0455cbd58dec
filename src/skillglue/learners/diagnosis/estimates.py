"""Each learner's own answers on each skill, and the status that they and the model's probability give."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet, SheetAnswer
from skillglue.learners.arrays import Flags, Floats
from skillglue.learners.blame import Given, share_blame
from skillglue.learners.diagnosis.result import Bearing, SkillEstimate
from skillglue.learners.presumption import Presuppositions
from skillglue.learners.status import SkillStatus, Tally, bound_by_status, decide_status

_Tallied = tuple[tuple[Tally, ...], Mapping[str, float]]  # one learner's, by skill; and any relief from blame


def estimate_skills(
    sheet: AnswerSheet,
    skills: Sequence[str],
    uses: Flags,
    probabilities: Floats,
    bearing: Bearing,
    modelled: Sequence[bool],
    order: Presuppositions,
    threshold: float,
) -> Iterator[dict[str, SkillEstimate]]:
    """By learner. `uses` is items by skills, and `modelled` says on which skills the model has its say."""
    backed, opposed = bearing.backs(sheet.scores), bearing.opposes(sheet.scores)
    # The prior alone settles nothing: some answer must bear on the skill.
    estimates = np.where(np.where(probabilities > 0.5, backed, opposed), probabilities, 0.5)
    is_plain = not (sheet.logged and sheet.logged.repeats) and uses.sum(axis=1).max() <= 1
    tallied = _tally_columns(sheet, uses) if is_plain else _tally_answers(sheet, skills, uses)

    @cache
    def support(tallies: tuple[Tally, ...]) -> Mapping[str, float]:
        return {} if all(modelled) else order.support(dict(zip(skills, tallies, strict=True)))

    for (tallies, relief), *rows in zip(tallied, probabilities.tolist(), estimates.tolist(), strict=True):
        weights, found = support(tallies), {}
        for skill, tally, use, probability, estimate in zip(skills, tallies, modelled, *rows, strict=True):
            credit = weights.get(skill, 0.0) + relief.get(skill, 0.0)
            status = decide_status(tally, estimate if use else None, credit, threshold)
            if status is (SkillStatus.NOT_KNOWN if probability > 0.5 else SkillStatus.KNOWN):
                probability = tally.chance  # prerequisites misled the model, as this learner defies them
            if not use:
                probability = bound_by_status(probability, status, tally, threshold)
            found[skill] = SkillEstimate(probability, status, tally)
        yield found


def _tally_answers(sheet: AnswerSheet, skills: Sequence[str], uses: Flags) -> Iterator[_Tallied]:
    """Answer by answer, as a trace does."""
    needs = [[skills[column] for column in np.flatnonzero(row).tolist()] for row in uses]

    @lru_cache(maxsize=10_000)
    def tally(answers: tuple[SheetAnswer, ...]) -> _Tallied:
        given: dict[str, list[Given]] = {skill: [] for skill in skills}
        first, last = dict[str, float | None](), dict[str, float | None]()
        for item, correct, seconds in answers:
            for skill in needs[item]:
                given[skill].append(((item, seconds), correct))
                first.setdefault(skill, seconds)
                last[skill] = seconds
        tallies = {s: Tally().add([c for _, c in own], first.get(s), last.get(s)) for s, own in given.items()}
        blame = share_blame(given, tallies)
        tallies |= {skill: each.tally for skill, each in blame.items()}
        return tuple(tallies.values()), {skill: each.relief for skill, each in blame.items()}

    return map(tally, sheet.answers_in_order())


def _tally_columns(sheet: AnswerSheet, uses: Flags) -> Iterator[_Tallied]:
    """The same, far quicker, where no item is shared or repeated."""
    by_skill = [_tally_column(sheet, column) for column in uses.T]
    return ((tallies, {}) for tallies in zip(*by_skill, strict=True))


def _tally_column(sheet: AnswerSheet, used: Flags) -> list[Tally]:
    items = np.flatnonzero(used)
    turns, seconds = sheet.when(items)
    scores = np.take_along_axis(sheet.scores[:, items], np.argsort(turns, axis=1, kind="stable"), axis=1)

    @cache
    def tally(row: bytes) -> Tally:
        return Tally().add([score == 1 for score in row if score in (0, 1)])

    tallies = [tally(row.tobytes()) for row in scores]
    if seconds is None:
        return tallies
    times = (np.fmin.reduce(seconds, axis=1, initial=np.nan), np.fmax.reduce(seconds, axis=1, initial=np.nan))
    dated = zip(tallies, *(column.tolist() for column in times), strict=True)
    return [each._replace(first=first, last=last) if first == first else each for each, first, last in dated]
