"""What an answer says of each skill, where its item needs several.

A wrong answer may be another skill's fault, and a right one was a guess if another skill is lacking. This
rests on one learner's own answers, so that a test, a log and the service come to the same status.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from skillglue.learners.status import KNOWN_AT, LATEST, USUAL_GUESS, USUAL_SLIP, Tally, logistic, weigh

LOOKED_BACK = 50  # answers on each skill
_ROUNDS = 8  # of belief propagation
_SURE = 30.0  # log-odds, past which no more is told apart

Given = tuple[Hashable, bool]  # what an answer has in common with its other skills' (or None), and if right


class Blame(NamedTuple):
    tally: Tally  # without the wrong answers that another skill explains
    relief: float  # what to add to its log-odds, since shared answers say less


class _SharedBlame(NamedTuple):
    correct: bool
    places: dict[str, int]  # among the answers on each of its skills
    others: dict[str, float]  # by skill, the chance that the learner has the item's other skills


def share_blame(answers: Mapping[str, Sequence[Given]], tallies: Mapping[str, Tally]) -> dict[str, Blame]:
    """For the skills that share an answer. `answers` has each skill's latest, oldest first."""
    recent = {skill: given[-LOOKED_BACK:] for skill, given in answers.items()}
    shared, places = _find_shared(recent), dict[str, dict[int, _SharedBlame]]()
    for answer in shared:
        for skill, place in answer.places.items():
            places.setdefault(skill, {})[place] = answer
    alone = {s: [c for at, (_, c) in enumerate(recent[s]) if at not in own] for s, own in places.items()}
    beliefs = _propagate({s: weigh(sum(own), own.count(False)) for s, own in alone.items()}, shared)
    return {
        skill: _blame(
            tallies[skill], recent[skill], beliefs[skill], {p: a.others[skill] for p, a in own.items()}
        )
        for skill, own in places.items()
    }


def _find_shared(answers: Mapping[str, Sequence[Given]]) -> list[_SharedBlame]:
    distinct = [set(own) for own in answers.values()]
    if sum(map(len, distinct)) == len(set[Given]().union(*distinct)):
        return []
    found: dict[tuple[Given, int], dict[str, int]] = {}
    for skill in sorted(answers):
        seen: dict[Given, int] = {}
        for place, given in reversed(list(enumerate(answers[skill]))):
            if given[0] is not None:
                seen[given] = seen.get(given, 0) + 1
                found.setdefault((given, seen[given]), {})[skill] = place
    return [
        _SharedBlame(key[0][1], own, dict.fromkeys(own, 0.5)) for key, own in found.items() if len(own) > 1
    ]


def _propagate(alone: dict[str, float], shared: list[_SharedBlame]) -> dict[str, float]:
    """Each skill's log-odds. It also settles each answer's `others`."""
    beliefs = _believe(alone, shared)
    for _ in range(_ROUNDS):
        for correct, _, others in shared:
            apart = {s: logistic(max(beliefs[s] - _weight(correct, p), -_SURE)) for s, p in others.items()}
            together = math.prod(apart.values())
            for skill, chance in apart.items():  # by halves, or two skills trade the blame to and fro
                others[skill] = (others[skill] + together / chance) / 2
        beliefs = _believe(alone, shared)
    return beliefs


def _believe(alone: dict[str, float], shared: list[_SharedBlame]) -> dict[str, float]:
    beliefs = dict(alone)
    for correct, _, others in shared:
        for skill, chance in others.items():
            beliefs[skill] += _weight(correct, chance)
    return beliefs


def _weight(correct: bool, others: float) -> float:
    """What an answer adds to a skill's log-odds, given the chance that the item's other skills are there."""
    ratio = (1 - USUAL_SLIP) / USUAL_GUESS if correct else USUAL_SLIP / (1 - USUAL_GUESS)
    return math.log(1 - others + others * ratio)


def _blame(tally: Tally, answers: Sequence[Given], belief: float, others: Mapping[int, float]) -> Blame:
    is_sure = logistic(belief) >= KNOWN_AT
    kept = [
        (c, p) for at, (_, c) in enumerate(answers) if (p := others.get(at, 1.0)) >= 0.5 or c or not is_sure
    ]
    latest = kept[-LATEST:]
    tally = tally._replace(wrong=tally.wrong - len(answers) + len(kept), latest=tuple(c for c, _ in latest))
    weighed = latest[len(latest) - len(tally.weighed) :]
    return Blame(tally, sum(_weight(correct, chance) - _weight(correct, 1) for correct, chance in weighed))
