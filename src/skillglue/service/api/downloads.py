"""Users' files as responses."""

from urllib.parse import quote

from fastapi import Response


def attachment(name: str, data: bytes, media_type: str = "application/octet-stream") -> Response:
    """A browser saves it, and never renders it."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(data, 200, headers, media_type)
