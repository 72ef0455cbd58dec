"""The gaps that a project knows of, so that only new ones fail its check."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from skillglue.catalog.check import Report
from skillglue.catalog.gaps import Gap
from skillglue.formats.document import open_document
from skillglue.formats.markup import parse_json
from skillglue.formats.saving import save
from skillglue.model import InputError, Requirement, Timing

_FORMAT = "skillglue baseline 1"


class KnownGap(NamedTuple):
    """It names no row, line or cause, since these change while the gap stays."""

    path: str  # empty for the course as its sources state it
    object: str
    any_of: tuple[str, ...]  # sorted
    timing: Timing

    @classmethod
    def of(cls, gap: Gap, path: str) -> "KnownGap":
        return cls(path, gap.object, tuple(sorted(gap.any_of)), gap.requirement.timing)

    @property
    def requirement(self) -> Requirement:
        return Requirement(self.any_of, self.timing)


class Comparison(NamedTuple):
    new: tuple[Gap, ...]
    known: tuple[Gap, ...]
    gone: tuple[KnownGap, ...]

    @property
    def ok(self) -> bool:
        return not self.new


@dataclass(frozen=True, slots=True)
class Baseline:
    gaps: frozenset[KnownGap] = frozenset()

    def compare(self, report: Report, path: str = "") -> Comparison:
        found = [(gap, KnownGap.of(gap, path)) for gap in report.gaps]
        listed = {known for known in self.gaps if known.path == path}
        return Comparison(
            tuple(gap for gap, key in found if key not in listed),
            tuple(gap for gap, key in found if key in listed),
            tuple(sorted(listed.difference(key for _, key in found))),
        )

    def updated(self, report: Report, path: str = "") -> "Baseline":
        """With just this report's gaps for the path. Other paths keep theirs."""
        return Baseline(self.without([path]).gaps.union(KnownGap.of(gap, path) for gap in report.gaps))

    def without(self, paths: Iterable[str]) -> "Baseline":
        dropped = set(paths)
        return Baseline(frozenset(known for known in self.gaps if known.path not in dropped))

    @classmethod
    def read(cls, file: str | os.PathLike[str]) -> Self:
        document = open_document(file)
        refusal = InputError(
            "it is not a baseline. Check the name, or delete it and write it anew.", document.location
        )
        if not document.data.strip():
            return cls()
        stated = parse_json(document)
        try:
            gaps = [
                KnownGap(gap["path"], gap["object"], tuple(sorted(gap["any_of"])), Timing(gap["timing"]))
                for gap in stated["gaps"]
            ]
            texts = (text for gap in gaps for text in (gap.path, gap.object, *gap.any_of))
            is_baseline = stated["format"] == _FORMAT and all(isinstance(text, str) for text in texts)
        except (KeyError, TypeError, ValueError) as error:
            raise refusal from error
        if not is_baseline:
            raise refusal
        return cls(frozenset(gaps))

    def write(self, file: str | os.PathLike[str]) -> None:
        """Sorted, with a gap to a line, so that a change to it is easy to review."""
        rows = ",".join(f"\n  {json.dumps(gap._asdict(), ensure_ascii=False)}" for gap in sorted(self.gaps))
        save(file, f'{{"format": "{_FORMAT}", "gaps": [{rows}\n]}}\n'.encode())
