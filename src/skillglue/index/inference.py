"""The requirements of objects that state none, from the prerequisites between classes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from skillglue.index.postings import Postings
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Closures, Rules
from skillglue.knowledge.walks import reach_nearest
from skillglue.model import LimitError

# A broad tag brings the prerequisites of all that is under it, so small files could fill the memory.
MAX_INFERRED = 1_000_000
_INFERRED_PER_LESSON = 100
_CLASSES_RANKED = 256  # what needs a class further from an object's tags comes last, as it was stated

Lesson = tuple[int, ...]


def infer_requirements(
    rules: Rules, before: Mapping[int, Sequence[int]], lessons: Iterable[Lesson]
) -> dict[Lesson, tuple[Choice, ...]]:
    """A lesson requires the direct prerequisites of what it covers, less what it covers itself.

    Those of the classes nearest to its tags come first.
    """
    distinct = list(dict.fromkeys(lessons))
    by_tag, covered = Postings(enumerate(distinct)), Closure(rules, chain.from_iterable(distinct))
    closures = Closures(rules, chain(before, *before.values()), covered).learn(lambda n: by_tag.any_of((n,)))
    lacking: dict[Lesson, dict[int, list[int]]] = {lesson: {} for lesson in distinct}
    spare = MAX_INFERRED + _INFERRED_PER_LESSON * len(distinct)
    for later, prerequisites in before.items():
        for earlier in prerequisites:
            items = closures.covering(later) - closures.covering(earlier)
            if (spare := spare - len(items)) < 0:
                raise LimitError(
                    f"the objects' inferred requirements pass the limit of {MAX_INFERRED:,}, and "
                    f"{_INFERRED_PER_LESSON} for each object. Tag narrower classes, or state requirements."
                )
            for item in items:
                lacking[distinct[item]].setdefault(later, []).append(earlier)

    def requirements(lesson: Lesson, needs: Mapping[int, Sequence[int]]) -> tuple[Choice, ...]:
        nearest: Iterable[int] = lesson
        if len(needs) > 1 and not needs.keys() <= set(lesson):
            nearest = reach_nearest(rules.down, lesson, _CLASSES_RANKED)
            if len(nearest) < _CLASSES_RANKED:
                nearest = Closure(rules, lesson).reasons  # which also places the wholes of splits
        needed = chain.from_iterable(needs.get(later, ()) for later in chain(nearest, needs))
        return tuple((number,) for number in dict.fromkeys(needed))

    return {lesson: requirements(lesson, needs) for lesson, needs in lacking.items()}
