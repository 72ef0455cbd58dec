"""A reader's account of a file: what was harmless and left out, and what was not read but may matter."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from skillglue.formats import durations
from skillglue.formats.fields import Ages, distinct, one_line, parse_ages, says_none, unmet
from skillglue.formats.likely_roles import ASPECT_OF_ROLE, likely_role
from skillglue.model import (
    NO_OPTIONS,
    Aspect,
    Finding,
    InputError,
    Location,
    ObjectRecord,
    ReadOptions,
    Severity,
    Source,
    Tag,
)
from skillglue.model.source import UnknownField
from skillglue.model.text import fold

COMPETENCIES = (Aspect.REQUIREMENTS, Aspect.TEACHING)
_LONGEST_NAME = 300  # a longer text is prose
_TIME = re.compile(r"PT[0-9][0-9.HMS]*")


@dataclass(slots=True, eq=False)
class Omission:
    """A part that was not read. The objects that it concerns are often known only later."""

    finding: Finding
    objects: dict[str, None] = field(default_factory=dict)
    values: list[tuple[str, str]] = field(default_factory=list)  # as in UnknownField

    def to_finding(self) -> Finding:
        is_about_others = self.finding.objects == ()
        return self.finding if is_about_others else replace(self.finding, objects=tuple(self.objects) or None)


Omitted: TypeAlias = list[tuple[Omission, Sequence[str]]]  # each with the values that it had in one place


class Notes:
    def __init__(self, options: ReadOptions = NO_OPTIONS) -> None:
        self.findings: list[Finding | Omission] = []
        self.skipped: Counter[str] = Counter()
        self.unused: Counter[str] = Counter()  # fields by name; they are reported together
        self.pending: Omitted = []  # not yet assigned to objects
        self._roles = {fold(name): role for name, role in options.columns.items()}
        self._headings: dict[str, str] = {}
        self._suspect: dict[tuple[str, str], Omission] = {}
        self._unknown: dict[tuple[str, str], Omission] = {}

    def role(self, name: str) -> str:
        """The role that the user has given to a key, or ""."""
        if name not in self._headings:
            self._headings[name] = self._roles.get(fold(name), "")
        return self._headings[name]

    def warn(
        self, code: str, message: str, location: Location, severity: Severity = Severity.WARNING
    ) -> None:
        """A finding that stops no question."""
        self.findings.append(Finding(code, severity, message, location))

    def unread(
        self,
        code: str,
        message: str,
        location: Location,
        *aspects: Aspect,
        severity: Severity = Severity.WARNING,
    ) -> None:
        message += f" To get an answer anyway, add --ignore {code}."
        omission = Omission(Finding(code, severity, message, location, aspects))
        self.findings.append(omission)
        self.pending.append((omission, ()))

    def unknown(
        self, what: str, name: str, values: Iterable[str], location: Location, role: str = ""
    ) -> None:
        """Judge a key, an element or a vocabulary's value that has no known meaning.

        It is unread if its name or a value suggests a role, or the caller does. Otherwise it is harmless
        unless its values turn out to name classes or objects.
        """
        stated = [text for text in values if not says_none(text) and text.lower() not in ("true", "false")]
        role = role or likely_role(name) or ("duration" if any(map(_TIME.fullmatch, stated)) else "")
        if not role:
            self.unused[name] += 1
            stated = [text for text in stated if len(text) <= _LONGEST_NAME and not text.isdecimal()]
        if not stated:
            return
        kept = self._suspect if role else self._unknown
        if (what, name) not in kept:
            kept[what, name] = Omission(self._unknown_finding(what, name, role, location))
            self.findings += [kept[what, name]] if role else []
        self.pending.append((kept[what, name], () if role else stated))

    def _unknown_finding(self, what: str, name: str, role: str, location: Location) -> Finding:
        remedy = "Correct its name, or add --ignore unknown-property if it is harmless."
        if name in self._headings:
            remedy = f'Say what it is: --column "{name}={role or "requires"}", or "{name}=other" if harmless.'
        message = f"the {what} “{name}” is not a standard one, and was not read. {remedy}"
        aspects = (ASPECT_OF_ROLE[role],) if role else COMPETENCIES
        return Finding("unknown-property", Severity.WARNING, message, location, aspects)

    def required_by(self, other: str, location: Location) -> None:
        """A record cannot add to another's requirements. That matters if the other is loaded and lacks it."""
        message = (
            "a relation “isrequiredby” was not read. State “requires” in the record that it names, "
            "or add --ignore one-sided-relation."
        )
        finding = Finding(
            "one-sided-relation", Severity.WARNING, message, location, (Aspect.REQUIREMENTS,), ()
        )
        self.pending.append(
            (self._unknown.setdefault(("relation", "isrequiredby"), Omission(finding)), [other])
        )

    def take_pending(self) -> Omitted:
        taken, self.pending = self.pending, []
        return taken

    def assign(self, objects: Sequence[str], omitted: Omitted | None = None) -> None:
        """Say which objects some unread parts concern: by default, those met since the last call."""
        for omission, values in self.take_pending() if omitted is None else omitted:
            omission.objects.update(dict.fromkeys(objects))
            omission.values += [(name, value) for name in objects[:1] for value in values]

    def study_time(self, texts: Iterable[str], location: Location) -> float | None:
        """The first usable study time. Several are alternatives for different audiences, never a sum."""
        usable, faults = [], []
        for text in distinct(texts):
            try:
                usable.append(durations.minutes(text))
            except InputError as error:
                faults.append(error.message)
        for fault in faults:
            if usable:
                self.warn("unreadable-duration", fault, location)
            else:
                self.unread("unreadable-duration", fault, location, Aspect.STUDY_TIME)
        self.skipped["durations that are not study time"] += len(faults)
        self.skipped["study times after an object's first"] += len(usable[1:])
        return usable[0] if usable else None

    def ages(self, texts: Iterable[str]) -> Ages | None:
        """The narrowest range that holds all those stated."""
        stated = list(map(parse_ages, distinct(texts)))
        self.skipped["age ranges that are not in years, as 11-15 is"] += stated.count(None)
        if not any(stated):
            return None
        lows, highs = zip(*filter(None, stated), strict=True)
        return None if None in lows else min(lows), None if None in highs else max(highs)

    def unchecked(self, condition: str, why: str, location: Location) -> Tag:
        """Report a requirement that cannot be expressed, and give the tag that keeps it a gap."""
        condition = condition[:200]
        message = f"the prerequisite {condition!r} {why}, so it never counts as met."
        self.unread("unchecked-prerequisite", message, location, Aspect.REQUIREMENTS)
        return unmet(condition)

    def source(self, name: str, format: str, objects: list[ObjectRecord]) -> Source:
        skipped = dict(+self.skipped)
        if unused := +self.unused:
            names = ", ".join(sorted(unused)[:40]) + (", …" if len(unused) > 40 else "")
            skipped[one_line(f"fields that no check or search uses ({names})")] = unused.total()
        return Source(
            name,
            format,
            objects=objects,
            skipped=skipped,
            findings=[each.to_finding() if isinstance(each, Omission) else each for each in self.findings],
            unknown_fields=[UnknownField(each.to_finding(), each.values) for each in self._unknown.values()],
            headings=list(self._headings),
        )
