"""The columns of an objects table that say what each object requires and teaches."""

import re
from collections.abc import Sequence

from skillglue.formats.objects.fields import says_none
from skillglue.formats.tables import headings
from skillglue.formats.tables.headings import normalise, resembles, unnumbered
from skillglue.formats.tables.metadata_columns import FIELDS
from skillglue.formats.tables.table import Table
from skillglue.model import Aspect, Finding, InputError, Severity

_NOTHING = frozenset({"-", "--", "–", "—", "n/a", "N/A"})
# Without the column itself, a heading that holds one of these may well be meant as it.
_HINTS = {
    "requires": ("requi", "prereq", "depend", "prior", "needs", "needed", "assume", "before"),
    "teaches": (
        "teaches",
        "taught",
        "outcome",
        "objective",
        "skill",
        "competenc",
        "standard",
        "concept",
        "goal",
    ),
}
ROLES = {"requires": headings.REQUIRES, "teaches": headings.TEACHES}
_BULLET = re.compile(r"^[ \t]*(?:[•◦▪●·\uf0b7][ \t]*|[-–*][ \t]+)", re.MULTILINE)


def tag_columns(table: Table, role: str) -> list[int]:
    """The columns under the best name, numbered or repeated."""
    names = list(map(unnumbered, table.header))
    for name in ROLES[role]:
        columns = [column for column, heading in enumerate(names) if heading == name]
        if columns and not _is_flag(table, columns[0]):
            return columns
    return []


def _is_flag(table: Table, column: int) -> bool:
    """As in "Required: yes", which says that the object is compulsory."""
    words = {"yes", "no", "y", "n", "true", "false", ""}
    cells = table.columns[column]
    return (
        any(cells) and normalise(table.header[column]) == "required" and words >= set(map(str.lower, cells))
    )


def doubts_about_columns(table: Table, rest: list[int], tags: dict[str, list[int]]) -> list[Finding]:
    """A column of requirements that passed for metadata would hide every gap."""
    for column in rest:
        if not table.header[column] and column - 1 in tags["requires"]:  # as under a merged heading
            row, cell = next((row, cell) for row, cell in enumerate(table.columns[column]) if cell)
            raise InputError(
                f'"{cell[:60]}" is in a column with no heading, next to the requirements. '
                f'Head it "{table.header[column - 1]}" too if it holds more of them, or else "notes".',
                table.location(row),
            )
    findings = []
    unknown = [
        table.header[column]
        for column in rest
        if normalise(table.header[column]) not in FIELDS and any(table.columns[column])
        if not _is_flag(table, column)
    ]
    for role, names in ROLES.items():
        for heading in unknown:
            name = unnumbered(heading)
            misspelt = name not in headings.KNOWN and resembles(name, names)
            numbered = name != normalise(heading)
            if not tags[role] and (misspelt or any(hint in name for hint in _HINTS[role])):
                message = f'there is no "{role}" column, and "{heading}" may be meant as one. '
                raise InputError(message + f'Rename it "{role}", or add that column.', table.location())
            if tags[role] and (misspelt or name in names or (role == "requires" and "prereq" in name)):
                chosen = table.header[tags[role][0]]
                message = f'"{heading}" looks like a second "{chosen}" column, but is not read as one. '
                message += f'To join them, call them "{role} 1" and "{role} 2".'
                # Beside a plain "requires" the other is a remark, but of two synonyms neither is preferred.
                is_toss_up = role == "requires" and name in names and unnumbered(chosen) != role
                if numbered or is_toss_up or resembles(name, (unnumbered(chosen),)):
                    raise InputError(message, table.location())
                findings.append(Finding("ambiguous-column", Severity.WARNING, message, table.location()))
    if unknown and not tags["requires"]:
        kept = ", ".join(f'"{heading}"' for heading in unknown[:12])
        message = f'there is no "requires" column. If one of {kept} holds the requirements, rename it.'
        findings.append(
            Finding("ambiguous-column", Severity.WARNING, message, table.location(), (Aspect.REQUIREMENTS,))
        )
    return findings


def tag_cells(table: Table, columns: list[int], taught: Sequence[str] | None = None) -> Sequence[str]:
    """The columns as one, without bullets and marks for nothing. Requirements come with what is `taught`."""
    for column in columns:
        table.refuse_errors(column)
    tidy = [_tidied(table.columns[column], taught) for column in columns]
    return tidy[0] if len(tidy) == 1 else ["\n".join(filter(None, row)) for row in zip(*tidy, strict=True)]


def _tidied(cells: Sequence[str], taught: Sequence[str] | None) -> Sequence[str]:
    stated = set(cells)
    meant = dict.fromkeys(stated & _NOTHING, "")
    # Python's None is a class, so the word means nothing only if no cell is empty and no row teaches it.
    if taught is not None and "" not in stated and (words := list(filter(says_none, stated))):
        classes = set(map(str.strip, re.split("[;,|\n]", "\n".join(taught).lower())))
        meant |= {word: "" for word in words if word.lower() not in classes}
    if _BULLET.search("\n".join(stated)):
        meant = {cell: _BULLET.sub("", cell) for cell in stated} | meant
    return [meant.get(cell, cell) for cell in cells] if meant else cells
