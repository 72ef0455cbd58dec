"""Tables that are not read as a source: why not, and whether that may hide part of a course."""

from dataclasses import replace

from skillglue.formats import headings
from skillglue.formats.tables import further_columns
from skillglue.formats.tables.column_hints import Hint, hint_of
from skillglue.formats.tables.objects.object_columns import class_text_column
from skillglue.formats.tables.table import Table
from skillglue.model import Finding, Location, Severity, Source
from skillglue.model.errors import UnknownTableError

_WANTED = (
    'Objects need "id" or "title", and "requires" or "teaches"; a framework needs "id", "label" and '
    '"parent"; mappings need "from", "relation" and "to"; prerequisites need "before" and "after". '
    'Rename the columns, or give their roles with --column "HEADING=ROLE".'
)
_PERSONAL = (
    "firstname lastname surname forename gender dob dateofbirth vorname nachname prenom apellidos cognome"
)
_WEEKDAYS = "monday tuesday mon tue montag dienstag lundi mardi lunes martes"


def use_of(table: Table) -> str:
    """What a table is for, if it is of a kind that states nothing about objects."""
    if table.has(*headings.REQUIRES, *headings.TEACHES):
        return ""
    others = range(1, len(table.header))
    ticked = len(table) > 0 and bool(others) and all(map(table.is_ticked, others))
    if table.has(*headings.LEARNER) and table.has(*headings.ANSWER):
        return "That is a log of answers, which `skillglue fit` and `skillglue trace` take."
    if table.has(*headings.LEARNER) and table.has(*headings.KNOWS, *headings.SKILLS):
        return "That is a table of learners, which `skillglue readiness` takes."
    if table.has(*headings.ITEM) and (ticked or table.has(*headings.SKILLS)):
        return "That is a skill function or Q-matrix, which `skillglue spaces` and `skillglue fit` take."
    if table.names[:2] == ["place", "id"]:
        return "That is an order of objects, which --order takes."
    if table.has("object_count") and table.has("under"):
        return "That is a report of coverage."
    if ticked and not further_columns.is_ticked_by_object(table):
        return (
            "Give answers to `skillglue fit` or `skillglue diagnose`, "
            "and what learners know to `skillglue readiness`."
        )
    return "" if Hint.REQUIREMENTS in map(hint_of, table.header) else _paperwork(table)


def _paperwork(table: Table) -> str:
    """What else lies in a teacher's folder."""
    has_addresses = table.has("name") and table.has("email") and not table.has("description", "url")
    if table.has(*_PERSONAL.split()) or table.names[0] in headings.LEARNER or has_addresses:
        return "That is a list of people."
    if sum(map(table.has, _WEEKDAYS.split())) > 1:
        return "That is a timetable."
    return "That is a quiz." if table.has("question") and table.has(*headings.ANSWER) else ""


def unread_sheet(table: Table) -> Source:
    location = Location(table.name, within=table.sheet)
    finding = Finding("unread-sheet", Severity.WARNING, f"not read: {_why_unread(table)}", location)
    reason = f'rows of the sheet "{table.sheet}", which is {"hidden" if table.hidden else "of no known kind"}'
    if headings.normalise(table.sheet) in headings.REQUIRES:
        finding = replace(finding, bears_on=further_columns.COURSE, objects=())
    is_settled = finding.bears_on or use_of(table)
    doubts = [] if is_settled else list(further_columns.of_unread_table(table, finding, is_text=False))
    return Source(
        table.name, "", skipped={reason: len(table) + 1}, findings=[finding], further_columns=doubts
    )


def unknown_file(tables: list[Table], is_text: bool) -> UnknownTableError:
    """The error for a file that has no table of a known kind. In a folder, its `source` stands for it."""
    likeliest = max(tables, key=lambda table: (not table.hidden, headings.count_known(table.header)))
    why = _why_unread(likeliest)
    finding = Finding("unknown-format", Severity.WARNING, f"not read: {why}", Location(likeliest.name))
    doubts = [
        column
        for table in tables
        if not use_of(table)
        for column in further_columns.of_unread_table(table, finding, is_text)
    ]
    seen = [heading for table in tables for heading in table.header]
    source = Source(likeliest.name, "", findings=[finding], further_columns=doubts, headings=seen)
    return UnknownTableError(why, likeliest.location(), source)


def _why_unread(table: Table) -> str:
    if table.hidden:
        return "it is hidden. Show the sheet if it should count."
    return f"its columns are {table.describe_header()}. {use_of(table) or _say_wanted(table)}"


def _say_wanted(table: Table) -> str:
    if (column := class_text_column(table)) is None:
        return _WANTED
    heading, role = table.header[column], "title" if table.names[column] == "description" else "teaches"
    return (
        f'Its rows may be classes or learning objects. Rename "{heading}" to "label" for classes, '
        f'or to "{role}" for objects. Or give it that role with --column "{heading}=ROLE".'
    )
