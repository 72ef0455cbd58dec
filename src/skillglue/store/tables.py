"""The tables, as the newest migration leaves them. Their names allow sharing a database."""

from sqlalchemy import (
    JSON,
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
    false,
)

VERSION = "2"  # the newest migration's revision
VERSION_TABLE = "skillglue_version"

_SERIAL = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData()

# One row. Every change to the catalog raises its revision, so it also serialises those changes.
state = Table(
    "skillglue_state",
    metadata,
    Column("id", Text, primary_key=True),  # random, to tell stores apart
    Column("revision", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False, server_default=""),  # that of its revision
    Column("registry_stamp", Text, nullable=False, server_default=""),  # changes with the registry
    Column("url", Text, nullable=False, server_default=""),  # at which it was last served
)

revisions = Table(
    "skillglue_revisions",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("stamp", Text, nullable=False),  # random
    Column("author", Text, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("undoes", BigInteger),
)

# The log. The last entry about a subject is its state. Nothing about a learner is ever written here.
changes = Table(
    "skillglue_changes",
    metadata,
    Column("number", _SERIAL, primary_key=True),
    Column("revision", BigInteger, nullable=False, index=True),
    Column("subject", Text, nullable=False, index=True),  # a digest, since a key may be too long to index
    Column("entry", Text, nullable=False),  # JSON
)

# Every version of every source and side file.
blobs = Table(
    "skillglue_blobs",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

registry = Table(
    "skillglue_registry",
    metadata,
    Column("source", Text, primary_key=True),  # a digest of its label
    Column("registration", Text, nullable=False),  # JSON
)

answers = Table(
    "skillglue_answers",
    metadata,
    Column("number", _SERIAL, primary_key=True),
    Column("learner", Text, nullable=False),
    Column("event_id", Text, nullable=False),
    Column("skill", Text, nullable=False),  # a class's key, or empty while its question has none
    Column("correct", Boolean, nullable=False),
    Column("item", Text, nullable=False),
    Column("seconds", Double, nullable=False),
    UniqueConstraint("learner", "event_id", name="skillglue_answers_once"),
    sqlite_autoincrement=True,  # a number is never used twice, so a reader can ask for what is new
)

# What an answer was before each time that it was corrected.
corrections = Table(
    "skillglue_corrections",
    metadata,
    Column("learner", Text, primary_key=True),
    Column("event_id", Text, primary_key=True),
    Column("seconds", Double, primary_key=True),
    Column("author", Text, nullable=False),
    Column("was_correct", Boolean, nullable=False),
)

# An uploaded file of answers.
tests = Table(
    "skillglue_tests",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),  # of all its marks, so that a second upload is noticed
    Column("seconds", Double, nullable=False),
    Column("notes", JSON, nullable=False),  # how it was read; they name no learner
)

# Who was to sit each test.
sittings = Table(
    "skillglue_sittings",
    metadata,
    Column("test", Text, primary_key=True),
    Column("learner", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("absent", Boolean, nullable=False),
)

# What each question of a test is about.
questions = Table(
    "skillglue_questions",
    metadata,
    Column("test", Text, primary_key=True),
    Column("item", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("skills", JSON, nullable=False),  # a list of classes' keys
)

# Each time that one of several objects was picked for a learner, and what came of it.
choices = Table(
    "skillglue_choices",
    metadata,
    Column("learner", Text, primary_key=True),
    Column("choice_id", Text, primary_key=True),
    Column("seconds", Double, nullable=False),
    Column("skill", Text, nullable=False, index=True),  # the key of the class that it was to teach
    Column("object", Text, nullable=False),  # its key
    Column("probability", Double, nullable=False),  # with which it was picked
    Column("context", JSON, nullable=False),  # the other candidates, and the learner's features
    Column("outcome", Double),  # from 0 to 1, once it is known
    Column("outcome_seconds", Double),
    Column("posted", Boolean, nullable=False, server_default=false()),  # the outcome is not from answers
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

OF_LEARNERS = tuple(table for table in metadata.tables.values() if "learner" in table.c)
