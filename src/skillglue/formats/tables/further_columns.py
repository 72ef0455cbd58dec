"""How much evidence it takes to doubt a column, or a whole table, that was not read.

The less a table states in the columns that were read, the likelier it is that another one holds the rest.
Whether cells name classes or objects is left to the index, which has all the sources.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from skillglue.formats import headings
from skillglue.formats.headings import strip_number
from skillglue.formats.tables.column_hints import CellShape, Hint, hint_of, is_misspelt
from skillglue.formats.tables.metadata_columns import FIELDS
from skillglue.formats.tables.table import Table
from skillglue.model import HARMLESS, Aspect, Finding, InputError, Severity
from skillglue.model.further_columns import (
    ANY_CELL,
    BY_SHAPE,
    HALF_THE_CELLS,
    MOST_CELLS,
    FurtherColumn,
    Reach,
)

COURSE = (Aspect.REQUIREMENTS, Aspect.TEACHING)
_NAMING = frozenset((*headings.OBJECT_ID, *headings.OBJECT, *headings.TITLE, *headings.SESSION))
_SCHEDULED = frozenset({*headings.OBJECT, *headings.SESSION} - {"topic", "theme", "thema"})
_GOES_ON = re.compile(
    r"|and|also|plus|extra|more|others?|further|additional|col(umn)?|unnamed|"
    r"und|ausserdem|weitere|et|aussi|autres|tambien|otros"
)
_FEW_ROWS = 5  # among more, some row of a course would need what another teaches


def of_objects(table: Table, rest: Collection[int], read: Mapping[str, list[int]]) -> Iterator[FurtherColumn]:
    """`rest` are the columns that were not read, and `read` has the others by role."""
    requires, teaches = (
        any(CellShape(table.columns[column]).sample for column in read[role]) if rest else False
        for role in ("requires", "teaches")
    )
    for column, suggested, shape in _filled_columns(table, rest):
        is_metadata = table.names[column] in FIELDS
        if shape.are_flags or is_compulsion_flag(table, column):
            continue
        if {"requires", "teaches"} <= shape.entries:
            yield _kinds_in_rows(table, column)
            continue
        if is_metadata and (column in table.roles or not teaches):
            continue
        hint = Hint.ORDINARY if is_metadata else suggested
        heading = table.header[column]
        share: float | None
        role, why = "requires", "its cells may name what its rows require"
        bears_on = (Aspect.REQUIREMENTS,) if teaches else COURSE
        if hint is Hint.REQUIREMENTS or (hint is Hint.ORDER and not requires and not shape.are_values):
            share, why, bears_on = None, "its heading suggests requirements", (Aspect.REQUIREMENTS,)
        elif column - 1 in read["requires"] and _GOES_ON.fullmatch(strip_number(heading)):
            share, why = None, "it may go on from the requirements beside it"  # as under a merged heading
        elif table.roles.get(column) == "order" and not _is_ascending(table, column):
            message = f'the rows are not in the order of "{heading}". Sort them, or make its role "term".'
            raise InputError(message, table.location())
        elif hint is Hint.TEACHING:
            role, why = "teaches", "its cells may name what its rows teach"
            is_second = (
                strip_number(heading) in headings.TEACHES and strip_number(heading) != table.names[column]
            )
            is_meant = not teaches or is_second or is_misspelt(strip_number(heading), ("teaches",))
            share = None if is_meant else HALF_THE_CELLS if requires else ANY_CELL
            bears_on = (Aspect.TEACHING,) if requires and is_meant else COURSE
        elif (share := _least_share(hint, shape, len(table), requires, teaches)) is None:
            continue
        elif not teaches and (requires or not shape.starts_empty):
            role, why = "teaches", "its cells may name what its rows teach"
        finding = table.unread(column, why, role, *bears_on)
        yield FurtherColumn(finding, table.columns[column], table.row_numbers, share)


def _kinds_in_rows(table: Table, column: int) -> FurtherColumn:
    heading = table.header[column]
    message = (
        f'the column "{heading}" may say of each row whether it is required or taught. Give each object one '
        f'row, with the columns "requires" and "teaches", or add --column "{heading}={HARMLESS}".'
    )
    finding = Finding("unread-column", Severity.WARNING, message, table.location(), COURSE)
    return FurtherColumn(finding, (), (), None, Reach.UNLOADED)


def _is_ascending(table: Table, column: int) -> bool:
    numbers = [number for number in table.numbers(column) if number is not None]
    return numbers == sorted(numbers)


def _least_share(hint: Hint, shape: CellShape, rows: int, requires: bool, teaches: bool) -> float | None:
    """For a column whose heading does not settle it. None if it is harmless whatever it names."""
    if hint in (Hint.ORDINARY, Hint.TIME):
        if requires or shape.are_values or not shape.is_sparse:
            return None
        return HALF_THE_CELLS if shape.starts_empty else MOST_CELLS
    if shape.are_whole_numbers:  # a count is often some row's id too
        is_likely = hint is Hint.ORDER or (shape.starts_empty and hint is Hint.NONE and not requires)
        return ANY_CELL if is_likely else None
    if hint is Hint.REMARKS:
        return None if requires else HALF_THE_CELLS if shape.starts_empty else MOST_CELLS
    if requires:
        return HALF_THE_CELLS if teaches and hint is Hint.NONE else ANY_CELL
    if shape.are_values or hint is Hint.SUPPLIES:
        return ANY_CELL
    is_list = not (shape.are_prose or shape.are_categories)
    is_list &= shape.is_sparse or rows <= _FEW_ROWS or not teaches
    return BY_SHAPE if shape.starts_empty or is_list else ANY_CELL


def of_classes(table: Table, naming: Sequence[str], read: Collection[int | None]) -> Iterator[FurtherColumn]:
    """For a table of classes or their prerequisites, whose rows are named under one of these headings.

    It may be a course, or hold prerequisites under a heading that is not known.
    """
    rest = list(_filled_columns(table, set(range(len(table.header))).difference(read)))
    stated = table.find(*headings.REQUIRES, *headings.BEFORE)
    if stated is None:
        # Where there are parents, a sparse column under an unknown heading is likelier to be a remark.
        hints = (
            (Hint.REQUIREMENTS,)
            if table.has(*headings.PARENT)
            else (Hint.REQUIREMENTS, Hint.ORDER, Hint.NONE)
        )
        stated = next(
            (at for at, hint, shape in rest if hint in hints and _looks_required(hint, shape)), None
        )
    own = [column for column, name in enumerate(table.names) if name in naming]
    names = {cell.casefold() for column in own for cell in table.columns[column]}
    has_outside = stated is not None and not CellShape(table.columns[stated]).entries <= names
    lists_skills = table.has(*headings.CLASSES)
    for column, hint, shape in rest:
        name = table.names[column]
        if stated not in (None, column) and not table.has(*headings.AFTER):
            is_scheduled = name in _SCHEDULED and not shape.are_categories and not table.has(*headings.PARENT)
            is_open = (
                hint in (Hint.TEACHING, Hint.NONE) and name not in headings.KNOWN and not shape.are_values
            )
            names_rows = (
                lists_skills
                and name in (*_NAMING, *headings.ITEM)
                and table.find(*naming) == table.find(*headings.CLASSES)
            )
            if name in headings.CLASSES or is_scheduled or names_rows or (is_open and has_outside):
                yield _course_column(table, column, "id" if name in (*_NAMING, *headings.ITEM) else "teaches")
                continue
        if hint is Hint.REQUIREMENTS and not shape.are_flags:
            share = None
        elif hint in (Hint.ORDER, Hint.NONE) and name not in headings.KNOWN and not shape.are_whole_numbers:
            share = HALF_THE_CELLS
        else:
            continue
        finding = table.unread(column, "its cells may name prerequisites", "requires", Aspect.REQUIREMENTS)
        yield FurtherColumn(finding, table.columns[column], table.row_numbers, share, Reach.INFERRED)


def _looks_required(hint: Hint, shape: CellShape) -> bool:
    if shape.are_values:
        return False
    return hint is Hint.REQUIREMENTS or (shape.starts_empty and not shape.are_prose)


def of_dependants(table: Table, column: int) -> FurtherColumn:
    """Prerequisites hold between classes. Stated of objects, they would reach no check."""
    message = (
        f'the column "{table.header[column]}" names objects, but prerequisites hold between classes. '
        'List what each object needs in a "requires" column of its own table.'
    )
    finding = Finding("divided-object", Severity.WARNING, message, table.location(), (Aspect.REQUIREMENTS,))
    return FurtherColumn(finding, table.columns[column], table.row_numbers, HALF_THE_CELLS, Reach.NAMED)


def _course_column(table: Table, column: int, role: str) -> FurtherColumn:
    """The finding names the column of what is taught, since that is what makes a table a course."""
    why = "the table, which was taken to be about classes, may be a course"
    finding = table.unread(column, why, role, *COURSE)
    if role == "id" and (skills := table.find(*headings.CLASSES, *headings.SKILLS)) is not None:
        remedy = f'If it is, add --column "{table.header[skills]}=teaches".'
        harmless = f'If not, add --column "{table.header[column]}={HARMLESS}".'
        message = f'the column "{table.header[column]}" was not read, and {why}. {remedy} {harmless}'
        finding = replace(finding, message=message)
    return FurtherColumn(finding, (), (), None, Reach.UNLOADED)


def of_unread_table(table: Table, finding: Finding, is_text: bool) -> Iterator[FurtherColumn]:
    """A course needs a column of names, and others of classes. A text file's commas may be mere prose."""
    doubt = replace(finding, bears_on=COURSE)
    filled = list(_filled_columns(table, range(len(table.header))))
    naming = [column for column, _, _ in filled if table.names[column] in _NAMING]
    open_ = {
        column: shape
        for column, hint, shape in filled
        if column not in naming and hint not in (Hint.ORDINARY, Hint.SUPPLIES, Hint.REMARKS, Hint.TIME)
        if not shape.are_flags and not (hint is Hint.NONE and shape.are_values and not shape.starts_empty)
    }
    names = [table.names[column] for column in open_]
    is_course = any(name in (*headings.REQUIRES, *headings.TEACHES) for name in names)
    if not is_text:
        terse = [shape for shape in open_.values() if not shape.are_prose]
        is_course |= any(hint is Hint.REQUIREMENTS and column in open_ for column, hint, _ in filled)
        is_plain_data = len(table) > _FEW_ROWS and not any(shape.is_sparse for shape in terse)
        is_course |= len(terse) + bool(naming) > 2 and not is_plain_data
        is_course |= any(one.entries & other.entries for one, other in combinations(terse[:3], 2))
    if is_course:
        yield FurtherColumn(doubt, (), (), None, Reach.UNLOADED)
    elif is_ticked_by_object(table):
        yield FurtherColumn(doubt, table.header[1:], (), ANY_CELL, Reach.UNLOADED)
    elif len(open_) + bool(naming) > 1:
        for column in (*naming, *open_):
            yield FurtherColumn(
                doubt, table.columns[column], table.row_numbers, HALF_THE_CELLS, Reach.UNLOADED
            )


def is_ticked_by_object(table: Table) -> bool:
    """Objects down the side, and ticks under what may be classes."""
    return table.names[0] in headings.OBJECT and all(map(table.is_ticked, range(1, len(table.header))))


def _filled_columns(table: Table, columns: Collection[int]) -> Iterator[tuple[int, Hint, CellShape]]:
    """Those that say something, and that the user has not called harmless."""
    for column in sorted(columns):
        if table.roles.get(column) != HARMLESS and (shape := CellShape(table.columns[column])).sample:
            yield column, hint_of(table.header[column]), shape


def is_compulsion_flag(table: Table, column: int) -> bool:
    """As in "Required: yes", which says that the object is compulsory."""
    if table.names[column] not in ("required", "requirement"):
        return False
    shape = CellShape(table.columns[column])
    return bool(shape.sample) and (shape.are_flags or shape.entries in ({"x"}, {"y"}, {"n"}))
