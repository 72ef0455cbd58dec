"""Frozen records, findings and errors."""

from skillglue.model.courses import Course, Reading, Requirement, Term, Timing
from skillglue.model.errors import Error, InputError, LimitError, UnknownFormatError, UnknownNameError
from skillglue.model.findings import Aspect, Finding, Location, Severity
from skillglue.model.objects import (
    COMPLETED,
    DIFFICULTIES,
    NO_METADATA,
    NO_SCHEDULE,
    Contributor,
    LearningObject,
    Metadata,
    ObjectRecord,
    Part,
    Schedule,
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
    "NO_SCHEDULE",
    "Aspect",
    "Class",
    "Contributor",
    "Course",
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
    "Reading",
    "Relation",
    "Requirement",
    "Schedule",
    "Severity",
    "Source",
    "Statement",
    "Tag",
    "Tags",
    "Taxonomy",
    "Term",
    "Timing",
    "UnknownFormatError",
    "UnknownNameError",
]
