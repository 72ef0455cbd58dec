"""Decides which kind of table each sheet of a file is."""

from skillglue.formats import object_table
from skillglue.formats.document import Document
from skillglue.formats.table import read_table
from skillglue.model import Source, UnknownFormatError


def read(document: Document) -> Source:
    table = read_table(document)
    if object_table.recognises(table):
        return object_table.read(table)
    raise UnknownFormatError(f"its columns are {table.describe_header()}.", table.location())
