"""The columns of an objects table that describe an object."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from skillglue.formats.fields import parse_ages, status_named
from skillglue.formats.headings import normalise
from skillglue.formats.tables.table import Table
from skillglue.model import DIFFICULTIES, NO_METADATA, Contributor, Metadata
from skillglue.model.text import split_list

_HEADINGS = {
    "description": "description summary abstract",
    "url": "url link weblink",
    "languages": "language languages lang inlanguage",
    "keywords": "keywords keyword tags",
    "formats": "format formats mediatype mimetype",
    "author": "author authors creator creators contributor contributors",
    "publisher": "publisher publishers",
    "difficulty": "difficulty",
    "ages": "age ages agerange typicalagerange",
    "levels": "level levels educationallevel educationlevel grade grades gradelevel",
    "licences": "licence licences license licenses rights",
    "status": "status state workflowstate publicationstatus creativeworkstatus",
}
FIELDS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_DIFFICULTIES = {normalise(word): word for word in DIFFICULTIES} | {
    "hard": "difficult",
    "veryhard": "very difficult",
}


def read_metadata(table: Table, columns: Sequence[int]) -> Iterator[Metadata]:
    """A value for each row. A cell that does not fit its field is kept in `other`."""
    names = table.names
    headings = [(table.header[column], FIELDS.get(names[column], "")) for column in columns]

    @lru_cache(maxsize=4096)
    def metadata(*cells: str) -> Metadata:
        return metadata_from((*heading, cell) for heading, cell in zip(headings, cells, strict=True))

    if not columns:
        return repeat(NO_METADATA)
    return map(metadata, *(table.columns[column] for column in columns))


def metadata_from(cells: Iterable[tuple[str, str, str]]) -> Metadata:
    """Each cell comes after its heading, and the field in `FIELDS` that this stands for."""
    fields: dict[str, Any] = {}
    for heading, kind, cell in cells:
        if not cell:
            continue
        name, value = _field(kind, cell)
        if not value or (name in fields and name in ("description", "url", "difficulty", "ages", "status")):
            name, value = "other", ((heading, cell),)
        fields[name] = fields[name] + value if name in fields else value
    return Metadata(**fields) if fields else NO_METADATA


@lru_cache(maxsize=4096)
def _field(kind: str, cell: str) -> tuple[str, object]:
    match kind:
        case "description" | "url":
            return kind, cell
        case "languages" | "keywords" | "formats" | "levels":
            return kind, _entries(cell, commas=";" not in cell)
        case "licences":
            return kind, _entries(cell, commas=False)
        case "author" | "publisher":  # "Noether, Emmy" is one name
            names = _entries(cell, commas=False)
            return "contributors", tuple(Contributor(name, kind, kind == "publisher") for name in names)
        case "difficulty":
            return kind, _DIFFICULTIES.get(normalise(cell))
        case "ages":
            return kind, parse_ages(cell)
        case "status":
            return kind, status_named(cell)
    return kind, None


def _entries(cell: str, commas: bool) -> tuple[str, ...]:
    return tuple(split_list(cell, ";|\n," if commas else ";|\n"))
