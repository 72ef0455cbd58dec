"""Which columns of an objects table have which role."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from skillglue.formats import headings
from skillglue.formats.headings import strip_number
from skillglue.formats.tables.further_columns import is_compulsion_flag
from skillglue.formats.tables.objects.schedule_columns import holds_credits
from skillglue.formats.tables.table import Table

_COREQUISITES = ("corequisites", "corequisite", "coreqs", "coreq", "corequis", "correquisitos")
_TERMS = (
    *("semester", "trimester", "termnumber", "semesternumber", "fachsemester", "semestre"),
    *("sem", "quarter", "studyperiod", "teachingperiod", "cuatrimestre"),
)
_CREDITS = (
    *("credithours", "credit", "creditpoints", "ects", "ectscredits", "creditos"),
    *("creditunits", "leistungspunkte", "cfu"),
)
_CREDITS_OF_A_SEMESTER = ("units", "cr", "cp", "lp")  # in a scheme of work these mean other things


class ColumnRole(NamedTuple):
    headings: tuple[str, ...]  # the best first
    lists_classes: bool = False  # then numbered and repeated columns are joined


# Study time and metadata have their own modules.
COLUMN_ROLES: Mapping[str, ColumnRole] = {
    "id": ColumnRole(headings.OBJECT_ID),
    "title": ColumnRole(headings.TITLE),
    "requires": ColumnRole(headings.REQUIRES, lists_classes=True),
    "teaches": ColumnRole(headings.TEACHES, lists_classes=True),
    "addresses": ColumnRole(headings.ADDRESSES, lists_classes=True),
    "introduces": ColumnRole(headings.INTRODUCES, lists_classes=True),
    "practises": ColumnRole(headings.PRACTISES, lists_classes=True),
    "assesses": ColumnRole(headings.ASSESSES, lists_classes=True),
    "corequisites": ColumnRole(_COREQUISITES, lists_classes=True),
    "strict-corequisites": ColumnRole(tuple(f"strict{name}" for name in _COREQUISITES), lists_classes=True),
    "term": ColumnRole(_TERMS),
    "credits": ColumnRole(_CREDITS),
}

_PLAIN_IDS = ("id", "identifier", "code")
_CLASS_TEXTS = ("outcome", "learningoutcome", "objective", "learningobjective", "description")
_ONLY_OF_OBJECTS = frozenset(
    chain(
        COLUMN_ROLES,
        *(role.headings for role in COLUMN_ROLES.values()),
        (*headings.OBJECT, *headings.MINUTES, *headings.HOURS, *headings.STUDY_TIME, "url", "link"),
    )
).difference(_PLAIN_IDS, _CLASS_TEXTS)


def class_text_column(table: Table) -> int | None:
    """The text of a table such as `code, outcome`, whose rows may as well be classes as objects.

    Were a list of outcomes taken for objects, each would meet the requirements that name it.
    """
    names = table.names
    ids, texts = ([names.index(n) for n in wanted if n in names] for wanted in (_PLAIN_IDS, _CLASS_TEXTS))
    if not (ids and texts) or not _ONLY_OF_OBJECTS.isdisjoint(map(strip_number, names)):
        return None
    has_one_each = sum(strip_number(name) == names[texts[0]] for name in names) == 1
    filled = list(filter(None, table.columns[ids[0]]))
    return texts[0] if has_one_each and len(set(filled)) == len(filled) else None


def find_columns(table: Table) -> dict[str, list[int]]:
    """The columns of each role, which may be none."""
    found = {name: _columns(table, name, role) for name, role in COLUMN_ROLES.items()}
    found["id"], found["title"] = _naming_columns(table, found["id"], found["title"])
    if not found["credits"] and table.has("semester", "sem", "fachsemester"):
        found["credits"] = _columns(table, "credits", ColumnRole(_CREDITS_OF_A_SEMESTER))
    found["credits"] = [column for column in found["credits"] if holds_credits(table, column)]
    return found


def class_columns(table: Table, role: str) -> list[int]:
    """Those that the user gave this role, and those under the best heading that has any filled cell."""
    given = [column for column, named in table.roles.items() if named == role]
    names = {at: strip_number(heading) for at, heading in enumerate(table.header) if at not in table.roles}
    wanted = set(names.values()).intersection(COLUMN_ROLES[role].headings)
    groups = [
        [column for column, name in names.items() if name == best and not is_compulsion_flag(table, column)]
        for best in sorted(wanted, key=COLUMN_ROLES[role].headings.index)
    ]
    filled = (group for group in groups if any(any(table.columns[column]) for column in group))
    return sorted([*given, *next(filled, next(filter(None, groups), []))])


def _columns(table: Table, name: str, role: ColumnRole) -> list[int]:
    if role.lists_classes:
        return class_columns(table, name)
    column = table.find(name, *role.headings)
    return [] if column is None else [column]


def _naming_columns(table: Table, ids: list[int], titles: list[int]) -> tuple[list[int], list[int]]:
    """Of "course", "module" and "lesson", the one whose cells all differ names the row."""
    if ids and titles:
        return ids, titles
    names = (*headings.OBJECT, *(() if ids or titles else headings.SESSION))
    nouns = [column for noun in names if (column := table.find(noun)) is not None]
    own = [column for column in nouns if len(set(table.columns[column]) - {""}) == len(table)][:1]
    if ids:
        return ids, own
    return own or titles or nouns[:1], titles
