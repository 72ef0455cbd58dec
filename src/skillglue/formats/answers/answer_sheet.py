"""A class's answers as learners by items, from a wide table, a long log or an array."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skillglue.formats.answers import answer_log, moodle_quiz
from skillglue.formats.answers.answer_log import AnswerLog, log_in
from skillglue.formats.answers.coded_columns import (
    TypedColumn,
    encode_cells,
    lookalikes,
    plain_name,
    table_rows,
    typed_table,
)
from skillglue.formats.answers.scores import UNSCORED, column_scores, has_a_score, holds_scores
from skillglue.formats.tables import headings
from skillglue.formats.tables.headings import normalise
from skillglue.formats.tables.learner_table import with_whole_names
from skillglue.formats.tables.skill_table import first_named
from skillglue.formats.tables.table import MAX_CELLS, Table
from skillglue.formats.tables.verdict_columns import given_role, verdict_of
from skillglue.model import (
    NO_OPTIONS,
    Aspect,
    Finding,
    InputError,
    LimitError,
    Location,
    ReadOptions,
    Severity,
)
from skillglue.model.unread import refuse_unread

_LEARNER = (*answer_log.LEARNER, "id", *answer_log.PERSON)
# Columns about the learner or the whole test, which may well hold nothing but 0 and 1.
_NOT_ITEMS = frozenset(
    map(
        normalise,
        (
            *(*_LEARNER, "", "first name", "last name", "surname", "no", "nr", "number", "#", "index", "row"),
            *("group", "class", "section", "cohort", "school", "teacher", "gender", "sex", "age", "grade"),
            *("total", "total score", "sum", "score", "points", "percent", "percentage", "%", "mean"),
            *("average", "passed", "absent", "date", "time", "timestamp", "notes", "comment", "comments"),
            *("state", "status", "started", "started on", "completed", "time taken", "duration", "id number"),
            *("institution", "department", "room", "attendance", "present"),
        ),
    )
)
_TOTALS = re.compile(
    "(class|group|overall|gesamt)?(totals?|average|mean|durchschnitt)|(moyenne|promedio)(general|globale)?e?"
)
_ROW_HEADINGS = frozenset(map(normalise, (*_LEARNER, *headings.ITEM)))


SheetAnswer = tuple[int, bool, float | None]  # the item's position, whether it was right, and the time


class Repeat(NamedTuple):
    """A learner's further answer to an item."""

    cell: int
    turn: int
    correct: bool
    seconds: float


class LoggedCells(NamedTuple):
    """When a log's answers were given. A cell is numbered as item times learners, plus learner."""

    cells: NDArray[np.intp]  # ascending
    turns: NDArray[np.intp]
    seconds: NDArray[np.float64] | None
    repeats: Sequence[Repeat] = ()


@dataclass(frozen=True, eq=False)
class AnswerSheet:
    learners: tuple[str, ...]  # numbered from 1 where they have no names
    items: tuple[str, ...]  # an array's columns are numbered from 0
    scores: NDArray[np.int8] = field(repr=False)  # 1, 0 or UNSCORED
    location: Location
    layout: str = "wide"  # or "array", whose items have only an order, or "log", whose items have none
    skills: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # by item, from a log
    findings: tuple[Finding, ...] = ()
    places: NDArray[np.intp] | None = field(default=None, repr=False)  # each item's column as read, if moved
    logged: LoggedCells | None = field(default=None, repr=False)

    def when(self, items: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.float64] | None]:
        """By learner, for these items: the answers' order, and their times or NaN. Columns run in turn."""
        places = items if self.places is None else self.places[items]
        if self.logged is None or not len(self.logged.cells):
            return places[None, :], None
        cells, turns, seconds, _ = self.logged
        wanted = places * len(self.learners) + np.arange(len(self.learners))[:, None]
        at = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        return turns[at], None if seconds is None else np.where(cells[at] == wanted, seconds[at], np.nan)

    def answers_in_order(self) -> Iterator[tuple[SheetAnswer, ...]]:
        """Each learner's answers, with those that repeat an item."""
        items = np.arange(len(self.items))
        turns, seconds = self.when(items)
        turns = np.broadcast_to(turns, self.scores.shape)
        seconds = np.broadcast_to(np.nan if seconds is None else seconds, self.scores.shape)
        item_at = {place: item for item, place in enumerate(items if self.places is None else self.places)}
        later: dict[int, list[tuple[int, int, int, float]]] = {}
        for cell, turn, correct, time in self.logged.repeats if self.logged else ():
            place, learner = divmod(cell, len(self.learners))
            if place in item_at:
                later.setdefault(learner, []).append((turn, item_at[place], correct, time))
        for row, scores in enumerate(self.scores):
            scored = np.flatnonzero(scores != UNSCORED)
            columns = (turns[row, scored], scored, scores[scored], seconds[row, scored])
            answers = sorted(
                [*zip(*(column.tolist() for column in columns), strict=True), *later.get(row, ())]
            )
            yield tuple((item, score == 1, t if t == t else None) for _, item, score, t in answers)


