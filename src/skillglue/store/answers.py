"""Learners' answers. One with a learner and an event id already stored counts once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from skillglue.store.database import Store, insert_new
from skillglue.store.tables import answers

_ANSWERS_LOCK = 0x616E7377


class Answer(NamedTuple):
    learner: str
    event_id: str
    skill: str  # a class id
    correct: bool
    item: str
    seconds: float  # since 1970


_ALL = select(*(answers.c[name] for name in Answer._fields))


def write_answers(connection: Connection, given: Sequence[Answer]) -> int:
    """Returns how many were new."""
    if not given:
        return 0
    if len(given) > 1 and connection.dialect.name == "postgresql":
        # Two batches that repeat each other's events in another order would deadlock.
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ANSWERS_LOCK})")
    statement = insert_new(connection, answers).returning(answers.c.number)
    return len(connection.execute(statement, [answer._asdict() for answer in given]).all())


def record(store: Store, given: Sequence[Answer]) -> int:
    with store.writing() as connection:
        return write_answers(connection, given)


def every_answer(connection: Connection) -> Iterator[Answer]:
    """In the order of their arrival."""
    rows = connection.execute(_ALL.order_by(answers.c.number).execution_options(yield_per=10_000))
    return map(Answer._make, rows)


def answers_of(store: Store, learner: str) -> list[Answer]:
    """By time, and then by arrival."""
    query = _ALL.where(answers.c.learner == learner).order_by(answers.c.seconds, answers.c.number)
    with store.reading() as connection:
        return list(map(Answer._make, connection.execute(query)))


def learners(store: Store, after: str = "", limit: int = 100) -> list[str]:
    """A page of the learners who have answers, in the database's order of text."""
    query = select(answers.c.learner).distinct().where(answers.c.learner > after)
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(answers.c.learner).limit(limit)))


def erase(store: Store, learner: str) -> int:
    """Returns how many answers went."""
    with store.writing() as connection:
        count = connection.execute(delete(answers).where(answers.c.learner == learner)).rowcount
    store.scrub()
    return count
