"""Plans and mended courses as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model.values import to_json
from skillglue.render.json.parts import ResultJson, TermJson, Writer
from skillglue.render.json.shaping import ClassId

if TYPE_CHECKING:
    from skillglue.catalog.planning import Plan
    from skillglue.catalog.planning.extension import Extension
    from skillglue.catalog.planning.fix import Fix


class PlanJson(ResultJson):
    objects: list[str]
    minutes: float
    optimal: bool
    lower_bound: float
    goals: list[ClassId]
    estimated: list[str]
    together: list[list[str]]


class BlockedJson(TypedDict):
    object: str
    any_of: list[ClassId]
    deadlock: list[str]


class MoveJson(TypedDict):
    object: str
    was: str
    now: str


class FixJson(ResultJson):
    ok: bool
    order: list[str]
    terms: list[TermJson]
    moved: list[str]
    moves: list[MoveJson]
    max_credits: float | None
    inserted: list[str]
    added_minutes: float
    optimal: bool
    blocked: list[BlockedJson]


class ExtensionJson(ResultJson):
    order: list[str]
    terms: list[TermJson]
    goals: list[ClassId]
    added: list[str]
    moved: list[str]


def extension_json(catalog: Catalog, result: Extension) -> ExtensionJson:
    order, terms = list(result.course.order), to_json(result.course.terms)
    return Writer(catalog).result(ExtensionJson, result, order, order=order, terms=terms)


def plan_json(catalog: Catalog, result: Plan) -> PlanJson:
    return Writer(catalog).result(PlanJson, result, result.objects)


def fix_json(catalog: Catalog, result: Fix) -> FixJson:
    about = [*result.order, *(stuck.object for stuck in result.blocked)]
    return Writer(catalog).result(FixJson, result, about, terms=to_json(result.course.terms))
