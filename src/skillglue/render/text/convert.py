"""A conversion's report."""

from collections.abc import Iterator

from skillglue.catalog.convert import Conversion

_MOST_SHOWN = 3


def loss_lines(conversion: Conversion) -> Iterator[str]:
    for loss in conversion.losses:
        yield f"{'warning' if loss.changes_verdicts else 'note'}: {loss.message} [{loss.code}]"
        yield from (f"  {item}" for item in loss.items[:_MOST_SHOWN])
        if (more := len(loss.items) - _MOST_SHOWN) > 0:
            yield f"  and {more:,} more; --json lists them all"


def conversion_lines(conversion: Conversion, path: str) -> Iterator[str]:
    if conversion.changes_verdicts:
        outcome = "It lacks things that verdicts depend on."
    else:
        outcome = "What it lacks changes no verdict." if conversion.losses else "Nothing was lost."
    yield f"Wrote the {conversion.holds} to {path} as {conversion.form}. {outcome}"
