"""Why a class is covered, in stated facts."""

from collections.abc import Sequence
from typing import NamedTuple

from skillglue.knowledge.closure import Closure
from skillglue.knowledge.rules import Split
from skillglue.model import Statement
from skillglue.model.cancellation import stop_if_cancelled


class Step(NamedTuple):
    """By this statement, knowing all the premises means knowing the conclusion."""

    premises: tuple[str, ...]
    conclusion: str
    statement: Statement


class Proof(NamedTuple):
    """Each step uses only given classes and earlier conclusions. A goal that is given needs no step."""

    goal: str
    given: tuple[str, ...]
    steps: tuple[Step, ...]


def prove(closure: Closure, goal: int, ids: Sequence[str]) -> Proof:
    stop_if_cancelled()
    given = []
    steps = []
    seen = set()
    pending: list[int | Step] = [goal]
    while pending:
        top = pending.pop()
        if isinstance(top, Step):
            steps.append(top)
            continue
        if top in seen:
            continue
        seen.add(top)
        reason = closure.reasons[top]
        if reason is None:
            given.append(ids[top])
        elif isinstance(reason, Split):
            pending.append(Step(reason.statement.objects, ids[top], reason.statement))
            pending += reversed(reason.parts)
        else:
            pending += (Step((ids[reason],), ids[top], closure.rules.statement_of(reason, top)), reason)
    return Proof(ids[goal], tuple(given), tuple(steps))
