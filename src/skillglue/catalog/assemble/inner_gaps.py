"""The gaps that keep a sequence from being assembled."""

from collections.abc import Iterable, Sequence

from skillglue.catalog.check import Report, RequirementTest, unmet_tests
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.gaps import Gap
from skillglue.index.tags import Choice
from skillglue.model import Timing
from skillglue.model.cancellation import stop_if_cancelled


def certain_classes(choices: Iterable[Choice]) -> list[int]:
    return [choice[0] for choice in choices if len(choice) == 1]


def inner_gaps(timetable: Timetable) -> list[Gap]:
    """What a learner who can start the first step, and has the entry knowledge, may still lack."""
    index, opening = timetable.index, timetable.step(1)
    first = [choice for position in timetable.at(opening) for choice in index.objects.requires[position]]
    timetable = timetable.knowing([*timetable.knows, *certain_classes(first)])
    by_walk: dict[range, list[RequirementTest]] = {}
    for test in unmet_tests(timetable):
        if test.place not in opening or test.timing is not Timing.BEFORE:
            by_walk.setdefault(test.places, []).append(test)
    choices = [choice for choice in dict.fromkeys(first) if len(choice) > 1]
    found = {
        (test.place, test.requirement)
        for tests in by_walk.values()
        for test in _unmet_despite(tests, choices)
    }
    gaps = Report(timetable).gaps if found else ()
    return [gap for gap in gaps if (gap.place, gap.requirement) in found]


def _unmet_despite(tests: Sequence[RequirementTest], choices: Sequence[Choice]) -> set[RequirementTest]:
    """Those of one walk's tests that still fail. Of a choice, only what follows from every option is sure."""
    left = set(tests)
    if not choices:
        return left
    needing: dict[int, list[RequirementTest]] = {}
    for test in tests:
        for number in test.choice:
            needing.setdefault(number, []).append(test)
    timeline = tests[0].walk.attainment.timeline
    cone = timeline.closure.rules.cone(needing)

    def met_by(option: int) -> set[RequirementTest]:
        sooner = timeline.brought_forward(option, cone).items()
        return {
            test for number, lesson in sooner for test in needing.get(number, ()) if lesson < test.deadline
        }

    for options in filter(set(cone.classes).issuperset, choices):
        stop_if_cancelled()
        if left:
            left -= set.intersection(*map(met_by, options))
    return left
