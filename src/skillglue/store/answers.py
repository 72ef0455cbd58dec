"""Learners' answers. One with a learner and an event id already stored counts once."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Integer, cast, delete, func, insert, select, union, update

from skillglue.model import LimitError, UnknownNameError
from skillglue.store.choices import settle_outcomes
from skillglue.store.database import Store, insert_new
from skillglue.store.keys import KeyMap
from skillglue.store.tables import OF_LEARNERS, answers, corrections, questions, sittings, tests

_ANSWERS_LOCK = 0x616E7377


class StoredAnswer(NamedTuple):
    learner: str
    event_id: str
    skill: str  # a class's id in what `record` takes and `answers_of` gives, else its key; or empty
    correct: bool
    item: str
    seconds: float  # since 1970


ANSWER_COLUMNS = [answers.c[name] for name in StoredAnswer._fields]
_ALL = select(*ANSWER_COLUMNS)
_PRIME = 2**31 - 1
_MIXED = (
    answers.c.number % _PRIME * 48_271
    + cast(answers.c.seconds * 1000, BigInteger)
    + (func.length(answers.c.item) * 2 + cast(answers.c.correct, Integer)) * 16_807
) % _PRIME
_CHECKSUM = _MIXED * _MIXED % _PRIME * _MIXED % _PRIME + 1  # cubed, so that two changes do not cancel


def lock_answers(connection: Connection) -> None:
    """Until the transaction ends. SQLite has only one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ANSWERS_LOCK})")


def write_answers(connection: Connection, given: Sequence[StoredAnswer]) -> int:
    """Returns how many were new."""
    if not given:
        return 0
    if len(given) > 1:  # two batches that repeat each other's events in another order would deadlock
        lock_answers(connection)
    statement = insert_new(connection, answers).returning(answers.c.number)
    return len(connection.execute(statement, [answer._asdict() for answer in given]).all())


class Regrade(NamedTuple):
    learner: str
    event_id: str
    correct: bool
    seconds: float  # when it was regraded


def record(store: Store, given: Sequence[StoredAnswer], keys: KeyMap) -> int:
    """`keys` are the `class_keys` of the snapshot whose ids the answers hold. Returns how many were new."""
    return record_and_regrade(store, given, keys, (), "")[0]


def record_and_regrade(
    store: Store, given: Sequence[StoredAnswer], keys: KeyMap, regrades: Sequence[Regrade], author: str
) -> tuple[int, int]:
    """Returns how many were new, and how many verdicts changed."""
    with store.writing() as connection:
        if regrades:
            lock_answers(connection)
        new = write_answers(connection, [each._replace(skill=keys.key_of(each.skill)) for each in given])
        settle_outcomes(connection, {each.learner for each in given})
        return new, sum(_regrade(connection, each, author) for each in regrades)


def correct(store: Store, learner: str, event_id: str, is_correct: bool, author: str) -> None:
    """Regrade an answer now, and with it those on its item's other skills."""
    own = answers.c.learner == learner
    with store.writing() as connection:
        lock_answers(connection)
        answer = connection.execute(_ALL.where(own, answers.c.event_id == event_id)).first()
        if answer is None:
            raise UnknownNameError(f"the learner has no answer “{event_id}”. Check the id.", event_id)
        same = (answers.c.item == answer.item) & (answers.c.seconds == answer.seconds)
        parts = select(answers.c.event_id).where(own, same, answers.c.skill != answer.skill)
        last = connection.scalar(
            select(func.max(corrections.c.seconds)).where(corrections.c.learner == learner)
        )
        now = max(time.time(), (last or 0) + 0.001)  # a caller's clock may have been ahead
        for event in [event_id, *(connection.scalars(parts).all() if answer.item else ())]:
            if answer.correct != is_correct:
                _regrade(connection, Regrade(learner, event, is_correct, now), author)


def _regrade(connection: Connection, regrade: Regrade, author: str) -> bool:
    """Of an answer's regradings the latest stands, in whatever order and however often they arrive."""
    learner, event_id, is_correct, seconds = regrade
    this = (answers.c.learner == learner) & (answers.c.event_id == event_id)
    noted = (corrections.c.learner == learner) & (corrections.c.event_id == event_id)
    if connection.execute(select(corrections).where(noted, corrections.c.seconds >= seconds)).first():
        return False
    changing = update(answers).where(this, answers.c.correct != is_correct).values(correct=is_correct)
    has_changed = bool(connection.execute(changing).rowcount)
    note = {"seconds": seconds, "author": author, "was_correct": is_correct != has_changed}
    connection.execute(insert(corrections), {"learner": learner, "event_id": event_id, **note})
    settle_outcomes(connection, [learner], again=True)
    return has_changed


def corrected_events(store: Store, learner: str) -> set[str]:
    with store.reading() as connection:
        return set(connection.scalars(select(corrections.c.event_id).where(corrections.c.learner == learner)))


def every_answer(connection: Connection) -> Iterator[StoredAnswer]:
    """In the order of their arrival."""
    rows = connection.execute(_ALL.order_by(answers.c.number).execution_options(yield_per=10_000))
    return map(StoredAnswer._make, rows)


