"""Columns that say, or may say, whether a row about a learner or a skill holds."""

import re
from collections.abc import Iterable

from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, Aspect, Finding, InputError

_YES = re.compile(
    r"1([.,]0+)?|100 ?%|true|yes|y|x|✓|✔|ja|oui|s[ií]|pass(ed)?|achieved|mastered|met|known|attained|"
    r"completed?|done|competent|proficient|secure|required|needed"
)
_NO = re.compile(
    r"0([.,]0+)? ?%?|false|no|n|-|✗|✘|❌|nein|non|nee|nej|nie|ei|n[aã]o|"
    r"(non|nicht|no|niet|não) (acquis|erreicht|bestanden|logrado|conseguido|behaald|atingido)|"
    r"fail(ed)?|unmet|unknown|incomplete|revoked|expired|rejected|"
    rf"not[ _-]?(yet|started|assessed|(yet )?({_YES.pattern}))"
)
_DEGREE = re.compile(
    r"0?[.,]\d+|\d+([.,]\d+)? ?%|partly|partial(ly)?( \w+)?|in[ _-]progress|pending|emerging|developing|"
    r"beginning|working towards|approaching|below( \w+)?|absent|en cours.*|teilweise.*|en proceso"
)
# What a register or an item bank records. Such columns often hold yes and no, or small numbers.
_BACKGROUND = re.compile(
    r"(eal|ell|esl|sen|send|iep|fsm|pupilpremium|gifted|boarder|.*consent|active|enrolled|attendance|gender|"
    r"pp|freeschoolmeals|504|"
    r"sex|age|year|yeargroup|class|group|section|set|cohort|room|term|week|page|no|nr|number|row|index|"
    r"difficulty|discrimination|calculator|(max)?(marks|points)|weight|minutes|total|notes?|comments?)?"
)


def verdict_of(cell: str) -> bool | None:
    """Yes, no, or None for a cell that says neither. An empty cell says no."""
    text = cell.casefold()
    return True if _YES.fullmatch(text) else False if not text or _NO.fullmatch(text) else None


def is_judgement(cell: str) -> bool:
    """Yes, no, or something between them, such as 0.4 or "emerging"."""
    return bool(cell) and (verdict_of(cell) is not None or bool(_DEGREE.fullmatch(cell.casefold())))


def is_background(table: Table, column: int) -> bool:
    """Whether the user or the heading says that the column is no verdict."""
    name = table.names[column]
    return table.roles.get(column) == HARMLESS or bool(name and _BACKGROUND.fullmatch(name))


def is_verdicts(column: Iterable[str]) -> bool:
    """Most of its distinct cells are judgements. A stray "no" among notes, or a 1 among ids, is not."""
    cells = set(column) - {""}
    judgements = sum(map(is_judgement, cells))
    if all(map(str.isdecimal, cells)):
        return 0 < judgements == len(cells)
    return 2 * judgements >= len(cells)


def unread_verdicts(table: Table, read: Iterable[int | None], role: str) -> list[Finding]:
    """A finding for each other column that may deny its row."""
    why = "its cells may say that a row does not hold"
    return [
        table.unread(column, why, role, Aspect.VERDICTS)
        for column in sorted(set(range(len(table.header))).difference(read))
        if not is_background(table, column)
        if table.names[column] in ("rag", "trafficlight", "ampel") or is_verdicts(table.columns[column])
    ]


def rows_in_force(table: Table, columns: Iterable[int]) -> list[bool]:
    """For each row, whether all these columns say yes."""

    def verdict(cell: str) -> bool:
        if (said := verdict_of(cell)) is None:
            raise InputError(f'"{cell[:60]}" is neither yes nor no. Write 1 for yes and 0 for no.')
        return said

    return list(map(all, zip([True] * len(table), *(table.parse(c, verdict) for c in columns), strict=True)))
