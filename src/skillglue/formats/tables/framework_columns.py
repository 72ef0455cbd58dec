"""Accounting for the further columns of a framework: each is a status, harmless, or reported as unread."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillglue.formats.tables import headings
from skillglue.formats.tables.error_cells import ERRORS
from skillglue.formats.tables.headings import normalise, resembles
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import HARMLESS, Aspect, Finding

if TYPE_CHECKING:
    from skillglue.formats.tables.framework_builder import FrameworkBuilder

_RETIRED = re.compile("retired|deprecated|obsolete|superseded|archived|inactive|discontinued")
_STRUCK = re.compile("rejected|denied|deleted|removed|withdrawn|declined")
_STATUS = re.compile(r".*status(type)?|(workflow)?state|decision|lifecycle")
_NO = ("0", "no", "n", "false")
_REQUIREMENT = re.compile(
    "prereq|requires|requirement|^depend|prior(?!it)|buildson|buildsupon|precursor|preced|predecess|"
    "successor|leadsto|comesafter|comesbefore|^after$|^before$|^follows$|unlocks|voraussetz"
)
_HIERARCHY = re.compile("^parent(?!al)|broader|narrower|childof|children")
# Such columns may well name other rows, without saying that those come first.
_ORDINARY = re.compile(
    "related.*|seealso|.*crossref.*|replace.*|notes?|comments?|keywords?|tags?|examples?|source|"
    "strand|domain|cluster|category|area|subject|theme|topic|group|(old|former|previous|legacy)(id|code|name)"
)
_SEPARATOR = re.compile(r"[;,|\n]| or | and ")


def is_yes_or_no(cells: Iterable[str]) -> bool:
    return set(map(str.lower, cells)) <= {"", "yes", "no", "true", "false"}


def read_statuses(builder: "FrameworkBuilder") -> tuple[set[str], set[str]]:
    """The classes that are retired, and those that are struck out, whose rows state no link."""
    table = builder.table
    retired: set[str] = set()
    struck: set[str] = set()
    for column, name in enumerate(table.names):
        if column in builder.used or not (meanings := _status_meanings(table, column, name)):
            continue
        builder.used.add(column)
        table.refuse_errors(column)
        for class_id, cell in zip(builder.ids, table.columns[column], strict=True):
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


def account_for_the_rest(builder: "FrameworkBuilder") -> None:
    table = builder.table
    builder.skipped.update(unread_columns(table, builder.used))
    for column in range(len(table.header)):
        is_judged = column not in builder.used | builder.harmless and table.roles.get(column) != HARMLESS
        if is_judged and (finding := _doubt(builder, column)):
            builder.findings.append(finding)


def _doubt(builder: "FrameworkBuilder", column: int) -> Finding | None:
    table = builder.table
    name, cells = table.names[column].rstrip("0123456789"), set(table.columns[column]) - {""}
    if is_yes_or_no(cells):
        return None
    if _REQUIREMENT.search(name) or resembles(name, headings.REQUIRES):
        return table.unread(column, "its heading suggests prerequisites", "requires", Aspect.REQUIREMENTS)
    if not name.startswith("teacher") and resembles(name, ("teaches",)):
        why = "the table may be a course"
        return table.unread(column, why, "teaches", Aspect.TEACHING, Aspect.REQUIREMENTS)
    if not builder.parents and (_HIERARCHY.search(name) or resembles(name, ("parent",))):
        return table.unread(column, "its heading suggests a hierarchy", "parent", Aspect.MAPPINGS)
    if _ORDINARY.fullmatch(name):
        return None
    if len(cells) <= 8 and any(_STRUCK.fullmatch(normalise(cell)) for cell in cells):
        return table.unread(column, "its cells may strike out their rows", "status", Aspect.MAPPINGS)
    if _names_other_classes(builder, column):
        why = "its cells name other classes, as prerequisites do"
        return table.unread(column, why, "requires", Aspect.REQUIREMENTS)
    return None


def _names_other_classes(builder: "FrameworkBuilder", column: int) -> bool:
    """Whether half of its cells name a class that is neither the row's own nor above it.

    A lone number may be a grade or a count, whatever the ids are, and so counts only beside a list.
    """
    cells = zip(builder.ids, builder.table.columns[column], strict=True)
    filled = [(name, cell) for name, cell in cells if name and cell and cell not in ERRORS]
    if all(re.fullmatch(r"\d{1,4}", cell) for _, cell in filled):
        return False
    sample = filled[:: len(filled) // 200 + 1]
    naming = 0
    for name, cell in sample:
        parts = [cell] if builder.candidates(cell) else map(str.strip, _SEPARATOR.split(cell, 20))
        named = [found for part in parts if part and (found := builder.candidates(part))]
        naming += bool(named) and any(map(builder.ancestors(name).isdisjoint, named))
    return 2 * naming >= len(sample)
