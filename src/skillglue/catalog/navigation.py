"""Classes by id, and the way from each to its parents, children and mappings."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.model import COMPLETED, Class, Relation, Statement, TagKind
from skillglue.model.reviews import REQUIRES
from skillglue.model.source import CHANGES

_NOT_MAPPINGS = (Relation.SUBCLASS, Relation.BEFORE, Relation.PRECEDES)


class Link(NamedTuple):
    """A statement that names a class."""

    statement: Statement
    in_force: bool  # false for a denial, and for a statement that was set aside

    @property
    def is_mapping(self) -> bool:
        return self.statement.relation not in _NOT_MAPPINGS

    @property
    def is_stored(self) -> bool:
        """Whether it was stated in a store, and not in a file."""
        return self.statement.location.file == CHANGES


class ClassName(NamedTuple):
    """What a result says of each class that it mentions."""

    id: str
    code: str
    label: str
    taxonomy: str
    deprecated: bool


class ClassDirectory(Mapping[str, "ClassNode"]):
    """A catalog's classes by exact id. `name`, `describe` and `show` also take an id that it lacks."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._names = index.names
        self.describe = index.names.describe
        self.show = index.names.show

    def __len__(self) -> int:
        return len(self._names.number)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.number)

    def __getitem__(self, id: str) -> ClassNode:
        if id not in self._names.number:
            raise KeyError(id)
        return ClassNode(self, id)

    def name(self, id: str) -> ClassName:
        """Less than `describe`, whose first call gathers every description and synonym."""
        classes = self._names.classes
        code, taxonomy = classes.codes.get(id, ""), classes.home.get(id, "")
        return ClassName(id, code, self._names.label(id), taxonomy, id in classes.deprecated)

    def parents_of(self, id: str) -> list[str]:
        """A class's parents in its own taxonomy. Unlike a node's `parents`, this gathers no links."""
        return [self._names.ids[number] for number in own_parents(self._index, self._names.number[id])]

    def sibling_order(self, id: str) -> tuple[float, int]:
        """A key that sorts siblings as their framework states, or else as its file lists them."""
        return self._names.classes.orders.get(id, math.inf), self._names.number[id]

    def objects_of(self, id: str) -> dict[str, list[str]]:
        """The objects that name this very class, by kind of tag and then under "requires"."""
        objects, number = self._index.objects, self._names.number[id]
        found: dict[str, list[str]] = {kind: [] for kind in (*TagKind, REQUIRES)}
        for name, at in objects.position.items():
            for kind, numbers in objects.stated.get(at) or ((TagKind.TEACHES, objects.teaches[at]),):
                if number in numbers:
                    found[kind].append(name)
            if any(number in choice for choice, _ in objects.requirements(at)):
                found[REQUIRES].append(name)
        return {kind: names for kind, names in found.items() if names}

    @property
    def are_only_tags(self) -> bool:
        """Whether no taxonomy is loaded."""
        return not self._names.classes.defined

    @cached_property
    def taught(self) -> list[str]:
        """The ids of those that some object teaches directly, or completes through a split."""
        ids = self._names.ids
        numbers = sorted(number for number in self._index.teachers if isinstance(number, int))
        return [ids[number] for number in numbers if not ids[number].startswith(COMPLETED)]

    @cached_property
    def links(self) -> Mapping[str, Sequence[Link]]:
        """The statements that name each class, in the sources' order."""
        knowledge = self._index.knowledge
        set_aside = {doubt.statement for doubt in knowledge.doubts} | knowledge.set_aside
        links: dict[str, list[Link]] = {}
        for statement in knowledge.statements:
            link = Link(statement, not statement.negated and statement not in set_aside)
            for id in dict.fromkeys((statement.subject, *statement.objects)):
                links.setdefault(id, []).append(link)
        return links


class ClassNode:
    """A class in its catalog, from which its neighbours can be reached."""

    def __init__(self, directory: ClassDirectory, id: str) -> None:
        self._directory = directory
        self.id, self.code, self.label, self.taxonomy, self.deprecated = directory.name(id)

    def __repr__(self) -> str:
        return f"<ClassNode: {self._directory.show(self.id)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClassNode) and self._directory is other._directory and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def describe(self) -> Class:
        return self._directory.describe(self.id)

    @property
    def links(self) -> list[Link]:
        """Every statement that names it: hierarchy, mappings and prerequisites, in force or not."""
        return list(self._directory.links.get(self.id, ()))

    @property
    def mappings(self) -> list[Link]:
        return [link for link in self.links if link.is_mapping]

    @property
    def parents(self) -> list[ClassNode]:
        """By the hierarchy links in force."""
        return self._nodes([parent for child, parent in self._hierarchy() if child == self.id])

    @property
    def children(self) -> list[ClassNode]:
        """By the hierarchy links in force, in the framework's stated order and else in the sources'."""
        children = self._nodes([child for child, parent in self._hierarchy() if parent == self.id])
        return sorted(children, key=lambda child: ((order := child.describe().order) is None, order))

    def _hierarchy(self) -> Iterator[tuple[str, str]]:
        for statement, in_force in self.links:
            if in_force and statement.relation is Relation.SUBCLASS and not statement.is_split:
                yield statement.subject, statement.objects[0]

    def _nodes(self, ids: Sequence[str]) -> list[ClassNode]:
        return [ClassNode(self._directory, id) for id in dict.fromkeys(ids) if id != self.id]
