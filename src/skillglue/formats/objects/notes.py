"""What a reader of learning objects has noticed and left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from skillglue.formats.objects import durations
from skillglue.formats.objects.ages import Ages, parse_ages
from skillglue.formats.objects.fields import distinct, one_line, unmet
from skillglue.model import Finding, InputError, Location, ObjectRecord, Severity, Source, Tag


@dataclass(slots=True)
class Notes:
    findings: list[Finding] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    unused: Counter[str] = field(default_factory=Counter)  # fields by name; they are reported together

    def study_time(self, texts: Iterable[str], location: Location) -> float | None:
        """The first usable study time. Several are alternatives for different audiences, never a sum."""
        usable = []
        for text in distinct(texts):
            try:
                usable.append(durations.minutes(text))
            except InputError as error:
                self.findings.append(
                    Finding("unreadable-duration", Severity.WARNING, error.message, location)
                )
                self.skipped["durations that are not study time"] += 1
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
        message = f"the prerequisite {condition!r} {why}, so it never counts as met. Check it by hand."
        self.findings.append(Finding("unchecked-prerequisite", Severity.WARNING, message, location))
        return unmet(condition)

    def source(self, name: str, format: str, objects: list[ObjectRecord]) -> Source:
        skipped = dict(+self.skipped)
        if unused := +self.unused:
            names = ", ".join(sorted(unused)[:40]) + (", …" if len(unused) > 40 else "")
            skipped[one_line(f"fields that no check or search uses ({names})")] = unused.total()
        return Source(name, format, objects=objects, skipped=skipped, findings=self.findings)
