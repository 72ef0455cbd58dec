"""CDSS's skill assignment: the sheets `Taught` and `Required`, with one object and one skill in a row."""

from collections import Counter
from collections.abc import Sequence

from skillglue.formats import headings
from skillglue.formats.headings import normalise, resembles
from skillglue.formats.tables.column_hints import CellShape, Hint, hint_of
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import (
    HARMLESS,
    Aspect,
    Finding,
    InputError,
    Location,
    ObjectRecord,
    Severity,
    Source,
    Tag,
)

_OBJECT = (*headings.OBJECT_ID, *headings.OBJECT)
_ROLES = {"taught": ("taught", "teaches"), "required": ("required", "requires")}


def _role(table: Table) -> str | None:
    """Forgives a misspelt sheet name, since an overlooked `Required` would hide every gap."""
    if len(table.header) != 2 and not (table.has(*_OBJECT) and table.has(*headings.SKILLS)):
        return None
    name = normalise(table.sheet)
    return next((role for role, names in _ROLES.items() if role in name or resembles(name, names)), None)


def recognises(table: Table) -> bool:
    return _role(table) is not None


def read(tables: Sequence[Table]) -> Source:
    """Objects are in the order in which `Taught` first names them, and then `Required`."""
    places: dict[str, Location] = {}
    skills: dict[tuple[str | None, str], dict[str, None]] = {}
    skipped: Counter[str] = Counter()
    findings: list[Finding] = []
    for table in sorted(tables, key=lambda table: _role(table) != "taught"):
        role, columns = _role(table), _columns(table, tables)
        skipped.update(unread_columns(table, columns))
        findings += (
            _stray_requirements(table, column)
            for column, heading in enumerate(table.header)
            if column not in (*columns, *table.roles) and hint_of(heading) is Hint.REQUIREMENTS
            if not CellShape(table.columns[column]).are_flags
        )
        for name, skill, location in zip(
            *(table.columns[at] for at in columns), table.locations(), strict=True
        ):
            if not name:
                raise InputError(
                    "the row names no object. Repeat the object's id in each of its rows.", location
                )
            places.setdefault(name, location)
            listed = skills.setdefault((role, name), {})
            if skill in listed:
                skipped["rows that repeat an earlier row"] += 1
            listed[skill] = None

    def tags(role: str, name: str) -> tuple[tuple[Tag, ...], ...]:
        return tuple((Tag(skill),) for skill in skills.get((role, name), ()) if skill)

    stated = "required" in map(_role, tables)
    objects = [
        ObjectRecord(
            name, "", tags("required", name) if stated else None, tags("taught", name), None, location
        )
        for name, location in places.items()
    ]
    return Source(
        tables[0].name, "CDSS skill assignment", objects=objects, skipped=dict(skipped), findings=findings
    )


def _stray_requirements(table: Table, column: int) -> Finding:
    heading = table.header[column]
    message = (
        f'the column "{heading}" was not read. Move requirements to the sheet "Required", '
        f'or add --column "{heading}={HARMLESS}" if it is harmless.'
    )
    return Finding("unread-column", Severity.WARNING, message, table.location(), (Aspect.REQUIREMENTS,))


def _columns(table: Table, tables: Sequence[Table]) -> tuple[int, int]:
    """By name, or else by position, as CDSS itself does."""
    name, skill = table.find(*_OBJECT), table.find(*headings.SKILLS)
    if name is not None or skill is not None:
        return (1 - (skill or 0) if name is None else name), (1 - (name or 0) if skill is None else skill)
    if any(table.header[at] in other.columns[at] for other in tables for at in (0, 1)):
        raise InputError('the sheet has no header. Put the row "LO", "Skill" above it.', table.location())
    return 0, 1
