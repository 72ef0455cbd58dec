"""YAML, JSON and TOML as one tree, in which each value has its line and stays as it was typed."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from skillglue.formats.markup import MAX_DEPTH, too_deep
from skillglue.model import InputError, LimitError, Location

MAX_REPEATED = 1_000_000  # values and characters that aliases may add, besides 20 times the text's own
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"~", "null", "Null", "NULL"})
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}\n]|[^][{}\s,:"]+')


class Value(NamedTuple):
    data: "str | list[Value] | dict[str, Value]"  # null is the empty text
    line: int  # under a key, that of the key

    @property
    def text(self) -> str:
        return self.data.strip() if isinstance(self.data, str) else ""

    @property
    def fields(self) -> "dict[str, Value]":
        return self.data if isinstance(self.data, dict) else {}

    @property
    def entries(self) -> "list[Value]":
        """A list's items. Any other value is its own only entry."""
        return self.data if isinstance(self.data, list) else [self] if self.data else []

    def texts(self) -> Iterator["Value"]:
        """The texts at any depth."""
        if self.text:
            yield self
        elif not isinstance(self.data, str):
            for inner in self.data if isinstance(self.data, list) else self.data.values():
                yield from inner.texts()


class _Tree:
    """Builds values from a flat run of texts, openings and closings."""

    def __init__(self, place: Location) -> None:
        self._place = place
        self._open: list[tuple[list[Value], bool, int]] = [([], False, 1)]

    @property
    def roots(self) -> list[Value]:
        return self._open[0][0]

    def add(self, value: Value) -> Value:
        self._open[-1][0].append(value)
        return value

    def open(self, is_mapping: bool, line: int) -> None:
        if len(self._open) > MAX_DEPTH:
            raise too_deep(self._place._replace(line=line))
        self._open.append(([], is_mapping, line))

    def close(self) -> Value:
        items, is_mapping, line = self._open.pop()
        return self.add(Value(self._mapping(items) if is_mapping else items, line))

    def _mapping(self, items: list[Value]) -> dict[str, Value]:
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if key.text == "<<":
                for other in reversed(value.entries):
                    merged.update(other.fields)
            elif key.text in own and own[key.text].data != value.data:
                message = f"the key “{key.text}” is on line {own[key.text].line} too. Join the two."
                raise InputError(message, self._place._replace(line=key.line))
            else:
                own[key.text] = Value(value.data, key.line)
        return merged | own


def parse_yaml(text: str, place: Location, first_line: int = 1) -> list[Value]:
    """Each document of the text."""
    try:
        return _yaml_documents(text, place, first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be parsed")
        message = f"the YAML is not well formed: {cause}. Mend it there, and quote text that holds a colon."
        raise InputError(message, place._replace(line=first_line + (mark.line if mark else 0))) from error


def _yaml_documents(text: str, place: Location, first_line: int) -> list[Value]:
    tree, size = _Tree(place), 0
    anchors: dict[str | None, tuple[Value, int]] = {}  # with its size, were it written out
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _LOADER):
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS
            anchors[event.anchor] = tree.add(Value("" if is_null else event.value, line)), len(event.value)
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            tree.open(isinstance(event, yaml.MappingStartEvent), line)
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchors[anchor] = tree.close(), size - start
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                message = f"the alias *{event.anchor} names no earlier anchor. If it is text, quote it."
                raise InputError(message, place._replace(line=line))
            value, repeated = anchors[event.anchor]
            tree.add(Value(value.data, line))
            if (size := size + repeated + 1) > MAX_REPEATED + 20 * len(text):
                message = "its aliases repeat more than the limit of 20 times its size. Write them out."
                raise LimitError(message, place._replace(line=line))
    return tree.roots


def locate_json(text: str, place: Location) -> Value:
    """The text must be well-formed JSON."""
    tree, line = _Tree(place), 1
    for token in _JSON_TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            tree.open(token == "{", line)
        elif token in ("}", "]"):
            tree.close()
        else:
            tree.add(Value(json.loads(token) if token[0] == '"' else "" if token == "null" else token, line))
    return tree.roots[0]


def parse_toml(text: str, place: Location, first_line: int = 1) -> Value:
    """tomllib gives no lines, so each key is looked for in the text, and then its values after it."""
    try:
        table = tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        line = first_line - 1 + int(number[0]) if (number := re.search(r"\d+", where)) else first_line
        message = f"the TOML is not well formed: {cause}. Mend it there."
        raise InputError(message, place._replace(line=line)) from error
    keys: dict[str, int] = {}
    for key in re.finditer(r"""(?m)^[ \t]*\[*["']?([^\n=\]"']+)["']?[ \t]*[=\]]""", text):
        keys.setdefault(key[1].strip(), key.start())

    def located(data: Any, start: int, line: int) -> Value:
        if isinstance(data, dict):
            starts = {key: max(start, keys.get(key, start)) for key in data}
            lines = {key: line + text.count("\n", start, at) for key, at in starts.items()}
            return Value({key: located(data[key], starts[key], lines[key]) for key in data}, line)
        if not isinstance(data, list):
            return Value(str(data).lower() if isinstance(data, bool) else str(data), line)
        items, item_line = [], line
        for item in data:
            found = max(start, text.find(f'{item}"', start)) if isinstance(item, str) else start
            start, item_line = found, item_line + text.count("\n", start, found)
            items.append(located(item, start, item_line))
        return Value(items, line)

    return located(table, 0, first_line)
