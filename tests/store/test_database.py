import ntpath
import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from postgres import PASSWORD

import skillglue
from skillglue.model import UnknownNameError
from skillglue.store import (
    Replica,
    Store,
    StoreUnavailableError,
    answers,
    credentials,
    load_catalog,
    named_files,
    tables,
)
from skillglue.store import address as addresses
from skillglue.store.answers import StoredAnswer
from skillglue.store.keys import KeyMap

KEYS = KeyMap({})
OLD_STORES = sorted(Path(__file__).with_name("formats").glob("*.db"))


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    with store.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": tables.VERSION_TABLE})
        assert context.get_current_revision() == tables.VERSION
        assert compare_metadata(context, tables.metadata) == []


def test_each_format_has_a_kept_store():
    assert [path.stem for path in OLD_STORES] == [str(n + 1) for n in range(int(tables.VERSION))]


@pytest.mark.parametrize("kept", OLD_STORES, ids=lambda path: path.stem)
def test_a_store_of_each_format_opens(kept, tmp_path):
    """Never make these files again: they stand for users' stores."""
    with Store(shutil.copy(kept, tmp_path)) as store:
        catalog = Replica(store).snapshot.catalog
        assert list(catalog.objects) == ["one", "two", "four"]
        assert (catalog.objects["two"].title, catalog.objects["two"].metadata.languages) == (
            "Edited",
            ("en",),
        )
        assert [(gap.object, gap.any_of) for gap in catalog.check().gaps] == [
            ("four", ("http://a.test/Ratios",))
        ]
        assert catalog.covers(["http://a.test/Fractions"], "http://b.test/F1")  # by a side file's prefixes
        assert answers.answers_of(store, "ann", KEYS) == [
            StoredAnswer("ann", "e1", "http://a.test/Halves", True, "q", 1e9)
        ]
        assert [(each.name, each.read_only) for each in credentials.valid_credentials(store)] == [
            ("lms", True)
        ]


def test_a_newer_store_is_refused_untouched(store, address):
    with store.writing() as connection:
        connection.exec_driver_sql(f"UPDATE {tables.VERSION_TABLE} SET version_num = '99'")
    with pytest.raises(StoreUnavailableError, match="format 99"):  # by a server that is still running
        answers.record(store, [StoredAnswer("ann", "e", "a", True, "", 0)], KEYS)
    store.close()
    before = Path(address).read_bytes() if "://" not in address else None
    with pytest.raises(skillglue.InputError, match=r"format 99.*Upgrade"):
        Store(address, create=True)
    assert before is None or Path(address).read_bytes() == before


def test_reading_never_makes_a_store(address, tmp_path):
    for _ in range(2):
        with pytest.raises(skillglue.InputError, match="no store here"):
            load_catalog(address)
    assert not list(tmp_path.iterdir())


def test_other_files_are_left_alone(file, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE grades (x)")
    for path in (tmp_path / "other.db", file("units.csv", "id,teaches\n" * 20)):
        before = path.read_bytes()
        with pytest.raises(skillglue.Error, match=r"another program's|not a database"):
            Store(path, create=True)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    "spelling",
    [
        "postgresql://tester:{}-wrong@127.0.0.1:{}/postgres",
        "postgresql://tester:{}@127.0.0.1:{}/absent",
        "postgres://tester:{}@127.0.0.1:{}/postgres",
        "postgresql://tester@127.0.0.1:{1}/absent?password={0}",
        "postgresql://tester:x@{}@127.0.0.1:{}/postgres",
        "postgresql://tester:{}@127.0.0.1:port{}/postgres",
        "postgresql:/tester:{}@127.0.0.1:{}/postgres",
        "mysql://tester:{}@127.0.0.1:{}/postgres",
        "tester:{}@127.0.0.1:{}/postgres",
        "host=127.0.0.1 password={} port={}",
    ],
)
def test_no_message_holds_a_password(spelling, postgres):
    with pytest.raises(skillglue.Error) as raised:
        load_catalog(spelling.format(PASSWORD, postgres.port))
    assert PASSWORD not in str(raised.value)


