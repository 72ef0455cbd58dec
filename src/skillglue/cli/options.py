"""The arguments and options that commands share."""

import gc
import inspect
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from skillglue.catalog import Catalog, load
from skillglue.cli.output import warn, working
from skillglue.model import InputError, Location, Severity
from skillglue.render import audit_text

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Knows = Annotated[
    list[str] | None,
    Option(metavar="CLASSES", help="What the learner knows. Repeat it, or separate with “;”."),
]
Order = Annotated[
    list[str] | None,
    Option(
        metavar="IDS",
        help="Object ids separated by commas, or a file with one to a line. Default: file order.",
    ),
]
Html = Annotated[Path | None, Option(metavar="FILE", help="Also write a self-contained page.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Also write a table for a spreadsheet.")]
TimeLimit = Annotated[float, Option(min=0, metavar="SECONDS", help="How long to look for a shorter answer.")]
MaxStates = Annotated[int, Option(min=1, metavar="N", help="The most sets to enumerate.")]


def _loading(text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Loading")


@dataclass(frozen=True)
class Sources:
    """What to load and how. A command whose first parameter has this type gets these options."""

    paths: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Taxonomies, mappings and learning objects: files or folders."),
    ] = None
    trust: Annotated[bool, _loading("Keep doubtful statements.", "--trust")] = False
    roll_up: Annotated[
        list[str] | None,
        _loading("A taxonomy in which a parent is the sum of its children.", metavar="TAXONOMY"),
    ] = None
    reason: Annotated[bool, _loading("Classify with HermiT first. Needs Java.", "--reason")] = False
    precedes: Annotated[bool, _loading("Take CASE's “precedes” for prerequisites.", "--precedes")] = False
    db: Annotated[str | None, _loading("A store: an SQLite file or a database URL.", metavar="URL")] = None

    @property
    def given(self) -> bool:
        return bool(self.paths or self.db)

    @property
    def options(self) -> dict[str, Any]:
        return {
            "trust": self.trust,
            "roll_up": self.roll_up or (),
            "reason": self.reason,
            "precedes": self.precedes,
        }

    def load(self, *more: str, quiet: bool = False) -> Catalog:
        """The catalog. Unless quiet, its errors and warnings go to stderr."""
        paths = [*(self.paths or ()), *more]
        if not paths and not self.db:
            raise InputError("name at least one SOURCE, a file or a folder, or a store with --db.")
        with working("Loading"):
            if self.db:
                from skillglue.store import load_catalog

                catalog = load_catalog(self.db, *paths, **self.options)
            else:
                catalog = load(*paths, **self.options)
            gc.freeze()  # the catalog lasts as long as the process, so the collector need never scan it
            found = [] if quiet else [f for f in catalog.findings if f.severity is not Severity.INFO]
        warn(audit_text.findings(found, most=3))
        return catalog


def with_sources(command: Callable[..., None]) -> Callable[..., None]:
    """Spell out a `sources: Sources` parameter as the arguments and options that it stands for."""
    own = dict(inspect.signature(command).parameters)
    if own.pop("sources", None) is None:
        return command
    shared = inspect.signature(Sources).parameters

    @wraps(command)
    def spelled_out(**values: Any) -> None:
        command(sources=Sources(**{name: values.pop(name) for name in shared}), **values)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own.values(), *shared.values())]
    spelled_out.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spelled_out.__annotations__ = {p.name: p.annotation for p in parameters}
    return spelled_out


def classes_in(catalog: Catalog, values: Iterable[str] | None) -> list[str]:
    return [name for value in values or () for name in catalog.resolve_list(value)]


def objects_in(catalog: Catalog, values: Iterable[str] | None) -> list[str] | None:
    """Each value is an id, a file that lists ids, or a list of ids."""
    if values is None:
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


def refuse_overwriting(inputs: Sequence[object], *outputs: Path | None) -> None:
    """An output may not be one of the inputs."""
    for output in outputs:
        if output and output.exists():
            for name in map(str, inputs):
                if os.path.isfile(name) and output.samefile(name):
                    raise InputError("this is one of the inputs. Choose another name.", Location(str(output)))


def files_of(catalog: Catalog) -> list[str]:
    return [source.name for source in catalog.sources if source.format]
