"""Long logs, with one answer a row: who, on which skill, right or wrong, and perhaps which item and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillglue.formats import headings
from skillglue.formats.answers import datashop
from skillglue.formats.answers.coded_columns import (
    Coded,
    encode_cells,
    lookalikes,
    recode,
    table_rows,
    typed_table,
)
from skillglue.formats.answers.log_order import ORDER, TIME, Clocks, holds_dates, read_clocks
from skillglue.formats.answers.scores import column_scores, holds_scores
from skillglue.formats.tables.column_groups import first_named, repeats_of
from skillglue.formats.tables.learners import learner_table
from skillglue.formats.tables.learners.verdict_columns import is_background, is_verdicts, verdict_of
from skillglue.formats.tables.table import Table
from skillglue.model import NO_OPTIONS, Aspect, Finding, InputError, ReadOptions
from skillglue.model.unread import refuse_unread

# Each list has the names that ASSISTments and DataShop use, too. Better names come first.
LEARNER = ("user_id", "learner_id", "student_id", "anon student id", *headings.LEARNER, "uid", "username")
PERSON = ("examinee", "candidate", "email", "email address", "name", "full name")
SKILL = ("skill_id", "skill", "skill_name", "kc_id", "kc_name", "knowledge component", *learner_table.SKILLS)
ITEM = ("item_id", *headings.ITEM, "problem name", "exercise_id", "exercise")
_VERDICT = ("correct", "is_correct", "correct first attempt", "first attempt", "correctness", "outcome")
# The last few may hold what the learner chose, and not whether it was right.
CORRECT = (
    *(*_VERDICT, "answered_correctly", "success", "result", "score", "right", "response", "resp", "answer"),
)

_UNNAMED = {
    3: ("user_id", "skill_id", "correct"),
    4: ("user_id", "skill_id", "item_id", "correct"),
    5: ("user_id", "skill_id", "item_id", "correct", "timestamp"),
}
_CONFIRMS = re.compile("(is)?(valid|counts|counted|passed|achieved|mastered|correct|regraded?)")
_CANCELS = re.compile("(is)?(void(ed)?|invalid|excluded?|cancell?ed|deleted|ignored?|wrong|incorrect)")
_NOT_A_LEARNER = re.compile("notes?|comments?|duration|attempt|topic|strand|unit|lesson|teacher|room|class")


@dataclass(frozen=True)
class AnswerLog:
    """A row for each answer and skill, in the order given. A skill or an item named "" was left empty."""

    table: Table = field(repr=False)
    learners: Coded = field(repr=False)
    skills: Coded = field(repr=False)
    correct: NDArray[np.int8] = field(repr=False)  # 1, 0 or UNSCORED
    seconds: NDArray[np.float64] | None = field(repr=False)  # NaN until a learner's first stated time
    turns: NDArray[np.float64] | None = field(repr=False)  # an order column, which breaks ties in time
    given: NDArray[np.intp] = field(repr=False)  # the place of each row in the source; see `_one_skill_a_row`
    unread: tuple[Finding, ...] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.correct)

    @cached_property
    def items(self) -> Coded | None:
        column = self.table.find(*ITEM)
        if column is None:
            return None
        cells = self.table.columns[column]
        if self.table.has("step name"):  # DataShop scores the steps of a problem
            steps = self.table.cells("step name")
            cells = [
                f"{problem}: {step}" if step else problem for problem, step in zip(cells, steps, strict=True)
            ]
        items = encode_cells(cells)
        return items if any(items.names) else None

    @property
    def findings(self) -> list[Finding]:
        place = self.table.location()
        return [
            *lookalikes(self.learners.names, "learners", place),
            *lookalikes(self.skills.names, "skills", place),
        ]

    def take(self, rows: NDArray[np.intp]) -> "AnswerLog":
        table = table_rows(self.table, rows)
        learners, skills = (Coded(c.codes[rows], c.names) for c in (self.learners, self.skills))
        seconds, turns = (None if clock is None else clock[rows] for clock in (self.seconds, self.turns))
        return AnswerLog(table, learners, skills, self.correct[rows], seconds, turns, self.given[rows])

    def column(self, name: str) -> Coded:
        """Any column of the log, such as a context or a group."""
        return encode_cells(self.table.columns[replace(self.table, roles={}).require(name)])

    def sorted_by(self, groups: NDArray[np.intp]) -> NDArray[np.intp]:
        """Rows by group, then by time, then by the order column, then as given."""
        return Clocks(self.seconds, self.turns).sort(groups)


def read_answer_log(source: Any, options: ReadOptions = NO_OPTIONS, *, anonymous: bool = False) -> AnswerLog:
    """Read a path, a data frame, an array, a mapping of columns or a list of rows.

    `anonymous` admits a log with no learner column, as the answers of one learner named "".
    """
    if isinstance(source, AnswerLog):
        return source
    table = typed_table(source, _UNNAMED, options)
    if table.header == _UNNAMED[4] and holds_scores(table.columns[2]) and not holds_scores(table.columns[3]):
        table = replace(table, header=("user_id", "skill_id", "correct", "timestamp"))
    log = log_in(table, anonymous=anonymous)
    refuse_unread(log.unread, ignore=options.ignore)
    return log


def log_in(table: Table, *, anonymous: bool = False, needs_skills: bool = True) -> AnswerLog:
    """The log in a table. The caller refuses whatever part of `unread` bears on its question."""
    table = learner_table.with_whole_names(table)
    learner = _learner_column(table, anonymous)
    learners = Coded(np.zeros(len(table), np.intp), ("",)) if learner is None else _learners(table, learner)
    columns, score = _skill_columns(table, learners, needs_skills), table.require(*CORRECT)
    skills, correct = _joined_skills(table, columns), column_scores(table, score)
    read = {learner, score, table.find(*ITEM), *columns, *table.roles}
    others = [column for column in range(len(table.header)) if column not in read]
    clocks, unread = read_clocks(table, learners, skills, correct, others)
    unread += _unread_verdicts(table, score, correct, others)
    log = AnswerLog(table, learners, skills, correct, *clocks, np.arange(len(table)), tuple(unread))
    if datashop.is_export(table):
        correct = datashop.first_attempts(
            table, score, correct, log.sorted_by(learners.codes), learners, log.items
        )
        log = replace(log, correct=correct)
    return _one_skill_a_row(log)


def _one_skill_a_row(log: AnswerLog) -> AnswerLog:
    """DataShop writes A~~B for an answer that needs two skills. It becomes a row for each."""
    if not any("~~" in name for name in log.skills.names):
        return log
    parts = [sorted({part.strip() for part in name.split("~~")} - {""}) or [""] for name in log.skills.names]
    sizes, codes = np.array(list(map(len, parts))), log.skills.codes
    rows = np.repeat(np.arange(len(log)), sizes[codes])
    within = np.arange(len(rows)) - np.searchsorted(rows, rows)
    skills = recode((np.cumsum(sizes) - sizes)[codes[rows]] + within, [s for part in parts for s in part])
    return replace(log.take(rows), skills=skills, unread=log.unread)


def _learner_column(table: Table, anonymous: bool) -> int | None:
    if (column := table.find(*LEARNER, *PERSON)) is not None:
        return column
    column = table.find("id")
    # An id that never repeats only numbers the rows.
    if column is not None and len(encode_cells(table.columns[column]).names) < len(table):
        return column
    if anonymous and not any(_may_name_learners(table, at) for at in range(len(table.header))):
        return None
    return table.require(*LEARNER)


def _may_name_learners(table: Table, column: int) -> bool:
    known = set(map(headings.normalise, (*SKILL, *ITEM, *CORRECT, *TIME, *ORDER, "step name")))
    name = table.names[column]
    is_known = name in known or column in table.roles or _NOT_A_LEARNER.fullmatch(name)
    return not is_known and not holds_dates(table, column)


def _learners(table: Table, column: int) -> Coded:
    learners = encode_cells(table.columns[column])
    if learners.names[:1] == ("",):
        raise table.error(
            learners.first_row(""), column, "the learner is missing. Fill it in, or remove the row."
        )
    return learners


def _skill_columns(table: Table, learners: Coded, required: bool) -> list[int]:
    column = first_named(table, SKILL)
    if column is not None:
        return repeats_of(table, datashop.skill_model(table, column))
    column = table.find(*learner_table.GROUP)
    if column is not None:
        classes = encode_cells(table.columns[column])
        if len(np.unique(learners.codes * len(classes.names) + classes.codes)) > len(learners.names):
            return [column]  # a learner is in one group of pupils, so these are classes of a taxonomy
    if required:
        message = f'there is no "skill_id" column, only {table.describe_header()}.'
        raise InputError(f'{message} Name it: --column "HEADING=skill".', table.location())
    return []


def _joined_skills(table: Table, columns: Sequence[int]) -> Coded:
    if len(columns) == 1:
        return encode_cells(table.columns[columns[0]])
    rows = zip([""] * len(table), *(table.columns[column] for column in columns), strict=True)
    return encode_cells(["~~".join(filter(None, row)) for row in rows])


def _unread_verdicts(table: Table, score: int, correct: NDArray[np.int8], others: list[int]) -> list[Finding]:
    """Columns that deny an answer which was read as right.

    Beside a plain "correct", logs have many flags, such as the device or a hint. There the heading decides.
    """
    plain = table.names[score] in map(headings.normalise, _VERDICT)
    findings = []
    for column in others:
        name = table.names[column]
        cancels = bool(_CANCELS.fullmatch(name))
        if not cancels and not _CONFIRMS.fullmatch(name) and (plain or is_background(table, column)):
            continue
        codes, cells = encode_cells(table.columns[column])
        denies = np.array([bool(cell) and (verdict_of(cell) is True) == cancels for cell in cells], bool)
        if is_verdicts(cells) and (denies[codes] & (correct == 1)).any():
            findings.append(table.unread(column, "it may deny a right answer", "correct", Aspect.VERDICTS))
    return findings
