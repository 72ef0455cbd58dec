"""The catalog: every question that skillglue answers about a set of sources."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from skillglue.catalog import gate
from skillglue.catalog.check import Report
from skillglue.catalog.courses.terms import ReadingOptions, read_terms
from skillglue.catalog.explain import Explanation
from skillglue.catalog.findings import FindingsByObject, load_findings
from skillglue.catalog.internals import Internals
from skillglue.catalog.layout import Order, lay_out
from skillglue.catalog.loading import load_index, read_options
from skillglue.catalog.navigation import ClassDirectory, ClassNode
from skillglue.catalog.offers import Advice, Needs, offers, required_for
from skillglue.catalog.readiness import Offer, States, next_objects, problem_function
from skillglue.catalog.search import Options, Results, search
from skillglue.formats.roles import require_headings
from skillglue.index.index import Index
from skillglue.index.records import as_record
from skillglue.index.unread import ignoring
from skillglue.knowledge import Closure, covers
from skillglue.model import (
    Class,
    Course,
    Finding,
    InputError,
    LearningObject,
    Location,
    ObjectRecord,
    Severity,
    Source,
    Taxonomy,
    UnknownNameError,
)
from skillglue.model.display import displayable
from skillglue.model.messages import argument
from skillglue.model.reviews import ReviewRow
from skillglue.spaces import ProblemFunction, SetFamily

if TYPE_CHECKING:
    import rdflib

    from skillglue.catalog.convert import Conversion
    from skillglue.catalog.coverage import Coverage
    from skillglue.catalog.curriculum_map import CurriculumMap
    from skillglue.catalog.diff import Diff
    from skillglue.catalog.impact import Impact
    from skillglue.catalog.lint import Lint
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.extension import Extension
    from skillglue.catalog.planning.fix import Fix


def load(
    *sources: object,
    trust: bool = False,
    roll_up: Iterable[str | os.PathLike[str]] = (),
    reason: bool = False,
    precedes: bool = False,
    columns: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> Catalog:
    """Read taxonomies, mappings and learning objects. Nothing is fetched from the network.

    A source is a file, a folder, an rdflib Graph, an owlready2 Ontology or a LearningObject.
    `trust` keeps doubtful statements. `roll_up` names taxonomies in which a parent is the sum of its
    children. `reason` classifies with HermiT first. `precedes` takes CASE's "precedes" for prerequisites.
    `columns` gives headings their roles, and `ignore` lists the codes of unread parts that are harmless.
    """
    options = read_options(columns, ignore)
    catalog = Catalog(
        load_index(sources, options, trust=trust, roll_up=roll_up, reason=reason, precedes=precedes)
    )
    require_headings(options.columns, (heading for source in catalog.sources for heading in source.headings))
    return catalog


@contextmanager
def _errors_at(location: Location | None) -> Iterator[None]:
    try:
        yield
    except UnknownNameError as error:
        raise UnknownNameError(error.message, error.name, error.candidates, location) from None


class Catalog:
    """Immutable, and safe to share between threads. A class is named by its id, CURIE, code or label."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._names = index.names
        self._rules = index.rules
        self._unread = index.unread
        self.internals = Internals(index)

    def __reduce__(self) -> tuple[type[Catalog], tuple[Index]]:
        return Catalog, (self._index,)

    def __repr__(self) -> str:
        return f"<Catalog: {len(self._names.ids):,} classes, {len(self.objects):,} objects>"

    @property
    def sources(self) -> Sequence[Source]:
        return self._names.classes.sources

    @property
    def taxonomies(self) -> Mapping[str, Taxonomy]:
        return self._names.classes.taxonomies

    @property
    def objects(self) -> Mapping[str, LearningObject]:
        return self._index.objects

    @cached_property
    def classes(self) -> ClassDirectory:
        return ClassDirectory(self._index)

    @cached_property
    def findings(self) -> list[Finding]:
        """What loading noticed. `lint` looks further."""
        return list(load_findings(self._index))

    @cached_property
    def warnings(self) -> list[Finding]:
        """The errors and warnings among `findings`, less those that the user has accepted."""
        is_ignored = ignoring(self.sources)
        return [f for f in self.findings if f.severity is not Severity.INFO and not is_ignored(f)]

    def findings_about(self, objects: Iterable[str] | None = None) -> list[Finding]:
        """The findings that bear on a result about the objects with these ids: by default, about all.

        They are the errors, warnings and unread parts that concern no other objects, up to 20 of each code.
        """
        return self._findings_by_object.about(objects)

    @cached_property
    def _findings_by_object(self) -> FindingsByObject:
        return FindingsByObject(self._index)

    @cached_property
    def prerequisites(self) -> list[tuple[str, str]]:
        """The stated (before, after) pairs of class ids."""
        return list(dict.fromkeys((s.subject, s.objects[0]) for s in self._index.knowledge.prerequisites))

    @property
    def decisions(self) -> Collection[ReviewRow]:
        """The review rows that are accepted or rejected, each once, by id."""
        return self._index.objects.reviews.decided.values()

    @property
    def pending(self) -> Sequence[ReviewRow]:
        """The review rows that await a decision."""
        return self._index.objects.reviews.pending

    def accepted_tags(self, id: str) -> list[ReviewRow]:
        """The accepted review rows that give an object tags which its own source does not."""
        objects = self._index.objects
        accepted = objects.accepted and objects.accepted.get(objects.position.get(id, -1))
        return [row for row, _ in accepted or ()]

    def impact(
        self,
        rows: Iterable[ReviewRow],
        order: Order | None = None,
        knows: Iterable[str] = (),
        most_objects: int = 20,
    ) -> list[Impact]:
        """For each row, the gaps that accepting it alone would close, and the objects that it would link."""
        from skillglue.catalog.impact import Impact, impacts

        if not self.objects:
            return [Impact((), (), 0) for _ in rows]
        return impacts(lay_out(self._index, gate.CHECKING, order, knows), list(rows), most_objects)

    def with_objects(
        self, objects: Iterable[LearningObject | ObjectRecord] = (), removed: Iterable[str] = ()
    ) -> Catalog:
        """A catalog with objects added, replaced or removed. It shares this one's indexes."""
        return Catalog(self._index.changed([as_record(item) for item in objects], removed))

    def record_of(self, id: str) -> ObjectRecord:
        """An object as its source states it, before its tags are matched to classes."""
        return self._index.objects.records[self._index.objects.position_of(id)]

    def body_of(self, id: str) -> str:
        """The text under a Markdown lesson's front matter. Empty for any other object."""
        return self._index.objects.body(self._index.objects.position[id])

    def resolve(self, name: str) -> str:
        """The id of the class that a name means."""
        return self._names.ids[self._names.number[name]]

    def resolve_list(self, text: str, location: Location | None = None) -> list[str]:
        """The ids of the classes that a text lists, as a table's cell would."""
        with _errors_at(location):
            return [self.resolve(name) for name in self._names.listed(text, location)]

    def resolve_object(self, name: str, location: Location | None = None) -> str:
        """The id of the object with this id, or else of the only one with this title."""
        with _errors_at(location):
            return self._index.objects.records[self._index.objects.find(name)].id

    def describe(self, name: str) -> Class:
        return self._names.describe(name if name in self._names.ambiguous else self.resolve(name))

    def navigate(self, name: str) -> ClassNode:
        """A class, with the way to its parents, children and mappings."""
        return self.classes[self.resolve(name)]

    def find_classes(self, words: str, limit: int = 20) -> list[Class]:
        """Classes by words of their labels, code or description, the best first. Beginnings will do."""
        return [self._names.describe(name) for name in self._names.find(words, max(0, limit))]

    def covers(self, known: Iterable[str], c: str) -> bool:
        if self._unread:
            gate.require_read(self._index, gate.COVERING)
        return covers(self._rules, set(self._names.numbers(known)), self._names.number[c])

    def closure(self, known: Iterable[str]) -> set[str]:
        gate.require_read(self._index, gate.COVERING)
        return set(map(self._names.ids.__getitem__, Closure(self._rules, self._names.numbers(known)).reasons))

    def covered_knowledge(self, c: str) -> set[str]:
        """OntoGlue's Appendix A: what one class leads to by subclasses and mappings."""
        gate.require_read(self._index, gate.COVERING)
        numbers = self._index.knowledge.appendices.covered_knowledge(self._names.number[c])
        return set(map(self._names.ids.__getitem__, numbers))

    def sufficient_knowledge(self, c: str, max_states: int = 100_000) -> SetFamily:
        """OntoGlue's Appendix B: the sets that one class leads to by superclasses and mappings."""
        gate.require_read(self._index, gate.COVERING)
        ids = self._names.ids
        found = self._index.knowledge.appendices.sufficient_knowledge(self._names.number[c], max_states)
        sets = [[ids[number] for number in members] for members in found]
        return SetFamily(sorted(set().union(*sets)), sets)

    @displayable
    def explain(self, c: str, knows: Iterable[str] = ()) -> Explanation:
        gate.require_read(self._index, gate.COVERING)
        return Explanation(self._index, self._names.number[c], list(self._names.numbers(knows)))

    @property
    def untagged(self) -> list[str]:
        """The ids of the objects that name no class."""
        objects = self._index.objects
        return [objects.records[at].id for at in objects.untagged()]

    def course(
        self,
        order: Iterable[str] | None = None,
        terms: Iterable[str] | None = None,
        *,
        parallel: bool = False,
        any_order: bool = False,
    ) -> Course:
        """A course to check, mend or assemble: by default every object, in its stated term or in file order.

        `terms` names a term for each object of `order`. In a degree plan, or with `parallel`, the objects
        of a term run side by side. With `any_order`, it is enough that some order works.
        """
        return Course(read_terms(self._index, order, terms, parallel=parallel, any_order=any_order))

    @displayable
    def check(
        self,
        order: Order | None = None,
        knows: Iterable[str] = (),
        *,
        pairwise: bool = False,
        **reading: Unpack[ReadingOptions],
    ) -> Report:
        """Walk a course or a list of objects. `parallel` and `any_order` are as for `course`.

        `pairwise` tests each object against only the entry knowledge and the one object before it.
        """
        return Report(lay_out(self._index, gate.CHECKING, order, knows, reading), pairwise)

    def problem_function(self, states: States) -> ProblemFunction:
        """Which objects each learner can start. `states` lists what each knows, or maps their ids to it."""
        gate.require_objects(self._index)
        gate.require_read_for_starting(self._index, lambda: self._index.everything)
        return problem_function(self._index, states)

    @displayable
    def search(
        self,
        teaches: Iterable[str] = (),
        ready_for: Iterable[str] | None = None,
        limit: int = 20,
        **options: Unpack[Options],
    ) -> Results:
        """Objects that teach all these goals, and that a learner who knows `ready_for` can start."""
        gate.require_objects(self._index)
        gate.require_learner(ready_for, options)
        if self._unread:
            teaches = [teaches] if isinstance(teaches, str) else list(teaches or ())
            gate.require_read_for_search(self._index, teaches, ready_for is not None, options)
        return search(self._index, teaches, ready_for, limit, **options)

    def next_objects(self, knows: Iterable[str] = (), limit: int = 20) -> list[Offer]:
        """The objects that a learner can start and that teach something new."""
        gate.require_read(self._index, gate.CHECKING)
        return next_objects(self._index, self._names.numbers(knows), limit)

    def offers(self, needs: Needs, limit: int = 20) -> Advice:
        """The objects that a learner can start, by need. `learners.what_next` finds the needs."""
        gate.require_read(self._index, gate.CHECKING)
        return offers(self._index, needs, limit, self.classes.show)

    def required_for(self, c: str) -> list[str]:
        """The classes that every object which covers this one requires. Nothing, while input is unread."""
        numbers = () if self._index.unread else required_for(self._index, self._names.number[c])
        return [self._names.ids[number] for number in numbers]

    @displayable
    def coverage(self, taxonomy: str | None = None, most_objects: int | None = 20) -> Coverage:
        """How far the objects teach each class of a taxonomy, or of them all."""
        from skillglue.catalog.coverage import coverage

        gate.require_objects(self._index)
        gate.require_read(self._index, gate.TEACHING)
        return coverage(self._index, taxonomy, most_objects)

    @displayable
    def curriculum_map(
        self, taxonomy: str | None = None, depth: int | None = None, order: Order | None = None
    ) -> CurriculumMap:
        """What each object does for each class of a taxonomy, or for those of its top `depth` levels."""
        from skillglue.catalog.curriculum_map import curriculum_map

        timetable = lay_out(self._index, gate.TEACHING, order)
        return curriculum_map(timetable.index, timetable.terms, taxonomy, depth)

    def overview(self) -> Coverage:
        """Every taxonomy, with what is known so far to teach each class. For browsing: it never refuses."""
        from skillglue.catalog.coverage import coverage

        return coverage(self._index, None, 20)

    def assemble(
        self,
        order: Order | None = None,
        id: str = "assembly",
        title: str = "",
        knows: Iterable[str] = (),
        allow_gaps: bool = False,
        *,
        skip_unlinked: bool = False,
        **reading: Unpack[ReadingOptions],
    ) -> LearningObject:
        """A sequence as one learning object. `allow_gaps` makes its gaps entry requirements.

        `skip_unlinked` first leaves out the objects with no web address, which a cartridge cannot link to.
        """
        from skillglue.catalog.assemble import assemble

        timetable = lay_out(self._index, gate.CHECKING, order, knows, reading)
        gate.require_stated_times(timetable.index, timetable.positions)
        return assemble(
            timetable, id=id, title=title or id, allow_gaps=allow_gaps, skip_unlinked=skip_unlinked
        )

    @displayable
    def plan(self, goals: Iterable[str], knows: Iterable[str] = (), time_limit: float = 10.0) -> Plan:
        """The objects, in order, that reach the goals in the fewest minutes. A goal may be an object."""
        from skillglue.catalog.planning import plan
        from skillglue.catalog.planning.goals import resolve_goals

        gate.require_objects(self._index)
        gate.require_read(self._index, gate.TEACHING)  # a goal may be named only in what was not read
        index, wanted = resolve_goals(self._index, goals)
        known = list(self._names.numbers(knows))
        if not wanted:
            raise InputError("a plan needs a goal. Name a class in " + argument("goals") + ".")
        gate.require_read_for_plan(index, wanted, known)
        return plan(index, wanted, known, time_limit)

    @displayable
    def fix(
        self,
        order: Order | None = None,
        knows: Iterable[str] = (),
        time_limit: float = 10.0,
        *,
        max_credits: float | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> Fix:
        """The course mended: objects are moved where that is enough, and otherwise others are inserted.

        No term of a degree plan gets more than `max_credits`: by default, those of its heaviest term.
        """
        from skillglue.catalog.planning.fix import fix

        timetable = lay_out(self._index, gate.CHECKING, order, knows, reading)
        mended = fix(timetable, time_limit, max_credits)
        if mended.inserted or mended.blocked:
            gate.require_read_for_insertions(timetable)
        return mended

    def extend(self, order: Order, goals: Iterable[str], time_limit: float = 10.0) -> Extension:
        """A course with the shortest way on to the goals, which closes the gaps that stand in that way."""
        from skillglue.catalog.planning.extension import extend

        timetable = lay_out(self._index, gate.CHECKING, order)
        gate.require_read(timetable.index, gate.TEACHING)  # a goal may be named only in what was not read
        return extend(timetable, list(self._names.numbers(goals)), time_limit)

    def lint(self, ignore: Iterable[str] = ()) -> Lint:
        """All findings, less those with these codes."""
        from skillglue.catalog.lint import lint

        return lint(self._index, ignore)

    @displayable
    def diff(self, new: Catalog) -> Diff:
        """What changes for these objects under new versions of the taxonomies or mappings."""
        from skillglue.catalog.diff import diff

        gate.require_objects(self._index)
        for catalog in (self, new):
            gate.require_read(catalog._index, gate.CHECKING)
        return diff(self._index, new._index)

    def convert(
        self,
        to: str,
        taxonomy: str | None = None,
        *,
        only: str | None = None,
        extension: str | None = None,
        also_in: str | None = None,
        objects: Iterable[str] | None = None,
    ) -> Conversion:
        """A file for another system, such as "skos", "case" or "sssom", with a list of what it lacks.

        `extension` chooses among the form's syntaxes. `only` says whether a table holds the "framework"
        or the "objects", where both are loaded. `objects` names those to write, and `also_in` a taxonomy
        whose classes are added to what each teaches, as far as it covers them.
        """
        from skillglue.catalog.convert import Request, convert

        chosen = None if objects is None else [objects] if isinstance(objects, str) else list(objects)
        return convert(self._index, Request(to, taxonomy, only, extension, also_in, chosen))

    def graph(self, *, covers: bool = False) -> rdflib.Graph:
        """The classes and mappings in force as OWL, and the objects. `covers` adds all that each covers."""
        from skillglue.catalog.convert.graph import graph

        return graph(self._index, covers)