def answers_of(store: Store, learner: str, keys: KeyMap, latest: int | None = None) -> list[StoredAnswer]:
    """By time, and then by arrival, with the ids that their classes now have."""
    query = _ALL.where(answers.c.learner == learner).order_by(
        answers.c.seconds.desc(), answers.c.number.desc()
    )
    with store.reading() as connection:
        return _with_ids(map(StoredAnswer._make, connection.execute(query.limit(latest))), keys)[::-1]


def read_log(store: Store, learners: Collection[str], keys: KeyMap, limit: int) -> dict[str, Sequence[Any]]:
    """These learners' answers that name a skill, as the columns of a log."""
    columns = answers.c["learner", "skill", "item", "correct", "seconds"]
    query = select(*columns).where(answers.c.learner.in_(learners), answers.c.skill != "")
    with store.reading() as connection:
        rows = connection.execute(query.order_by(answers.c.number).limit(limit + 1)).all()
    if len(rows) > limit:
        raise LimitError(f"these learners have over {limit:,} answers. Look at fewer of them at a time.")
    names, skills, items, verdicts, times = zip(*rows, strict=True) if rows else [()] * 5
    ids = {key: keys.id_of(key) for key in set(skills)}
    skill_ids = [ids[key] for key in skills]
    return {
        "learner_id": names,
        "skill_id": skill_ids,
        "item_id": items,
        "correct": verdicts,
        "timestamp": times,
    }


def _with_ids(stored: Iterable[StoredAnswer], keys: KeyMap) -> list[StoredAnswer]:
    return [
        each if (id := keys.id_of(each.skill)) == each.skill else each._replace(skill=id) for each in stored
    ]


class Checkpoint(NamedTuple):
    """How far a learner's answers were read, and a checksum of those on each skill."""

    number: int = 0
    checksums: Mapping[str, int] = {}


class LaterAnswers(NamedTuple):
    answers: list[StoredAnswer]  # by time, and then by arrival
    checkpoint: Checkpoint


def answers_after(store: Store, learner: str, checkpoint: Checkpoint, keys: KeyMap) -> LaterAnswers | None:
    """What has arrived since a checkpoint. None if an answer before it has changed, gone or come late."""
    own, read = answers.c.learner == learner, answers.c.number <= checkpoint.number
    sums = select(answers.c.skill, func.sum(_CHECKSUM)).where(own, read).group_by(answers.c.skill)
    later = _ALL.add_columns(answers.c.number, _CHECKSUM).where(own, ~read)
    with store.reading() as connection:
        if checkpoint.number and {row[0]: row[1] for row in connection.execute(sums)} != checkpoint.checksums:
            return None
        rows = connection.execute(later.order_by(answers.c.seconds, answers.c.number)).all()
    found, checksums = [StoredAnswer._make(row[:-2]) for row in rows], Counter(checkpoint.checksums)
    for answer, row in zip(found, rows, strict=True):
        checksums[answer.skill] += row[-1]
    return LaterAnswers(
        _with_ids(found, keys),
        Checkpoint(max((row[-2] for row in rows), default=checkpoint.number), checksums),
    )


def count_by_skill(store: Store) -> dict[str, int]:
    """How many answers there are on each class, by its key."""
    with store.reading() as connection:
        return {
            row[0]: row[1]
            for row in connection.execute(select(answers.c.skill, func.count()).group_by("skill"))
        }


def stored_numbers(store: Store, numbers: Collection[int]) -> set[int]:
    """Those of the answers that are still there. A number is never used twice."""
    with store.reading() as connection:
        return set(connection.scalars(select(answers.c.number).where(answers.c.number.in_(numbers))))


def learners(store: Store, after: str = "", limit: int = 100) -> list[str]:
    """A page of the learners who have answers, in the database's order of text."""
    query = select(answers.c.learner).distinct().where(answers.c.learner > after)
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(answers.c.learner).limit(limit)))


def every_learner(store: Store) -> list[str]:
    """All of whom anything is stored, such as that they were absent."""
    with store.reading() as connection:
        return list(connection.scalars(union(*(select(table.c.learner).distinct() for table in OF_LEARNERS))))


def erase(store: Store, learner: str) -> int:
    """Delete all that is stored about a learner. Returns how many answers went."""
    with store.writing() as connection:
        lock_answers(connection)
        sat = connection.scalars(select(sittings.c.test).where(sittings.c.learner == learner)).all()
        counts = {
            t: connection.execute(delete(t).where(t.c.learner == learner)).rowcount for t in OF_LEARNERS
        }
        for column in (questions.c.test, tests.c.name):  # a test that only they sat may be named after them
            connection.execute(
                delete(column.table).where(column.in_(sat), column.not_in(select(sittings.c.test)))
            )
    store.scrub()  # even if nothing went, since this may repeat a request whose scrubbing failed
    if not any(counts.values()):
        raise UnknownNameError("nothing is stored about a learner with this id. Check its spelling.", learner)
    return counts[answers]
