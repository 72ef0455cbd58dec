"""The metadata of a whole, from that of its parts. These rules are this project's own."""

from collections.abc import Iterable, Iterator, Sequence
from math import fsum

from skillglue.model import DIFFICULTIES, Metadata, ObjectRecord, Part
from skillglue.model.text import quoted


def total_minutes(records: Sequence[ObjectRecord]) -> float | None:
    stated = [record.minutes for record in records if record.minutes is not None]
    return fsum(stated) if stated else None


def lacks_minutes(record: ObjectRecord) -> bool:
    return record.minutes is None or record.metadata.minutes_incomplete


def merge_metadata(
    records: Sequence[ObjectRecord], parts: Iterable[Part], minutes_incomplete: bool
) -> Metadata:
    """A description, an address and a table's further columns belong to one object, and are left out."""
    described = [record.metadata for record in records]
    ranks = [DIFFICULTIES.index(m.difficulty) for m in described if m.difficulty in DIFFICULTIES]
    ages = _shared_ages(records)
    return Metadata(
        languages=_unite(m.languages for m in described),
        keywords=_unite(m.keywords for m in described),
        formats=_unite(m.formats for m in described),
        contributors=tuple(dict.fromkeys(who for m in described for who in m.contributors)),
        difficulty=DIFFICULTIES[max(ranks)] if ranks else "",
        ages=None if ages == (None, None) or _is_empty(*ages) else ages,
        levels=_unite(m.levels for m in described),
        licences=tuple(dict.fromkeys(licence for m in described for licence in m.licences)),
        parts=tuple(parts),
        minutes_incomplete=minutes_incomplete,
    )


def cautions(records: Sequence[ObjectRecord]) -> Iterator[str]:
    """Where the merged metadata could mislead."""
    if untimed := [record.id for record in records if lacks_minutes(record)]:
        yield f"The study time is incomplete: it is not stated in full for {quoted(untimed)}."
    youngest, oldest = _shared_ages(records)
    if _is_empty(youngest, oldest):
        ranges = [(record.id, record.metadata.ages) for record in records if record.metadata.ages]
        late = next(name for name, ages in ranges if ages[0] == youngest)
        early = next(name for name, ages in ranges if ages[1] == oldest)
        yield f"No age suits every part: “{late}” starts at {youngest}, and “{early}” ends at {oldest}."
    if len({frozenset(r.metadata.licences) for r in records if r.metadata.licences}) > 1:
        yield "The parts have different licences. All are listed; check that they can be combined."
    unlicensed = [record.id for record in records if not record.metadata.licences]
    if 0 < len(unlicensed) < len(records):
        yield f"No licence is stated for {quoted(unlicensed)}, so those listed may not hold for the whole."


def _unite(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """In order of appearance. Of spellings that differ only in case, the first stands."""
    spellings: dict[str, str] = {}
    for values in lists:
        for value in values:
            spellings.setdefault(value.casefold(), value)
    return tuple(spellings.values())


def _shared_ages(records: Sequence[ObjectRecord]) -> tuple[int | None, int | None]:
    ranges = [record.metadata.ages for record in records if record.metadata.ages]
    return (
        max((youngest for youngest, _ in ranges if youngest is not None), default=None),
        min((oldest for _, oldest in ranges if oldest is not None), default=None),
    )


def _is_empty(youngest: int | None, oldest: int | None) -> bool:
    return youngest is not None and oldest is not None and youngest > oldest
