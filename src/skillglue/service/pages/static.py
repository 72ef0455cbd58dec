"""The stylesheets, the icon, the scripts and the example files. Only these names are served."""

from importlib.resources import files
from importlib.resources.abc import Traversable

from fastapi import APIRouter, Response

from skillglue.service.http.problems import Refusal

router = APIRouter()


def _files_in(folder: str) -> list[Traversable]:
    return sorted((files(__package__) / folder).iterdir(), key=lambda file: file.name)


SCRIPTS = [script.name for script in _files_in("scripts")]  # every page loads them all
_REPORTS = files("skillglue.render.html")
_FILES = {
    "skillglue.css": ("text/css", [_REPORTS / "skillglue.css"]),
    "pages.css": ("text/css", _files_in("styles")),
    "mark.svg": ("image/svg+xml", [_REPORTS / "templates" / "mark.svg"]),
    **{script.name: ("text/javascript", [script]) for script in _files_in("scripts")},
    **{example.name: ("text/csv", [example]) for example in _files_in("examples")},
}


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _FILES:
        raise Refusal(404, "not-found", "There is no such file.")
    media_type, parts = _FILES[name]
    return Response(b"\n".join(part.read_bytes() for part in parts), media_type=media_type)
