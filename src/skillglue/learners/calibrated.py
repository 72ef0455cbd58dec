"""What every IRT and DINA model says about its own fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.learners.arrays import Flags
from skillglue.learners.ascent import Ascent
from skillglue.learners.saved import Model, findings_from_list, findings_to_list, finite, flag
from skillglue.model import Finding, InputError, Severity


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
            "findings": findings_to_list(self.findings),
        }

    @staticmethod
    def _fit_from_dict(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "log_likelihood": finite(fields["log_likelihood"]),
            "converged": flag(fields["converged"]),
            "iterations": int(fields["iterations"]),
            "findings": findings_from_list(fields["findings"]),
        }


def items_where(sheet: AnswerSheet, flags: Flags | np.bool_) -> str:
    """For a message: the flagged items, or nothing."""
    items = [item for item, flag in zip(sheet.items, np.ravel(flags), strict=True) if flag]
    return brief(items) if items else ""


def require_answers(sheet: AnswerSheet) -> None:
    if sheet.scores.max(initial=-1) < 0:
        raise InputError("no answer is scored. Write 1 for right and 0 for wrong.", sheet.location)


def fit_findings(sheet: AnswerSheet, ascent: Ascent) -> list[Finding]:
    findings = list(sheet.findings)
    if items := items_where(sheet, (sheet.scores < 0).all(axis=0)):
        message = f"nobody answered the items {items}, so nothing was learned about them."
        findings.append(Finding("unanswered-item", Severity.WARNING, message, sheet.location))
    return [*findings, *ascent.findings(sheet.location)]
