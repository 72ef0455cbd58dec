"""Results as plain JSON values, in the shapes of `shapes.py`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from skillglue.catalog import Catalog
from skillglue.catalog.check import Report
from skillglue.catalog.classes import Classes
from skillglue.catalog.explain import Explanation
from skillglue.catalog.gaps import Gap, Need
from skillglue.catalog.matches import Reason
from skillglue.catalog.search import Results
from skillglue.knowledge import Proof
from skillglue.model import Class, Finding, LearningObject, LimitError, Location, Source, Statement
from skillglue.render.phrases import Phrases
from skillglue.spaces import ProblemFunction

if TYPE_CHECKING:
    from skillglue.catalog.coverage import Coverage
    from skillglue.catalog.diff import Change, Diff
    from skillglue.catalog.fix import Fix
    from skillglue.catalog.lint import Lint
    from skillglue.catalog.planning import Plan
    from skillglue.render import shapes

_described: WeakKeyDictionary[Classes, dict[str, shapes.ClassJson]] = WeakKeyDictionary()


class _Writer:
    """Writes the parts of one payload, and notes each class that they mention."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._mentioned: list[str] = []

    def ids(self, names: Iterable[str]) -> list[str]:
        listed = list(names)
        self._mentioned += listed
        return listed

    def id(self, name: str) -> str:
        self._mentioned.append(name)
        return name

    def classes(self) -> dict[str, shapes.ClassJson]:
        return classes(self._catalog, self._mentioned)

    def statement(self, statement: Statement) -> shapes.StatementJson:
        return {
            "subject": self.id(statement.subject),
            "relation": statement.relation,
            "objects": self.ids(statement.objects),
            "location": _location(statement.location),
        }

    def proof(self, proof: Proof) -> shapes.ProofJson:
        steps: list[shapes.StepJson] = [
            {
                "premises": list(premises),
                "conclusion": self.id(conclusion),
                "relation": statement.relation,
                "location": _location(statement.location),
            }
            for premises, conclusion, statement in proof.steps
        ]
        return {"goal": proof.goal, "given": self.ids(proof.given), "steps": steps}

    def need(self, need: Need) -> shapes.NeedJson:
        splits: list[shapes.AllOfJson] = [
            {"whole": self.id(whole), "parts": [self.need(part) for part in parts], "omitted": omitted}
            for whole, parts, omitted in need.splits
        ]
        return {"id": self.id(need.id), "taught_by": need.taught_by, "splits": splits}

    def gap(self, gap: Gap) -> shapes.GapJson:
        return {
            "object": gap.object,
            "any_of": self.ids(gap.any_of),
            "cause": gap.cause,
            "message": Phrases(self._catalog).cause(gap),
            "location": None if gap.location is None else _location(gap.location),
            "inferred": gap.inferred,
            "taught_by": gap.taught_by,
            "missing": self.ids(gap.missing),
            "missing_omitted": gap.missing_omitted,
            "statements": [self.statement(statement) for statement in gap.statements],
            "remedy": [self.need(need) for need in gap.remedy],
        }

    def reason(self, reason: Reason) -> shapes.ReasonJson:
        return {
            "goal": reason.goal,
            "match": reason.match,
            "proof": self.proof(reason.proof),
            "link": self.statement(reason.link) if reason.link else None,
            "onward": self.proof(reason.onward) if reason.onward else None,
        }

    def change(self, change: Change) -> shapes.ChangeJson:
        statements = [self.statement(statement) for statement in change.statements]
        return {
            "object": change.object,
            "any_of": self.ids(change.any_of),
            "was": self.ids(change.was),
            "statements": statements,
        }


def _location(location: Location) -> shapes.LocationJson:
    return {"file": location.file, "row": location.row, "line": location.line, "within": location.within}


def described(c: Class) -> shapes.ClassJson:
    return {"id": c.id, "code": c.code, "label": c.label, "taxonomy": c.taxonomy, "deprecated": c.deprecated}


