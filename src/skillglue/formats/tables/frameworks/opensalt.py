"""OpenSALT's sheets `CF Doc`, `CF Item` and `CF Association`, and its one-sheet CSV."""

from collections import defaultdict
from collections.abc import Sequence

from skillglue.formats.case import ASSOCIATIONS, outside_addresses, sequence_number, unread_associations
from skillglue.formats.headings import PARENT, normalise
from skillglue.formats.tables.frameworks.framework_builder import FrameworkBuilder, are_local_ids, split_cells
from skillglue.formats.tables.table import Table
from skillglue.model import InputError, Relation, Source, Statement
from skillglue.model.text import split_list

_SIDES = ("origin", "destination")
_TEXTS = ("identifier", "humanCodingScheme", "fullStatement", "abbreviatedStatement", "smartLevel")


def _is_items(table: Table) -> bool:
    return table.has("fullStatement")


def _is_associations(table: Table) -> bool:
    return table.has("associationType") and any(name.lower().startswith("origin") for name in table.header)


def recognises(table: Table) -> bool:
    return _is_items(table) or _is_associations(table) or normalise(table.sheet) == "cfdoc"


def read(tables: Sequence[Table]) -> Source:
    listings, links = list(filter(_is_items, tables)), list(filter(_is_associations, tables))
    if len(listings) != 1:
        message = 'an OpenSALT file needs one sheet of items, with a "fullStatement" column, and this has '
        raise InputError(f"{message}{len(listings)}. Export the whole framework again.", tables[0].location())
    items = listings[0]
    about = [table for table in tables if len(table) and not _is_items(table) and not _is_associations(table)]
    document_id, title = (about[0].cells(name)[0] if about else "" for name in ("identifier", "title"))
    typed_ids, codes, texts, short_texts, levels = map(items.cells, _TEXTS)
    ids = [next(filter(None, names), "") for names in zip(typed_ids, codes, levels, texts, strict=True)]
    builder = FrameworkBuilder(items, ids, codes, texts)
    builder.synonyms += filter(all, zip(ids, short_texts, strict=True))
    builder.used.update(map(items.find, _TEXTS))
    builder.descriptions += ((name, text, "") for name, text in builder.take("notes"))
    builder.synonyms += split_cells(builder.take("conceptkeywords"), ",;")
    builder.read_details()
    placed = {child for table in links for child in _read_associations(table, builder, document_id)}
    placed |= _read_association_columns(builder)
    if links or any(levels):
        _read_levels(builder, ids, levels, placed)
    else:
        _read_dotted_codes(builder, codes, placed)
    builder.read_prerequisites()
    taxonomy = builder.taxonomy(title, document_id, are_local_ids(builder.classes))
    kind = "OpenSALT workbook" if items.sheet else "OpenSALT CSV"
    return builder.source(kind, taxonomy)


def _ends(table: Table, side: str) -> list[tuple[str, str]]:
    """The identifier or else the URI, and the code."""
    cells = (table.cells(f"{side}Node{name}") for name in ("Identifier", "URI", "HumanCodingScheme"))
    return [(identifier or uri, code) for identifier, uri, code in zip(*cells, strict=True)]


def _addresses(table: Table, own_names: set[str]) -> dict[str, str]:
    columns = ((table.cells(f"{side}NodeIdentifier"), table.cells(f"{side}NodeURI")) for side in _SIDES)
    return outside_addresses((end for pair in columns for end in zip(*pair, strict=True)), own_names)


def _read_associations(table: Table, builder: FrameworkBuilder, document_id: str) -> set[str]:
    """Returns the items whose place in the tree is stated."""
    placed = set()
    ends = _ends(table, "origin"), _ends(table, "destination")
    addresses = _addresses(table, {*builder.classes, document_id})
    builder.findings += unread_associations(table.cells("associationType"), table.location())
    for kind, origin, destination, location in zip(
        table.cells("associationType"), *ends, table.locations(), strict=True
    ):
        relation, in_tree = ASSOCIATIONS.get(normalise(kind)), normalise(kind) == "ischildof"
        # A code alone means an item of this framework; an identifier may mean one of any.
        found = [
            [name] if name else builder.candidates(code) if code else []
            for name, code in (origin, destination)
        ]
        if relation is None:
            builder.skipped[f'associations of the unused type "{kind[:60]}"'] += 1
        elif any(len(names) != 1 for names in found):
            message = "an end of the association has no identifier, nor a code that names one item. Add one."
            builder.report_dangling("associations with an end that names no one item", message, location)
        else:
            (subject,), (target,) = found
            placed.update([subject] if in_tree else [])
            if document_id not in (subject, target):
                (builder.link if in_tree else builder.state)(subject, relation, target, location)
                if subject in addresses or target in addresses:
                    far_subject, far_target = (addresses.get(name, name) for name in (subject, target))
                    builder.state(far_subject, relation, far_target, location)
            elif not in_tree:
                builder.skipped["associations with the framework as a whole"] += 1
    return placed


def _read_association_columns(builder: FrameworkBuilder) -> set[str]:
    """Returns the items that name a parent. Other links may name what only the catalog can look up."""
    table, placed = builder.table, set()
    for column, heading in enumerate(table.names):
        in_tree = heading in ("ischildof", *PARENT)
        if heading in ("exemplar", "hasskilllevel", "ispeerof"):
            builder.harmless.add(column)
        if (relation := Relation.SUBCLASS if in_tree else ASSOCIATIONS.get(heading)) is None:
            continue
        builder.used.add(column)
        table.refuse_errors(column)
        for name, cell, location in zip(builder.ids, table.columns[column], table.locations(), strict=True):
            if not (name and cell):
                continue
            placed.update([name] if in_tree else [])
            for target in [cell] if builder.candidates(cell) else split_list(cell, ","):
                if in_tree or builder.candidates(target) or "://" in target:
                    builder.link(name, relation, target, location)
                else:
                    builder.typed_statements.append(Statement(name, relation, (target,), location))
    return placed


def _read_dotted_codes(builder: FrameworkBuilder, codes: Sequence[str], placed: set[str]) -> None:
    """As OpenSALT imports a CSV: an item with no stated parent, coded M.E.1, lies under any coded M.E."""
    known = set(codes) - {""}
    for name, code, location in zip(builder.ids, codes, builder.table.locations(), strict=True):
        if name not in placed and (above := code.rpartition(".")[0]) in known:
            builder.link_among(name, Relation.SUBCLASS, above, builder.with_code(above), location)


def _read_levels(builder: FrameworkBuilder, ids: list[str], levels: Sequence[str], placed: set[str]) -> None:
    """An item at smart level 1.2.1 lies under that at 1.2, unless an association places it."""
    holders: defaultdict[str, set[str]] = defaultdict(set)
    for name, level in zip(ids, levels, strict=True):
        holders[level].add(name)
    for name, level, location in zip(ids, levels, builder.table.locations(), strict=True):
        above, _, last = level.rpartition(".")
        if name and (place := sequence_number(last)) is not None:
            builder.orders.append((name, place))
        if name in placed or not (name and above):
            continue
        if len(holders[above]) == 1:
            builder.state(name, Relation.SUBCLASS, min(holders[above]), location)
        else:
            message = (
                f'{len(holders[above])} items have the smartLevel "{above}", so "{level}" has no one parent. '
            )
            message += "Correct the levels, in a column formatted as text."
            builder.report_dangling("links whose parent was not found", message, location)