def read_answer_sheet(
    source: Any, items: Collection[str] = (), options: ReadOptions = NO_OPTIONS
) -> AnswerSheet:
    """Read a path, a data frame, an array, a list of rows, or each learner's mapping of items to answers.

    A column named in `items` is an item whatever its heading suggests.
    """
    if isinstance(source, AnswerSheet):
        return source
    if isinstance(source, AnswerLog):
        return _from_log(source, options)
    if _has_no_headings(source):
        return _from_array(source)
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        source = [{"learner_id": learner, **row} for learner, row in source.items()]
    table = typed_table(source, {0: ()}, options)
    if not len(table):
        raise InputError("it has no rows. Give a row for each learner.", table.location())
    if is_log(table):
        return _from_log(log_in(table, needs_skills=False), options)  # a Q-matrix may give the skills
    return _from_table(_with_row_names(table, source).with_roles(options.columns), items)


def is_log(table: Table) -> bool:
    """Whether it has a row for each answer, and not for each learner."""
    return table.has(*answer_log.CORRECT) and _has_subjects(table)


def _has_no_headings(source: Any) -> bool:
    if isinstance(source, np.ndarray):
        return not source.dtype.names
    return isinstance(source, list | tuple) and not any(
        isinstance(row, Mapping) or hasattr(row, "_asdict") for row in source[:1]
    )


def _from_array(source: Any) -> AnswerSheet:
    place = Location("the answers")
    try:
        cells = np.ma.filled(source.astype(float), np.nan) if np.ma.isMA(source) else np.asarray(source)
    except ValueError:
        raise InputError("the rows differ in length. Put None for a missing answer.", place) from None
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"their shape is {cells.shape}. Give a row of answers for each learner.", place)
    items, rows = tuple(map(str, range(cells.shape[1]))), range(1, len(cells) + 1)
    if cells.dtype.kind in "biuf" and ((cells == 1) | (cells == 0) | (missing := np.isnan(cells))).all():
        scores = (cells == 1).astype(np.int8) - missing
    else:
        table = Table(place.file, items, [TypedColumn(column) for column in cells.T], rows, header_row=0)
        scores = _item_scores(table, range(len(items)))
    return AnswerSheet(tuple(map(str, rows)), items, scores, place, "array")


def _item_scores(table: Table, columns: Sequence[int]) -> NDArray[np.int8]:
    return np.ascontiguousarray(np.array([column_scores(table, column) for column in columns]).T)


def _with_row_names(table: Table, source: Any) -> Table:
    """A data frame's index holds no answers. It names the rows, unless it only counts them."""
    index = getattr(source, "index", None)
    if index is None or not hasattr(index, "nlevels"):
        return table
    own = slice(len(table.header) - len(source.columns), None)
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    counts = type(index).__name__ == "RangeIndex" and index.name is None
    names = [] if counts else [TypedColumn(level) for level in levels if level.is_unique][-1:]
    heading = str(index.name) if normalise(str(index.name)) in _ROW_HEADINGS else ""
    return replace(
        table, header=(heading,) * len(names) + table.header[own], columns=[*names, *table.columns[own]]
    )


def _has_subjects(table: Table) -> bool:
    """Whether a column says what each row is about, as in a log. A wide table has a row for each learner."""
    if any(holds_scores(table.columns[column]) for column in given_role(table, "item")):
        return False
    return (
        table.has(*answer_log.ITEM)
        or first_named(table, answer_log.SKILL) is not None
        or (table.has("correct", "is_correct") and table.has("class"))
    )


