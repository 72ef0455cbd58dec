"""CSV and TSV: bytes to rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from skillglue.formats.document import Document
from skillglue.formats.headings import count_known
from skillglue.formats.tables.error_cells import ERRORS
from skillglue.model import Finding, InputError, LimitError, Location, Severity, UnknownFormatError

HEADER_ROWS = 50  # how far down a header is looked for, not counting comments
MAX_CELL = 1 << 24  # characters
MAX_ROW = MAX_CELL + (1 << 20)  # room for one such cell
MAX_COLUMNS = 100_000
MAX_LEADING_LINES = 100_000
MAX_EMPTY_ROWS = 1_100_000  # besides one for each filled row; a spreadsheet may save all of its 1,048,576
_SNIFFED = 100_000  # characters of a line

# What spreadsheets save text in. Given every encoding that exists, a guess on short text goes astray.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"),
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"),
)
_DELIMITERS = "\t;,|"  # a header that holds several is split at the first of these
_ANY_DELIMITER = re.compile(f"[{_DELIMITERS}]")
_ASIDE = re.compile(r"\([^()]*\)")
_QUOTED = re.compile(rf'(?<![^{_DELIMITERS}\n]) *"((?:[^"]|"")*+)(?:"|\Z)')
_COMMENT = re.compile(r'"?#(?!"?[,;\t]+[^,;\t\s])')  # but "#" alone may head a column of numbers
_ONE_COLUMN = "\x1f"


class Delimited(NamedTuple):
    rows: Iterator[list[str]]  # empty ones too; a leading comment is a row of one cell
    delimiter: str
    findings: tuple[Finding, ...]


def read_lines(data: bytes, location: Location) -> Iterator[str]:
    return _lines(data, _encoding(data, location), location)


def _encoding(data: bytes, location: Location) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UnknownFormatError("it is neither text nor a workbook. Save it as CSV or xlsx.", location)
    return encoding


def _lines(data: bytes, encoding: str, location: Location) -> Iterator[str]:
    """A line past the limit comes in pieces, the first of which is long enough to be refused."""
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    try:
        yield from iter(partial(stream.readline, MAX_ROW + 1), "")
    except UnicodeError as error:
        message = "its text is damaged, or mixes encodings. Save it again as CSV UTF-8."
        raise InputError(message, location) from error


def _encoding_findings(encoding: str, location: Location) -> tuple[Finding, ...]:
    if encoding.lower().startswith(("ascii", "utf-")):
        return ()
    message = f"it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as CSV UTF-8."
    return (Finding("guessed-encoding", Severity.WARNING, message, location),)


def is_comment(line: str) -> bool:
    """Whether a line above the header is a remark, as SSSOM's metadata is. "# id,title" is a header."""
    if not _COMMENT.match(line):
        return False
    cells = _ANY_DELIMITER.split(line, HEADER_ROWS)
    return cells[0].strip() not in ERRORS and (":" in line or count_known(cells) < 2)


def read_rows(document: Document) -> Delimited:
    encoding = _encoding(document.data, document.location)
    lines = _lines(document.data, encoding, document.location)
    comments: list[list[str]] = []
    head: list[str] = []
    for line in lines:
        if len(comments) == MAX_LEADING_LINES:
            message = f"it opens with more than the limit of {MAX_LEADING_LINES:,} comments and empty lines."
            raise LimitError(f"{message} Remove them.", document.location)
        if not comments and re.fullmatch(r'"?sep=.+\n', line, re.IGNORECASE):
            comments.append([])  # Excel's hint. It says no more than the header does.
        elif is_comment(line) or not line.strip():
            comments.append([_remark(line)])
        else:
            head = [line, *islice(lines, HEADER_ROWS)]
            break
    starts = [line[:_SNIFFED] for line in head]
    delimiter = _delimiter(starts)
    # Prose in a folder must not stop the rest from loading, whatever its quotes are like.
    is_prose = document.suffix in (".txt", "") and all(
        count_known(line.split(delimiter)) < 2 for line in starts
    )
    refusal = UnknownFormatError if is_prose else InputError
    body: Iterator[str] = chain(head, lines)
    if b'\\"' in document.data:
        body = _with_php_quotes_doubled(list(islice(body, MAX_EMPTY_ROWS)), body, delimiter)
    records = _records(body, delimiter, document.name, len(comments), refusal)
    return Delimited(chain(comments, records), delimiter, _encoding_findings(encoding, document.location))


