"""What each learner knows: `learner, knows`, or a 0/1 column for each class."""

import re
import unicodedata
from dataclasses import replace

from skillglue.formats import headings
from skillglue.formats.tables.column_groups import given_role
from skillglue.formats.tables.learners.tick_sheet import ticked_headings
from skillglue.formats.tables.learners.verdict_columns import rows_in_force, unread_verdicts, verdict_of
from skillglue.formats.tables.table import Table, TableSource, read_table
from skillglue.model import HARMLESS, NO_OPTIONS, Aspect, InputError, Location, ReadOptions
from skillglue.model.unread import refuse_unread

# In a table of learners, these more often name a group of pupils than a class of a taxonomy.
GROUP = ("class", "classes", "classid", "classname")
SKILLS = tuple(name for name in headings.SKILLS if name not in GROUP)
_FIRST_NAME = ("first name", "given name", "forename", "first", "vorname", "prenom", "nombre")
_LAST_NAME = ("last name", "surname", "family name", "last", "nachname", "nom", "nom de famille", "apellido")
_VERDICT = re.compile(
    r"(is|has)?(verdict|status|result|outcome|pass(ed)?|achieved|attained|met|competent|proficient|mastery|"
    rf"completed?|{'|'.join(headings.KNOWS)})"
)
_MARK = re.compile(
    "score|(?<!re)marks?$|grade$|level|rating|percent|proficiency|mastery|probability|stage|band"
)


def read(source: TableSource, options: ReadOptions = NO_OPTIONS) -> list[tuple[str, str, Location]]:
    """Each learner's id, their cells as typed and joined by line breaks, and their first row."""
    table = with_whole_names(read_table(source, options))
    learner = table.find(*headings.LEARNER, "id", "name")
    if learner is None:
        # Without a heading that says so, a first column that lists classes or ticks is not the learners.
        is_name = not table.is_ticked(0) and table.names[0] not in (*headings.KNOWS, *SKILLS)
        learner = 0 if is_name else table.require(*headings.LEARNER)
    if len(table) > 1 and headings.is_total(table.columns[learner][-1]):
        table = replace(
            table, columns=[cells[:-1] for cells in table.columns], row_numbers=table.row_numbers[:-1]
        )
    if "" in (names := table.columns[learner]):
        raise table.error(
            names.index(""), learner, "the cell is empty. Name the learner in each of their rows."
        )
    lists = _list_column(table)
    if lists is None:
        cells = list(map("\n".join, ticked_headings(table, learner)[1]))
    else:
        cells = _listed_cells(table, learner, lists, options)
    known: dict[str, tuple[list[str], Location]] = {}
    for name, cell, location in zip(names, cells, table.locations(), strict=True):
        known.setdefault(unicodedata.normalize("NFC", name), ([], location))[0].append(cell)
    return [(name, "\n".join(filter(None, cells)), place) for name, (cells, place) in known.items()]


def with_whole_names(table: Table) -> Table:
    """First and last names become one column, "name". So do several columns with the role "learner"."""
    parts, role = given_role(table, "learner"), "learner"
    if not parts:
        first, last = table.find(*_FIRST_NAME), table.find(*_LAST_NAME, "name")
        parts, role = [] if first is None or last is None else [first, last], "name"
    if len(parts) < 2:
        return table
    columns = list(table.columns)
    columns[parts[0]] = [
        " ".join(filter(None, row)) for row in zip(*(columns[c] for c in parts), strict=True)
    ]
    roles = {**table.roles, **dict.fromkeys(parts, HARMLESS), parts[0]: role}
    if role == "name":  # a role that the user did not give must not come before a column of ids
        header = [("name" if at == parts[0] else heading) for at, heading in enumerate(table.header)]
        del roles[parts[0]]
        table = replace(table, header=tuple(header))
    return replace(table, columns=columns, roles=roles)


def _list_column(table: Table) -> int | None:
    if given := given_role(table, "knows") or given_role(table, "skill"):
        return given[0]
    named = [column for name in (*headings.KNOWS, *SKILLS) if (column := table.find(name)) is not None]
    lists = next((column for column in named if any(map(_is_name, table.columns[column]))), None)
    if lists is None and named and (len(table.header) == 2 or not any(table.columns[named[0]])):
        return named[0]
    if lists is not None:
        return lists
    # Beside a column of ticks for each skill, "class" is the group.
    ticks = (c for c, name in enumerate(table.names) if table.is_ticked(c) and not _VERDICT.fullmatch(name))
    return None if any(any(table.columns[column]) for column in ticks) else table.find(*GROUP)


def _is_name(cell: str) -> bool:
    return verdict_of(cell) is None


def _listed_cells(table: Table, learner: int, lists: int, options: ReadOptions) -> list[str]:
    """As in `learner, skill, mastered`, a row may say that the learner does not know the skill."""
    if table.has(*headings.ITEM) or table.has("correct", "iscorrect"):
        message = "it is a log of answers, not of what learners know. Give it to `skillglue trace`."
        raise InputError(message, table.location())
    asserted = table.names[lists] in headings.KNOWS  # so "grade" or "level" beside it is the learner's own
    verdicts, marks = given_role(table, "verdict"), []
    for column, name in enumerate(table.names):
        cells = set(table.columns[column])
        if column in (learner, lists) or column in table.roles:
            continue
        if _VERDICT.fullmatch(name) or (_MARK.search(name) and not asserted):
            if not any(map(_is_name, cells)):
                verdicts += [column] * (any(cells) or not (asserted or _MARK.search(name)))
            elif not asserted:
                marks.append(column)
    why = "its cells are neither yes nor no, but may say that a learner lacks the skill"
    unread = [table.unread(column, why, "verdict", Aspect.VERDICTS) for column in marks]
    unread += unread_verdicts(table, (learner, lists, *verdicts, *marks), "verdict")
    refuse_unread(unread, ignore=options.ignore)
    held = rows_in_force(table, verdicts)
    return [cell if holds else "" for cell, holds in zip(table.columns[lists], held, strict=True)]
