"""What templates may know of a catalog."""

from collections.abc import Callable, Container, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from skillglue.catalog import Catalog
from skillglue.catalog.navigation import ClassName
from skillglue.model import LearningObject, ObjectRecord, Taxonomy


class Contents(NamedTuple):
    """Records by id. A template cannot ask a question with it: the page's function does that."""

    objects: Mapping[str, LearningObject]
    record_of: Callable[[str], ObjectRecord]  # far quicker, where the tags are not needed
    taxonomies: Mapping[str, Taxonomy]
    class_name: Callable[[str], ClassName]
    source_names: list[str]
    classes: Container[str]

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        names = [source.name for source in catalog.sources]
        objects, classes = MappingProxyType(catalog.objects), catalog.classes
        return cls(objects, catalog.record_of, catalog.taxonomies, classes.name, names, classes)
