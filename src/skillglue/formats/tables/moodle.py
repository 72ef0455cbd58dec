"""Moodle's competency framework CSV. Its headings are localised, so columns are read by position."""

import html
import re
from collections import defaultdict

from skillglue.formats.tables.framework_builder import FrameworkBuilder
from skillglue.formats.tables.table import Table
from skillglue.model import InputError, Relation, Source

_PARENT, _ID, _NAME, _DESCRIPTION, _SCALE, _RULE, _OUTCOME, _RELATED = 0, 1, 2, 3, 6, 7, 8, 10
_COMPLETE = "2"  # the other outcomes only attach evidence or recommend
_MARKUP = re.compile(r"<[A-Za-z/!][^<>]*>")


def recognises(table: Table) -> bool:
    if not 12 <= len(table.header) <= 16 or not table.is_ticked(_flag_column(table)):
        return False
    return (table.has("isframework") and table.has("shortname")) or any(
        "scaleid" in cell for cell in table.columns[_SCALE]
    )


def _flag_column(table: Table) -> int:
    return 12 if len(table.header) >= 14 else 10


def read(table: Table) -> Source:
    flags = table.ticks(_flag_column(table))
    frameworks = [row for row, flag in enumerate(flags) if flag]
    if len(frameworks) > 1:
        message = f"row {table.row_numbers[frameworks[0]]} is a framework too. Give each a file of its own."
        raise InputError(message, table.location(frameworks[1]))
    typed_ids, names = table.columns[_ID], table.columns[_NAME]
    ids = ["" if flag else typed or name for flag, typed, name in zip(flags, typed_ids, names, strict=True)]
    builder = FrameworkBuilder(table, ids, [""] * len(table), names)
    tops = {"", *(typed_ids[row] for row in frameworks)} - builder.classes.keys()
    for name, flag, cells, location in zip(ids, flags, table.rows(), table.locations(), strict=True):
        if not name:
            builder.skipped.update([] if flag else ["rows that name no class"])
            continue
        if cells[_PARENT] not in tops:
            builder.link(name, Relation.SUBCLASS, cells[_PARENT], location)
        for related in filter(None, cells[_RELATED].split(",")) if len(cells) >= 14 else ():
            builder.link(name, Relation.RELATED, related.strip().replace("%2C", ","), location)
        text = " ".join(html.unescape(_MARKUP.sub(" ", cells[_DESCRIPTION])).split())
        if text and text != cells[_NAME]:
            builder.descriptions.append((name, text, ""))
    _state_splits(builder, ids)
    title = names[frameworks[0]] if frameworks else ""
    return builder.source("Moodle competency framework", builder.taxonomy(title))


def _state_splits(builder: FrameworkBuilder, ids: list[str]) -> None:
    """A child with a mistyped parent may belong to any split, which without it would cover too much."""
    children = defaultdict(list)
    for child, relation, (parent,) in builder.statements:
        if relation is Relation.SUBCLASS:
            children[parent].append(child)
    table = builder.table
    for row, (name, rule) in enumerate(zip(ids, table.columns[_RULE], strict=True)):
        if not (name and rule):
            continue
        if not (rule.endswith("competency_rule_all") and table.columns[_OUTCOME][row] == _COMPLETE):
            builder.skipped['rules other than "complete when all children are complete"'] += 1
        elif name not in children:
            builder.skipped["rules of a competency that has no children"] += 1
        elif builder.skipped["links whose parent was not found"]:
            builder.skipped["rules that may lack a child, since some parent was not found"] += 1
        else:
            builder.statements[name, Relation.SAME, tuple(children[name])] = table.location(row)
