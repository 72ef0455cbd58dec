"""What a learner can take next."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from skillglue.catalog.index import Index
from skillglue.knowledge import Closure


class Offer(NamedTuple):
    id: str
    new: tuple[str, ...]  # the classes that it teaches and the learner lacks


def next_objects(index: Index, knows: Iterable[int], limit: int) -> list[Offer]:
    """In the default sequence. Completing an object is nothing new, or it would be offered for ever."""
    objects, ids = index.objects, index.names.ids
    known, completions = Closure(index.rules, knows), set(index.names.completed.values())

    def offer(position: int) -> Offer:
        new = (ids[n] for n in objects.teaches[position] if n not in known and n not in completions)
        return Offer(objects.records[position].id, tuple(new))

    offers = map(offer, index.ready(known, index.everything))
    return list(islice((each for each in offers if each.new), max(0, limit)))
