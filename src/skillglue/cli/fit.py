"""The `fit` command."""

from dataclasses import asdict
from typing import Any

from click import Choice, IntRange, argument, option

from skillglue.cli.learner_options import (
    admit_option,
    given_options,
    max_patterns_option,
    prerequisites_option,
    q_matrix_option,
    report_progress,
)
from skillglue.cli.options import reading, require_columns
from skillglue.cli.output import command, show, warn_of, working
from skillglue.formats.saving import refuse_overwriting
from skillglue.model import InputError, ReadOptions
from skillglue.render.text import learners as learner_text

_FIT_OPTIONS = {
    "bkt": {"plain", "context"},
    "rasch": set(),
    "2pl": {"dimensions"},
    "dina": {"q_matrix", "prerequisites", "admit", "max_patterns"},
}


@command()
@argument("answers")
@option("--model", "kind", type=Choice(list(_FIT_OPTIONS)), default="bkt", help="The kind of model.")
@option("--output", "-o", metavar="FILE", help="Save the model as JSON.")
@option("--plain", is_flag=True, help="bkt: the textbook model.")
@option("--context", multiple=True, metavar="COLUMN", help="bkt: a column known before each answer.")
@option("--evaluate", metavar="LOG", help="bkt: report AUC, RMSE and calibration on these other answers.")
@option("--by", metavar="COLUMN", help="With --evaluate: also for each group in this column.")
@option("--dimensions", type=IntRange(1), metavar="N", help="2pl: how many abilities.")
@q_matrix_option
@prerequisites_option
@admit_option
@max_patterns_option
@option("--max-iterations", type=IntRange(1), metavar="N", help="When to give up.")
@reading
def fit(
    answers: str,
    read_options: ReadOptions,
    kind: str,
    output: str | None,
    evaluate: str | None,
    by: str | None,
    **settings: Any,
) -> None:
    """Fit a learner model to a log or a sheet of answers."""
    from skillglue import learners
    from skillglue.formats.answers.answer_log import read_answer_log

    settings = given_options(settings)
    misplaced = settings.keys() - _FIT_OPTIONS[kind] - {"max_iterations"}
    for name in [*misplaced, *(["evaluate"] if evaluate and kind != "bkt" else [])]:
        raise InputError(f"--{name.replace('_', '-')} does not go with --model {kind}. Leave one out.")
    if by and not evaluate:
        raise InputError("--by groups an evaluation. Add --evaluate LOG.")
    refuse_overwriting([answers, evaluate, settings.get("q_matrix"), settings.get("prerequisites")], output)
    with working("Fitting") as say:
        settings["progress"] = report_progress(say)
        model: Any
        if kind == "bkt":
            require_columns(read_options, [answers, evaluate])
            model = learners.fit_bkt(read_answer_log(answers, read_options), **settings)
        elif kind == "dina":
            model = learners.fit_dina(answers, **asdict(read_options), **settings)
        else:
            model = learners.fit_irt(answers, kind, **asdict(read_options), **settings)
        if output:
            model.save(output)
        evaluation = (
            learners.evaluate(model, read_answer_log(evaluate, read_options), by) if evaluate else None
        )
    warn_of(model.findings)
    show(
        lambda: {"kind": model.kind, **model.to_dict(), "evaluation": evaluation and evaluation.to_dict()},
        lambda: [*learner_text.model(model), *(learner_text.evaluation(evaluation) if evaluation else ())],
    )
