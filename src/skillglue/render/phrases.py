"""Gaps, proofs and matches in words, for the terminal, JSON and the pages alike."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from skillglue.catalog import Catalog
from skillglue.catalog.gaps import Cause, Gap, Need
from skillglue.catalog.search import Match, Reason
from skillglue.catalog.wording import say_row, say_statement, say_step
from skillglue.knowledge import Proof
from skillglue.model import COMPLETED, Course, Reading, Requirement, Statement, TagKind, Timing
from skillglue.model.reviews import REQUIRES, REVIEWED, ReviewRow
from skillglue.model.text import counted, listing, nearest, nearest_path, shorten

if TYPE_CHECKING:
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.bridges import Blocked
    from skillglue.catalog.planning.fix import Fix


_MOST_STEPS = 12
_MOST_SEARCHES = 20  # each search for near matches reads every taught tag
_LESSON_FILE = re.compile(r"(.+?)(?:[/\\]_?index)?\.(?:md|markdown|mdx|qmd|Rmd)")
# How a requirement is marked, and when its remedy must come.
_TIMINGS = {
    Timing.BEFORE: ("", "beforehand"),
    Timing.BY_TERM: (" (co-requisite)", "in the same term or earlier"),
    Timing.IN_TERM: (" (strict co-requisite)", "in the same term"),
}


def say_reading(course: Course) -> str:
    """How a course's order was read. Nothing needs saying of a plain sequence."""
    named = [term for term in course.terms if term.name]
    said = []
    if named:
        how = "side by side" if any(term.reading is Reading.SIDE_BY_SIDE for term in named) else "in turn"
        said.append(f"Read as {counted(len(named), 'term')}, whose objects run {how}.")
    if free := sum(len(term.objects) for term in course.terms if term.reading is Reading.ANY_ORDER):
        which = (
            f"The {counted(free, 'object')} in no term may follow"
            if named
            else f"{counted(free, 'object')} with no stated place may come"
            if free < len(course.order)
            else "Read as a collection: objects may come"
        )
        said.append(f"{which} in any order that works.")
    return " ".join(said)


def _as_reviewed(row: ReviewRow | None) -> str:
    return f", as {row.justification} ({row.location})" if row else ""


def _review_note(statement: Statement) -> str:
    ways = [way for way in REVIEWED if way in statement.justification]
    return f", as {' or '.join(ways)}" if ways else ""


def minutes(amount: float) -> str:
    return f"{round(amount, 2):,.10g} min"


