"""What the course page's buttons do. A button sends a verb and the ids that it takes, as in "up intro"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from skillglue.catalog import Catalog, course_edits
from skillglue.catalog.planning.bridges import Blocked
from skillglue.model import Course, InputError, Timing
from skillglue.model.text import counted, listing
from skillglue.render.phrases import Phrases
from skillglue.service.pages.course_draft import Draft, require_fit

SOLVING = ("mend", "try-mend", "aim", "plan", "extend")  # the verbs that may take seconds


class Choice(NamedTuple):
    label: str
    action: str
    effect: str = ""


class ActionResult(NamedTuple):
    draft: Draft
    message: str = ""
    marks: Mapping[str, str] = {}  # by object: "added" or "moved"
    focus: str = ""  # the id of the element that should have the focus next
    has_notice: bool = False  # worth a notice of its own, with a way back
    choices: Sequence[Choice] = ()  # if any, the message is a question, and nothing has changed yet
    at_stake: Sequence[Blocked] = ()  # the objects that the question is about


def spell_action(verb: str, *names: object) -> str:
    return " ".join((verb, *(quote(str(name), safe="") for name in names)))


def read_action(text: str, typed: str, stated: Course) -> list[str]:
    """The verb and its names. Addresses that version 0.1 made have places instead, as in "up:3"."""
    head, *quoted = text.split(" ")
    verb, *places = head.split(":")
    by_place = {str(n): name for n, name in enumerate(stated.knows if verb == "forget" else stated.order, 1)}
    if not all(place in by_place for place in places):
        return [head]
    return [verb, *map(unquote, quoted), *filter(None, [typed]), *(by_place[place] for place in places)]


def apply_action(catalog: Catalog, draft: Draft, action: Sequence[str]) -> ActionResult:
    outcome = _Actions(catalog, draft).apply(action)
    require_fit(outcome.draft)
    return outcome


class _Actions:
    def __init__(self, catalog: Catalog, draft: Draft) -> None:
        self._catalog, self._say = catalog, Phrases(catalog)
        self._draft, self._course = draft, draft.course

    def apply(self, action: Sequence[str]) -> ActionResult:
        catalog, draft, course = self._catalog, self._draft, self._course
        match action:
            case ["add", name]:
                return self._add(catalog.resolve_object(name))
            case ["before", name, other, *timing] if set(timing) <= set(Timing):
                item, when = catalog.resolve_object(name), Timing(timing[0] if timing else Timing.BEFORE)
                return self._placed(course_edits.put_before(course, item, other, when), item)
            case ["up" | "down" as verb, item]:
                return self._placed(course_edits.step(course, item, 1 if verb == "down" else -1), item, verb)
            case ["move", item, other]:
                return self._placed(course_edits.move_to(course, item, other), item, "up")
            case ["term", number, item] if number.isdecimal() and len(number) < 9:
                return self._placed(course_edits.move_to_term(course, item, int(number)), item)
            case ["rename", number, *name] if number.isdecimal() and len(number) < 9:
                renamed = course_edits.rename_term(course, int(number), " ".join(name))
                return self._changed(renamed, f"The term is now “{renamed.terms[int(number)].name}”.")
            case ["remove", item]:
                return self._remove(item)
            case ["in-turn"]:
                return self._changed(
                    course_edits.take_in_turn(course), "The order counts now.", has_notice=True
                )
            case ["know", name]:
                known = catalog.resolve(name)
                knowing = replace(course, knows=tuple(dict.fromkeys((*course.knows, known))))
                return self._changed(knowing, f"The learner knows {self._say.show(known)}.")
            case ["forget", name]:
                knowing = replace(course, knows=tuple(each for each in course.knows if each != name))
                return self._changed(knowing, f"The learner no longer knows {self._say.show(name)}.", "know")
            case ["anyone"]:
                return ActionResult(
                    replace(draft, learner=None), "The course is for any learner now.", focus="know"
                )
            case ["clear"]:
                empty = Draft(Course(knows=course.knows), learner=draft.learner)
                return ActionResult(empty, "This is a new, empty course.", focus="add", has_notice=True)
            case ["mend" | "try-mend" as verb, *limit]:
                return self._mend("".join(limit), may_leave_out=verb == "mend")
            case ["aim", goal]:
                return self._aim(goal) if course.order else self._plan(goal)
            case ["plan", goal]:
                return self._plan(goal)
            case ["extend", goal]:
                return self._extend(goal)
        raise InputError(f"“{action[0]}” is nothing that can be done to this course. Use the page's buttons.")

    def _changed(
        self, course: Course, message: str, focus: str = "", has_notice: bool = False
    ) -> ActionResult:
        return ActionResult(self._draft.with_course(self._catalog, course), message, {}, focus, has_notice)

    def _add(self, item: str) -> ActionResult:
        if item in (order := self._course.order):
            message = f"{self._say.item(item)} is already in the course, at place {order.index(item) + 1}."
            return ActionResult(self._draft, message, focus="add", has_notice=True)
        return self._placed(course_edits.append(self._course, item, self._catalog.objects[item].term), item)

    def _placed(self, course: Course, item: str, button: str = "") -> ActionResult:
        verb, place = "moved" if item in self._course.order else "added", course.order.index(item) + 1
        term = course.terms[course_edits.locate(course, item)[0]].name
        where = f"in {self._say.term(term)}" if term else f"at place {place} of {len(course.order)}"
        message = f"{verb.capitalize()} {self._say.item(item)}: it is {where}."
        return self._changed(course, message, button and f"{button}-{place}")._replace(marks={item: verb})

    def _remove(self, item: str) -> ActionResult:
        order = self._course.order
        place = min(order.index(item) + 1, len(order) - 1) if item in order else 0
        message = f"Removed {self._say.item(item)} from the course."
        course = course_edits.remove(self._course, item)
        return self._changed(course, message, f"remove-{place}" if place else "add", has_notice=True)

    def _mend(self, limit: str, may_leave_out: bool) -> ActionResult:
        try:
            credits = float(limit) if limit else None
        except ValueError:
            raise InputError(f"“{limit}” is no number of credits.") from None
        fix = self._catalog.fix(self._draft.as_checked, max_credits=credits)
        if fix.blocked and not may_leave_out:
            lost = counted(len({stuck.object for stuck in fix.blocked}), "object")
            message = f"Mending would leave out {lost} that can never start. Closing a gap may keep them in."
            choice = Choice(f"Mend, and leave out {lost}", spell_action("mend", *filter(None, [limit])))
            return ActionResult(self._draft, message, {}, "outcome", True, [choice], fix.blocked)
        course = replace(self._course, terms=fix.course.terms)
        draft = replace(self._draft, course=course, account=self._draft.account.after(fix))
        held = f" No term has more than {fix.max_credits:g} credits." if fix.max_credits else ""
        return ActionResult(draft, self._say.fix(fix) + held, draft.account.marks, "outcome", has_notice=True)

    def _aim(self, goal: str) -> ActionResult:
        """Both ways to a goal, with what each would do."""
        extended, planned = self._extend(goal), self._plan(goal)
        name, size = self._catalog.resolve(goal), counted(len(self._course.order), "object")
        added = [self._say.item(item) for item, mark in extended.marks.items() if mark == "added"]
        moved = len(extended.marks) - len(added)
        effects = [f"adds {listing(added, most=4)}"] * bool(added) + [f"moves {moved:,} up"] * bool(moved)
        extend = Choice("Extend", spell_action("extend", name), f"Keeps the course, and {listing(effects)}.")
        replaces = (
            f"Replaces the {size} with the shortest course to it, of {len(planned.draft.course.order):,}."
        )
        choices = [extend] * bool(effects) + [Choice("Plan anew", spell_action("plan", name), replaces)]
        message = f"Toward {self._say.show(name)}." if effects else extended.message
        return ActionResult(self._draft, message, {}, "outcome", True, choices)

    def _plan(self, goal: str) -> ActionResult:
        plan = self._catalog.plan([goal], self._draft.as_checked.knows)
        course = Course.from_order(plan.objects, self._course.knows, self._course.title)
        message = f"Toward {self._say.classes(plan.goals)}. {self._say.plan(plan)}"
        return ActionResult(
            Draft(course, learner=self._draft.learner), message, {}, "outcome", has_notice=True
        )

    def _extend(self, goal: str) -> ActionResult:
        found = self._catalog.extend(self._draft.as_checked, [goal])
        marks = dict.fromkeys(found.added, "added") | dict.fromkeys(found.moved, "moved")
        counts = [
            f"{len(ids):,} {verb}" for verb, ids in (("added", found.added), ("moved", found.moved)) if ids
        ]
        change = ", ".join(counts) or "The course reaches it already"
        message = f"Toward {self._say.classes(found.goals)}. {change}."
        course = replace(self._course, terms=found.course.terms)
        return self._changed(course, message, "outcome", has_notice=True)._replace(marks=marks)
