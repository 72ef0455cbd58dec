"""Objects that wait for one another, so that no order lets any of them start."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain

from skillglue.catalog.planning.agenda import Agenda
from skillglue.index.index import Index
from skillglue.index.tags import Choice
from skillglue.knowledge import Closure, covers, cycles
from skillglue.model import Finding, Severity
from skillglue.model.text import listing, quoted

_SHOWN = 4


class Deadlocks:
    """A learner takes every object that can start, and is granted what nothing teaches."""

    def __init__(
        self, index: Index, taught: Container[int], untaught: Mapping[Choice, Sequence[int]]
    ) -> None:
        self._index = index
        self._taught = taught
        self._requires = list(index.objects.requires)
        for position in set(chain.from_iterable(untaught.values())):
            choices = self._requires[position]
            # Whoever brings a class also brings all that it covers.
            brought = {choice[0] for choice in choices if choice in untaught and len(choice) == 1}
            self._requires[position] = tuple(
                choice
                for choice in choices
                if choice not in untaught and not any(covers(index.rules, brought, n) for n in choice)
            )
        self._agenda = Agenda(Closure(index.rules), self._requires, index.objects.teaches)
        for position in index.everything:
            self._agenda.offer(position)

    def findings(self, self_taught: Container[int]) -> Iterator[Finding]:
        """A circle that ends once an earlier deadlock is mended is only held up by it, and is no deadlock."""
        agenda, teaches = self._agenda, self._index.objects.teaches
        pending = self._circles([at for at in self._index.everything if not agenda.has_taken(at)])[::-1]
        while pending:
            circle = pending.pop()
            left = [at for at in circle if not agenda.has_taken(at)]
            if len(left) < len(circle):
                pending += self._circles(left)[::-1]
                continue
            needs = [self._need(at) for at in circle[:_SHOWN]]
            before = len(agenda.taken)
            agenda.learn([number for at in circle for number in teaches[at]])
            # An object alone that practises what learners bring has a finding of its own.
            if len(circle) > 1 or circle[0] not in self_taught:
                yield self._finding(circle, needs, sorted(set(agenda.taken[before:]).difference(circle)))

    def _unmet(self, position: int) -> list[Choice]:
        return [choice for choice in self._requires[position] if not self._agenda.is_met(choice)]

    def _circles(self, stuck: Sequence[int]) -> list[list[int]]:
        """The groups of these objects that wait for each other, each after all that it waits for.

        In the graph, node n is a class and ~n an object.
        """
        rules, known, taught = self._index.rules, self._agenda.known, self._taught
        teachers: dict[int, list[int]] = {}
        for position in stuck:
            for number in self._index.objects.teaches[position]:
                teachers.setdefault(number, []).append(~position)
        waits_for = {~at: [n for choice in self._unmet(at) for n in choice if n in taught] for at in stuck}
        pending = list(chain.from_iterable(waits_for.values()))
        for number in pending:
            if number not in waits_for:
                ways = chain(rules.up.get(number, ()), *(s.parts for s in rules.splits_of.get(number, ())))
                helping = [other for other in ways if other in taught and other not in known]
                waits_for[number] = [*helping, *teachers.get(number, ())]
                pending += helping
        return [circle for nodes in cycles(waits_for) if (circle := sorted(~n for n in nodes if n < 0))]

    def _need(self, position: int) -> str:
        unmet = [say_choice(self._index, choice) for choice in self._unmet(position)]
        return f"“{self._index.objects.records[position].id}” needs {listing(unmet, most=_SHOWN)}"

    def _finding(self, circle: Sequence[int], needs: Sequence[str], held_up: Sequence[int]) -> Finding:
        records = self._index.objects.records
        waiting = "wait for each other, so none can" if len(circle) > 1 else "waits for itself, so it cannot"
        behind = f" This holds up {quoted([records[at].id for at in held_up])}." if held_up else ""
        message = (
            f"{quoted([records[at].id for at in circle])} {waiting} ever start: "
            f"{'; '.join(needs)}{'; and so on' if len(circle) > len(needs) else ''}.{behind} "
            "Drop one requirement, or add an object that teaches it."
        )
        return Finding("deadlock", Severity.ERROR, message, records[circle[0]].location)


def say_choice(index: Index, choice: Choice) -> str:
    return listing([index.names.show(index.names.ids[number]) for number in choice], "or")
