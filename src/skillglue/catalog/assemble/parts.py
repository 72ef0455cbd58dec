"""An assembly's parts: which wholes among them are opened, and which parts can be linked to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from skillglue.catalog.assemble.inner_gaps import certain_classes
from skillglue.catalog.assemble.metadata import lacks_minutes
from skillglue.catalog.check import unmet_tests
from skillglue.catalog.courses.timetable import Timetable
from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model import (
    InputError,
    LearningObject,
    Part,
    Term,
)
from skillglue.model.addresses import web_address
from skillglue.model.text import quoted


class Nesting:
    """A sequence with each whole that `opens` replaced by its parts. An object counts at its first place."""

    def __init__(self, index: Index, sequence: Iterable[Part], opens: Callable[[int], bool]) -> None:
        self.leaves: dict[str, Part] = {}
        self.opened: dict[str, None] = {}
        self.repeated: dict[str, None] = {}
        path: dict[str, Iterator[Part]] = {}
        pending = iter(sequence)
        while (part := next(pending, None)) or path:
            if part is None:
                _, pending = path.popitem()
                continue
            if part.id in path:
                cycle = list(path)[list(path).index(part.id) :]
                raise InputError(
                    f"“{part.id}” is a part of itself, through {quoted(cycle)}. Remove one link."
                )
            if part.id in self.leaves or part.id in self.opened:
                self.repeated[part.id] = None
            elif (at := index.objects.position.get(part.id)) is None:
                self.leaves[part.id] = part
            elif (record := index.objects.records[at]).metadata.parts and opens(at):
                self.opened[part.id] = None
                path[part.id], pending = (
                    pending,
                    iter([inner._replace(term=part.term or inner.term) for inner in record.metadata.parts]),
                )
            else:
                self.leaves[part.id] = part._replace(
                    title=record.title or part.title, url=record.metadata.url or part.url
                )


def nesting_cautions(index: Index, listed: Nesting, flat: Nesting) -> Iterator[str]:
    if flat.repeated:
        yield f"Listed more than once, and counted at the first place only: {quoted(list(flat.repeated))}."
    if hidden := [name for name in listed.repeated if name not in flat.repeated]:
        yield f"Also inside a part that is kept whole, so the study time may be too high: {quoted(hidden)}."
    position = index.objects.position
    if whole := [name for name in flat.leaves if name in listed.opened and _parts(index, position[name])]:
        yield f"Kept whole, since what is stated differs from the sum of the parts: {quoted(whole)}."


def _parts(index: Index, position: int) -> list[int]:
    """An object's parts, or none unless all of them are loaded."""
    loaded, parts = index.objects.position, index.objects.records[position].metadata.parts
    return [loaded[part.id] for part in parts] if all(part.id in loaded for part in parts) else []


def is_sum_of_parts(index: Index, position: int) -> bool:
    """Whether its parts can take an object's place, with nothing lost and nothing gained."""
    objects = index.objects
    if not (parts := _parts(index, position)):
        return False
    records = objects.records
    if not lacks_minutes(records[position]) and any(lacks_minutes(records[at]) for at in parts):
        return False
    taught = [number for at in parts for number in objects.teaches[at]]
    by_parts, by_whole = Closure(index.rules, taught), Closure(index.rules, objects.teaches[position])
    required = set(map(frozenset, objects.requires[position]))
    entry = Closure(index.rules, certain_classes(objects.requires[position])).reasons.keys()
    in_turn = Timetable(index, [Term(tuple(records[at].id for at in parts))], ())
    lacking = (test.choice for test in unmet_tests(in_turn))
    return (
        position not in objects.corequisites
        and all(number in by_parts for number in objects.teaches[position])
        # A part's completion is a class only once something requires it, which may be after the assembly.
        and all(number in by_whole for number in set(taught) - objects.completions())
        and required <= {frozenset(choice) for at in parts for choice in objects.requires[at]}
        and all(frozenset(c) in required or not entry.isdisjoint(c) for c in lacking)
    )


def linked_parts(timetable: Timetable) -> list[Part]:
    """The innermost parts, each in its term."""
    index = timetable.index
    given = [Part(name, term=term.name) for term in timetable.terms for name in term.objects]
    return list(Nesting(index, given, partial(_is_taken_by_parts, index)).leaves.values())


def _is_taken_by_parts(index: Index, position: int) -> bool:
    """Not so where only the whole has an address, as a course has that lists its chapters."""
    records, loaded = index.objects.records, index.objects.position
    metadata = records[position].metadata
    urls = (records[loaded[p.id]].metadata.url or p.url if p.id in loaded else p.url for p in metadata.parts)
    return not web_address(metadata.url) or all(map(web_address, urls))


def is_linked(index: Index, name: str) -> bool:
    nesting = Nesting(index, [Part(name)], partial(_is_taken_by_parts, index))
    return all(web_address(part.url) for part in nesting.leaves.values())


class Members(Mapping[str, LearningObject]):
    """The loaded parts by id. Each is made when it is asked for, since most uses of an assembly need none."""

    def __init__(self, objects: Mapping[str, LearningObject], ids: Iterable[str]) -> None:
        self._objects = objects
        self._ids = dict.fromkeys(name for name in ids if name in objects)

    def __getitem__(self, name: str) -> LearningObject:
        if name not in self._ids:
            raise KeyError(name)
        return self._objects[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy should not drag the catalog along
