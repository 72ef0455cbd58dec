"""The change log, the registry of ids, and more of what is known about learners."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from skillglue.store.format_1 import edit_entries, source_entry

revision = "2"
down_revision = "1"


def upgrade() -> None:
    _create_learner_tables()
    revisions = op.create_table(
        "skillglue_revisions",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("undoes", sa.BigInteger),
    )
    changes = op.create_table(
        "skillglue_changes",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False, index=True),
        sa.Column("subject", sa.Text, nullable=False, index=True),
        sa.Column("entry", sa.Text, nullable=False),
    )
    blobs = op.create_table(
        "skillglue_blobs",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "skillglue_registry",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("registration", sa.Text, nullable=False),
    )
    for name in ("stamp", "registry_stamp", "url"):
        op.add_column("skillglue_state", sa.Column(name, sa.Text, nullable=False, server_default=""))

    # Format 1 kept no history, so all that the store holds becomes its present revision.
    connection, stamp = op.get_bind(), secrets.token_hex(8)
    number = connection.scalar(
        sa.text("UPDATE skillglue_state SET stamp = :s RETURNING revision"), {"s": stamp}
    )
    op.bulk_insert(revisions, [{"number": number, "stamp": stamp, "author": "", "seconds": time.time()}])
    for entry in _entries(connection, blobs):
        subject = hashlib.sha256(json.dumps([entry["kind"], entry["key"]]).encode()).hexdigest()
        connection.execute(
            changes.insert(), {"revision": number, "subject": subject, "entry": json.dumps(entry)}
        )
    op.drop_column("skillglue_state", "sources_revision")
    for name in ("sources", "neighbours", "edits"):
        op.drop_table(f"skillglue_{name}")


def _entries(connection: sa.Connection, blobs: sa.Table) -> Iterator[dict[str, Any]]:
    kept: set[str] = set()

    def keep(data: bytes) -> str:
        if (digest := hashlib.sha256(data).hexdigest()) not in kept:
            connection.execute(blobs.insert(), {"digest": digest, "data": data})
            kept.add(digest)
        return digest

    beside = sa.text("SELECT path, data FROM skillglue_neighbours WHERE source = :name")
    for row in connection.execute(sa.text("SELECT * FROM skillglue_sources ORDER BY position")).all():
        neighbours = {path: keep(data) for path, data in connection.execute(beside, {"name": row.name}).all()}
        yield source_entry(row.name, keep(row.data), row.position, neighbours, row.origin)
    sources_revision = connection.scalar(sa.text("SELECT sources_revision FROM skillglue_state"))
    if not kept and sources_revision:
        yield source_entry("earlier sources", None, 0, {})  # so that the demo does not come back
    edits = connection.execute(sa.text("SELECT edit, revision FROM skillglue_edits")).all()
    yield from edit_entries(json.loads(text) | {"held": made > sources_revision} for text, made in edits)


def _create_learner_tables() -> None:
    if op.get_bind().dialect.name == "sqlite":
        with op.batch_alter_table(
            "skillglue_answers", recreate="always", table_kwargs={"sqlite_autoincrement": True}
        ):
            pass  # copying the table is the only way to give it that option
    op.create_table(
        "skillglue_corrections",
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("event_id", sa.Text, primary_key=True),
        sa.Column("seconds", sa.Double, primary_key=True),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("was_correct", sa.Boolean, nullable=False),
    )
    op.create_table(
        "skillglue_tests",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("notes", sa.JSON, nullable=False),
    )
    op.create_table(
        "skillglue_sittings",
        sa.Column("test", sa.Text, primary_key=True),
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("absent", sa.Boolean, nullable=False),
    )
    op.create_table(
        "skillglue_questions",
        sa.Column("test", sa.Text, primary_key=True),
        sa.Column("item", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("skills", sa.JSON, nullable=False),
    )
    op.create_table(
        "skillglue_choices",
        sa.Column("learner", sa.Text, primary_key=True),
        sa.Column("choice_id", sa.Text, primary_key=True),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("skill", sa.Text, nullable=False, index=True),
        sa.Column("object", sa.Text, nullable=False),
        sa.Column("probability", sa.Double, nullable=False),
        sa.Column("context", sa.JSON, nullable=False),
        sa.Column("outcome", sa.Double),
        sa.Column("outcome_seconds", sa.Double),
        sa.Column("posted", sa.Boolean, nullable=False, server_default=sa.false()),
    )