def _from_log(log: AnswerLog, options: ReadOptions) -> AnswerSheet:
    """The scores are each learner's first answers, since later ones follow feedback."""
    place = log.table.location()._replace(row=None)
    order = log.sorted_by(log.learners.codes)
    order = order[log.correct[order] != UNSCORED]
    names, item = _logged_items(log, order)
    learners = log.learners.names
    if len(learners) * len(names) > MAX_CELLS:
        raise LimitError(
            f"{len(learners):,} learners by {len(names):,} items pass the limit of {MAX_CELLS:,} cells. "
            "Give the answers to fewer items at a time.",
            place,
        )
    cell = item * len(learners) + log.learners.codes[order]
    cells, first = np.unique(cell, return_index=True)
    scores = np.full(len(learners) * len(names), UNSCORED, np.int8)
    scores[cells] = log.correct[order[first]]
    skills: dict[str, tuple[str, ...]] = {}
    for pair in np.unique(item * len(log.skills.names) + log.skills.codes[order]).tolist():
        index, code = divmod(pair, len(log.skills.names))
        if skill := log.skills.names[code]:
            skills[names[index]] = (*skills.get(names[index], ()), skill)
    findings = log.findings
    repeats = _later_attempts(log, order, cell)
    what = "answers repeat a learner's item, and only the first counts in a model. A status counts them all"
    findings += _repeats(len(repeats), what, place)
    ordered = repeats or log.items is None  # otherwise no order changes the sheet
    refuse_unread([f for f in log.unread if ordered or Aspect.VERDICTS in f.bears_on], ignore=options.ignore)
    logged = LoggedCells(cells, first, None if log.seconds is None else log.seconds[order[first]], repeats)
    scores = np.ascontiguousarray(scores.reshape(len(names), len(learners)).T)
    return AnswerSheet(learners, names, scores, place, "log", skills, tuple(findings), logged=logged)


def _later_attempts(log: AnswerLog, order: NDArray[np.intp], cell: NDArray[np.intp]) -> list[Repeat]:
    """An attempt at an item has a row for each of its skills."""
    pairs = cell * len(log.skills.names) + log.skills.codes[order]
    by_pair = np.argsort(pairs, kind="stable")
    attempt = np.arange(len(pairs)) - np.searchsorted(pairs[by_pair], pairs[by_pair])
    turns, attempt = by_pair[attempt > 0], attempt[attempt > 0]
    turns = turns[np.unique(cell[turns] * len(pairs) + attempt, return_index=True)[1]]
    seconds = np.full(len(turns), np.nan) if log.seconds is None else log.seconds[order[turns]]
    return list(
        map(Repeat, *(c.tolist() for c in (cell[turns], turns, log.correct[order[turns]] == 1, seconds)))
    )


def _repeats(count: int, what: str, place: Location) -> list[Finding]:
    message = f"{count:,} of the {what}. To follow learning over time, use knowledge tracing."
    return [Finding("repeated-answer", Severity.WARNING, message, place)] if count else []


def _logged_items(log: AnswerLog, order: NDArray[np.intp]) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The item of each row in `order`. A learner's third answer on a skill, with no item, is "skill #3"."""
    items = log.items
    if items is not None and items.names[0]:
        return items.names, items.codes[order]
    tries: Counter[tuple[int, int]] = Counter()
    cells = [items.names[code] for code in items.codes[order]] if items else [""] * len(order)
    for index, key in enumerate(
        zip(*(c.codes[order].tolist() for c in (log.learners, log.skills)), strict=True)
    ):
        if not cells[index]:
            if not (skill := log.skills.names[key[1]]):
                message = "the row has no item and no skill. Fill one in, or remove the row."
                raise InputError(message, log.table.location(int(order[index])))
            tries[key] += 1
            cells[index] = f"{skill} #{tries[key]}"
    codes, names = encode_cells(cells)
    return names, codes


