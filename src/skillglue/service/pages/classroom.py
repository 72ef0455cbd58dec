"""A class: its heat map and groups, each learner's lessons, and what its questions test."""

from typing import Annotated, NamedTuple
from urllib.parse import urlencode

from fastapi import Query, Request, Response
from starlette.datastructures import FormData

from skillglue.catalog import Catalog
from skillglue.learners import LearnerTrace, group_by_lesson, plan_studies
from skillglue.model import InputError
from skillglue.model.class_results import Question
from skillglue.model.text import split_list
from skillglue.render.html.heat_map import ClassGrid
from skillglue.service import classroom, limits
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, RequestContext, context_of
from skillglue.service.http.problems import in_path
from skillglue.service.http.routing import Offset
from skillglue.service.pages import roll
from skillglue.service.pages.answer_uploads import attached_file
from skillglue.service.pages.responses import Values, attempt, page_router, refusal_of
from skillglue.service.pages.writing import read_form
from skillglue.store import answers, class_tests
from skillglue.store.class_tests import StoredTest

reading = page_router(Access.LEARNERS)
writing = page_router(Access.WRITE)

_LEARNERS = 300
_SKILLS = 100
_QUESTIONS = 100

Name = Annotated[str, Query(pattern=r"^[^\x00]*$")]


class _Class(NamedTuple):
    """One page of those who sat a test or, with no test, of all learners."""

    test: StoredTest | None
    traces: dict[str, LearnerTrace]
    absent: set[str]
    skills: list[str]
    paging: tuple[int, int, int]
    catalog: Catalog

    @property
    def present(self) -> dict[str, LearnerTrace]:
        return {name: trace for name, trace in self.traces.items() if name not in self.absent}

    @property
    def grid(self) -> ClassGrid:
        return ClassGrid(self.present, self.skills, self.catalog)

    @property
    def query(self) -> str:
        return urlencode({"test": self.test.name if self.test else ""})


def _in_order_of_names(catalog: Catalog, skills: set[str]) -> list[str]:
    """By code or label, since a class's id may be an IRI that means nothing."""
    shown = {f"{catalog.classes.show(s) if s in catalog.classes else ''} {s}": s for s in skills}
    return [shown[name] for name in roll.in_roll_order(shown)]


def _read_class(context: RequestContext, name: str, offset: int) -> _Class:
    test = classroom.find_test(context, name) if name else None
    everyone = test.learners if test else roll.in_roll_order(answers.every_learner(context.service.store))
    traces = classroom.trace_class(context, everyone[offset:][:_LEARNERS])
    answered = {skill for trace in traces.values() for skill in trace.skills}
    absent = set(test.absent) if test else {name for name, trace in traces.items() if not trace.skills}
    skills = test.skills if test else _in_order_of_names(context.catalog, answered)
    return _Class(test, traces, absent, skills, (offset, _LEARNERS, len(everyone)), context.catalog)


@reading.get("/learners/class")
async def heat_map(
    context: Context, request: Request, test: Name = "", offset: Offset = 0, column: Offset = 0
) -> Response:
    def values() -> Values:
        group, catalog = _read_class(context, test, offset), context.catalog
        return {
            "group": group,
            "grid": group.grid,
            "columns": range(column, min(column + _SKILLS, len(group.skills))),
            "width": _SKILLS,
            **attempt("groups", lambda: group_by_lesson(group.present, catalog, group.skills)),
        }

    return await roll.private_page(request, "classroom.html", values)


@reading.get("/learners/lessons")
async def lessons(context: Context, request: Request, test: Name = "", offset: Offset = 0) -> Response:
    def values() -> Values:

        group = _read_class(context, test, offset)
        seconds = min(3.0, limits.SOLVER_SECONDS / max(1, len(group.traces)))
        skills = group.skills if group.test else None
        plans = attempt("plans", lambda: plan_studies(group.present, context.catalog, skills, seconds))
        return {"group": group, "grid": group.grid, **plans}

    return await roll.private_page(request, "class_lessons.html", values, context.service.solver)


@reading.get("/learners/questions")
async def questions(request: Request, test: Name, offset: Offset = 0) -> Response:
    return await _questions_page(request, test, offset, FormData(), {})


async def _questions_page(
    request: Request, name: str, offset: int, typed: FormData, outcome: Values
) -> Response:
    context = context_of(request)

    def values() -> Values:
        test = classroom.find_test(context, name)
        shown = test.questions[offset:][:_QUESTIONS]
        return {
            "test": test,
            "shown": shown,
            "typed": typed,
            "suggestions": classroom.suggest_skills(context, shown),
            "paging": (offset, _QUESTIONS, len(test.questions)),
            **outcome,
        }

    return await roll.private_page(request, "questions.html", values)


@writing.post("/learners/questions")
async def tag(context: Context, request: Request, test: Name, offset: Offset = 0) -> Response:
    form = await read_form(request)
    document = await attached_file(form, "questions")

    def save() -> bool:
        """Returns whether every question now has a skill."""
        if document:
            classroom.tag_from_file(context, test, document)
        else:
            asked = classroom.find_test(context, test).questions
            classroom.tag_questions(context, test, _read_tags(form, asked, context.catalog))
        return not classroom.find_test(context, test).untagged

    try:
        is_done = await context.service.imports.run(save)
    except InputError as error:
        return await _questions_page(request, test, offset, form, refusal_of(error))
    if is_done:
        return roll.redirect("/learners/class", test=test, said="tagged")
    return roll.redirect("/learners/questions", test=test, offset=offset, said="tagged")


def _read_tags(form: FormData, asked: list[Question], catalog: Catalog) -> list[Question]:
    """The rows that were changed, so that a colleague's work on the others stands."""
    changed, items = [], {" ".join(question.item.split()): question.item for question in asked}
    for row, sent in enumerate(map(str, form.getlist("item"))):
        ticked, added = list(map(str, form.getlist(f"skill-{row}"))), str(form.get(f"add-{row}", "")).strip()
        names = [added] if added in catalog.classes else split_list(added, ";")
        if (skills := [*ticked, *names]) != form.getlist(f"was-{row}"):
            changed.append(Question(items.get(" ".join(sent.split()), sent), "", tuple(skills)))
    return changed


@writing.post("/learners/remove-test")
async def remove_test(context: Context, test: Name) -> Response:
    with in_path(test):
        await context.service.imports.run(lambda: class_tests.remove_test(context.service.store, test))
    return roll.redirect("/learners", said="removed")
