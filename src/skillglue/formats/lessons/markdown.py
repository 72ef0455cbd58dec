"""A lesson in Markdown, with its fields in YAML (`---`) or TOML (`+++`) front matter."""

import json
import re

from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.lessons.keys import Keys
from skillglue.formats.lessons.lesson_reader import LessonReader
from skillglue.formats.lessons.values import Value, parse_toml, parse_yaml
from skillglue.formats.markup import unicode_text
from skillglue.model import InputError, Location, Source, UnknownFormatError

SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*(?:yaml|toml)?\n")
_CLOSING = {"---": re.compile(r"(?m)^(?:---+|\.\.\.)[ \t]*$"), "+++": re.compile(r"(?m)^\+\+\+[ \t]*$")}
_KEY = re.compile(r"""(?m)^["']?([\w-]+)["']?[ \t]*[:=]""")
_FENCE = re.compile(r"(?m)^[ \t]*[-+–—]{2,}[ \t]*$")
_BODY_STARTS = re.compile(r"(?m)^(?:#{1,6} |```|~~~)")


def recognises(content: Content) -> bool:
    return content.suffix in SUFFIXES


def read(document: Document) -> Source:
    reader = LessonReader(document)
    if not add_lesson(reader, document, document.location):
        raise UnknownFormatError(
            "it is Markdown with no front matter, so it is no lesson.", document.location
        )
    return reader.source("Markdown lesson")


def add_lesson(reader: LessonReader, document: Document, place: Location) -> bool:
    """False if it has no front matter."""
    text = document.data.decode(json.detect_encoding(document.data), "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (opening := _OPENING.match(text)):
        _refuse_stray_keys(_BODY_STARTS.split(text, maxsplit=1)[0], reader.keys, place)
        return False
    first_line = opening[0].count("\n") + 1
    closing = _CLOSING[opening[1]].search(text, opening.end())
    matter = text[opening.end() : closing.start() if closing else None]
    if not _KEY.match(matter.lstrip()) and not _has_known_key(matter, reader.keys):
        return False  # a rule across the page
    if not closing:
        message = f"the front matter is never closed. End it with a line “{opening[1]}”."
        raise InputError(message, place._replace(line=first_line - 1))
    if "\ufffd" in matter:
        unicode_text(document)
    fields = _parse(matter, opening[1], place, first_line)
    body = text[closing.end() :].strip()
    reader.add(Value(fields, first_line - 1), place, path=document.name, body=body, ordered=False)
    return True


def _parse(matter: str, fence: str, place: Location, first_line: int) -> dict[str, Value]:
    found = (
        [parse_toml(matter, place, first_line)] if fence == "+++" else parse_yaml(matter, place, first_line)
    )
    if len(found) != 1 or not found[0].fields:
        message = "the front matter is not a set of keys with values. Write each line as in “title: Loops”."
        raise InputError(message, place._replace(line=first_line))
    return found[0].fields


def _has_known_key(text: str, keys: Keys) -> bool:
    return any(keys.role(key) == "title" or keys.lists_tags(key, True) for key in _KEY.findall(text))


def _refuse_stray_keys(start: str, keys: Keys, place: Location) -> None:
    """Keys with a fence are front matter whose opening is damaged, or is not at the top."""
    if _FENCE.search(start):
        for key in _KEY.finditer(start):
            if keys.lists_tags(key[1]) and not key[1].istitle():  # "Requirements: Python" is prose
                message = f"“{key[1]}” stands outside front matter. Make the file's first line “---”."
                raise InputError(message, place._replace(line=start.count("\n", 0, key.start()) + 1))
