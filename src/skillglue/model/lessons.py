"""What a lesson's file holds besides its record."""

from collections.abc import Mapping
from typing import NamedTuple

from skillglue.model.findings import Location


class Lesson(NamedTuple):
    """It goes with the object that has the same location."""

    location: Location
    lines: Mapping[str, int]  # of each tag as typed
    path: str = ""  # of a file that holds only this lesson. Its id and its place then depend on the others
    has_id: bool = False
    aliases: tuple[str, ...] = ()  # other names that lessons may refer to it by, such as a slug
    order: float | None = None  # its stated place among its siblings
    body: str = ""  # the text under the front matter
