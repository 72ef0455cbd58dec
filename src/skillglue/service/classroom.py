"""A class's tests and statuses, for the API and the pages alike. These block, so run them on a lane."""

import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.document import Document
from skillglue.learners import LearnerTrace
from skillglue.model import InputError, LimitError, Location, UnknownNameError
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.class_results import ClassResults, Question
from skillglue.model.errors import names_from
from skillglue.model.text import shorten
from skillglue.service import limits
from skillglue.service.http.context import RequestContext
from skillglue.service.http.problems import in_path
from skillglue.store import answers, class_tests
from skillglue.store.class_tests import Saving, StoredTest
from skillglue.store.parsing import read_apart

if TYPE_CHECKING:
    from skillglue.suggest import NearClass

TEST_NAME = r"^[^\x00-\x1f\x7f/]{1,100}$"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_SUGGESTIONS = 3
_FAINT = 0.05  # a less likely suggestion is only noise


def upload_test(
    context: RequestContext,
    name: str,
    document: Document,
    q_matrix: Document | None = None,
    *,
    on: date | None = None,
    replace: bool = False,
    separate: bool = False,
    merge: bool = False,
) -> bool:
    """Store a file of answers, and perhaps one of what they test. Returns whether anything changed."""
    from skillglue.formats.answers.class_results import read_results

    if not re.fullmatch(TEST_NAME, name):
        raise InputError("a test's name has 1 to 100 characters, and no slash. Give another.")
    results, catalog = read_apart(read_results, document), context.catalog
    _require_storable(results, document.location)
    results = results._replace(questions=[_with_classes_if_known(catalog, q) for q in results.questions])
    tagged = _read_questions(catalog, q_matrix, results.questions) if q_matrix else []
    saving = Saving(_moment_of(on), on is not None, replace, separate, merge)
    has_changed = class_tests.save_test(
        context.service.store, name, results, context.snapshot.class_keys, saving
    )
    return bool(tagged and tag_questions(context, name, tagged)) or has_changed


def _moment_of(day: date | None) -> float:
    """Noon, or now if that is still to come."""
    now = time.time()
    noon = now if day is None else datetime(day.year, day.month, day.day, 12, tzinfo=UTC).timestamp()
    if not 86_400 < noon < now + 86_400 + 7_200:  # it is already tomorrow in some places
        raise InputError("the test's date is in the future, or before 1970. Give the day that it was sat.")
    return min(noon, now)


def _require_storable(results: ClassResults, place: Location) -> None:
    sizes = (
        (results.learners, limits.TEST_LEARNERS, "learners"),
        (results.questions, limits.TEST_QUESTIONS, "questions"),
        (results.marks, limits.TEST_ANSWERS, "answers"),
    )
    for held, limit, what in sizes:
        if len(held) > limit:
            raise LimitError(
                f"it has {len(held):,} {what}, and the limit is {limit:,}. Send it in parts.", place
            )
    if not results.marks:
        raise InputError("it holds no answers. Write 1 for right and 0 for wrong.", place)
    for learner in results.learners:
        if len(learner) > limits.ID_LENGTH or _CONTROL.search(learner):
            raise InputError(f"the name “{shorten(learner)}” is too long, or not one line. Mend it.", place)
    for question in results.questions:
        if len(question.item.encode()) > 2_000 or "\0" in question.item:
            raise InputError(f"the heading “{shorten(question.item)}” cannot be stored. Shorten it.", place)
    if max(mark.seconds or 0 for mark in results.marks) > time.time() + limits.CLOCK_SKEW_SECONDS:
        raise InputError(
            "some of its times are in the future. Those with no time zone are read as UTC.", place
        )


def _with_classes_if_known(catalog: Catalog, question: Question) -> Question:
    """A log's own names for skills may be no classes. They then stand as the question's text."""
    with suppress(UnknownNameError):
        return question._replace(skills=tuple(map(catalog.resolve, question.skills)))
    return Question(question.item, "; ".join(question.skills))


def _with_classes(catalog: Catalog, question: Question) -> Question:
    if "\0" in "".join((question.item, question.text, *question.skills)):
        raise InputError("a question holds a NUL, which cannot be stored. Remove it.")
    with names_from(Location(f"Question “{shorten(question.item)}”")):
        return question._replace(skills=tuple(map(catalog.resolve, question.skills)))


def _read_questions(catalog: Catalog, document: Document, asked: Iterable[Question]) -> list[Question]:
    from skillglue.formats.answers.class_results import read_questions

    own = {question.item: question.skills for question in asked}
    listed = read_apart(partial(read_questions, items=list(own)), document)
    return [_with_classes(catalog, each._replace(skills=each.skills or own[each.item])) for each in listed]


def tag_questions(context: RequestContext, name: str, questions: Iterable[Question]) -> int:
    """Returns how many changed."""
    tagged = [_with_classes(context.catalog, question) for question in questions]
    return class_tests.set_questions(context.service.store, name, tagged, context.snapshot.class_keys)


def tag_from_file(context: RequestContext, name: str, document: Document) -> int:
    asked = find_test(context, name).questions
    return tag_questions(context, name, _read_questions(context.catalog, document, asked))


def find_test(context: RequestContext, name: str) -> StoredTest:
    with in_path(name):
        return class_tests.read_test(context.service.store, name, context.snapshot.class_keys)


def suggest_skills(context: RequestContext, questions: Iterable[Question]) -> dict[str, list["NearClass"]]:
    """By item, for the questions that have text and no skill yet."""
    worded = [question for question in questions if question.text and not question.skills]
    if not worded or not len(context.catalog.classes):
        return {}
    from skillglue.suggest import TagSuggester

    suggester = TagSuggester(context.catalog, embeddings=context.service.settings.embeddings or False)
    found = {}
    for question in worded:
        stop_if_cancelled()
        found[question.item] = [
            c for c in suggester.near(question.text, _SUGGESTIONS) if c.confidence >= _FAINT
        ]
    return found


def trace_class(context: RequestContext, names: Sequence[str]) -> dict[str, LearnerTrace]:
    """From all of each learner's answers, as on their own page, and not from one test's alone."""
    service, traced = context.service, dict[str, LearnerTrace]()
    log = answers.read_log(service.store, names, context.snapshot.class_keys, limits.TEST_ANSWERS)
    if log["timestamp"]:
        now = max(time.time(), *log["timestamp"])  # a caller's clock may be ahead
        numbers = {name: np.array(log[name], float) for name in ("correct", "timestamp")}  # quicker to read
        traced = dict(service.mastery.model.trace(log | numbers, now=now, catalog=context.catalog).learners)
    return {name: traced.get(name) or LearnerTrace(name) for name in names}


def erase_learner(context: RequestContext, learner: str) -> int:
    """Other replicas notice within a second."""
    try:
        with in_path(learner):
            return answers.erase(context.service.store, learner)
    finally:
        context.service.mastery.forget(learner)
