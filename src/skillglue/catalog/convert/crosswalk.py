"""Writing the mappings between taxonomies."""

from dataclasses import replace

from skillglue.catalog import gate
from skillglue.catalog.convert.forms import Form, Request
from skillglue.catalog.convert.losses import set_aside, skipped_parts
from skillglue.catalog.convert.reading_back import ReadBack, write_file
from skillglue.catalog.convert.selection import chosen_taxonomies, gather, statements_in_force, touching
from skillglue.index.index import Index
from skillglue.model import InputError, Relation, Source, Statement
from skillglue.model.conversions import Loss


def convert(index: Index, form: Form, request: Request) -> tuple[bytes, list[Loss]]:
    gate.require_read(index, gate.COVERING)
    is_chosen = touching(chosen_taxonomies(index, request.taxonomy)) if request.taxonomy else bool
    classes = index.names.classes
    defining = {source.name for source in classes.sources if source.taxonomies}

    def in_scope(statement: Statement) -> bool:
        if statement.relation is Relation.SUBCLASS:
            low, high = map(classes.home.get, (statement.subject, statement.objects[0]))
            if low == high or (statement.location.file in defining and None in (low, high)):
                return False
        return (
            statement.relation not in (Relation.BEFORE, Relation.PRECEDES)
            and is_chosen(statement)
            and not index.knowledge.membership.is_own(statement)
        )

    mappings = list(filter(in_scope, statements_in_force(index)))
    if not mappings:
        raise InputError("no mapping is in force, so there is no crosswalk. `skillglue lint` may say why.")
    crosswalk = gather(index, (), mappings)
    data = write_file(crosswalk, form, request)
    # It is read back as it will be used: beside the taxonomies, with all else that they state.
    rest = [
        Source(
            s.name, s.format, [replace(t, local_ids=False) for t in s.taxonomies], s.labels, aliases=s.aliases
        )
        for s in classes.sources
    ]
    rest.append(Source("", "", statements=[s for s in index.knowledge.statements if not in_scope(s)]))
    back = ReadBack(index, crosswalk, data, form, request, rest)
    return data, [*back.losses(), *skipped_parts(index, crosswalk), *set_aside(index, in_scope)]
