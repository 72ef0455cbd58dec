"""What mastery of one skill says about another: by prerequisites, subclasses and mappings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from skillglue.catalog import Catalog
from skillglue.formats.answers.coded_columns import plain_name
from skillglue.knowledge.walks import cycles, reach
from skillglue.learners.prerequisites import Graph, graph_of, read_prerequisites
from skillglue.model import Finding, InputError, Location, Severity
from skillglue.model.errors import names_from

_PLACE = Location("the prerequisites")


class Rule(NamedTuple):
    """Knowing all of `given` means knowing `follows`, by the catalog."""

    given: tuple[str, ...]
    follows: str


@dataclass(frozen=True)
class SkillOrder:
    graph: Graph  # the full graph, as far back as the tested skills reach
    rules: tuple[Rule, ...]  # among the tested skills
    findings: tuple[Finding, ...]


def name_resolver(catalog: Catalog | None) -> Callable[[str, Location | None], str]:
    """From a name to its class's id. Without a catalog a skill is its name."""

    if catalog is not None and not isinstance(catalog, Catalog):
        raise InputError(f"catalog is a {type(catalog).__name__}. Give what skillglue.load returns.")

    def resolve(name: str, location: Location | None) -> str:
        with names_from(location):
            return catalog.resolve(name) if catalog is not None else name

    return resolve


def skill_order(tested: Sequence[str], prerequisites: Any, catalog: Catalog | None, admit: str) -> SkillOrder:
    pairs = read_prerequisites(prerequisites, name_resolver(catalog))
    findings = _stray_names(tested, pairs)
    stated = graph_of([*pairs, *(catalog.prerequisites if catalog is not None else ())])
    graph: Graph = {skill: stated.get(skill, {}) for skill in reach(stated, tested)}
    rules: list[Rule] = []
    if catalog is not None:
        covered = cache(lambda skill: catalog.closure([skill]))
        joined, dropped = _with_subclasses(stated, tested, covered)
        findings += (_parent_first(catalog, before, after) for before, after in dropped)
        # Under "any" an edge is one way in, and a subclass is no way into its parent.
        graph = joined if admit == "all" else {skill: stated.get(skill, {}) for skill in joined}
        rules = _rules(catalog, tested, covered)
    for cycle in cycles({skill: stated.get(skill, ()) for skill in graph}):
        message = (
            f"{_quote(catalog, cycle)} are each other's prerequisites, so they count as known together "
            "or not at all. Remove one of those prerequisites to tell them apart."
        )
        findings.append(Finding("prerequisite-cycle", Severity.WARNING, message, _PLACE))
    return SkillOrder(graph, tuple(rules), tuple(findings))


def _with_subclasses(
    stated: dict[str, dict[str, None]], tested: Sequence[str], covered: Callable[[str], set[str]]
) -> tuple[Graph, list[tuple[str, str]]]:
    """Put before each class those that it covers, and take out of `stated` what would turn that around.

    If a parent were a prerequisite of its own subclass, mastery of the subclass would count as the parent's.
    """
    named = {*tested, *stated, *(before for befores in stated.values() for before in befores)}
    inside: dict[str, list[str]] = {}
    queue = list(tested)
    for skill in queue:
        if skill not in inside:
            inside[skill] = sorted(covered(skill) & named - {skill})
            queue += [*stated.get(skill, ()), *inside[skill]]

    def joined() -> Graph:
        return {skill: dict.fromkeys([*stated.get(skill, ()), *parts]) for skill, parts in inside.items()}

    dropped = []
    for cycle in cycles(joined()):
        members = set(cycle)
        if any(part in members and whole not in covered(part) for whole in cycle for part in inside[whole]):
            dropped += [
                (before, after) for after in cycle for before in stated.get(after, ()) if before in members
            ]
    for before, after in dropped:
        del stated[after][before]
    return joined(), dropped


def _rules(catalog: Catalog, tested: Sequence[str], covered: Callable[[str], set[str]]) -> list[Rule]:
    rules: list[Rule] = []
    for skill in tested:
        wholes = {other for other in tested if skill in covered(other)}
        rules += (Rule((whole,), skill) for whole in tested if whole in wholes and whole != skill)
        parts = [other for other in tested if other not in wholes]
        if catalog.covers(parts, skill):  # by a split
            for other in tuple(parts):
                if catalog.covers(fewer := [part for part in parts if part != other], skill):
                    parts = fewer
            rules.append(Rule(tuple(parts), skill))
    return rules


def _stray_names(tested: Sequence[str], pairs: list[tuple[str, str]]) -> list[Finding]:
    """A prerequisite may name an untested skill, so only a likely misspelling is reported."""
    names = dict.fromkeys(name for pair in pairs for name in pair)
    alike = {plain_name(skill): skill for skill in tested}
    messages = [
        f'"{name}" is taken for another skill than the tested "{alike[plain_name(name)]}". Spell them alike.'
        for name in names
        if plain_name(name) in alike and name not in tested
    ]
    if names and not messages and names.keys().isdisjoint(tested):
        messages.append(
            f'none names a tested skill, such as "{tested[0]}". Name the skills as the Q-matrix does.'
        )
    return [Finding("prerequisite-unmatched", Severity.WARNING, message, _PLACE) for message in messages]


def _parent_first(catalog: Catalog, before: str, after: str) -> Finding:
    message = (
        f"{_quote(catalog, [before])} before {_quote(catalog, [after])} was set aside, because it would let "
        "mastery of a subclass count as mastery of its parent."
    )
    return Finding("prerequisite-against-hierarchy", Severity.WARNING, message, _PLACE)


def _quote(catalog: Catalog | None, skills: Iterable[str]) -> str:
    names = skills if catalog is None else (c.code or c.label or c.id for c in map(catalog.describe, skills))
    return ", ".join(f'"{name}"' for name in names)
