"""Candidates for review: tags for objects, and mappings between taxonomies. None covers until accepted."""

from skillglue.suggest.embeddings import RECOMMENDED_MODEL, Embeddings, SentenceModel
from skillglue.suggest.mappings import MappingSuggester, suggest_mappings
from skillglue.suggest.rows import (
    CONFIDENT,
    KINDS,
    RELATIONS,
    MappingDecision,
    MappingSuggestion,
    NearClass,
    Progress,
    TagDecision,
    TagSuggestion,
)
from skillglue.suggest.tags import TagSuggester, suggest_tags

__all__ = [
    "CONFIDENT",
    "KINDS",
    "RECOMMENDED_MODEL",
    "RELATIONS",
    "Embeddings",
    "MappingDecision",
    "MappingSuggester",
    "MappingSuggestion",
    "NearClass",
    "Progress",
    "SentenceModel",
    "TagDecision",
    "TagSuggester",
    "TagSuggestion",
    "suggest_mappings",
    "suggest_tags",
]
