"""diagnose, fit and trace."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from click import Choice, FloatRange, IntRange, argument, option

from skillglue.cli import options
from skillglue.cli.options import Sources, classes_in, files_of, refuse_overwriting
from skillglue.cli.output import command, show, warn, working
from skillglue.formats.saving import save
from skillglue.model import InputError, Location
from skillglue.render import audit_text, learner_text

if TYPE_CHECKING:
    from skillglue.learners import IrtModel

_answers = option(
    "--answers", required=True, metavar="FILE", help="A sheet with a column per item, or a log."
)
_q_matrix = option("--q-matrix", metavar="FILE", help="The skills that each item needs.")
_prerequisites = option("--prerequisites", metavar="FILE", help="A table of skills: before, after.")
_admit = option(
    "--admit", type=Choice(["all", "any"]), help="Which prerequisites a skill needs. Default: all."
)
_max_patterns = option(
    "--max-patterns", type=IntRange(1), metavar="N", help="The most ideal patterns to list."
)
_FIT_OPTIONS = {
    "bkt": {"plain", "context"},
    "rasch": set(),
    "2pl": {"dimensions"},
    "dina": {"q_matrix", "prerequisites", "admit", "max_patterns"},
}


def _progress(say: Callable[[str], None]) -> Callable[[int, float], None]:
    return lambda step, likelihood: say(
        f"Fitting: step {step:,}, log-likelihood {likelihood:,.2f}" if step else "Fitting"
    )


def _given(values: dict[str, Any]) -> dict[str, Any]:
    """Options that were left out keep the library's defaults."""
    return {name: value for name, value in values.items() if value not in (None, ()) and value is not False}


def _load_model(path: str, *kinds: str) -> Any:
    from skillglue import learners

    model = learners.load_model(path)
    if model.kind not in kinds:
        message = f"this model is of the kind {model.kind}, but {' or '.join(kinds)} is needed. Fit one."
        raise InputError(message, Location(path))
    return model


@command()
@options.sources
@_answers
@_q_matrix
@_prerequisites
@option("--method", type=Choice(["posterior", "rule-space"]), default="posterior", help="How to classify.")
@option("--model", metavar="FILE", help="A DINA model. Default: estimate from these answers.")
@option("--slip", type=FloatRange(0, 1), metavar="P", help="The chance that a master answers wrongly.")
@option("--guess", type=FloatRange(0, 1), metavar="P", help="The chance that anyone else answers rightly.")
@option("--threshold", type=FloatRange(0, 1), default=0.95, metavar="P", help="What counts as known.")
@_admit
@_max_patterns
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

    catalog = sources.load() if sources.given else None
    inputs = [answers, model, settings["q_matrix"], settings["prerequisites"]]
    refuse_overwriting([*inputs, *(files_of(catalog) if catalog else ())], html)
    with working("Diagnosing") as say:
        diagnosis = learners.diagnose(
            answers,
            catalog=catalog,
            model=_load_model(model, "dina") if model else None,
            knows=classes_in(catalog, knows)
            if catalog
            else [name.strip() for text in knows for name in text.split(";")],
            progress=_progress(say),
            **_given(settings),
        )
        say("Planning")
        plans = learners.remedial_plans(diagnosis, catalog, time_limit) if catalog and catalog.objects else {}
    warn(audit_text.findings(diagnosis.findings, most=3))
    if html:
        from skillglue.render import html as pages

        save(
            html,
            pages.diagnosis_page(
                diagnosis, {name: remedy.plan for name, remedy in plans.items()}, catalog
            ).encode(),
        )
    show(
        lambda: diagnosis.to_dict() | {"plans": {name: plan.to_dict() for name, plan in plans.items()}},
        lambda: learner_text.diagnosis(diagnosis, plans, catalog),
    )


