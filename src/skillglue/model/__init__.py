"""Frozen records, findings and errors."""

from skillglue.model.errors import Error, InputError, LimitError, UnknownFormatError, UnknownNameError
from skillglue.model.findings import Finding, Location, Severity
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
from skillglue.model.source import Source
from skillglue.model.statements import COVERING, INFERRED, LOOSE, Class, Relation, Statement, Taxonomy

__all__ = [
    "COMPLETED",
    "COVERING",
    "DIFFICULTIES",
    "INFERRED",
    "LOOSE",
    "NO_METADATA",
    "Class",
    "Contributor",
    "Error",
    "Finding",
    "InputError",
    "LearningObject",
    "LimitError",
    "Location",
    "Metadata",
    "ObjectRecord",
    "Part",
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
