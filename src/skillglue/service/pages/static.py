"""The stylesheet, the icon and the scripts. Only these names are served."""

from importlib.resources import files

from fastapi import Response

from skillglue.service.http.problems import Refusal
from skillglue.service.pages.responses import page_router

router = page_router()

_REPORTS = files("skillglue.render.html")
_FILES = {
    "skillglue.css": ("text/css", _REPORTS / "skillglue.css"),
    "mark.svg": ("image/svg+xml", _REPORTS / "templates" / "mark.svg"),
    **{script.name: ("text/javascript", script) for script in (files(__package__) / "scripts").iterdir()},
}


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _FILES:
        raise Refusal(404, "not-found", "There is no such file.")
    media_type, file = _FILES[name]
    return Response(file.read_bytes(), media_type=media_type)
