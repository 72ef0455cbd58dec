"""The `check` command."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from click import FloatRange, option

from skillglue.catalog import Catalog
from skillglue.catalog.baseline import Baseline, Comparison
from skillglue.catalog.check import Report
from skillglue.cli import options
from skillglue.cli.names import classes_in, course_in
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, warn, working
from skillglue.cli.reporting import Reporter, reporting
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.model import InputError, Location
from skillglue.model.text import counted
from skillglue.render.annotations import Annotation, of_findings, of_gaps
from skillglue.render.text.check import check_lines
from skillglue.render.text.plan import fix_lines

if TYPE_CHECKING:
    from skillglue.catalog.planning.fix import Fix


class CheckedPath(NamedTuple):
    """One order through a course, checked alone."""

    file: str  # empty without --path
    report: Report
    mended: "Fix | None"
    comparison: Comparison | None  # None without a baseline

    @property
    def ok(self) -> bool:
        return self.comparison.ok if self.comparison else self.report.ok


@command()
@options.sources
@options.order
@option("--path", multiple=True, metavar="FILE", help="An order to check alone. Repeat it for others.")
@options.parallel
@options.any_order
@options.knows
@option("--pairwise", is_flag=True, help="Test each object against only the one before it.")
@option("--proofs/--no-proofs", default=None, help="Prove each covered requirement. Default: only in JSON.")
@option("--fix", is_flag=True, help="Also print a mended sequence. The input is not changed.")
@options.order_output("With --fix: write the new order as CSV, for --order.")
@option(
    "--max-credits",
    type=FloatRange(0, min_open=True),
    metavar="N",
    help="With --fix: the most in a term. Default: the heaviest term's.",
)
@options.time_limit
@option("--baseline", metavar="FILE", help="The known gaps, which do not fail the check.")
@option("--update-baseline", is_flag=True, help="Write the present gaps to the baseline.")
@options.html
@reporting
def check(
    sources: Sources,
    order: Sequence[str],
    path: Sequence[str],
    parallel: bool,
    any_order: bool,
    knows: Sequence[str],
    pairwise: bool,
    proofs: bool | None,
    fix: bool,
    output: str | None,
    max_credits: float | None,
    time_limit: float,
    baseline: str | None,
    update_baseline: bool,
    html: str | None,
    reporter: Reporter,
) -> None:
    """Say whether each object's requirements are covered by what comes before it."""
    if fix and pairwise:
        raise InputError("--fix mends a sequence for the whole check, so it cannot go with --pairwise.")
    if max_credits and not fix:
        raise InputError("--max-credits limits the terms of a mended plan. Add --fix.")
    if output and not fix:
        raise InputError(
            "--output is for the mended order. Add --fix, or use --html or --json for the report."
        )
    if path and order:
        raise InputError("--path and --order both state the order. Keep one.")
    if output and len(path) > 1:
        raise InputError("--output holds one mended order. Give one --path.")
    if update_baseline and not baseline:
        raise InputError("--update-baseline needs the file's name. Add --baseline FILE.")
    if missing := next((file for file in path if not os.path.isfile(file)), None):
        raise InputError("there is no such file. Check the name.", Location(missing))
    catalog = sources.load()
    refuse_overwriting([*files_of(catalog), *order, *path], output, html, baseline)
    orders: dict[str, Sequence[str]] = {file: [file] for file in path} or {"": order}
    courses = {file: course_in(catalog, ids, parallel, any_order) for file, ids in orders.items()}
    known = classes_in(catalog, knows)
    with working("Checking"):
        reports = {file: catalog.check(course, known, pairwise=pairwise) for file, course in courses.items()}
        mended = {
            file: catalog.fix(course, known, time_limit, max_credits=max_credits)
            for file, course in courses.items()
            if fix
        }
    compared = _compare_with_baseline(reports, baseline, update_baseline) if baseline else {}
    checked = [CheckedPath(file, reports[file], mended.get(file), compared.get(file)) for file in reports]
    if html:
        from skillglue.render import html as pages

        save(html, pages.check_page(catalog, reports if path else reports[""], compared, mended).encode())
    if output:
        from skillglue.formats.tables.objects import id_list

        id_list.write(next(iter(mended.values())).course, output, lambda id: catalog.record_of(id).title)

    def annotations() -> Iterator[Annotation]:
        yield from of_findings(catalog.warnings)
        for file, report in reports.items():
            yield from of_gaps(catalog, compared.get(file) or Baseline().compare(report), file, baseline)

    reporter.show(
        lambda: _paths_json(catalog, checked, proofs is not False),
        lambda: _paths_lines(catalog, checked, bool(proofs)),
        annotations,
        all(each.ok for each in checked),
    )


def _compare_with_baseline(reports: Mapping[str, Report], file: str, update: bool) -> dict[str, Comparison]:
    """The baseline names each path from its own folder, so it holds wherever the command runs."""
    if not update and not os.path.exists(file):
        raise InputError("there is no such baseline. To write it, add --update-baseline.", Location(file))
    baseline = Baseline.read(file) if os.path.exists(file) else Baseline()
    folder = Path(file).resolve().parent
    names = {
        path: path and Path(os.path.relpath(Path(path).resolve(), folder)).as_posix() for path in reports
    }
    if update:
        baseline = baseline.without(gap.path for gap in baseline.gaps if not (folder / gap.path).exists())
        for path, report in reports.items():
            baseline = baseline.updated(report, names[path])
        baseline.write(file)
        warn([f"Wrote {counted(len(baseline.gaps), 'known gap')} to {file}."])
    return {path: baseline.compare(report, names[path]) for path, report in reports.items()}


def _paths_lines(catalog: Catalog, checked: Sequence[CheckedPath], proofs: bool) -> Iterator[str]:
    for path in checked:
        yield from [f"PATH {path.file}"] if path.file else []
        yield from check_lines(catalog, path.report, proofs, path.comparison)
        yield from ["", *fix_lines(catalog, path.mended)] if path.mended else []
        yield from [""] if path.file else []
    if checked[0].file:
        failed = [path.file for path in checked if not path.ok]
        passed = f"{len(checked) - len(failed):,} of {counted(len(checked), 'path')} passed."
        yield f"{passed} Failed: {', '.join(failed)}." if failed else passed


def _paths_json(catalog: Catalog, checked: Sequence[CheckedPath], proofs: bool) -> dict[str, object]:
    from skillglue.render.json.check import check_json, comparison_json
    from skillglue.render.json.plan import fix_json

    results = [
        {
            **check_json(catalog, path.report, proofs),
            **({"baseline": comparison_json(catalog, path.comparison)} if path.comparison else {}),
            **({"fix": fix_json(catalog, path.mended)} if path.mended else {}),
            "ok": path.ok,
        }
        for path in checked
    ]
    if not checked[0].file:
        return results[0]
    paths = [{"path": path.file, **result} for path, result in zip(checked, results, strict=True)]
    return {"ok": all(path.ok for path in checked), "paths": paths}
