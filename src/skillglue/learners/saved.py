"""What a model writes to its file."""

import json
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from skillglue.formats.saving import save
from skillglue.model import Finding, Location, Severity

FORMAT = "skillglue-model"
VERSION = 1


class Model(ABC):
    """A model that can be saved."""

    __slots__ = ()
    kind: ClassVar[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The whole model, as plain JSON values."""

    @classmethod
    @abstractmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. It raises KeyError, TypeError or ValueError for fields that cannot be."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all."""
        content = {"format": FORMAT, "version": VERSION, "kind": self.kind, "model": self.to_dict()}
        save(path, json.dumps(content, allow_nan=False, indent=1).encode() + b"\n")


def findings_to_list(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [
        {"code": f.code, "severity": f.severity.value, "message": f.message, "location": f.location._asdict()}
        for f in findings
    ]


def findings_from_list(listed: Iterable[Mapping[str, Any]]) -> tuple[Finding, ...]:
    return tuple(
        Finding(str(f["code"]), Severity(f["severity"]), str(f["message"]), Location(**f["location"]))
        for f in listed
    )


def finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a finite number")
    return number


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{value!r} is neither true nor false")
    return value
