"""check, explain and readiness."""

from collections.abc import Sequence
from itertools import chain

from click import option

from skillglue.catalog.guards import require_objects
from skillglue.cli import options
from skillglue.cli.options import (
    Sources,
    classes_in,
    files_of,
    objects_in,
    refuse_overwriting,
)
from skillglue.cli.output import command, show, working
from skillglue.formats.saving import save
from skillglue.model import InputError
from skillglue.render import payloads, text


@command()
@options.sources
@options.order
@options.knows
@option("--pairwise", is_flag=True, help="Test each object against only the one before it.")
@option("--proofs/--no-proofs", default=None, help="Prove each covered requirement. Default: only in JSON.")
@option("--fix", is_flag=True, help="Also print a mended sequence. The input is not changed.")
@options.order_output("With --fix: write the new order as CSV, for --order.")
@options.time_limit
@options.html
def check(
    sources: Sources,
    order: Sequence[str],
    knows: Sequence[str],
    pairwise: bool,
    proofs: bool | None,
    fix: bool,
    output: str | None,
    time_limit: float,
    html: str | None,
) -> None:
    """Say whether each object's requirements are covered by what comes before it."""
    if fix and pairwise:
        raise InputError("--fix mends a sequence for the whole check, so it cannot go with --pairwise.")
    if output and not fix:
        raise InputError(
            "--output is for the mended order. Add --fix, or use --html or --json for the report."
        )
    catalog = sources.load()
    require_objects(catalog.index)
    refuse_overwriting([*files_of(catalog), *order], output, html)
    sequence, known = objects_in(catalog, order), classes_in(catalog, knows)
    with working("Checking"):
        report = catalog.check(sequence, known, pairwise=pairwise)
        mended = catalog.fix(sequence, known, time_limit) if fix else None
    if html:
        from skillglue.render import html as pages

        save(html, pages.check_page(catalog, report).encode())
    if mended and output:
        from skillglue.formats.tables import id_list

        id_list.write(mended.order, output)
    show(
        lambda: {
            **payloads.check(catalog, report, proofs is not False),
            **({"fix": payloads.fix(catalog, mended)} if mended else {}),
        },
        lambda: chain(
            text.check(catalog, report, bool(proofs)), ["", *text.fix(catalog, mended)] if mended else []
        ),
        report.ok,
    )


@command()
@options.sources
@option("--class", "-c", "name", required=True, metavar="CLASS", help="The class to explain.")
@options.knows
@options.max_states(1_000)
def explain(sources: Sources, name: str, knows: Sequence[str], max_states: int) -> None:
    """Say what a class covers and what suffices for it, or with --knows, why it is covered or not."""
    catalog = sources.load()
    explanation = catalog.explain(name, classes_in(catalog, knows))
    show(
        lambda: payloads.explain(catalog, explanation, max_states),
        lambda: text.explain(catalog, explanation, max_states),
        not knows or explanation.gap is None,
    )


@command()
@options.sources
@option("--learners", required=True, metavar="FILE", help="A table with the columns learner and knows.")
@option("--objects", multiple=True, metavar="IDS", help="Also say who can start all of these objects.")
def readiness(sources: Sources, learners: str, objects: Sequence[str]) -> None:
    """Say which objects each learner can start, and which learners are alike."""
    from skillglue.formats.tables import learner_table

    catalog = sources.load()
    require_objects(catalog.index)
    with working("Comparing learners"):
        states = {
            name: catalog.resolve_list(cell, place) for name, cell, place in learner_table.read(learners)
        }
        result = payloads.readiness(
            catalog, catalog.problem_function(states), objects_in(catalog, objects) or ()
        )
    show(lambda: result, lambda: text.readiness(catalog, result))
