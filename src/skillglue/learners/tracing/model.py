"""A knowledge-tracing model: fitted by `fit_bkt`, or made directly with default or chosen parameters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_log import AnswerLog, read_answer_log
from skillglue.learners.arrays import EDGE, Floats
from skillglue.learners.models import Model, finite, flag, read_findings
from skillglue.learners.reading import Columns, options_for
from skillglue.learners.tracing.forecast import ContextEffects, Forecast
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import LOG_PACES, Chain, Differences, Mastery, mastery
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.result import Trace
from skillglue.learners.tracing.trace import trace
from skillglue.model import Finding, InputError
from skillglue.model.values import to_json


@dataclass(frozen=True)
class BktModel(Model):
    kind: ClassVar[str] = "bkt"

    pooled: BktParameters = field(default_factory=BktParameters)  # for every skill that is not in `skills`
    skills: Mapping[str, BktParameters] = field(default_factory=dict, repr=False)
    differences: Differences = field(default_factory=Differences, repr=False)
    forecasts: tuple[Forecast, ...] = field(default=(), repr=False)  # the first that suits a log is used
    log_likelihood: float | None = None  # of the answers that it was fitted to
    converged: bool = True
    findings: tuple[Finding, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        own = self.skills.values() if isinstance(self.skills, Mapping) else [None]
        if not all(isinstance(parameters, BktParameters) for parameters in (self.pooled, *own)):
            raise InputError("pooled must be BktParameters, and skills must map names to BktParameters.")

    def predict(self, log: Any, *, columns: Columns = None, ignore: Iterable[str] = ()) -> Floats:
        """For each row, in the order given, the probability of a right answer before that row is seen.

        For a row that names several skills, it is the mean of their predictions.
        """
        answers = read_answer_log(log, options_for(columns, ignore, log))
        return np.bincount(answers.given, self._predict(answers)) / np.bincount(answers.given)

    def _predict(self, answers: AnswerLog) -> Floats:
        for forecast in self.forecasts:
            if (answers.items or not forecast.use_items) and (
                answers.seconds is not None or not forecast.use_times
            ):
                histories = Histories(answers, forecast.use_items, forecast.use_times)
                return forecast.predict(histories, self.mastery(histories))
        return np.clip(self.mastery(Histories(answers)).predicted, EDGE, 1 - EDGE)

    def trace(
        self,
        log: Any,
        *,
        now: object = None,
        catalog: Catalog | None = None,
        columns: Columns = None,
        ignore: Iterable[str] = (),
    ) -> Trace:
        """What each learner knows at `now`, which is by default the time of the log's latest answer.

        One learner's answers need no learner column. With a catalog, skills are its classes.
        """
        options = options_for(columns, ignore, log, catalog=catalog)
        answers = read_answer_log(log, options, anonymous=True)
        return trace(self.chain, answers, now, catalog, self.converged, self.log_likelihood is not None)

    def mastery(self, histories: Histories) -> Mastery:
        return mastery(histories, self.chain)

    @property
    def chain(self) -> Chain:
        return Chain(self.pooled, self.skills, self.differences)

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json(self))

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        likelihood = fields["log_likelihood"]
        return cls(
            _parameters(fields["pooled"]),
            {name: _parameters(own) for name, own in fields["skills"].items()},
            _differences(fields["differences"]),
            tuple(map(_forecast, fields["forecasts"])),
            None if likelihood is None else finite(likelihood),
            flag(fields["converged"]),
            read_findings(fields["findings"]),
        )


def _parameters(fields: Mapping[str, Any]) -> BktParameters:
    return BktParameters(*(fields[name] for name in ("prior", "learn", "guess", "slip", "forgetting")))


def _weight(value: Any, least: float = -100) -> float:
    if not least <= value <= 100:
        raise ValueError(f"the weight {value} is out of range")
    return float(value)


def _weights(fields: Mapping[str, Any]) -> dict[str, float]:
    return {name: _weight(value) for name, value in fields.items()}


def _differences(fields: Mapping[str, Any]) -> Differences:
    shares = tuple(_weight(share, 0) for share in fields["pace_shares"])
    if len(shares) != len(LOG_PACES) or abs(sum(shares) - 1) > 1e-6:
        raise ValueError(f"pace_shares is not {len(LOG_PACES)} shares that add up to 1")
    prior, learn = (_weight(fields[name], 0) for name in ("ability_on_prior", "ability_on_learn"))
    skills, items = _weights(fields["skill_ease"]), _weights(fields["item_ease"])
    return Differences(_weight(fields["ease"]), skills, items, prior, learn, shares)


def _forecast(fields: Mapping[str, Any]) -> Forecast:
    contexts = {
        name: ContextEffects(tuple(map(finite, context["cuts"])), _weights(context["effects"]))
        for name, context in fields["contexts"].items()
    }
    weights, skills, slopes, items = (
        _weights(fields[name]) for name in ("weights", "skills", "slopes", "items")
    )
    return Forecast(
        flag(fields["use_items"]), flag(fields["use_times"]), weights, skills, slopes, items, contexts
    )
