"""Which skills each item needs, and which column of an answer sheet is which item."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

import numpy as np

from skillglue.formats import skill_table
from skillglue.formats.answer_log import UNSCORED
from skillglue.formats.answer_sheet import AnswerSheet, read_answer_sheet
from skillglue.formats.document import Document
from skillglue.learners.prerequisites import plain_name, skill_name
from skillglue.model import Finding, InputError, Severity
from skillglue.spaces import SkillMap, SkillMultiMap
from skillglue.spaces.labels import listed


def read_test(responses: Any, q_matrix: Any) -> tuple[AnswerSheet, SkillMultiMap]:
    """The answers and the Q-matrix, with the same items in the same order. A log can be its own Q-matrix."""
    if q_matrix is None:
        sheet = read_answer_sheet(responses)
        if not sheet.skills:
            message = "the answers name no skills. Give a Q-matrix, which says what each item needs."
            raise InputError(message, sheet.location)
        skill_map = _from_mapping(sheet.skills)
    elif (named := _named(q_matrix)) is not None:
        sheet, skill_map = read_answer_sheet(responses, named.item_position), named
    else:
        sheet = read_answer_sheet(responses)
        skill_map = _from_array(q_matrix, sheet)
    if not skill_map.skills:
        raise InputError("The Q-matrix names no skill. Give the skills that each item needs.")
    sheet, extra = _with_items(sheet, skill_map.items, "the Q-matrix")
    if extra:
        message = f"the Q-matrix lacks the items {brief(extra)}, so their answers were left out."
        left_out = Finding("unknown-item", Severity.WARNING, message, sheet.location)
        sheet = replace(sheet, findings=(*sheet.findings, left_out))
    return sheet, skill_map


def model_columns(responses: Any, items: Sequence[str]) -> AnswerSheet:
    """The answers, with a column for each of a fitted model's items."""
    sheet, extra = _with_items(read_answer_sheet(responses, set(items)), items, "the model")
    if extra:
        message = f"the model lacks the items {brief(extra)}. Remove them, or fit the model again."
        raise InputError(message, sheet.location)
    return sheet


def _named(q_matrix: Any) -> SkillMultiMap | None:
    if isinstance(q_matrix, SkillMultiMap):
        return q_matrix
    if isinstance(q_matrix, str | os.PathLike | Document) or hasattr(q_matrix, "columns"):
        return skill_table.read(q_matrix)
    return _from_mapping(q_matrix) if isinstance(q_matrix, Mapping) else None


def _from_mapping(needs: Mapping[Any, Any]) -> SkillMultiMap:
    mapping = {}
    for item, skills in needs.items():
        if isinstance(skills, Mapping):
            raise InputError(
                f"The Q-matrix gives a mapping for {brief(item)}. List the skills that it needs."
            )
        given = [skills] if isinstance(skills, str) else listed(skills, f"The skills of {brief(item)}")
        names = list(map(skill_name, given))
        mapping[str(item)] = sorted(names) if isinstance(given, set | frozenset) else names
    return SkillMap(
        list(mapping), list(dict.fromkeys(s for names in mapping.values() for s in names)), mapping
    )


def _from_array(rows: Any, sheet: AnswerSheet) -> SkillMap:
    try:
        matrix = np.asarray(rows, dtype=float)
    except (TypeError, ValueError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or not np.isin(matrix, (0, 1)).all():
        raise InputError("The Q-matrix is not a table of 0s and 1s. Give a row for each item.")
    if len(matrix) != len(sheet.items):
        raise InputError(
            f"The Q-matrix has {len(matrix):,} rows and the answers have {len(sheet.items):,} items. "
            "Give a row for each item, and a column for each skill."
        )
    if sheet.layout == "log" and not _numbered(sheet.items):
        message = "a log's items have no order, so a Q-matrix must name them. Give a table or a mapping."
        raise InputError(message, sheet.location)
    mapping = {
        item: list(map(str, np.flatnonzero(row))) for item, row in zip(sheet.items, matrix, strict=True)
    }
    return SkillMap(sheet.items, list(map(str, range(matrix.shape[1]))), mapping)


def renamed(skill_map: SkillMultiMap, rename: Callable[[str], str]) -> SkillMultiMap:
    """Skills that get the same name become one."""
    names = {skill: rename(skill) for skill in skill_map.skills}
    mapping = {
        item: [{names[skill] for skill in competency} for competency in skill_map.competencies_for(item)]
        for item in skill_map.items
    }
    return SkillMultiMap(skill_map.items, list(dict.fromkeys(names.values())), mapping)


def _with_items(sheet: AnswerSheet, items: Sequence[str], owner: str) -> tuple[AnswerSheet, list[str]]:
    """The sheet with exactly these columns, and the answered items that this leaves out.

    Items match by name, or by order where one side only numbers them.
    """
    if sheet.items == tuple(items):
        return sheet, []
    if set(sheet.items) != set(items) and _match_by_order(sheet, items, owner):
        return replace(sheet, items=tuple(items)), []
    column = {item: index for index, item in enumerate(sheet.items)}
    loose = {plain_name(item): column[item] for item in sorted(column.keys() - set(items))}
    columns = [column[item] if item in column else loose.pop(plain_name(item), -1) for item in items]
    absent = [item for item, index in zip(items, columns, strict=True) if index < 0]
    unused = np.setdiff1d(np.flatnonzero((sheet.scores != UNSCORED).any(axis=0)), columns)
    extra = [sheet.items[index] for index in unused]
    if len(absent) == len(items) or (absent and extra and sheet.layout != "log"):
        raise InputError(
            f"the answers have the items {brief(extra)}, where {owner} has {brief(absent)}. Name them alike.",
            sheet.location,
        )
    scores = sheet.scores[:, columns]
    scores[:, np.array(columns) < 0] = UNSCORED
    return replace(sheet, items=tuple(items), scores=scores), extra


def _match_by_order(sheet: AnswerSheet, items: Sequence[str], owner: str) -> bool:
    if sheet.layout == "array" and len(items) != len(sheet.items):
        message = f"they have {len(sheet.items):,} columns, and {owner} has {len(items):,} items."
        raise InputError(f"{message} Give a column for each item.", sheet.location)
    if len(items) != len(sheet.items):
        return False
    return _numbered(sheet.items) or (_numbered(items) and sheet.layout != "log")


def _numbered(names: Sequence[str]) -> bool:
    return any(list(names) == list(map(str, range(first, first + len(names)))) for first in (0, 1))
