"""A sequence as one learning object. These rules are this project's own; docs/assembly.md states them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from skillglue.catalog.assemble.metadata import cautions, lacks_minutes, merged, total_minutes
from skillglue.catalog.errors import GapsError
from skillglue.catalog.gaps import Gap, Walk
from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, Timeline
from skillglue.model import InputError, LearningObject, Part
from skillglue.model.text import listing, quoted

_GAPS_NAMED = 3


def assemble(
    index: Index, positions: Sequence[int], knows: Sequence[int], *, id: str, title: str, allow_gaps: bool
) -> LearningObject:
    """The whole requires what its parts need and earlier parts do not cover, and teaches what they teach."""
    objects, names = index.objects, index.names
    if not positions:
        raise InputError("there is nothing to assemble. Name at least one object.")
    given = [Part(*objects.records[at][:2]) for at in positions]
    listed = _Nesting(index, given, lambda _: True)
    flat = _Nesting(index, given, lambda at: _is_sum_of_parts(index, at))
    sequence = [objects.position[name] for name in flat.leaves]
    _check_id(index, id, title, listed, sequence)
    unmet = list(_unmet(index, sequence))
    if not allow_gaps and (gaps := _gaps(index, sequence, knows, unmet)):
        raise GapsError(_refusal(index, id, gaps), gaps)

    needed = _without_implied(index, [choice for _, choice in unmet])
    taught = _topmost(index, [number for at in sequence for number in objects.teaches[at]])
    requires = tuple(tuple(names.ids[number] for number in choice) for choice in needed)
    teaches = tuple(names.ids[number] for number in taught)
    records = [objects.records[at] for at in sequence]
    # A flattened whole may state more than its parts do, such as a licence.
    described = [*records, *(objects.records[objects.position[name]] for name in flat.opened)]
    return LearningObject(
        id,
        title,
        requires,
        teaches,
        total_minutes(records),
        merged(described, listed.leaves.values(), any(map(lacks_minutes, records))),
        labels={name: label for name in chain(*requires, teaches) if (label := names.label(name))},
        warnings=(*_nesting_cautions(index, listed, flat), *cautions(records)),
    )


class _Nesting:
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
                path[part.id], pending = pending, iter(record.metadata.parts)
            else:
                self.leaves[part.id] = Part(part.id, record.title or part.title)


def _nesting_cautions(index: Index, listed: _Nesting, flat: _Nesting) -> Iterator[str]:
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


def _is_sum_of_parts(index: Index, position: int) -> bool:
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
    entry = Closure(index.rules, _certain(objects.requires[position])).reasons.keys()
    return (
        all(number in by_parts for number in objects.teaches[position])
        # A part's completion is a class only once something requires it, which may be after the assembly.
        and all(number in by_whole for number in set(taught) - objects.completions())
        and required <= {frozenset(choice) for at in parts for choice in objects.requires[at]}
        and all(frozenset(c) in required or not entry.isdisjoint(c) for _, c in _unmet(index, parts))
    )


def _check_id(index: Index, id: str, title: str, listed: _Nesting, sequence: Sequence[int]) -> None:
    if not isinstance(id, str) or not isinstance(title, str) or not id.strip():
        raise InputError("an assembly needs an id, and its id and title must be text.")
    if id in listed.leaves or id in listed.opened:
        raise InputError(f"“{id}” is the id of one of the parts. Give the assembly an id of its own.")
    own = index.names.completed.get(id)
    if own is not None and any(own in choice for at in sequence for choice in index.objects.requires[at]):
        raise InputError(f"one of the parts requires that “{id}” comes first. Give the assembly another id.")


def _certain(choices: Iterable[Choice]) -> list[int]:
    return [choice[0] for choice in choices if len(choice) == 1]


def _unmet(index: Index, sequence: Sequence[int]) -> Iterator[tuple[int, Choice]]:
    """What earlier parts do not cover, each with the lesson that needs it. The first lesson is 1."""
    known = Closure(index.rules)
    for lesson, position in enumerate(sequence, 1):
        yield from ((lesson, choice) for choice in index.unmet(position, known))
        known.learn(index.objects.teaches[position])


def _gaps(
    index: Index, sequence: Sequence[int], knows: Sequence[int], unmet: Sequence[tuple[int, Choice]]
) -> list[Gap]:
    """What a learner who can start the first part, and has the entry knowledge, may still lack."""
    first = index.objects.requires[sequence[0]]
    entry = [*knows, *_certain(first)]
    walk = Walk(index, entry, sequence)
    lacking = [(n, choice) for n, choice in unmet if n > 1 and walk.timeline.first_covered(choice, n) is None]
    lessons = [index.objects.teaches[at] for at in sequence]
    for options in first:
        # Of a choice, only what follows from every option is sure.
        if lacking and len(options) > 1:
            ways = [Timeline(index.rules, [[*entry, option], *lessons]) for option in options]
            lacking = [(n, c) for n, c in lacking if any(way.first_covered(c, n) is None for way in ways)]
    return [walk.gap(choice, lesson, sequence[lesson - 1]) for lesson, choice in lacking]


def _refusal(index: Index, id: str, gaps: Sequence[Gap]) -> str:
    named = [
        f"“{gap.object}” needs {listing([index.names.show(name) for name in gap.any_of], 'or')}"
        for gap in gaps[:_GAPS_NAMED]
    ]
    more = [f"and {len(gaps) - len(named):,} more"] if len(gaps) > len(named) else []
    return (
        f"“{id}” cannot be assembled, since the sequence has gaps: {'; '.join(named + more)}. "
        "Mend the sequence, name what learners bring in `knows`, "
        "or make the gaps entry requirements with `allow_gaps`."
    )


def _without_implied(index: Index, choices: Sequence[Choice]) -> list[Choice]:
    """Each choice once, less those that a required class or its descendants settle."""
    distinct: dict[frozenset[int], Choice] = {}
    for choice in choices:
        distinct.setdefault(frozenset(choice), choice)
    top = set(_topmost(index, _certain(choices)))
    settled: set[int] = set()
    _descend(_hierarchy_above(index, chain(*choices)), top, settled)
    return [c for c in distinct.values() if (c[0] in top if len(c) == 1 else settled.isdisjoint(c))]


def _topmost(index: Index, classes: Sequence[int]) -> list[int]:
    """The classes without a listed ancestor. Of a trusted cycle, the first listed stays."""
    children = _hierarchy_above(index, classes)
    kept = list(classes)
    for _ in ("forwards", "backwards"):
        below: set[int] = set()
        kept = [number for number in kept if _descend(children, (number,), below)][::-1]
    return kept


def _descend(children: dict[int, list[int]], starts: Iterable[int], below: set[int]) -> bool:
    """Add the starts and their descendants to `below`, and say whether any was new."""
    size, pending = len(below), list(starts)
    for number in pending:
        if number not in below:
            below.add(number)
            pending += children.get(number, ())
    return len(below) > size


def _hierarchy_above(index: Index, classes: Iterable[int]) -> dict[int, list[int]]:
    """Children by parent, from these classes upwards. A recipient may lack all but their own taxonomy."""
    children: dict[int, list[int]] = {}
    pending = list(set(classes))
    seen = set(pending)
    for child in pending:
        for parent in own_parents(index, child):
            children.setdefault(parent, []).append(child)
            if parent not in seen:
                seen.add(parent)
                pending.append(parent)
    return children
