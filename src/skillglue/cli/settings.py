"""skillglue.toml: a course's sources and options, so that a command needs none."""

import os
from collections.abc import Mapping
from glob import glob, has_magic
from pathlib import Path
from typing import Any

from skillglue.formats.document import open_document
from skillglue.formats.markup import unicode_text
from skillglue.model import InputError, Location
from skillglue.model.text import did_you_mean, fold, nearest

FILE_NAME = "skillglue.toml"

# Each key's parameter and type.
_FOR_LOADING = {
    "sources": ("paths", list),
    "columns": ("column", dict),
    "ignore": ("ignore", list),
    "trust": ("trust", bool),
    "roll-up": ("roll_up", list),
    "reason": ("reason", bool),
    "precedes": ("precedes", bool),
}
_KEYS = {
    **_FOR_LOADING,
    "paths": ("path", list),
    "baseline": ("baseline", str),
    "knows": ("knows", list),
    "parallel": ("parallel", bool),
    "any-order": ("any_order", bool),
    "pairwise": ("pairwise", bool),
}
_SHAPES = {list: "a list of texts", dict: "a table of texts", bool: "true or false", str: "a text"}
# A key gives way to these parameters, as well as to its own.
_RIVALS = {"paths": "order", "parallel": "any_order", "any-order": "parallel", "pairwise": "fix"}


def find_settings(given: Mapping[str, Any]) -> str | None:
    """The one that is named, or in the named folder; with no source named, in the current folder."""
    if given["paths"]:
        first, *others = given["paths"]
        file = first if os.path.basename(first) == FILE_NAME else os.path.join(first, FILE_NAME)
        return os.path.normpath(file) if os.path.isfile(file) and (file == first or not others) else None
    has_other_work = given.get("remove", given["db"])  # to `import`, the store is no source
    return FILE_NAME if os.path.isfile(FILE_NAME) and not has_other_work else None


def apply_settings(file: str, command: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """A command's parameters, with the file's settings where the command line leaves them open."""
    settings, values = read_settings(file), dict(given)
    versions = [*given.get("old", ()), *given.get("new", ())]  # `diff` loads these in their place
    sources = [s for s in settings.pop("sources") if not any(_overlap(s, other) for other in versions)]
    values["paths"] = (*sources, *given["paths"][1:])
    values["ignore"] = (*settings.pop("ignore", ()), *given["ignore"])
    named = {fold(value.rpartition("=")[0]) for value in given["column"]}
    columns = (f"{key}={role}" for key, role in settings.pop("columns", {}).items() if fold(key) not in named)
    values["column"] = (*columns, *given["column"])
    for key, value in settings.items():
        parameter = _KEYS[key][0]
        is_open = not given.get(parameter) and not given.get(_RIVALS.get(key, ""))
        if is_open and (key in _FOR_LOADING or command == "check"):
            values[parameter] = tuple(value) if isinstance(value, list) else value
    return values


def read_settings(file: str) -> dict[str, Any]:
    """By key. The files that it names are relative to its folder, which is also the default source."""
    place, folder = Location(file), os.path.dirname(file)
    import tomllib

    try:
        stated = tomllib.loads(unicode_text(open_document(file)))
    except (ValueError, RecursionError) as error:  # an overlong number is no TOMLDecodeError
        raise InputError(f"the TOML is not well formed: {error}. Mend it there.", place) from error
    if isinstance(stated.get("options"), dict):
        stated |= stated.pop("options")
    settings = dict(_check_setting(key.replace("_", "-"), value, place) for key, value in stated.items())
    for key, default in (("sources", ["."]), ("paths", [])):
        names = settings.get(key, default)
        settings[key] = [found for name in names for found in _files(name, folder, place)]
    if "baseline" in settings:
        settings["baseline"] = os.path.normpath(os.path.join(folder, settings["baseline"]))
    return settings


def _check_setting(key: str, value: Any, place: Location) -> tuple[str, Any]:
    if key not in _KEYS:
        near = nearest(key, list(_KEYS), list(_KEYS))
        hint = did_you_mean(near, f"The keys are {', '.join(_KEYS)}.")
        raise InputError(f"“{key}” is no setting. {hint}", place)
    shape = _KEYS[key][1]
    value = [value] if shape is list and isinstance(value, str) else value
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not isinstance(value, shape) or not all(isinstance(item, str) for item in inner):
        below = " Other settings go above [columns]." if shape is dict else ""
        raise InputError(f"“{key}” must be {_SHAPES[shape]}.{below}", place)
    return key, value


def _files(name: str, folder: str, place: Location) -> list[str]:
    is_pattern = has_magic(name) and not os.path.exists(os.path.join(folder, name))
    names = sorted(glob(name, root_dir=folder or None, recursive=True)) if is_pattern else [name]
    if not names:
        raise InputError(f"no file matches “{name}”. Check the pattern.", place)
    return [os.path.normpath(os.path.join(folder, found)) for found in names]


def _overlap(one: str, other: str) -> bool:
    first, second = Path(one).resolve(), Path(other).resolve()
    return first.is_relative_to(second) or second.is_relative_to(first)
