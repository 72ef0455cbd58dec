"""Values that every description of a learning object spells alike: names, ages and study time."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar
from urllib.parse import quote, unquote

from skillglue.formats import durations
from skillglue.formats.ages import Ages, parse_ages
from skillglue.model import Finding, InputError, Location, ObjectRecord, Severity, Source, Tag

NAMESPACE = "urn:skillglue:"
PLAIN_NAME = NAMESPACE + "name:"  # followed by any text, percent-encoded
UNMET = NAMESPACE + "unmet:"  # a requirement that cannot be checked; nothing teaches it

Choices: TypeAlias = tuple[tuple[Tag, ...], ...]
_Value = TypeVar("_Value")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_REQUIREMENT = re.compile(
    r"-*|none(?: required)?|n/a|no pre-?requisites?|keine|aucune?|geen|ningun[oa]", re.IGNORECASE
)


def printable(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return text if text.isprintable() else _NOT_XML.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def distinct(values: Iterable[_Value]) -> tuple[_Value, ...]:
    """The values that are not empty, once each, in order."""
    return tuple(dict.fromkeys(filter(None, values)))


def encode_name(name: str) -> str:
    return PLAIN_NAME + quote(name, safe="")


def decode_name(text: str) -> str:
    """The id that a file means: without the line breaks of its layout, and without `encode_name`."""
    if "\n" in text and "://" in text:
        text = "".join(line.strip() for line in text.splitlines())
    name = one_line(text)
    return unquote(name.removeprefix(PLAIN_NAME)) if name.startswith(PLAIN_NAME) else name


def unmet(condition: str) -> Tag:
    return Tag(UNMET + quote(condition, safe=""), f"{condition} (cannot be checked)")


def says_none(text: str) -> bool:
    """Whether free text in a field for prerequisites only says that there are none."""
    return bool(_NO_REQUIREMENT.fullmatch(text.rstrip(".")))


@dataclass(slots=True)
class Notes:
    """What a reader has noticed and left out so far."""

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
