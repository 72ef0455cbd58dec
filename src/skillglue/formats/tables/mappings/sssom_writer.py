"""A crosswalk as SSSOM TSV, with its metadata at the top."""

import re
from collections.abc import Mapping
from uuid import NAMESPACE_URL, uuid5

import yaml

from skillglue.formats.fields import PLAIN_NAME, one_line
from skillglue.formats.provenance import justification_of
from skillglue.formats.rdf.serialising import usable_prefixes
from skillglue.formats.rdf.terms import DCTERMS, OWL, RDF, RDFS, SEMAPV, SKOS, SSSOM
from skillglue.formats.spreadsheet_writer import csv_text, protect
from skillglue.model import Relation, Statement
from skillglue.model.conversions import OutgoingFramework, without_unions
from skillglue.model.text import is_iri

_PREDICATES = {
    Relation.SUBCLASS: RDFS + "subClassOf",
    Relation.BROAD: SKOS + "broadMatch",
    Relation.SAME: SKOS + "exactMatch",
    Relation.CLOSE: SKOS + "closeMatch",
    Relation.RELATED: SKOS + "relatedMatch",
    Relation.REPLACED_BY: DCTERMS + "isReplacedBy",
}
_FIXED = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "semapv": SEMAPV, "skos": SKOS, "sssom": SSSOM}
_USUAL = {"dcterms": DCTERMS, "name": PLAIN_NAME, "orcid": "https://orcid.org/"}
_NO_LICENCE = "https://w3id.org/sssom/license/unspecified"
_NAMESPACE = re.compile(r".*/obo/[A-Za-z]+_(?=\d)|.*[/#:](?=.)|.*")
_REQUIRED = ("subject_id", "predicate_id", "object_id", "mapping_justification")


class _Curies:
    """The sources' prefixes where they fit, and otherwise new ones. `used` is the file's curie_map."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        own = _USUAL | _FIXED
        stated = usable_prefixes((name, iri) for name, iri in prefixes.items() if name not in own)
        self._namespaces = stated | own
        self._prefixes = {namespace: name for name, namespace in self._namespaces.items()}
        self.used: dict[str, str] = {}

    def shorten(self, iri: str) -> str:
        namespace = _NAMESPACE.findall(iri)[0]
        if namespace not in self._prefixes:
            stem = re.findall("[A-Za-z][A-Za-z0-9]*", namespace)[-1]
            spellings = (stem, f"{stem}{len(self._namespaces)}", f"{stem}_{len(self._namespaces)}")
            prefix = self._prefixes[namespace] = next(s for s in spellings if s not in self._namespaces)
            self._namespaces[prefix] = namespace
        self.used[prefix := self._prefixes[namespace]] = namespace
        return f"{prefix}:{iri.removeprefix(namespace)}"

    def of_people(self, text: str) -> str:
        """Empty unless each of those listed is an IRI, or a CURIE with a known prefix."""
        iris = []
        for person in text.split("|"):
            prefix, _, rest = person.partition(":")
            iris.append(self._namespaces[prefix] + rest if rest and prefix in self._namespaces else person)
        return "|".join(map(self.shorten, iris)) if all(is_iri(i) and i.split() == [i] for i in iris) else ""


def write(crosswalk: OutgoingFramework, extension: str) -> bytes:
    curies = _Curies(crosswalk.prefixes)
    records = [_cells(crosswalk, statement, curies) for statement in without_unions(crosswalk.statements)]
    columns = [key for key in records[0] if any(r[key] for r in records)] if records else _REQUIRED
    rows = dict.fromkeys(tuple(record[key] for key in columns) for record in records)
    table = csv_text([columns, *rows], delimiter="\t", lineterminator="\n")
    metadata = {
        "curie_map": curies.used,
        "license": _NO_LICENCE,
        "mapping_set_id": uuid5(NAMESPACE_URL, f"{curies.used}{table}").urn,
    }
    lines = yaml.safe_dump(metadata, allow_unicode=True, width=float("inf")).splitlines(keepends=True)
    return "".join([*(f"#{line}" for line in lines), table]).encode()


def _cells(crosswalk: OutgoingFramework, statement: Statement, curies: _Curies) -> dict[str, str]:
    subject, target = statement.subject, statement.objects[0]
    justification, remark = justification_of(statement)
    author_ids = curies.of_people(statement.author)
    return {
        "subject_id": curies.shorten(crosswalk.iris[subject]),
        "subject_label": _text(crosswalk.describe(subject).label),
        "predicate_id": curies.shorten(_PREDICATES[statement.relation]),
        "predicate_modifier": "Not" if statement.negated else "",
        "object_id": curies.shorten(crosswalk.iris[target]),
        "object_label": _text(crosswalk.describe(target).label),
        "mapping_justification": curies.shorten(SEMAPV + justification),
        "author_id": author_ids,
        "author_label": "" if author_ids else _text(statement.author),
        "confidence": "" if statement.confidence is None else str(statement.confidence),
        "comment": _text(remark),
    }


def _text(text: str) -> str:
    return protect(one_line(text))
