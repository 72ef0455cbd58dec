"""Uploaded tests: who sat each, and what its questions test.

A mark is stored as an answer for each skill of its question, or as one with no skill until that is said.
So whatever reads answers needs to know nothing of tests.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select, update

from skillglue.model import UnknownNameError
from skillglue.model.class_results import ClassResults, Question
from skillglue.model.text import quoted
from skillglue.store.answers import ANSWER_COLUMNS, StoredAnswer, lock_answers, write_answers
from skillglue.store.choices import settle_outcomes
from skillglue.store.database import ConflictError, Store
from skillglue.store.keys import KeyMap
from skillglue.store.tables import answers, corrections, questions, sittings, tests

_STEP = 0.001  # seconds between answers that have no time of their own, which keeps their order


class StoredTest(NamedTuple):
    name: str
    seconds: float  # when it was sat
    notes: list[str]  # how its file was read
    learners: list[str]
    absent: list[str]
    questions: list[Question]

    @property
    def skills(self) -> list[str]:
        return list(dict.fromkeys(skill for question in self.questions for skill in question.skills))

    @property
    def untagged(self) -> list[Question]:
        return [question for question in self.questions if not question.skills]


class ListedTest(NamedTuple):
    name: str
    seconds: float
    learners: int


class Saving(NamedTuple):
    seconds: float  # for marks with no time of their own
    redate: bool = False  # if not, a test that is replaced keeps its date
    replace: bool = False  # other results under this name
    separate: bool = False  # count it even if another test has the very same results
    merge: bool = False  # leave out the answers that another test has


class NameTakenError(ConflictError):
    """A test of this name has other results."""


class SameResultsError(ConflictError):
    """Another test has these very results."""


class SharedAnswersError(ConflictError):
    """Other tests have some of these answers."""


def save_test(store: Store, name: str, results: ClassResults, keys: KeyMap, saving: Saving) -> bool:
    """Returns whether anything changed. A new version keeps the questions' skills and the corrections."""
    digest = _digest(results.learners, results.marks, size=64)
    with store.writing() as connection:
        lock_answers(connection)
        old = connection.execute(select(tests).where(tests.c.name == name)).first()
        seconds = old.seconds if old and not saving.redate else saving.seconds
        given = list(_as_answers(name, results, seconds))
        shared = {} if saving.separate else _find_shared(connection, name, results, given)
        if shared and not saving.merge and old and old.digest == digest:
            shared = {}  # it has been said that they count apart
        # Once the other test has gone, the same file has more to add.
        stored_digest = _digest(digest, len(shared), size=64) if shared else digest
        if old and (old.digest, old.seconds) == (stored_digest, seconds):
            return False
        if old and old.digest != stored_digest and not saving.replace:
            raise NameTakenError(f"there is a test “{name}” already, with other answers.")
        twin = connection.scalar(select(tests.c.name).where(tests.c.digest == digest))
        if twin and not old and not saving.separate:
            raise SameResultsError(f"these very answers are stored already, as “{twin}”.")
        if shared and not saving.merge:
            raise SharedAnswersError(f"of its {len(given):,} answers, {_describe_shared(shared)}.")
        earlier = {each.item: each for each in _read_questions(connection, name)}
        asked = [_with_keys(each, keys) for each in results.questions]
        asked = [each if each.skills else earlier.get(each.item, each) for each in asked]
        given = _with_corrections(connection, name, (each for each in given if each[:2] not in shared))
        _delete_test(connection, name)
        notes = [f.message for f in results.findings if f.code != "lookalike-names"]  # which names learners
        notes += [f"{_describe_shared(shared)}, and left out here."] if shared else []
        connection.execute(
            insert(tests), {"name": name, "digest": stored_digest, "seconds": seconds, "notes": notes}
        )
        present = {mark.learner for mark in results.marks}
        roll = ({"learner": learner, "absent": learner not in present} for learner in results.learners)
        for table, rows in ((sittings, roll), (questions, (each._asdict() for each in asked))):
            connection.execute(
                insert(table), [{"test": name, "position": n, **r} for n, r in enumerate(rows)]
            )
        write_answers(connection, _for_each_skill(name, given, asked))
        settle_outcomes(connection, present, again=True)
    return True


def set_questions(store: Store, name: str, given: Sequence[Question], keys: KeyMap) -> int:
    """Say what some of the questions test. One with no text keeps its own. Returns how many changed."""
    with store.writing() as connection:
        lock_answers(connection)
        stored, changed = {each.item: each for each in _read_questions(connection, name)}, {}
        for question in (_with_keys(each, keys) for each in given):
            if (old := stored.get(question.item)) is None:
                message = f"the test “{name}” has no question “{question.item}”. Check the spelling."
                raise UnknownNameError(message, question.item)
            if (new := question._replace(text=question.text or old.text)) != old:
                this = (questions.c.test == name) & (questions.c.item == new.item)
                connection.execute(update(questions).where(this).values(text=new.text, skills=new.skills))
                changed[_item_id(name, new.item)] = new
        rows = connection.execute(
            delete(answers).where(_of_test(name), answers.c.item.in_(changed)).returning(*ANSWER_COLUMNS)
        )
        firsts = [each for each in map(StoredAnswer._make, rows) if each.event_id.endswith(".0")]
        write_answers(connection, _for_each_skill(name, firsts, changed.values()))
        settle_outcomes(connection, {each.learner for each in firsts}, again=True)
    return len(changed)


def read_test(store: Store, name: str, keys: KeyMap) -> StoredTest:
    with store.reading() as connection:
        test = connection.execute(select(tests).where(tests.c.name == name)).first()
        if test is None:
            raise _no_such_test(name)
        roll = connection.execute(select(sittings).where(sittings.c.test == name).order_by("position")).all()
        asked = [
            q._replace(skills=tuple(map(keys.id_of, q.skills))) for q in _read_questions(connection, name)
        ]
    absent = [row.learner for row in roll if row.absent]
    return StoredTest(name, test.seconds, test.notes, [row.learner for row in roll], absent, asked)


