"""Indenting and cutting lists of lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

Lines = Iterator[str]
MOST_LISTED = 20


def indent(lines: Iterable[str], depth: int = 1) -> Lines:
    return ("  " * depth + line for line in lines)


def first_few(lines: Iterable[str], total: int, most: int = MOST_LISTED, way: str = "--json") -> Lines:
    yield from indent(islice(lines, most))
    if total > most:
        yield f"  … and {total - most:,} more; {way} lists them all"
