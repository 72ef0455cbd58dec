"""Recurrences along the last axis, in linear work and logarithmic depth (Blelloch 1990).

Sequences lie end to end, and the first step of each ignores its input. So one learner with a long history
costs no more than many learners with short ones.
"""

from collections.abc import Callable, Sequence

import numpy as np

from skillglue.learners.arrays import Floats

Steps = Sequence[Floats]


def running_sums(values: Floats, carried: Floats) -> Floats:
    """s[i] = values[i] + carried[i] * s[i - 1]."""

    def apply(step: Steps, state: Floats) -> Floats:
        return step[0] + step[1] * state

    return _scan((values, carried), apply, lambda one, two: (apply(two, one[0]), one[1] * two[1]))


def filter_chain(if_no: Floats, if_yes: Floats, ratio: Floats) -> Floats:
    """The probability of "yes" after each step of a hidden chain with two states.

    A step ends in "yes" with probability `if_no` or `if_yes`, by the state that it starts in. What it shows
    is `ratio` times as likely from "yes" as from "no".
    """

    def apply(step: Steps, state: Floats) -> Floats:
        weighed = state * step[2]
        return step[0] + (step[1] - step[0]) * weighed / (weighed + (1 - state))

    def join(one: Steps, two: Steps) -> Steps:
        no, yes = one[0] * two[2], one[1] * two[2]
        from_no, from_yes, span = no + (1 - one[0]), yes + (1 - one[1]), two[1] - two[0]
        return two[0] + span * no / from_no, two[0] + span * yes / from_yes, one[2] * from_yes / from_no

    return _scan((if_no, if_yes, ratio), apply, join)


def _scan(
    steps: Steps, apply: Callable[[Steps, Floats], Floats], join: Callable[[Steps, Steps], Steps]
) -> Floats:
    levels = [steps]
    while (length := steps[0].shape[-1]) > 1:
        steps = join([part[..., : length - 1 : 2] for part in steps], [part[..., 1::2] for part in steps])
        levels.append(steps)
    states = np.array(levels.pop()[0])
    for steps in reversed(levels):
        odd, states = states, np.array(steps[0])
        states[..., 1::2] = odd
        states[..., 2::2] = apply([part[..., 2::2] for part in steps], states[..., 1:-1:2])
    return states
