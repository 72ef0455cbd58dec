"""Resolving id clashes and aliases between sources."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePath
from typing import Any

from skillglue.knowledge.walks import reach, reverse
from skillglue.model import COMPLETED, Finding, ObjectRecord, Relation, Severity, Source, Tags, Taxonomy
from skillglue.model.source import CLASS_FACTS


def reconciled(sources: Sequence[Source]) -> list[Source]:
    distinct = _with_distinct_objects(_with_distinct_classes(sources))
    aliases = aliases_in(distinct)
    return _with_implied_taxonomies([renamed(source, aliases) for source in distinct])


def aliases_in(sources: Sequence[Source]) -> dict[str, str]:
    return {alias: name for source in reversed(sources) for alias, name in source.aliases.items()}


def renamed(source: Source, new_ids: Mapping[str, str]) -> Source:
    """The source with some of its class ids replaced."""
    if not new_ids:
        return source
    new, old_ids = new_ids.get, new_ids.keys()
    facts: dict[str, Any] = {
        kind: [(new(name, name), *fact) for name, *fact in getattr(source, kind)] for kind in CLASS_FACTS
    }
    return replace(
        source,
        taxonomies=[replace(t, classes=[new(name, name) for name in t.classes]) for t in source.taxonomies],
        **facts,
        aliases={alias: new(name, name) for alias, name in source.aliases.items()},
        deprecated=[new(name, name) for name in source.deprecated],
        statements=[
            s
            if s.subject not in new_ids and old_ids.isdisjoint(s.objects)
            else s._replace(subject=new(s.subject, s.subject), objects=tuple(new(o, o) for o in s.objects))
            for s in source.statements
        ],
    )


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


def _prefixes(sources: Sequence[Source]) -> list[str]:
    """What qualifies each source's ids: its file's stem, or its whole name where stems repeat."""
    stems = [PurePath(source.name).stem for source in sources]
    count = Counter(stems)
    return [stem if count[stem] == 1 else source.name for stem, source in zip(stems, sources, strict=True)]


def _with_distinct_classes(sources: Sequence[Source]) -> list[Source]:
    """Two tables may each have a class "1.2". These differ, unless all the labels that they share agree."""
    labels_by_source = [_local_labels(source) for source in sources]
    first_label: dict[str, str] = {}
    clashing = {
        name
        for labels in labels_by_source
        for name, label in labels.items()
        if first_label.setdefault(name, label) != label
    }
    uses = Counter(name for labels in labels_by_source for name in labels)
    distinct = []
    for source, prefix, labels in zip(sources, _prefixes(sources), labels_by_source, strict=True):
        shared = [] if clashing.isdisjoint(labels) else [name for name in labels if uses[name] > 1]
        new_ids = {name: f"{prefix}:{name}" for name in shared}
        if new_ids:
            old, new = next(iter(new_ids.items()))
            message = (
                f"{len(new_ids):,} of its ids name other classes in another table. "
                f"Write them with the file's name in front, as in “{new}” for “{old}”."
            )
            finding = Finding("shared-class-id", Severity.INFO, message, source.location)
            # As a code, the bare id is ambiguous rather than unknown.
            codes = [*source.codes, *((name, name) for name in new_ids)]
            source = renamed(replace(source, codes=codes, findings=[*source.findings, finding]), new_ids)
        distinct.append(source)
    return distinct


def _local_labels(source: Source) -> dict[str, str]:
    local = [name for taxonomy in source.taxonomies if taxonomy.local_ids for name in taxonomy.classes]
    labels = {name: text.casefold() for name, text, _ in reversed(source.labels)} if local else {}
    return {name: labels.get(name, "") for name in local if "://" not in name}


def _with_distinct_objects(sources: Sequence[Source]) -> list[Source]:
    """An object whose id an earlier file took is kept under a longer id, or dropped if it is a mere copy."""
    if sum(1 for source in sources if source.objects) < 2:
        return list(sources)
    taken: dict[str, ObjectRecord] = {}
    distinct, prefixes = list(sources), _prefixes(sources)
    # A timetable that lists a course's ids must not take them, or an order would name objects with no tags.
    for at in sorted(range(len(sources)), key=lambda at: not any(map(_has_tags, sources[at].objects))):
        source, prefix = sources[at], prefixes[at]
        records, new_ids, findings = [], {}, list(source.findings)
        copies = _copies(source.objects, taken)
        for record in source.objects:
            earlier = taken.get(record.id)
            if earlier is not None:
                if record.id in copies:
                    message = f"“{record.id}” repeats {earlier.location}, and counts once."
                    findings.append(Finding("repeated-object", Severity.INFO, message, record.location))
                    continue
                new_id = f"{prefix}:{record.id}"
                message = f"the id “{record.id}” is taken by {earlier.location}, so this one is “{new_id}”."
                findings.append(Finding("shared-object-id", Severity.WARNING, message, record.location))
                new_ids[COMPLETED + record.id] = COMPLETED + new_id
                record = record._replace(id=new_id)
            taken[record.id] = record
            records.append(record)
        if new_ids:
            records = [_with_new_completions(record, new_ids) for record in records]
            findings = [_about_renamed(finding, new_ids) for finding in findings]
        distinct[at] = replace(source, objects=records, findings=findings)
    return distinct


def _copies(records: Sequence[ObjectRecord], taken: Mapping[str, ObjectRecord]) -> set[str]:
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


def _about_renamed(finding: Finding, new_ids: Mapping[str, str]) -> Finding:
    if not finding.objects:
        return finding
    completions = (COMPLETED + name for name in finding.objects)
    return replace(finding, objects=tuple(new_ids.get(c, c).removeprefix(COMPLETED) for c in completions))


def _with_new_completions(record: ObjectRecord, new_ids: Mapping[str, str]) -> ObjectRecord:
    schedule = record.schedule
    if schedule.corequisites or schedule.strict_corequisites:
        schedule = replace(
            schedule,
            corequisites=_retagged(schedule.corequisites, new_ids) or (),
            strict_corequisites=_retagged(schedule.strict_corequisites, new_ids) or (),
        )
    return record._replace(requires=_retagged(record.requires, new_ids), schedule=schedule)


def _retagged(tags: Tags | None, new_ids: Mapping[str, str]) -> Tags | None:
    if tags is None or isinstance(tags, str):
        return tags
    return tuple(
        tuple(tag._replace(name=new_ids.get(tag.name, tag.name)) for tag in choice) for choice in tags
    )
