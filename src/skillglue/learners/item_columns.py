"""Which column of an answer sheet is which item of a Q-matrix or a model."""

from collections.abc import Sequence
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.answers.coded_columns import plain_name
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.answers.sheet_reading import read_answer_sheet
from skillglue.model import InputError, ReadOptions


def model_columns(responses: Any, items: Sequence[str], options: ReadOptions) -> AnswerSheet:
    """The answers, with a column for each of a fitted model's items."""
    sheet, extra = with_items(read_answer_sheet(responses, set(items), options), items, "the model")
    if extra:
        message = f"the model lacks the items {brief(extra)}. Remove them, or fit the model again."
        raise InputError(message, sheet.location)
    return sheet


def with_items(sheet: AnswerSheet, items: Sequence[str], owner: str) -> tuple[AnswerSheet, list[str]]:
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
    return replace(sheet, items=tuple(items), scores=scores, places=np.array(columns)), extra


def _match_by_order(sheet: AnswerSheet, items: Sequence[str], owner: str) -> bool:
    if sheet.layout == "array" and len(items) != len(sheet.items):
        message = f"they have {len(sheet.items):,} columns, and {owner} has {len(items):,} items."
        raise InputError(f"{message} Give a column for each item.", sheet.location)
    if len(items) != len(sheet.items):
        return False
    return are_serial_numbers(sheet.items) or (are_serial_numbers(items) and sheet.layout != "log")


def are_serial_numbers(names: Sequence[str]) -> bool:
    return any(list(names) == list(map(str, range(first, first + len(names)))) for first in (0, 1))
