"""What the answers say of a skill."""

from enum import StrEnum

KNOWN_AT = 0.95


class Status(StrEnum):
    KNOWN = "known"
    NOT_KNOWN = "not known"
    UNDETERMINED = "undetermined"  # the answers do not settle it
    UNTESTED = "untested"  # only in a remedial path
