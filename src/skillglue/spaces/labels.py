"""Checks on the labels, sets of labels and counts that callers pass."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from reprlib import repr as brief
from typing import TypeVar

from skillglue.model import InputError

T = TypeVar("T")
_PLAIN_COLLECTIONS = {frozenset, set, list, tuple}


def as_collection(values: Iterable[T], what: str) -> Collection[T]:
    """`values` as a collection. A string would be read letter by letter, so it is refused."""
    if type(values) in _PLAIN_COLLECTIONS:
        return values  # type: ignore[return-value]
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list or a set, not {brief(values)}. Put it in brackets.")
    return values if isinstance(values, Set) else tuple(values)


def strings(labels: Iterable[str], what: str) -> Collection[str]:
    labels = as_collection(labels, what)
    if not all(issubclass(kind, str) for kind in set(map(type, labels))):
        wrong = next(label for label in labels if not isinstance(label, str))
        raise InputError(f"{what} holds {brief(wrong)}, which is not a string. Give every label as a string.")
    return labels


def distinct_labels(labels: Iterable[str], what: str) -> tuple[str, ...]:
    """The labels in the order given. A set has no order of its own, so it is sorted."""
    given = strings(labels, what)
    ordered = tuple(sorted(given) if isinstance(given, set | frozenset) else given)
    if len(set(ordered)) < len(ordered):
        [(repeated, _)] = Counter(ordered).most_common(1)
        raise InputError(f"{what} holds {repeated!r} more than once. Give each label once.")
    return ordered


def positions(labels: Sequence[str]) -> dict[str, int]:
    return dict(zip(labels, range(len(labels)), strict=True))


def subset(labels: Iterable[str], known: Mapping[str, int], what: str) -> frozenset[str]:
    """`labels` as a set, each of them one of `known`."""
    if isinstance(labels, Mapping):
        raise InputError(
            f"{what} is a mapping, whose values would be lost. Give just the labels that it has."
        )
    members = frozenset(strings(labels, what))
    if not known.keys() >= members:
        unknown = sorted(label for label in members if label not in known)
        raise InputError(
            f"{what} holds {brief(unknown)}, not among {brief(list(known))}. Use only those labels."
        )
    return members


def subsets(
    sets: Iterable[Iterable[str]],
    known: Mapping[str, int],
    what: str,
    place: Callable[[int], str] | None = None,
) -> Sequence[Collection[str]]:
    """Many sets, checked as by `subset`. Plain ones are not copied, so a label may repeat in a set."""
    given: list[Collection[str]] = list(as_collection(sets, what))  # type: ignore[arg-type]
    if _plain_subsets(given, known):
        return given
    return [
        subset(labels, known, place(row) if place else f"{what}[{row}]") for row, labels in enumerate(given)
    ]


def _plain_subsets(sets: Sequence[Collection[str]], known: Mapping[str, int]) -> bool:
    try:
        return set(map(type, sets)) <= _PLAIN_COLLECTIONS and known.keys() >= set().union(*sets)
    except TypeError:
        return False


def row_ids(given: Iterable[str], count: int, what: str) -> tuple[str, ...]:
    ids = distinct_labels(given, what)
    if len(ids) != count:
        raise InputError(f"{what} has {len(ids):,} ids for {count:,} rows. Give one id for each row.")
    return ids


def check_count(count: int, name: str) -> None:
    if not hasattr(count, "__index__") or isinstance(count, bool) or count < 1:
        raise InputError(f"{name} is {brief(count)}. Give a whole number of 1 or more.")
