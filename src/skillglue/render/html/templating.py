"""The one Jinja environment behind the reports and the served pages."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from skillglue.model import Location
from skillglue.model.text import capitalised, counted, listing
from skillglue.render.phrases import minutes


@cache
def stylesheet() -> str:
    return files(__package__).joinpath("skillglue.css").read_text(encoding="utf-8")


@cache
def environment(*packages: str) -> Environment:
    """Templates of this package and of the named ones. All that they print is escaped."""
    loaders = [PackageLoader(name) for name in (*packages, __package__)]
    jinja = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(
        capitalised=capitalised,
        counted=counted,
        minutes=minutes,
        listing=listing,
        cited=_split_citation,
        number="{:,}".format,
        percent=_percent,
    )
    jinja.globals.update(stylesheet=stylesheet)
    return jinja


def fill(template: str, *packages: str, **values: object) -> str:
    page = environment(*packages).get_template(template).render(values)
    return page.encode(errors="replace").decode()  # a file's name may hold bytes that are not text


def _split_citation(line: str, locations: Iterable[Location]) -> tuple[str, str]:
    """A line of a proof, and apart from it the place that it ends by citing."""
    for place in map(str, locations):
        if line.endswith(f" ({place})"):
            return line.removesuffix(f" ({place})"), place
    return line, ""


def _percent(share: float) -> int:
    """Rounded down, so that nothing short of a threshold, or of certainty, reads as reaching it."""
    return int(round(share * 100, 9))
