"""Writing taxonomies, with the mappings and prerequisites of their classes."""

from collections.abc import Iterator, Sequence

from skillglue.catalog import gate
from skillglue.catalog.convert.forms import Form, Request
from skillglue.catalog.convert.losses import loss, set_aside, skipped_parts, stated_in_words
from skillglue.catalog.convert.reading_back import ReadBack, write_file
from skillglue.catalog.convert.selection import chosen_taxonomies, gather, statements_in_force, touching
from skillglue.index.index import Index
from skillglue.model import InputError, Statement, Taxonomy
from skillglue.model.conversions import Loss
from skillglue.model.messages import argument
from skillglue.model.text import quoted

_WITH_SCHEMES = ("skos", "owl")  # any other file is one framework


def convert(index: Index, form: Form, request: Request) -> tuple[bytes, list[Loss]]:
    gate.require_read(index, gate.CHECKING, lambda: ())  # unread prerequisites too, but no object's
    taxonomies = chosen_taxonomies(index, request.taxonomy)
    if not taxonomies and not (form.name in _WITH_SCHEMES and index.rules.statements):
        raise InputError("no framework was loaded. `skillglue info` says what each file was taken for.")
    if form.name not in _WITH_SCHEMES and not request.taxonomy:
        _require_one_file(index, form, taxonomies)
    in_scope = touching(taxonomies) if request.taxonomy else bool
    framework = gather(index, taxonomies, list(filter(in_scope, statements_in_force(index))))
    data = write_file(framework, form, request)
    back = ReadBack(index, framework, data, form, request)
    revived = _revival_losses(index, back.lost)
    return data, [*back.losses(), *revived, *skipped_parts(index, framework), *set_aside(index, in_scope)]


def _require_one_file(index: Index, form: Form, taxonomies: Sequence[Taxonomy]) -> None:
    ids = {taxonomy.id for taxonomy in taxonomies}
    if len(ids) > 1 and not any(ids <= {t.id for t in s.taxonomies} for s in index.names.classes.sources):
        titles = quoted([taxonomy.title for taxonomy in taxonomies])
        cause = f"{form.name} holds one framework, and {titles} are loaded. Name one with "
        raise InputError(cause + argument("taxonomy") + ".")


def _revival_losses(index: Index, lost: Sequence[Statement]) -> Iterator[Loss]:
    """A mapping may be doubtful only because of a link that the file lacks."""
    knowledge = index.knowledge
    defining = {source.name for source in index.names.classes.sources if source.taxonomies}
    own = [doubt.statement for doubt in knowledge.doubts if doubt.statement.location.file in defining]
    if len(own) < len(knowledge.doubts) and (lost or own):
        revived = knowledge.in_force_without({*lost, *own})
        yield from loss("doubts-lifted", [stated_in_words(index, statement) for statement in revived])
