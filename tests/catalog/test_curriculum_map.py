"""The curriculum map: its cells against the plain closure, and the map as written and read back."""

import random
from dataclasses import replace

import pytest
from worlds import random_world

import skillglue
from skillglue import LearningObject, UnreadError
from skillglue.catalog import curriculum_map
from skillglue.formats.spreadsheet_writer import as_csv, as_xlsx
from skillglue.model import Source, Taxonomy
from skillglue.render.curriculum_map import matrix_rows, say_cell, shade

KINDS = ("teaches", "introduces", "practises", "assesses")


def tagged_world(seed, kinds=KINDS):
    rng, world = random.Random(seed), random_world(seed)
    for n in range(5):
        tags = {kind: tuple(rng.sample(world.classes, rng.choice([0, 1, 2]))) for kind in kinds}
        world.objects.append(LearningObject(f"C{n}", **tags))
    return world


def cells(result):
    return {row.object: {id: say_cell(marks) for id, marks in row.cells.items()} for row in result.rows}


@pytest.mark.parametrize("seed", range(60))
def test_each_cell_follows_from_the_closure(seed):
    world = tagged_world(seed)
    result = world.load().curriculum_map("a")
    for outcome in result.outcomes:
        under = world.closure([outcome.id])
        for item, row in zip(world.objects, result.rows, strict=True):
            expected = {}
            for kind in KINDS:
                tags = getattr(item, kind)
                covered = world.closure(tags)
                if not under.isdisjoint(covered if kind == "teaches" else tags):
                    basis = "stated" if outcome.id in tags else "implied" if outcome.id in covered else "part"
                    expected["addresses" if (kind, basis) == ("teaches", "part") else kind] = basis
            assert dict(row.cells.get(outcome.id, ())) == expected
        taught = world.closure(c for item in world.objects for c in item.teaches)
        mastered = "full" if outcome.id in taught else "never" if under.isdisjoint(taught) else "partly"
        assert outcome.mastered == mastered
        is_untested = under.isdisjoint(c for item in world.objects for c in item.assesses)
        assert (outcome.assessed == "never") == is_untested


@pytest.mark.parametrize("seed", range(24))
def test_a_written_map_reads_back_with_the_same_tags(tmp_path, seed):
    world = tagged_world(seed, (*KINDS, "addresses"))
    catalog = world.load()
    rows = matrix_rows(catalog, catalog.curriculum_map("a", depth=seed % 3 or None))
    path = tmp_path / ("map.csv" if seed % 2 else "map.xlsx")
    path.write_bytes(as_csv(rows) if seed % 2 else as_xlsx(rows, "Map", shade=shade))
    taxonomies = [Taxonomy(t, t, [c for c in world.classes if c[0] == t]) for t in "abc"]
    frameworks = Source("world", "in memory", taxonomies=taxonomies, statements=world.statements)
    again = skillglue.load(frameworks, path, trust=True)
    for item in world.objects:
        assert {k: set(v) for k, v in again.objects[item.id].tags.items()} == {
            k: set(v) for k, v in item.tags.items()
        }
    assert cells(again.curriculum_map()) == cells(catalog.curriculum_map())


@pytest.mark.parametrize("write", [as_csv, lambda rows: as_xlsx(rows, "Map", shade=shade)])
def test_users_text_stays_text(tmp_path, write):
    item = LearningObject("=1+1", "@cmd", teaches=("=SUM(A1)", "1.10", "title"), introduces=("Time",))
    catalog = skillglue.load(item, replace(item, id="007"))
    data = write(matrix_rows(catalog, catalog.curriculum_map()))
    (path := tmp_path / ("m.xlsx" if data[:2] == b"PK" else "m.csv")).write_bytes(data)
    assert b'"=' not in data or data[:2] == b"PK"
    assert cells(skillglue.load(path).curriculum_map()) == cells(catalog.curriculum_map())


def test_the_map_goes_through_the_gate(tmp_path):
    (path := tmp_path / "m.csv").write_text("Course,SO1,SO2\nA,I,Q\nB,M,R\n")
    with pytest.raises(UnreadError, match="“Q”"):
        skillglue.load(path).curriculum_map()


def test_a_map_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(curriculum_map, "MAX_MARKS", 3)
    with pytest.raises(skillglue.LimitError, match="depth"):
        tagged_world(1).load().curriculum_map()
