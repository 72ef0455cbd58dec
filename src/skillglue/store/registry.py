"""What a store remembers of every source that it has served, so that no id changes its meaning."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple, Self

from skillglue.catalog import revising
from skillglue.formats.reading import BaseNames
from skillglue.model import InputError, ObjectRecord, Relation, Source
from skillglue.store.bare_ids import BareIds
from skillglue.store.keys import KeyMap, Member, Numbered
from skillglue.store.numbering import Numbering, contested_ids


@dataclass(frozen=True, slots=True)
class Registration:
    base: str  # what its relative IRIs resolve against
    digest: str  # of the last version
    since: int = 0  # the turn at which it was first loaded
    is_demo: bool = False  # the demo gives up its ids when it ends
    classes: tuple[Numbered, ...] = ()
    objects: tuple[Numbered, ...] = ()
    bindings: Mapping[str, str] = field(default_factory=dict)  # what its tags mean by ids that tables share

    def to_json(self) -> dict[str, Any]:
        """Members stay arrays, since there may be 100,000."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        members = {kind: tuple(map(Numbered._make, value[kind])) for kind in ("classes", "objects")}
        return cls(**{**value, **members})


Registry = Mapping[str, Registration]  # by the source's label


class Identified(NamedTuple):
    sources: list[Source]  # with the ids that the catalog uses
    registry: Registry
    class_keys: KeyMap
    object_keys: KeyMap
    given: Mapping[str, Source]  # as they were read, by label
    bare: BareIds


def choose_bases(registry: Registry, digests: Mapping[str, str]) -> dict[str, str]:
    """Each loaded source's base IRI. A new source takes none that another has had, unless it is that file."""
    bases = {label: registry[label].base for label in digests if label in registry}
    gone = {known.digest: known.base for label, known in registry.items() if label not in digests}
    taken, names = {known.base for known in registry.values()}, BaseNames()
    for label, digest in digests.items():
        if label not in bases and digest in gone and gone[digest] not in bases.values():
            bases[label] = gone[digest]
        while label not in bases:
            if (base := names.take(label)) not in taken:
                bases[label] = base
    return bases


def identify(
    registry: Registry,
    sources: Mapping[str, Source],
    versions: Mapping[str, Registration],
    added: Mapping[str, str],
) -> Identified:
    """Give the loaded sources their lasting ids. `added` has the titles of the objects that edits add."""
    turn = _next_turn(registry)
    unheld = {label for label, known in registry.items() if known.is_demo and label not in sources}
    prefixes = dict(zip(sources, revising.id_prefixes(list(sources.values())), strict=True))

    classes = Numbering({n: r.classes for n, r in registry.items()}, turn, of_classes=True, unheld=unheld)
    members = {label: _classes_of(source) for label, source in sources.items()}
    new = {n: {m.local: m.label for m in some} for n, some in members.items() if n not in registry}
    clashing = dict(zip(new, map(set, revising.clashing_ids(list(new.values()))), strict=True))
    class_ids = classes.assign(members, prefixes, lambda label, m: m.local in clashing.get(label, ()))

    # A matrix's rows stand in for the courses that they name, until those come.
    unheld |= {label for label, source in sources.items() if _is_only_matrix(source)}
    objects = Numbering({n: r.objects for n, r in registry.items()}, turn, of_classes=False, unheld=unheld)
    members, originals = _objects_of(sources, registry)
    object_ids = objects.assign(
        members, prefixes, lambda _, m: added.get(m.local, m.label).casefold() != m.label
    )

    bare = BareIds(sources, class_ids, prefixes, contested_ids(classes.histories))
    identified, updated = [], dict(registry)
    for label, source in sources.items():
        source, version = _settle_bare_ids(bare, label, source, versions[label], registry.get(label), turn)
        copies = {local: object_ids[home][local] for local, home in originals[label].items()}
        renamed = {local: name for local, name in (object_ids[label] | copies).items() if local != name}
        holders = {local: objects.holder_of(local) or "an object that was added" for local in renamed}
        identified.append(revising.with_object_ids(source, renamed, holders))
        histories = tuple(classes.histories[label]), tuple(objects.histories[label])
        updated[label] = replace(version, classes=histories[0], objects=histories[1])
    class_keys, object_keys = (KeyMap(each.histories, each.live.values()) for each in (classes, objects))
    return Identified(identified, updated, class_keys, object_keys, sources, bare)


