"""What mappings imply together that none of them says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain

from skillglue.catalog.wording import Show, say_statement
from skillglue.index.hierarchy import completers, own_parents
from skillglue.index.index import Index
from skillglue.knowledge import Closure, edges, prove, reach
from skillglue.model import COVERING, Finding, Location, Relation, Severity, Statement
from skillglue.model.text import listing

# Splits and denials each need a search of their own, which a very deep hierarchy would make quadratic.
_STEPS_FOR_EACH_STATEMENT = 20
_LEAST_STEPS = 5_000_000
_SHOWN = 6

_Links = dict[int, list[tuple[int, Statement]]]


class _Exhausted(Exception):
    def __init__(self, location: Location) -> None:
        self.location = location


def crosswalk_findings(index: Index) -> Iterator[Finding]:
    crosswalks = _Crosswalks(index)
    yield from crosswalks.merged_by_equivalences()
    try:
        yield from crosswalks.implied_denials()
        yield from crosswalks.implied_by_splits()
    except _Exhausted as stop:
        message = (
            "the hierarchy is too deep to follow every split and denial, so lint stopped looking for what "
            "they imply here. Verdicts are not affected. Lint one crosswalk at a time."
        )
        yield Finding("lint-incomplete", Severity.WARNING, message, stop.location)


class _Crosswalks:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._rules = index.rules
        self._ids = index.names.ids
        self._steps_left = max(_LEAST_STEPS, _STEPS_FOR_EACH_STATEMENT * len(index.rules.statements))

    def merged_by_equivalences(self) -> Iterator[Finding]:
        links: _Links = {}
        for statement in self._rules.statements:
            if statement.relation is Relation.SAME and not statement.is_split:
                one, other = self._index.names.numbers((statement.subject, *statement.objects))
                links.setdefault(one, []).append((other, statement))
                links.setdefault(other, []).append((one, statement))
        equals = {number: [other for other, _ in linked] for number, linked in links.items()}
        seen: set[int] = set()
        for start in links:
            if start not in seen:
                seen.update(members := list(reach(equals, (start,))))
                yield from self._merged_among(members, links)

    def _merged_among(self, members: Sequence[int], links: _Links) -> Iterator[Finding]:
        by_home: dict[str | None, list[int]] = {}
        for number in sorted(members):
            by_home.setdefault(self._home(number), []).append(number)
        for home, classes in by_home.items():
            if home is None or len(classes) < 2:
                continue
            # A taxonomy may itself declare two of its classes equivalent.
            declared = {
                number: [other for other, said in links[number] if self._is_own(said, home)]
                for number in members
            }
            distinct: list[int] = []
            seen: set[int] = set()
            for number in classes:
                if number not in seen:
                    distinct.append(number)
                    seen.update(reach(declared, (number,)))
            if len(distinct) > 1:
                yield self._merger(distinct, _chains(links, distinct))

    def _merger(self, classes: Sequence[int], statements: Sequence[Statement]) -> Finding:
        show = self._wording(statements)
        shown = [show(self._ids[number]) for number in classes[:_SHOWN]]
        message = (
            f"{listing(shown, omitted=len(classes) - len(shown))} are distinct in their taxonomy, but now "
            f"cover each other: {self._blame(statements)}. Write a split, or a broad or close match."
        )
        return Finding("merged-classes", Severity.WARNING, message, statements[-1].location)

    def implied_by_splits(self) -> Iterator[Finding]:
        """A class's closure goes beyond its edges only if it covers all the parts of another's split."""
        gains: dict[int, set[int]] = {}
        for split in chain.from_iterable(self._rules.splits_of.values()):
            for number in completers(self._rules.up, split, partial(self._spend, statement=split.statement)):
                if number in gains or (home := self._home(number)) is None:
                    continue
                closure = Closure(self._rules, (number,))
                self._spend(len(closure.reasons), split.statement)
                gained = closure.reasons.keys() - reach(self._rules.down, (number,))
                gains[number] = {other for other in gained if self._home(other) == home}
                yield from self._implied_for(number, closure, gains)

    def _implied_for(self, number: int, closure: Closure, gains: Mapping[int, set[int]]) -> Iterator[Finding]:
        if parents := [parent for parent in own_parents(self._index, number) if parent in gains[number]]:
            blamed = self._mappings([(closure, parents[0])])
            message = (
                f"{self._show(number)} covers its own parent {self._show(parents[0])}: "
                f"{self._blame(blamed)}. Correct the wrong one."
            )
            yield Finding("covers-ancestor", Severity.ERROR, message, blamed[0].location)
            return
        above = set(self._rules.above(number)) if gains[number] else set()
        for other in sorted(gains[number]):
            if other in above or number in gains.get(other, ()):
                blamed = self._mappings([(closure, other), (Closure(self._rules, (other,)), number)])
                if not all(self._is_own(statement, self._home(number)) for statement in blamed):
                    yield self._merger(sorted((number, other)), blamed)
                    return

    def implied_denials(self) -> Iterator[Finding]:
        """A denied equivalence is implied only if each side covers the other."""
        names, rules = self._index.names, self._rules
        for denial in self._index.knowledge.denials:
            if denial.relation not in COVERING or denial.objects == (denial.subject,):
                continue
            questions: list[tuple[Sequence[str], str]] = [((one,), other) for one, other in edges(denial)]
            if denial.is_split:
                questions.append((denial.objects, denial.subject))
            proofs = []
            for known, covered in questions:
                cone = rules.cone((goal := names.number[covered],))
                self._spend(len(cone.classes), denial)
                if goal not in (closure := Closure(rules, names.numbers(known), cone)):
                    break
                proofs.append((closure, goal))
            else:
                blamed = self._statements(proofs)
                # Trusted, the very row that is denied is in force, and has its finding already.
                if not self._denied.issuperset(blamed):
                    message = (
                        f"it is denied that {say_statement(denial, self._wording(blamed))}, "
                        f"but that follows, and counts: {self._blame(blamed)}. Correct the wrong one."
                    )
                    yield Finding("implied-denial", Severity.ERROR, message, denial.location)

    @cached_property
    def _denied(self) -> set[Statement]:
        return {doubt.statement for doubt in self._index.knowledge.suspects if doubt.denial}

    def _statements(self, proofs: Iterable[tuple[Closure, int]]) -> list[Statement]:
        steps = chain.from_iterable(prove(closure, goal, self._ids).steps for closure, goal in proofs)
        return list(dict.fromkeys(step.statement for step in steps))

    def _mappings(self, proofs: Iterable[tuple[Closure, int]]) -> list[Statement]:
        """The statements of some proofs, with the mappings first."""
        return sorted(self._statements(proofs), key=lambda statement: statement.relation is Relation.SUBCLASS)

    def _blame(self, statements: Sequence[Statement]) -> str:
        show = self._wording(statements)
        said = [f"{say_statement(s, show)} ({s.location})" for s in statements[:_SHOWN]]
        return "; ".join(said + ([f"and {len(statements) - _SHOWN:,} more"] if statements[_SHOWN:] else []))

    def _wording(self, statements: Sequence[Statement]) -> Show:
        """Mapped classes often share a label. Those are told apart by their ids."""
        show = self._index.names.show
        alike = Counter(map(show, {name for s in statements[:_SHOWN] for name in (s.subject, *s.objects)}))
        return lambda name: f"{show(name)} <{name}>" if alike[show(name)] > 1 else show(name)

    def _spend(self, steps: int, statement: Statement) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _Exhausted(statement.location)

    def _show(self, number: int) -> str:
        return self._index.names.show(self._ids[number])

    def _home(self, number: int) -> str | None:
        return self._index.names.classes.home.get(self._ids[number])

    def _is_own(self, statement: Statement, home: str | None) -> bool:
        """Whether a taxonomy's own file states this, and of its own classes."""
        homes = self._index.names.classes.home
        return (statement.location.file, home) in self._defining and all(
            homes.get(name) == home for name in (statement.subject, *statement.objects)
        )

    @cached_property
    def _defining(self) -> set[tuple[str, str]]:
        return {(s.name, taxonomy.id) for s in self._index.names.classes.sources for taxonomy in s.taxonomies}


def _chains(links: _Links, classes: Sequence[int]) -> list[Statement]:
    """The equivalences on the shortest ways from the first class to each of the others."""
    came_from: dict[int, tuple[int, Statement] | None] = {classes[0]: None}
    pending = [classes[0]]
    for number in pending:
        for other, statement in links[number]:
            if other not in came_from:
                came_from[other] = number, statement
                pending.append(other)
    statements: list[Statement] = []
    for number in classes:
        way = []
        while step := came_from.pop(number, None):
            number, statement = step
            way.append(statement)
        statements += reversed(way)
    return statements
