"""Plans and mended courses as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model import Term
from skillglue.model.values import JsonOf, to_json
from skillglue.render.json.parts import ResultJson, Writer

if TYPE_CHECKING:
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.extension import Extension
    from skillglue.catalog.planning.fix import Fix


class PlanJson(ResultJson):
    objects: list[str]
    minutes: float
    optimal: bool
    lower_bound: float
    goals: list[str]
    estimated: list[str]
    together: list[list[str]]


class BlockedJson(TypedDict):
    object: str
    any_of: list[str]
    deadlock: list[str]


class MoveJson(TypedDict):
    object: str
    was: str
    now: str


class FixJson(ResultJson):
    ok: bool
    order: list[str]
    terms: list[Annotated[dict[str, Any], JsonOf(Term)]]
    moved: list[str]
    moves: list[MoveJson]
    max_credits: float | None
    inserted: list[str]
    added_minutes: float
    optimal: bool
    blocked: list[BlockedJson]


class ExtensionJson(ResultJson):
    order: list[str]
    terms: list[Annotated[dict[str, Any], JsonOf(Term)]]
    goals: list[str]
    added: list[str]
    moved: list[str]


def extension_json(catalog: Catalog, result: Extension) -> ExtensionJson:
    write = Writer(catalog)
    return {
        "order": list(result.course.order),
        "terms": to_json(result.course.terms),
        "goals": write.ids(result.goals),
        "added": list(result.added),
        "moved": list(result.moved),
        **write.footer(result.course.order),
    }


def plan_json(catalog: Catalog, result: Plan) -> PlanJson:
    write = Writer(catalog)
    return {
        "objects": list(result.objects),
        "minutes": result.minutes,
        "optimal": result.optimal,
        "lower_bound": result.lower_bound,
        "goals": write.ids(result.goals),
        "estimated": list(result.estimated),
        "together": to_json(result.together),
        **write.footer(result.objects),
    }


def fix_json(catalog: Catalog, result: Fix) -> FixJson:
    write = Writer(catalog)
    return {
        "ok": result.ok,
        "order": list(result.order),
        "moved": list(result.moved),
        "terms": to_json(result.course.terms),
        "moves": to_json(result.moves),
        "max_credits": result.max_credits,
        "inserted": list(result.inserted),
        "added_minutes": result.added_minutes,
        "optimal": result.optimal,
        "blocked": [
            {"object": stuck.object, "any_of": write.ids(stuck.any_of), "deadlock": list(stuck.deadlock)}
            for stuck in result.blocked
        ],
        **write.footer([*result.order, *(stuck.object for stuck in result.blocked)]),
    }