def keep_ids(
    before: Identified,
    registry: Registry,
    sources: Mapping[str, Source],
    versions: Mapping[str, Registration],
) -> Identified | None:
    """What `identify` would give, if only sources with nothing to number have changed, such as mappings."""

    def naming(given: Mapping[str, Source]) -> list[tuple[str, str, Source]]:
        prefixes = revising.id_prefixes(list(given.values()))
        every = zip(given, prefixes, given.values(), strict=True)
        return [(label, prefix, s) for label, prefix, s in every if s.taxonomies or s.objects or s.labels]

    def histories(known: Registry) -> dict[str, Registration]:
        return {label: each for label, each in known.items() if each.classes or each.objects}

    if naming(sources) != naming(before.given) or histories(registry) != histories(before.registry):
        return None
    kept = dict(zip(before.given, before.sources, strict=True))
    identified, updated = [], dict(registry)
    for label, source in sources.items():
        version, known = versions[label], registry.get(label)
        is_same = known and known == before.registry.get(label) and known.digest == version.digest
        if is_same and source == before.given.get(label):
            identified.append(kept[label])
        elif source.taxonomies or source.objects or label in histories(registry):
            return None
        else:
            settled, updated[label] = _settle_bare_ids(
                before.bare, label, source, version, known, _next_turn(registry)
            )
            identified.append(settled)
    return before._replace(sources=identified, registry=updated, given=sources)


def _next_turn(registry: Registry) -> int:
    turns = (max([r.since, *map(attrgetter("turn"), r.classes + r.objects)]) for r in registry.values())
    return max(turns, default=0) + 1


def _settle_bare_ids(
    bare: BareIds, label: str, source: Source, version: Registration, known: Registration | None, turn: int
) -> tuple[Source, Registration]:
    since, bindings = (known.since, known.bindings) if known else (turn, {})
    is_changed = known is None or known.digest != version.digest
    source, bindings = bare.settle(label, source, since, bindings, is_changed)
    return source, replace(version, since=since, bindings=bindings)


def _is_only_matrix(source: Source) -> bool:
    return bool(source.matrices) and len({record.location.within for record in source.objects}) == 1


def _classes_of(source: Source) -> list[Member]:
    if not (labels := revising.local_labels(source)):
        return []
    links = (s for s in reversed(source.statements) if s.relation is Relation.SUBCLASS)
    parents = {link.subject: labels.get(link.objects[0], "") for link in links}
    return [Member(name, label, _checksum(parents.get(name))) for name, label in labels.items()]


def _objects_of(
    sources: Mapping[str, Source], registry: Registry
) -> tuple[dict[str, list[Member]], dict[str, dict[str, str]]]:
    """Each source's own objects; and for its mere copies of others, the source that has the original."""
    first: dict[str, ObjectRecord] = {}
    homes: dict[str, str] = {}
    members, originals, labels = {}, {}, list(sources)
    for label in (labels[at] for at in revising.claim_order(list(sources.values()))):
        records, past = sources[label].objects, registry[label].objects if label in registry else ()
        copies = revising.find_copies(records, first).difference(e.local for e in past if e.id != e.local)
        originals[label] = {name: homes[name] for name in copies}
        members[label] = [
            Member(r.id, r.title.casefold(), _checksum(r.teaches)) for r in records if r.id not in copies
        ]
        for record in (record for record in records if record.id not in first):
            first[record.id], homes[record.id] = record, label
    return members, originals


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):x}"


def count_members(registry: Registry) -> int:
    return sum(1 + len(known.classes) + len(known.objects) for known in registry.values())


def merge_registries(own: Registry, imported: Registry) -> Registry:
    """Both together. An export whose keys mean other things here is refused."""
    for kind in ("classes", "objects"):
        here, there = (_labels_by_key(getattr(r, kind) for r in each.values()) for each in (own, imported))
        if key := next((key for key in there if key in here and here[key].isdisjoint(there[key])), None):
            raise InputError(
                f"the id “{key}” means one thing in the export and another in this store, so answers and "
                "edits would move. Import the export into a new store, and add these sources to that."
            )
    merged = {**imported, **own}
    for label in own.keys() & imported.keys():
        mine, theirs = own[label], imported[label]
        classes, objects = _union(theirs.classes, mine.classes), _union(theirs.objects, mine.objects)
        merged[label] = replace(mine, classes=classes, objects=objects)
    return merged


def _labels_by_key(histories: Iterable[Collection[Numbered]]) -> dict[str, set[str]]:
    labels: dict[str, set[str]] = {}
    for history in histories:
        for entry in history:
            labels.setdefault(entry.key, set()).add(entry.label)
    return labels


def _union(older: Sequence[Numbered], newer: Sequence[Numbered]) -> tuple[Numbered, ...]:
    known = {entry[:5] for entry in newer}
    return (*(entry for entry in older if entry[:5] not in known), *newer)
