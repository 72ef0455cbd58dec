"""Linear and mixed-integer programs for HiGHS, which runs without the GIL."""

from collections.abc import Iterable, Sequence
from math import ceil, inf
from typing import NamedTuple

import highspy

from skillglue.catalog.planning.deadline import Deadline
from skillglue.catalog.planning.landmarks import Landmark
from skillglue.catalog.planning.task import GOAL, Task
from skillglue.knowledge import cycles
from skillglue.model.cancellation import cancellation_test, stop_if_cancelled

_LARGEST_COST = 10**9  # above this, costs are scaled down to where the solver's tolerances make sense
_TOLERANCE = 1e-6
_ROUNDING = 1e-12
_OPTIONS: dict[str, float | str] = {
    # By default the solver stops a hundredth of a percent short of a proof.
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
}


class Solution(NamedTuple):
    actions: list[int]  # the best plan found, in no order; empty if none was
    bound: int  # no plan costs less


class Relaxation(NamedTuple):
    shares: list[float]  # how much of each action is used
    prices: list[float]  # what each landmark adds to the cost
    left: list[float]  # each action's cost, less the prices of its landmarks


class _HittingSet:
    """Column n says whether action n is used. Each landmark has an action that is."""

    def __init__(self, task: Task, landmarks: Iterable[Landmark], whole: bool) -> None:
        self._uppers = [1.0 if whole else inf] * len(task)
        self._whole = [whole] * len(task)
        self._row_lowers: list[float] = []
        self._row_uppers: list[float] = []
        self._starts = [0]
        self._columns: list[int] = []
        self._values: list[float] = []
        for landmark in landmarks:
            self._row(landmark, (), 1, inf)

    def _column(self, upper: float = 1) -> int:
        self._uppers.append(upper)
        self._whole.append(False)
        return len(self._uppers) - 1

    def _row(
        self, plus: Sequence[int], minus: Sequence[int], lower: float, upper: float, weight: float = 1
    ) -> None:
        self._columns += [*plus, *minus]
        self._values += [weight] * len(plus) + [-1] * len(minus)
        self._starts.append(len(self._columns))
        self._row_lowers.append(lower)
        self._row_uppers.append(upper)

    def _model(self, costs: list[float]) -> highspy.HighsLp:
        model, kinds = highspy.HighsLp(), highspy.HighsVarType
        model.num_col_, model.num_row_ = len(self._uppers), len(self._row_lowers)
        model.col_cost_ = costs + [0.0] * (model.num_col_ - len(costs))
        model.col_lower_, model.col_upper_ = [0.0] * model.num_col_, self._uppers
        model.row_lower_, model.row_upper_ = self._row_lowers, self._row_uppers
        model.integrality_ = [kinds.kInteger if whole else kinds.kContinuous for whole in self._whole]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._columns, self._values
        return model

    def run(self, costs: list[float], deadline: Deadline, **options: float | str) -> highspy.Highs:
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.passModel(self._model(costs))
        deadline.check()
        for name, value in {**options, "time_limit": deadline.left}.items():
            highs.setOptionValue(name, value)
        if is_cancelled := cancellation_test():
            highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(is_cancelled()))
        highs.run()
        stop_if_cancelled()
        return highs


class _WholeTask(_HittingSet):
    """The whole task, after Imai and Fukunaga (2015): each fact that is used has exactly one first giver."""

    def __init__(self, task: Task, landmarks: Iterable[Landmark], deadline: Deadline) -> None:
        super().__init__(task, landmarks, whole=True)
        self._used = [self._column() for _ in task.givers]
        self._row([self._used[GOAL]], (), 1, 1)
        rests = {}
        for fact in range(len(task.givers)):
            deadline.check()
            rests[fact] = self._give(task, fact)
        for cycle in cycles(rests):
            self._forbid(cycle, rests, deadline)

    def _give(self, task: Task, fact: int) -> dict[int, list[int]]:
        """Choose a first giver. Returns, for each need, the columns that would make the fact rest on it."""
        firsts = []
        rests: dict[int, list[int]] = {}
        for action in task.givers[fact]:
            if fact in task.needs[action]:
                continue
            first = action
            if len(task.gives[action]) > 1:
                first = self._column()
                self._row([first], [action], -inf, 0)
            firsts.append(first)
            for need in task.needs[action]:
                rests.setdefault(need, []).append(first)
        self._row(firsts, [self._used[fact]], 0, 0)
        for need, columns in rests.items():
            self._row(columns, [self._used[need]], -inf, 0)
        return rests

    def _forbid(self, cycle: list[int], rests: dict[int, dict[int, list[int]]], deadline: Deadline) -> None:
        """Give each fact of a cycle a time, later than those of the facts that it rests on."""
        size = len(cycle)
        times = {fact: self._column(size - 1) for fact in cycle}
        for fact in cycle:
            deadline.check()
            for need, columns in rests[fact].items():
                if need in times:
                    self._row([*columns, times[need]], [times[fact]], -inf, size - 1, weight=size)
                    self._values[-2] = 1
                    for column in columns:
                        self._whole[column] = True
                    if fact in rests[need]:
                        self._row([*columns, *rests[need][fact]], [self._used[need]], -inf, 0)


def relax(task: Task, landmarks: Iterable[Landmark], most: int, deadline: Deadline) -> Relaxation | None:
    """The cheapest way to have a whole action of each landmark, in fractions. None if it is not found."""
    scale, costs = _scale_costs(task, most)
    highs = _HittingSet(task, landmarks, whole=False).run(costs, deadline, presolve="off")
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    solution = highs.getSolution()
    prices, left = ([max(0.0, v) * scale for v in duals] for duals in (solution.row_dual, solution.col_dual))
    return Relaxation([min(1.0, share) for share in solution.col_value], prices, left)


def _scale_costs(task: Task, most: int) -> tuple[int, list[float]]:
    scale = max(1, most // _LARGEST_COST)
    return scale, [min(cost, 2 * most + 2) / scale for cost in task.costs]


def solve(task: Task, landmarks: Iterable[Landmark], most: int, deadline: Deadline) -> Solution:
    """The cheapest plan that costs at most `most`. Where there is none, the bound is one more than that."""
    scale, costs = _scale_costs(task, most)
    program = _WholeTask(task, landmarks, deadline)
    highs = program.run(costs, deadline, objective_bound=most / scale + 0.5, **_OPTIONS)
    status, solution, statuses = highs.getModelStatus(), highs.getSolution(), highspy.HighsModelStatus
    values = solution.col_value[: len(task)] if solution.value_valid else []
    actions = [action for action, value in enumerate(values) if value > 0.5]
    if status in (statuses.kInfeasible, statuses.kObjectiveBound):
        return Solution([], most + 1)
    bound = highs.getInfo().mip_dual_bound * scale
    if status not in (statuses.kOptimal, statuses.kTimeLimit) or not 0 < bound < inf:
        return Solution(actions, 0)
    # The solver may count 0.999999 of an action as the whole, so its bound must meet the true cost.
    cost = min(most + 1, sum(task.costs[action] for action in actions))
    if status == statuses.kOptimal and cost - bound <= 0.5 + cost * _ROUNDING:
        return Solution(actions, cost)
    return Solution(actions, min(most + 1, ceil(bound * (1 - _TOLERANCE))))
