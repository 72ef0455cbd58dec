"""Who can start what, as lines for a terminal."""

from __future__ import annotations

from skillglue.catalog import Catalog
from skillglue.model.text import listing
from skillglue.render.json.readiness import ReadinessJson
from skillglue.render.phrases import Phrases
from skillglue.render.text.lines import MOST_LISTED, Lines, indent


def readiness_lines(catalog: Catalog, result: ReadinessJson) -> Lines:
    can_start = {learner["id"]: learner["can_start"] for learner in result["learners"]}
    for group in result["alike"]:
        ready = can_start[group[0]]
        yield f"{listing(group, most=30)} can start {len(ready):,} of {len(catalog.objects):,}"
        yield from indent([listing(ready, most=MOST_LISTED)] if ready else [])
    if inverse := result["ready_for"]:
        yield f"Ready for {listing(inverse['objects'])}: {listing(inverse['learners'], most=30) or 'nobody'}"
        for state in inverse["minimal_states"][:MOST_LISTED]:
            yield f"  it is enough to know {Phrases(catalog).classes(state) or 'nothing'}"
