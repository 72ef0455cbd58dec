"""What a graph says of each class by itself: its labels, codes, description, level, type and order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from skillglue.formats.rdf import terms
from skillglue.formats.rdf.terms import DCTERMS, RDFS, SKOSXL
from skillglue.formats.rdf.triples import Text, Triples, is_named

LITERAL_FORM = SKOSXL + "literalForm"


def read_texts(triples: Triples, predicates: Sequence[str]) -> list[Text]:
    """Each text once. SKOS-XL and older OBO files put the text on a node of its own."""
    forms = defaultdict(list)
    if any(predicate in triples.links for predicate in predicates):
        for node, text, language in chain(
            *(triples.texts.get(p, ()) for p in (LITERAL_FORM, RDFS + "label"))
        ):
            forms[node].append((text, language))
    found: list[Text] = []
    for predicate in predicates:
        found += triples.texts.get(predicate, ())
        found += ((node, *form) for node, holder in triples.linked(predicate) for form in forms[holder])
    stripped = [(node, kept, language) for node, text, language in found if (kept := text.strip())]
    return list(dict.fromkeys(stripped)) if sum(p in triples.texts for p in predicates) > 1 else stripped


def read_labels(triples: Triples) -> list[Text]:
    """An ASN statement's text is its description. Any other class's description is no label."""
    described = set(triples.typed([terms.ASN_STATEMENT]))
    descriptions = read_texts(triples, [DCTERMS + "description"]) if described else []
    return read_texts(triples, terms.LABELS) + [text for text in descriptions if text[0] in described]


def read_titles(labels: list[Text]) -> dict[str, str]:
    """The first in English or in no language, or else the first."""
    ranked = sorted(labels, key=lambda label: label[2][:2].lower() not in ("", "en"))
    return {node: text for node, text, _ in reversed(ranked)}


def read_codes(triples: Triples, barred: dict[str, str]) -> list[tuple[str, str]]:
    return [
        (node, code)
        for node, code, _ in read_texts(triples, terms.CODES)
        if ":" in node and node not in barred
    ]


def read_descriptions(triples: Triples, classes: dict[str, None], labels: list[Text]) -> list[Text]:
    texts = [text for text in read_texts(triples, terms.DESCRIPTIONS) if text[0] in classes]
    shown = set(labels) if texts and terms.ASN_STATEMENT in triples.instances else ()
    return [text for text in texts if text not in shown]


def read_values(
    triples: Triples, predicates: Sequence[str], classes: dict[str, None], labels: list[Text]
) -> list[tuple[str, str]]:
    """Each class's texts and links under these predicates. A link goes by its label, if the file has one."""
    links = [(node, value) for node, value in triples.linked(*predicates) if is_named(value)]
    titles = read_titles(labels) if links else {}
    stated = [(node, text.strip()) for p in predicates for node, text, _ in triples.texts.get(p, ())]
    stated += ((node, titles.get(value, value)) for node, value in links)
    return [(node, value) for node, value in dict.fromkeys(stated) if value and node in classes]


def read_orders(triples: Triples, classes: dict[str, None]) -> list[tuple[str, int]]:
    """Each class's stated position, or else its place in its parent's list of children."""
    heads = triples.linked(*sorted(terms.ORDERED_CHILDREN)) if terms.RDF + "first" in triples.links else ()
    places = {child: at for _, head in heads for at, child in enumerate(triples.members(head) or (), 1)}
    for node, text, _ in read_texts(triples, terms.POSITIONS):
        if number := re.fullmatch(r"(\d{1,9})\.?", text):
            places[node] = int(number[1])
    return [(node, place) for node, place in places.items() if node in classes]
