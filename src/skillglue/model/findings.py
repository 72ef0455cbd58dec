"""Places in users' files, and what was noticed there."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Location(NamedTuple):
    """A file as the user named it. Tables count rows as a spreadsheet does; other text counts lines."""

    file: str
    row: int | None = None
    line: int | None = None
    within: str = ""  # a sheet, a member of a package, or an item's id

    def __str__(self) -> str:
        row = f"row {self.row}" if self.row else ""
        line = f"line {self.line}" if self.line else ""
        return ", ".join(filter(None, (self.file, self.within, row, line)))


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Aspect(StrEnum):
    """What an unread part of the input may have stated."""

    REQUIREMENTS = "requirements"
    TEACHING = "teaching"  # what an object teaches
    STUDY_TIME = "study_time"
    MAPPINGS = "mappings"  # whether a mapping is in force
    VERDICTS = "verdicts"  # whether a learner knows a skill, or answered rightly
    ANSWER_ORDER = "answer_order"


@dataclass(frozen=True, slots=True)
class Finding:
    """Something in the input that deserves a look. Codes are stable, and listed in docs/lint.md.

    One that `bears_on` something marks a part that was not read. Questions that depend on it are refused.
    """

    code: str
    severity: Severity
    message: str
    location: Location
    bears_on: tuple[Aspect, ...] = ()
    objects: tuple[str, ...] | None = None  # the ids of those that it bears on; None for all of its source's

    def __str__(self) -> str:
        return f"{self.location}: " + self.message
