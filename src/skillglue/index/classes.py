"""The classes that the sources mention, what is said of each, and which taxonomies are connected."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain, filterfalse
from operator import attrgetter
from typing import TypeVar

from skillglue.index.identity import aliases_in
from skillglue.knowledge import reach
from skillglue.model import COVERING, LOOSE, Label, Location, Relation, Source, Statement, Taxonomy
from skillglue.model.source import CHANGES, Lesson, rename_classes
from skillglue.model.text import is_iri

_Value = TypeVar("_Value")


class Classes:
    """Only the ids are gathered at once. The rest is gathered when first asked for."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.prefixes = _prefixes(sources)
        self.number: dict[str, int] = dict.fromkeys(
            chain.from_iterable(taxonomy.classes for source in sources for taxonomy in source.taxonomies), 0
        )
        self.defined = len(self.number)  # classes that a taxonomy defines have the lowest numbers

        statements = list(chain.from_iterable(source.statements for source in sources))
        subjects, objects = map(attrgetter("subject"), statements), map(attrgetter("objects"), statements)
        undefined = set(filterfalse(self.number.__contains__, chain(subjects, chain.from_iterable(objects))))
        self.number.update(dict.fromkeys(sorted(undefined), 0))
        self.used_prefixes = {end.partition(":")[0] for end in undefined if ":" in end}
        # A mapping file may use a prefix that only the taxonomy's file declares.
        expanded = {end: found[0] for end in undefined if len(found := self.expansions(end)) == 1}
        for curie in expanded:
            del self.number[curie]
        self.sources = [rename_classes(source, expanded) for source in sources]
        self.ids = list(self.number)
        self.number.update(zip(self.ids, range(len(self.ids)), strict=True))

    def with_sources(self, sources: list[Source]) -> "Classes":
        """For sources that say the same of the same classes, but for their mappings and prefixes."""
        classes = copy(self)
        classes.sources, classes.prefixes = sources, _prefixes(sources)
        return classes

    def is_defined(self, name: str) -> bool:
        return self.number.get(name, self.defined) < self.defined

    def expansions(self, curie: str) -> list[str]:
        """The known classes that a CURIE can stand for."""
        prefix, colon, rest = curie.partition(":")
        namespaces = dict.fromkeys(self.prefixes.get(prefix, ())) if colon else ()
        return [namespace + rest for namespace in namespaces if namespace + rest in self.number]

    @cached_property
    def lessons(self) -> Mapping[Location, Lesson]:
        """By the locations of their objects."""
        return {lesson.location: lesson for source in self.sources for lesson in source.lessons}

    @cached_property
    def package_titles(self) -> Mapping[Location, str]:
        """By the locations of their items."""
        return {item.location: each.title for each in self.sources if each.title for item in each.objects}

    def taxonomy_names(self, names: Iterable[str]) -> dict[str, str]:
        """For those of these classes that a taxonomy defines, what other systems can call that taxonomy."""
        homes = ((name, self.taxonomies.get(self.home.get(name, ""))) for name in names)
        return {name: home.id if is_iri(home.id) else home.title for name, home in homes if home}

    def locate(self, location: Location, tag: str) -> Location:
        """The line of a tag, if the object at this location is a lesson."""
        line = self.lessons[location].lines.get(tag) if location in self.lessons else None
        return location._replace(line=line) if line else location

    @cached_property
    def aliases(self) -> Mapping[str, str]:
        return aliases_in(self.sources)

    @cached_property
    def labels(self) -> Mapping[str, str]:
        """One label for each class: English or untagged where there is one, and otherwise the first."""
        sources = sorted(self.sources, key=lambda source: source.name != CHANGES)
        return _preferred_texts([label for source in sources for label in source.labels])

    @cached_property
    def descriptions(self) -> Mapping[str, str]:
        return _preferred_texts([text for source in self.sources for text in source.descriptions])

    @cached_property
    def all_labels(self) -> Mapping[str, tuple[Label, ...]]:
        stated = (label for source in self.sources for label in source.labels)
        return group_values((name, Label(text, language)) for name, text, language in stated)

    @cached_property
    def synonyms(self) -> Mapping[str, tuple[str, ...]]:
        return group_values(pair for source in self.sources for pair in source.synonyms)

    @cached_property
    def levels(self) -> Mapping[str, tuple[str, ...]]:
        return group_values(pair for source in self.sources for pair in source.levels)

    @cached_property
    def types(self) -> Mapping[str, str]:
        return {name: word for source in reversed(self.sources) for name, word in reversed(source.types)}

    @cached_property
    def orders(self) -> Mapping[str, int]:
        return {name: place for source in reversed(self.sources) for name, place in reversed(source.orders)}

    @cached_property
    def codes(self) -> Mapping[str, str]:
        return {name: code for source in reversed(self.sources) for name, code in reversed(source.codes)}

    @cached_property
    def deprecated(self) -> frozenset[str]:
        return frozenset(chain.from_iterable(source.deprecated for source in self.sources))

    @cached_property
    def home(self) -> Mapping[str, str]:
        """Each defined class's taxonomy: the first that labels it, or else places it, or else lists it."""
        taxonomies = [taxonomy for source in self.sources for taxonomy in source.taxonomies]
        listed: dict[str, str] = {}
        for taxonomy in reversed(taxonomies):
            listed.update(dict.fromkeys(taxonomy.classes, taxonomy.id))
        if len(listed) == sum(len(taxonomy.classes) for taxonomy in taxonomies):  # none is in two
            return listed
        placed: dict[str, str] = {}
        labelled: dict[str, str] = {}
        for source in reversed(self.sources):
            links = [s for s in source.statements if s.relation is Relation.SUBCLASS]
            in_hierarchy = {*(s.subject for s in links), *(s.objects[0] for s in links)}
            with_label = {name for name, _, _ in source.labels}
            for taxonomy in reversed(source.taxonomies):
                placed.update(dict.fromkeys(in_hierarchy.intersection(taxonomy.classes), taxonomy.id))
                labelled.update(dict.fromkeys(with_label.intersection(taxonomy.classes), taxonomy.id))
        return listed | placed | labelled

    @cached_property
    def taxonomies(self) -> Mapping[str, Taxonomy]:
        """By id, with each class in just one. Files that share a taxonomy's id make one taxonomy."""
        members: dict[str, list[str]] = {}
        for name in self.ids[: self.defined]:
            members.setdefault(self.home[name], []).append(name)
        stated = {t.id: t for source in reversed(self.sources) for t in source.taxonomies}
        return {key: Taxonomy(key, stated[key].title, tuple(names)) for key, names in members.items()}


