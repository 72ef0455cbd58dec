"""Lessons as YAML or JSON records: one to a file, a list, or a mapping by id, at any depth."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.lessons.keys import Keys, key_hint
from skillglue.formats.lessons.lesson_reader import LessonReader
from skillglue.formats.lessons.values import Value, locate_json, parse_yaml
from skillglue.formats.markup import parse_json, unicode_text
from skillglue.formats.tables.column_hints import Hint
from skillglue.model import HARMLESS, InputError, Location, Source, UnknownFormatError

SUFFIXES = (".yml", ".yaml", ".json")
_KEY = re.compile(r"""(?m)(?:^[ \t-]*+|[{,][ \t]*+)["']?([^\n:"'{}\[\],]{1,80}+)["']?[ \t]*:""")
_SETTINGS = re.compile(
    r"_|.*(config|settings|manifest)|(site|hugo|book|citation|meta|metadata|params)$", re.IGNORECASE
)
# A schema, an API, a package of software, and skillglue's own results.
_OTHER_KINDS = ({"$schema", "properties"}, {"openapi"}, {"name", "version", "dependencies"}, {"findings"})


class _Record(NamedTuple):
    value: Value
    name: str = ""  # its key in a mapping by id
    is_listed: bool = False


def recognises(content: Content) -> bool:
    return content.suffix in SUFFIXES and _mentions_lessons(content)


def read(document: Document) -> Source:
    reader = LessonReader(document)
    if not add_lessons(reader, document, document.location):
        message = (
            'it holds no record of a lesson. If it does, name their keys, as in --column "KEY=requires".'
        )
        raise UnknownFormatError(message, document.location)
    return reader.source("lesson records")


def add_lessons(reader: LessonReader, document: Document, place: Location) -> bool:
    """False if it holds none, as the settings of a site or a tool do."""
    try:
        root = _parse(document, place)
    except InputError:
        if any(map(reader.keys.lists_tags, _keys_in(document))):
            raise
        return False
    if any(keys <= root.fields.keys() for keys in _OTHER_KINDS):
        return False
    records = list(_records(_Record(root), reader.keys))
    if not records and "title" in root.fields and not _SETTINGS.match(PurePath(document.name).stem):
        records = [_Record(root)]  # a first lesson may have no tags at all
    for value, name, is_listed in records:
        is_whole_file = value is root and len(records) == 1
        reader.add(value, place, name=name, path=document.name if is_whole_file else "", ordered=is_listed)
    return bool(records)


def _parse(document: Document, place: Location) -> Value:
    if document.suffix == ".json":
        parse_json(document)
        return locate_json(unicode_text(document), place)
    found = [value for value in parse_yaml(unicode_text(document), place) if value.data]
    return found[0] if len(found) == 1 else Value(found, 1)


def _keys_in(document: Document) -> set[str]:
    text = document.data.decode(json.detect_encoding(document.data), "ignore")
    return set(map(str.strip, _KEY.findall(text.replace("\r", "\n"))))


def _mentions_lessons(document: Document) -> bool:
    keys = Keys(document.options.columns)
    return any(keys.role(key) == "title" or keys.lists_tags(key) for key in _keys_in(document))


def _records(record: _Record, keys: Keys) -> Iterator[_Record]:
    """The lessons in a value. What holds lessons, such as a module, is itself the lesson if it has tags."""
    value = record.value
    members = _members(value)
    if any(_is_lesson(member, keys) for member in members):
        for member in members:
            inner = list(_records(member, keys)) if member.value.fields else []
            yield from inner or [member]
        return
    if isinstance(value.data, list):
        for entry in value.data:
            yield from _records(_Record(entry, is_listed=True), keys)
        return
    inner = [
        found
        for key, field in value.fields.items()
        if keys.role(key) in ("", HARMLESS) and not keys.is_given(key)
        if members or _members(field)
        for found in _records(_Record(field, key), keys)
    ]
    if _has_tags(value, keys) or (not inner and _is_lesson(record, keys)):
        yield record
    else:
        yield from inner


def _members(value: Value) -> list[_Record]:
    """The records of a list, or of a mapping by id."""
    if isinstance(value.data, list):
        return [_Record(entry, entry.text, True) for entry in value.data if entry.data]
    if all(field.fields or field.data in ("", {}) for field in value.fields.values()):
        return [_Record(field, key) for key, field in value.fields.items()]
    return []


def _has_tags(value: Value, keys: Keys) -> bool:
    """A package's "requires" may be a flag, or a mapping of names to versions."""
    is_titled = "title" in value.fields
    return any(
        keys.lists_tags(key, is_titled) and (is_titled or not field.fields) and field.text != "true"
        for key, field in value.fields.items()
    )


def _is_lesson(record: _Record, keys: Keys) -> bool:
    """A site's settings and menus have titles too, but no ids beside them."""
    roles = {keys.role(key) for key, field in record.value.fields.items() if field.text}
    is_titled = "title" in record.value.fields or (record.is_listed and "title" in roles)
    is_keyed = bool(record.name) and any(key_hint(key) is Hint.REQUIREMENTS for key in record.value.fields)
    return _has_tags(record.value, keys) or (is_titled and (is_keyed or not roles.isdisjoint(("id", "slug"))))
