"""What templates may know of a catalog."""

from collections.abc import Callable, Container, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from skillglue.catalog import Catalog
from skillglue.catalog.navigation import ClassName
from skillglue.model import LearningObject, Taxonomy


class Contents(NamedTuple):
    """Records by id. A template cannot ask a question with it: the page's function does that."""

    objects: Mapping[str, LearningObject]
    taxonomies: Mapping[str, Taxonomy]
    class_name: Callable[[str], ClassName]
    source_names: list[str]
    classes: Container[str]

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        names = [source.name for source in catalog.sources]
        classes = catalog.classes
        return cls(MappingProxyType(catalog.objects), catalog.taxonomies, classes.name, names, classes)
