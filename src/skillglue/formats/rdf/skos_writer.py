"""A framework as SKOS concept schemes."""

from dataclasses import replace

from skillglue.formats.rdf.framework_triples import IN_SKOS, FrameworkTriples
from skillglue.formats.rdf.serialising import as_bytes
from skillglue.model.conversions import OutgoingFramework, without_unions


def write(framework: OutgoingFramework, extension: str) -> bytes:
    plain = replace(framework, statements=without_unions(framework.statements))
    return as_bytes(FrameworkTriples(plain, IN_SKOS), framework.prefixes.items(), extension)
