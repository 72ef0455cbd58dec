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
SEMAPV = "https://w3id.org/semapv/vocab/"
_ASN = "http://purl.org/ASN/schema/core/"
_CEASN = "https://purl.org/ctdlasn/terms/"
_GEMQ = "http://purl.org/gem/qualifiers/"
_ISO_THES = "http://purl.org/iso25964/skos-thes#"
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
    "iso-thes": _ISO_THES,
    "isothes": _ISO_THES,
    "sssom": SSSOM,
    "gem": _GEMQ,
    "gemq": _GEMQ,
}


def _in(namespace: str, names: str) -> tuple[str, ...]:
    return tuple(namespace + name for name in names.split())


def _ceasn(names: str) -> tuple[str, ...]:
    """CTDL-ASN is published under both schemes."""
    return _in(_CEASN, names) + _in(_CEASN.replace("https:", "http:"), names)


def _schema(name: str) -> tuple[str, ...]:
    return f"http://schema.org/{name}", f"https://schema.org/{name}"


def _alignments(kinds: str) -> tuple[str, ...]:
    names = " ".join(kind + "Alignment" for kind in kinds.split())
    return _in(_ASN, names) + _ceasn(names)


def _thesaurus(direction: str) -> tuple[str, ...]:
    """SKOS's link, and ISO 25964's three kinds of it."""
    return SKOS + direction, *_in(_ISO_THES + direction, "Generic Partitive Instantial")


TYPE = RDF + "type"
SUBCLASS_OF = RDFS + "subClassOf"
EQUIVALENT_CLASS = OWL + "equivalentClass"
UNIONS = _in(OWL, "unionOf disjointUnionOf")
INTERSECTION = OWL + "intersectionOf"
IMPORTS = OWL + "imports"
ONTOLOGY = OWL + "Ontology"
UNIVERSAL = frozenset((*_in(OWL, "Thing Nothing"), RDFS + "Resource"))

# The ways to speak of a triple: each names its subject, its predicate and its object.
REIFIED = _in(RDF, "subject predicate object")
ANNOTATED = _in(OWL, "annotatedSource annotatedProperty annotatedTarget")
MAPPED = _in(SSSOM, "subject_id predicate_id object_id")
NEGATED = _in(OWL, "sourceIndividual assertionProperty targetIndividual")
NO_TERM = frozenset(_in(SSSOM, "NoTermFound NoMapping"))
# Editions of CTDL-ASN disagree on which end of this is the prerequisite.
PREREQUISITE = _alignments("prerequisite")

# The project's own terms for what it says of classes.
CLASS_ID, ALIAS, PREREQUISITE_OF, PRECEDES, COVERS = ABOUT_CLASSES = _in(
    "urn:skillglue:", "classId alias prerequisiteOf precedes covers"
)

_FORWARD = {
    Relation.SUBCLASS: (SUBCLASS_OF, *_thesaurus("broader"), _GEMQ + "isChildOf", *_ceasn("isChildOf")),
    Relation.BROAD: (SKOS + "broadMatch", *_alignments("broad")),
    Relation.SAME: (EQUIVALENT_CLASS, SKOS + "exactMatch", *_alignments("exact")),
    Relation.CLOSE: (SKOS + "closeMatch",),
    Relation.RELATED: (SKOS + "relatedMatch", *_alignments("major minor")),
    Relation.REPLACED_BY: (DCTERMS + "isReplacedBy", "http://purl.obolibrary.org/obo/IAO_0100001"),
    Relation.BEFORE: (PREREQUISITE_OF,),
    Relation.PRECEDES: (PRECEDES,),
}
_INVERSE = {
    Relation.SUBCLASS: (*_thesaurus("narrower"), _GEMQ + "hasChild", *_ceasn("hasChild")),
    Relation.BROAD: (SKOS + "narrowMatch", *_alignments("narrow")),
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
DESCRIPTIONS = (
    SKOS + "definition",
    "http://purl.obolibrary.org/obo/IAO_0000115",
    DCTERMS + "description",
    PREFIXES["dc"] + "description",
    *_ceasn("description comment"),
    _ASN + "comment",
    RDFS + "comment",
    SKOS + "scopeNote",
)
LEVELS = (DCTERMS + "educationLevel", *_ceasn("educationLevelType"), *_schema("educationalLevel"))
KINDS = (_ASN + "statementLabel", *_ceasn("competencyCategory"))
POSITIONS = (_ASN + "listID", *_ceasn("listID"), *_schema("position"), "http://www.w3.org/ns/shacl#order")
SKOS_PROPERTIES = frozenset(
    _in(SKOS, "inScheme hasTopConcept topConceptOf prefLabel altLabel hiddenLabel notation member memberList")
    + _in(SKOS, "note changeNote definition editorialNote example historyNote scopeNote semanticRelation")
    + _in(SKOS, "broader narrower related broaderTransitive narrowerTransitive mappingRelation")
    + _in(SKOS, "broadMatch narrowMatch relatedMatch exactMatch closeMatch")
)
