"""Traced skills as the classes of a catalog. Each class is judged by its own answers, never a subclass's."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.coded_columns import recoded
from skillglue.learners.tracing.mastery_chain import Chain
from skillglue.learners.tracing.result import LearnerTrace
from skillglue.model import Finding, Location, Severity, UnknownNameError


def as_classes(
    model: Chain, log: AnswerLog, catalog: Catalog, findings: list[Finding]
) -> tuple[Chain, AnswerLog, set[str]]:
    """The model and the log with ids for names, so two spellings are one skill; and the names left over."""
    ids, strays = {}, set()
    for name in filter(None, log.skills.names):
        try:
            ids[name] = catalog.resolve(name)
        except UnknownNameError as error:
            strays.add(name)
            message = f"{error.message} The skill is traced, but counts for no class."
            place = log.table.location(log.skills.first_row(name))
            findings.append(Finding("unknown-skill", Severity.WARNING, message, place))
    fitted = {name: name for name in strays} | {ids[name]: name for name in ids if name in model.skills}
    if not fitted.keys() >= set(ids.values()):  # the model may spell the others differently
        fitted = _spellings(model.skills, catalog) | fitted
    skills, ease = model.skills, model.differences.skill_ease
    model = model._replace(
        skills={key: skills[name] for key, name in fitted.items() if name in skills},
        differences=replace(
            model.differences, skill_ease={key: ease.get(name, 0.0) for key, name in fitted.items()}
        ),
    )
    names = [ids.get(name, name) for name in log.skills.names]
    return model, replace(log, skills=recoded(log.skills.codes, names)), strays


def _spellings(names: Iterable[str], catalog: Catalog) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for name in names:
        with suppress(UnknownNameError):
            spellings.setdefault(catalog.resolve(name), name)
    return spellings


def class_knows(
    learner: LearnerTrace, catalog: Catalog, strays: Collection[str], place: Location, findings: list[Finding]
) -> tuple[str, ...]:
    """The known classes, less any that covers one which the learner has just failed and probably lacks."""
    knows = [skill for skill in learner.knows if skill not in strays]
    failed = {s.skill for s in learner.skills.values() if s.mastery < 0.5 and not s.answers[-1].correct}
    if not knows or not failed or failed.isdisjoint(catalog.closure(knows)):
        return tuple(knows)
    kept = []
    for skill in knows:
        if denied := failed & catalog.closure([skill]):
            who = f'the learner "{learner.id}"' if learner.id else "the learner"
            message = f'"{skill}" does not count for {who}, who fails "{min(denied)}", which it covers.'
            findings.append(Finding("conflicting-mastery", Severity.WARNING, message, place))
        else:
            kept.append(skill)
    return tuple(kept)
