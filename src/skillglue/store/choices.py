"""Each time that one of several objects was picked for a learner, and what came of it."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from skillglue.model import UnknownNameError
from skillglue.store.database import Store, insert_new
from skillglue.store.tables import answers, choices

JUDGED_BY = 3  # a learner's next answers on the skill


class StoredChoice(NamedTuple):
    learner: str
    choice_id: str
    seconds: float
    skill: str  # a key, as `object` is
    object: str
    probability: float
    context: dict[str, Any]  # "features", and each candidate's probability under "candidates"
    outcome: float | None = None


_ALL = select(*(choices.c[name] for name in StoredChoice._fields))


def choices_of(store: Store, learner: str) -> list[StoredChoice]:
    """Oldest first."""
    with store.reading() as connection:
        rows = connection.execute(_ALL.where(choices.c.learner == learner).order_by("seconds", "choice_id"))
        return list(map(StoredChoice._make, rows))


def latest_outcomes(store: Store, skill: str, limit: int) -> list[StoredChoice]:
    """Oldest first, in an order that is the same on every replica."""
    query = _ALL.where(choices.c.skill == skill, choices.c.outcome.is_not(None))
    query = query.order_by(choices.c.outcome_seconds.desc(), *choices.primary_key).limit(limit)
    with store.reading() as connection:
        return list(map(StoredChoice._make, connection.execute(query)))[::-1]


def record_choice(store: Store, choice: StoredChoice) -> StoredChoice:
    """The choice that stands, which is another's if that was first to use the id."""
    this = (choices.c.learner == choice.learner) & (choices.c.choice_id == choice.choice_id)
    with store.writing() as connection:
        connection.execute(insert_new(connection, choices), choice._asdict())
        return StoredChoice._make(connection.execute(_ALL.where(this)).one())


def post_outcome(store: Store, learner: str, choice_id: str, outcome: float) -> StoredChoice:
    """It stands against whatever the learner's answers say."""
    this = (choices.c.learner == learner) & (choices.c.choice_id == choice_id)
    posting = update(choices).where(this).values(outcome=outcome, outcome_seconds=time.time(), posted=True)
    with store.writing() as connection:
        row = connection.execute(posting.returning(*_ALL.selected_columns)).first()
    if row is None:
        raise UnknownNameError(f"the learner has no choice “{choice_id}”. Check the id.", choice_id)
    return StoredChoice._make(row)


def settle_outcomes(connection: Connection, learners: Collection[str], *, again: bool = False) -> None:
    """An outcome is the share right of the next answers on the skill, if no other choice came between.

    `again` also goes over those that are settled, as after a correction.
    """
    later = choices.alias()
    same = (later.c.learner == choices.c.learner) & (later.c.skill == choices.c.skill)
    until = select(later.c.seconds).where(same, later.c.seconds > choices.c.seconds).order_by(later.c.seconds)
    query = _ALL.add_columns(until.limit(1).scalar_subquery().label("until"))
    query = query.where(~choices.c.posted if again else choices.c.outcome.is_(None))
    if len(learners) <= 1_000:  # or the list would pass the database's limit
        query = query.where(choices.c.learner.in_(learners))
    for choice in connection.execute(query).all():
        own = (answers.c.learner == choice.learner) & (answers.c.skill == choice.skill)
        between = answers.c.seconds.between(choice.seconds, choice.until or 1e12)
        following = select(answers.c.correct, answers.c.seconds).where(own, between)
        given = connection.execute(following.order_by("seconds", answers.c.number).limit(JUDGED_BY)).all()
        if len(given) == JUDGED_BY:
            this = (choices.c.learner == choice.learner) & (choices.c.choice_id == choice.choice_id)
            share = sum(each.correct for each in given) / JUDGED_BY
            settled = {"outcome": share, "outcome_seconds": given[-1].seconds}
            connection.execute(update(choices).where(this, ~choices.c.posted).values(settled))
