"""Annotations as GitHub Actions' workflow commands."""

from collections.abc import Iterable, Iterator

from skillglue.model import Severity
from skillglue.render.annotations import Annotation, LineFinder

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def github_lines(annotations: Iterable[Annotation]) -> Iterator[str]:
    lines = LineFinder()
    for code, severity, message, location, _ in annotations:
        file, line, within = lines.find(location) if location else ("", None, "")
        properties = {"file": file, "line": str(line or ""), "title": f"skillglue {code}"}
        stated = ",".join(f"{key}={text.translate(_IN_PROPERTY)}" for key, text in properties.items() if text)
        text = f"{within}: {message}" if within else message
        yield f"::{_COMMANDS[severity]} {stated}::{text.translate(_IN_MESSAGE)}"
