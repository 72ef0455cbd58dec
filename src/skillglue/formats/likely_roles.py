"""What a field may be meant as, to judge by a name that no standard has."""

import re
from difflib import get_close_matches
from functools import lru_cache

from skillglue.model import Aspect

# The role that each name would have.
_NAMES = {
    **dict.fromkeys(("competencyrequired", "courseprerequisites", "prerequisites", "requires"), "requires"),
    **dict.fromkeys(("requirements", "dependson", "buildson", "priorknowledge"), "requires"),
    **dict.fromkeys(("teaches", "educationalobjective", "learningoutcomes", "learningobjectives"), "teaches"),
    **dict.fromkeys(("timerequired", "typicallearningtime", "studytime"), "duration"),
    "creativeworkstatus": "status",
}
_REQUIRES = re.compile(
    "pr[eé]r?r[eé]q|voraussetz|vorkenn|voorkennis"
    "|(competenc|skill|knowledge).*(requi|needed|assumed)|(requi|assumed).*(competenc|skill|knowledge)"
)
_NEAR_BUT_HARMLESS = ("teacher", "teachers", "required", "retired", "acquires")
_NEAR_ENOUGH = 0.82  # of 1, which allows one slip in a short name

ASPECT_OF_ROLE = {
    "requires": Aspect.REQUIREMENTS,
    "teaches": Aspect.TEACHING,
    "status": Aspect.TEACHING,
    "duration": Aspect.STUDY_TIME,
}


@lru_cache(maxsize=4096)
def likely_role(name: str) -> str:
    """A key of ASPECT_OF_ROLE, or "" if the name suggests none."""
    letters = "".join(filter(str.isalpha, re.split("[/#:]", name)[-1][:100].lower()))
    if letters in _NEAR_BUT_HARMLESS:
        return ""
    if _REQUIRES.search(letters):
        return "requires"
    return next((_NAMES[near] for near in get_close_matches(letters, _NAMES, 1, _NEAR_ENOUGH)), "")
