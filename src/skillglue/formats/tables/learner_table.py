"""What each learner knows: `learner, knows`, or a 0/1 column for each class."""

from skillglue.formats.tables import headings
from skillglue.formats.tables.table import Table, TableSource, read_table
from skillglue.formats.tables.tick_sheet import ticked_headings
from skillglue.model import InputError, Location

_LISTS = (*headings.KNOWS, *headings.SKILLS)
_VERDICTS = (*headings.KNOWS, *headings.ANSWER, "status", "passed", "result", "mastery", "level", "grade")


def read(source: TableSource) -> list[tuple[str, str, Location]]:
    """Each learner's id, their cells as typed and joined by line breaks, and their first row."""
    table = read_table(source)
    learner = table.find(*headings.LEARNER, "id", "name")
    if learner is None:
        # Without a heading that says so, a first column that lists classes or ticks is not the learners.
        learner = (
            0 if not table.is_ticked(0) and table.find(*_LISTS) != 0 else table.require(*headings.LEARNER)
        )
    if "" in (names := table.columns[learner]):
        raise table.error(
            names.index(""), learner, "the cell is empty. Name the learner in each of their rows."
        )
    known: dict[str, tuple[list[str], Location]] = {}
    for name, cell, location in zip(names, _known_cells(table, learner), table.locations(), strict=True):
        known.setdefault(name, ([], location))[0].append(cell)
    return [(name, "\n".join(filter(None, cells)), place) for name, (cells, place) in known.items()]


def _known_cells(table: Table, learner: int) -> list[str]:
    named = [column for name in _LISTS if (column := table.find(name)) is not None]
    lists = next((column for column in named if not table.is_ticked(column)), None)
    if lists is None and named and (len(table.header) == 2 or not any(table.columns[named[0]])):
        lists = named[0]
    if lists is None:
        return list(map("\n".join, ticked_headings(table, learner)[1]))
    if table.has(*headings.ITEM) or table.has("correct", "iscorrect"):
        message = "it is a log of answers, not of what learners know. Give it to `skillglue trace`."
        raise InputError(message, table.location())
    cells = list(table.columns[lists])
    # As in `learner, skill, mastered`, where a row may say that the learner does not know the skill.
    verdict = table.find(*_VERDICTS)
    if verdict is None or lists == table.find(*headings.KNOWS):
        return cells
    return [cell if tick else "" for cell, tick in zip(cells, table.ticks(verdict), strict=True)]
