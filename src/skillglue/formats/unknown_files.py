"""Files in a folder that no format reads, and whether one of them may hide part of a course."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from skillglue.formats import headings
from skillglue.formats.archive import open_archive, unpack
from skillglue.formats.content import OFFICE_SUFFIXES
from skillglue.formats.document import ZIP_MAGIC, Document, open_document
from skillglue.formats.markup import parse_xml
from skillglue.model import Aspect, Finding, InputError, LimitError, Location, Severity, Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_SPREADSHEET = re.compile(r"\.(numbers|xlsb|fods|gsheet)$", re.IGNORECASE)
_DATA = re.compile(r"\.(jsonl?|ndjson|ya?ml|xml|toml)$", re.IGNORECASE)
_PAGE = re.compile(r"(?<!readme)\.(md|markdown|html?|rst|adoc|txt|ipynb)$", re.IGNORECASE)
_ARCHIVES = (".zip", *OFFICE_SUFFIXES)
_TEXT_OF_A_DOCUMENT = re.compile(r"word/document\.xml|content\.xml|ppt/slides/slide\d+\.xml")
_OBJECT_KEY = re.compile(
    rb"""(?im)(?:["<]|^[ -]*| (?=\w+="))(?:teaches|prerequisites?|competencyRequired|builds[_-]?on|"""
    rb"""learning[_-]?(?:outcomes|objectives)|outcomes(?="?\s*[:=]\s*\[))(?:"?\s*[:=]|>)|<requires>"""
)
_FRONT_MATTER = rb"\A---\r?\n(?:(?!---).*\n){0,100}?(?:requires|prerequisites|teaches):"
_LESSONS_IN_A_PAGE = re.compile(rb'(?im)%s|"(?:prerequisites|teaches)": *\[' % _FRONT_MATTER)
_HEAD = 1 << 16  # bytes of a zipped CSV file, among which its header is looked for
_REQUIRES, _TEACHES = frozenset(headings.REQUIRES), frozenset(headings.TEACHES)


def unread_source(path: str, cause: str) -> Source:
    bears_on = (Aspect.REQUIREMENTS, Aspect.TEACHING) if _may_describe_objects(path) else ()
    message = f"not read: {cause}" + (" Yet it seems to describe lessons." if bears_on else "")
    finding = Finding("unknown-format", Severity.WARNING, message, Location(path), bears_on)
    return Source(path, "", findings=[finding])


def _may_describe_objects(path: str) -> bool:
    """A spreadsheet that cannot be opened, or a file with a key or a table's heading such as "teaches"."""
    if _PAGE.search(path):
        page = open_document(path)
        return bool(_LESSONS_IN_A_PAGE.search(page.data)) or any(map(_heads_a_course, _page_rows(page)))
    if _DATA.search(path):
        data = open_document(path).data
        return bool(_OBJECT_KEY.search(data)) and b'"findings": [' not in data  # a result of skillglue's
    if path.lower().endswith(_ARCHIVES) and (archive := open_document(path)).data.startswith(ZIP_MAGIC):
        try:
            return any(map(_heads_a_course, _archive_rows(archive)))
        except (InputError, LimitError):
            return True  # it has a table or a text that cannot be looked into
    return bool(_SPREADSHEET.search(path))


def _heads_a_course(row: Iterable[str]) -> bool:
    names = set(map(headings.strip_number, row))
    return bool(names & _REQUIRES and names & _TEACHES)


def _page_rows(page: Document) -> Iterator[list[str]]:
    """The rows of its tables, in Markdown or HTML."""
    yield from (line.split("|") for line in page.data.decode(errors="ignore").splitlines() if "|" in line)
    if re.search(rb"(?i)<table", page.data):
        from lxml import etree

        if (root := etree.HTML(page.data)) is not None:
            yield from _rows_in(root)


def _rows_in(root: "_Element") -> Iterator[list[str]]:
    """Of HTML, Office Open XML or OpenDocument."""
    for row in root.iter("{*}tr", "{*}table-row"):
        yield ["".join(map(str, cell.itertext())) for cell in row]


def _archive_rows(document: Document) -> Iterator[Iterable[str]]:
    """The rows that may head a table: in a word processor's file, or in the tables that a zip holds."""
    from skillglue.formats.tables.table import read_tables

    archive, size = open_archive(document), 0
    for member in archive.infolist():
        suffix = PurePosixPath(member.filename.lower()).suffix
        is_text = _TEXT_OF_A_DOCUMENT.fullmatch(member.filename)
        is_table = suffix in (".csv", ".tsv", ".xlsx", ".xls", ".ods") and "__MACOSX" not in member.filename
        if not (is_text or is_table):
            continue
        is_delimited = suffix in (".csv", ".tsv")
        most = min(member.file_size, _HEAD) if is_delimited else member.file_size
        document.refuse_unpacked_size(size := size + most)
        inner = Document(member.filename, unpack(archive, member, document.location, most))
        if is_text:
            yield from _rows_in(parse_xml(inner))
        elif is_delimited:
            yield from (re.split("[,;\t|]", line) for line in inner.data.decode(errors="ignore").splitlines())
        else:
            yield from (table.header for table in read_tables(inner))
