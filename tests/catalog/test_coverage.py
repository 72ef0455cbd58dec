import pytest
from worlds import random_world

import skillglue
from skillglue import InputError, LearningObject, UnknownNameError
from skillglue.model import LOOSE, Relation


@pytest.fixture
def catalog(file):
    return skillglue.load(
        file("goals.csv", "id,parent\nall,\nx,all\ny,all\nboth,y\nboth,x\nnear,all\nnone,all\n"),
        file("ours.csv", "id,parent\nours,\nb1,ours\nb2,ours\nb3,ours\n"),
        file("apart.csv", "id,parent\nisland,\nbay,island\n"),
        file("map.csv", 'from,relation,to\nx,same,"b1; b2"\nnear,related,b3\n'),
        file("units.csv", "id,teaches\nu1,b1\nu2,b2\nu3,b3\nu4,b3\n"),
    )


def test_rows_come_in_tree_order(catalog):
    found = catalog.coverage("goals")
    assert [tuple(row) for row in found.rows] == [
        ("all", None, 0, "partly", ("u1", "u2"), 2),
        ("x", "all", 1, "full", ("u1", "u2"), 2),
        ("y", "all", 1, "partly", ("u1", "u2"), 2),
        ("both", "y", 2, "full", ("u1", "u2"), 2),
        ("near", "all", 1, "loosely", ("u3", "u4"), 2),
        ("none", "all", 1, "not_taught", (), 0),
    ]
    assert found.counts == {"full": 2, "partly": 2, "loosely": 1, "not_taught": 1, "not_connected": 0}


def test_every_taxonomy_and_few_objects(catalog):
    found = catalog.coverage(most_objects=1)
    rows = {row.id: row for row in found.rows}
    assert (len(found.taxonomies), len(rows)) == (3, 12)
    assert rows["bay"].status == "not_connected"
    assert (rows["ours"].objects, rows["ours"].object_count) == (("u1",), 4)
    assert catalog.with_objects(removed=["u2"]).coverage("goals").rows[1][3:] == ("partly", ("u1",), 1)
    with pytest.raises(UnknownNameError):
        catalog.coverage("gaols")
    with pytest.raises(InputError):
        catalog.coverage(most_objects=-1)


def test_without_a_taxonomy_the_rows_are_the_tags(file):
    found = skillglue.load(file("units.csv", "id,requires,teaches\nu,p,q\n")).coverage()
    assert [(row.id, row.status) for row in found.rows] == [("p", "not_taught"), ("q", "full")]
    assert skillglue.load(LearningObject("empty")).coverage().rows == ()


def test_a_deep_chain(file):
    tree = file("chain.csv", "id,parent\nc0,\n" + "".join(f"c{i},c{i - 1}\n" for i in range(1, 3000)))
    units = file("units.csv", "id,teaches\n" + "".join(f"u{i},c{i}\n" for i in range(1, 3000)))
    rows = skillglue.load(tree, units).coverage().rows
    assert [row.object_count for row in rows] == [2999, *range(1, 3000)]
    assert rows[-1].depth == 2999


@pytest.mark.parametrize("seed", range(300))
def test_coverage_agrees_with_a_plain_closure(seed):
    world = random_world(seed, objects=seed % 5, loose=seed % 3)
    catalog = world.load()
    rows = (catalog.coverage(most_objects=None) if catalog.objects else catalog.overview()).rows
    assert sorted(row.id for row in rows) == sorted(world.classes)
    by_id = {item.id: item for item in world.objects}
    alone = {name: world.closure(item.teaches) for name, item in by_id.items()}

    def together(names):
        return world.closure(c for name in names for c in by_id[name].teaches)

    def loosely(known):
        ends = [{s.subject, *s.objects} for s in world.statements if s.relation in LOOSE]
        return world.closure(known.union(*(pair for pair in ends if pair & known)))

    taught, path = together(by_id), []
    edges = {(s.subject, s.objects[0]) for s in world.statements if s.relation is Relation.SUBCLASS}
    for row in rows:
        path[row.depth :] = [row.id]
        assert row.parent == (path[-2] if row.depth else None)
        assert row.parent is None or (row.id, row.parent) in edges
        assert row.object_count == len(row.objects)
        below = world.closure([row.id])
        if row.id in taught:
            assert row.status == "full" and row.id in together(row.objects)
            assert [name for name in by_id if row.id in alone[name]] in ([], list(row.objects))
        elif below & taught:
            assert row.status == "partly" and below & taught <= together(row.objects)
            overlapping = {name for name in by_id if below & alone[name]}
            assert overlapping <= set(row.objects)
            assert overlapping == set(row.objects) or taught != set().union(*alone.values())
        elif row.id in loosely(taught):
            assert row.status == "loosely" and row.id in loosely(together(row.objects))
        else:
            assert row.status in ("not_taught", "not_connected") and not row.objects
