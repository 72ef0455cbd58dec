"""CSV and TSV: bytes to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from skillglue.formats.document import Document
from skillglue.formats.tables.headings import count_known
from skillglue.model import InputError, Location, UnknownFormatError

HEADER_ROWS = 50  # how far down a header is looked for, not counting comments
MAX_CELL = 1 << 24  # characters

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


def read_lines(data: bytes, location: Location) -> Iterator[str]:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UnknownFormatError("it is neither text nor a workbook. Save it as CSV or xlsx.", location)
    try:
        yield from io.TextIOWrapper(io.BytesIO(data), encoding)
    except UnicodeError as error:
        message = "its text is damaged, or mixes encodings. Save it again as CSV UTF-8."
        raise InputError(message, location) from error


def is_comment(line: str) -> bool:
    """Whether a line above the header is a remark, as SSSOM's metadata is. "# id,title" is a header."""
    return bool(_COMMENT.match(line)) and (":" in line or count_known(_ANY_DELIMITER.split(line)) < 2)


def read_rows(document: Document) -> tuple[str, Iterator[list[str]]]:
    """The delimiter and every row, empty ones too. A leading comment is a row of one cell."""
    lines = read_lines(document.data, document.location)
    comments: list[list[str]] = []
    head: list[str] = []
    for line in lines:
        if not comments and re.fullmatch(r'"?sep=.+\n', line, re.IGNORECASE):
            comments.append([])  # Excel's hint. It says no more than the header does.
        elif is_comment(line) or not line.strip():
            comments.append([_remark(line)])
        else:
            head = [line, *islice(lines, HEADER_ROWS)]
            break
    delimiter = _delimiter(head)
    # Prose in a folder must not stop the rest from loading, whatever its quotes are like.
    is_prose = document.suffix in (".txt", "") and all(
        count_known(line.split(delimiter)) < 2 for line in head
    )
    refusal = UnknownFormatError if is_prose else InputError
    return delimiter, chain(
        comments, _records(chain(head, lines), delimiter, document.name, len(comments), refusal)
    )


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

    def remembered() -> Iterator[str]:
        for line in chain(lines, "\n"):  # one more line, so that a quote left open in the last one shows
            record.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    try:
        for cells in csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True):
            if len(record) > 1:  # a stray quote is harmless within a line, but here it may swallow rows
                next(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
            record.clear()
            row += 1
            yield [] if len(cells) == 1 and cells[0].startswith("```") else cells  # pasted from Markdown
    except csv.Error as error:
        message = (
            'a cell opens a quote (") and does not close it properly, so it would swallow the rows below. '
            'Close the quote, and write a quote inside a quoted cell twice ("").'
            if len(record) > 1
            else f"a cell holds more than the limit of {MAX_CELL:,} characters. Shorten it."
        )
        raise refusal(message, Location(name, row + 1)) from error
