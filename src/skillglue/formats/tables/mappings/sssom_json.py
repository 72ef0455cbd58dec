"""SSSOM/JSON: a mapping set as one object, whose `mappings` are read as the rows of SSSOM TSV are."""

from dataclasses import replace
from typing import Any

from skillglue.formats.content import Content
from skillglue.formats.tables.mappings import sssom
from skillglue.formats.tables.table import Table
from skillglue.model import InputError, LimitError, Source

MAX_KEYS = 200  # distinct ones among a set's mappings; the standard has about 50


def recognises(content: Content) -> bool:
    found = content.json
    if not isinstance(found, dict) or not isinstance(mappings := found.get("mappings"), list):
        return False
    return "mapping_set_id" in found or any(isinstance(m, dict) and "predicate_id" in m for m in mappings)


def read(content: Content) -> Source:
    mappings = content.json["mappings"]
    for number, mapping in enumerate(mappings, 1):
        if not isinstance(mapping, dict) or "predicate_id" not in mapping:
            raise InputError(f"mapping {number} has no predicate_id. Give it one.", content.location)
    keys = tuple(dict.fromkeys(key for mapping in mappings for key in mapping))
    if len(keys) > MAX_KEYS:
        message = f"its mappings use more than the limit of {MAX_KEYS} keys. Remove those of your own."
        raise LimitError(message, content.location)
    columns = [[_text(mapping.get(key)) for mapping in mappings] for key in keys]
    table = Table(content.name, keys, columns, range(1, len(mappings) + 1), header_row=0, sheet="mappings")
    metadata: dict[str, Any] = {key: _text(value) for key, value in content.json.items() if key != "mappings"}
    metadata["curie_map"] = content.json.get("curie_map") or _context_prefixes(content.json.get("@context"))
    source = sssom.read_mappings(table.with_roles(content.options.columns), metadata)
    return replace(source, format="SSSOM mappings (JSON)", headings=keys)


def _text(value: Any) -> str:
    """A value as its cell would hold it."""
    if isinstance(value, list):
        return "|".join(map(_text, value))
    return "" if value is None else str(value).strip()


def _context_prefixes(context: Any) -> dict[str, str]:
    """sssom-py writes the prefixes into a JSON-LD context."""
    terms = context.items() if isinstance(context, dict) else ()
    iris = {name: term.get("@id") if isinstance(term, dict) else term for name, term in terms}
    return {
        name: iri for name, iri in iris.items() if isinstance(iri, str) and "://" in iri and name[:1] != "@"
    }
