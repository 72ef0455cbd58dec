"""Running every check, and grouping what they find."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from skillglue.catalog.findings import load_findings
from skillglue.catalog.lint.codes import CODES
from skillglue.catalog.lint.contributions import early_assessments, likely_alignments, untagged_objects
from skillglue.catalog.lint.listed_courses import prerequisite_findings
from skillglue.catalog.lint.references import reference_findings, unconnected_taxonomies
from skillglue.catalog.lint.requirements import prerequisite_cycles, requirement_findings
from skillglue.index.index import Index
from skillglue.index.unread import ignoring
from skillglue.model import Finding, Severity, UnknownNameError
from skillglue.model.display import Displayed
from skillglue.model.text import nearest, quoted

_CHECKS = (
    load_findings,
    reference_findings,
    unconnected_taxonomies,
    prerequisite_cycles,
    requirement_findings,
    prerequisite_findings,
    early_assessments,
    likely_alignments,
    untagged_objects,
)


@dataclass(frozen=True, slots=True)
class Group:
    code: str
    severity: Severity  # the gravest among its findings
    count: int
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Lint(Displayed):
    findings: tuple[Finding, ...]  # errors, warnings, then notes; otherwise in the order found
    groups: tuple[Group, ...]  # by code, in the order of their first findings

    def __repr__(self) -> str:
        return f"<Lint: {len(self.findings):,} findings of {len(self.groups)} kinds>"

    @property
    def ok(self) -> bool:
        return all(group.severity is not Severity.ERROR for group in self.groups)


def lint(index: Index, ignore: Iterable[str] = ()) -> Lint:
    ignored, is_ignored = checked_codes(ignore), ignoring(index.names.classes.sources)
    rank = {severity: at for at, severity in enumerate(Severity)}
    found = dict.fromkeys(chain.from_iterable(check(index) for check in _CHECKS))
    findings = sorted(
        (f for f in found if f.code not in ignored and not is_ignored(f)), key=lambda f: rank[f.severity]
    )
    by_code: dict[str, list[Finding]] = {}
    for finding in findings:
        by_code.setdefault(finding.code, []).append(finding)
    groups = (Group(code, some[0].severity, len(some), tuple(some)) for code, some in by_code.items())
    return Lint(tuple(findings), tuple(groups))


def checked_codes(codes: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_known_code, (codes,) if isinstance(codes, str) else codes))


def _known_code(typed: str) -> str:
    code = str(typed).strip().lower()
    if code in CODES:
        return code
    codes = list(CODES)
    near = nearest(code, codes, codes) or [other for other in codes if code and code in other][:3]
    hint = f"Did you mean {quoted(near, 'or')}?" if near else "Lint prints each finding's code beside it."
    raise UnknownNameError(f"no finding has the code “{typed}”. {hint}", str(typed), near)
