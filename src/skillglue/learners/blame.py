"""Which skill a wrong answer counts against, where its item needs several.

It rests on one learner's own answers, so that a test, a log and the service come to the same status.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from skillglue.learners.status import KNOWN_AT, LATEST, USUAL_GUESS, USUAL_SLIP, Tally, logistic, weigh

LOOKED_BACK = 50  # answers on each skill
_ROUNDS = 6  # of belief propagation

Given = tuple[Hashable, bool]  # what an answer has in common with its other skills' (or None), and if right
_Miss = dict[str, int]  # a wrong answer's place among the answers on each of its skills


class Blame(NamedTuple):
    tally: Tally  # without the wrong answers that another skill explains
    relief: float  # the log-odds that it takes back from those that another skill may explain


def share_blame(answers: Mapping[str, Sequence[Given]], tallies: Mapping[str, Tally]) -> dict[str, Blame]:
    """For the skills that share a wrong answer. `answers` has each skill's latest, oldest first."""
    recent = {skill: given[-LOOKED_BACK:] for skill, given in answers.items()}
    misses = _shared_misses(recent)
    shared = Counter(skill for miss in misses for skill in miss)
    own = {}
    for skill, count in shared.items():
        right = sum(correct for _, correct in recent[skill])
        own[skill] = weigh(right, len(recent[skill]) - right - count)
    beliefs, companions = _propagate(own, misses)
    others: dict[str, dict[int, float]] = {skill: {} for skill in shared}
    for miss, chances in zip(misses, companions, strict=True):
        for skill, place in miss.items():
            others[skill][place] = chances[skill]
    return {skill: _blame(tallies[skill], recent[skill], beliefs[skill], others[skill]) for skill in shared}


def _shared_misses(answers: Mapping[str, Sequence[Given]]) -> list[_Miss]:
    misses: dict[tuple[Hashable, int], _Miss] = {}
    for skill in sorted(answers):
        seen: dict[Hashable, int] = {}
        for place in reversed(range(len(answers[skill]))):
            item, correct = answers[skill][place]
            if item is not None and not correct:
                seen[item] = seen.get(item, 0) + 1
                misses.setdefault((item, seen[item]), {})[skill] = place
    return [miss for miss in misses.values() if len(miss) > 1]


def _propagate(own: dict[str, float], misses: list[_Miss]) -> tuple[dict[str, float], list[dict[str, float]]]:
    """Each skill's log-odds; and by miss and skill, the chance that the learner has its other skills."""
    beliefs, companions = own, [dict.fromkeys(miss, 0.0) for miss in misses]
    for _ in range(_ROUNDS):
        earlier, beliefs = beliefs, dict(own)
        for chances in companions:
            apart = {skill: logistic(earlier[skill] - _weight(chance)) for skill, chance in chances.items()}
            for skill, chance in chances.items():
                others = math.prod(each for other, each in apart.items() if other != skill)
                chances[skill] = (chance + others) / 2  # damped, or two skills trade the blame to and fro
                beliefs[skill] += _weight(chances[skill])
    return beliefs, companions


def _weight(others: float) -> float:
    """What a wrong answer says of a skill, given the chance that the item's other skills are there."""
    return math.log(1 - others + others * USUAL_SLIP / (1 - USUAL_GUESS))


def _blame(tally: Tally, answers: Sequence[Given], belief: float, others: Mapping[int, float]) -> Blame:
    is_sure = logistic(belief) >= KNOWN_AT
    kept = [place for place in range(len(answers)) if not (is_sure and others.get(place, 1) < 0.5)]
    latest = kept[-LATEST:]
    tally = tally._replace(
        wrong=tally.wrong - len(answers) + len(kept), latest=tuple(answers[place][1] for place in latest)
    )
    return Blame(tally, sum(_weight(others[place]) - _weight(1) for place in latest if place in others))
