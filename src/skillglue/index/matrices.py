"""Joining a curriculum matrix's rows to the courses that other tables list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from skillglue.index.objects import Objects
from skillglue.index.tags import Tagger
from skillglue.model import Aspect, Finding, ObjectRecord, Severity, Source, TagKind
from skillglue.model.object_fields import get_field
from skillglue.model.reviews import IN_MATRIX, ReviewRow
from skillglue.model.text import fold, quoted

_LEADING_CODE = re.compile(r"([^\W\d_]{2,8}[ -]?\d{2,5}\w?)\b[\s:.–—-]+\S.*")  # "MATH 125: Calculus"

_Fit = tuple[ObjectRecord, list[ObjectRecord]]  # a row, and the courses that it may name


def join_matrices(sources: Sequence[Source]) -> tuple[list[Source], list[tuple[str, ObjectRecord]]]:
    """The sources without the rows that name another table's course, and those rows by that course's id."""
    kept, joined = list(sources), list[tuple[str, ObjectRecord]]()
    holders = [at for at, source in enumerate(sources) if source.matrices]
    courses = _Courses(r for source in sources if holders for r in source.objects if not _is_row(source, r))
    # A matrix's other rows are courses for the next one. A map that was written comes last.
    for at in sorted(holders, key=lambda at: any(matrix.is_written for matrix in sources[at].matrices)):
        source = sources[at]
        fits = [(record, courses.named_by(record)) for record in source.objects if _is_row(source, record)]
        rows = {id(record): record for record, found in fits if len(found) == 1}
        joined += [(found[0].id, record) for record, found in fits if len(found) == 1]
        courses.add(record for record, found in fits if len(found) != 1)
        places = {record.location for record in rows.values()}
        findings = [f for f in source.findings if f.code != "shared-object-id" or f.location not in places]
        own = [record for record in source.objects if id(record) not in rows]
        kept[at] = replace(source, objects=own, findings=[*findings, *_findings(fits)])
    return kept, joined


def matrix_tags(
    sources: Sequence[Source], joined: Sequence[tuple[str, ObjectRecord]], tagger: Tagger
) -> Iterator[ReviewRow]:
    """The joined rows' marks, which reach their courses as accepted tags do."""
    for source in sources:
        for matrix in source.matrices:  # so that an outcome with no mark is a class too
            tagger.competencies(tuple((tag,) for tag in matrix.outcomes), matrix.location)
    names = Tagger(tagger.names)  # what it would report, the objects' own tagging does
    for course, row in joined:
        for kind in TagKind:
            for number in names.competencies(get_field(row, kind), row.location):
                yield ReviewRow(
                    course, kind, (tagger.names.ids[number],), True, None, IN_MATRIX, row.location
                )


def with_staleness(source: Source, objects: Objects) -> Source:
    """A map that was saved beside its sources would keep a mark in force after they have dropped it."""
    if not any(matrix.is_written for matrix in source.matrices):
        return source
    added = [
        (at, r, c) for at, rows in objects.accepted.items() for r, c in rows if r.location.file == source.name
    ]
    own = {(at, row.relation, number) for at, row, classes in added for number in classes}
    completions = objects.completions()
    stated_elsewhere = {
        kind
        for at in objects.position.values()
        if objects.records[at].location.file != source.name
        for kind in TagKind
        if any((at, kind, n) not in own and n not in completions for n in objects.tagged(at, kind))
    }
    if (row := next((row for _, row, _ in added if row.relation in stated_elsewhere), None)) is None:
        return source
    message = (
        f"this map says that “{row.item}” {row.relation} {objects.names.show(row.classes[0])}, and the other "
        "sources do not. If it is out of date, delete it. If you added the mark, add --ignore stale-map."
    )
    finding = Finding("stale-map", Severity.WARNING, message, row.location, (Aspect.TEACHING,), ())
    return replace(source, findings=[*source.findings, finding])


def _is_row(source: Source, record: ObjectRecord) -> bool:
    return any(matrix.location.within == record.location.within for matrix in source.matrices)


class _Courses:
    def __init__(self, records: Iterable[ObjectRecord]) -> None:
        self._by_code: dict[str, list[ObjectRecord]] = {}
        self._by_title: dict[str, list[ObjectRecord]] = {}
        self.add(records)

    def add(self, records: Iterable[ObjectRecord]) -> None:
        for record in records:
            for code in {_key(record.id), _key(record.id.rpartition(":")[2]), _key(record.catalog_code)}:
                self._by_code.setdefault(code, []).append(record)
            self._by_title.setdefault(_key(record.title), []).append(record)

    def named_by(self, row: ObjectRecord) -> list[ObjectRecord]:
        """By id or catalog code, and else by title. Two tables may each number their rows from 1."""
        leading = _LEADING_CODE.fullmatch(row.id)
        # A row whose id was taken has its file's name in front.
        for name in filter(None, map(_key, (row.id, leading[1] if leading else row.id.rpartition(":")[2]))):
            found = self._by_code.get(name) or self._by_title.get(name, [])
            if name.isdecimal() and row.title:
                found = [course for course in found if _key(course.title) in ("", _key(row.title))]
            if found:
                return found
        return []


def _key(text: str) -> str:
    return fold(re.sub(r"(?<=[^\W\d])-(?=\d)", "", text))


def _findings(fits: Sequence[_Fit]) -> Iterator[Finding]:
    is_joined = any(found for _, found in fits)
    for row, found in fits:
        if len(found) > 1:
            ids = tuple(course.id for course in found)
            message = f"“{row.id}” fits the courses {quoted(ids)}. Name the row by the id of one."
            yield Finding("unjoined-row", Severity.WARNING, message, row.location, (Aspect.TEACHING,), ())
        elif found and (row.requires or row.schedule.corequisites or row.schedule.strict_corequisites):
            message = (
                f"it gives requirements for “{found[0].id}”, which is also in {found[0].location}. "
                "Only its marks are joined to that. Put the requirements in that table."
            )
            about = (Aspect.REQUIREMENTS,), (found[0].id,)
            if (row.requires, row.schedule) != (found[0].requires, found[0].schedule):
                yield Finding("divided-object", Severity.WARNING, message, row.location, *about)
        elif is_joined and not found:
            message = (
                f"“{row.id}” is none of the courses that the matrix's other rows name, so it counts as a "
                "further one. Check its spelling."
            )
            yield Finding("unjoined-row", Severity.WARNING, message, row.location)
