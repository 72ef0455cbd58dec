"""Diagnoses, models and traces as lines for a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.catalog.wording import Show
from skillglue.model.text import counted, listing
from skillglue.render.phrases import Phrases, minutes
from skillglue.render.text.lines import Lines, first_few

if TYPE_CHECKING:
    from skillglue.catalog.offers import Advice
    from skillglue.learners import (
        Ability,
        BktModel,
        Diagnosis,
        DinaModel,
        Evaluation,
        IrtModel,
        RemedialPlan,
        Trace,
    )
    from skillglue.learners.presumption import Conflict
    from skillglue.learners.status import Tally
    from skillglue.learners.tracing.result import SkillTrace


_MOST_ROWS = 40


def _show(catalog: Catalog | None) -> Show:
    return Phrases(catalog).show if catalog else str


def _words(status: str) -> str:
    return status.replace("_", " ")


def _field(name: str, values: Sequence[str], separator: str = ", ") -> Lines:
    if values:
        yield f"  {name:<13}{separator.join(values)}"


def _conflicts(conflicts: Sequence[Conflict], show: Show) -> Lines:
    for skill, failed, covers in conflicts:
        link = "it covers, so it does not count" if covers else "it presupposes"
        yield from _field("conflict", [f"shows {show(skill)} but fails {show(failed)}, which {link}"])


def tally_words(tally: Tally) -> str:
    """Such as "11 of 16 right from 2024-03-01 to 2024-03-09"."""
    times = (each for each in (tally.first, tally.last) if each is not None)
    days = list(
        dict.fromkeys(f"{datetime.fromtimestamp(0, UTC) + timedelta(seconds=t):%Y-%m-%d}" for t in times)
    )
    when = f" from {days[0]} to {days[1]}" if days[1:] else "".join(f" on {day}" for day in days)
    return f"{tally.right:,} of {tally.right + tally.wrong:,} right{when}"


def diagnosis(result: Diagnosis, plans: Mapping[str, RemedialPlan], catalog: Catalog | None) -> Lines:
    from skillglue.learners import SkillStatus

    show = _show(catalog)
    for name, learner in result.learners.items():
        yield name
        if learner.absent:
            yield "  absent: no answers"
            continue
        for status in (SkillStatus.KNOWN, SkillStatus.UNDETERMINED, SkillStatus.NOT_KNOWN):
            own = ((s, estimate.tally) for s, estimate in learner.skills.items() if estimate.status is status)
            skills = [f"{show(s)} ({tally.right} of {tally.right + tally.wrong})" for s, tally in own]
            yield from _field(_words(status), skills)
        yield from _field("presumed", [show(s) for s in learner.presumed if s in learner.skills])
        yield from _conflicts(learner.conflicts, show)
        yield from _field("path", [show(step.skill) for step in learner.path], " > ")
        if remedy := plans.get(name):
            time = f" ({minutes(remedy.plan.minutes)})"
            yield from (line + time for line in _field("plan", remedy.plan.objects))
            yield from _field("out of reach", [show(skill) for skill in remedy.unreachable])
    alike = len(result.indistinguishable)
    yield (
        f"{counted(len(result.learners), 'learner')}, {counted(len(result.items), 'item')}, "
        f"{counted(len(result.skills), 'skill')}."
        + (
            f" The test cannot tell the patterns apart in {counted(alike, 'group')}; see --json."
            if alike
            else ""
        )
    )


def _table(header: Sequence[str], rows: Mapping[str, Sequence[float | None]]) -> Lines:
    width = min(40, max(map(len, [header[0], *rows])))
    yield f"  {header[0]:<{width}}" + "".join(f"{heading:>15}" for heading in header[1:])
    lines = (
        f"{name:<{width}}"
        + "".join(f"{'-' if v is None else f'{v:,}' if type(v) is int else f'{v:.3f}':>15}" for v in row)
        for name, row in rows.items()
    )
    yield from first_few(lines, len(rows), _MOST_ROWS)


def model(fitted: BktModel | IrtModel | DinaModel) -> Lines:
    fields = fitted.to_dict()
    if fitted.kind == "bkt":
        rows, noun = {"(pooled)": fields["pooled"], **fields["skills"]}, "skill"
        columns = ["prior", "learn", "guess", "slip", "forgetting"]
    else:
        rows, noun = {item["id"]: item for item in fields["items"]}, "item"
        columns = ["slip", "guess"] if fitted.kind == "dina" else ["discrimination", "difficulty"]
    yield from _table([noun, *columns], {name: [row[c] for c in columns] for name, row in rows.items()})
    outcome = "It converged" if fitted.converged else "It did NOT converge; raise --max-iterations"
    yield f"Log-likelihood {fitted.log_likelihood:,.3f}. {outcome}."


def evaluation(result: Evaluation) -> Lines:
    groups = {"(all)": result, **result.groups}
    yield "Evaluation:"
    yield from _table(
        [result.by or "", "answers", "AUC", "RMSE", "predicted", "observed", "calib. error"],
        {
            n: [g.answers, g.auc, g.rmse, g.predicted, g.observed, g.calibration_error]
            for n, g in groups.items()
        },
    )
    yield "Calibration:"
    yield from _table(
        ["prediction", "answers", "predicted", "observed"],
        {f"{b.low:.1f} to {b.high:.1f}": [b.answers, b.predicted, b.observed] for b in result.calibration},
    )


def trace(result: Trace, advice: Mapping[str, Advice], catalog: Catalog | None, with_answers: bool) -> Lines:
    show = _show(catalog)
    for name, learner in result.learners.items():
        known = sum(skill in learner.skills for skill in set(learner.knows).difference(learner.presumed))
        yield f"{name or 'The learner'} knows {known:,} of {counted(len(learner.skills), 'skill')}"
        if with_answers:
            for skill in learner.schedule:
                yield from _skill_trace(skill, show)
        else:
            due = [s for s in learner.practise if learner.skills[s].status.is_learnt]
            for label, skills in (
                ("practise", [s for s in learner.practise if s not in due]),
                ("review", due),
            ):
                yield from _field(label, [listing(list(map(show, skills)), most=5)] if skills else [])
        yield from _conflicts(learner.conflicts, show)
        if name in advice:
            for offer in advice[name].objects:
                yield from _field("next", [f"{offer.id}. {offer.why}"])
            yield from _field("", ["More objects can be started."] if advice[name].more else [])


def _skill_trace(skill: SkillTrace, show: Show) -> Lines:
    days = skill.due_in_days
    due = "never due" if days is None else f"due in {days:.3g} days" if days else "due now"
    status = "learnt, due for review" if skill.status == "due" else f"{_words(skill.status)}, {due}"
    yield f"  {show(skill.skill)}: {skill.mastery:.3f}, {status}{', pooled prior' if skill.pooled else ''}"
    answers = [f"row {a.row} {'right' if a.correct else 'wrong'}" for a in reversed(skill.answers)]
    yield f"    {tally_words(skill.tally)}; latest first: {listing(answers)}"
    if skill.note:
        yield f"    {skill.note}"


def abilities(estimates: Mapping[str, Ability], next_items: Mapping[str, str | None]) -> Lines:
    for name, ability in estimates.items():
        pairs = zip(ability.values, ability.standard_errors, strict=True)
        values = ", ".join(f"{value:.2f} (standard error {error:.2f})" for value, error in pairs)
        ask = f"; ask {next_items[name]} next" if next_items[name] else ""
        yield f"{name}: {values}, from {counted(ability.answered, 'answer')}{ask}"
