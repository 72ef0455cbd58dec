"""Catalogs of awkward shapes, written as the files that users would have."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

SHAPES = ("tree", "chain", "fan", "crosswalk", "root")


class Files(NamedTuple):
    sources: list[Path]
    goal: str  # a class that some plan reaches
    broad: str  # a class that covers many
    order: list[str]  # ten objects


def _write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_shape(folder, shape, size):
    """`size` objects, and as many classes in two taxonomies.

    "chain" is one line of subclasses and "fan" one parent. "crosswalk" maps every class, half of them by
    splits. In "root", every hundredth object teaches a whole taxonomy. One object in 50 comes too early.
    """
    rng, half = random.Random(size), size // 2
    parent = {"chain": lambda i: i - 1, "fan": lambda i: 0}.get(shape, lambda i: (i - 1) // 4)
    folder.mkdir(exist_ok=True)
    sources = [
        _write(
            folder / f"{t}.csv",
            ("id", "label", "parent"),
            [(f"{t}{i}", f"Topic {t.upper()} {i}", f"{t}{parent(i)}" if i else "") for i in range(half)],
        )
        for t in "ab"
    ]
    mapped = range(1, half, 1 if shape == "crosswalk" else 20)
    inner = (
        range(1, half // 4 - 1, 2 if shape == "crosswalk" else 20) if shape not in ("chain", "fan") else ()
    )
    splits = [(f"a{i}", "same", "; ".join(f"b{4 * i + k}" for k in range(1, 5))) for i in inner]
    mappings = [*((f"a{i}", "same", f"b{i}") for i in mapped), *splits]
    mappings += [(f"a{rng.randrange(half)}", "related", f"b{rng.randrange(half)}") for _ in range(size // 50)]
    sources.append(_write(folder / "map.csv", ("from", "relation", "to"), mappings))

    taught = [f"{rng.choice('ab')}{rng.randrange(half // 4, half)}" for _ in range(size)]
    if shape == "chain":
        taught.sort(key=lambda name: -int(name[1:]))
    rows = []
    for i, teaches in enumerate(taught):
        earlier = [taught[rng.randrange(i // 2)] for _ in range(rng.randrange(3))] if i > 1 else []
        requires = [*earlier, *([taught[rng.randrange(i, size)]] if i % 50 == 49 else [])]
        broad = "; a0" if shape == "root" and i % 100 == 99 else ""
        rows.append((f"o{i}", f"Lesson {i}", "; ".join(requires), teaches + broad, rng.randrange(5, 65, 5)))
    sources.append(_write(folder / "objects.csv", ("id", "title", "requires", "teaches", "minutes"), rows))
    return Files(sources, taught[-2], "a1", [f"o{i}" for i in rng.sample(range(size), 10)])