def list_tests(store: Store) -> list[ListedTest]:
    """The latest first."""
    size = select(func.count()).where(sittings.c.test == tests.c.name).scalar_subquery()
    query = select(tests.c.name, tests.c.seconds, size).order_by(tests.c.seconds.desc(), tests.c.name)
    with store.reading() as connection:
        return list(map(ListedTest._make, connection.execute(query)))


def remove_test(store: Store, name: str) -> None:
    """With its answers."""
    with store.writing() as connection:
        lock_answers(connection)
        connection.execute(delete(corrections).where(_of_test(name, corrections)))
        if not _delete_test(connection, name):
            raise _no_such_test(name)


def _no_such_test(name: str) -> UnknownNameError:
    return UnknownNameError(f"there is no test “{name}”. Check the spelling.", name)


def _delete_test(connection: Connection, name: str) -> int:
    connection.execute(delete(answers).where(_of_test(name)))
    for table in (sittings, questions):
        connection.execute(delete(table).where(table.c.test == name))
    return connection.execute(delete(tests).where(tests.c.name == name)).rowcount


def _read_questions(connection: Connection, name: str) -> list[Question]:
    rows = connection.execute(select(questions).where(questions.c.test == name).order_by("position"))
    return [Question(row.item, row.text, tuple(row.skills)) for row in rows]


def _with_keys(question: Question, keys: KeyMap) -> Question:
    return question._replace(skills=tuple(dict.fromkeys(map(keys.key_of, question.skills))))


def _as_answers(name: str, results: ClassResults, seconds: float) -> Iterator[StoredAnswer]:
    """With no skills yet. An event's id ends in the attempt's number and then the skill's."""
    prefix = _event_prefix(name)
    ids = {q.item: (prefix + _digest(q.item), _item_id(name, q.item)) for q in results.questions}
    counts, attempts = Counter(mark.learner for mark in results.marks), Counter[tuple[str, str]]()
    starts = {m.learner: m.seconds for m in reversed(results.marks) if m.seconds is not None}
    latest: dict[str, float] = {}
    for learner, item, correct, stated in results.marks:
        attempts[learner, item] += 1
        if learner not in latest:
            latest[learner] = starts.get(learner, seconds) - (counts[learner] + 1) * _STEP
        latest[learner] = max(stated or 0, latest[learner] + _STEP)
        event, item_id = ids[item]
        yield StoredAnswer(
            learner, f"{event}.{attempts[learner, item]}.0", "", correct, item_id, latest[learner]
        )


def _find_shared(
    connection: Connection, name: str, results: ClassResults, given: Sequence[StoredAnswer]
) -> dict[tuple[str, str], str]:
    """By learner and event, the other test that has an answer to the same question in the same second."""
    timed = [each for each, mark in zip(given, results.marks, strict=True) if mark.seconds is not None]
    if not timed:
        return {}
    own = _event_prefix(name)
    others = {_event_prefix(other): other for other in connection.scalars(select(tests.c.name))}
    others.pop(own, None)
    times = [each.seconds for each in timed]
    query = select(answers.c.learner, answers.c.event_id, answers.c.seconds).where(
        answers.c.event_id.like("test.%.0"), answers.c.seconds.between(min(times) - 1, max(times) + 1)
    )
    stored: dict[tuple[str, str, int], list[str]] = {}
    for learner, event, seconds in connection.execute(query):
        if other := others.get(event[: len(own)]):
            stored.setdefault((learner, event.split(".")[2], int(seconds)), []).append(other)
    return {
        (each.learner, each.event_id): holders.pop()
        for each in timed
        if (holders := stored.get((each.learner, each.event_id.split(".")[2], int(each.seconds))))
    }


def _describe_shared(shared: Mapping[tuple[str, str], str]) -> str:
    holders = quoted(sorted(set(shared.values())))
    return f"{len(shared):,} {'is' if len(shared) == 1 else 'are'} stored already, in {holders}"


def _with_corrections(connection: Connection, name: str, given: Iterable[StoredAnswer]) -> list[StoredAnswer]:
    same = (answers.c.learner == corrections.c.learner) & (answers.c.event_id == corrections.c.event_id)
    query = select(answers.c.learner, answers.c.event_id, answers.c.correct).join(corrections, same)
    mended = {(row[0], row[1]): row[2] for row in connection.execute(query.where(_of_test(name)))}
    return [each._replace(correct=mended[each[:2]]) if each[:2] in mended else each for each in given]


def _for_each_skill(
    name: str, firsts: Iterable[StoredAnswer], asked: Iterable[Question]
) -> list[StoredAnswer]:
    skills = {_item_id(name, question.item): question.skills or ("",) for question in asked}
    return [
        StoredAnswer(learner, f"{event[:-1]}{number}", skill, correct, item, seconds)
        for learner, event, _, correct, item, seconds in firsts
        for number, skill in enumerate(skills[item])
    ]


def _item_id(name: str, item: str) -> str:
    """Most tests have a "Q1"."""
    return f"{name}: {item}" if len(item) <= 120 else f"{name}: {item[:100]}… {_digest(item)}"


def _of_test(name: str, table: Table = answers) -> ColumnElement[bool]:
    roll = select(sittings.c.learner).where(sittings.c.test == name)
    return table.c.learner.in_(roll) & table.c.event_id.startswith(_event_prefix(name))


def _event_prefix(name: str) -> str:
    return f"test.{_digest(name)}."


def _digest(*values: object, size: int = 12) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:size]
