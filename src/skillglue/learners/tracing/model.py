"""A knowledge-tracing model: fitted by `fit_bkt`, or made directly with default or chosen parameters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from reprlib import repr as brief
from typing import Any, ClassVar, Self

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_log import AnswerLog, read_answer_log
from skillglue.formats.answers.coded_columns import lookalikes
from skillglue.formats.answers.scores import UNSCORED
from skillglue.formats.answers.timestamps import moment
from skillglue.learners.arrays import EDGE, Floats
from skillglue.learners.blame import LOOKED_BACK
from skillglue.learners.models import Model, finite, flag, read_findings
from skillglue.learners.presumption import Presuppositions
from skillglue.learners.read_options import Columns, options_for
from skillglue.learners.tracing.classes import as_classes
from skillglue.learners.tracing.forecast import ContextEffects, Forecast
from skillglue.learners.tracing.histories import Histories
from skillglue.learners.tracing.mastery_chain import LOG_PACES, Chain, Differences, Mastery, mastery
from skillglue.learners.tracing.parameters import BktParameters
from skillglue.learners.tracing.result import Trace
from skillglue.learners.tracing.states import LearnerState, advance
from skillglue.learners.tracing.trace import trace_learner
from skillglue.model import Finding, InputError, Location, Severity
from skillglue.model.messages import argument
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
        order = _presuppositions(catalog)
        answers, findings = read_answer_log(log, options, anonymous=True), list[Finding]()
        answers, seconds = _until(answers, now, findings)
        states = self._advance(answers, catalog, findings)
        learners = {name: trace_learner(state, seconds, order) for name, state in states.items()}
        place = Location(answers.table.name)
        findings += (finding for each in learners.values() for finding in each.conflict_findings(place))
        return Trace(seconds, learners, tuple(findings))

    def advance(self, state: LearnerState, log: Any, *, catalog: Catalog | None = None) -> LearnerState:
        """One learner's state after some more answers, in time that does not grow with the earlier ones.

        Start from `LearnerState(id)`, and keep to one catalog. It lists each skill's latest 50 answers.
        """
        answers, findings = read_answer_log(log, anonymous=True), list(state.findings)
        if len(answers.learners.names) > 1:
            raise InputError("a state is one learner's. Give only their answers.", answers.table.location())
        if not (rows := Histories(answers).of_learner.rows).size:
            return state
        seconds = None if answers.seconds is None else float(answers.seconds[rows[0]])
        if not state.admits(seconds, answers.items and answers.items.names[answers.items.codes[rows[0]]]):
            raise InputError("these answers do not all follow the state's latest. Start from a new state.")
        [later] = self._advance(answers, catalog, findings, state, LOOKED_BACK).values()
        distinct = {finding.message: finding for finding in reversed(findings)}
        return replace(later, id=state.id, findings=tuple(reversed(distinct.values())))

    def trace_state(
        self, state: LearnerState, *, now: object = None, catalog: Catalog | None = None
    ) -> Trace:
        """As `trace`, for the answers that a state was advanced by."""
        seconds = state.latest and state.latest.timestamp if now is None else moment(now)
        learner = trace_learner(state, seconds, _presuppositions(catalog))
        findings = (*state.findings, *learner.conflict_findings(Location("the answers")))
        return Trace(seconds, {state.id: learner}, findings)

    def _advance(
        self,
        log: AnswerLog,
        catalog: Catalog | None,
        findings: list[Finding],
        earlier: LearnerState | None = None,
        keep: int | None = None,
    ) -> dict[str, LearnerState]:
        """It adds to `findings` what it notices."""
        chain, strays, place = self.chain, set(earlier.strays if earlier else ()), Location(log.table.name)
        findings += log.findings if catalog is None else lookalikes(log.learners.names, "learners", place)
        if not self.converged:
            remedy = "Fit it again with a higher " + argument("max_iterations") + "."
            message: str = "the model's fit had not converged. " + remedy
            findings.append(Finding("not-converged", Severity.WARNING, message, place))
        if log.skills.names[:1] == ("",):
            message = "answers that name no skill, as this one, count for none."
            findings.append(
                Finding("no-skill", Severity.WARNING, message, log.table.location(log.skills.first_row("")))
            )
        if catalog is not None:
            chain, log, unknown = as_classes(chain, log, catalog, findings)
            strays |= unknown
        unseen = [name for name in log.skills.names if name and name not in chain.skills]
        if unseen and self.log_likelihood is not None:  # an unfitted model pools them all
            message = (
                f"the model was not fitted to the skills {brief(unseen)}, so they use its pooled parameters."
            )
            findings.append(Finding("pooled-skill", Severity.WARNING, message, place))
        states, left_over = advance(chain, log, earlier, keep), frozenset(strays)
        return {name: replace(state, strays=left_over) for name, state in states.items()}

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


def _presuppositions(catalog: Catalog | None) -> Presuppositions:
    if catalog is not None and not isinstance(catalog, Catalog):
        raise InputError(f"a {type(catalog).__name__} is not a catalog. Give what skillglue.load returns.")
    return Presuppositions(catalog)


def _until(log: AnswerLog, now: object, findings: list[Finding]) -> tuple[AnswerLog, float | None]:
    """The log without the scores that came after `now`, and that time in seconds."""
    seconds = None if now is None else moment(now)
    if log.seconds is None:
        return log, seconds
    seconds = float(np.nanmax(log.seconds)) if seconds is None else seconds
    if (later := log.seconds > seconds).any():
        message = f"answers from after the time asked about are left out: {later.sum():,} in all."
        findings.append(
            Finding("later-answers", Severity.INFO, message, log.table.location(int(later.argmax())))
        )
        log = replace(log, correct=np.where(later, np.int8(UNSCORED), log.correct))
    return log, seconds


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
