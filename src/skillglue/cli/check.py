"""The `check` command."""

import os
from collections.abc import Iterator, Sequence

from click import FloatRange, option

from skillglue.catalog.baseline import Baseline
from skillglue.cli import options
from skillglue.cli.checked_paths import CheckedPath, compare_with_baseline, paths_json, paths_lines
from skillglue.cli.options import Sources, classes_in, course_in, files_of
from skillglue.cli.output import command, working
from skillglue.cli.reporting import Reporter, reporting
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.model import InputError, Location
from skillglue.render.annotations import Annotation, of_findings, of_gaps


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
    compared = compare_with_baseline(reports, baseline, update_baseline) if baseline else {}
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
        lambda: paths_json(catalog, checked, proofs is not False),
        lambda: paths_lines(catalog, checked, bool(proofs)),
        annotations,
        all(each.ok for each in checked),
    )
