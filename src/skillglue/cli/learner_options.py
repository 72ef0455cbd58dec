"""What the commands that read answers share."""

from collections.abc import Callable
from typing import Any

from click import Choice, IntRange, option

from skillglue.model import InputError, Location

answers_option = option(
    "--answers", required=True, metavar="FILE", help="A sheet with a column per item, or a log."
)
q_matrix_option = option("--q-matrix", metavar="FILE", help="The skills that each item needs.")
prerequisites_option = option("--prerequisites", metavar="FILE", help="A table of skills: before, after.")
admit_option = option(
    "--admit", type=Choice(["all", "any"]), help="Which prerequisites a skill needs. Default: all."
)
max_patterns_option = option(
    "--max-patterns", type=IntRange(1), metavar="N", help="The most ideal patterns to list."
)


def report_progress(say: Callable[[str], None]) -> Callable[[int, float], None]:
    return lambda step, likelihood: say(
        f"Fitting: step {step:,}, log-likelihood {likelihood:,.2f}" if step else "Fitting"
    )


def given_options(values: dict[str, Any]) -> dict[str, Any]:
    """Options that were left out keep the library's defaults."""
    return {name: value for name, value in values.items() if value not in (None, ()) and value is not False}


def load_model_of_kind(path: str, *kinds: str) -> Any:
    from skillglue import learners

    model = learners.load_model(path)
    if model.kind not in kinds:
        message = f"this model is of the kind {model.kind}, but {' or '.join(kinds)} is needed. Fit one."
        raise InputError(message, Location(path))
    return model
