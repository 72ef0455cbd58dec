"""check, explain and readiness."""

from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from skillglue.cli import options
from skillglue.cli.options import (
    Sources,
    classes_in,
    files_of,
    objects_in,
    refuse_overwriting,
    require_objects,
)
from skillglue.cli.output import show, working
from skillglue.formats.saving import save
from skillglue.model import InputError
from skillglue.render import payloads, text


def check(
    sources: Sources,
    order: options.Order = None,
    knows: options.Knows = None,
    pairwise: Annotated[
        bool, Option("--pairwise", help="Test each object against only the one before it.")
    ] = False,
    proofs: Annotated[
        bool | None,
        Option("--proofs/--no-proofs", help="Prove each covered requirement. Default: only in JSON."),
    ] = None,
    fix: Annotated[
        bool, Option("--fix", help="Also print a mended sequence. The input is not changed.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="With --fix: write the new order, for --order."),
    ] = None,
    time_limit: options.TimeLimit = 10.0,
    html: options.Html = None,
    as_json: options.Json = False,
) -> None:
    """Say whether each object's requirements are covered by what comes before it."""
    if fix and pairwise:
        raise InputError("--fix mends a sequence for the whole check, so it cannot go with --pairwise.")
    if output and not fix:
        raise InputError(
            "--output is for the mended order. Add --fix, or use --html or --json for the report."
        )
    catalog = sources.load()
    require_objects(catalog)
    refuse_overwriting([*files_of(catalog), *(order or ())], output, html)
    sequence, known = objects_in(catalog, order), classes_in(catalog, knows)
    with working("Checking"):
        report = catalog.check(sequence, known, pairwise=pairwise)
        mended = catalog.fix(sequence, known, time_limit) if fix else None
    if html:
        from skillglue.render import html as pages

        save(html, pages.check_page(catalog, report).encode())
    if mended and output:
        from skillglue.formats import id_list

        id_list.write(mended.order, output)
    show(
        as_json,
        lambda: {
            **payloads.check(catalog, report, proofs is not False),
            **({"fix": payloads.fix(catalog, mended)} if mended else {}),
        },
        lambda: chain(
            text.check(catalog, report, bool(proofs)), ["", *text.fix(catalog, mended)] if mended else []
        ),
        report.ok,
    )


def explain(
    sources: Sources,
    name: Annotated[str, Option("--class", "-c", metavar="CLASS", help="The class to explain.")],
    knows: options.Knows = None,
    max_states: options.MaxStates = 1_000,
    as_json: options.Json = False,
) -> None:
    """Say what a class covers and what suffices for it, or with --knows, why it is covered or not."""
    catalog = sources.load()
    explanation = catalog.explain(name, classes_in(catalog, knows))
    show(
        as_json,
        lambda: payloads.explain(catalog, explanation, max_states),
        lambda: text.explain(catalog, explanation, max_states),
        not knows or explanation.gap is None,
    )


def readiness(
    sources: Sources,
    learners: Annotated[Path, Option(metavar="FILE", help="A table with the columns learner and knows.")],
    objects: Annotated[
        list[str] | None, Option(metavar="IDS", help="Also say who can start all of these objects.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Say which objects each learner can start, and which learners are alike."""
    from skillglue.formats import learner_table

    catalog = sources.load()
    require_objects(catalog)
    with working("Comparing learners"):
        states = {
            name: catalog.resolve_list(cell, place) for name, cell, place in learner_table.read(learners)
        }
        result = payloads.readiness(
            catalog, catalog.problem_function(states), objects_in(catalog, objects) or ()
        )
    show(as_json, lambda: result, lambda: text.readiness(catalog, result))
