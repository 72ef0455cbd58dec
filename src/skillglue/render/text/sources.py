"""What was read and what was found in it, as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from skillglue.model import Finding, Severity
from skillglue.model.text import counted
from skillglue.render.text.lines import Lines, first_few

if TYPE_CHECKING:
    from skillglue.render.json.sources import InfoJson

_READ = {
    "classes": ("class", "classes"),
    "objects": ("learning object", ""),
    "outcomes": ("outcome", ""),
    "subclass": ("hierarchy link", ""),
    "broad": ("broad match", "broad matches"),
    "narrow": ("narrow match", "narrow matches"),
    "same": ("exact match or split", "exact matches or splits"),
    "close": ("close match", "close matches"),
    "related": ("related match", "related matches"),
    "replaced_by": ("replacement", ""),
    "before": ("prerequisite", ""),
    "precedes": ("“precedes” link", ""),
    "accepted": ("accepted row", ""),
    "denials": ("denied mapping", ""),
}


def say_read(read: dict[str, int]) -> str:
    return ", ".join(counted(count, *_READ[kind]) for kind, count in read.items()) or "nothing"


def info_lines(result: InfoJson) -> Lines:
    for source in result["sources"]:
        yield f"{source['name']}: {source['format'] or 'not understood, so not read'}"
        if source["format"]:
            yield f"  read {say_read(source['read'])}"
        yield from (f"  skipped {count:,}: {reason}" for reason, count in source["skipped"].items())
    for taxonomy in result["taxonomies"]:
        title = taxonomy["title"] or taxonomy["id"]
        yield f"Taxonomy “{title}”: {counted(taxonomy['classes'], 'class', 'classes')}"
    objects = counted(result["objects"], "learning object")
    untagged = f" ({result['untagged']:,} untagged)" if result["untagged"] else ""
    yield f"{objects}{untagged}, {counted(len(result['findings']), 'finding')}."


def findings_lines(found: Iterable[Finding], most: int) -> Lines:
    """Findings grouped by code, with the first few of each."""
    groups: dict[tuple[Severity, str], list[Finding]] = {}
    for finding in found:
        groups.setdefault((finding.severity, finding.code), []).append(finding)
    for (severity, code), group in groups.items():
        yield f"{severity} {code}{f' ({len(group):,})' if len(group) > 1 else ''}"
        yield from first_few(map(str, group), len(group), most, "`skillglue lint --all`")


def lint_lines(found: Sequence[Finding], most: int) -> Lines:
    yield from findings_lines(found, most)
    counts = Counter(finding.severity for finding in found)
    errors, warnings, notes = (counts[severity] for severity in Severity)
    yield f"{counted(errors, 'error')}, {counted(warnings, 'warning')}, {counted(notes, 'note')}."
