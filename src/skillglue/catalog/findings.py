"""What loading noticed."""

from collections.abc import Iterator

from skillglue.catalog.wording import say_statement
from skillglue.index.index import Index
from skillglue.knowledge import Doubt, Ground
from skillglue.model import Finding, Severity
from skillglue.model.text import listing

_CYCLE_SHOWN = 8


def load_findings(index: Index) -> Iterator[Finding]:
    sources = index.names.classes.sources
    loaded = {name.rstrip("#/") for source in sources for name in source.ontology_ids}
    for source in sources:
        yield from source.findings
        for name in source.imports:
            if name.rstrip("#/") not in loaded:
                message = (
                    f"it imports {name}, which is not loaded and is never fetched. Name a copy as a source."
                )
                yield Finding("missing-import", Severity.WARNING, message, source.location)
    yield from index.statement_findings
    yield from (_doubt_finding(index, doubt) for doubt in index.knowledge.suspects)
    for _, findings in sorted(index.objects.findings.items()):
        yield from findings


def _doubt_finding(index: Index, doubt: Doubt) -> Finding:
    names, statement = index.names, doubt.statement
    fate = "Trusted" if index.knowledge.trust else "Set aside"
    said, where = f"{fate}: {say_statement(statement, names.show)}.", statement.location
    if doubt.denial:
        return Finding(
            "denied-mapping", Severity.WARNING, f"{said} It is denied in {doubt.denial.location}.", where
        )
    if doubt.ground is Ground.LOW_CONFIDENCE:
        return Finding(
            "low-confidence", Severity.INFO, f"{said} Its confidence is {statement.confidence:g}.", where
        )
    shown = [names.show(names.ids[number]) for number in doubt.cycle[:_CYCLE_SHOWN]]
    members = listing(shown, omitted=len(doubt.cycle) - len(shown))
    if doubt.ground is Ground.HIERARCHY_CYCLE:
        message = f"{said} It lies on a cycle in the hierarchy, through {members}. Remove the wrong link."
        return Finding("hierarchy-cycle", Severity.ERROR, message, where)
    message = f"{said} It lets a class cover its own ancestor, among {members}. Correct the wrong mapping."
    return Finding("mapping-cycle", Severity.WARNING, message, where)
