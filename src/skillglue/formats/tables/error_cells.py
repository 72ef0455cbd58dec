"""Cells that hold a spreadsheet's error, or a formula that was never computed, in place of a value."""

from collections.abc import Sequence

from skillglue.formats import headings

NO_RESULT = "#NO RESULT!"  # what the workbook readers give for a formula with no stored result
# A workbook stores the English names. A CSV file that was saved from it has those of the user's language.
ERRORS = frozenset(
    (
        NO_RESULT, "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
        "#ERROR!", "#GETTING_DATA", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!",
        "#NV", "#BEZUG!", "#WERT!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!",
        "#N/D", "#¡REF!", "#¡VALOR!", "#¿NOMBRE?", "#¡DIV/0!", "#VALOR!", "#NOME?", "#RIF!", "#VALORE!",
        "#N/B", "#VERW!", "#WAARDE!", "#NAAM?",
        *(f"Err:{number}" for number in range(501, 541)),  # LibreOffice's own
    )
)  # fmt: skip
# Columns that are read, but that only describe. An unreadable study time gets a finding of its own.
_DESCRIPTIVE = frozenset(
    (*headings.TITLE, *headings.MINUTES, *headings.HOURS, *headings.STUDY_TIME, "description")
)


def describes_only(name: str) -> bool:
    return name in _DESCRIPTIVE


def first_error(cells: Sequence[str]) -> int | None:
    return None if ERRORS.isdisjoint(cells) else next(at for at, cell in enumerate(cells) if cell in ERRORS)


def explain(cell: str) -> str:
    if cell == NO_RESULT:
        return "a formula has no stored result. Open the workbook in a spreadsheet and save it again."
    return f"a cell holds the spreadsheet error {cell}. Mend its formula, or empty the cell."
