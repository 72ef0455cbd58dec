"""Naming every repeated id in one error, so that one round of corrections is enough."""

from collections.abc import Sequence

from skillglue.model.text import listing

_MOST = 200


def say_other_repeats(repeats: Sequence[tuple[str, int | None, int | None]]) -> str:
    """A sentence about each id with its two rows, or nothing if there are none."""
    named = [f'"{id}" (rows {first} and {second})' for id, first, second in repeats]
    return f"The same goes for {listing(named, most=_MOST)}. " if named else ""