def _with_php_quotes_doubled(start: list[str], rest: Iterator[str], delimiter: str) -> Iterator[str]:
    """PHP, and so Moodle, does not double a quote that follows a backslash. That shows as broken rows."""

    def doubled(line: str) -> str:
        return line.replace('\\"', '\\""')

    def is_regular(lines: Iterable[str]) -> bool:
        try:
            return len({len(row) for row in csv.reader(lines, delimiter=delimiter, strict=True) if row}) == 1
        except csv.Error:
            return False

    lines = chain(start, rest)
    return map(doubled, lines) if not is_regular(start) and is_regular(map(doubled, start)) else lines


def _remark(line: str) -> str:
    """Without the quotes and the empty cells that a spreadsheet gives it."""
    if quoted := re.match(r'"((?:[^"]|"")*+)"', line):
        return quoted[1].replace('""', '"')
    return line.partition("\t\t")[0].rstrip(_DELIMITERS + " \n")


def _delimiter(head: list[str]) -> str:
    """Only the header is sniffed, since the cells of a comma-separated file are full of semicolons."""
    unquoted = _QUOTED.sub(lambda cell: re.sub(f"[{_DELIMITERS}\n]", " ", cell[1]), "".join(head))
    bare = [_ASIDE.sub("", line) for line in unquoted.split("\n")]

    def likeness(line: str) -> tuple[int, bool, int]:
        cells = _ANY_DELIMITER.split(line)
        known = count_known(cells)
        unmixed = len(set(_ANY_DELIMITER.findall(line))) == 1
        return (known, True, 0) if known > 1 else (0, unmixed, len(cells))

    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    header = max(bare, key=likeness, default="")[:10_000]
    try:
        return sniffer.sniff(re.sub("[\"']", "", header), _DELIMITERS).delimiter
    except csv.Error:
        return _ONE_COLUMN


def _records(
    lines: Iterator[str], delimiter: str, name: str, row: int, refusal: type[InputError]
) -> Iterator[list[str]]:
    record: list[str] = []  # the lines of the row being read

    size = empty = 0

    def remembered() -> Iterator[str]:
        nonlocal size
        for line in chain(lines, "\n"):  # one more line, so that a quote left open in the last one shows
            size = size + len(line) if record else len(line)
            record.append(line)
            if size > MAX_ROW or len(record) > MAX_EMPTY_ROWS:
                raise csv.Error
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    try:
        for cells in csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True):
            if len(record) > 1:  # a stray quote is harmless within a line, but here it may swallow rows
                next(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            record.clear()
            row += 1
            if len(cells) > MAX_COLUMNS:
                message = f"a row has more than the limit of {MAX_COLUMNS:,} cells. Split the table."
                raise LimitError(message, Location(name, row))
            if not (cells and cells[0].strip()) and not "".join(cells).strip():
                empty += 1
                if empty > MAX_EMPTY_ROWS + (row - empty):
                    message = f"it has more than the limit of {MAX_EMPTY_ROWS:,} empty rows. Remove them."
                    raise LimitError(message, Location(name))
            yield [] if len(cells) == 1 and cells[0].startswith("```") else cells  # pasted from Markdown
    except csv.Error as error:
        message = (
            'a cell opens a quote (") and does not close it properly, so it would swallow the rows below. '
            'Close the quote, and write a quote inside a quoted cell twice ("").'
            if len(record) > 1
            else f"a cell or a row holds more than the limit of {MAX_CELL:,} characters. Shorten it."
        )
        raise refusal(message, Location(name, row + 1)) from error
