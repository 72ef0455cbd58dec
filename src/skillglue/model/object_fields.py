"""An ObjectRecord's fields by path, such as "minutes", "addresses" or "metadata.url"."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, get_type_hints

from skillglue.model.objects import CONTRIBUTIONS, ObjectRecord, Tags


@cache
def field_types() -> Mapping[str, Any]:
    """Every field that says something of the object, which leaves out its id and location."""
    found: dict[str, Any] = {}
    for name, hint in get_type_hints(ObjectRecord).items():
        if is_dataclass(hint):
            found |= {f"{name}.{inner}": kind for inner, kind in get_type_hints(hint).items()}
        elif name == "contributions":
            found |= {kind.value: Tags for kind in CONTRIBUTIONS}
        elif name not in ("id", "location"):
            found[name] = hint
    return found


@cache
def tag_fields() -> tuple[str, ...]:
    return tuple(path for path, hint in field_types().items() if hint in (Tags, Tags | None))


def get_field(record: ObjectRecord, path: str) -> Any:
    return (
        dict[str, Tags](record.contributions).get(path, ())
        if path in CONTRIBUTIONS
        else attrgetter(path)(record)
    )


def with_fields(record: ObjectRecord, values: Mapping[str, Any]) -> ObjectRecord:
    for path, value in values.items():
        name, _, inner = path.partition(".")
        if path in CONTRIBUTIONS:
            stated = ((kind, value if kind == path else get_field(record, kind)) for kind in CONTRIBUTIONS)
            name, value = "contributions", tuple((kind, tags) for kind, tags in stated if tags)
        elif inner:
            value = replace(getattr(record, name), **{inner: value})
        record = record._replace(**{name: value})
    return record


def map_tags(record: ObjectRecord, change: Callable[[Tags], Tags]) -> ObjectRecord:
    """The record with `change` applied to each field that holds tags."""
    stated = ((path, get_field(record, path)) for path in tag_fields())
    return with_fields(record, {path: new for path, old in stated if old and (new := change(old)) != old})
