"""From a record to JSON of a declared shape: a TypedDict, which is also the API's schema for it."""

from collections.abc import Callable
from functools import cache
from types import NoneType
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from skillglue.model.values import to_json

Shape = TypeVar("Shape")
ClassId = Annotated[str, "class id"]  # a result describes each of these once, under `classes`

_Converter = Callable[[Any, list[str]], Any]


def shaped(shape: type[Shape], record: object, class_ids: list[str] | None = None, /, **given: Any) -> Shape:
    """Each key has its `given` value, or else the record's attribute of that name, shaped in its turn.

    `class_ids` gains those attributes' values that are declared as a ClassId.
    """
    found = [] if class_ids is None else class_ids
    values = {
        key: given[key] if key in given else convert(getattr(record, key), found)
        for key, convert in _converters(shape)  # type: ignore[arg-type]
    }
    return cast(Shape, values)


@cache
def _converters(shape: type) -> list[tuple[str, _Converter]]:
    return [(key, _converter(hint)) for key, hint in get_type_hints(shape, include_extras=True).items()]


def _converter(hint: Any) -> _Converter:
    if hint == ClassId:
        return _note_class
    if is_typeddict(hint):
        return lambda value, class_ids: shaped(hint, value, class_ids)
    if get_origin(hint) is list:
        each = _converter(*get_args(hint))
        return lambda values, class_ids: [each(value, class_ids) for value in values]
    if get_args(hint)[1:] == (NoneType,):
        present = _converter(get_args(hint)[0])
        return lambda value, class_ids: None if value is None else present(value, class_ids)
    return lambda value, _: to_json(value)


def _note_class(id: str, class_ids: list[str]) -> str:
    class_ids.append(id)
    return id
