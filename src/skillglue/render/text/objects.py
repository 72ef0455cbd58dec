"""A learning object as lines for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from skillglue.catalog import Catalog
from skillglue.model import CONTRIBUTIONS, LearningObject
from skillglue.render.phrases import Phrases, minutes
from skillglue.render.text.lines import MOST_LISTED, Lines


def object_lines(catalog: Catalog, item: LearningObject) -> Lines:
    say, metadata = Phrases(catalog), item.metadata
    time = "" if item.minutes is None else minutes(item.minutes)
    youngest, oldest = ("" if age is None else age for age in metadata.ages or (None, None))
    fields: dict[str, Sequence[str]] = {
        "parts": [part.id for part in metadata.parts],
        "requires": [say.choice(choice) for choice in item.requires] or ["nothing"],
        "alongside": list(map(say.choice, item.corequisites)),
        "same term": list(map(say.choice, item.strict_corequisites)),
        "teaches": list(map(say.show, say.taught(item.teaches, item.id))) or ["nothing"],
        **{kind: list(map(say.show, item.tags.get(kind, ()))) for kind in CONTRIBUTIONS},
        "study time": [
            f"{time or 'unknown'}{' (incomplete)' if time and metadata.minutes_incomplete else ''}"
        ],
        "term": [item.term] if item.term else [],
        "credits": [] if item.credits is None else [f"{item.credits:g}"],
        "languages": metadata.languages,
        "keywords": metadata.keywords,
        "formats": metadata.formats,
        "contributors": [contributor.name for contributor in metadata.contributors],
        "difficulty": [metadata.difficulty] if metadata.difficulty else [],
        "ages": [f"{youngest}-{oldest}"] if metadata.ages else [],
        "licences": metadata.licences,
    }
    yield f"{item.id} “{item.title}”"
    for field, values in fields.items():
        if values:
            more = f"; and {len(values) - MOST_LISTED:,} more" if len(values) > MOST_LISTED else ""
            yield f"  {field:<13}{'; '.join(values[:MOST_LISTED])}{more}"
