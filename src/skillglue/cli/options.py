"""The arguments and options that commands share."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial, wraps
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeAlias

from click import Context, FloatRange, IntRange, Parameter, argument, get_current_context, option

from skillglue.catalog import Catalog
from skillglue.catalog.loading import load_index, read_options
from skillglue.cli.output import LoadingOption, warn, warn_with_result, working
from skillglue.cli.settings import FILE_NAME, apply_settings, find_settings
from skillglue.formats.roles import require_headings
from skillglue.formats.saving import is_same_file
from skillglue.model import Finding, InputError, Location, ReadOptions
from skillglue.model.collector import collector_paused

if TYPE_CHECKING:
    from skillglue.store import Store
    from skillglue.suggest import SentenceModel

Embeddings: TypeAlias = "SentenceModel | None"
_Command = Callable[..., None]
_Decorator = Callable[[_Command], _Command]


def _require_extension(*extensions: str) -> Callable[[Context, Parameter, str | None], str | None]:
    """Other programs go by a file's extension: Excel will not open CSV that is called .xlsx."""

    def check_extension(_: Context, parameter: Parameter, path: str | None) -> str | None:
        if path and PurePath(path).suffix.lower() not in ("", *extensions):
            message = (
                f"{parameter.opts[0]} writes {extensions[0][1:].upper()}. End the name in {extensions[0]}."
            )
            raise InputError(message, Location(path))
        return path

    return check_extension


_csv_file = partial(option, metavar="FILE", callback=_require_extension(".csv", ".txt"))
_loading = partial(option, cls=LoadingOption)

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
    help="Object ids separated by commas, or a file that lists them. Default: by term, or file order.",
)
parallel = option("--parallel", is_flag=True, help="The objects of a term run side by side, not in turn.")
any_order = option("--any-order", is_flag=True, help="It is enough that some order of the objects works.")
html = option(
    "--html",
    metavar="FILE",
    callback=_require_extension(".html", ".htm"),
    help="Also write a self-contained page.",
)
csv = _csv_file("--csv", help="Also write a table for a spreadsheet.")
xlsx = option("--xlsx", metavar="FILE", callback=_require_extension(".xlsx"), help="Also write a workbook.")
limit = option("--limit", type=IntRange(0), default=20, metavar="N", help="How many to show.")
db = option("--db", metavar="URL", help="An SQLite file or a database URL. Default: the one in .skillglue/.")
time_limit = option(
    "--time-limit",
    type=FloatRange(0),
    default=10.0,
    metavar="SECONDS",
    help="How long to seek a shorter answer.",
)
_LOADING = (
    argument("paths", nargs=-1, metavar="[SOURCE]..."),
    _loading("--trust", is_flag=True, help="Keep doubtful statements, such as those on a cycle."),
    _loading(
        "--roll-up",
        multiple=True,
        metavar="TAXONOMY",
        help="In this taxonomy, knowing all the children gives the parent.",
    ),
    _loading("--reason", is_flag=True, help="Classify with HermiT first. Needs Java."),
    _loading("--precedes", is_flag=True, help="Take CASE's “precedes” for prerequisites."),
    _loading("--db", metavar="URL", help="A store: an SQLite file or a database URL."),
)


def _reading_parameters(make: Callable[..., _Decorator]) -> tuple[_Decorator, ...]:
    return (
        make(
            "--column",
            multiple=True,
            metavar="HEADING=ROLE",
            help="Say what a column holds, as in “Builds on=requires”. The role “other” means harmless.",
        ),
        make(
            "--ignore",
            multiple=True,
            metavar="CODE",
            help="Accept findings with this code: they are not shown, and stop no answer.",
        ),
    )


def order_output(help: str) -> Callable[[_Command], _Command]:
    return _csv_file("--output", "-o", help=help)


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
    read_options: ReadOptions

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

    def load(self, *more: str, quiet: bool = False, tables: Sequence[str | None] = ()) -> Catalog:
        """The catalog. Unless quiet, its errors and warnings go to stderr.

        `tables` are the other files that the command reads, whose columns --column may name too.
        """
        paths = [*self.paths, *more]
        if not paths and not self.db:
            raise InputError("name at least one SOURCE, a file or a folder, or a store with --db.")
        with working("Loading"), collector_paused():
            if self.db:
                from skillglue.store import load_catalog

                catalog = load_catalog(self.db, *paths, read_options=self.read_options, **self.options)
            else:
                catalog = Catalog(load_index(paths, self.read_options, **self.options))
            require_columns(self.read_options, [*tables, *_order_files()], catalog)
            found = [] if quiet else list(filter(_is_worth_a_warning, catalog.warnings))
        warn_with_result(found)
        return catalog


