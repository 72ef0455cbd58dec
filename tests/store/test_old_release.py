"""Seeded stores that version 0.1.0 fills and serves, against what they hold after migration."""

import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

from skillglue.model import Error
from skillglue.model.changes import PutSource
from skillglue.store import NamedFiles, Replica, Store, answers, export, importing

HERE = Path(__file__).parent
RELEASE = "17983ac"
SEEDS = range(24)


def classes(name, ids):
    return "id,label,parent\n" + "".join(f"{id},{name} topic {id},\n" for id in ids)


def units(rng, name, is_tagged):
    """Such files share their ids. Every title is unique, and so tells which object an edit reached."""

    def cell():
        return "; ".join(f"skill {n}" for n in rng.sample(range(5), rng.randint(1, 2))) if is_tagged else ""

    rows = (f"u{n},{name} unit {n},{cell()},{cell()},{10 + n}\n" for n in rng.sample(range(5), 4))
    return "id,title,requires,teaches,minutes\n" + "".join(rows)


def coded_lessons(codes):
    def lesson(code):
        term = {
            "@type": "DefinedTerm",
            "termCode": code,
            "name": f"Music {code}",
            "inDefinedTermSet": "music",
        }
        head = {"@context": "https://schema.org", "@type": "LearningResource", "@id": f"https://e.org/{code}"}
        return head | {"name": f"Song {code}", "teaches": term}

    return json.dumps(list(map(lesson, codes)))


def plan(seed):
    rng = random.Random(seed)
    sources = {f"{name}.csv": units(rng, name, rng.random() < 0.6) for name in rng.sample("pqr", 3)}
    sources |= {"maths.csv": classes("maths", "123"), "songs.jsonld": coded_lessons(["7", "#N/A", "LO-8"])}
    sources |= {"art.csv": classes("art", "34")} if rng.random() < 0.5 else {}
    kinds = ["title", "requires", "teaches", "minutes", "remove"]
    return {
        "sources": sources,
        "edits": [(rng.randrange(99), rng.choice(kinds), rng.randrange(99)) for _ in range(6)],
        "later": {"q.csv": units(rng, "q", True)} if rng.random() < 0.3 else {},
        "removed": rng.sample(["maths.csv", "songs.jsonld"], rng.randint(0, 1)),
    }


@pytest.fixture(scope="module")
def made(tmp_path_factory, need):
    """A folder for each seed, with the store, its export and what was served."""
    folder = tmp_path_factory.mktemp("old")
    command = [need(shutil.which("git"), "git"), "archive", RELEASE, "src"]
    archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True).stdout
    if not archive:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            (path := folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(member).read())
    for seed in SEEDS:
        (folder / str(seed)).mkdir()
        (folder / str(seed) / "plan.json").write_text(json.dumps(plan(seed)))
    environment = os.environ | {"PYTHONPATH": str(folder / "src")}
    subprocess.run([sys.executable, HERE / "formats/write_1.py", folder], env=environment, check=True)
    return folder


def migrate(folder, route, target):
    """The path of a store that has the old one's contents."""
    if route != "export":
        shutil.copy(folder / "store.db", target / "old.db")
    if route == "store":
        return target / "old.db"
    if route == "exported unloaded":
        with Store(target / "old.db") as store:
            export.export(store, (folder := target) / "export")
    with Store(target / "new.db", create=True) as store:
        importing.deliver(Replica(store), importing.gather([folder / "export"]))
    return target / "new.db"


def meanings(replica):
    def label(name):
        try:
            return replica.snapshot.catalog.describe(replica.snapshot.catalog.resolve(name)).label
        except Error:
            return None

    return [
        label(each.skill) for each in answers.answers_of(replica.store, "ann", replica.snapshot.class_keys)
    ]


@pytest.mark.parametrize("route", ["store", "export", "exported unloaded"])
@pytest.mark.parametrize("seed", SEEDS)
def test_edits_and_answers_mean_what_they_did(made, tmp_path, seed, route):
    served = json.loads((made / str(seed) / "served.json").read_text())
    with Store(migrate(made / str(seed), route, tmp_path)) as store:
        replica = Replica(store)
        for snapshot in (replica.snapshot, Replica(store).snapshot):
            # An edit that lapsed because another file took its id may hold again, but on no other object.
            objects = [
                o for o in snapshot.catalog.objects.values() if not o.title.startswith((*served["lapsed"],))
            ]
            shown = {o.title: [sorted(map(len, o.requires)), len(o.teaches), o.minutes] for o in objects}
            assert shown == served["objects"]
        before = meanings(replica)
        # An id such as "maths:1" named nothing once the other table had gone. Now it names its class again.
        assert all(was in (now, None) for was, now in zip(served["skills"], before, strict=True))
        replica.apply([PutSource("sport.csv", classes("sport", [*"1234567", "LO-8"]).encode())])
        assert meanings(replica) == meanings(Replica(store)) == before


def test_the_first_files_that_are_named_get_their_answers_and_no_others_do(made, tmp_path):
    seed = next(
        s for s in SEEDS if plan(s)["removed"] == ["maths.csv"] and "art.csv" not in plan(s)["sources"]
    )
    for name in ("maths", "sport", "drama"):
        (tmp_path / f"{name}.csv").write_text(classes(name, "12" if name == "maths" else "123"))
    with Store(migrate(made / str(seed), "store", tmp_path)) as store:
        importing.deliver(Replica(store), importing.gather([tmp_path / "sport.csv"]))
        assert meanings(Replica(store))[:3] == [None] * 3
        for named in (["maths"], ["maths", "drama"]):
            replica = Replica(store, NamedFiles([tmp_path / f"{name}.csv" for name in named]))
            assert meanings(replica)[:3] == ["maths topic 1", "maths topic 2", None]
    with Store(tmp_path / "new.db", create=True) as store:
        importing.deliver(
            Replica(store), importing.gather([made / str(seed) / "export", tmp_path / "maths.csv"])
        )
        assert meanings(Replica(store))[:3] == ["maths topic 1", "maths topic 2", None]
