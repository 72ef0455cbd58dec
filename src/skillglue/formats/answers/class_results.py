"""A class's answers as a teacher uploads them, and a table of what each question tests."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skillglue.formats import headings
from skillglue.formats.answers import answer_log, moodle_quiz
from skillglue.formats.answers.answer_log import AnswerLog, log_in
from skillglue.formats.answers.scores import UNSCORED, has_a_score, holds_scores
from skillglue.formats.answers.sheet_reading import is_log, read_answer_sheet
from skillglue.formats.document import Document
from skillglue.formats.tables.learners import skill_table
from skillglue.formats.tables.table import read_table
from skillglue.model import HARMLESS, Error, Finding, InputError, ReadOptions
from skillglue.model.class_results import ClassResults, MarkedAnswer, Question
from skillglue.model.text import quoted
from skillglue.model.unread import refuse_unread

_TEXT = ("question text", "item text", "text", "prompt", "stem", "wording", "question", "description")
_PEOPLE = (*answer_log.LEARNER, "surname", "last name", "examinee", "candidate")
_GLANCE = 1 << 18  # bytes
_SAMPLED_COLUMNS = 60
_EARLIEST_DATE = 1e8  # seconds; smaller times only put the answers in order


class _Attempt(NamedTuple):
    learner: str
    item: str
    correct: bool
    seconds: float | None
    skills: list[str]


def holds_answers(document: Document) -> bool:
    """Whether it is a table of people and their marks. Such a file must never become a source."""
    # Sources may be large, so this only glances at them.
    if document.suffix in (".csv", ".tsv", ".txt"):
        if len(document.data) > _GLANCE:
            document = replace(document, data=document.data[:_GLANCE].rpartition(b"\n")[0])
    elif document.suffix not in (".xlsx", ".xls", ".ods") or len(document.data) > 4 * _GLANCE:
        return False
    try:
        table = read_table(document)
        if table.has("teaches", "requires", "parent"):
            return False
        above_totals = (cells[: max(2, len(cells) - 2)] for cells in table.columns)
        marks = sum(holds_scores(cells) and has_a_score(cells) for cells in above_totals)
        if table.has(*_PEOPLE):
            return is_log(table) or moodle_quiz.recognises(table) or marks > 1
        return table.names[0] == "name" and sum(name.rstrip("0123456789") == "q" for name in table.names) > 1
    except Error:
        return False


def sample_columns(document: Document) -> list[tuple[str, list[str]]]:
    """Each heading with a few of its cells, to show someone who is asked what the column is."""
    table = read_table(document)
    columns = zip(table.header[:_SAMPLED_COLUMNS], table.columns, strict=False)
    return [(heading, list(dict.fromkeys(filter(None, cells[:50])))[:3]) for heading, cells in columns]


def read_results(document: Document) -> ClassResults:
    """An answer sheet, a Moodle quiz's grades or a log."""
    table = read_table(document)
    if len(table) and is_log(table):
        log = log_in(table, needs_skills=False)
        refuse_unread(log.unread, ignore=document.options.ignore)
        return _from_log(log, (*table.findings, *log.findings))
    sheet = read_answer_sheet(document, (), document.options)
    counted = [str(row + 1) for row in range(len(sheet.learners))]
    if list(sheet.learners) == counted and all(
        list(cells[: len(counted)]) != counted for cells in table.columns
    ):
        # Rows' numbers would pass for the same learners in the next test.
        raise InputError('no column names the learners. Add one, headed "Student".', table.location())
    questions = tuple(Question(item, item if len(item.split()) > 2 else "") for item in sheet.items)
    marks = [
        MarkedAnswer(learner, sheet.items[item], correct)
        for learner, answers in zip(sheet.learners, sheet.answers_in_order(), strict=True)
        for item, correct, _ in answers
    ]
    return ClassResults(sheet.learners, questions, marks, (*table.findings, *sheet.findings))


