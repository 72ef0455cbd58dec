"""A sequence as one learning object. These rules are this project's own; docs/assembly.md states them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import fsum

from skillglue.catalog.assemble.inner_gaps import certain_classes, inner_gaps
from skillglue.catalog.assemble.metadata import cautions, lacks_minutes, merge_metadata, total_minutes
from skillglue.catalog.assemble.parts import (
    Members,
    Nesting,
    is_linked,
    is_sum_of_parts,
    linked_parts,
    nesting_cautions,
)
from skillglue.catalog.check import unmet_tests
from skillglue.catalog.courses.timetable import Timetable
from skillglue.catalog.errors import GapsError
from skillglue.catalog.gaps import Gap
from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure
from skillglue.knowledge.walks import explore, reverse
from skillglue.model import (
    CONTRIBUTIONS,
    InputError,
    LearningObject,
    Part,
    Reading,
    TagKind,
    Term,
    Timing,
)
from skillglue.model.text import listing, quoted

_GAPS_NAMED = 3


def assemble(
    timetable: Timetable, *, id: str, title: str, allow_gaps: bool, skip_unlinked: bool = False
) -> LearningObject:
    """The whole requires what its parts need and earlier parts do not cover, and teaches what they teach."""
    index = timetable.index
    objects, names = index.objects, index.names
    if not timetable.positions:
        raise InputError("there is nothing to assemble. Name at least one object.")
    given = [Part(*objects.records[at][:2]) for at in timetable.positions]
    # In a term, a whole's parts would lose their order, so only a plain sequence is flattened.
    is_plain = all(term.reading is Reading.IN_TURN and not term.name for term in timetable.terms)
    listed = Nesting(index, given, lambda _: True)
    flat = Nesting(index, given, lambda at: is_plain and is_sum_of_parts(index, at))
    if is_plain:
        timetable = Timetable(index, [Term(tuple(flat.leaves))], timetable.knows)
    linked = linked_parts(timetable)
    if skip_unlinked and (unlinked := [n for n in flat.leaves if not is_linked(index, n)]):
        whole = assemble(_without(timetable, unlinked), id=id, title=title, allow_gaps=allow_gaps)
        left_out = f"Left out, with what they teach, for lack of a web address: {quoted(unlinked)}."
        return replace(whole, warnings=(left_out, *whole.warnings))
    sequence = [objects.position[name] for name in flat.leaves]
    _check_id(index, id, title, listed, sequence)
    if not allow_gaps and (gaps := inner_gaps(timetable)):
        raise GapsError(_refusal(index, id, gaps), gaps)

    requires, by_term, in_term = _outer_requirements(timetable)
    taught = _topmost(index, [number for at in sequence for number in objects.teaches[at]])
    teaches = tuple(names.ids[number] for number in taught)
    others = _contributions(index, sequence, Closure(index.rules, taught))
    mentioned = list(chain(*requires, *by_term, *in_term, teaches, *others.values()))
    records = [objects.records[at] for at in sequence]
    # A flattened whole may state more than its parts do, such as a licence.
    described = [*records, *(objects.records[objects.position[name]] for name in flat.opened)]
    credits = [record.schedule.credits for record in records if record.schedule.credits is not None]
    return LearningObject(
        id,
        title,
        requires,
        teaches,
        total_minutes(records),
        merge_metadata(described, linked, any(map(lacks_minutes, records))),
        labels={name: label for name in mentioned if (label := names.label(name))},
        schemes={name: scheme for name in mentioned if (scheme := names.own_schemes.get(name))},
        taxonomies=names.classes.taxonomy_names(mentioned),
        members=Members(objects, (part.id for part in linked)),
        corequisites=by_term,
        strict_corequisites=in_term,
        term=timetable.terms[0].name if len(timetable.terms) == 1 else "",
        credits=fsum(credits) if credits else None,
        addresses=others[TagKind.ADDRESSES],
        introduces=others[TagKind.INTRODUCES],
        practises=others[TagKind.PRACTISES],
        assesses=others[TagKind.ASSESSES],
        warnings=(*nesting_cautions(index, listed, flat), *cautions(records)),
    )


def _without(timetable: Timetable, names: Sequence[str]) -> Timetable:
    dropped = set(names)
    terms = [replace(t, objects=tuple(n for n in t.objects if n not in dropped)) for t in timetable.terms]
    if not (kept := [term for term in terms if term.objects]):
        raise InputError(f"no part has an http(s) address, so none is left. Give a url to {quoted(names)}.")
    return Timetable(timetable.index, kept, timetable.knows)


def _outer_requirements(timetable: Timetable) -> Iterator[tuple[tuple[str, ...], ...]]:
    """Those of each timing. Only a whole that is taken in one step can have something beside it."""
    index, is_one_step = timetable.index, len(timetable.step(1)) == len(timetable.positions)
    needed: dict[Timing, list[Choice]] = {timing: [] for timing in Timing}
    for test in unmet_tests(timetable.knowing(())):
        needed[test.timing if is_one_step else Timing.BEFORE].append(test.choice)
    for choices in needed.values():
        yield tuple(tuple(index.names.ids[n] for n in choice) for choice in _without_implied(index, choices))


def _contributions(index: Index, sequence: Sequence[int], taught: Closure) -> dict[TagKind, tuple[str, ...]]:
    """The parts' other tags. What the whole teaches outright, it need not also address or introduce."""
    objects, ids = index.objects, index.names.ids
    in_use = [at for at in sequence if at not in objects.withdrawn]
    return {
        kind: tuple(
            ids[number]
            for number in dict.fromkeys(n for at in in_use for n in objects.tagged(at, kind))
            if kind in (TagKind.PRACTISES, TagKind.ASSESSES) or number not in taught
        )
        for kind in CONTRIBUTIONS
    }


def _check_id(index: Index, id: str, title: str, listed: Nesting, sequence: Sequence[int]) -> None:
    if not isinstance(id, str) or not isinstance(title, str) or not id.strip():
        raise InputError("an assembly needs an id, and its id and title must be text.")
    if id in listed.leaves or id in listed.opened:
        raise InputError(f"“{id}” is the id of one of the parts. Give the assembly an id of its own.")
    own = index.names.completed.get(id)
    if own is not None and any(own in choice for at in sequence for choice in index.objects.requires[at]):
        raise InputError(f"one of the parts requires that “{id}” comes first. Give the assembly another id.")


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
    top = set(_topmost(index, certain_classes(choices)))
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
    return reverse(explore(partial(own_parents, index), classes))
