"""Frozen records, findings and errors."""

from skillglue.model.errors import Error, InputError, LimitError, UnknownFormatError, UnknownNameError
from skillglue.model.findings import Aspect, Finding, Location, Severity
from skillglue.model.objects import (
    COMPLETED,
    DIFFICULTIES,
    NO_METADATA,
    Contributor,
    LearningObject,
    Metadata,
    ObjectRecord,
    Part,
    Tag,
    Tags,
)
from skillglue.model.source import HARMLESS, NO_OPTIONS, ReadOptions, Source
from skillglue.model.statements import COVERING, INFERRED, LOOSE, Class, Label, Relation, Statement, Taxonomy

__all__ = [
    "COMPLETED",
    "COVERING",
    "DIFFICULTIES",
    "HARMLESS",
    "INFERRED",
    "LOOSE",
    "NO_METADATA",
    "NO_OPTIONS",
    "Aspect",
    "Class",
    "Contributor",
    "Error",
    "Finding",
    "InputError",
    "Label",
    "LearningObject",
    "LimitError",
    "Location",
    "Metadata",
    "ObjectRecord",
    "Part",
    "ReadOptions",
    "Relation",
    "Severity",
    "Source",
    "Statement",
    "Tag",
    "Tags",
    "Taxonomy",
    "UnknownFormatError",
    "UnknownNameError",
]
