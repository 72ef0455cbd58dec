"""A framework as an OWL ontology, whose entailments are the closure."""

from skillglue.formats.rdf.framework_triples import IN_OWL, FrameworkTriples
from skillglue.formats.rdf.serialising import as_bytes
from skillglue.model.conversions import OutgoingFramework


def write(framework: OutgoingFramework, extension: str) -> bytes:
    return as_bytes(FrameworkTriples(framework, IN_OWL), framework.prefixes.items(), extension)
