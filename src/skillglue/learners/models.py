"""What all models share: how they are saved, and what they say about their own fit."""

import json
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any, ClassVar, Self

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.saving import save
from skillglue.learners.arrays import Flags
from skillglue.learners.ascent import Ascent
from skillglue.model import Finding, InputError, Severity
from skillglue.model.values import from_json, to_json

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


@dataclass(frozen=True, kw_only=True)
class Calibrated(Model):
    log_likelihood: float  # marginal, of the answers that the model was fitted to
    converged: bool
    iterations: int
    findings: tuple[Finding, ...]

    def _fit_to_dict(self) -> dict[str, Any]:
        return {
            "log_likelihood": self.log_likelihood,
            "converged": self.converged,
            "iterations": self.iterations,
            "findings": to_json(self.findings),
        }

    @staticmethod
    def _fit_from_dict(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "log_likelihood": finite(fields["log_likelihood"]),
            "converged": flag(fields["converged"]),
            "iterations": int(fields["iterations"]),
            "findings": read_findings(fields["findings"]),
        }


def flagged_items(sheet: AnswerSheet, flags: Flags | np.bool_) -> str:
    """For a message: the flagged items, or nothing."""
    items = [item for item, flag in zip(sheet.items, np.ravel(flags), strict=True) if flag]
    return brief(items) if items else ""


def require_answers(sheet: AnswerSheet) -> None:
    if sheet.scores.max(initial=-1) < 0:
        raise InputError("no answer is scored. Write 1 for right and 0 for wrong.", sheet.location)


def fit_findings(sheet: AnswerSheet, ascent: Ascent) -> list[Finding]:
    findings = list(sheet.findings)
    if items := flagged_items(sheet, (sheet.scores < 0).all(axis=0)):
        message = f"nobody answered the items {items}, so nothing was learned about them."
        findings.append(Finding("unanswered-item", Severity.WARNING, message, sheet.location))
    return [*findings, *ascent.findings(sheet.location)]


def read_findings(listed: Iterable[Mapping[str, Any]]) -> tuple[Finding, ...]:
    return tuple(from_json(Finding, finding) for finding in listed)


def finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a finite number")
    return number


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{value!r} is neither true nor false")
    return value