def _order_files() -> list[str]:
    given = get_current_context().params
    return [
        value
        for name in ("order", "path", "objects")
        for value in given.get(name) or ()
        if os.path.isfile(value)
    ]


def require_columns(given: ReadOptions, tables: Sequence[str | None], catalog: Catalog | None = None) -> None:
    """Each heading in --column must be in one of these files, or in one of the catalog's."""
    if not given.columns:
        return
    from skillglue.formats.document import open_document
    from skillglue.formats.tables.table import read_tables

    headings = [heading for source in (catalog.sources if catalog else ()) for heading in source.headings]
    for path in filter(None, tables):
        headings += (heading for table in read_tables(open_document(path)) for heading in table.header)
    require_headings(given.columns, headings)


def _is_worth_a_warning(finding: Finding) -> bool:
    """A folder of sources may also hold the files that the options name: an order, answers, a report."""
    if finding.code != "unknown-format":
        return True
    if os.path.basename(finding.location.file) == FILE_NAME:
        return False
    options = get_current_context().params
    values = [value for name, value in options.items() if name not in ("paths", "roll_up", "taxonomy")]
    named = [each for value in values for each in (value if isinstance(value, tuple) else (value,))]
    return not any(is_same_file(name, finding.location.file) for name in named if isinstance(name, str))


def reading(command: _Command, make: Callable[..., _Decorator] = option) -> _Command:
    """Give a command --column and --ignore, as its parameter `read_options`."""

    @wraps(command)
    def with_options(column: Sequence[str], ignore: Sequence[str], **values: Any) -> None:
        codes = [code for value in ignore for code in value.split(",")]
        given = get_current_context().meta["read_options"] = read_options(_roles(column), codes)
        command(read_options=given, **values)

    return _with_parameters(with_options, _reading_parameters(make))


def _roles(values: Sequence[str]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for value in values:
        heading, sign, role = map(str.strip, value.rpartition("="))
        if not sign or not role:
            raise InputError(
                f'--column “{value}” gives no role. Write it as in --column "Builds on=requires".'
            )
        if roles.setdefault(heading, role) != role:
            raise InputError(f"--column gives “{heading}” two roles. Keep one.")
    return roles


def sources(command: _Command) -> _Command:
    """Give a command the SOURCE arguments and the options for loading, as its first parameter."""

    @wraps(command)
    def with_sources(**values: Any) -> None:
        command(Sources(*(values.pop(field.name) for field in fields(Sources))), **values)

    with_options = reading(with_sources, _loading)

    @wraps(with_options)
    def with_settings(**values: Any) -> None:
        if file := find_settings(values):
            context = get_current_context()
            warn([f"Using {file}."])
            values = context.params = apply_settings(file, context.command.name or "", values)
        with_options(**values)

    return _with_parameters(with_settings, _LOADING)


def _with_parameters(command: _Command, parameters: Sequence[_Decorator]) -> _Command:
    for parameter in reversed(parameters):
        command = parameter(command)
    return command


def files_of(catalog: Catalog) -> list[str]:
    return [source.name for source in catalog.sources if source.format]


def embeddings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --embeddings and --embedding-model, as its parameter `embeddings`."""

    @wraps(command)
    def with_model(*arguments: Any, embeddings: bool, embedding_model: str | None, **values: Any) -> None:
        model = None
        if embeddings or embedding_model:
            from skillglue.suggest import RECOMMENDED_MODEL, SentenceModel

            with working("Opening the sentence model"):
                model = SentenceModel(embedding_model or RECOMMENDED_MODEL, notice=lambda text: warn([text]))
        command(*arguments, embeddings=model, **values)

    recommended = option(
        "--embeddings", is_flag=True, help="Also use a sentence model, which is downloaded once."
    )
    named = option(
        "--embedding-model", metavar="NAME_OR_FOLDER", help="Use this model, not the recommended one."
    )
    return recommended(named(with_model))


def open_store(db: str | None, *, create: bool = False) -> "Store":
    """The named store, or else the only one under the current folder."""
    from skillglue.store import Store, address

    found = [] if db else address.default_paths()
    if len(found) > 1:
        raise InputError(f"there are several stores here. Name one with --db: {', '.join(map(str, found))}.")
    return Store(db or (found[0] if found else address.default_path()), create=create)
