"""Traced skills as the classes of a catalog. Each class is judged by its own answers, never a subclass's."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from skillglue.catalog import Catalog
from skillglue.formats.answers.answer_log import AnswerLog
from skillglue.formats.answers.coded_columns import recode
from skillglue.learners.tracing.mastery_chain import Chain
from skillglue.model import Finding, Severity, UnknownNameError


def as_classes(
    chain: Chain, log: AnswerLog, catalog: Catalog, findings: list[Finding]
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
    fitted = {name: name for name in strays} | {ids[name]: name for name in ids if name in chain.skills}
    if not fitted.keys() >= set(ids.values()):  # the model may spell the others differently
        fitted = _spellings(chain.skills, catalog) | fitted
    skills, ease = chain.skills, chain.differences.skill_ease
    chain = chain._replace(
        skills={key: skills[name] for key, name in fitted.items() if name in skills},
        differences=replace(
            chain.differences, skill_ease={key: ease.get(name, 0.0) for key, name in fitted.items()}
        ),
    )
    names = [ids.get(name, name) for name in log.skills.names]
    return chain, replace(log, skills=recode(log.skills.codes, names)), strays


def _spellings(names: Iterable[str], catalog: Catalog) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for name in names:
        with suppress(UnknownNameError):
            spellings.setdefault(catalog.resolve(name), name)
    return spellings
