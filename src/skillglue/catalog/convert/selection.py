"""Choosing the classes and statements to write, and gathering what a writer needs to know of them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from urllib.parse import quote

from skillglue.formats.fields import NAMESPACE, unmet
from skillglue.formats.rdf.ids import iri_of
from skillglue.formats.tables.frameworks.framework_builder import are_local_ids
from skillglue.index.build import taxonomies_named
from skillglue.index.classes import group_values
from skillglue.index.index import Index
from skillglue.model import Class, InputError, Label, Relation, Statement, Taxonomy
from skillglue.model.conversions import OutgoingFramework
from skillglue.model.text import is_iri

Scope = Callable[[Statement], bool]


def chosen_taxonomies(index: Index, name: str | None) -> list[Taxonomy]:
    classes = index.names.classes
    return taxonomies_named(classes, name) if name else list(classes.taxonomies.values())


def touching(taxonomies: Iterable[Taxonomy]) -> Scope:
    """Whether a statement has an end in one of these."""
    names = {name for taxonomy in taxonomies for name in taxonomy.classes}
    return lambda statement: statement.subject in names or not names.isdisjoint(statement.objects)


def statements_in_force(index: Index) -> list[Statement]:
    """A prerequisite that fits several classes is met by none, and must stay so."""
    knowledge, ambiguous = index.knowledge, index.names.ambiguous
    before = [s._replace(relation=Relation.BEFORE) for s in knowledge.prerequisites]
    before = [s._replace(subject=unmet(s.subject).name) if s.subject in ambiguous else s for s in before]
    counted = set(knowledge.prerequisites)
    order = [s for s in knowledge.statements if s.relation is Relation.PRECEDES and s not in counted]
    return [*index.rules.statements, *knowledge.loose, *before, *order, *knowledge.denials]


def gather(
    index: Index, taxonomies: Sequence[Taxonomy], statements: Sequence[Statement]
) -> OutgoingFramework:
    names, classes = index.names, index.names.classes
    defined: dict[str, Class] = {}
    written: dict[str, Taxonomy] = {}
    for taxonomy in taxonomies:
        members = [name for name in taxonomy.classes if name not in defined]
        defined.update((name, _preferred_label_first(names.describe(name))) for name in members)
        iri = _taxonomy_iri(taxonomy, written)
        written[iri] = Taxonomy(iri, taxonomy.title, members)
    ends = dict.fromkeys(end for s in statements for end in (s.subject, *s.objects) if end not in defined)
    # A CASE item goes by its UUID, and has an IRI beside it.
    addresses = {name: alias for alias, name in classes.aliases.items() if is_iri(alias) and not is_iri(name)}
    descriptions = (fact for source in classes.sources for fact in source.descriptions)
    return OutgoingFramework(
        list(written.values()),
        defined,
        {name: names.describe(name) for name in ends},
        statements,
        {name: _class_iri(name, addresses.get(name)) for name in (*defined, *ends)},
        group_values((name, alias) for alias, name in classes.aliases.items()),
        group_values(pair for source in classes.sources for pair in source.codes),
        group_values((name, Label(text, language)) for name, text, language in descriptions),
        {prefix: namespaces[0] for prefix, namespaces in classes.prefixes.items()},
    )


def _class_iri(name: str, address: str | None) -> str:
    if name.encode(errors="ignore").decode() != name:
        raise InputError(f"the id {name!r} holds bytes that are not text. Type it again as UTF-8.")
    return address if address and iri_of(address) == address else iri_of(name)


def _preferred_label_first(described: Class) -> Class:
    if len(described.labels) < 2:
        return described
    labels = sorted(described.labels, key=lambda label: label.text != described.label)
    return replace(described, labels=tuple(labels))


def _taxonomy_iri(taxonomy: Taxonomy, taken: Collection[str]) -> str:
    """A table's id is its path, which depends on where the command is run. Its title does not."""
    if is_iri(taxonomy.id) and iri_of(taxonomy.id) == taxonomy.id:
        return taxonomy.id
    if not are_local_ids([taxonomy.id]):  # a UUID
        return f"urn:uuid:{taxonomy.id.lower()}"
    iri = f"{NAMESPACE}taxonomy:{quote(taxonomy.title, safe='', errors='replace')}"
    return f"{iri}:{len(taken) + 1}" if iri in taken else iri
