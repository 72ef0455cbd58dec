"""The kinds of thing that a written framework or crosswalk may lack."""

from collections.abc import Iterator, Sequence

from skillglue.catalog.convert.selection import Scope
from skillglue.catalog.wording import say_statement
from skillglue.index.index import Index
from skillglue.model import Statement
from skillglue.model.conversions import Loss, OutgoingFramework

_LESS = "so the file covers less"
# By code: what is said of the items, and whether verdicts may change.
CODES = {
    "lost-classes": ("classes that are not in the file", True),
    "lost-parents": (f"links to a parent that the file cannot hold, {_LESS}", True),
    "lost-splits": (f"splits that the file cannot hold, {_LESS}; owl holds them", True),
    "lost-mappings": (f"mappings that the file cannot hold, {_LESS}; owl holds them", True),
    "lost-denials": ("denials that the file cannot hold, so they no longer stop other files' rows", True),
    "lost-prerequisites": (
        "prerequisites that the file cannot hold, so fewer requirements are inferred",
        True,
    ),
    "new-leaves": (
        "classes left with no subclass, so that an object which addresses one would cover it",
        True,
    ),
    "doubts-lifted": (
        "doubtful statements that would hold if their own files were loaded with this one",
        True,
    ),
    "unread-parts": ("parts of the file that skillglue will ask about when it reads it", True),
    "lost-links": ("close, related, replacing or preceding links that the file cannot hold", False),
    "lost-labels": ("classes that lose a label, in whole or in part; tags that use it no longer fit", False),
    "lost-codes": ("classes that lose a code; tags that use it no longer fit", False),
    "lost-aliases": ("classes that lose a second id; tags that use it no longer fit", False),
    "lost-prefixes": ("prefixes that the file does not declare; tags that use them no longer fit", False),
    "lost-synonyms": ("classes that lose a synonym", False),
    "lost-descriptions": ("classes that lose a description", False),
    "lost-levels": ("classes that lose a level", False),
    "lost-types": ("classes that lose their type", False),
    "lost-order": ("classes that lose their number among their siblings", False),
    "lost-deprecation": ("classes that are no longer marked as deprecated", False),
    "lost-provenance": ("mappings that lose their author, justification or confidence", False),
    "skipped-parts": ("kinds of content that were skipped on reading, and so are not written", False),
    "set-aside": ("doubtful statements that are not in force, and were left out", False),
}


def loss(code: str, items: Sequence[str], changes_verdicts: bool = False) -> Iterator[Loss]:
    """Nothing, where there are no items."""
    if items:
        what, always = CODES[code]
        yield Loss(code, f"{what}: {len(items):,}.", tuple(items), always or changes_verdicts)


def set_aside(index: Index, in_scope: Scope) -> Iterator[Loss]:
    doubtful = dict.fromkeys(doubt.statement for doubt in index.knowledge.doubts)
    return loss("set-aside", [stated_in_words(index, s) for s in doubtful if in_scope(s)])


def skipped_parts(index: Index, written: OutgoingFramework) -> Iterator[Loss]:
    """Of the files that went into it, such as an ontology's restrictions or a table's further columns."""
    files = {statement.location.file for statement in written.statements}
    items = [
        f"{source.name}: {what} ({count:,})"
        for source in index.names.classes.sources
        if source.name in files or any(written.classes.keys() & t.classes for t in source.taxonomies)
        for what, count in source.skipped.items()
    ]
    return loss("skipped-parts", items)


def stated_in_words(index: Index, statement: Statement) -> str:
    claim = say_statement(statement, index.names.show)
    return f"{'not: ' if statement.negated else ''}{claim} ({statement.location})"
