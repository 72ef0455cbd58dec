"""The classes that can be suggested, numbered from 0, with their texts, hierarchy, order and levels."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from skillglue.index.build import taxonomies_named
from skillglue.index.hierarchy import own_parents
from skillglue.index.index import Index
from skillglue.index.lookup import last_part
from skillglue.knowledge import reach
from skillglue.model import InputError
from skillglue.suggest.levels import Levels
from skillglue.suggest.markup import plain
from skillglue.suggest.matrices import Array, Matrix, incidence, row_factors, scale_rows


class Framework:
    """The live classes of a taxonomy, or of all. Where none is loaded, the objects' own tags."""

    def __init__(self, index: Index, taxonomy: str | None) -> None:
        self._index = index
        names, classes = index.names, index.names.classes
        if taxonomy is not None:
            ids = [name for found in taxonomies_named(classes, taxonomy) for name in found.classes]
        elif not (ids := names.ids[: classes.defined]):
            no_classes = {*index.objects.completions(), *names.ambiguous.values()}
            ids = [name for number, name in enumerate(names.ids) if number not in no_classes]
        self.ids = [name for name in dict.fromkeys(ids) if name not in classes.deprecated]
        if not self.ids:
            raise InputError("there are no classes to suggest. Add a taxonomy to the sources.")
        self.place = {name: at for at, name in enumerate(self.ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def facts(self) -> object:
        """All that a ranking can depend on, as plain values."""
        links = [np.array(matrix.nonzero()).tolist() for matrix in (self.parents, self.prerequisites)]
        return self.ids, self.texts, self.class_levels, links

    def places(self, numbers: Iterable[int]) -> list[int]:
        """Where the index's classes stand here, for those that do."""
        ids = self._index.names.ids
        return [self.place[ids[number]] for number in numbers if ids[number] in self.place]

    @cached_property
    def names(self) -> list[list[str]]:
        """Each class's label, then its labels in other languages, and its synonyms."""
        return [list(dict.fromkeys(map(plain, self._written_names(name)))) for name in self.ids]

    @cached_property
    def texts(self) -> list[str]:
        descriptions = self._index.names.classes.descriptions
        parts = ([*self._written_names(name), descriptions.get(name, "")] for name in self.ids)
        said = (dict.fromkeys(plain(part, read_out=True) for part in some if part) for some in parts)
        return [". ".join(filter(None, some)) for some in said]

    def _written_names(self, name: str) -> list[str]:
        names, classes = self._index.names, self._index.names.classes
        others = (label.text for label in classes.all_labels.get(name, ()))
        label = names.label(name) or last_part(name)
        return list(dict.fromkeys([label, *others, *classes.synonyms.get(name, ())]))

    @cached_property
    def parents(self) -> Matrix:
        number = self._index.names.number
        return incidence((self.places(own_parents(self._index, number[c])) for c in self.ids), len(self))

    @cached_property
    def has_children(self) -> Array:
        """1 for each class with others under it, and 0 for the rest."""
        return np.asarray(np.sign(self.parents.sum(axis=0)))

    @cached_property
    def prerequisites(self) -> Matrix:
        before: list[set[int]] = [set() for _ in self.ids]
        for statement in self._index.knowledge.prerequisites:
            if statement.subject in self.place and statement.objects[0] in self.place:
                before[self.place[statement.objects[0]]].add(self.place[statement.subject])
        return incidence(before, len(self))

    @cached_property
    def class_levels(self) -> list[tuple[str, ...]]:
        """A class with no level of its own has its parent's."""
        stated = self._index.names.classes.levels
        levels = [stated.get(name, ()) for name in self.ids]
        if any(levels):
            children = dict(enumerate(self.parents.T.tolil().rows))
            for at in reach(children, [at for at, own in enumerate(levels) if own]):
                for child in children[at]:
                    levels[child] = levels[child] or levels[at]
        return levels

    @cached_property
    def levels(self) -> Levels:
        return Levels(self.class_levels)

    @cached_property
    def traits(self) -> dict[str, Array]:
        """What makes a class a likely tag whatever the text: people choose low and central ones."""
        lengths = np.log([len(text) + 1 for text in self.texts])
        traits = {
            "class length": lengths - lengths.mean(),
            "needs": np.log1p(self.prerequisites.sum(axis=1).clip(max=8)),
            "needed": np.log1p(self.prerequisites.sum(axis=0).clip(max=8)),
        }
        traits["height 1"] = reached = self.has_children
        for height in (2, 3):
            traits[f"height {height}"] = reached = np.sign(self.parents.T @ reached)
        return traits

    def with_context(self, vectors: Matrix) -> Matrix:
        """Each class's vector, with some of its parent's, its grandparent's and its children's."""
        if not self.parents.nnz:
            return vectors
        up = scale_rows(self.parents, 1)
        down = up.T.tocsr()
        mix = sparse.eye_array(len(self), dtype=np.float32, format="csr") + 0.5 * up + 0.3 * up @ up
        return scale_rows((mix + 0.3 * down * row_factors(down @ vectors)[:, None]) @ vectors)