def _prefixes(sources: Sequence[Source]) -> dict[str, list[str]]:
    prefixes: dict[str, list[str]] = {}
    for source in sources:
        for prefix, namespace in source.prefixes.items():
            prefixes.setdefault(prefix, []).append(namespace)
    return prefixes


def _preferred_texts(texts: Sequence[tuple[str, str, str]]) -> dict[str, str]:
    """Each class's first English or untagged text, or else its first."""
    chosen = {name: text for name, text, _ in reversed(texts)}
    chosen.update(
        {name: text for name, text, language in reversed(texts) if language[:3] in ("", "en", "en-")}
    )
    return chosen


def group_values(pairs: Iterable[tuple[str, _Value]]) -> dict[str, tuple[_Value, ...]]:
    """Each class's distinct values, in order."""
    values: dict[str, list[_Value]] = {}
    for name, value in dict.fromkeys(pairs):
        values.setdefault(name, []).append(value)
    return {name: tuple(some) for name, some in values.items()}


class Connections:
    def __init__(self, classes: Classes, statements: Sequence[Statement]) -> None:
        self._classes = classes
        self._statements = statements

    def group(self, name: str) -> str:
        """Equal for two classes just when their taxonomies are connected. An undefined class stands alone."""
        home = self._classes.home.get(name, name)
        return self._groups.get(home, home)

    @cached_property
    def _groups(self) -> Mapping[str, str]:
        home = self._classes.home.get
        linking = COVERING | LOOSE
        neighbours: dict[str, set[str]] = {}
        for subject, relation, objects, _, _, negated, *_ in self._statements:
            if relation in linking and not negated:
                for other in objects:
                    if (one := home(subject, subject)) != (two := home(other, other)):
                        neighbours.setdefault(one, set()).add(two)
                        neighbours.setdefault(two, set()).add(one)
        groups: dict[str, str] = {}
        for start in neighbours:
            if start not in groups:
                groups.update(dict.fromkeys(reach(neighbours, (start,)), start))
        return groups
