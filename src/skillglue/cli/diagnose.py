"""The `diagnose` command."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from click import Choice, FloatRange, option

from skillglue.cli import options
from skillglue.cli.learner_options import (
    admit_option,
    answers_option,
    given_options,
    load_model_of_kind,
    max_patterns_option,
    prerequisites_option,
    q_matrix_option,
    report_progress,
)
from skillglue.cli.names import classes_in
from skillglue.cli.options import Sources, files_of
from skillglue.cli.output import command, show, warn_of, working
from skillglue.formats.saving import refuse_overwriting, save
from skillglue.render.text import learners as learner_text


@command()
@options.sources
@answers_option
@q_matrix_option
@prerequisites_option
@option("--method", type=Choice(["posterior", "rule-space"]), default="posterior", help="How to classify.")
@option("--model", metavar="FILE", help="A DINA model. Default: estimate from these answers.")
@option("--slip", type=FloatRange(0, 1), metavar="P", help="The chance that a master answers wrongly.")
@option("--guess", type=FloatRange(0, 1), metavar="P", help="The chance that anyone else answers rightly.")
@option("--threshold", type=FloatRange(0, 1), default=0.95, metavar="P", help="What counts as known.")
@admit_option
@max_patterns_option
@options.knows
@options.time_limit
@options.html
def diagnose(
    sources: Sources,
    answers: str,
    model: str | None,
    knows: Sequence[str],
    time_limit: float,
    html: str | None,
    **settings: Any,
) -> None:
    """Say from one test what each learner knows, and what to study next.

    With SOURCEs, skills are their classes, and each learner gets a plan of their objects.
    """
    from skillglue import learners

    tables = [answers, settings["q_matrix"], settings["prerequisites"]]
    catalog = sources.load(tables=tables) if sources.given else None
    refuse_overwriting([*tables, model, *(files_of(catalog) if catalog else ())], html)
    with working("Diagnosing") as say:
        diagnosis = learners.diagnose(
            answers,
            catalog=catalog,
            model=load_model_of_kind(model, "dina") if model else None,
            knows=classes_in(catalog, knows)
            if catalog
            else [name.strip() for text in knows for name in text.split(";")],
            progress=report_progress(say),
            **asdict(sources.read_options),
            **given_options(settings),
        )
        say("Planning")
        plans = learners.remedial_plans(diagnosis, catalog, time_limit) if catalog and catalog.objects else {}
    warn_of(diagnosis.findings)
    if html:
        from skillglue.render import html as pages

        shown = {name: remedy.plan for name, remedy in plans.items()}
        save(html, pages.diagnosis_page(diagnosis, shown, catalog).encode())
    show(
        lambda: diagnosis.to_dict() | {"plans": {name: plan.to_dict() for name, plan in plans.items()}},
        lambda: learner_text.diagnosis(diagnosis, plans, catalog),
    )
