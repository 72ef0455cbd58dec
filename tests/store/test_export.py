import csv

import pytest

import skillglue
from skillglue.formats.answers.answer_log import read_answer_log
from skillglue.model import Contributor, Location, Metadata, ObjectRecord, Part, Tag
from skillglue.render.json.check import check_json
from skillglue.render.json.sources import info_json
from skillglue.store import Replica, Store, StoredSource, answers, export
from skillglue.store.answers import Answer

AWKWARD = ["ann", "ann ", "=1+1", "'quoted", ' Zoë, "Z"', "007", "-", "%41", "a\xa0%41\u200b", "a\r\nb"]
METADATA = Metadata(
    "text", contributors=(Contributor("A"),), ages=(7, None), parts=(Part("p"),), other=(("k", "v"),)
)


@pytest.fixture
def exported(store, tmp_path):
    replica = Replica(store)
    export.deliver(replica, export.gather(skillglue.demo_sources()))
    replica.change_sources([StoredSource("../../outside.csv", b"id,teaches\nfar,Ratios\n")])
    first, second, *_ = replica.snapshot.catalog.objects
    new = ObjectRecord("new", "New", None, ((Tag("Ratios"),),), 1.5, Location(""), METADATA)
    replica.change_objects([new, new._replace(id=first)], removed=[second])
    answers.record(store, [Answer(a, b, "skill", a < b, b, 1e9 + 1 / 3) for a in AWKWARD for b in AWKWARD])
    assert export.export(store, tmp_path / "out") == (5, 3, 100)
    return tmp_path / "out"


def test_an_export_imports_again_to_the_same_catalog_and_answers(store, exported, tmp_path):
    def contents(store):
        catalog = Replica(store).snapshot.catalog
        logs = [answers.answers_of(store, learner) for learner in AWKWARD]
        return dict(catalog.objects), check_json(catalog, catalog.check()), info_json(catalog), logs

    with Store(tmp_path / "copy.db", create=True) as copy:
        for new_answers in (100, 0):
            outcome, count = export.deliver(Replica(copy), export.gather([exported]))
            assert (outcome.snapshot.revision, count) == (1, new_answers)
            assert contents(copy) == contents(store)
    assert not (tmp_path / "outside.csv").exists()


def test_the_answers_are_a_log_in_which_text_stays_text(exported):
    with (exported / "answers.csv").open(encoding="utf-8-sig") as stream:
        assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith(("=", "-"))]
    assert len(read_answer_log(exported / "answers.csv")) == 100


def test_an_export_overwrites_nothing(store, exported):
    with pytest.raises(skillglue.InputError, match="new or empty"):
        export.export(store, exported)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("answers.csv", ",skill,0,", ",skill,maybe,", r"answers\.csv, row 2"),
        ("answers.csv", "1000000000.", "1000000000000.", "Export again"),
        (export.MANIFEST, '"version": 1', '"version": 2', "Upgrade"),
        (export.MANIFEST, '"sources/001', '"../001', "lacks"),
        (export.MANIFEST, '"turn"', '"other"', "Export again"),
        (export.MANIFEST, '"minutes": 1.5', '"minutes": "soon"', "Export again"),
        (export.MANIFEST, '"title": "New"', '"title": 3', "Export again"),
    ],
)
def test_a_damaged_export_is_refused(exported, name, old, new, message):
    (exported / name).write_bytes((exported / name).read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(skillglue.InputError, match=message):
        export.gather([exported])


def test_an_export_with_no_answers_imports(store, tmp_path):
    export.export(store, tmp_path / "out")
    assert export.gather([tmp_path / "out"]).answers == []


def test_answers_that_a_spreadsheet_saved_its_own_way_import(exported):
    expected = export.gather([exported]).answers
    with (exported / "answers.csv").open(encoding="utf-8-sig") as stream:
        rows = [row[::-1] for row in csv.reader(stream)]
    with (exported / "answers.csv").open("w", encoding="utf-16", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(rows)
    assert export.gather([exported]).answers == expected
