"""Find out from one test which skills each learner has."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_sheet import AnswerSheet
from skillglue.learners.arrays import Flags, Floats, Indices
from skillglue.learners.ascent import MAX_ITERATIONS, Ascent, Progress
from skillglue.learners.diagnosis import classification
from skillglue.learners.diagnosis.classification import Classified, ListedPatterns
from skillglue.learners.diagnosis.dina import DinaModel
from skillglue.learners.diagnosis.dina_calibration import Noise
from skillglue.learners.diagnosis.estimates import estimate_skills
from skillglue.learners.diagnosis.pattern_space import (
    MAX_PATTERNS,
    ideal_space,
    independent_parts,
    skills_involved,
)
from skillglue.learners.diagnosis.q_matrix import read_test
from skillglue.learners.diagnosis.remedies import RemedialPath, remedial_path
from skillglue.learners.diagnosis.result import Bearing, Diagnosis, LearnerDiagnosis, RulePoint, SkillEstimate
from skillglue.learners.diagnosis.skill_network import SkillNetwork
from skillglue.learners.diagnosis.skill_order import SkillOrder, name_resolver, skill_order
from skillglue.learners.models import fit_findings
from skillglue.learners.prerequisites import skill_name
from skillglue.learners.presumption import Presuppositions, StartingPoint
from skillglue.learners.read_options import Columns, options_for
from skillglue.learners.status import KNOWN_AT, USUAL_GUESS, USUAL_SLIP, SkillStatus
from skillglue.model import Finding, InputError, LimitError, Location, Severity
from skillglue.model.blas import one_thread
from skillglue.spaces import SkillMultiMap
from skillglue.spaces.labels import as_collection

METHODS = ("posterior", "rule-space")
_LEAST_NOISE = 0.02  # a fitted guess of 0 would let one lucky answer prove a skill


class _Part(NamedTuple):
    """Skills that can be diagnosed apart from the rest, with their places in the whole test."""

    patterns: ListedPatterns | SkillNetwork
    items: Indices
    skills: Indices


@one_thread()
def diagnose(
    responses: Any,
    q_matrix: Any = None,
    prerequisites: Any = (),
    catalog: Catalog | None = None,
    method: str = "posterior",
    *,
    model: DinaModel | None = None,
    slip: float | Mapping[str, float] | None = None,
    guess: float | Mapping[str, float] | None = None,
    knows: Iterable[str] = (),
    threshold: float = KNOWN_AT,
    admit: str = "all",
    max_patterns: int = MAX_PATTERNS,
    progress: Progress | None = None,
    columns: Columns = None,
    ignore: Iterable[str] = (),
) -> Diagnosis:
    """Classify each learner among the ideal patterns of the approximate subgraph.

    Slip and guess are those given, or the model's, or else are estimated from these answers. A model also
    supplies the Q-matrix and its prerequisites. `knows` is what everybody knew before, which paths leave out.
    """
    method = _check_arguments(method, threshold, model)
    options = options_for(columns, ignore, responses, q_matrix, prerequisites, catalog=catalog)
    q_matrix = model.q_matrix if model and q_matrix is None else q_matrix
    sheet, skill_map, stated = read_test(responses, q_matrix, prerequisites, catalog, options)
    pairs = [*(model.prerequisites if model else ()), *stated]
    order = skill_order(skill_map.skills, pairs, catalog, admit)
    parts = [
        _part(part, skill_map, order, admit, max_patterns) for part in independent_parts(skill_map, order)
    ]
    ascent = Ascent(MAX_ITERATIONS * (len(parts) + 1), progress)
    noise = _noise(sheet, parts, model, slip, guess, ascent)
    if method == "posterior":
        classified, points = _by_posterior(sheet, parts, noise, ascent), None
    else:
        space, prior = ideal_space(skill_map, order, admit, max_patterns)
        classified, points = classification.in_rule_space(sheet.scores, space, prior, noise, ascent)
    entry = tuple(name_resolver(catalog)(skill_name(skill), None) for skill in as_collection(knows, "knows"))
    held = set(entry) if catalog is None else catalog.closure(entry)
    bearing = _bearing(skill_map, parts)
    presupposed = Presuppositions(catalog, pairs, admit)
    informed = method != "posterior" or any(given is not None for given in (model, slip, guess))
    skills, uses = skill_map.skills, skills_involved(skill_map)
    # Only the model can tell which of several ways to solve an item a learner took.
    has_ways = [len(skill_map.competencies_for(item)) > 1 for item in skill_map.items]
    modelled = [informed or bool(column.any()) for column in uses[has_ways].T]
    estimates = estimate_skills(
        sheet, skills, uses, classified.probabilities, bearing, modelled, presupposed, threshold
    )
    learners = _learners(
        sheet, estimates, classified.patterns & bearing.backs(sheet.scores), order, presupposed, held, admit
    )
    if points is not None:
        located = map(RulePoint, points.theta.tolist(), points.zeta.tolist())
        learners = [replace(one, point=point) for one, point in zip(learners, located, strict=True)]
    return Diagnosis(
        method,
        float(threshold),
        skill_map.skills,
        skill_map.items,
        tuple(noise.slip.tolist()),
        tuple(noise.guess.tolist()),
        {learner.id: learner for learner in learners},
        entry,
        ascent.converged,
        (*fit_findings(sheet, ascent), *order.findings, *_unlisted_findings(parts, sheet.location)),
        tuple(part.patterns for part in parts),
        sheet.scores,
        bearing,
    )


def _check_arguments(method: str, threshold: float, model: DinaModel | None) -> str:
    if not isinstance(threshold, Real) or not 0.5 < threshold < 1:
        raise InputError(f"threshold is {brief(threshold)}. Give a probability above 0.5 and below 1.")
    if model is not None and not isinstance(model, DinaModel):
        raise InputError(f"model is a {type(model).__name__}. Give a DINA model, as fit_dina returns.")
    if (name := str(method).lower().replace("_", "-").replace(" ", "-")) not in METHODS:
        raise InputError(f'method is {brief(method)}. Choose "posterior" or "rule-space".')
    return name


def _part(
    part: SkillMultiMap, whole: SkillMultiMap, order: SkillOrder, admit: str, max_patterns: int
) -> _Part:
    patterns: ListedPatterns | SkillNetwork
    try:
        patterns = ListedPatterns(*ideal_space(part, order, admit, max_patterns))
    except LimitError:
        patterns = SkillNetwork(part, order, admit, max_patterns)
    return _Part(
        patterns,
        np.array([whole.item_position[item] for item in part.items], np.intp),
        np.array([whole.skill_position[skill] for skill in part.skills], np.intp),
    )


def _unlisted_findings(parts: list[_Part], place: Location) -> list[Finding]:
    count = sum(len(part.skills) for part in parts if isinstance(part.patterns, SkillNetwork))
    message = (
        f"{count:,} skills have too many ideal patterns to list. Their probabilities are unaffected, "
        "but the patterns that the test cannot tell apart are not reported."
    )
    return [Finding("patterns-not-listed", Severity.INFO, message, place)] if count else []


def _noise(
    sheet: AnswerSheet, parts: list[_Part], model: DinaModel | None, slip: Any, guess: Any, ascent: Ascent
) -> Noise:
    noise = Noise(np.full(len(sheet.items), USUAL_SLIP), np.full(len(sheet.items), USUAL_GUESS))
    if model is not None:
        fitted = {item: (s, g) for item, s, g in zip(model.items, model.slip, model.guess, strict=True)}
        if unknown := [item for item in sheet.items if item not in fitted]:
            raise InputError(f"The model lacks the items {brief(unknown)}. Fit it again, or leave it out.")
        noise = Noise(*np.array([fitted[item] for item in sheet.items]).T)
    elif slip is None and guess is None:
        for patterns, items, _ in parts:
            if len(items):
                noise.slip[items], noise.guess[items] = patterns.noise(sheet.scores[:, items], ascent)
    least_slip = noise.slip.clip(_LEAST_NOISE, 1 - _LEAST_NOISE)
    noise = Noise(least_slip, noise.guess.clip(_LEAST_NOISE, 1 - least_slip))
    noise = Noise(
        _with_given_chances(slip, "slip", sheet.items, noise.slip),
        _with_given_chances(guess, "guess", sheet.items, noise.guess),
    )
    if (noise.slip + noise.guess > 1 + 1e-9).any():
        raise InputError(
            "slip and guess add up to over 1, so a right answer would count against. Lower them."
        )
    return noise


def _with_given_chances(chances: Any, name: str, items: Sequence[str], others: Floats) -> Floats:
    if chances is None:
        return others
    by_item = (
        {str(i): c for i, c in chances.items()}
        if hasattr(chances, "items")
        else dict.fromkeys(items, chances)
    )
    if unknown := sorted(by_item.keys() - set(items)):
        raise InputError(f"{name} names {brief(unknown)}, not among the items. Name only {brief(items)}.")
    if not all(isinstance(chance, Real) and 0 < float(chance) < 1 for chance in by_item.values()):
        raise InputError(
            f"{name} is {brief(chances)}. Give a chance above 0 and below 1, or one for each item."
        )
    return np.array([by_item.get(item, other) for item, other in zip(items, others, strict=True)], float)


def _by_posterior(sheet: AnswerSheet, parts: list[_Part], noise: Noise, ascent: Ascent) -> Classified:
    shape = len(sheet.learners), sum(len(part.skills) for part in parts)
    probabilities, patterns = np.empty(shape), np.empty(shape, bool)
    for part, items, skills in parts:
        probabilities[:, skills], patterns[:, skills] = part.classify(
            sheet.scores[:, items], Noise(noise.slip[items], noise.guess[items]), ascent
        )
    return Classified(probabilities, patterns)


def _bearing(skill_map: SkillMultiMap, parts: list[_Part]) -> Bearing:
    uses = skills_involved(skill_map)
    bearing = Bearing(uses.copy(), uses.copy())
    for patterns, items, skills in parts:
        cells = np.ix_(items, skills)
        bearing.right[cells] = uses[cells] @ patterns.implies
        bearing.wrong[cells] = uses[cells] @ patterns.implies.T
    return bearing


def _learners(
    sheet: AnswerSheet,
    estimates: Iterable[dict[str, SkillEstimate]],
    patterns: Flags,
    order: SkillOrder,
    presupposed: Presuppositions,
    entry: Collection[str],
    admit: str,
) -> list[LearnerDiagnosis]:
    advice: dict[tuple[tuple[SkillStatus, bool], ...], tuple[StartingPoint, RemedialPath]] = {}
    learners, absences = [], (sheet.scores.max(axis=1) < 0).tolist()
    for name, skills, likely, absent in zip(
        sheet.learners, estimates, patterns.tolist(), absences, strict=True
    ):
        statuses = {skill: each.status for skill, each in skills.items()}
        key = tuple((each.status, each.tally.casts_doubt) for each in skills.values())
        if key not in advice:
            start = presupposed.starting_point(skills)
            advice[key] = start, remedial_path(order.graph, statuses, start.presumed, entry, admit)
        (knows, presumed, conflicts), path = advice[key]
        pattern = tuple(
            skill
            for (skill, status), is_likely in zip(statuses.items(), likely, strict=True)
            if status is SkillStatus.KNOWN or (is_likely and status is not SkillStatus.NOT_KNOWN)
        )
        steps = RemedialPath((), ()) if absent else path
        learners.append(LearnerDiagnosis(name, skills, pattern, knows, presumed, *steps, conflicts, absent))
    return learners
