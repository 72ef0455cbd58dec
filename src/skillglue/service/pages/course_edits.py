"""A course under construction. It lives in the page's address, so the server keeps nothing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple
from urllib.parse import urlencode

from pydantic import TypeAdapter, ValidationError

from skillglue.catalog import Catalog
from skillglue.model import Course, InputError, LimitError
from skillglue.model.text import listing
from skillglue.render.html.sequence import MOST_ROWS
from skillglue.render.phrases import Phrases

_LONGEST_QUERY = 50_000  # the HTTP parser refuses an address of 64 KiB
_IDS = TypeAdapter(tuple[str, ...])


@dataclass(frozen=True, slots=True)
class Draft:
    order: tuple[str, ...] = ()
    knows: tuple[str, ...] = ()

    @property
    def fields(self) -> dict[str, str]:
        """As JSON, since an id may hold any separator, and a form would change its line breaks."""
        lists = {"order": self.order, "knows": self.knows}
        return {key: json.dumps(ids, ensure_ascii=False, separators=(",", ":")) for key, ids in lists.items()}

    @property
    def query(self) -> str:
        return urlencode(self.fields)

    @property
    def fits(self) -> bool:
        return len(self.order) <= MOST_ROWS and len(self.query) <= _LONGEST_QUERY


class DraftChange(NamedTuple):
    course: Draft
    message: str = ""
    details: Sequence[str] = ()
    marks: Sequence[tuple[str, str]] = ()  # an object, and "added" or "moved"
    focus: str = ""  # the id of the element that should have the focus next
    has_notice: bool = False  # worth a notice of its own, with a way back


def read_draft(catalog: Catalog, order: str | None, knows: str) -> DraftChange:
    """The course that an address states, less what the catalog has lost. By default, every object."""
    try:
        stated = Draft(_IDS.validate_json(order or "[]"), _IDS.validate_json(knows))
    except ValidationError:
        raise InputError("this address does not describe a course. It may have been cut short.") from None
    if order is None and 0 < len(catalog.objects) <= MOST_ROWS:
        whole = replace(stated, order=catalog.course().order)
        stated = whole if whole.fits else stated
    objects, classes = catalog.objects, catalog.classes
    course = Draft(
        tuple(name for name in dict.fromkeys(stated.order) if name in objects),
        tuple(name for name in dict.fromkeys(stated.knows) if name in classes),
    )
    lost = [*(n for n in stated.order if n not in objects), *(n for n in stated.knows if n not in classes)]
    message = f"Left out, since the catalog does not have them now: {listing(lost)}." if lost else ""
    return DraftChange(_require_fit(course), message, has_notice=bool(lost))


def course_of(catalog: Catalog, draft: Draft) -> Course:
    """The catalog's own course keeps its terms, as in the command. Any other order is taken in turn."""
    if draft.order and len(draft.order) == len(catalog.objects):
        whole = catalog.course()
        if whole.order == draft.order:
            return whole
    return Course.from_order(draft.order)


def apply_action(catalog: Catalog, course: Draft, action: str, name: str) -> DraftChange:
    """`action` is a verb with the places that it takes, as in "up:3". `name` is an object or a class."""
    say, order = Phrases(catalog), course.order
    verb, *words = action.split(":")
    places = {str(place): place for place in range(1, max(len(order), len(course.knows)) + 1)}
    match verb, [places.get(word) for word in words]:
        case "add", []:
            change = _add(say, course, catalog.resolve_object(name))
        case "before", [int(at)] if at <= len(order):
            item = catalog.resolve_object(name)
            change = _place(say, course, item, at - (item in order[: at - 1]))
        case "up" | "down", [int(at)] if at <= len(order):
            to = min(max(1, at + (1 if verb == "down" else -1)), len(order))
            change = _place(say, course, order[at - 1], to)._replace(focus=f"{verb}-{to}")
        case "move", [int(at), int(to)] if max(at, to) <= len(order):
            change = _place(say, course, order[at - 1], to)._replace(focus=f"up-{to}")
        case "remove", [int(at)] if at <= len(order):
            rest = order[: at - 1] + order[at:]
            focus = f"remove-{min(at, len(rest))}" if rest else "add"
            change = DraftChange(
                replace(course, order=rest), f"Removed {say.item(order[at - 1])}.", focus=focus
            )
        case "know", []:
            known = catalog.resolve(name)
            knows = tuple(dict.fromkeys((*course.knows, known)))
            change = DraftChange(replace(course, knows=knows), f"The learner knows {say.show(known)}.")
        case "forget", [int(at)] if at <= len(course.knows):
            knows = course.knows[: at - 1] + course.knows[at:]
            message = f"The learner no longer knows {say.show(course.knows[at - 1])}."
            change = DraftChange(replace(course, knows=knows), message, focus="know")
        case "clear", []:
            change = DraftChange(
                replace(course, order=()), "The course is empty now.", focus="add", has_notice=True
            )
        case "mend", []:
            change = _mend(catalog, course)
        case "plan" | "extend", []:
            change = _plan(catalog, course if verb == "extend" else replace(course, order=()), name)
        case _:
            raise InputError(
                f"“{action}” is nothing that can be done to this course. Use the page's buttons."
            )
    _require_fit(change.course)
    return change


def _require_fit(course: Draft) -> Draft:
    if not course.fits:
        raise LimitError(
            f"this page holds a course of at most {MOST_ROWS} objects, whose ids fit in an address of "
            f"{_LONGEST_QUERY:,} characters. Use `skillglue check` or `skillglue plan` for a longer one."
        )
    return course


def _add(say: Phrases, course: Draft, item: str) -> DraftChange:
    if item in course.order:
        message = f"{say.item(item)} is already in the course, at place {course.order.index(item) + 1}."
        return DraftChange(course, message, focus="add", has_notice=True)
    return _place(say, course, item, len(course.order) + 1)


def _place(say: Phrases, course: Draft, item: str, place: int) -> DraftChange:
    order = [name for name in course.order if name != item]
    order.insert(place - 1, item)
    verb = "moved" if item in course.order else "added"
    message = f"{verb.capitalize()} {say.item(item)}: it is at place {place} of {len(order)}."
    return DraftChange(replace(course, order=tuple(order)), message, marks=[(item, verb)])


def _mend(catalog: Catalog, course: Draft) -> DraftChange:
    say, fix = Phrases(catalog), catalog.fix(course_of(catalog, course), course.knows)
    details = [f"{say.item(stuck.object)} {say.blocked(stuck)}" for stuck in fix.blocked]
    marks = [*((name, "moved") for name in fix.moved), *((name, "added") for name in fix.inserted)]
    return DraftChange(
        replace(course, order=fix.order), say.fix(fix), details, marks, "outcome", has_notice=True
    )


def _plan(catalog: Catalog, course: Draft, goal: str) -> DraftChange:
    """The shortest way to the goal from the end of this course."""
    taught = chain.from_iterable(catalog.objects[name].covers for name in course.order)
    plan = catalog.plan([goal], [*course.knows, *taught])
    say = Phrases(catalog)
    return DraftChange(
        replace(course, order=course.order + plan.objects),
        f"Toward {say.classes(plan.goals)}. {say.plan(plan)}",
        marks=[(name, "added") for name in plan.objects if course.order],
        focus="outcome",
        has_notice=True,
    )
