"""How a mapping was arrived at, in the terms that SSSOM allows."""

import re

from skillglue.model import Statement
from skillglue.model.reviews import REVIEWED

_JUSTIFICATIONS = (
    *("CompositeMatching", "LexicalMatching", "LexicalSimilarityThresholdMatching", "LogicalReasoning"),
    *("ManualMappingCuration", "MappingChaining", "MappingReview", "SemanticSimilarityThresholdMatching"),
    "UnspecifiedMatching",
)


def justification_of(statement: Statement) -> tuple[str, str]:
    """A term of the Semantic Mapping Vocabulary, and the statement's own words where they are none."""
    stated = statement.justification
    if (term := re.split("[:/]", stated)[-1]) in _JUSTIFICATIONS:
        return term, ""
    return "ManualMappingCuration" if stated in REVIEWED else "UnspecifiedMatching", stated
