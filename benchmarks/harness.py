"""Running each side of a comparison in a process of its own, and checking that they agree."""

import multiprocessing
import operator
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

AFTERWARDS = ExitStack()  # what a side must close once it is measured


class Setting(NamedTuple):
    folder: Path  # for generated inputs, which comparisons share
    tiny: bool

    def size(self, full, tiny):
        return tiny if self.tiny else full


class Work(NamedTuple):
    """`run(repeat)` is timed. Each repeat asks new questions, so no side gains by remembering answers."""

    run: Callable[[int], Any]
    operations: int = 1
    answer: Callable[[Any], Any] = lambda result: result  # what must agree, worked out off the clock
    megabytes: Callable[[], float] | None = None  # the peak of a command that it runs


@dataclass(frozen=True)
class Comparison:
    name: str
    title: str
    ours: Callable[[Setting], Work]
    peers: dict[str, Callable[[Setting], Work]]  # with none, skillglue is timed alone
    prepare: Callable[[Setting], Any] = lambda setting: None
    agree: Callable[[Any, Any], bool] = operator.eq
    repeats: int = 5
    in_process: bool = True  # otherwise the measuring process's memory says nothing
    is_floor: bool = False  # the peer does only what nobody can avoid, so the ratio is our time over its


class Measure(NamedTuple):
    seconds: float  # for one operation, in the fastest repeat
    megabytes: float | None
    answers: list


def peak_megabytes():
    """This process's own peak. getrusage would report the parent's, where that is higher."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def _measure(side, setting, repeats, in_process):
    times, answers = [], []
    with AFTERWARDS:
        work = side(setting)
        for repeat in range(repeats):
            start = time.perf_counter()
            result = work.run(repeat)
            times.append(time.perf_counter() - start)
            answers.append(work.answer(result))
            del result
    megabytes = work.megabytes() if work.megabytes else peak_megabytes() if in_process else None
    return Measure(min(times) / work.operations, megabytes, answers)


def time_each(works):
    """Each runs once, in order, so the first to need an index pays for it."""
    times = {}
    for name, work in works.items():
        start = time.perf_counter()
        work()
        times[name] = time.perf_counter() - start
    return times


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cached_bytecode(setting):
    """An environment in which a checkout starts as fast as an installed package."""
    return os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(setting.folder / "pyc")}


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def compare(comparison, setting):
    """The table's rows for one comparison."""
    comparison.prepare(setting)
    repeats = setting.size(comparison.repeats, 1)
    ours = in_new_process(_measure, comparison.ours, setting, repeats, comparison.in_process)

    def cell(measure):
        return duration(measure.seconds) + (f", {measure.megabytes:,.0f} MB" if measure.megabytes else "")

    if not comparison.peers:
        if False in ours.answers:
            raise SystemExit(f"{comparison.name}: skillglue gave no answer.")
        yield f"| {comparison.title} | {cell(ours)} | | | |"
    for name, side in comparison.peers.items():
        peer = in_new_process(_measure, side, setting, repeats, comparison.in_process)
        if not all(map(comparison.agree, ours.answers, peer.answers)):
            raise SystemExit(f"{comparison.name}: skillglue and {name} disagree.")
        ratio = ours.seconds / peer.seconds if comparison.is_floor else peer.seconds / ours.seconds
        shown = f"{float(f'{ratio:.2g}'):g}" + (" of these" if comparison.is_floor else "×")
        yield f"| {comparison.title} | {cell(ours)} | {name} | {cell(peer)} | {shown} |"
