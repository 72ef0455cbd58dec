"""The DINA model, with its attribute profiles limited to the ideal patterns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from skillglue.catalog import Catalog
from skillglue.learners.ascent import MAX_ITERATIONS, Ascent, Progress
from skillglue.learners.diagnosis.dina_calibration import Shrinkage, calibrate
from skillglue.learners.diagnosis.pattern_space import MAX_PATTERNS, PatternSpace, ideal_space
from skillglue.learners.diagnosis.q_matrix import read_test
from skillglue.learners.diagnosis.skill_order import skill_order
from skillglue.learners.latent_classes import AnswerRows
from skillglue.learners.models import Calibrated, finite, fit_findings, flagged_items
from skillglue.learners.prerequisites import read_prerequisites
from skillglue.learners.read_options import Columns, options_for
from skillglue.model import Finding, Severity
from skillglue.model.blas import one_thread
from skillglue.spaces import SetFamily, SkillMultiMap


@dataclass(frozen=True, kw_only=True)
class DinaModel(Calibrated):
    """A learner with every skill that an item needs gets it right, but for a slip. Others must guess.

    To classify learners with it, pass it to `diagnose`.
    """

    kind: ClassVar[str] = "dina"

    q_matrix: SkillMultiMap = field(compare=False)
    prerequisites: tuple[tuple[str, str], ...] = field(repr=False)  # those given, without a catalog's
    slip: tuple[float, ...]  # by item
    guess: tuple[float, ...]
    patterns: SetFamily
    # By pattern. Those that the test cannot tell apart divide their class's share as the prior does.
    shares: tuple[float, ...] = field(repr=False)

    @property
    def items(self) -> tuple[str, ...]:
        return self.q_matrix.items

    @property
    def skills(self) -> tuple[str, ...]:
        return self.q_matrix.skills

    @property
    def indistinguishable(self) -> tuple[tuple[frozenset[str], ...], ...]:
        """The groups of patterns that have the same expected responses."""
        return self._space.indistinguishable

    @property
    def prevalence(self) -> dict[str, float]:
        """By skill, the share of learners who have it."""
        return dict(zip(self.skills, (np.array(self.shares) @ self._space.patterns).tolist(), strict=True))

    @cached_property
    def _space(self) -> PatternSpace:
        return PatternSpace.of(self.q_matrix, self.patterns)

    def to_dict(self) -> dict[str, Any]:
        return {
            "skills": list(self.skills),
            "items": [
                {
                    "id": item,
                    "needs": list(map(sorted, self.q_matrix.competencies_for(item))),
                    "slip": s,
                    "guess": g,
                }
                for item, s, g in zip(self.items, self.slip, self.guess, strict=True)
            ],
            "prerequisites": list(map(list, self.prerequisites)),
            "patterns": [
                {"skills": list(compress(self.skills, row)), "share": share}
                for row, share in zip(self._space.patterns.tolist(), self.shares, strict=True)
            ],
            **self._fit_to_dict(),
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        items, skills = fields["items"], fields["skills"]
        slip, guess = (tuple(finite(item[name]) for item in items) for name in ("slip", "guess"))
        shares = {frozenset(pattern["skills"]): finite(pattern["share"]) for pattern in fields["patterns"]}
        if not items or not all(0 < s < 1 and 0 < g < 1 - s + 1e-9 for s, g in zip(slip, guess, strict=True)):
            raise ValueError("each item needs a slip and a guess above 0, whose sum is at most 1")
        if abs(sum(shares.values()) - 1) > 1e-6 or min(shares.values()) < 0:
            raise ValueError("the patterns' shares must add up to 1")
        patterns = SetFamily(skills, shares)
        return cls(
            q_matrix=SkillMultiMap([i["id"] for i in items], skills, {i["id"]: i["needs"] for i in items}),
            prerequisites=tuple(read_prerequisites(list(fields["prerequisites"]))),
            slip=slip,
            guess=guess,
            patterns=patterns,
            shares=tuple(map(shares.__getitem__, patterns)),
            **cls._fit_from_dict(fields),
        )


@one_thread()
def fit_dina(
    responses: Any,
    q_matrix: Any = None,
    prerequisites: Any = (),
    *,
    catalog: Catalog | None = None,
    admit: str = "all",
    max_patterns: int = MAX_PATTERNS,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress | None = None,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> DinaModel:
    """Fit each item's slip and guess, and each ideal pattern's share, by marginal maximum likelihood."""
    options = options_for(columns, ignore, responses, q_matrix, prerequisites, catalog=catalog)
    sheet, skill_map, pairs = read_test(responses, q_matrix, prerequisites, catalog, options)
    order = skill_order(skill_map.skills, pairs, catalog, admit)
    space, prior = ideal_space(skill_map, order, admit, max_patterns)
    ascent = Ascent(max_iterations, progress)
    fit = calibrate(AnswerRows(sheet.scores), space.solves, Shrinkage(), ascent)
    findings = [*fit_findings(sheet, ascent), *order.findings]
    if items := flagged_items(sheet, fit.noise.slip + fit.noise.guess > 0.999):
        message = f"masters do no better than others on the items {items}. Check their key and their skills."
        findings.append(Finding("uninformative-item", Severity.WARNING, message, sheet.location))
    return DinaModel(
        q_matrix=skill_map,
        prerequisites=tuple(pairs),
        slip=tuple(fit.noise.slip.tolist()),
        guess=tuple(fit.noise.guess.tolist()),
        patterns=space.family,
        shares=tuple((prior * (fit.shares / space.by_class(prior))[space.class_of]).tolist()),
        log_likelihood=fit.log_likelihood,
        converged=ascent.converged,
        iterations=ascent.steps,
        findings=tuple(findings),
    )
