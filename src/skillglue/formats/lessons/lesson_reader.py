"""From a lesson's keys and values to an object."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from skillglue.formats.document import Document
from skillglue.formats.fields import one_line, says_none, status_named
from skillglue.formats.headings import normalise
from skillglue.formats.lessons.keys import NESTED, REQUIREMENT_ROLES, Keys, key_hint
from skillglue.formats.lessons.values import Value
from skillglue.formats.tables.column_hints import Hint
from skillglue.formats.tables.metadata_columns import FIELDS, metadata_from
from skillglue.formats.tables.objects import study_time
from skillglue.model import (
    CONTRIBUTIONS,
    HARMLESS,
    Aspect,
    Finding,
    InputError,
    Location,
    ObjectRecord,
    Schedule,
    Severity,
    Source,
    Tag,
    Tags,
)
from skillglue.model.source import Lesson, UnknownField

_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+)?")
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_NAMING_KEYS = ("id", "path", "slug", "ref", "lesson", "file", "code", "name", "title", "text")
_CHOICE_KEYS = frozenset({"anyof", "oneof", "any", "or", "either"})
_CELL_SEPARATOR = re.compile(r"[;,|\n]|\sor\s")
# A flag's role, the value that withdraws a lesson, and the status that this gives.
_STATUS_FLAGS = (
    ("draft", True, "draft"),
    ("published", False, "unpublished"),
    ("deprecated", True, "retired"),
)
_SINGLE_ROLES = frozenset(
    {"id", "slug", "title", "order", "status", "draft", "published", "deprecated", "term"}
)

_Fields = dict[str, list[tuple[str, Value]]]  # by role, the best key first


class LessonReader:
    """Collects the lessons of one document."""

    def __init__(self, document: Document) -> None:
        self.keys = Keys(document.options.columns)
        self.objects: list[ObjectRecord] = []
        self.lessons: list[Lesson] = []
        self.findings: list[Finding] = []
        self._name = document.name
        self._headings: dict[str, None] = {}
        self._unknown: list[UnknownField] = []

    def source(self, format: str) -> Source:
        return Source(
            self._name,
            format,
            objects=self.objects,
            findings=self.findings,
            headings=list(self._headings),
            unknown_fields=self._unknown,
            lessons=self.lessons,
        )

    def add(
        self, record: Value, place: Location, *, name: str = "", path: str = "", body: str = "", ordered: bool
    ) -> None:
        """`name` is its key in a mapping by id. `path` is that of a file which holds only this lesson."""
        fields = self._by_role(record)
        title, slug, stated = (one_line(_first(fields, role)) for role in ("title", "slug", "id"))
        place = place._replace(line=record.line)
        if not (id := stated or name or path or slug or title):
            raise InputError('this record has no id or title. Add one, or --column "KEY=id".', place)
        if not path:
            place = place._replace(within=", ".join(filter(None, (place.within, id))))
        lines: dict[str, int] = {}
        requires, by_term, in_term, teaches, *others = (
            self._tags(fields.get(role, ()), role, id, place, lines)
            for role in (*REQUIREMENT_ROLES, "teaches", *CONTRIBUTIONS)
        )
        self.objects.append(
            ObjectRecord(
                id,
                title,
                requires if "requires" in fields else None,
                teaches,
                self._minutes(fields, id, place),
                place,
                replace(metadata_from(self._described(fields)), status=_status(fields)),
                Schedule(_first(fields, "term"), _number(fields, "credits"), by_term, in_term, ordered),
                tuple((kind, tags) for kind, tags in zip(CONTRIBUTIONS, others, strict=True) if tags),
            )
        )
        aliases = tuple(filter(None, (slug, stated, name)))
        self.lessons.append(Lesson(place, lines, path, bool(stated), aliases, _number(fields, "order"), body))
        for key, value in fields.get("", ()):
            self._judge(key, value, id, place._replace(line=value.line), "requires" in fields)

    def _by_role(self, record: Value) -> _Fields:
        pairs = list(record.fields.items())
        for key in NESTED:
            if key in record.fields and record.fields[key].fields and not self.keys.is_given(key):
                pairs.remove((key, record.fields[key]))
                pairs += record.fields[key].fields.items()
        self._headings.update(dict.fromkeys(key for key, _ in pairs))
        fields: _Fields = defaultdict(list)
        for key, value in sorted(pairs, key=lambda pair: self.keys.rank(pair[0])):
            role = self.keys.role(key)
            if normalise(key) == "required" and value.text.lower() in _FLAGS:  # it is compulsory
                role = HARMLESS
            fields["" if role in _SINGLE_ROLES and not isinstance(value.data, str) else role].append(
                (key, value)
            )
        return dict(fields)

    def _tags(
        self,
        fields: list[tuple[str, Value]] | tuple[()],
        role: str,
        id: str,
        place: Location,
        lines: dict[str, int],
    ) -> Tags:
        """One text is read as a table's cell is. An entry of a list is one name, whatever it holds."""
        is_required = role in REQUIREMENT_ROLES
        stated = [(key, value) for key, value in fields if value.data]
        if all(isinstance(value.data, str) for _, value in stated):
            cells = [value for _, value in stated if not (is_required and says_none(value.text))]
            for cell in cells:
                for piece in (cell.text, *_CELL_SEPARATOR.split(cell.text)):
                    lines.setdefault(piece.strip(), cell.line)
            return "\n".join(cell.text for cell in cells) or ()
        choices = []
        for key, value in stated:
            for entry in _entries(value):
                if (names := _names(entry, is_required)) is None:
                    aspect = Aspect.REQUIREMENTS if is_required else Aspect.TEACHING
                    message = (
                        f"an entry of “{key}” is not a name, so it was not read. Write it as a name or a "
                        f'path, in quotes if it holds a colon, or add --column "{key}={HARMLESS}".'
                    )
                    self.findings.append(_unread(message, place._replace(line=entry.line), aspect, id))
                elif names := [name for name in names if name.text]:
                    for name in names:
                        lines.setdefault(one_line(name.text), name.line)
                    choices.append(tuple(Tag(one_line(name.text)) for name in names))
        return tuple(choices)

    def _minutes(self, fields: _Fields, id: str, place: Location) -> float | None:
        unknown = {key: value.text for key, value in fields.get("", ())}
        parts = [unknown.get("teaching", ""), unknown.get("exercises", "0")]  # as the Carpentries give it
        times = [
            (role, *field) for role in study_time.ROLES for field in fields.get(role, ()) if field[1].data
        ]
        if not times:
            return sum(map(float, parts)) if all(map(str.isdecimal, parts)) else None
        minutes: dict[str, float] = {}
        for role, key, value in times:
            try:
                minutes.setdefault(role, study_time.parse_minutes(value.text, role, "."))
            except InputError as error:
                message = f"in “{key}”, {error.message} Until then the study time is unknown."
                finding = _unread(message, place._replace(line=value.line), Aspect.STUDY_TIME, id)
                self.findings.append(replace(finding, code="unreadable-duration"))
                return None
        if minutes.keys() == {"hours", "minutes"} and minutes["minutes"] < 60 <= minutes["hours"]:
            return minutes["hours"] + minutes["minutes"]
        return next(iter(minutes.values()))

    def _described(self, fields: _Fields) -> Iterator[tuple[str, str, str]]:
        for role, pairs in fields.items():
            for key, value in pairs if role == "metadata" or role in FIELDS else ():
                texts = [entry.text or entry.fields.get("name", entry).text for entry in value.entries]
                yield (
                    key,
                    FIELDS[normalise(key) if role == "metadata" else role],
                    ";".join(filter(None, texts)),
                )

    def _judge(self, key: str, value: Value, id: str, place: Location, has_requirements: bool) -> None:
        """Numbers and flags are harmless, unless the key itself speaks of requirements."""
        texts = [inner.text for inner in value.texts() if inner.text.lower() not in ("true", "false")]
        if not (texts := [text for text in texts if not says_none(text)]):
            return
        message = (
            f"the key “{key}” was not read, and it may hold requirements. "
            f'Add --column "{key}=requires", or --column "{key}={HARMLESS}" if it is harmless.'
        )
        finding = _unread(message, place, Aspect.REQUIREMENTS, id)
        hint = key_hint(key)
        lists_earlier = hint is Hint.ORDER and isinstance(value.data, list) and not has_requirements
        if self._nests_requirements(value):
            message = (
                f"the key “{key}” was not read, and requirements lie under it. "
                f'Move them to the top level, or add --column "{key}={HARMLESS}" if it is harmless.'
            )
            self.findings.append(replace(finding, message=message))
        elif hint is Hint.REQUIREMENTS or lists_earlier:
            self.findings.append(finding)
        elif isinstance(value.data, list) or hint is Hint.ORDER or not all(map(_NUMBER.fullmatch, texts)):
            self._unknown.append(UnknownField(finding, [(id, text) for text in texts]))

    def _nests_requirements(self, value: Value) -> bool:
        return any(
            (
                self.keys.lists_tags(key, key == "needs")
                and self.keys.role(key) in REQUIREMENT_ROLES
                and inner.data
            )
            or self._nests_requirements(inner)
            for entry in value.entries
            for key, inner in entry.fields.items()
        )


