"""Asking what a file's columns mean, and reading the answers from the form."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from starlette.datastructures import FormData

from skillglue.catalog.loading import read_options
from skillglue.formats.roles import ROLES, without_options
from skillglue.formats.tables.samples import TableSample
from skillglue.model import ReadOptions
from skillglue.service.source_files import SourceFile, UnreadQuestion, sample_file

_KINDS = ("objects", "a framework", "mappings", "prerequisites", "a review")  # of table that is a source


class ColumnQuestion(NamedTuple):
    file: SourceFile
    reasons: Sequence[str]
    tables: Sequence[TableSample]
    doubted: Mapping[str, Sequence[str]]  # a heading -> the roles that it may have
    codes: Sequence[str]  # of the findings that can be accepted, or have been

    @property
    def other_headings(self) -> list[str]:
        headings = [
            *(heading for table in self.tables for heading in table.header),
            *self.file.options.columns,
        ]
        return [heading for heading in dict.fromkeys(headings) if heading and heading not in self.doubted]

    @property
    def roles(self) -> dict[str, list[str]]:
        """By the kind of table, each under the first that has it."""
        kind_of = {role: kind for kind in reversed(_KINDS) for role in ROLES[kind].split()}
        return {kind: [role for role in ROLES[kind].split() if kind_of[role] == kind] for kind in _KINDS}

    def field(self, heading: str | None = None) -> str:
        """The name of the field for a column's role, or else for the accepted codes."""
        return _prefix(self.file.key) + ("ignore" if heading is None else f"role/{quote(heading)}")


def ask_about(
    file: SourceFile, doubts: Sequence[UnreadQuestion], codes: Sequence[str] = ()
) -> ColumnQuestion:
    reasons = list(dict.fromkeys(without_options(doubt.finding.message) for doubt in doubts))
    doubted = {heading: roles for doubt in doubts for heading, roles in doubt.columns.items()}
    accepted = [*(doubt.finding.code for doubt in doubts if not doubt.columns), *codes, *file.options.ignore]
    tables = sample_file(file.name, file.data) if file.data else []
    return ColumnQuestion(file, reasons, tables, doubted, list(dict.fromkeys(accepted)))


def read_answers(form: FormData, key: str) -> ReadOptions:
    start = _prefix(key) + "role/"
    roles = {
        unquote(n.removeprefix(start)): str(role) for n, role in form.items() if n.startswith(start) and role
    }
    return read_options(roles, list(map(str, form.getlist(_prefix(key) + "ignore"))))


def _prefix(key: str) -> str:
    """Percent-encoded, since a browser alters quotes and line breaks in a field's name."""
    return f"{quote(key, safe='')}/"
