"""The columns of a framework that say whether a class and its links are in force."""

import re
from collections.abc import Iterable, Iterator, Sequence

from skillglue.formats.headings import normalise, strip_number
from skillglue.formats.tables.column_hints import Hint, hint_of, is_misspelt
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, Aspect, Finding

_RETIRED = re.compile("retired|deprecated|obsolete|superseded|archived|inactive|discontinued")
_STRUCK = re.compile("rejected|denied|deleted|removed|withdrawn|declined")
_STATUS = re.compile(r".*status(type)?|(workflow)?state|decision|lifecycle")
_NO = ("0", "no", "n", "false")
_HIERARCHY = re.compile("^parent(?!al)|broader|narrower|childof|children")
_MOST_STATUSES = 8


def is_yes_or_no(cells: Iterable[str]) -> bool:
    return set(map(str.lower, cells)) <= {"", "yes", "no", "true", "false"}


def read_statuses(table: Table, ids: Sequence[str], used: set[int | None]) -> tuple[set[str], set[str]]:
    """The classes that are retired, and those that are struck out, whose rows state no link.

    The columns that say so are added to `used`.
    """
    retired: set[str] = set()
    struck: set[str] = set()
    for column, name in enumerate(table.names):
        if column in used or not (meanings := _status_meanings(table, column, name)):
            continue
        used.add(column)
        table.refuse_errors(column)
        for class_id, cell in zip(ids, table.columns[column], strict=True):
            if _STRUCK.fullmatch(meanings[cell]):
                struck.add(class_id)
            elif _RETIRED.fullmatch(meanings[cell]):
                retired.add(class_id)
    return retired - {""}, struck - {""}


def _status_meanings(table: Table, column: int, name: str) -> dict[str, str]:
    """The status that each cell gives. Empty for a column of anything else."""
    word = name.removeprefix("is")
    is_flag = _RETIRED.fullmatch(word) or _STRUCK.fullmatch(word)
    if not (is_flag or word == "active" or _STATUS.fullmatch(name)):
        return {}
    cells = {cell: normalise(re.split("[/:]", cell)[-1]) for cell in set(table.columns[column])}  # or an IRI
    if is_flag:  # the cell may be a date or a reason
        return {cell: "" if not said or said in _NO else word for cell, said in cells.items()}
    return {cell: "inactive" if word == "active" and said in _NO else said for cell, said in cells.items()}


def doubts(table: Table, rest: Iterable[int], has_hierarchy: bool) -> Iterator[Finding]:
    """For unread columns that may state or strike out links, or make the table a course."""
    for column in rest:
        name, cells = strip_number(table.names[column]), set(table.columns[column]) - {""}
        if table.roles.get(column) == HARMLESS or is_yes_or_no(cells):
            continue
        if not has_hierarchy and (_HIERARCHY.search(name) or is_misspelt(name, ("parent",))):
            yield table.unread(column, "its heading suggests a hierarchy", "parent", Aspect.MAPPINGS)
        elif hint_of(table.header[column]) is Hint.TEACHING and is_misspelt(name, ("teaches",)):
            yield table.unread(column, "the table may be a course", "teaches", Aspect.TEACHING)
        elif len(cells) <= _MOST_STATUSES and any(_STRUCK.fullmatch(normalise(cell)) for cell in cells):
            yield table.unread(column, "its cells may strike out their rows", "status", Aspect.MAPPINGS)
