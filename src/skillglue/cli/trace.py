"""The `trace` command."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from click import Choice, option

from skillglue.cli import options
from skillglue.cli.learner_options import answers_option, load_model_of_kind
from skillglue.cli.options import Sources
from skillglue.cli.output import command, show, warn_of, working
from skillglue.model import InputError, Location, ReadOptions
from skillglue.model.values import to_json
from skillglue.render.text import learners as learner_text

if TYPE_CHECKING:
    from skillglue.learners import IrtModel


@command()
@options.sources
@answers_option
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

    catalog = sources.load(tables=[answers]) if sources.given else None
    fitted: Any = load_model_of_kind(model, "bkt", "irt") if model else learners.BktModel()
    if fitted.kind == "irt":
        if catalog or now:
            raise InputError("An IRT model has no skills and no times. Leave out the SOURCEs and --now.")
        _show_abilities(fitted, answers, method or "eap", learner, sources.read_options)
        return
    if method:
        raise InputError("--method estimates abilities. Give an IRT model with --model, or leave it out.")
    with working("Tracing"):
        traced = fitted.trace(answers, now=now, catalog=catalog, **asdict(sources.read_options))
    warn_of(traced.findings)
    if learner is not None:
        traced = replace(traced, learners={learner: traced.learner(learner)})
    advice = {}
    if catalog and catalog.objects and len(traced.learners) == 1:
        advice = {name: learners.what_next(one, catalog, limit=5) for name, one in traced.learners.items()}
    show(
        lambda: traced.to_dict() | {"next": to_json(advice)},
        lambda: learner_text.trace(traced, advice, catalog, with_answers=learner is not None),
    )


def _show_abilities(
    model: "IrtModel", answers: str, method: str, learner: str | None, given: ReadOptions
) -> None:
    from skillglue.learners.item_columns import model_columns

    options.require_columns(given, [answers])
    sheet = model_columns(answers, model.items, given)
    abilities, next_items = model.abilities(sheet, method), model.next_items(sheet)
    warn_of((*sheet.findings, *model.findings))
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
