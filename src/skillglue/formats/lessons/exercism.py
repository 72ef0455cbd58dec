"""An Exercism track's config.json. Its exercises come in no order."""

from skillglue.formats.content import Content
from skillglue.formats.lessons.lesson_reader import LessonReader
from skillglue.formats.lessons.values import Value, locate_json
from skillglue.formats.markup import unicode_text
from skillglue.model import Source

_KINDS = ("concept", "practice")
_KEYS = {"concepts": "teaches", "slug": "id"}
_UNUSED = ("topics", "difficulty")  # the first is a remnant, and the second is not LOM's scale


def recognises(content: Content) -> bool:
    exercises = content.json.get("exercises") if isinstance(content.json, dict) else None
    return isinstance(exercises, dict) and any(isinstance(exercises.get(kind), list) for kind in _KINDS)


def read(content: Content) -> Source:
    reader = LessonReader(content)
    exercises = locate_json(unicode_text(content), content.location).fields["exercises"].fields
    for kind in filter(exercises.__contains__, _KINDS):
        for exercise in exercises[kind].entries:
            fields = {_KEYS.get(key, key): v for key, v in exercise.fields.items() if key not in _UNUSED}
            reader.add(Value(fields, exercise.line), content.location, ordered=False)
    return reader.source("Exercism track")
