import signal
from dataclasses import replace

import pytest

from skillglue.formats.document import Document
from skillglue.formats.registry import read_document
from skillglue.model import InputError, LimitError
from skillglue.model.changes import PutSource
from skillglue.store import Replica, Store, parsing

BASE = "local://a/"
TABLE = Document(
    "m.sssom.tsv",
    b"subject_id\tpredicate_id\tobject_id\nx:a\tskos:exactMatch\tx:b\n",
    {"m.sssom.yml": b"curie_map:\n  x: http://x.test/\n"}.get,
)


@pytest.fixture
def parser():
    parser = parsing.Parser(isolated=True)
    yield parser
    parser.close()


def test_the_child_gives_the_same_sources_and_errors(parser):
    with pytest.raises(InputError, match=r"^bad\.owl") as raised:
        parser.parse(Document("bad.owl", b"<rdf:RDF"), BASE)
    assert raised.value.location.file == "bad.owl"
    assert parser.parse(TABLE, BASE) == read_document(TABLE, BASE)
    assert parser.parse(TABLE, BASE).statements[0].subject == "http://x.test/a"


def test_the_childs_death_is_a_refusal(parser):
    def crash(path):
        parser._child.send_signal(signal.SIGSEGV)

    with pytest.raises(LimitError, match=r"m\.sssom\.tsv: its reader crashed"):
        parser.parse(replace(TABLE, neighbour=crash), BASE)
    assert parser.parse(TABLE, BASE).statements


def test_a_reader_that_needs_too_much_memory_is_stopped(parser, monkeypatch):
    monkeypatch.setattr(parsing, "MEMORY_MIB", 64)
    monkeypatch.setattr(parsing, "_MEMORY_PER_BYTE", 0)
    assert parser.parse(TABLE, BASE).statements
    rows = "".join(f"{n},a\n" for n in range(500_000))
    with pytest.raises(LimitError, match="64 MiB"):
        parser.parse(Document("units.csv", f"id,teaches\n{rows}".encode()), BASE)


@pytest.mark.parametrize(("seconds", "is_kept"), [(1000, True), (0, False)])
def test_only_a_child_that_has_done_little_serves_the_next_parser(parser, monkeypatch, seconds, is_kept):
    monkeypatch.setattr(parsing, "_FRESH_SECONDS", seconds)
    parsing._end_waiting()
    parser.parse(TABLE, BASE)
    child = parser._child
    parser.close()
    assert (child.poll() is None) == is_kept
    parser.parse(TABLE, "local://b/")
    assert (parser._child is child) == is_kept


def test_a_child_that_died_waiting_or_was_cut_short_refuses_nothing(parser, monkeypatch):
    monkeypatch.setattr(parsing, "_FRESH_SECONDS", 1000)
    parsing._end_waiting()
    with pytest.raises(ZeroDivisionError):
        parser.parse(replace(TABLE, neighbour=lambda path: 1 / 0), BASE)
    assert parser.parse(TABLE, BASE).statements
    child = parser._child
    parser.close()
    child.kill()
    child.wait()
    assert parser.parse(TABLE, "local://b/").statements


def test_small_files_that_would_swell_the_index_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("skillglue.index.inference.MAX_INFERRED", 50)
    names = ";".join(f"c{n}" for n in range(90))
    pairs = {"map.csv": "from,relation,to\n" + f"{names},includes,{names.replace('c', 'd')}\n" * 3}
    inferred = {
        "classes.csv": "id,parent\nroot,\n" + "".join(f"c{n},root\n" for n in range(200)),
        "before.csv": "before,after\n" + "".join(f"p{n},c{n}\n" for n in range(200)),
        "units.csv": "id,teaches\n" + "".join(f"u{n},root\n" for n in range(20)),
    }
    with Store(tmp_path / "store.db", create=True) as store:
        replica = Replica(store)
        for files, message in ((pairs, "map.csv, row 3.*pairs"), (inferred, "inferred")):
            with pytest.raises(LimitError, match=message):
                replica.apply([PutSource(name, text.encode()) for name, text in files.items()])
        assert replica.snapshot.revision == 0
