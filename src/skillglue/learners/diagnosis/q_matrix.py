"""Which skills each item needs."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.answers.sheet_reading import read_answer_sheet
from skillglue.formats.document import Document
from skillglue.formats.tables.learners import skill_table
from skillglue.learners.diagnosis.skill_order import name_resolver
from skillglue.learners.item_columns import are_serial_numbers, with_items
from skillglue.learners.models import require_answers
from skillglue.learners.prerequisites import read_prerequisites, skill_name
from skillglue.model import Finding, InputError, ReadOptions, Severity
from skillglue.spaces import SkillMap, SkillMultiMap
from skillglue.spaces.labels import as_collection


def read_test(
    responses: Any, q_matrix: Any, prerequisites: Any, catalog: Catalog | None, options: ReadOptions
) -> tuple[AnswerSheet, SkillMultiMap, list[tuple[str, str]]]:
    """The answers, the Q-matrix and the prerequisites. With a catalog, skills go by their classes' ids."""
    sheet, skill_map = _read_items(responses, q_matrix, options)
    require_answers(sheet)
    resolve = name_resolver(catalog)
    skill_map = _rename_skills(skill_map, lambda skill: resolve(skill, None))
    return sheet, skill_map, read_prerequisites(prerequisites, resolve, options)


def _read_items(responses: Any, q_matrix: Any, options: ReadOptions) -> tuple[AnswerSheet, SkillMultiMap]:
    """The answers and the Q-matrix, with the same items in the same order. A log can be its own Q-matrix."""
    if q_matrix is None:
        sheet = read_answer_sheet(responses, (), options)
        if not sheet.skills:
            message = "the answers name no skills. Give a Q-matrix, which says what each item needs."
            raise InputError(message, sheet.location)
        skill_map = _from_mapping(sheet.skills)
    elif (named := _read_named(q_matrix, options)) is not None:
        sheet, skill_map = read_answer_sheet(responses, named.item_position, options), named
    else:
        sheet = read_answer_sheet(responses, (), options)
        skill_map = _from_array(q_matrix, sheet)
    if not skill_map.skills:
        raise InputError("The Q-matrix names no skill. Give the skills that each item needs.")
    sheet, extra = with_items(sheet, skill_map.items, "the Q-matrix")
    if extra:
        message = f"the Q-matrix lacks the items {brief(extra)}, so their answers were left out."
        left_out = Finding("unknown-item", Severity.WARNING, message, sheet.location)
        sheet = replace(sheet, findings=(*sheet.findings, left_out))
    return sheet, skill_map


def _read_named(q_matrix: Any, options: ReadOptions) -> SkillMultiMap | None:
    if isinstance(q_matrix, SkillMultiMap):
        return q_matrix
    if isinstance(q_matrix, str | os.PathLike | Document) or hasattr(q_matrix, "columns"):
        return skill_table.read(q_matrix, options)
    return _from_mapping(q_matrix) if isinstance(q_matrix, Mapping) else None


def _from_mapping(needs: Mapping[Any, Any]) -> SkillMultiMap:
    mapping = {}
    for item, skills in needs.items():
        if isinstance(skills, Mapping):
            raise InputError(
                f"The Q-matrix gives a mapping for {brief(item)}. List the skills that it needs."
            )
        given = [skills] if isinstance(skills, str) else as_collection(skills, f"The skills of {brief(item)}")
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
    if sheet.layout == "log" and not are_serial_numbers(sheet.items):
        message = "a log's items have no order, so a Q-matrix must name them. Give a table or a mapping."
        raise InputError(message, sheet.location)
    mapping = {
        item: list(map(str, np.flatnonzero(row))) for item, row in zip(sheet.items, matrix, strict=True)
    }
    return SkillMap(sheet.items, list(map(str, range(matrix.shape[1]))), mapping)


def _rename_skills(skill_map: SkillMultiMap, rename: Callable[[str], str]) -> SkillMultiMap:
    """Skills that get the same name become one."""
    names = {skill: rename(skill) for skill in skill_map.skills}
    mapping = {
        item: [{names[skill] for skill in competency} for competency in skill_map.competencies_for(item)]
        for item in skill_map.items
    }
    return SkillMultiMap(skill_map.items, list(dict.fromkeys(names.values())), mapping)
