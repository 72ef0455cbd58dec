"""Learners' answers. One with a learner and an event id already stored counts once."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, Integer, cast, delete, func, insert, select

from skillglue.model import UnknownNameError
from skillglue.store.database import Store, insert_new
from skillglue.store.numbering import KeyMap
from skillglue.store.tables import OF_LEARNERS, answers, corrections

_ANSWERS_LOCK = 0x616E7377


class StoredAnswer(NamedTuple):
    learner: str
    event_id: str
    skill: str  # a class's id in what `record` takes and `answers_of` gives, and otherwise its key
    correct: bool
    item: str
    seconds: float  # since 1970


_ALL = select(*(answers.c[name] for name in StoredAnswer._fields))
_PRIME = 2**31 - 1
_MIXED = (
    answers.c.number % _PRIME * 48_271
    + cast(answers.c.seconds * 1000, BigInteger)
    + (func.length(answers.c.item) * 2 + cast(answers.c.correct, Integer)) * 16_807
) % _PRIME
_CHECKSUM = _MIXED * _MIXED % _PRIME * _MIXED % _PRIME + 1  # cubed, so that two changes do not cancel


def write_answers(connection: Connection, given: Sequence[StoredAnswer]) -> int:
    """Returns how many were new."""
    if not given:
        return 0
    if len(given) > 1 and connection.dialect.name == "postgresql":
        # Two batches that repeat each other's events in another order would deadlock.
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ANSWERS_LOCK})")
    statement = insert_new(connection, answers).returning(answers.c.number)
    return len(connection.execute(statement, [answer._asdict() for answer in given]).all())


def record(store: Store, given: Sequence[StoredAnswer], keys: KeyMap) -> int:
    """`keys` are the `class_keys` of the snapshot whose ids the answers hold. Returns how many were new."""
    with store.writing() as connection:
        return write_answers(connection, [each._replace(skill=keys.key_of(each.skill)) for each in given])


def correct(store: Store, learner: str, event_id: str, is_correct: bool, author: str) -> None:
    """Regrade an answer. It keeps its time, and takes a new number as if it had just arrived."""
    this = (answers.c.learner == learner) & (answers.c.event_id == event_id)
    with store.writing() as connection:
        regraded = delete(answers).where(this, answers.c.correct != is_correct)
        if row := connection.execute(regraded.returning(*_ALL.selected_columns)).first():
            write_answers(connection, [StoredAnswer._make(row)._replace(correct=is_correct)])
            note = {"seconds": time.time(), "author": author, "was_correct": not is_correct}
            connection.execute(insert(corrections), {"learner": learner, "event_id": event_id, **note})
        elif not connection.execute(_ALL.where(this)).first():
            raise UnknownNameError(f"the learner has no answer “{event_id}”. Check the id.", event_id)


def every_answer(connection: Connection) -> Iterator[StoredAnswer]:
    """In the order of their arrival."""
    rows = connection.execute(_ALL.order_by(answers.c.number).execution_options(yield_per=10_000))
    return map(StoredAnswer._make, rows)


def answers_of(store: Store, learner: str, keys: KeyMap) -> list[StoredAnswer]:
    """By time, and then by arrival, with the ids that their classes now have."""
    query = _ALL.where(answers.c.learner == learner).order_by(answers.c.seconds, answers.c.number)
    with store.reading() as connection:
        return _with_ids(map(StoredAnswer._make, connection.execute(query)), keys)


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


def learners(store: Store, after: str = "", limit: int = 100) -> list[str]:
    """A page of the learners who have answers, in the database's order of text."""
    query = select(answers.c.learner).distinct().where(answers.c.learner > after)
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(answers.c.learner).limit(limit)))


def erase(store: Store, learner: str) -> int:
    """Delete all that is stored about a learner. Returns how many answers went."""
    with store.writing() as connection:
        counts = {
            t: connection.execute(delete(t).where(t.c.learner == learner)).rowcount for t in OF_LEARNERS
        }
    store.scrub()
    return counts[answers]
