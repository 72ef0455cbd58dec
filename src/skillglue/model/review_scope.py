"""What one review queue is about."""

from typing import NamedTuple

MAPPINGS = "mappings"


class ReviewScope(NamedTuple):
    """It is all that names a queue, so any server can make the same one."""

    kind: str = "addresses"  # of tag, or MAPPINGS
    taxonomy: str = ""  # the one whose classes are suggested. For tags, "" is every one.
    source: str = ""  # the taxonomy that is mapped from
    all: bool = False  # also for the objects that have tags of this kind
    uploaded: bool = False  # the pending rows of the loaded review tables, and no new suggestions

    @property
    def is_tags(self) -> bool:
        return self.kind != MAPPINGS
