"""The classes of a framework table, and the references from one of its rows to another."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from skillglue.formats.case import sequence_number
from skillglue.formats.tables.error_cells import ERRORS
from skillglue.formats.tables.table import Table
from skillglue.model import Finding, InputError, Location, Relation, Severity, Source, Statement, Taxonomy

_LIST = re.compile("[;|\n]")
_LEVEL_LIST = re.compile("[;|,\n]")
_DESCRIPTION = ("description", "definition", "beschreibung", "descripcion")
_SYNONYMS = ("synonyms", "altlabels", "altlabel")
_LEVEL = (
    *("educationlevel", "educationallevel", "level", "levels"),
    *("grade", "grades", "gradelevel", "yeargroup", "keystage"),
)
_TYPE = ("cfitemtype", "itemtype", "type", "kind")
_ORDER = ("order", "sequencenumber", "sortorder", "sequence", "position")


def _forgiven(name: str) -> str:
    return " ".join(name.casefold().split())


def split_cells(cells: list[tuple[str, str]], separator: re.Pattern[str]) -> list[tuple[str, str]]:
    return [(name, text.strip()) for name, cell in cells for text in separator.split(cell) if text.strip()]


class FrameworkBuilder:
    """Rows may repeat a class, to give it several parents, but not use one id for two classes."""

    def __init__(self, table: Table, ids: Sequence[str], codes: Sequence[str], labels: Sequence[str]) -> None:
        self.table = table
        self.ids = ids  # by row; empty where a row names no class
        self.used: set[int | None] = set()  # the columns that were read
        self.classes = dict.fromkeys(filter(None, ids))
        self.codes = self._by_id(ids, codes)
        self.labels = self._by_id(ids, labels)
        self.synonyms: list[tuple[str, str]] = []
        self.descriptions: list[tuple[str, str, str]] = []
        self.levels: list[tuple[str, str]] = []
        self.types: list[tuple[str, str]] = []
        self.orders: list[tuple[str, int]] = []
        self.statements: dict[tuple[str, Relation, tuple[str, ...]], Location] = {}
        self.typed_statements: list[Statement] = []
        self.skipped: Counter[str] = Counter()
        self.findings: list[Finding] = []

    def take(self, *names: str) -> list[tuple[str, str]]:
        """The filled cells of a descriptive column that is not yet read, each after its row's class."""
        own = self.table.names
        found = (at for name in names for at, heading in enumerate(own) if heading == name)
        if (column := next((at for at in found if at not in self.used), None)) is None:
            return []
        self.used.add(column)
        cells = zip(self.ids, self.table.columns[column], strict=True)
        return [(name, cell) for name, cell in cells if name and cell and cell not in ERRORS]

    def read_details(self) -> None:
        """Read the columns that describe a class, and bear on no verdict."""
        self.descriptions += ((name, text, "") for name, text in self.take(*_DESCRIPTION))
        self.synonyms += split_cells(self.take(*_SYNONYMS), _LIST)
        self.levels += split_cells(self.take(*_LEVEL), _LEVEL_LIST)
        self.types += self.take(*_TYPE)
        places = ((name, sequence_number(cell)) for name, cell in self.take(*_ORDER))
        self.orders += ((name, place) for name, place in places if place is not None)

    def dangle(self, left_out: str, message: str, location: Location) -> None:
        self.skipped[left_out] += 1
        self.findings.append(Finding("dangling-reference", Severity.WARNING, message, location))

    def _by_id(self, ids: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
        texts: dict[str, str] = {}
        for row, (name, cell) in enumerate(zip(ids, cells, strict=True)):
            if name and cell and texts.setdefault(name, cell) != cell:
                first = next(above for above in range(row) if ids[above] == name and cells[above])
                raise InputError(
                    f'"{name}" is the id of "{cell[:60]}" here, and of "{texts[name][:60]}" in row '
                    f"{self.table.row_numbers[first]}. Give each class its own id. "
                    "A spreadsheet turns 1.10 into 1.1 unless the column is formatted as text.",
                    self.table.location(row),
                )
        return texts

    @cached_property
    def _indexes(self) -> list[dict[str, list[str]]]:
        """By id, code and label: first as typed, then with case and spacing forgiven."""
        indexes = []
        for spelling in (str, _forgiven):
            for texts in ({name: name for name in self.classes}, self.codes, self.labels):
                index = defaultdict(list)
                for name, text in texts.items():
                    index[spelling(text)].append(name)
                indexes.append(dict(index))
        return indexes

    def candidates(self, name: str) -> list[str]:
        if name in self.classes:
            return [name]
        spellings = [name] * 3 + [_forgiven(name)] * 3
        found = next(filter(None, map(dict.get, self._indexes, spellings)), [])
        whole = name.removesuffix(".0")  # pandas writes a column of whole numbers so, if it has an empty cell
        return found or ([whole] if whole.isdigit() and whole in self.classes else [])

    def state(self, subject: str, relation: Relation, target: str, location: Location) -> None:
        if target == subject:
            self.skipped["links from a class to itself"] += 1
        elif (fact := (subject, relation, (target,))) in self.statements:
            self.skipped["links that repeat an earlier one"] += 1
        else:
            self.statements[fact] = location

    def link(self, subject: str, relation: Relation, name: str, location: Location) -> None:
        """State a link to the class that `name` means. Only an IRI may lead out of the table."""
        found = self.candidates(name) or ([name] if name.startswith(("http://", "https://", "urn:")) else [])
        if len(found) == 1:
            self.state(subject, relation, found[0], location)
            return
        role = "parent" if relation is Relation.SUBCLASS else "linked class"
        left_out = f"links whose {role} was not found"
        message = f'the {role} of "{subject}", "{name[:80]}", '
        if found:
            self.skipped[left_out] += 1
            message += f"could be any of {', '.join(found[:8])}. Write its id."
            self.findings.append(Finding("ambiguous-reference", Severity.WARNING, message, location))
        else:
            self.dangle(left_out, message + "is no id, code or label in this table. Correct it.", location)

    def source(self, kind: str, taxonomy: Taxonomy) -> Source:
        return Source(
            self.table.name,
            kind,
            taxonomies=[taxonomy],
            labels=[(name, label, "") for name, label in self.labels.items()],
            synonyms=self.synonyms,
            codes=list(self.codes.items()),
            descriptions=self.descriptions,
            levels=self.levels,
            types=self.types,
            orders=self.orders,
            statements=[Statement(*fact, location) for fact, location in self.statements.items()],
            typed_statements=self.typed_statements,
            skipped=dict(self.skipped),
            findings=self.findings,
        )

    def taxonomy(self, title: str = "", identifier: str = "", local_ids: bool = True) -> Taxonomy:
        place = str(Location(self.table.name, within=self.table.sheet))
        title = title or place.replace("\\", "/").rpartition("/")[2]
        return Taxonomy(identifier or place, title, tuple(self.classes), local_ids)
