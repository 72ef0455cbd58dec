"""Requirements that no order of the objects can meet, or that make little sense."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pyroaring import BitMap

from skillglue.catalog.lint.deadlocks import deadlock_findings, say_choice
from skillglue.catalog.wording import CROSSWALK_REMEDY
from skillglue.index.flow import flow
from skillglue.index.index import Index
from skillglue.index.lookup import last_part
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, cycles, reach
from skillglue.model import COMPLETED, Finding, Relation, Severity, Statement
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.text import listing, nearest, quoted

# Each search for near matches reads every taught tag, so only the first untaught ones get it.
_TAGS_SEARCHED = 5_000_000
_SHOWN = 8

_Needers = Mapping[Choice, Sequence[int]]  # the objects that have each requirement


def requirement_findings(index: Index) -> Iterator[Finding]:
    needers: defaultdict[Choice, list[int]] = defaultdict(list)
    for position, choices in enumerate(index.objects.requires):
        for choice in () if position in index.objects.withdrawn else choices:
            needers[choice].append(position)
    if not needers and not index.objects.corequisites:
        return
    stated = sorted(number for number in index.teachers if isinstance(number, int))
    taught = Closure(index.rules, stated).reasons.keys()
    untaught = {choice: positions for choice, positions in needers.items() if taught.isdisjoint(choice)}
    for position, needs in index.objects.corequisites.items():
        for choice, _ in needs:
            if taught.isdisjoint(choice):
                untaught[choice] = [*untaught.get(choice, ()), position]
    yield from _untaught(index, untaught, stated)
    self_taught = _self_taught(index, needers, stated)
    yield from (_own_requirement(index, at, self_taught[at]) for at in sorted(self_taught))
    yield from deadlock_findings(index, untaught, self_taught)


def _untaught(index: Index, untaught: _Needers, taught: Sequence[int]) -> Iterator[Finding]:
    names, records = index.names, index.objects.records
    tags = [] if names.classes.defined else [names.ids[number] for number in taught]
    tags = [tag for tag in tags if not tag.startswith(COMPLETED)]

    def spelling(name: str) -> str:
        return names.label(name) or last_part(name)

    spellings = list(map(spelling, tags))
    searches = max(20, _TAGS_SEARCHED // max(1, len(tags))) if tags else 0
    for count, (choice, positions) in enumerate(untaught.items()):
        stop_if_cancelled()
        wanted = [names.ids[number] for number in choice]
        if all(name in names.ambiguous for name in wanted):
            continue
        searched = wanted if count < searches else []
        near = [tag for name in searched for tag in nearest(spelling(name), tags, spellings)]
        if all(name.startswith(COMPLETED) for name in wanted):
            remedy = "Load that object, or correct its id."
        elif near:
            remedy = f"Did you mean {listing(list(map(names.show, near)), 'or')}?"
        elif all(map(index.is_unconnected, choice)):
            remedy = "No mapping connects its taxonomy with what is taught. " + CROSSWALK_REMEDY
        else:
            remedy = "Add an object that does, unless learners bring it along."
        needing = quoted([records[at].id for at in positions])
        message = f"nothing teaches {say_choice(index, choice)}, required by {needing}. {remedy}"
        place = index.objects.locate(positions[0], choice)
        yield Finding("untaught-requirement", Severity.WARNING, message, place)


def _self_taught(index: Index, needers: _Needers, stated: Sequence[int]) -> Mapping[int, set[int]]:
    """By position, the required classes that the object itself covers."""
    choices_with: dict[int, list[Choice]] = {}
    for choice in needers:
        for number in choice:
            choices_with.setdefault(number, []).append(choice)
    down = index.rules.down
    successors = {number: down.get(number, ()) for number in reach(down, stated)}
    found: dict[int, set[int]] = {}
    for number, covering in flow(successors, lambda number: index.teachers.any_of((number,))):
        for choice in choices_with.get(number, ()):
            for position in BitMap(needers[choice]) & covering:
                found.setdefault(position, set()).add(number)
    return found


def _own_requirement(index: Index, position: int, numbers: set[int]) -> Finding:
    record = index.objects.records[position]
    shown = listing([say_choice(index, (number,)) for number in sorted(numbers)])
    message = (
        f"“{record.id}” requires {shown}, which it teaches itself. "
        "Unless it is practice of what others teach, remove one of the tags or narrow it."
    )
    place = index.objects.locate(position, sorted(numbers))
    return Finding("requires-what-it-teaches", Severity.WARNING, message, place)


def prerequisite_cycles(index: Index) -> Iterator[Finding]:
    after: dict[str, dict[str, Statement]] = {}
    for statement in index.knowledge.prerequisites:
        after.setdefault(statement.subject, {}).setdefault(statement.objects[0], statement)
    show = index.names.show
    for members in cycles(after):
        ring = _ring(after, members)
        steps = [f"{show(s.subject)} before {show(s.objects[0])} ({s.location})" for s in ring[:_SHOWN]]
        more = f" In all, {len(members):,} classes are caught in it." if len(members) > len(ring) else ""
        message = (
            f"the prerequisites go round: {listing(steps, omitted=len(ring) - len(steps))}.{more} "
            "Remove the wrong one."
        )
        yield Finding("prerequisite-cycle", Severity.ERROR, message, ring[0].location)
    for statement in index.knowledge.statements:
        looped = statement.relation is Relation.BEFORE and statement.objects == (statement.subject,)
        if looped and not statement.negated:
            message = f"{show(statement.subject)} is its own prerequisite, which is left out. Remove it."
            yield Finding("prerequisite-cycle", Severity.WARNING, message, statement.location)


def _ring(after: Mapping[str, Mapping[str, Statement]], members: Sequence[str]) -> list[Statement]:
    """One cycle within a strongly connected component."""
    inside, name = set(members), members[0]
    walked: dict[str, Statement] = {}
    while name not in walked:
        walked[name] = next(statement for later, statement in after[name].items() if later in inside)
        name = walked[name].objects[0]
    return list(walked.values())[list(walked).index(name) :]
