"""Annotations as a SARIF 2.1.0 log, which code scanning and editors read."""

import json
import os
from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skillglue.catalog.lint.codes import CODES
from skillglue.model import Severity
from skillglue.render.annotations import RULES, Annotation, LineFinder

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
# SARIF reads braces as placeholders, and square brackets as links.
_AS_TEXT = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})


def sarif_log(annotations: Sequence[Annotation]) -> dict[str, Any]:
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
    code, severity, message, location, identity = annotation
    file, line, within = lines.find(location) if location else ("", None, "")
    text = f"{within}: {message}" if within else message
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
