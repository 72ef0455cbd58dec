"""What templates may know of a catalog."""

from collections.abc import Callable, Container, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from skillglue.catalog import Catalog
from skillglue.catalog.navigation import ClassName
from skillglue.model import Class, LearningObject, ObjectRecord, Taxonomy


class Contents(NamedTuple):
    """Records by id. A template cannot ask a question with it: the page's function does that."""

    objects: Mapping[str, LearningObject]
    record_of: Callable[[str], ObjectRecord]  # far quicker, where the tags are not needed
    taxonomies: Mapping[str, Taxonomy]
    class_name: Callable[[str], ClassName]
    describe: Callable[[str], Class]
    parents_of: Callable[[str], list[str]]
    source_names: list[str]
    classes: Container[str]

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        return cls(
            objects=MappingProxyType(catalog.objects),
            record_of=catalog.record_of,
            taxonomies=catalog.taxonomies,
            class_name=catalog.classes.name,
            describe=catalog.classes.describe,
            parents_of=catalog.classes.parents_of,
            source_names=[source.name for source in catalog.sources],
            classes=catalog.classes,
        )
