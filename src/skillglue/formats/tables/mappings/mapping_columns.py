"""The columns beside a mapping: how sure it is, whether it is in force, and who made it."""

from collections.abc import Iterable, Sequence

from skillglue.formats import numerals
from skillglue.formats.mapping_force import Force, Unclear, read_force
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, Aspect, Finding

NOT_IN_FORCE = "rows that are rejected or not yet accepted"


def confidences(table: Table, column: int | None) -> list[float | None]:
    if column is None:
        return [None] * len(table)
    unit = "%" if "%" in table.header[column] else ""

    def confidence(cell: str) -> float | None:
        if cell.lower() == "nan":  # an empty cell, as pandas writes it
            return None
        return numerals.confidence(cell + unit if cell[-1:].isdigit() else cell)

    return table.parse(column, confidence)


class Forces:
    """What the further columns say of each row. `findings` has those that may deny one and are unread."""

    def __init__(self, table: Table, further: Iterable[int]) -> None:
        self.of_rows: Sequence[Force] = [Force.IN_FORCE] * len(table)
        self.columns: list[int] = []
        self.findings: list[Finding] = []
        names = table.names
        for column in further:
            if table.roles.get(column) == HARMLESS:
                continue
            cells = table.columns[column]
            forces = read_force(names[column], dict.fromkeys(cells))
            if isinstance(forces, Unclear):
                self.findings.append(_unclear(table, column, forces.cell))
            elif forces is not None:
                self.columns.append(column)
                self.of_rows = list(map(min, self.of_rows, map(forces.__getitem__, cells)))


def _unclear(table: Table, column: int, cell: str) -> Finding:
    if column in table.roles:
        message = f'"{cell[:60]}" does not say whether the row holds. Write yes, no or pending.'
        raise table.error(table.columns[column].index(cell), column, message)
    role = "confidence" if any(mark in cell for mark in ".,%") and cell[:1].isdigit() else "status"
    why = f'a cell such as "{cell[:60]}" may reject its row'
    if role == "status" and isinstance(read_force(role, set(table.columns[column])), Unclear):
        why += ". To be read as a status, its cells must first be changed to yes, no or pending"
    return table.unread(column, why, role, Aspect.MAPPINGS)