def classes(catalog: Catalog, ids: Iterable[str]) -> dict[str, shapes.ClassJson]:
    names = catalog.index.names
    made = _described.get(names.classes, {})
    return {name: made.get(name) or described(names.describe(name)) for name in ids}


def index_classes(catalog: Catalog) -> None:
    """Describe each of the sources' classes once, for all later payloads, which must then not be changed."""
    names = catalog.index.names
    _described[names.classes] = {name: described(names.describe(name)) for name in names.classes.ids}


def finding(found: Finding) -> shapes.FindingJson:
    location = _location(found.location)
    return {"code": found.code, "severity": found.severity, "message": found.message, "location": location}


def check(catalog: Catalog, report: Report, proofs: bool = True) -> shapes.CheckJson:
    write = _Writer(catalog)
    covered: list[shapes.CoveredJson] = [
        {
            "object": name,
            "any_of": write.ids(any_of),
            "proof": write.proof(proof),
            "taught_by": list(teachers),
        }
        for name, any_of, proof, teachers in (report.covered() if proofs else ())
    ]
    return {
        "ok": report.ok,
        "gaps": [write.gap(gap) for gap in report.gaps],
        "order": list(report.order),
        "knows": write.ids(report.knows),
        "requirements": report.requirements,
        "covered": covered if proofs else None,
        "classes": write.classes(),
    }


def refusal(catalog: Catalog, gaps: Iterable[Gap]) -> shapes.GapsJson:
    """The gaps that stopped an assembly."""
    write = _Writer(catalog)
    return {"ok": False, "gaps": [write.gap(gap) for gap in gaps], "classes": write.classes()}


def explain(catalog: Catalog, explanation: Explanation, max_states: int = 1_000) -> shapes.ExplainJson:
    write = _Writer(catalog)
    try:
        closing_sets = [write.ids(sorted(members)) for members in explanation.closing_sets(max_states)]
    except LimitError:
        closing_sets = None
    return {
        "id": write.id(explanation.id),
        "knows": write.ids(explanation.knows),
        "covered": explanation.proof is not None,
        "proof": write.proof(explanation.proof) if explanation.proof else None,
        "gap": write.gap(explanation.gap) if explanation.gap else None,
        "covers": write.ids(explanation.covers),
        "closing_sets": closing_sets,
        "classes": write.classes(),
    }


def readiness(
    catalog: Catalog, problem: ProblemFunction, objects: Sequence[str] = ()
) -> shapes.ReadinessJson:
    """Who can start what, and who is alike. With `objects`, also who can start all of those."""
    write = _Writer(catalog)
    ready_for: shapes.InverseJson | None = None
    if objects:
        wanted = [catalog.resolve_object(name) for name in objects]
        row = problem.inverse([set(wanted)], exact=False).rows[0]
        minimal = [write.ids(sorted(state)) for state in row.minimal_states]
        ready_for = {"objects": wanted, "learners": list(row.competence_ids), "minimal_states": minimal}
    return {
        "learners": [
            {"id": name, "can_start": list(problem.items_of(row))}
            for row, name in enumerate(problem.competence_ids)
        ],
        "alike": [list(group.competence_ids) for group in problem.equivalence_classes],
        "ready_for": ready_for,
        "classes": write.classes(),
    }


def search(catalog: Catalog, results: Results) -> shapes.SearchJson:
    write, objects = _Writer(catalog), catalog.index.objects
    records = [objects.records[objects.position[hit.id]] for hit in results.hits]
    return {
        "total": results.total,
        "hits": [
            {
                "id": record.id,
                "title": record.title,
                "minutes": record.minutes,
                "match": hit.match,
                "reasons": [write.reason(reason) for reason in hit.reasons],
                "missing": [write.ids(choice) for choice in hit.missing],
            }
            for hit, record in zip(results.hits, records, strict=True)
        ],
        "goals": write.ids(results.goals),
        "not_connected": results.not_connected,
        "classes": write.classes(),
    }


