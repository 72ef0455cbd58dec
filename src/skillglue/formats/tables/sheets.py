"""Decides which kind of table each sheet of a file is, and joins what they hold."""

from collections import Counter
from dataclasses import replace
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.tables import review_table, unknown_tables
from skillglue.formats.tables.frameworks import (
    canvas,
    ctdl_asn,
    framework_table,
    moodle,
    opensalt,
    prerequisite_table,
)
from skillglue.formats.tables.mappings import mapping_table, sssom
from skillglue.formats.tables.objects import cdss, curricular_analytics, curriculum_matrix, object_table
from skillglue.formats.tables.table import Table, read_tables
from skillglue.model import InputError, Location, Source, UnknownFormatError
from skillglue.model.source import CLASS_FACTS

_LISTS = (
    "taxonomies",
    *CLASS_FACTS,
    "statements",
    "typed_statements",
    "objects",
    "review_rows",
    "matrices",
    "findings",
    "further_columns",
)


def recognises(content: Content) -> bool:
    return content.syntax == "table"


def read(document: Content) -> Source:
    tables = read_tables(document)
    if all(table.hidden for table in tables):
        raise UnknownFormatError("it is empty. Give a table with a header row.", document.location)
    titles = sum(not line.startswith("#") for table in tables for line in table.preamble)
    seen = [heading for table in tables for heading in table.header]
    decoding = [finding for table in tables for finding in table.findings]
    sources = []
    for kind in (opensalt, cdss):  # these spread one thing over several sheets
        group = [table for table in tables if kind.recognises(table)]
        if not all(table.hidden for table in group):  # a hidden `Required` belongs to its `Taught`
            sources.append(kind.read(group))
            tables = [table for table in tables if not kind.recognises(table)]
    read = [None if table.hidden else _read_sheet(table, document) for table in tables]
    listing = (source for source in (*sources, *read) if source and None in read and not source.matrices)
    taken = {record.id for source in listing for record in source.objects}
    read = [source or _read_untagged(table, taken) for table, source in zip(tables, read, strict=True)]
    sources += filter(None, read)
    seen += (mark for source in sources for mark in source.headings)
    unread = [table for table, source in zip(tables, read, strict=True) if source is None]
    if not sources:
        raise unknown_tables.unknown_file(unread, is_text=document.suffix in (".txt", ""))
    sources += map(unknown_tables.unread_sheet, unread)
    if titles or decoding:
        skipped = {"rows above the header": titles} if titles else {}
        sources.append(Source(document.name, "", skipped=skipped, findings=decoding))
    return replace(sources[0] if len(sources) == 1 else _join_sources(sources), headings=seen)


def _read_sheet(table: Table, document: Content) -> Source | None:
    if sssom.recognises(table):
        return sssom.read(table, document)
    if ctdl_asn.recognises(table):
        return ctdl_asn.read(table, document.base)
    is_plan = curricular_analytics.recognises(table)
    if not is_plan and (matrix := curriculum_matrix.read(table, document.options.columns)):
        return matrix
    for kind in (
        review_table,
        curricular_analytics,
        moodle,
        canvas,
        framework_table,
        object_table,
        mapping_table,
        prerequisite_table,
    ):
        if kind.recognises(table):
            source: Source = kind.read(table)
            return source
    return None


def _read_untagged(table: Table, taken: set[str]) -> Source | None:
    """A sheet that repeats the ids of another, as a timetable does, lists no objects of its own."""
    if table.hidden or not object_table.recognises_untagged(table) or unknown_tables.use_of(table):
        return None
    source = object_table.read(table)
    return source if taken.isdisjoint(record.id for record in source.objects) else None


def _join_sources(sources: list[Source]) -> Source:
    _refuse_shared_ids(sources)
    skipped: Counter[str] = Counter()
    for source in sources:
        skipped.update(source.skipped)
    lists: dict[str, Any] = {
        name: [fact for source in sources for fact in getattr(source, name)] for name in _LISTS
    }
    return Source(
        sources[0].name,
        ", ".join(dict.fromkeys(source.format for source in sources if source.format)),
        prefixes={prefix: iri for source in sources for prefix, iri in source.prefixes.items()},
        aliases={alias: name for source in sources for alias, name in source.aliases.items()},
        deprecated={name for source in sources for name in source.deprecated},
        skipped=dict(skipped),
        **lists,
    )


def _refuse_shared_ids(sources: list[Source]) -> None:
    """Within one Source an id is one class, so "1.2" of two frameworks would cover each other."""
    owners: dict[str, str] = {}
    for source in sources:
        for taxonomy in source.taxonomies:
            for name in taxonomy.classes:
                if owners.setdefault(name, taxonomy.id) != taxonomy.id:
                    raise InputError(
                        f'"{name}" is an id both in "{owners[name]}" and in "{taxonomy.id}". '
                        "Save each framework as a file of its own, or give them different ids.",
                        Location(source.name),
                    )