@command()
@argument("answers")
@option("--model", "kind", type=Choice(list(_FIT_OPTIONS)), default="bkt", help="The kind of model.")
@option("--output", "-o", metavar="FILE", help="Save the model as JSON.")
@option("--plain", is_flag=True, help="bkt: the textbook model.")
@option("--context", multiple=True, metavar="COLUMN", help="bkt: a column known before each answer.")
@option("--evaluate", metavar="LOG", help="bkt: report AUC, RMSE and calibration on these other answers.")
@option("--by", metavar="COLUMN", help="With --evaluate: also for each group in this column.")
@option("--dimensions", type=IntRange(1), metavar="N", help="2pl: how many abilities.")
@_q_matrix
@_prerequisites
@_admit
@_max_patterns
@option("--max-iterations", type=IntRange(1), metavar="N", help="When to give up.")
def fit(
    answers: str, kind: str, output: str | None, evaluate: str | None, by: str | None, **settings: Any
) -> None:
    """Fit a learner model to a log or a sheet of answers."""
    from skillglue import learners

    settings = _given(settings)
    misplaced = settings.keys() - _FIT_OPTIONS[kind] - {"max_iterations"}
    for name in [*misplaced, *(["evaluate"] if evaluate and kind != "bkt" else [])]:
        raise InputError(f"--{name.replace('_', '-')} does not go with --model {kind}. Leave one out.")
    if by and not evaluate:
        raise InputError("--by groups an evaluation. Add --evaluate LOG.")
    refuse_overwriting([answers, evaluate, settings.get("q_matrix"), settings.get("prerequisites")], output)
    with working("Fitting") as say:
        settings["progress"] = _progress(say)
        model: Any
        if kind == "bkt":
            model = learners.fit_bkt(answers, **settings)
        elif kind == "dina":
            model = learners.fit_dina(answers, **settings)
        else:
            model = learners.fit_irt(answers, kind, **settings)
        if output:
            model.save(output)
        evaluation = learners.evaluate(model, evaluate, by) if evaluate else None
    warn(audit_text.findings(model.findings, most=3))
    show(
        lambda: {"kind": model.kind, **model.to_dict(), "evaluation": evaluation and evaluation.to_dict()},
        lambda: [*learner_text.model(model), *(learner_text.evaluation(evaluation) if evaluation else ())],
    )


@command()
@options.sources
@_answers
@option("--model", metavar="FILE", help="A BKT model, or an IRT model for abilities. Default: unfitted BKT.")
@option("--learner", metavar="ID", help="Only this learner, with the answers behind each estimate.")
@option("--now", metavar="TIME", help="When to estimate for. Default: the latest answer's time.")
@option("--method", type=Choice(["eap", "map", "mle"]), help="IRT: how to estimate. Default: eap.")
def trace(
    sources: Sources,
    answers: str,
    model: str | None,
    learner: str | None,
    now: str | None,
    method: str | None,
) -> None:
    """Say from a log what each learner knows now, and what is due for practice.

    With SOURCEs, skills are their classes. An IRT model gives each learner's ability and best next item.
    """
    from skillglue import learners

    catalog = sources.load() if sources.given else None
    fitted: Any = _load_model(model, "bkt", "irt") if model else learners.BktModel()
    if fitted.kind == "irt":
        if catalog or now:
            raise InputError("An IRT model has no skills and no times. Leave out the SOURCEs and --now.")
        _show_abilities(fitted, answers, method or "eap", learner)
        return
    if method:
        raise InputError("--method estimates abilities. Give an IRT model with --model, or leave it out.")
    with working("Tracing"):
        traced = fitted.trace(answers, now=now, catalog=catalog)
    warn(audit_text.findings(traced.findings, most=3))
    if learner is not None:
        traced = replace(traced, learners={learner: traced.learner(learner)})
    show(traced.to_dict, lambda: learner_text.trace(traced, catalog, with_answers=learner is not None))


def _show_abilities(model: "IrtModel", answers: str, method: str, learner: str | None) -> None:
    from skillglue.learners.item_columns import model_columns

    sheet = model_columns(answers, model.items)
    abilities, next_items = model.abilities(sheet, method), model.next_items(sheet)
    warn(audit_text.findings((*sheet.findings, *model.findings), most=3))
    if learner is not None:
        if learner not in abilities:
            raise InputError(f"there is no learner “{learner}”. Check the spelling.", Location(answers))
        abilities = {learner: abilities[learner]}
    show(
        lambda: {
            "learners": [
                {"id": name, **ability.to_dict(), "next_item": next_items[name]}
                for name, ability in abilities.items()
            ]
        },
        lambda: learner_text.abilities(abilities, next_items),
    )