def learning_object(catalog: Catalog, item: LearningObject) -> shapes.ObjectJson:
    write, metadata = _Writer(catalog), item.metadata
    return {
        "id": item.id,
        "title": item.title,
        "requires": [write.ids(choice) for choice in item.requires],
        "teaches": write.ids(item.teaches),
        "minutes": item.minutes,
        "inferred": item.inferred,
        "metadata": {
            "description": metadata.description,
            "url": metadata.url,
            "languages": list(metadata.languages),
            "keywords": list(metadata.keywords),
            "formats": list(metadata.formats),
            "contributors": [
                {"name": name, "role": role, "organisation": organisation}
                for name, role, organisation in metadata.contributors
            ],
            "difficulty": metadata.difficulty,
            "ages": list(metadata.ages) if metadata.ages else None,
            "levels": list(metadata.levels),
            "licences": list(metadata.licences),
            "parts": [{"id": part.id, "title": part.title} for part in metadata.parts],
            "minutes_incomplete": metadata.minutes_incomplete,
            "other": [list(pair) for pair in metadata.other],
        },
        "warnings": list(item.warnings),
        "classes": write.classes(),
    }


def plan(catalog: Catalog, result: Plan) -> shapes.PlanJson:
    write = _Writer(catalog)
    return {
        "objects": list(result.objects),
        "minutes": result.minutes,
        "optimal": result.optimal,
        "lower_bound": result.lower_bound,
        "goals": write.ids(result.goals),
        "estimated": list(result.estimated),
        "classes": write.classes(),
    }


def fix(catalog: Catalog, result: Fix) -> shapes.FixJson:
    write = _Writer(catalog)
    return {
        "ok": result.ok,
        "order": list(result.order),
        "moved": list(result.moved),
        "inserted": list(result.inserted),
        "added_minutes": result.added_minutes,
        "optimal": result.optimal,
        "blocked": [
            {"object": stuck.object, "any_of": write.ids(stuck.any_of), "deadlock": list(stuck.deadlock)}
            for stuck in result.blocked
        ],
        "classes": write.classes(),
    }


def coverage(catalog: Catalog, result: Coverage) -> shapes.CoverageJson:
    names = catalog.index.names
    return {
        "counts": {str(status): count for status, count in result.counts.items()},
        "rows": [
            {
                "id": row.id,
                "code": names.classes.codes.get(row.id, ""),
                "label": names.label(row.id),
                "parent": row.parent,
                "depth": row.depth,
                "status": row.status.value,
                "objects": list(row.objects),
                "object_count": row.object_count,
            }
            for row in result.rows
        ],
    }


def lint(result: Lint) -> shapes.LintJson:
    counts = {group.code: group.count for group in result.groups}
    return {"ok": result.ok, "counts": counts, "findings": [finding(found) for found in result.findings]}


def info(catalog: Catalog) -> shapes.InfoJson:
    return {
        "sources": [
            {"name": s.name, "format": s.format, "read": _read_from(s), "skipped": dict(s.skipped)}
            for s in catalog.sources
        ],
        "taxonomies": [
            {"id": t.id, "title": t.title, "classes": len(t.classes)} for t in catalog.taxonomies.values()
        ],
        "objects": len(catalog.objects),
        "findings": [finding(found) for found in catalog.findings],
    }


def _read_from(source: Source) -> dict[str, int]:
    counts = Counter(
        classes=len(set().union(*(t.classes for t in source.taxonomies))), objects=len(source.objects)
    )
    for statement in (*source.statements, *source.typed_statements):
        counts["denials" if statement.negated else statement.relation.value] += 1
    return dict(+counts)


def diff(old: Catalog, new: Catalog, result: Diff) -> shapes.DiffJson:
    was, now = _Writer(old), _Writer(new)
    return {
        "ok": result.ok,
        "retired": [
            {
                "id": was.id(tag.id),
                "fate": tag.fate.value,
                "objects": list(tag.objects),
                "replacements": now.ids(tag.replacements),
            }
            for tag in result.retired
        ],
        "stopped": [was.change(change) for change in result.stopped],
        "started": [now.change(change) for change in result.started],
        "classes": was.classes() | now.classes(),
    }
