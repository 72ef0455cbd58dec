"""Moodle's competency framework CSV. Its headings are localised, so columns are read by position."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from skillglue.formats.fields import PLAIN_NAME, decode_name
from skillglue.formats.spreadsheet_writer import unprotect
from skillglue.formats.tables.frameworks.framework_builder import FrameworkBuilder, plain_text
from skillglue.formats.tables.table import Table
from skillglue.model import InputError, Relation, Source
from skillglue.model.source import rename_classes

_PARENT, _ID, _NAME, _DESCRIPTION, _SCALE, _RULE, _OUTCOME, _RELATED = 0, 1, 2, 3, 6, 7, 8, 10
_EXPORTED = 11
_COMPLETE = "2"  # the other outcomes only attach evidence or recommend
# One language's text, for the built-in multi-language filter or for the plugin that uses braces.
_SPAN = (
    r'<span(?=[^<>]*class="multilang")[^<>]*?\slang="(?P<a>[\w-]+)"[^<>]*>'
    r"(?P<x>(?:(?!<span[^<>]*multilang).)*?)</span>"
)
_BRACES = r"\{mlang +(?P<b>[\w, -]+)\}(?P<y>(?:(?!\{mlang).)*)\{mlang\}"
_TRANSLATION = re.compile(f"{_SPAN}|{_BRACES}", re.DOTALL | re.IGNORECASE)
_MOST_LANGUAGES = 200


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
    for column in (_PARENT, _ID, _RULE, _OUTCOME):
        table.refuse_errors(column)
    typed_ids, names = table.columns[_ID], list(map(unprotect, table.columns[_NAME]))
    ids = ["" if flag else typed or name for flag, typed, name in zip(flags, typed_ids, names, strict=True)]
    builder = FrameworkBuilder(table, ids, [""] * len(table), names)
    builder.used.update(range(_flag_column(table) + 2))
    builder.skipped["rows that name no class"] -= len(frameworks)
    tops = {"", *(typed_ids[row] for row in frameworks)} - builder.classes.keys()
    for name, cells, location in zip(ids, table.rows(), table.locations(), strict=True):
        if not name:
            continue
        if cells[_PARENT] not in tops:
            builder.link(name, Relation.SUBCLASS, cells[_PARENT], location)
        for related in filter(None, cells[_RELATED].split(",")) if len(cells) >= 14 else ():
            builder.link(name, Relation.RELATED, related.strip().replace("%2C", ","), location)
        builder.translations[name] = _translations(cells[_NAME])
        for markup, language in _translations(cells[_DESCRIPTION]) or [(cells[_DESCRIPTION], "")]:
            if (text := plain_text(markup)) and text != cells[_NAME]:
                builder.descriptions.append((name, text, language))
    _state_splits(builder, ids)
    builder.read_prerequisites()
    title = names[frameworks[0]] if frameworks else ""
    if frameworks and (column := _flag_column(table) + 1) < len(table.header):
        _read_types(builder, table.columns[column][frameworks[0]])
    title = next((text for text, _ in _translations(title)), title)
    return _with_exported_ids(
        builder.source("Moodle competency framework", builder.taxonomy(title)), table, ids
    )


def _with_exported_ids(source: Source, table: Table, ids: list[str]) -> Source:
    """A file that skillglue wrote has each class's own id beside its ID number, which is then its code."""
    cells = zip(ids, table.columns[_EXPORTED], strict=True)
    own = {name: decode_name(cell) for name, cell in cells if name and cell.startswith(PLAIN_NAME)}
    uses = Counter(own.get(name, name) for name in set(ids))  # a copied row must not merge two classes
    own = {name: new for name, new in own.items() if uses[new] == 1}
    return rename_classes(replace(source, codes=[(name, name) for name in own]), own)


def _translations(text: str) -> list[tuple[str, str]]:
    """The text as each language's readers see it, with that language. Empty if it has only one form."""

    def languages(part: re.Match[str]) -> list[str]:
        return (part["a"] or part["b"]).lower().replace("_", "-").replace(",", " ").split()

    def seen_in(language: str) -> str:
        shown = _TRANSLATION.sub(
            lambda part: part["x"] or part["y"] or "" if language in languages(part) else "", text
        )
        return " ".join(shown.split())

    stated = dict.fromkeys(language for part in _TRANSLATION.finditer(text) for language in languages(part))
    forms = ((seen_in(language), language) for language in list(stated)[:_MOST_LANGUAGES])
    return [(form, "" if language == "other" else language) for form, language in forms if form]


def _read_types(builder: FrameworkBuilder, taxonomy: str) -> None:
    """The framework's row has a word for each depth, in a list or in JSON."""
    level = [name for name in builder.classes if name not in builder.parents]
    for word in re.findall("[a-z]+", taxonomy)[:20]:
        builder.types += ((name, word) for name in level)
        above = set(level)
        level = [name for name, parents in builder.parents.items() if parents[0] in above]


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
