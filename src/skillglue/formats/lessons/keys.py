"""The role of each key of a lesson's record."""

from collections.abc import Mapping
from functools import lru_cache

from skillglue.formats import headings
from skillglue.formats.headings import normalise
from skillglue.formats.tables import metadata_columns
from skillglue.formats.tables.column_hints import hint_of
from skillglue.model import HARMLESS
from skillglue.model.text import fold

REQUIREMENT_ROLES = ("requires", "corequisites", "strict-corequisites")
TAG_ROLES = (*REQUIREMENT_ROLES, "teaches", "addresses", "introduces", "practises", "assesses")
NESTED = ["params", "extra"]  # Hugo and Zola keep an author's own keys under these

# The best key of a role comes first.
_KEYS = {
    "id": "id identifier lessonid",
    "slug": "slug uid",
    "title": "title name lessontitle",
    "requires": " ".join((*headings.REQUIRES, "depends")),
    "teaches": " ".join(headings.TEACHES),
    "corequisites": "corequisites coreqs",
    "strict-corequisites": "strictcorequisites",
    "addresses": "addresses standards alignedto alignments",
    "introduces": "introduces",
    "practises": "practises practices",
    "assesses": "assesses",
    "minutes": " ".join((*headings.MINUTES, "durationminutes", "estimatedminutes")),
    "hours": " ".join(headings.HOURS),
    "duration": " ".join((*headings.STUDY_TIME, "timeestimation", "timeestimate", "estimatedduration")),
    "order": "order weight position sidebarposition navorder sortorder",
    "status": "status",
    "draft": "draft wip",
    "published": "published publish",
    "deprecated": "deprecated retired archived",
    "term": "term semester",
    "credits": "credits ects",
    # These may well name other lessons or their subjects, but never as requirements.
    HARMLESS: "layout template type date lastmod permalink aliases redirectfrom category categories series "
    "parent grandparent menu linktitle sidebarlabel subtitle image attribution next related seealso "
    "files courses themes children questions keypoints uuid",
}
_ROLES = {
    **dict.fromkeys(metadata_columns.FIELDS, "metadata"),
    **{key: role for role, keys in _KEYS.items() for key in keys.split()},
}
_RANKS = {key: rank for rank, key in enumerate(_ROLES)}
# The settings of programs and packages have these too.
_VAGUE = {
    *("dependencies", "depends", "needs", "require", "required", "provides", "covers", "standards"),
    "addresses",
}

_normalise = lru_cache(maxsize=4096)(normalise)
key_hint = lru_cache(maxsize=4096)(hint_of)


@lru_cache(maxsize=4096)
def is_misspelt_outcomes(key: str) -> bool:
    """One slip in so long a name can mean nothing else."""
    name = _normalise(key)
    if name in _ROLES or not name.startswith("le"):
        return False
    from rapidfuzz.distance import OSA

    return any(OSA.distance(name, meant) == 1 for meant in ("learningoutcomes", "learningobjectives"))


class Keys:
    def __init__(self, columns: Mapping[str, str]) -> None:
        self._given = {fold(key): role for key, role in columns.items()}

    def is_given(self, key: str) -> bool:
        return bool(self._given) and fold(key) in self._given

    def role(self, key: str) -> str:
        """Empty for an unknown key."""
        if self.is_given(key):
            return self._given[fold(key)]
        return _ROLES.get(_normalise(key)) or ("teaches" if is_misspelt_outcomes(key) else "")

    def rank(self, key: str) -> int:
        """Of two keys with one role, the lower ranks better."""
        return -1 if self.is_given(key) else _RANKS.get(_normalise(key), 0)

    def lists_tags(self, key: str, is_titled: bool = False) -> bool:
        """Whether the key shows that its record is a lesson."""
        is_plain = is_titled or self.is_given(key) or (_normalise(key) not in _VAGUE and key != "depends_on")
        return is_plain and self.role(key) in TAG_ROLES