def test_only_the_owner_can_read_the_files_and_an_erased_learner_is_gone_from_them(tmp_path):
    """Interleaved answers make SQLite rebalance its pages, which leaves copies of rows behind."""

    def held():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    chance, names = random.Random(1), [f"learner-{number:04}" for number in range(100)]
    with Store(tmp_path / "store.db", create=True) as store:
        token = credentials.first_token(store)
        events = (f"{chance.getrandbits(chance.choice([30, 120])):x}" for _ in range(6_000))
        answers.record(
            store, [StoredAnswer(chance.choice(names), event, "a", True, "", 0) for event in events], KEYS
        )
        assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600] * 3
        for name in names[:40]:
            assert name.encode() in held()
            assert answers.erase(store, name)
            assert name.encode() not in held()
        assert token.encode() not in held()
        assert answers.learners(store) == names[40:]


def test_an_erasure_that_a_reader_holds_up_is_not_acknowledged(tmp_path, monkeypatch):
    monkeypatch.setattr("skillglue.store.database._CHECKPOINT_TRIES", 1)
    with Store(tmp_path / "store.db", create=True) as store:
        answers.record(store, [StoredAnswer("Zoe Q", "e", "a", True, "", 0)], KEYS)
        with store.reading(), pytest.raises(StoreUnavailableError, match="Repeat"):
            answers.erase(store, "Zoe Q")
        with pytest.raises(UnknownNameError):  # the rows went the first time, and now their traces do
            answers.erase(store, "Zoe Q")
        assert not [path for path in tmp_path.iterdir() if b"Zoe Q" in path.read_bytes()]


def test_overlapping_batches_count_each_answer_once(store):
    given = [StoredAnswer("ann", str(number), "a", True, "", 0) for number in range(1500)]
    with ThreadPoolExecutor() as pool:
        new = list(
            pool.map(
                lambda batch: answers.record(store, batch, KEYS), [given, given[::-1], given * 2, given[:1]]
            )
        )
    assert sum(new) == len(answers.answers_of(store, "ann", KEYS)) == 1500


def test_the_first_token_is_made_once_even_after_it_is_revoked(store):
    with ThreadPoolExecutor() as pool:
        assert len([token for token in pool.map(credentials.first_token, [store] * 4) if token]) == 1
    credentials.revoke(store, "first")
    assert credentials.first_token(store) is None
    assert credentials.create_token(store, "first")
    with pytest.raises(skillglue.InputError, match="already"):
        credentials.create_token(store, "first")


def test_a_session_is_told_by_its_person_or_else_by_when_it_began(store, monkeypatch):
    monkeypatch.setattr(credentials.time, "gmtime", lambda: (2031, 3, 4, 5, 6, 7, 0, 1, 0))
    for person in ("", "editor"):
        credentials.redeem_link(store, credentials.create_link(store, person))
    unnamed, named = (credentials.describe_author(each.name) for each in credentials.valid_credentials(store))
    assert unnamed == "a browser that signed in on 2031-03-04 at 05:06:07 UTC"
    assert named.startswith("editor-")
    assert credentials.describe_author("session-0a1b2c3d") == "an unnamed browser (0a1b2c3d)"


def test_an_old_link_does_not_sign_in(store, monkeypatch):
    monkeypatch.setitem(credentials.LIFETIME, credentials.Kind.LINK, -1)
    assert credentials.redeem_link(store, credentials.create_link(store)) is None


def test_an_old_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(skillglue.InputError, match=r"SQLite 3\.35"):
        Store(tmp_path / "store.db", create=True)
    assert not list(tmp_path.iterdir())


def test_a_file_on_another_windows_drive_has_a_label_and_a_store(monkeypatch):
    monkeypatch.setattr(addresses, "os", SimpleNamespace(path=ntpath, fsencode=os.fsencode))
    monkeypatch.setattr(named_files, "Path", PureWindowsPath)
    assert named_files.label_of(r"D:\school\units.csv") == "school/units.csv"
    assert addresses.default_path([r"D:\school\units.csv"]).suffix == ".db"


def test_writes_go_on_between_an_erasures_waits_for_a_reader(tmp_path, monkeypatch):
    with Store(tmp_path / "store.db", create=True) as store:
        written = []

        def write_meanwhile(seconds):
            written.append(
                answers.record(store, [StoredAnswer("bob", str(len(written)), "a", True, "", 0)], KEYS)
            )

        monkeypatch.setattr("skillglue.store.database.time", SimpleNamespace(sleep=write_meanwhile))
        write_meanwhile(0)
        with store.reading(), pytest.raises(StoreUnavailableError):
            answers.erase(store, "bob")
        assert len(answers.answers_of(store, "bob", KEYS)) == len(written) - 1 > 1