class Phrases:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._near: dict[str, list[str]] = {}
        self._near_lesson: dict[str, str] = {}
        self.show = catalog.classes.show

    def title(self, object_id: str) -> str:
        return self._catalog.record_of(object_id).title if object_id in self._catalog.objects else ""

    def code(self, object_id: str) -> str:
        """What a course goes by in its institution's catalog, or else its id."""
        is_known = object_id in self._catalog.objects
        return (is_known and self._catalog.record_of(object_id).catalog_code) or object_id

    @staticmethod
    def term(name: str) -> str:
        return f"Term {name}" if name.isdecimal() else name or "In no term"

    def changes(self, result: Fix) -> dict[str, str]:
        """What mending did to each object that it moved or inserted."""
        moves = {move.object: f"moved from {self.term(move.was)}" for move in result.moves if move.was}
        return dict.fromkeys(result.moved, "moved") | moves | dict.fromkeys(result.inserted, "inserted")

    def item(self, object_id: str) -> str:
        """An object's id, and its title where that says more."""
        title = shorten(self.title(object_id))
        return f"{object_id} “{title}”" if title and self.title(object_id) != object_id else object_id

    def classes(self, ids: Sequence[str], joiner: str = "and", most: int = 8, omitted: int = 0) -> str:
        return listing(ids, joiner, most, omitted, self.show)

    def taught(self, ids: Sequence[str], by: str) -> list[str]:
        return self._catalog.internals.without_completion(ids, by)

    def choice(self, any_of: Sequence[str]) -> str:
        return self.classes(any_of, "or")

    def requirement(self, requirement: Requirement) -> str:
        return f"{self._required(requirement.any_of)}{_TIMINGS[requirement.timing][0]}"

    def _required(self, any_of: Sequence[str], *, is_brief: bool = False) -> str:
        return listing(any_of, "or", show=partial(self._name_required, is_brief=is_brief))

    def _name_required(self, class_id: str, *, is_brief: bool = False) -> str:
        """Plain text is always brief. A page says more, unless it `is_brief`."""
        return self.show(class_id)

    def _name_object(self, object_id: str, *, is_brief: bool = False) -> str:
        is_known = object_id in self._catalog.objects
        return (is_known and self._catalog.record_of(object_id).numbered_title) or object_id

    def accepted_requirement(self, object_id: str, any_of: tuple[str, ...]) -> ReviewRow | None:
        rows = self._catalog.accepted_tags(object_id)
        return next((row for row in rows if row.relation == REQUIRES and row.classes == any_of), None)

    def origin(self, object_id: str, any_of: tuple[str, ...]) -> str:
        """What follows a requirement that came from a review."""
        return _as_reviewed(self.accepted_requirement(object_id, any_of))

    def statement(self, statement: Statement) -> str:
        return f"{say_statement(statement, self.show)} ({statement.location})"

    def statements(self, statements: Sequence[Statement]) -> str:
        return listing(statements, most=4, show=self.statement)

    def cause(self, gap: Gap) -> str:
        teacher = gap.taught_by and self._name_object(gap.taught_by)
        match gap.cause:
            case Cause.AMBIGUOUS:
                return "This tag fits several classes, so nothing covers it."
            case Cause.LATER if gap.taught_by == gap.object:
                return "It is taught only by this very object."
            case Cause.SAME_TERM:
                return f"It is taught by {teacher} in the same term, which is too late."
            case Cause.DEADLOCK:
                return f"It is taught by {teacher}, which no order can put before this one."
            case Cause.ELSEWHERE if gap.requirement.timing is Timing.IN_TERM:
                return f"It is taught{f' by {teacher}' if teacher else ''}, but not in the same term."
            case Cause.LATER:
                return f"It is taught later, by {teacher}."
            case Cause.DOUBTFUL:
                return f"Only doubtful statements would cover it: {self.statements(gap.statements)}."
            case Cause.PARTLY if gap.near_misses and not gap.missing:
                misses = [
                    f"{self._name_object(name)} only {kind} {self.show(tag)}"
                    for name, kind, tag in gap.near_misses
                ]
                return f"It is only partly taught: {listing(misses)}."
            case Cause.PARTLY if gap.missing:
                missing = self.classes(gap.missing, omitted=gap.missing_omitted)
                return f"It is only partly taught. Missing: {missing}."
            case Cause.PARTLY:
                return "It is only partly taught: its subclasses are, but they may not be the whole of it."
            case Cause.LOOSE:
                return f"It is only loosely matched: {self.statements(gap.statements)}."
            case Cause.ELSEWHERE if not gap.taught_by:
                return "Its parts are taught, but not by the objects before this one."
            case Cause.ELSEWHERE:
                return f"It is taught by {teacher}, which is not among the objects before this one."
            case Cause.NOT_CONNECTED:
                return "Its taxonomy is not connected to any that is taught before it."
            case Cause.NOWHERE:
                named = (name.removeprefix(COMPLETED) for name in gap.any_of if name.startswith(COMPLETED))
                for name in filter(self._catalog.objects.__contains__, named):
                    if status := self._catalog.record_of(name).metadata.status:
                        return f"{self._name_object(name)} has the status “{status}”, so it teaches nobody."
                return "It is taught nowhere."

    def suggestion(self, row: ReviewRow) -> str:
        return say_row(row, self.show)

    def remedy(self, gap: Gap) -> list[str]:
        """What would close a gap: any one line that is not indented, with all the lines under it."""
        if gap.cause is Cause.AMBIGUOUS:
            return ["write the id of the class that you mean"]
        lines = [
            f"accept the pending suggestion that {self.suggestion(r)} ({r.location})" for r in gap.pending
        ]
        lines += (line for need in gap.remedy for line in self._need(need, gap, ""))
        match gap.cause:
            case Cause.NOWHERE:
                lines += (line for tag in gap.any_of for line in self._corrections(tag))
            case Cause.DOUBTFUL:
                lines.append("correct the statements, or trust them")
            case Cause.LOOSE:
                lines.append("state the match as exact or broad, if it is")
            case Cause.NOT_CONNECTED:
                lines.append(
                    "load a crosswalk between the taxonomies, which `skillglue suggest mappings` can draft"
                )
            case Cause.PARTLY if not gap.missing and not gap.near_misses:
                lines.append("roll up the taxonomy, if its parents are the sums of their children")
        return lines

    def _corrections(self, tag: str) -> Iterator[str]:
        """With no taxonomy loaded, no finding points out a misspelt tag."""
        if not self._catalog.classes.are_only_tags or tag.startswith(COMPLETED):
            return
        if tag not in self._near and len(self._near) < _MOST_SEARCHES:
            taught = self._catalog.classes.taught
            self._near[tag] = nearest(tag, taught, taught)
            if not self._near[tag] and (lesson := nearest_path(tag, self._lesson_paths)):
                self._near_lesson[tag] = lesson
        if near := self._near.get(tag):
            yield f"correct the spelling, if you meant {self.classes(near, 'or')}"
        elif tag in self._near_lesson:
            lesson = self._near_lesson[tag]
            file = self._catalog.record_of(lesson).location.file
            yield f"correct the name, if you meant {self.item(lesson)} ({file})"

    @cached_property
    def _lesson_paths(self) -> dict[str, str]:
        """By id, for the objects that are a Markdown file each."""
        files = ((id, self._catalog.record_of(id).location.file) for id in self._catalog.objects)
        return {id: found[1] for id, file in files if (found := _LESSON_FILE.fullmatch(file))}

    def _need(self, need: Need, gap: Gap, indent: str) -> Iterator[str]:
        _, when = _TIMINGS[gap.requirement.timing]
        required = need.id.removeprefix(COMPLETED) if need.id.startswith(COMPLETED) else ""
        if required and required == gap.object:
            yield f"{indent}remove the requirement, since no object can come before itself"
        elif required in self._catalog.objects and self._catalog.record_of(required).metadata.status:
            yield f"{indent}put {self._name_object(required, is_brief=True)} in use, and take it {when}"
        elif need.taught_by is None or need.taught_by == gap.object:
            yield f"{indent}teach {self.show(need.id)} {when}"
        else:
            purpose = "" if gap.any_of == (need.id,) else f", for {self.show(need.id)}"
            teacher = self._name_object(need.taught_by, is_brief=need.taught_by == gap.taught_by)
            yield f"{indent}take {teacher} {when}{purpose}"
        for split in need.splits:
            yield f"{indent}{'  or ' if indent else ''}complete {self.show(split.whole)}:"
            deeper = indent + ("    " if indent else "  ")
            for part in split.parts:
                yield from self._need(part, gap, deeper)
            if split.omitted:
                yield f"{deeper}and {counted(split.omitted, 'more part')}"

    def proof(self, proof: Proof, taught_by: Iterable[str | None] = ()) -> list[str]:
        """Who taught what, if that is given, and then each step. The middle of a long proof is left out."""
        lines = [
            self._tag(teacher, TagKind.TEACHES, given) if teacher else f"the learner knows {self.show(given)}"
            for given, teacher in zip(proof.given, taught_by, strict=False)
        ]
        steps, half = proof.steps, _MOST_STEPS // 2
        shown = steps if len(steps) <= _MOST_STEPS else steps[:half] + steps[-half:]
        said = [
            f"{say_step(step, self.show)}{_review_note(step.statement)} ({step.statement.location})"
            for step in shown
        ]
        if len(shown) < len(steps):
            said.insert(half, f"… {counted(len(steps) - len(shown), 'more step')} …")
        return lines + said

    def accepted_tag(self, object_id: str, kind: str, name: str) -> ReviewRow | None:
        """The review row that gave an object this tag. What it teaches includes what it fully addresses."""
        kinds = (kind, TagKind.ADDRESSES) if kind == TagKind.TEACHES else (kind,)
        rows = self._catalog.accepted_tags(object_id)
        return next((row for row in rows if row.relation in kinds and name in row.classes), None)

    def _tag(self, object_id: str, kind: str, name: str) -> str:
        return f"{object_id} {kind} {self.show(name)}{_as_reviewed(self.accepted_tag(object_id, kind, name))}"

    def reason(self, object_id: str, reason: Reason) -> list[str]:
        lines = [self._tag(object_id, reason.kind, given) for given in reason.proof.given]
        lines += self.proof(reason.proof)
        if reason.link:
            lines.append(self.statement(reason.link))
        if reason.onward:
            lines += self.proof(reason.onward)
        if reason.match is Match.PART:
            verb = "teaches" if reason.kind == "teaches" else "may teach"
            lines.append(f"so it {verb} part of {self.show(reason.goal)}")
        return lines

    def blocked(self, stuck: Blocked) -> str:
        """What an object that can never start needs, and why it cannot have it."""
        members = listing(stuck.deadlock, show=partial(self._name_object, is_brief=True))
        deadlock = members and f"a deadlock among {members}"
        needs = self._required(stuck.any_of, is_brief=True) or "to share a term with a blocked object"
        return f"needs {needs}: {deadlock or 'no object that can start teaches it'}"

    def fix(self, result: Fix) -> str:
        said = [f"{len(result.moved):,} moved"] if result.moved else []
        if result.moves and not result.inserted and not result.optimal:
            said[0] += ", not proven fewest"
        if result.inserted:
            notes = [self._added_time(result), "" if result.optimal else "not proven least"]
            aside = ", ".join(filter(None, notes))
            said.append(f"{len(result.inserted):,} inserted{aside and f' ({aside})'}")
        if left_out := len({stuck.object for stuck in result.blocked}):
            said.append(f"{left_out:,} left out because {'it' if left_out == 1 else 'they'} can never start")
        return f"{', '.join(said) or 'Nothing was changed'}."

    def _added_time(self, result: Fix) -> str:
        """Only the minutes that are stated, and not those that planning assumed."""
        times = [self._catalog.record_of(name).minutes for name in result.inserted]
        if not (stated := [time for time in times if time is not None]):
            return ""
        return f"{'at least ' * (len(stated) < len(times))}{minutes(math.fsum(stated))}"

    def plan(self, result: Plan) -> str:
        if not result.objects:
            return "The learner already knows this."
        if any(self._catalog.record_of(id).minutes is not None for id in self._catalog.objects):
            time, bound = minutes(result.minutes), minutes(result.lower_bound)
            if result.estimated:
                time += f" (the median for {counted(len(result.estimated), 'object')} with no stated time)"
        else:
            time, bound = "with no stated times", counted(math.ceil(result.lower_bound), "object")
        proof = "proven shortest" if result.optimal else f"time ran out, but none is under {bound}"
        return f"{counted(len(result.objects), 'object')}, {time}: {proof}."
