"""Item response theory: the Rasch model, and the 2PL model in one or more dimensions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from reprlib import repr as brief
from typing import Any, ClassVar, Self

import numpy as np

from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.formats.answers.sheet_reading import read_answer_sheet
from skillglue.learners.arrays import logistic
from skillglue.learners.ascent import MAX_ITERATIONS, Ascent, Progress
from skillglue.learners.irt.ability import METHODS, Ability, Items, estimate_abilities, most_informative
from skillglue.learners.irt.belief import AbilityBelief
from skillglue.learners.irt.calibration import (
    MAX_DIMENSIONS,
    MAX_SLOPE,
    IrtCalibration,
    calibrate,
    constant_items,
)
from skillglue.learners.item_columns import model_columns
from skillglue.learners.latent_classes import AnswerRows
from skillglue.learners.models import Calibrated, finite, fit_findings, flagged_items, require_answers
from skillglue.learners.read_options import Columns, options_for
from skillglue.model import Finding, InputError, LimitError, Severity
from skillglue.model.blas import one_thread
from skillglue.model.messages import argument
from skillglue.spaces.labels import check_count, distinct_labels, positions

MODELS = ("rasch", "2pl")


@dataclass(frozen=True, kw_only=True)
class IrtModel(Calibrated):
    """The logit of a right answer is `slopes · ability + intercept`. Abilities are normal, with mean 0."""

    kind: ClassVar[str] = "irt"

    model: str
    items: tuple[str, ...]
    slopes: tuple[tuple[float, ...], ...]  # by item, then dimension; all 1 in the Rasch model
    intercepts: tuple[float, ...]
    ability_sd: float  # estimated in the Rasch model, and 1 in the others

    @property
    def dimensions(self) -> int:
        return len(self.slopes[0])

    @cached_property
    def discrimination(self) -> tuple[float, ...]:
        """Each item's slope or, in several dimensions, the length of its slopes."""
        return tuple(slopes[0] if len(slopes) == 1 else math.hypot(*slopes) for slopes in self.slopes)

    @cached_property
    def difficulty(self) -> tuple[float, ...]:
        """The ability, along the item's own direction, at which a right answer is an even chance."""
        return tuple(-d / (a or 1e-9) for a, d in zip(self.discrimination, self.intercepts, strict=True))

    @one_thread()
    def abilities(
        self, responses: Any, method: str = "eap", *, columns: Columns = None, ignore: Iterable[str] = ()
    ) -> dict[str, Ability]:
        """By learner: the posterior mean ("eap"), its mode ("map"), or the likelihood's maximum ("mle")."""
        if method not in METHODS:
            raise InputError(f"method is {brief(method)}. Choose one of {', '.join(METHODS)}.")
        sheet = model_columns(responses, self.items, options_for(columns, ignore, responses))
        estimates = estimate_abilities(self._scoring, sheet.scores, method, self.ability_sd)
        return dict(zip(sheet.learners, estimates, strict=True))

    def ability(self, answers: Any, method: str = "eap") -> Ability:
        """For one learner, from a mapping of items to answers, or an answer for each item in order."""
        if hasattr(answers, "items"):
            answers = dict.fromkeys(self.items) | {str(item): answer for item, answer in answers.items()}
        return self.abilities([answers], method).popitem()[1]

    @one_thread()
    def next_items(
        self, responses: Any, *, columns: Columns = None, ignore: Iterable[str] = ()
    ) -> dict[str, str | None]:
        """By learner, the most informative of the items that they have not answered, if any is left."""
        sheet = model_columns(responses, self.items, options_for(columns, ignore, responses))
        best = most_informative(self._scoring, sheet.scores)
        return {
            name: None if i is None else self.items[i] for name, i in zip(sheet.learners, best, strict=True)
        }

    def chances(self, ability: Ability | float | Any) -> dict[str, float]:
        """By item, the probability of a right answer at this ability."""
        try:
            values = np.array(ability.values if isinstance(ability, Ability) else ability, float, ndmin=1)
        except (TypeError, ValueError):
            values = np.empty(0)
        if values.shape != (self.dimensions,) or not np.isfinite(values).all():
            raise InputError(f"ability is {brief(ability)}. Give a finite number for each dimension.")
        chances = logistic(self._standardised.logits(values / self.ability_sd))
        return dict(zip(self.items, chances.tolist(), strict=True))

    def start(self, drift: float = 0.0) -> AbilityBelief:
        """A new learner, to be updated answer by answer. `drift` is the variance that a unit of time adds."""
        return AbilityBelief.prior(self._scoring, self._position, self.ability_sd, drift)

    @cached_property
    def _standardised(self) -> Items:
        """The parameters on the scale where abilities have the standard deviation 1."""
        return Items(np.array(self.slopes) * self.ability_sd, np.array(self.intercepts))

    @cached_property
    def _scoring(self) -> Items:
        """Without the items that run backward, which are probably miskeyed."""
        items = self._standardised
        return Items(np.where(items.backward[:, None], 0.0, items.slopes), items.intercepts)

    @cached_property
    def _position(self) -> dict[str, int]:
        return positions(self.items)

    def to_dict(self) -> dict[str, Any]:
        columns = zip(
            self.items, self.discrimination, self.difficulty, self.slopes, self.intercepts, strict=True
        )
        return {
            "model": self.model,
            "dimensions": self.dimensions,
            "ability_sd": self.ability_sd,
            "items": [
                {"id": item, "discrimination": a, "difficulty": b, "slopes": list(slopes), "intercept": d}
                for item, a, b, slopes, d in columns
            ],
            **self._fit_to_dict(),
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        items, spread = fields["items"], finite(fields["ability_sd"])
        slopes = tuple(tuple(map(finite, item["slopes"])) for item in items)
        intercepts = tuple(finite(item["intercept"]) for item in items)
        if {len(row) for row in slopes} != {fields["dimensions"]} or not 0 < len(slopes[0]) <= MAX_DIMENSIONS:
            raise ValueError("each item needs one slope for each dimension")
        if fields["model"] not in MODELS or not 1e-3 <= spread <= 1e3:
            raise ValueError("the model's name or the spread of ability is impossible")
        if max(np.abs(slopes).max(), np.abs(intercepts).max()) > 1e3:
            raise ValueError("a slope or an intercept is out of range")
        return cls(
            model=fields["model"],
            items=distinct_labels([item["id"] for item in items], "items"),
            slopes=slopes,
            intercepts=intercepts,
            ability_sd=spread,
            **cls._fit_from_dict(fields),
        )


@one_thread()
def fit_irt(
    responses: Any,
    model: str = "2pl",
    dimensions: int = 1,
    *,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress | None = None,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> IrtModel:
    """Fit by marginal maximum likelihood. `responses` is a wide table, a long log or an array."""
    rasch = _is_rasch(model, dimensions)
    sheet = read_answer_sheet(responses, (), options_for(columns, ignore, responses))
    require_answers(sheet)
    if len(sheet.items) <= dimensions:
        message = f"this model needs at least {dimensions + 1} items. Give more."
        raise InputError(message, sheet.location)
    rows, ascent = AnswerRows(sheet.scores), Ascent(max_iterations, progress)
    fit = calibrate(rows, dimensions, rasch, ascent)
    spread = float(fit.slopes[0, 0]) if rasch else 1.0
    return IrtModel(
        model="rasch" if rasch else "2pl",
        items=sheet.items,
        slopes=tuple(map(tuple, (fit.slopes / spread).tolist())),
        intercepts=tuple(fit.intercepts.tolist()),
        ability_sd=spread,
        log_likelihood=fit.log_likelihood,
        converged=ascent.converged,
        iterations=ascent.steps,
        findings=(*fit_findings(sheet, ascent), *_item_findings(sheet, rows, fit)),
    )


def _is_rasch(model: str, dimensions: int) -> bool:
    if (name := str(model).lower()) not in MODELS:
        raise InputError(f'model is {brief(model)}. Choose "rasch" or "2pl".')
    check_count(dimensions, "dimensions")
    if dimensions > MAX_DIMENSIONS:
        raise LimitError(
            f"dimensions is {dimensions}, past the limit of {MAX_DIMENSIONS}. Try "
            + argument("model", "dina", in_python="fit_dina")
            + "."
        )
    if name == "rasch" and dimensions > 1:
        raise InputError("The Rasch model has one dimension. Use " + argument("model", "2pl") + " for more.")
    return name == "rasch"


def _item_findings(sheet: AnswerSheet, rows: AnswerRows, fit: IrtCalibration) -> list[Finding]:
    findings, place = [], sheet.location
    if items := flagged_items(sheet, constant_items(rows) & (rows.answered > 0)):
        message = f"everybody gave the same answer to the items {items}, so their difficulty is only a bound."
        findings.append(Finding("constant-item", Severity.WARNING, message, place))
    if items := flagged_items(sheet, np.linalg.norm(fit.slopes, axis=1) > 0.99 * MAX_SLOPE):
        message = (
            f"the slopes of the items {items} stopped at their bound, so standard errors are too small. "
            "Give more learners, or use " + argument("model", "rasch") + "."
        )
        findings.append(Finding("extreme-discrimination", Severity.WARNING, message, place))
    if items := flagged_items(sheet, Items(fit.slopes, fit.intercepts).backward):
        message = (
            f"weaker learners do better on the items {items}, so abilities leave them out. Check their key."
        )
        findings.append(Finding("negative-discrimination", Severity.WARNING, message, place))
    if fit.coarse:
        message = "the grid of abilities is too coarse for an exact fit. Try fewer dimensions."
        findings.append(Finding("coarse-integration", Severity.WARNING, message, place))
    return findings
