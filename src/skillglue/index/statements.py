"""The statements of all the sources, by class id."""

from collections.abc import Sequence
from typing import NamedTuple

from skillglue.index.reviews import Reviews
from skillglue.index.tags import Tagger
from skillglue.model import Finding, Source, Statement


class Tagged(NamedTuple):
    """What the typed rows of one source say."""

    rows: Sequence[Statement]
    statements: Sequence[Statement]
    findings: Sequence[Finding]


def typed_rows(sources: Sequence[Source], reviews: Reviews) -> list[Sequence[Statement]]:
    """Those of each source, and last those of the accepted mappings."""
    return [*(source.typed_statements for source in sources), reviews.typed_statements()]


def tag_rows(rows: Sequence[Statement], tagger: Tagger) -> Tagged:
    tagged = Tagged(rows, tagger.statements(rows), tagger.findings)
    tagger.findings = []
    return tagged


def all_statements(sources: Sequence[Source], tagged: Sequence[Tagged]) -> list[Statement]:
    statements: list[Statement] = []
    for source, typed in zip(sources, tagged, strict=False):
        statements += source.statements
        statements += typed.statements
    statements += tagged[-1].statements
    return statements
