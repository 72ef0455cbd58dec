"""What pending rows would close, against accepting each and loading again."""

import random

import pytest

import skillglue
from skillglue.formats.document import Document
from skillglue.model import Location, Source
from skillglue.model.reviews import ReviewRow


def world(rng):
    sides = [[f"{side}{n}" for n in range(5)] for side in "ab"]
    texts = {
        f"{names[0][0]}.csv": "id,label,parent\n"
        + "".join(f"{c},{c},{rng.choice(['', *names[:at]])}\n" for at, c in enumerate(names))
        for names in sides
    }
    every = [*sides[0], *sides[1]]
    lessons = (f"L{n},{rng.choice(every)},{rng.choice(['', *every])}\n" for n in range(5))
    texts["course.csv"] = "id,requires,teaches\n" + "".join(lessons)
    parts = "; ".join(rng.sample(sides[1][2:], 2))
    texts["map.csv"] = f"from,relation,to\n{rng.choice(sides[0])},same,{rng.choice([parts, 'b1'])}\n"
    rows = [
        ReviewRow(f"L{rng.randrange(5)}", rng.choice(["teaches", "addresses"]), (rng.choice(every),))
        for _ in range(4)
    ]
    for _ in range(5):
        relation = rng.choice(["same", "same", "includes", "part of", "close"])
        rows.append(
            ReviewRow(rng.choice(sides[0]), relation, (*rng.sample(sides[1], rng.choice([1, 1, 2])),))
        )
    distinct = {row.key: row for row in rows}.values()
    rows = [row._replace(location=Location("review", at)) for at, row in enumerate(distinct, 2)]
    return [Document(name, text.encode()) for name, text in texts.items()], rows


def load(documents, rows):
    return skillglue.load(*documents, Source("review", "review table", review_rows=rows))


def gaps(catalog):
    return {(gap.object, gap.any_of) for gap in catalog.check().gaps}


def test_a_row_is_said_to_close_only_the_gaps_that_it_closes():
    found = possible = 0
    for seed in range(120):
        documents, rows = world(random.Random(seed))
        catalog = load(documents, rows)
        closed = {row: gaps(catalog) - gaps(load(documents, [row._replace(accepted=True)])) for row in rows}
        for row, impact in zip(rows, catalog.impact(rows), strict=True):
            said = {(gap.object, gap.requirement.any_of) for gap in impact.closes}
            assert said <= closed[row], (seed, row)
            found, possible = found + len(said), possible + len(closed[row])
        for gap in catalog.check().gaps:
            assert all((gap.object, gap.any_of) in closed[row] for row in gap.pending), seed
    assert found >= 0.95 * possible > 100


@pytest.fixture
def catalog(file):
    return skillglue.load(
        file("a.csv", "id,label,parent\na,Algebra,\n"),
        file("b.csv", "id,label,parent\nb,Equations,\n"),
        file("course.csv", "id,requires,teaches\nL1,,a\nL2,b,\nL3,b,\nL4,,\n"),
    )


def test_impact_names_gaps_and_objects(catalog):
    rows = [
        ReviewRow("a", "same", ("b",)),
        ReviewRow("L4", "teaches", ("b",)),
        ReviewRow("x", "same", ("y",)),
    ]
    mapping, late, unknown = catalog.impact(rows)
    assert ([gap.object for gap in mapping.closes], mapping.connects) == (["L2", "L3"], ("L1", "L2", "L3"))
    assert (late.closes, late.connects) == ((), ("L2", "L3"))
    assert unknown == ((), (), 0)
    assert [gap.place for gap in catalog.impact(rows, ["L2", "L4", "L3"])[1].closes] == [3]