def _from_log(log: AnswerLog, findings: tuple[Finding, ...]) -> ClassResults:
    """A question is an item or, failing that, a skill. An item whose skills vary is several questions."""
    attempts = list(_attempts(log))
    kinds = dict.fromkeys((each.item, tuple(sorted(each.skills))) for each in attempts)
    uses, questions = Counter(item for item, _ in kinds), {}
    for item, skills in kinds:
        name = item if item and uses[item] == 1 else " ".join([item, *skills]).strip()
        questions[item, skills] = Question(name, "", skills)
    marks = [
        MarkedAnswer(learner, questions[item, tuple(sorted(skills))].item, correct, seconds)
        for learner, item, correct, seconds, skills in attempts
    ]
    return ClassResults(log.learners.names, tuple(questions.values()), marks, findings)


def _attempts(log: AnswerLog) -> Iterator[_Attempt]:
    """Rows that differ only in their skill are one answer, to an item that needs them all."""
    open_attempts: dict[tuple[object, ...], _Attempt] = {}
    attempts, order = [], log.sorted_by(log.learners.codes)
    for row in order[log.correct[order] != UNSCORED].tolist():
        learner, skill = (column.names[column.codes[row]] for column in (log.learners, log.skills))
        item = log.items.names[log.items.codes[row]] if log.items else ""
        if not item and not skill:
            message = "the row has no item and no skill. Fill one in, or remove the row."
            raise InputError(message, log.table.location(row))
        seconds = None if log.seconds is None else float(log.seconds[row])
        seconds = seconds if seconds and seconds >= _EARLIEST_DATE else None
        key = learner, item, bool(log.correct[row]), seconds
        attempt = open_attempts.get(key)
        if not (attempt and item and skill) or skill in attempt.skills:
            attempts.append(attempt := _Attempt(*key, []))
            open_attempts[key] = attempt
        attempt.skills.extend([skill] * bool(skill))
    return iter(attempts)


def read_questions(document: Document, items: Sequence[str]) -> list[Question]:
    """A Q-matrix for these items. It may have a column of the questions' text, or only that."""
    table = read_table(document)
    named = table.find(*headings.ITEM)
    worded = next((c for name in _TEXT if (c := table.find(name)) not in (None, named)), None)
    texts = {}
    if worded is not None:
        texts = dict(zip(table.columns[named or 0], table.columns[worded], strict=True))
        document = replace(document, options=document.options | ReadOptions({table.header[worded]: HARMLESS}))
    skills: dict[str, tuple[str, ...]] = dict.fromkeys(texts, ())
    if not texts or len(table.header) > 2:
        q_matrix = skill_table.read(document, document.options)
        for item in q_matrix.items:
            first, *others = q_matrix.competencies_for(item) or [frozenset[str]()]
            if others:
                message = f"“{item}” has several rows. List all the skills that it needs in one."
                raise InputError(message, document.location)
            skills[item] = tuple(sorted(first))
    own = _match_items(list(skills), items, document)
    return [Question(own[item], texts.get(item, ""), needed) for item, needed in skills.items()]


def _match_items(listed: Sequence[str], items: Sequence[str], document: Document) -> dict[str, str]:
    """By name, where "Q1" is Moodle's "Q. 1"; or by order, if the table only numbers them all."""
    counts = Counter(map(headings.normalise, items))
    loose = {plain: item for item in items if counts[plain := headings.normalise(item)] == 1}
    exact = set(items)
    own = {name: name if name in exact else loose.get(headings.normalise(name), "") for name in listed}
    if not any(own.values()) and list(listed) == [str(n + 1) for n in range(len(items))]:
        return dict(zip(listed, items, strict=True))
    if unknown := [name for name, item in own.items() if not item]:
        message = (
            f"the answers have no question {quoted(unknown, 'or')}, only {quoted(items)}. Name them alike."
        )
        raise InputError(message, document.location)
    return own
