"""A packed column must answer as the list of its cells does."""

import random

import pytest

from skillglue import formats
from skillglue.formats.document import Document
from skillglue.formats.tables.packed_cells import PackedCells
from skillglue.model import InputError


@pytest.mark.parametrize("size", [0, 1, 31, 32, 33, 64, 200])
def test_it_reads_as_a_list(size):
    rng = random.Random(size)
    cells = rng.choices(["", "a", "ab", "b\nc", "é"], k=size)
    packed = PackedCells(cells[:5])
    packed.extend(cells[5:])
    assert list(packed) == [packed[at] for at in range(-len(packed), 0)] == cells
    assert packed == cells != [*packed, ""]
    for cell in ("", "a", "b", "é"):
        assert (cell in packed, packed.count(cell)) == (cell in cells, cells.count(cell))
    for _ in range(100):
        rows = slice(rng.randint(-70, 210), rng.randint(-70, 210), rng.choice([None, None, 7, -1]))
        assert packed[rows] == cells[rows]
    with pytest.raises(IndexError):
        packed[size]


def read_long_table(odd_row):
    rows = [f"o{at},a{at},b{at}" for at in range(21_000)]
    rows[20_992] = odd_row
    return formats.read(Document("long.csv", "\n".join(["id,requires,teaches", *rows]).encode()))[0]


def test_a_long_table_is_tidied_as_a_short_one_is():
    record = read_long_table("'=x,(inferred),• b").objects[20_992]
    assert (record.id, record.requires, record.teaches, record.location.row) == ("=x", None, "b", 20_994)


def test_an_error_cell_is_found_far_down():
    with pytest.raises(InputError, match="#REF!") as error:
        read_long_table("x,a,#REF!")
    assert error.value.location.row == 20_994
