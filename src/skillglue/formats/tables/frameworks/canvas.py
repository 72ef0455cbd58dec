"""Canvas's CSV of outcomes and their groups."""

from skillglue.formats.tables.frameworks.framework_builder import FrameworkBuilder, are_local_ids
from skillglue.formats.tables.table import Table
from skillglue.model import Relation, Source

# These say how an outcome is scored. The ratings run on into columns with no heading.
_SCORING = ("calculationmethod", "calculationint", "masterypoints", "ratings", "courseid", "canvasid", "")


def recognises(table: Table) -> bool:
    return table.has("vendor_guid") and table.has("object_type")


def read(table: Table) -> Source:
    ids = table.cells("vendor_guid")
    builder = FrameworkBuilder(table, ids, [""] * len(table), table.cells("title"))
    builder.used.update(map(table.find, ("vendor_guid", "title", "parent_guids")))
    builder.harmless.update(column for column, name in enumerate(table.names) if name in _SCORING)
    builder.types += builder.take("objecttype")
    builder.synonyms += builder.take("displayname") + builder.take("friendlydescription")
    builder.read_details(as_html=True)
    for name, parents, location in zip(ids, table.cells("parent_guids"), table.locations(), strict=True):
        for parent in parents.split() if name else ():
            builder.link(name, Relation.SUBCLASS, parent, location)
    builder.read_prerequisites()
    return builder.source("Canvas outcomes", builder.taxonomy(local_ids=are_local_ids(builder.classes)))
