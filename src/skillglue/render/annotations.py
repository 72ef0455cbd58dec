"""Gaps and findings as remarks on the lines of a repository's files, for GitHub and for SARIF."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Comparison, KnownGap
from skillglue.catalog.lint.codes import CODES
from skillglue.formats.document import open_document
from skillglue.model import Error, Finding, Location, Severity
from skillglue.render.phrases import Phrases
from skillglue.render.text.check import gap_lines, say_gone

# The codes that are not those of findings.
RULES = {
    "gap": "What comes before an object does not cover one of its requirements.",
    "gap-gone": "A gap in the baseline is no longer there.",
    "no-answer": "The input cannot be used as it is, so nothing was checked.",
}
_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
# SARIF reads braces as placeholders, and square brackets as links.
_AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})
_DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")


class Annotation(NamedTuple):
    code: str
    severity: Severity
    message: str
    location: Location | None
    identity: KnownGap | None = None  # what stays the same when its line moves


class FileLine(NamedTuple):
    file: str  # from the repository's root, with forward slashes
    line: int | None
    within: str  # the place where no line can tell it, such as a sheet and its row


def of_findings(findings: Iterable[Finding]) -> list[Annotation]:
    """A repository is full of other files, and GitHub shows only the first few annotations."""
    telling = (f for f in findings if f.code != "unknown-format" or f.bears_on)
    return [Annotation(f.code, f.severity, f.message, f.location) for f in telling]


def of_gaps(
    catalog: Catalog, comparison: Comparison, path: str, baseline: str | None
) -> Iterator[Annotation]:
    """Known gaps get none, since GitHub shows only the first few."""
    say, where = Phrases(catalog), f"In {path}, " if path else ""
    for gap in comparison.new:
        needs = f"{where}{say.item(gap.object)} needs {say.requirement(gap.requirement)}."
        message = "\n".join((needs, *gap_lines(say, gap)))
        yield Annotation("gap", Severity.ERROR, message, gap.location, KnownGap.of(gap, path))
    for gone in comparison.gone:
        message = f"{where}{say_gone(say, gone)} Add --update-baseline to drop it."
        yield Annotation("gap-gone", Severity.INFO, message, Location(baseline or ""), gone)


class LineFinder:
    """GitHub counts paths from the checkout's root, wherever the command runs."""

    def __init__(self) -> None:
        self._root = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
        self._row_starts = cache(_row_starts)

    def place(self, annotation: Annotation) -> tuple[str, int | None, str]:
        """Its file and line, and its message, led by whatever of its place those cannot tell."""
        file, line, within = self._find(annotation.location) if annotation.location else ("", None, "")
        return file, line, f"{within}: {annotation.message}" if within else annotation.message

    def _find(self, location: Location) -> FileLine:
        path = Path(location.file).resolve()
        file = (path.relative_to(self._root) if path.is_relative_to(self._root) else path).as_posix()
        if location.row and not location.within and path.suffix.lower() in _DELIMITED:
            starts = self._row_starts(location.file)
            if location.row <= len(starts):
                return FileLine(file, starts[location.row - 1], "")
        if location.row or path.suffix.lower() in (".zip", ".imscc", ".gz"):
            return FileLine(file, None, str(location._replace(file="")))
        return FileLine(file, location.line, "")


def _row_starts(file: str) -> Sequence[int]:
    """The line on which each row starts: a quoted cell may hold line breaks."""
    from skillglue.formats.tables.delimited import read_rows

    try:
        rows = read_rows(open_document(file)).rows if os.path.isfile(file) else ()
        return list(accumulate((1 + sum(cell.count("\n") for cell in row) for row in rows), initial=1))
    except Error:  # the annotation may be about just that
        return ()


def github_lines(annotations: Iterable[Annotation]) -> Iterator[str]:
    """GitHub Actions' workflow commands."""
    lines = LineFinder()
    for annotation in annotations:
        file, line, text = lines.place(annotation)
        properties = {"file": file, "line": str(line or ""), "title": f"skillglue {annotation.code}"}
        stated = ",".join(f"{key}={text.translate(_IN_PROPERTY)}" for key, text in properties.items() if text)
        yield f"::{_COMMANDS[annotation.severity]} {stated}::{text.translate(_IN_MESSAGE)}"


def sarif_log(annotations: Sequence[Annotation]) -> dict[str, Any]:
    """A SARIF 2.1.0 log, which code scanning and editors read."""
    meanings, lines = CODES | RULES, LineFinder()
    codes = sorted({annotation.code for annotation in annotations})
    rules = [{"id": code, "shortDescription": {"text": meanings.get(code, code)}} for code in codes]
    run = {
        "tool": {"driver": {"name": "skillglue", "version": version("skillglue"), "rules": rules}},
        "invocations": [{"executionSuccessful": "no-answer" not in codes}],
        "results": [_result(annotation, lines) for annotation in annotations],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(annotation: Annotation, lines: LineFinder) -> dict[str, Any]:
    code, severity, _, _, identity = annotation
    file, line, text = lines.place(annotation)
    result: dict[str, Any] = {
        "ruleId": code,
        "level": _LEVELS[severity],
        "message": {"text": text.translate(_AS_TEXT)},
    }
    if file:
        uri = Path(file).as_uri() if os.path.isabs(file) else quote(os.fsencode(file))
        place = {"artifactLocation": {"uri": uri}, "region": {"startLine": line or 1}}
        result["locations"] = [{"physicalLocation": place}]
    if identity:
        result["partialFingerprints"] = {"gap/v1": sha256(json.dumps(identity).encode()).hexdigest()}
    return result
