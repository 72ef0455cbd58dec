"""What the answers say of a skill."""

from enum import StrEnum

KNOWN_AT = 0.95  # and a skill is not known where the contrary is as sure


class SkillStatus(StrEnum):
    KNOWN = "known"
    NOT_KNOWN = "not_known"
    UNDETERMINED = "undetermined"  # the answers do not settle it
    UNTESTED = "untested"  # only in a remedial path