def _from_table(table: Table, wanted: Collection[str]) -> AnswerSheet:
    place, findings = table.location()._replace(row=None), list[Finding]()
    turned = table.names[0] in headings.ITEM and not holds_scores(table.columns[0])
    table = table if turned else with_whole_names(table)
    names = 0 if turned else _name_column(table, wanted)
    table = table if names is None else _without_totals(table, names)
    if moodle_quiz.recognises(table):
        attempts = len(table)
        table, findings = moodle_quiz.as_scores(
            table if names is None else moodle_quiz.first_attempts(table, names), wanted
        )
        what = "attempts repeat a learner's quiz, and only the first counts"
        findings += _repeats(attempts - len(table), what, place)
    columns, skipped = _item_columns(table, names, () if turned else wanted)
    if not columns:
        message = f"no column holds answers, of {table.describe_header()}. Write 1 for right and 0 for wrong."
        raise InputError(message, table.location())
    header = tuple(table.header[column] for column in columns)
    if len(set(header)) < len(header):
        message = f'several columns are called "{Counter(header).most_common(1)[0][0]}".'
        raise InputError(f"{message} Start with a header row that names each item once.", table.location())
    if skipped:
        shown = ", ".join(f'"{table.header[column]}"' for column in skipped)
        message = f"these columns hold no 1 or 0, and were left out: {shown}."
        findings.append(Finding("column-without-answers", Severity.WARNING, message, table.location()))
    rows, scores = _row_names(table, names), _item_scores(table, columns)
    _unscore_absent(table, scores)
    if turned:
        rows, header, scores = header, rows, np.ascontiguousarray(scores.T)
    return AnswerSheet(
        rows, header, scores, place, findings=(*findings, *lookalikes(rows, "learners", place))
    )


def _item_columns(table: Table, names: int | None, wanted: Collection[str]) -> tuple[list[int], list[int]]:
    """The columns of answers, and those that were left out though nothing says that they are harmless."""
    asked = set(map(plain_name, wanted))
    named = not asked.isdisjoint(map(plain_name, table.header))
    columns, skipped = list[int](), list[int]()
    for column, heading in enumerate(table.header):
        role = table.roles.get(column)
        if column == names or role not in (None, "item"):
            continue
        if role or heading in wanted:
            columns.append(column)
        elif table.names[column] not in _NOT_ITEMS:
            # Where the items are named, a further column need not be all 1s and 0s.
            is_further = named and plain_name(heading) not in asked
            is_item = holds_scores(table.columns[column]) if is_further else _is_item(table, column)
            (columns if is_item else skipped).append(column)
    return columns, skipped


def _unscore_absent(table: Table, scores: NDArray[np.int8]) -> None:
    """Mark books fill an absent learner's row with 0s, which are not wrong answers."""
    absent = np.array([verdict_of(cell) is True for cell in table.cells("absent")], bool)
    scores[absent & (scores != 1).all(axis=1)] = UNSCORED


def _without_totals(table: Table, names: int) -> Table:
    """The rows that sum up a mark book come last."""
    end = len(table)
    while end > 1 and any(_TOTALS.fullmatch(normalise(cell)) for cell in _labels(table, names, end - 1)):
        end -= 1
    return table if end == len(table) else table_rows(table, np.arange(end))


def _labels(table: Table, names: int, row: int) -> list[str]:
    """The row's name. Where it has none, a label such as "Average" may stand in any column."""
    return [table.columns[names][row]] if table.columns[names][row] else [c[row] for c in table.columns]


def _name_column(table: Table, wanted: Collection[str]) -> int | None:
    column = table.find(*_LEARNER)
    if column is not None and table.header[column] not in wanted:
        return column
    if table.header[0] in wanted:
        return None
    # An item's column, even with a slip of the pen in it, repeats its values.
    distinct = len(encode_cells(table.columns[0]).names) == len(table)
    return 0 if distinct and (len(table) > 4 or not table.header[0] or not _is_item(table, 0)) else None


def _row_names(table: Table, column: int | None) -> tuple[str, ...]:
    if column is None:
        return tuple(map(str, range(1, len(table) + 1)))
    names, first = tuple(table.columns[column]), dict[str, int]()
    for row, name in enumerate(names):
        if not name:
            raise table.error(row, column, "the name is missing. Fill it in, or remove the row.")
        if first.setdefault(name, row) != row:
            message = f'"{name}" is also in row {table.row_numbers[first[name]]}. Give each row its own name.'
            raise table.error(row, column, message)
    return names


def _is_item(table: Table, column: int) -> bool:
    """An empty column is an item that nobody answered. Scores among other cells are a mistake to report."""
    return holds_scores(table.columns[column]) or has_a_score(table.columns[column])
