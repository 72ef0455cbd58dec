"""The `check` command."""

from collections.abc import Sequence
from itertools import chain

from click import FloatRange, option

from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in, course_in, files_of, refuse_overwriting
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import save
from skillglue.model import InputError
from skillglue.render.text.check import check_lines
from skillglue.render.text.plan import fix_lines


@command()
@options.sources
@options.order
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
@options.html
def check(
    sources: Sources,
    order: Sequence[str],
    parallel: bool,
    any_order: bool,
    knows: Sequence[str],
    pairwise: bool,
    proofs: bool | None,
    fix: bool,
    output: str | None,
    max_credits: float | None,
    time_limit: float,
    html: str | None,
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
    catalog = sources.load()
    refuse_overwriting([*files_of(catalog), *order], output, html)
    sequence, known = course_in(catalog, order, parallel, any_order), classes_in(catalog, knows)
    with working("Checking"):
        report = catalog.check(sequence, known, pairwise=pairwise)
        mended = catalog.fix(sequence, known, time_limit, max_credits=max_credits) if fix else None
    if html:
        from skillglue.render import html as pages

        save(html, pages.check_page(catalog, report).encode())
    if mended and output:
        from skillglue.formats.tables import id_list

        id_list.write(mended.course, output)

    def payload() -> dict[str, object]:
        from skillglue.render.json.check import check_json
        from skillglue.render.json.plan import fix_json

        mending = {"fix": fix_json(catalog, mended)} if mended else {}
        return {**check_json(catalog, report, proofs is not False), **mending}

    show(
        payload,
        lambda: chain(
            check_lines(catalog, report, bool(proofs)), ["", *fix_lines(catalog, mended)] if mended else []
        ),
        report.ok,
    )
