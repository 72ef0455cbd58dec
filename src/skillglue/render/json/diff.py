"""The difference between two versions, as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

from skillglue.catalog import Catalog
from skillglue.model.values import to_json
from skillglue.render.json.parts import ResultJson, StatementJson, Writer
from skillglue.render.json.shaping import ClassId

if TYPE_CHECKING:
    from skillglue.catalog.diff import Diff


class RetiredJson(TypedDict):
    id: ClassId
    fate: Literal["removed", "deprecated", "renamed"]
    objects: list[str]
    replacements: list[str]


class ChangeJson(TypedDict):
    object: str
    any_of: list[ClassId]
    was: list[ClassId]
    statements: list[StatementJson]


class DiffJson(ResultJson):
    ok: bool
    retired: list[RetiredJson]
    stopped: list[ChangeJson]
    started: list[ChangeJson]


def diff_json(old: Catalog, new: Catalog, result: Diff) -> DiffJson:
    was, now = Writer(old), Writer(new)
    return {
        "ok": result.ok,
        "retired": [
            was.part(RetiredJson, tag, replacements=now.ids(tag.replacements)) for tag in result.retired
        ],
        "stopped": [(was if change.was else now).part(ChangeJson, change) for change in result.stopped],
        "started": [now.part(ChangeJson, change) for change in result.started],
        "findings": to_json(list(dict.fromkeys((*old.findings_about(), *new.findings_about())))),
        "classes": was.classes() | now.classes(),
    }
