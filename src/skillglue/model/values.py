"""Records as JSON values, and back. A record's fields are the one declaration of its shape."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from skillglue.model.errors import InputError
from skillglue.model.findings import Location

_Record = TypeVar("_Record")
_SCALARS = frozenset({str, int, float, bool, type(None)})


def to_json(value: Any) -> Any:
    """Dataclasses and named tuples become objects, other tuples arrays, and enums their values."""
    if type(value) in _SCALARS:
        return value
    if fields := _fields_of(type(value)):  # type: ignore[arg-type]
        return {name: to_json(getattr(value, name)) for name in fields}
    if isinstance(value, list | tuple):
        return [to_json(each) for each in value]
    if isinstance(value, Mapping):
        return {to_json(key): to_json(each) for key, each in value.items()}
    return value.value if isinstance(value, Enum) else value


def from_json(record: type[_Record], value: object, location: Location | None = None) -> _Record:
    """The reverse of `to_json`. A wrong type or an unknown key is an InputError that names the field.

    A field with a default may be missing, and a named tuple may be given as an array.
    """
    from pydantic import ValidationError

    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    except ValueError:
        raise InputError("it holds a number that is not finite.", location) from None
    try:
        result: _Record = _adapter(record).validate_json(text, strict=True, extra="forbid")  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the value"
        raise InputError(f"{field}: {first['msg']}.", location) from None
    return result


@dataclass(frozen=True)
class JsonOf:
    """In `Annotated[dict[str, Any], JsonOf(Record)]`, it gives pydantic the schema of `to_json(record)`."""

    record: type

    def __get_pydantic_core_schema__(self, source: object, handler: Any) -> Any:
        return handler.generate_schema(_json_type(self.record))


@cache
def _fields_of(kind: type) -> tuple[str, ...]:
    """Empty unless it is a record."""
    return tuple(kind.__dataclass_fields__ if is_dataclass(kind) else getattr(kind, "_fields", ()))


@cache
def _adapter(record: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(record)


@cache
def _json_type(hint: Any) -> Any:
    """The type hint, with each record in it replaced by a TypedDict."""
    from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12

    if origin := get_origin(hint):
        return (Union if origin is UnionType else origin)[tuple(map(_json_type, get_args(hint)))]
    if isinstance(hint, type) and (names := _fields_of(hint)):
        hints = get_type_hints(hint)
        return TypedDict(f"{hint.__name__}Json", {name: _json_type(hints[name]) for name in names})  # type: ignore[operator]
    return hint
