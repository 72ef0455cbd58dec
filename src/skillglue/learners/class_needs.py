"""What a class needs next: who needs the same lesson, and each learner's plan."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from skillglue.catalog import Catalog
from skillglue.catalog.offers import Urgency
from skillglue.learners.diagnosis.remedies import RemedialPlan, RemedialPlanner
from skillglue.learners.presumption import JudgedLearner, what_next
from skillglue.model.cancellation import stop_if_cancelled


class LessonGroup(NamedTuple):
    lesson: str
    skills: tuple[str, ...]  # which they get wrong, and which it teaches or leads to
    learners: tuple[str, ...]


def group_by_lesson(
    learners: Mapping[str, JudgedLearner], catalog: Catalog, skills: Iterable[str]
) -> list[LessonGroup]:
    """The first lesson that `what_next` offers for each of the skills that they fail. Largest first."""
    wanted, groups = set(skills), dict[str, tuple[dict[str, None], dict[str, None]]]()
    for name, learner in learners.items():
        stop_if_cancelled()
        doubted = {skill for skill, each in learner.skills.items() if each.tally.casts_doubt}
        lacking, taught = doubted & wanted, set[str]()
        # Skills take turns, so this many offers hold one for each.
        for offer in what_next(learner, catalog, limit=len(doubted)).objects if lacking else ():
            if offer.skill in lacking - taught and offer.need in (Urgency.FAILED, Urgency.UNBLOCKS):
                lacking.remove(offer.skill)
                taught.update(offer.new)
                aims, members = groups.setdefault(offer.id, ({}, {}))
                aims[offer.skill] = members[name] = None
    found = [LessonGroup(lesson, tuple(aims), tuple(members)) for lesson, (aims, members) in groups.items()]
    return sorted(found, key=lambda group: -len(group.learners))


def plan_studies(
    learners: Mapping[str, JudgedLearner],
    catalog: Catalog,
    skills: Iterable[str] | None = None,
    time_limit: float = 10.0,
) -> dict[str, RemedialPlan]:
    """By learner, the shortest course from what they know to the skills that they lack.

    By default the skills are those that they have answered on. `time_limit` is for each plan.
    """
    planner, plans = RemedialPlanner(catalog, time_limit), {}
    wanted = None if skills is None else list(skills)
    for name, learner in learners.items():
        stop_if_cancelled()
        knows = tuple(dict.fromkeys((*learner.knows, *learner.presumed)))
        held = catalog.closure(knows)
        held |= {s for s, each in learner.skills.items() if each.status.is_learnt}
        aims = learner.skills if wanted is None else wanted
        plans[name] = planner.plan(tuple(s for s in aims if s in catalog.classes and s not in held), knows)
    return plans
