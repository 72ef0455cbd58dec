"""Gathers a framework from a table's rows: its classes, their details, and the links between them."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from skillglue.formats import headings
from skillglue.formats.case import sequence_number
from skillglue.formats.repeated_ids import say_other_repeats
from skillglue.formats.tables import further_columns
from skillglue.formats.tables.column_groups import numbered_columns
from skillglue.formats.tables.column_hints import Hint, hint_of
from skillglue.formats.tables.error_cells import ERRORS
from skillglue.formats.tables.frameworks import framework_columns
from skillglue.formats.tables.table import Table, unread_columns
from skillglue.model import Finding, InputError, Location, Relation, Severity, Source, Statement, Taxonomy
from skillglue.model.text import fold, split_list

OUTSIDE = ("http://", "https://", "urn:")  # how a link that leads out of the table begins

_MARKUP = re.compile(r"</?[A-Za-z!][^<>]*>")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NAMING = (
    *(*headings.CLASS_ID, *headings.CODE, *headings.LABEL, "child", "description"),
    *("humancodingscheme", "fullstatement", "vendorguid"),
)
_DEEPEST = 20
_NOTHING = ("-", "–", "—", "n/a", "none")
_DESCRIPTION = ("description", "definition", "beschreibung", "descripcion")
_SYNONYMS = ("synonyms", "altlabels", "altlabel")
_LEVEL = (
    *("educationlevel", "educationallevel", "level", "levels"),
    *("grade", "grades", "gradelevel", "yeargroup", "keystage"),
)
_TYPE = ("cfitemtype", "itemtype", "type", "kind")
_ORDER = ("order", "sequencenumber", "sortorder", "sequence", "position")


def are_local_ids(ids: Iterable[str]) -> bool:
    """Whether another framework may use these ids too."""
    return not all(map(_UUID.fullmatch, ids))


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", markup)).split())


def split_cells(cells: list[tuple[str, str]], separators: str) -> list[tuple[str, str]]:
    return [(name, text) for name, cell in cells for text in split_list(cell, separators)]


class FrameworkBuilder:
    """Rows may repeat a class, to give it several parents, but not use one id for two classes."""

    def __init__(self, table: Table, ids: Sequence[str], codes: Sequence[str], labels: Sequence[str]) -> None:
        self.table = table
        self.ids = ids  # by row; empty where a row names no class
        self.used: set[int | None] = set()  # the columns that were read
        self.harmless: set[int] = set()  # those that the format is known to use for something else
        self.struck: set[str] = set()  # classes whose rows are rejected or deleted; known after `source`
        self.classes = dict.fromkeys(filter(None, ids))
        self.codes = self._by_id(ids, codes)
        self.labels = self._by_id(ids, labels)
        self.translations: dict[str, list[tuple[str, str]]] = {}  # texts and languages, in place of a label
        self.synonyms: list[tuple[str, str]] = []
        self.descriptions: list[tuple[str, str, str]] = []
        self.levels: list[tuple[str, str]] = []
        self.types: list[tuple[str, str]] = []
        self.orders: list[tuple[str, int]] = []
        self.statements: dict[tuple[str, Relation, tuple[str, ...]], Location] = {}
        self.typed_statements: list[Statement] = []
        self.skipped: Counter[str] = Counter()
        self.findings: list[Finding] = []
        self.skipped["rows that name no class"] = sum(not name for name in ids)

    def take(self, *names: str) -> list[tuple[str, str]]:
        """The filled cells of a descriptive column that is not yet read, each after its row's class."""
        own = self.table.names
        found = (at for name in names for at, heading in enumerate(own) if heading == name)
        if (column := next((at for at in found if at not in self.used), None)) is None:
            return []
        self.used.add(column)
        cells = zip(self.ids, self.table.columns[column], strict=True)
        return [(name, cell) for name, cell in cells if name and cell and cell not in ERRORS]

    def read_details(self, as_html: bool = False) -> None:
        """Read the columns that describe a class, and bear on no verdict."""
        for name, text in self.take(*_DESCRIPTION):
            self.descriptions.append((name, plain_text(text) if as_html else text, ""))
        self.synonyms += split_cells(self.take(*_SYNONYMS), ";|\n")
        self.levels += split_cells(self.take(*_LEVEL), ";|,\n")
        self.types += self.take(*_TYPE)
        places = ((name, sequence_number(cell)) for name, cell in self.take(*_ORDER))
        self.orders += ((name, place) for name, place in places if place is not None)

    def read_prerequisites(self) -> None:
        """They may name classes of other files, so they are left for the catalog to look up."""
        table = self.table
        for column in self.columns_named(headings.REQUIRES):
            if framework_columns.is_yes_or_no(table.columns[column]):  # as in "Required: yes"
                continue
            for name, cell, location in zip(self.ids, table.columns[column], table.locations(), strict=True):
                if name and cell and (cell.lower() not in _NOTHING or self.candidates(cell)):
                    self.typed_statements.append(Statement(cell, Relation.BEFORE, (name,), location))

    def columns_named(self, names: Sequence[str]) -> list[int]:
        """Marks as read the columns with the best of these names, numbered or not, or with it as a role."""
        columns = numbered_columns(self.table, names)
        for column in columns:
            self.table.refuse_errors(column)
        self.used.update(columns)
        return columns

    def report_dangling(self, left_out: str, message: str, location: Location) -> None:
        self.skipped[left_out] += 1
        self.findings.append(Finding("dangling-reference", Severity.WARNING, message, location))

    def _by_id(self, ids: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
        texts: dict[str, str] = {}
        first_rows: dict[str, int] = {}
        clashes = []
        for row, (name, cell) in enumerate(zip(ids, cells, strict=True)):
            if name and cell:
                first_rows.setdefault(name, row)
                if texts.setdefault(name, cell) != cell:
                    clashes.append(row)
        if clashes:
            numbers = self.table.row_numbers
            (name, first, _), *others = (
                (ids[at], numbers[first_rows[ids[at]]], numbers[at]) for at in clashes
            )
            raise InputError(
                f'"{name}" is the id of "{cells[clashes[0]][:60]}" here, and of "{texts[name][:60]}" in row '
                f"{first}. {say_other_repeats(others)}Give each class its own id. "
                "A spreadsheet turns 1.10 into 1.1 unless the column is formatted as text.",
                self.table.location(clashes[0]),
            )
        return texts

    @cached_property
    def _indexes(self) -> list[dict[str, list[str]]]:
        """By id, code and label: first as typed, then with case and spacing forgiven."""
        indexes = []
        for spelling in (str, fold):
            for texts in ({name: name for name in self.classes}, self.codes, self.labels):
                index = defaultdict(list)
                for name, text in texts.items():
                    index[spelling(text)].append(name)
                indexes.append(dict(index))
        return indexes

    def with_code(self, code: str) -> list[str]:
        return self._indexes[1].get(code, [])

    def candidates(self, name: str) -> list[str]:
        if name in self.classes:
            return [name]
        spellings = [name] * 3 + [fold(name)] * 3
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
        found = self.candidates(name) or ([name] if name.startswith(OUTSIDE) else [])
        self.link_among(subject, relation, name, found, location)

    def link_among(
        self, subject: str, relation: Relation, name: str, found: list[str], location: Location
    ) -> None:
        """`found` are the classes that `name` may mean. Unless there is just one, it is a finding."""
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
            self.report_dangling(
                left_out, message + "is no id, code or label in this table. Correct it.", location
            )

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        """Only to be asked for when all links are stated."""
        parents: dict[str, list[str]] = {}
        for child, relation, targets in self.statements:
            if relation is Relation.SUBCLASS:
                parents.setdefault(child, []).extend(targets)
        return parents

    def _names_ancestors(self, column: int) -> bool:
        """Whether a sample of its cells name only their row's class or one above it, as a strand does."""
        rows = [row for row in zip(self.ids, self.table.columns[column], strict=True) if all(row)]
        is_prerequisite = hint_of(self.table.header[column]) is Hint.REQUIREMENTS
        return not is_prerequisite and all(
            any(cell in (up, self.codes.get(up), self.labels.get(up)) for up in self._ancestors(name))
            for name, cell in rows[:: 1 + len(rows) // 200]
        )

    def _ancestors(self, name: str) -> Iterator[str]:
        """The class itself, and those above it by way of first parents."""
        for _ in range(_DEEPEST):
            yield name
            if name not in self.parents:
                return
            name = self.parents[name][0]

    def source(self, kind: str, taxonomy: Taxonomy) -> Source:
        """Also accounts for the rows and columns that the format's reader did not use."""
        table = self.table
        retired, self.struck = framework_columns.read_statuses(table, self.ids, self.used)
        self.skipped.update(unread_columns(table, self.used))
        settled = self.used | self.harmless
        settled |= {at for at in range(len(table.header)) if at not in settled and self._names_ancestors(at)}
        rest = (column for column in range(len(table.header)) if column not in settled)
        self.findings += framework_columns.doubts(table, rest, bool(self.parents))
        statements = [Statement(*fact, location) for fact, location in self.statements.items()]
        stated = len(statements) + len(self.typed_statements)
        statements = [fact for fact in statements if fact.subject not in self.struck]
        typed = [
            fact
            for fact in self.typed_statements
            if fact.relation is Relation.BEFORE or fact.subject not in self.struck
        ]
        self.skipped["links of a rejected or deleted class"] = stated - len(statements) - len(typed)
        return Source(
            self.table.name,
            kind,
            taxonomies=[taxonomy],
            labels=[
                (name, text, language)
                for name, label in self.labels.items()
                for text, language in self.translations.get(name) or [(label, "")]
            ],
            synonyms=self.synonyms,
            codes=list(self.codes.items()),
            descriptions=self.descriptions,
            levels=self.levels,
            types=self.types,
            orders=self.orders,
            deprecated=retired | self.struck,
            statements=statements,
            typed_statements=typed,
            skipped=dict(+self.skipped),
            findings=self.findings,
            further_columns=list(further_columns.of_classes(table, _NAMING, settled)),
        )

    def taxonomy(self, title: str = "", identifier: str = "", local_ids: bool = True) -> Taxonomy:
        place = str(Location(self.table.name, within=self.table.sheet))
        title = title or place.replace("\\", "/").rpartition("/")[2]
        return Taxonomy(identifier or place, title, tuple(self.classes), local_ids)
