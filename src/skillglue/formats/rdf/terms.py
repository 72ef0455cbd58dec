"""The terms of OWL, SKOS, ASN and CTDL-ASN that have a meaning here."""

from skillglue.model import Relation

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XML = "http://www.w3.org/XML/1998/namespace"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
DCTERMS = "http://purl.org/dc/terms/"
SSSOM = "https://w3id.org/sssom/"
_ASN = "http://purl.org/ASN/schema/core/"
_CEASN = "https://purl.org/ctdlasn/terms/"
_GEMQ = "http://purl.org/gem/qualifiers/"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "skosxl": SKOSXL,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": DCTERMS,
    "dcterms": DCTERMS,
    "asn": _ASN,
    "ceasn": _CEASN,
    "gem": _GEMQ,
    "gemq": _GEMQ,
}


def _in(namespace: str, names: str) -> tuple[str, ...]:
    return tuple(namespace + name for name in names.split())


def _ceasn(names: str) -> tuple[str, ...]:
    """CTDL-ASN is published under both schemes."""
    return _in(_CEASN, names) + _in(_CEASN.replace("https:", "http:"), names)


TYPE = RDF + "type"
SUBCLASS_OF = RDFS + "subClassOf"
EQUIVALENT_CLASS = OWL + "equivalentClass"
UNIONS = _in(OWL, "unionOf disjointUnionOf")
INTERSECTION = OWL + "intersectionOf"
IMPORTS = OWL + "imports"
ONTOLOGY = OWL + "Ontology"
UNIVERSAL = frozenset((*_in(OWL, "Thing Nothing"), RDFS + "Resource"))

_LOOSE_ALIGNMENTS = "broadAlignment narrowAlignment majorAlignment minorAlignment"
_FORWARD = {
    Relation.SUBCLASS: (SUBCLASS_OF, SKOS + "broader", _GEMQ + "isChildOf", *_ceasn("isChildOf")),
    Relation.BROAD: (SKOS + "broadMatch",),
    Relation.SAME: (EQUIVALENT_CLASS, SKOS + "exactMatch"),
    Relation.CLOSE: (SKOS + "closeMatch", _ASN + "exactAlignment", *_ceasn("exactAlignment")),
    Relation.RELATED: (SKOS + "relatedMatch", *_in(_ASN, _LOOSE_ALIGNMENTS), *_ceasn(_LOOSE_ALIGNMENTS)),
    Relation.REPLACED_BY: (DCTERMS + "isReplacedBy", "http://purl.obolibrary.org/obo/IAO_0100001"),
}
_INVERSE = {
    Relation.SUBCLASS: (SKOS + "narrower", _GEMQ + "hasChild", *_ceasn("hasChild")),
    Relation.BROAD: (SKOS + "narrowMatch",),
}
# predicate -> its relation, and whether subject and object change places
RELATIONS = {
    predicate: (relation, inverse)
    for inverse, table in ((False, _FORWARD), (True, _INVERSE))
    for relation, predicates in table.items()
    for predicate in predicates
}

# Their value may be one RDF list of all the children, as CaSS exports it.
ORDERED_CHILDREN = frozenset(_INVERSE[Relation.SUBCLASS])

ASN_STATEMENT = _ASN + "Statement"
CLASS_TYPES = (
    *_in(OWL, "Class DeprecatedClass"),
    RDFS + "Class",
    SKOS + "Concept",
    ASN_STATEMENT,
    *_ceasn("Competency"),
)
SCHEME_TYPES = (SKOS + "ConceptScheme", _ASN + "StandardDocument", *_ceasn("CompetencyFramework"))
PROPERTY_TYPES = (
    RDF + "Property",
    RDFS + "Datatype",
    *_in(OWL, "ObjectProperty DatatypeProperty AnnotationProperty TransitiveProperty SymmetricProperty"),
    *_in(OWL, "FunctionalProperty InverseFunctionalProperty"),
)
IN_SCHEME = (*_in(SKOS, "topConceptOf inScheme"), *_ceasn("isTopChildOf isPartOf"))
HAS_TOP = (SKOS + "hasTopConcept", *_ceasn("hasTopChild"))

# Each in order of preference.
LABELS = (
    SKOS + "prefLabel",
    SKOSXL + "prefLabel",
    RDFS + "label",
    *_ceasn("competencyLabel competencyText name"),
    DCTERMS + "title",
    PREFIXES["dc"] + "title",
)
SYNONYMS = (
    *_in(SKOS, "altLabel hiddenLabel"),
    *_in(SKOSXL, "altLabel hiddenLabel"),
    *_in(_OBO, "hasExactSynonym hasRelatedSynonym hasBroadSynonym hasNarrowSynonym"),
)
CODES = (
    SKOS + "notation",
    *_in(_ASN, "statementNotation altStatementNotation"),
    *_ceasn("codedNotation altCodedNotation"),
    _OBO + "id",
)
SKOS_PROPERTIES = frozenset(
    _in(SKOS, "inScheme hasTopConcept topConceptOf prefLabel altLabel hiddenLabel notation member memberList")
    + _in(SKOS, "note changeNote definition editorialNote example historyNote scopeNote semanticRelation")
    + _in(SKOS, "broader narrower related broaderTransitive narrowerTransitive mappingRelation")
    + _in(SKOS, "broadMatch narrowMatch relatedMatch exactMatch closeMatch")
)
