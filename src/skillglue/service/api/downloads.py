"""Users' files as responses."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Response

from skillglue.formats.objects import writing
from skillglue.model import LearningObject


def attachment(name: str, data: bytes, media_type: str = "application/octet-stream") -> Response:
    """A browser saves it, and never renders it."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(data, 200, headers, media_type)


def as_file(item: LearningObject, format: str) -> Response:
    extension, media_type, *_ = writing.FORMATS[format]
    stem = "-".join(re.findall(r"\w+", item.title or item.id))[:80] or "object"
    return attachment(stem + extension, writing.serialise(item, format), media_type)


def file_of(*media_types: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    return {"response_class": Response, "responses": {200: {"content": {kind: {} for kind in media_types}}}}


OBJECT_FILE = file_of(*(format.media_type for format in writing.FORMATS.values()))
