"""CTDL-ASN's CSV, as CaSS takes it: a row for each node, a column for each property, and | between values.

It becomes a graph, so that it means just what the same framework means in JSON-LD.
"""

import re
from dataclasses import replace
from urllib.parse import quote

from skillglue.formats.rdf import terms
from skillglue.formats.rdf.triples import Triples
from skillglue.formats.tables.frameworks.framework_builder import FrameworkBuilder
from skillglue.formats.tables.table import Table
from skillglue.model import InputError, Source

_TYPES = ("ceasn:Competency", "ceasn:CompetencyFramework", "ceterms:Collection")
_PREFIXES = terms.PREFIXES | {"ceterms": "https://purl.org/ctdl/terms/"}
_LINK = re.compile(r".*(Alignment|ChildOf|Child|PartOf|Match|ReplacedBy|broader|narrower|align(To|From))")


def recognises(table: Table) -> bool:
    return "@type" in table.header and any(heading.startswith("ceasn:") for heading in table.header)


def read(table: Table, base: str) -> Source:
    """`base` goes before an id that is no IRI."""
    from skillglue.formats.rdf.ontology import interpret

    nodes = _nodes(table, base)
    triples = Triples("CSV")
    for node, kind in zip(nodes, table.columns[table.header.index("@type")], strict=True):
        if node:
            triples.instances[_expand(kind)].append(node)
    # The builder reads the status, and accounts for the columns that are no properties.
    codes, texts = table.cells("ceasn:codedNotation"), table.cells("ceasn:competencyText")
    builder = FrameworkBuilder(table, nodes, codes, texts)
    for column, heading in enumerate(table.header):
        if heading.startswith("@"):
            builder.used.add(column)
        elif (predicate := _expand(heading)) and column not in table.roles and "Status" not in heading:
            builder.used.add(column)
            _add_column(triples, predicate, table, column, nodes, base)
    builder.read_prerequisites()
    source, rest = interpret(triples, table.name), builder.source("", builder.taxonomy())
    rows = dict(zip(nodes, table.locations(), strict=True))
    return replace(
        source,
        statements=[
            fact._replace(location=rows.get(fact.subject) or rows.get(fact.objects[0], fact.location))
            for fact in source.statements
            if fact.subject not in builder.struck
        ],
        further_columns=rest.further_columns,
        typed_statements=rest.typed_statements,
        deprecated={*source.deprecated, *rest.deprecated},
        skipped={**source.skipped, **rest.skipped},
        findings=[*source.findings, *rest.findings],
    )


def _expand(curie: str) -> str:
    prefix, colon, name = curie.partition(":")
    return _PREFIXES[prefix] + name if colon and prefix in _PREFIXES else ""


def _iri(name: str, base: str) -> str:
    return name if ":" in name else base + quote(name)


def _nodes(table: Table, base: str) -> list[str]:
    """Each row's IRI. It is empty for a template's rows of samples and instructions."""
    nodes = []
    names = table.columns[table.require("@id", "ceterms:ctid")]
    for row, (name, kind) in enumerate(zip(names, table.columns[table.header.index("@type")], strict=True)):
        is_aside = kind.lower().startswith(("sample", "instruction")) or not (kind or name)
        if not is_aside and not (name and kind in _TYPES):
            message = f"the row needs an @id, and one of {', '.join(_TYPES)} as its @type. Correct it."
            raise InputError(message, table.location(row))
        nodes.append("" if is_aside else _iri(name, base))
    return nodes


def _add_column(
    triples: Triples, predicate: str, table: Table, column: int, nodes: list[str], base: str
) -> None:
    is_link = _LINK.fullmatch(predicate)
    if is_link:
        table.refuse_errors(column)
    is_list = is_link or predicate.endswith(("Keyword", "Type"))
    for node, cell in zip(nodes, table.columns[column], strict=True):
        for value in filter(None, map(str.strip, cell.split("|") if is_list else [cell])) if node else ():
            if is_link:
                triples.links[predicate].append((node, _iri(value, base)))
            else:
                triples.add_text(node, predicate, value, "", "")
