"""The arguments and options that commands share."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

from click import FloatRange, IntRange, argument, get_current_context, option

from skillglue.catalog import Catalog, load
from skillglue.catalog.collector import collector_paused
from skillglue.cli.output import warn, working
from skillglue.model import InputError, Location, Severity
from skillglue.render import audit_text

_Command = Callable[..., None]

knows = option(
    "--knows",
    multiple=True,
    metavar="CLASSES",
    help="What the learner knows. Repeat it, or separate with “;”.",
)
order = option(
    "--order",
    multiple=True,
    metavar="IDS",
    help="Object ids separated by commas, or a file that lists them. Default: file order.",
)
html = option("--html", metavar="FILE", help="Also write a self-contained page.")
csv = option("--csv", metavar="FILE", help="Also write a table for a spreadsheet.")
time_limit = option(
    "--time-limit",
    type=FloatRange(0),
    default=10.0,
    metavar="SECONDS",
    help="How long to seek a shorter answer.",
)
_LOADING = (
    argument("paths", nargs=-1, metavar="SOURCE..."),
    option("--trust", is_flag=True, help="Keep doubtful statements."),
    option(
        "--roll-up", multiple=True, metavar="TAXONOMY", help="In it, a parent is the sum of its children."
    ),
    option("--reason", is_flag=True, help="Classify with HermiT first. Needs Java."),
    option("--precedes", is_flag=True, help="Take CASE's “precedes” for prerequisites."),
    option("--db", metavar="URL", help="A store: an SQLite file or a database URL."),
)


def max_states(default: int) -> Callable[[_Command], _Command]:
    return option(
        "--max-states", type=IntRange(1), default=default, metavar="N", help="The most sets to list."
    )


@dataclass(frozen=True)
class Sources:
    """What to load, and how."""

    paths: Sequence[str]
    trust: bool
    roll_up: Sequence[str]
    reason: bool
    precedes: bool
    db: str | None

    @property
    def given(self) -> bool:
        return bool(self.paths or self.db)

    @property
    def options(self) -> dict[str, Any]:
        return {
            "trust": self.trust,
            "roll_up": self.roll_up,
            "reason": self.reason,
            "precedes": self.precedes,
        }

    def load(self, *more: str, quiet: bool = False) -> Catalog:
        """The catalog. Unless quiet, its errors and warnings go to stderr."""
        paths = [*self.paths, *more]
        if not paths and not self.db:
            raise InputError("name at least one SOURCE, a file or a folder, or a store with --db.")
        get_current_context().with_resource(collector_paused())  # all that is made lasts until the exit
        with working("Loading"):
            if self.db:
                from skillglue.store import load_catalog

                catalog = load_catalog(self.db, *paths, **self.options)
            else:
                catalog = load(*paths, **self.options)
            found = [] if quiet else [f for f in catalog.findings if f.severity is not Severity.INFO]
        warn(audit_text.findings(found, most=3))
        return catalog


def sources(command: _Command) -> _Command:
    """Give a command the SOURCE arguments and the options for loading, as its first parameter."""

    @wraps(command)
    def with_sources(**values: Any) -> None:
        command(Sources(*(values.pop(field.name) for field in fields(Sources))), **values)

    decorated: _Command = with_sources
    for parameter in reversed(_LOADING):
        decorated = parameter(decorated)
    return decorated


def classes_in(catalog: Catalog, values: Sequence[str]) -> list[str]:
    return [name for value in values for name in catalog.resolve_list(value)]


def objects_in(catalog: Catalog, values: Sequence[str]) -> list[str] | None:
    """Each value is an id, a file that lists ids, or a list of ids."""
    if not values:
        return None
    ids: list[str] = []
    for value in values:
        if value in catalog.objects:
            ids.append(value)
        elif os.path.isfile(value):
            from skillglue.formats import id_list

            ids += [catalog.resolve_object(name, place) for name, place in id_list.read(value)]
        else:
            ids += [catalog.resolve_object(name) for name in re.split(r"[,;\n]", value) if name.strip()]
    if not ids:
        raise InputError("the list of objects is empty. Give their ids, separated by commas.")
    return ids


def require_objects(catalog: Catalog) -> None:
    """A check of nothing would pass, and so hide a misnamed or missing course."""
    if not catalog.objects:
        raise InputError(
            "no learning objects were loaded. Add a table with the columns id, requires and teaches; "
            "`skillglue info` says what each file was taken for."
        )


def refuse_overwriting(inputs: Sequence[str | None], *outputs: str | None) -> None:
    """An output may not be one of the inputs."""
    for output in outputs:
        if output and os.path.exists(output):
            for name in filter(None, inputs):
                if os.path.isfile(name) and os.path.samefile(output, name):
                    raise InputError("this is one of the inputs. Choose another name.", Location(output))


def files_of(catalog: Catalog) -> list[str]:
    return [source.name for source in catalog.sources if source.format]
