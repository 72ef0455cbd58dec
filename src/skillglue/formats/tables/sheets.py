"""Decides which kind of table each sheet of a file is, and joins what they hold."""

from collections import Counter
from dataclasses import replace
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.tables import (
    cdss,
    framework_table,
    headings,
    mapping_table,
    moodle,
    object_table,
    opensalt,
    prerequisite_table,
    sssom,
)
from skillglue.formats.tables.table import Table, read_tables
from skillglue.model import Finding, InputError, Location, Severity, Source, UnknownFormatError
from skillglue.model.source import CLASS_FACTS

_WANTED = (
    'Objects need "id" or "title", and "requires" or "teaches"; a framework needs "id", "label" and '
    '"parent"; mappings need "from", "relation" and "to"; prerequisites need "before" and "after". '
    "Rename the columns."
)
_LISTS = ("taxonomies", *CLASS_FACTS, "statements", "typed_statements", "objects", "findings")


def recognises(content: Content) -> bool:
    return content.syntax == "table"


def read(document: Document) -> Source:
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
            if kind is cdss:
                cdss.refuse_misnamed(group, tables)
    unread = [(table, "it is hidden. Show the sheet if it should count.") for table in tables if table.hidden]
    for table in (table for table in tables if not table.hidden):
        if (source := _read_sheet(table, document)) is not None:
            sources.append(source)
        else:
            unread.append((table, _why_unknown(table)))
    if not sources:
        table, why = max(unread, key=lambda pair: (not pair[0].hidden, headings.count_known(pair[0].header)))
        raise UnknownFormatError(why, table.location())
    sources += (_unread(table, why) for table, why in unread)
    if titles or decoding:
        skipped = {"rows above the header": titles} if titles else {}
        sources.append(Source(document.name, "", skipped=skipped, findings=decoding))
    return replace(sources[0] if len(sources) == 1 else _joined(sources), headings=seen)


def _read_sheet(table: Table, document: Document) -> Source | None:
    if sssom.recognises(table):
        return sssom.read(table, document)
    for kind in (moodle, framework_table, object_table, mapping_table, prerequisite_table):
        if kind.recognises(table):
            source: Source = kind.read(table)
            return source
    return None


def _why_unknown(table: Table) -> str:
    seen = f"its columns are {table.describe_header()}."
    ticked = (
        len(table) > 0 and len(table.header) > 1 and all(map(table.is_ticked, range(1, len(table.header))))
    )
    if table.has(*headings.LEARNER) and table.has(*headings.ANSWER):
        return f"{seen} That is a log of answers, which `skillglue fit` and `skillglue trace` take."
    if table.has(*headings.LEARNER) and table.has(*headings.KNOWS, *headings.SKILLS):
        return f"{seen} That is a table of learners, which `skillglue readiness` takes."
    if table.has(*headings.ITEM) and (ticked or table.has(*headings.SKILLS)):
        return (
            f"{seen} That is a skill function or Q-matrix, which `skillglue spaces` and `skillglue fit` take."
        )
    if ticked:
        return (
            f"{seen} Give answers to `skillglue fit` or `skillglue diagnose`, "
            "and what learners know to `skillglue readiness`."
        )
    return f"{seen} {_WANTED}"


def _unread(table: Table, why: str) -> Source:
    location = Location(table.name, within=table.sheet)
    finding = Finding("unread-sheet", Severity.WARNING, f"not read: {why}", location)
    reason = f'rows of the sheet "{table.sheet}", which is {"hidden" if table.hidden else "of no known kind"}'
    return Source(table.name, "", skipped={reason: len(table) + 1}, findings=[finding])


def _joined(sources: list[Source]) -> Source:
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
