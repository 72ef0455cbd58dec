"""A long table is kept and tagged by column, and must give what its rows give one by one."""

import csv
import random
from dataclasses import replace

import pytest

from skillglue import formats
from skillglue.catalog.catalog import Catalog
from skillglue.index.build import build_index

CLASSES = [*(f"c{number}" for number in range(60)), "OR gate", "Sets, finite"]
ODD_CELLS = [
    "unknown",
    "c1, c2",
    "c3;c4;",
    "c5; c5",
    '"c6; c7"',
    "c6; c7",
    "c8; OR gate",
    "Sets, finite",
    "o3",
]


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def index_of(sources):
    return build_index(sources, trust=False, roll_up=(), precedes=False)


def read_catalog(folder, rng, oddness):
    def cell(*odd):
        if rng.random() < oddness:
            return rng.choice([*ODD_CELLS, *odd])
        return "; ".join(rng.choices(CLASSES[:60], k=rng.randrange(4)))

    def rarely(text):
        return text if rng.random() < oddness else ""

    rows = [
        (f"o{at}", cell("c1 or c2; c3", "(inferred)"), cell(), rarely("c9"), rarely("draft"))
        for at in range(1500)
    ]
    return formats.read(
        write_table(folder / "skills.csv", ("id", "parent"), [(name, "") for name in CLASSES]),
        write_table(folder / "objects.csv", ("id", "requires", "teaches", "assesses", "status"), rows),
    )


@pytest.mark.parametrize("seed", range(8))
def test_columns_are_tagged_as_rows_are(tmp_path, seed):
    skills, table = read_catalog(tmp_path, random.Random(seed), oddness=seed / 2000)
    by_column = index_of([skills, table]).objects
    by_row = index_of([skills, replace(table, objects=list(table.objects))]).objects
    for name in ("position", "requires", "teaches", "stated", "withdrawn", "named", "findings"):
        assert getattr(by_column, name) == getattr(by_row, name)
    assert by_column.names.ids == by_row.names.ids


def test_a_record_is_the_same_however_it_is_read(tmp_path):
    skills, table = read_catalog(tmp_path, random.Random(0), oddness=0)
    record = table.objects[-2]
    assert (record.id, record.location.row) == ("o1498", 1500)
    assert record is table.objects[1498] is list(table.objects)[1498]
    assert Catalog(index_of([skills, table])).objects["o1498"].location == record.location
