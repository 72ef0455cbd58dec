"""--format and --sarif: how `check` and `lint` report to a pull request."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

from click import Choice, get_current_context, option

from skillglue.cli.output import as_option, show
from skillglue.formats.saving import save
from skillglue.model import Error, InputError, Location, Severity
from skillglue.model.messages import spell

if TYPE_CHECKING:
    from skillglue.render.annotations import Annotation


@dataclass(frozen=True)
class Reporter:
    format: str
    sarif: str | None

    def show(
        self,
        payload: Callable[[], object],
        lines: Callable[[], Iterable[str]],
        annotations: "Callable[[], Iterable[Annotation]]",
        ok: bool,
    ) -> None:
        """Exits with 1 unless it is ok."""
        if self.sarif or self.format in ("github", "sarif"):
            self.annotate(annotations())
        show(payload, tuple if self.format in ("github", "sarif") else lines, ok)

    def annotate(self, annotations: "Iterable[Annotation]") -> None:
        from skillglue.render.annotations import github_lines, sarif_log

        found = [each._replace(message=spell(each.message, as_option)) for each in annotations]
        if self.sarif:
            save(self.sarif, json.dumps(sarif_log(found), indent=1).encode())
        if self.format == "sarif":
            show(dict, lambda: [json.dumps(sarif_log(found))])
        elif self.format == "github":
            show(dict, lambda: github_lines(found))


def reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command its parameter `reporter`. A refusal is annotated too, so that it shows at its line."""

    @option(
        "--format",
        type=Choice(["text", "json", "github", "sarif"], case_sensitive=False),
        default="text",
        help="What to print. “github” gives annotations in GitHub Actions.",
    )
    @option("--sarif", metavar="FILE", help="Also write a SARIF log, for code scanning.")
    @wraps(command)
    def with_reporter(*arguments: Any, format: str, sarif: str | None, **values: Any) -> None:
        meta = get_current_context().meta
        if meta["json"] and format in ("github", "sarif"):
            raise InputError(f"--json cannot go with --format {format}. Choose one.")
        if sarif and not sarif.lower().endswith((".sarif", ".sarif.json")):  # so it never replaces a source
            raise InputError("--sarif writes SARIF. End the name in .sarif.", Location(sarif))
        meta["json"] |= format == "json"
        reporter = Reporter(format, sarif)
        try:
            command(*arguments, reporter=reporter, **values)
        except Error as error:
            from skillglue.render.annotations import Annotation

            reporter.annotate([Annotation("no-answer", Severity.ERROR, error.message, error.location)])
            raise

    return with_reporter
