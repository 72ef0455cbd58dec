"""The tables, as the newest migration leaves them. Their names allow sharing a database."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

VERSION = "1"  # the newest migration's revision
VERSION_TABLE = "skillglue_version"

metadata = MetaData()

# One row. Every change to the catalog raises its revision, so it also serialises those changes.
state = Table(
    "skillglue_state",
    metadata,
    Column("id", Text, primary_key=True),  # random, to tell stores apart
    Column("revision", BigInteger, nullable=False),
    Column("sources_revision", BigInteger, nullable=False),  # the last revision that changed a source
)

sources = Table(
    "skillglue_sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("origin", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

neighbours = Table(
    "skillglue_neighbours",
    metadata,
    Column("source", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# The latest edit of each object. Read by revision, it is the log that replicas follow.
edits = Table(
    "skillglue_edits",
    metadata,
    Column("key", Text, primary_key=True),  # a digest of the id, which may be too long for an index
    Column("revision", BigInteger, nullable=False, index=True),
    Column("edit", Text, nullable=False),  # JSON
)

answers = Table(
    "skillglue_answers",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("learner", Text, nullable=False),
    Column("event_id", Text, nullable=False),
    Column("skill", Text, nullable=False),
    Column("correct", Boolean, nullable=False),
    Column("item", Text, nullable=False),
    Column("seconds", Double, nullable=False),
    UniqueConstraint("learner", "event_id", name="skillglue_answers_once"),
)

credentials = Table(
    "skillglue_credentials",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("read_only", Boolean, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double),  # revoking sets it
)
