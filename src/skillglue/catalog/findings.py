"""What loading noticed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from skillglue.catalog.doubts import doubt_findings
from skillglue.index.index import Index
from skillglue.model import Finding, Severity

_MOST_OF_A_CODE = 20  # in one result; lint lists them all


def load_findings(index: Index) -> Iterator[Finding]:
    yield from _source_findings(index)
    for _, findings in sorted(index.objects.findings.items()):
        yield from findings


class FindingsByObject:
    """Errors, warnings and unread parts, filed so that a small result finds its own at once."""

    def __init__(self, index: Index) -> None:
        self._objects = index.objects
        self._own: dict[str, list[Finding]] = {}
        general = []
        for finding in _source_findings(index):
            for name in finding.objects or ():
                self._own.setdefault(name, []).append(finding)
            if not finding.objects:
                general.append(finding)
        self._general = _first_of_each_code(general)

    def about(self, ids: Iterable[str] | None) -> list[Finding]:
        objects = self._objects
        if not self._own and not objects.findings:
            return list(self._general)
        names = objects if ids is None else filter(objects.__contains__, ids)
        own = (
            chain(self._own.get(name, ()), objects.findings.get(objects.position[name], ())) for name in names
        )
        # By identity, since a finding's hash would read all the ids that it lists.
        distinct = {id(finding): finding for finding in chain.from_iterable(own)}
        return _first_of_each_code(chain(self._general, distinct.values()))


def _first_of_each_code(findings: Iterable[Finding]) -> list[Finding]:
    counts: Counter[str] = Counter()
    kept = []
    for finding in findings:
        if finding.bears_on or finding.severity is not Severity.INFO:
            counts[finding.code] += 1
            if counts[finding.code] <= _MOST_OF_A_CODE:
                kept.append(finding)
    return kept


def _source_findings(index: Index) -> Iterator[Finding]:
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
    yield from doubt_findings(index)