def _unread(message: str, place: Location, aspect: Aspect, id: str) -> Finding:
    return Finding("unread-key", Severity.WARNING, message, place, (aspect,), (id,))


def _first(fields: _Fields, role: str) -> str:
    return next((value.text for _, value in fields.get(role, ()) if value.text), "")


def _number(fields: _Fields, role: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text := _first(fields, role)) else None


def _status(fields: _Fields) -> str:
    flagged = (
        status for role, flag, status in _STATUS_FLAGS if _FLAGS.get(_first(fields, role).lower()) is flag
    )
    return next(flagged, status_named(_first(fields, "status")))


def _entries(value: Value) -> Iterator[Value]:
    for entry in value.entries:
        fields = entry.fields
        if topic := fields.get("topic_name"):  # as the Galaxy training material names its tutorials
            tutorials = fields["tutorials"].entries if "tutorials" in fields else []
            paths = [Value(f"{topic.text}/tutorials/{each.text}/tutorial", each.line) for each in tutorials]
            yield from paths or [topic]
        elif len(fields) == 1 and " " in (key := next(iter(fields))) and fields[key].text:
            yield Value(f"{key}: {fields[key].text}", entry.line)  # a sentence with a colon, unquoted
        else:
            yield entry


def _names(entry: Value, may_be_choice: bool) -> list[Value] | None:
    """The one name in an entry, or the several of a choice. None if it has another shape."""
    if isinstance(entry.data, str):
        return [entry]
    fields = {normalise(key): value for key, value in entry.fields.items()}
    if may_be_choice and len(fields) == 1 and fields.keys() <= _CHOICE_KEYS:
        options = next(iter(fields.values())).entries
        return options if all(option.text for option in options) else None
    if not all(isinstance(value.data, str) for value in fields.values()):
        return None
    return next(([fields[key]] for key in _NAMING_KEYS if key in fields and fields[key].text), None)
