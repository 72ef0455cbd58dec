"""Resolving id clashes and aliases between sources."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePath

from skillglue.knowledge.walks import reach, reverse
from skillglue.model import COMPLETED, Finding, ObjectRecord, Relation, Severity, Source, Tags, Taxonomy
from skillglue.model.object_fields import map_tags
from skillglue.model.source import rename_classes


def reconcile(sources: Sequence[Source]) -> list[Source]:
    distinct = _with_distinct_objects(_with_distinct_classes(sources))
    aliases = aliases_in(distinct)
    return _with_implied_taxonomies([rename_classes(source, aliases) for source in distinct])


def aliases_in(sources: Sequence[Source]) -> dict[str, str]:
    return {alias: name for source in reversed(sources) for alias, name in source.aliases.items()}


def _with_implied_taxonomies(sources: list[Source]) -> list[Source]:
    """A hierarchy that declares no class is still a taxonomy, unless it only links those of other files."""
    for at, source in enumerate(sources):
        if source.taxonomies:
            continue
        links = (s for s in source.statements if s.relation is Relation.SUBCLASS)
        ends = dict.fromkeys(end for s in links for end in (*s.objects, s.subject))
        if ends and all(ends.keys().isdisjoint(t.classes) for other in sources for t in other.taxonomies):
            sources[at] = replace(
                source, taxonomies=[Taxonomy(source.name, PurePath(source.name).name, ends)]
            )
    return sources


def id_prefixes(sources: Sequence[Source]) -> list[str]:
    """What qualifies each source's ids: its file's stem, or its whole name where stems repeat."""
    stems = [PurePath(source.name).stem for source in sources]
    count = Counter(stems)
    return [stem if count[stem] == 1 else source.name for stem, source in zip(stems, sources, strict=True)]


def _with_distinct_classes(sources: Sequence[Source]) -> list[Source]:
    clashes = clashing_ids([local_labels(source) for source in sources])
    return [
        with_class_ids(source, {name: f"{prefix}:{name}" for name in names})
        for source, prefix, names in zip(sources, id_prefixes(sources), clashes, strict=True)
    ]


def clashing_ids(tables: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """Two tables may each have a class "1.2". These differ, unless all the labels that they share agree.

    Given each table's labels by id, this returns each table's ids that need a prefix.
    """
    first_label: dict[str, str] = {}
    clashing = {
        name
        for labels in tables
        for name, label in labels.items()
        if first_label.setdefault(name, label) != label
    }
    uses = Counter(name for labels in tables for name in labels) if clashing else Counter()
    return [[] if clashing.isdisjoint(labels) else [n for n in labels if uses[n] > 1] for labels in tables]


def with_class_ids(source: Source, new_ids: Mapping[str, str]) -> Source:
    """The source with prefixes on the ids that another table has too, and a finding that says so."""
    if not new_ids:
        return source
    old, new = next(iter(new_ids.items()))
    message = (
        f"{len(new_ids):,} of its ids name other classes in another table. "
        f"Write them with the file's name in front, as in “{new}” for “{old}”."
    )
    finding = Finding("shared-class-id", Severity.INFO, message, source.location)
    # As a code, the bare id is ambiguous rather than unknown.
    codes = [*source.codes, *((name, name) for name in new_ids)]
    return rename_classes(replace(source, codes=codes, findings=[*source.findings, finding]), new_ids)


def local_labels(source: Source) -> dict[str, str]:
    """The labels, in lower case, of the classes whose ids another table may use for something else."""
    local = [name for taxonomy in source.taxonomies if taxonomy.local_ids for name in taxonomy.classes]
    labels = {name: text.casefold() for name, text, _ in reversed(source.labels)} if local else {}
    return {name: labels.get(name, "") for name in local if "://" not in name}


def _with_distinct_objects(sources: Sequence[Source]) -> list[Source]:
    """An object whose id an earlier file took is kept under a longer id, or dropped if it is a mere copy."""
    if sum(1 for source in sources if source.objects) < 2:
        return list(sources)
    taken: dict[str, ObjectRecord] = {}
    distinct, prefixes = list(sources), id_prefixes(sources)
    for at in claim_order(sources):
        source, copies = sources[at], find_copies(sources[at].objects, taken)
        records, new_ids, findings = [], {}, list(source.findings)
        for record in source.objects:
            if record.id in copies:
                message = f"“{record.id}” repeats {taken[record.id].location}, and counts once."
                findings.append(Finding("repeated-object", Severity.INFO, message, record.location))
                continue
            if record.id in taken:
                new_ids[record.id] = f"{prefixes[at]}:{record.id}"
            taken[new_ids.get(record.id, record.id)] = record
            records.append(record)
        places = {name: str(taken[name].location) for name in new_ids}
        distinct[at] = with_object_ids(replace(source, objects=records, findings=findings), new_ids, places)
    return distinct


def claim_order(sources: Sequence[Source]) -> list[int]:
    """A timetable that lists a course's ids must not take them, or an order would name untagged objects."""

    def rank(at: int) -> tuple[list[bool], bool]:
        source = sources[at]  # a matrix's rows are joined to the courses that they name
        return [matrix.is_written for matrix in source.matrices], not any(map(_has_tags, source.objects))

    return sorted(range(len(sources)), key=rank)


def find_copies(records: Sequence[ObjectRecord], taken: Mapping[str, ObjectRecord]) -> set[str]:
    """The ids of records that repeat earlier ones. One that requires an object which differs is no copy."""
    shared = [record for record in records if record.id in taken]
    differing = [r.id for r in shared if taken[r.id]._replace(location=r.location) != r]
    required = {
        record.id: [
            tag.name.removeprefix(COMPLETED)
            for tags in (record.requires, record.schedule.corequisites, record.schedule.strict_corequisites)
            if not isinstance(tags, str)
            for tag in chain.from_iterable(tags or ())
            if tag.name.startswith(COMPLETED)
        ]
        for record in shared
    }
    return required.keys() - reach(reverse(required), differing)


def _has_tags(record: ObjectRecord) -> bool:
    return bool(record.teaches or record.requires or record.contributions)


def with_object_ids(source: Source, new_ids: Mapping[str, str], holders: Mapping[str, str]) -> Source:
    """The source with other ids for some objects. `holders` says where each of their own ids is taken."""
    if not new_ids:
        return source
    completions = {COMPLETED + old: COMPLETED + new for old, new in new_ids.items()}

    def retag(tags: Tags) -> Tags:
        if isinstance(tags, str):
            return tags
        return tuple(
            tuple(t._replace(name=completions.get(t.name, t.name)) for t in choice) for choice in tags
        )

    records = [map_tags(r, retag)._replace(id=new_ids.get(r.id, r.id)) for r in source.objects]
    findings = [
        replace(f, objects=tuple(new_ids.get(name, name) for name in f.objects)) if f.objects else f
        for f in source.findings
    ]
    clashes = []
    for record in source.objects:
        if new := new_ids.get(record.id):
            message = f"the id “{record.id}” is taken by {holders[record.id]}, so this one is “{new}”."
            clashes.append(Finding("shared-object-id", Severity.WARNING, message, record.location))
    return replace(source, objects=records, findings=[*clashes, *findings])
