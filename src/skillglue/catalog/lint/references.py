"""Names that lead nowhere, and taxonomies that nothing leads to."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from skillglue.catalog.outline import tags_in_use
from skillglue.catalog.wording import CROSSWALK_REMEDY
from skillglue.index.index import Index
from skillglue.model import COMPLETED, Finding, Location, Relation, Severity, Statement
from skillglue.model.text import is_iri, listing, quoted

_START = re.compile(r"^https?://(www\.)?")
# OBO ontologies share one folder, and differ in what stands before the underscore.
_NAMESPACE = re.compile(r".*/obo/[A-Za-z]+_|.*[/#](?=[^/#])|[^\s:]+:")


def reference_findings(index: Index) -> Iterator[Finding]:
    """Each undefined end of a statement is reported once for each file that has it."""
    names, classes = index.names, index.names.classes
    if len(names.ids) == classes.defined:
        return
    targets = _Targets(index)
    reported = {f.location for s in classes.sources for f in s.findings if f.code == "dangling-reference"}
    outside: dict[str, Counter[str]] = {}
    for (name, file), statement in _undefined_ends(index).items():
        where = statement.location
        if near_miss := targets.near_miss(name, where):
            yield near_miss
        elif names.number[name] >= len(classes.ids) or not classes.defined:
            continue  # a typed name, which has its finding already; or mappings alone, which is no fault
        elif not targets.is_expected(name, statement):
            outside.setdefault(file, Counter())[_namespace(name)] += 1
        elif where not in reported or not (where.row or where.line or where.within):
            message = f"no loaded taxonomy defines {name}. Correct it, or load the version that has it."
            yield Finding("dangling-reference", Severity.WARNING, message, where)
    for file, namespaces in outside.items():
        shown = listing(
            [f"{space or 'ids without a namespace'} ({n:,})" for space, n in namespaces.most_common()], most=4
        )
        message = (
            f"it names classes that no loaded taxonomy defines, from {shown}. "
            "Chains through them work, but their own hierarchy counts only if it is loaded."
        )
        yield Finding("unloaded-taxonomy", Severity.INFO, message, Location(file))
    yield from _tags_that_miss(index, targets)


def _undefined_ends(index: Index) -> Mapping[tuple[str, str], Statement]:
    undefined = set(index.names.ids[index.names.classes.defined :]).difference(index.names.ambiguous)
    first: dict[tuple[str, str], Statement] = {}
    for statement in index.knowledge.statements:
        for name in (statement.subject, *statement.objects):
            if name in undefined:
                first.setdefault((name, statement.location.file), statement)
    return first


def _tags_that_miss(index: Index, targets: "_Targets") -> Iterator[Finding]:
    objects, ids = index.objects, index.names.ids
    strays = {
        number
        for number in range(index.names.classes.defined, len(ids))
        if is_iri(ids[number]) and not ids[number].startswith(COMPLETED) and targets.meant(ids[number])
    }
    for at in objects.position.values() if strays else ():
        for number in chain(objects.teaches[at], *objects.requires[at]):
            if number in strays and (found := targets.near_miss(ids[number], objects.records[at].location)):
                yield found


class _Targets:
    """What an undefined name may have been meant to be."""

    def __init__(self, index: Index) -> None:
        self._names = index.names
        self._classes = index.names.classes

    def meant(self, name: str) -> str | None:
        """A class whose IRI is nearly the same. Of two undefined ones, the first is taken as right."""
        other = self._by_outline.get(_outline(name)) if is_iri(name) else None
        return None if other == name else other

    def near_miss(self, name: str, location: Location) -> Finding | None:
        if (meant := self.meant(name)) is None:
            return None
        message = (
            f"{name} is not the same class as {meant}, though it is nearly the same IRI. Write them alike."
        )
        return Finding("near-miss-iri", Severity.WARNING, message, location)

    def is_expected(self, name: str, statement: Statement) -> bool:
        """Whether a loaded taxonomy ought to define this name."""
        if namespace := _namespace(name):
            return namespace in self._namespaces
        return statement.relation is Relation.SUBCLASS

    @cached_property
    def _spellings(self) -> Sequence[str]:
        """The defined classes' ids and second ids."""
        return [*self._classes.ids[: self._classes.defined], *self._classes.aliases]

    @cached_property
    def _by_outline(self) -> Mapping[str, str]:
        spellings = [*self._spellings, *self._names.ids[self._classes.defined :]]
        return {_outline(name): name for name in reversed(spellings) if is_iri(name)}

    @cached_property
    def _namespaces(self) -> set[str]:
        """A taxonomy's main namespace only, since it may borrow a few classes from large ones."""
        homes = self._classes.home
        aliases = self._classes.aliases
        counts = Counter((homes.get(aliases.get(name, name)), _namespace(name)) for name in self._spellings)
        sizes = {key: len(taxonomy.classes) for key, taxonomy in self._classes.taxonomies.items()}
        return {space for (home, space), n in counts.items() if home is not None and 2 * n >= sizes[home]}


def _outline(iri: str) -> str:
    return _START.sub("", iri.strip().casefold()).replace("/#", "/").replace("#", "/").rstrip("/")


def _namespace(name: str) -> str:
    found = _NAMESPACE.match(name)
    return found[0] if found and ":" in found[0] and found[0] != "urn:" else ""


def unconnected_taxonomies(index: Index) -> Iterator[Finding]:
    """Each group of connected taxonomies but the main one: the first that objects use, or else the first."""
    classes = index.names.classes
    if len(classes.taxonomies) < 2:
        return
    groups: dict[str, list[str]] = {}
    for key, taxonomy in classes.taxonomies.items():
        groups.setdefault(index.connections.group(next(iter(taxonomy.classes))), []).append(key)
    tags = tags_in_use(index)
    used = {index.connections.group(index.names.ids[number]) for number in tags if number < classes.defined}
    files = {t.id: source.location for source in reversed(classes.sources) for t in source.taxonomies}
    main, *others = sorted(groups, key=lambda group: group not in used)

    def titles(group: str) -> str:
        return quoted([classes.taxonomies[key].title or key for key in groups[group]])

    for group in others:
        message = (
            f"no mapping connects {titles(group)} with {titles(main)}, "
            f"so nothing on one side covers anything on the other. {CROSSWALK_REMEDY}"
        )
        severity = Severity.WARNING if group in used else Severity.INFO
        yield Finding("unconnected-taxonomy", severity, message, files[groups[group][0]])
