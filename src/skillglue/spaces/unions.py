"""The minimal ways to satisfy several choices at once, without a powerset."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.errors import past_limit
from skillglue.spaces.labels import positions
from skillglue.spaces.minima import minimal_masks, minimal_sets
from skillglue.spaces.packed import PackedSets, is_sparse, pack

Labels = Collection[str]
# A mask and a frozenset answer to the same `|` and `&`, so one method serves dense and sparse sets.
S = TypeVar("S", int, frozenset[str])


def minimal_unions(
    choices: Sequence[Collection[Labels]], barred: Iterable[Labels], max_states: int
) -> Collection[Labels]:
    """The minimal unions of one set from each choice that contain no `barred` set.

    Choices are multiplied in one at a time, and non-minimal unions dropped at each step, as in Berge's
    method for minimal transversals. Narrow choices go first, since they often settle wider ones.
    """
    forced = _reach(labels for choice in choices if len(choice) == 1 for labels in choice)
    undecided = [minimal_sets(choice) for choice in choices if not any(map(forced.issuperset, choice))]
    steps = sorted([[forced], *undecided], key=len)
    used = _reach(chain.from_iterable(steps))
    bars = minimal_sets(filter(used.issuperset, barred))
    if not all(steps) or not all(bars):
        return frozenset()
    if is_sparse(len(used), sum(max(map(len, step)) for step in steps)):
        return set(_multiply(steps, bars, frozenset[str], minimal_sets, max_states))
    labels = sorted(used)
    packer = partial(pack, position=positions(labels))
    return PackedSets(labels, set(_multiply(steps, bars, packer, minimal_masks, max_states)))


def _reach(sets: Iterable[Labels]) -> frozenset[str]:
    return frozenset(chain.from_iterable(sets))


def _multiply(
    choices: Iterable[Collection[Labels]],
    barred: Collection[Labels],
    encode: Callable[[Labels], S],
    minimal: Callable[[Iterable[S]], list[S]],
    max_states: int,
) -> list[S]:
    unions = [encode(())]
    used: set[str] = set()
    for choice in choices:
        reach = _reach(choice)
        options = list(map(encode, choice))
        at_risk = [encode(bar) for bar in barred if not reach.isdisjoint(bar)]
        if at_risk or not used.isdisjoint(reach):
            unions = absorb(_extend(unions, options, at_risk), minimal, max_states)
        else:  # Over separate labels, no union can contain another.
            check_limit(len(unions) * len(options), max_states)
            unions = [union | option for union in unions for option in options]
        used |= reach
    return unions


def _extend(unions: list[S], options: list[S], barred: list[S]) -> Iterator[S]:
    """Unions that already hold an option come first, as they may absorb many of the rest."""
    lookup = set(options)
    lacking = []
    for union in unions:
        if union in lookup or any(option & union == option for option in options):
            yield union
        else:
            lacking.append(union)
    grown = (union | option for union in lacking for option in options)
    yield from (union for union in grown if all(bar & union != bar for bar in barred)) if barred else grown


def absorb(sets: Iterable[S], minimal: Callable[[Iterable[S]], list[S]], max_states: int) -> list[S]:
    """The minimal ones of a stream, with no more than twice `max_states` held at once."""
    held = set()
    for member in sets:
        stop_if_cancelled()
        held.add(member)
        if len(held) > 2 * max_states:
            held = set(minimal(held))
            check_limit(len(held), max_states)
    minima = minimal(held)
    check_limit(len(minima), max_states)
    return minima


def check_limit(count: int, max_states: int) -> None:
    if count > max_states:
        raise past_limit(
            "Finding the minimal sets would hold more than",
            "max_states",
            max_states,
            "of them at once. Ask a narrower question",
        )
