"""The classes, objects and courses that options name."""

import os
import re
from collections.abc import Sequence

from click import get_current_context

from skillglue.catalog import Catalog
from skillglue.model import Course, InputError, Location, UnknownNameError

_FILE_NAME = re.compile(r"[^,;]*\.(csv|tsv|txt|xlsx?|ods)", re.IGNORECASE)


def classes_in(catalog: Catalog, values: Sequence[str]) -> list[str]:
    return [name for value in values for name in catalog.resolve_list(value)]


def course_in(catalog: Catalog, values: Sequence[str], parallel: bool, any_order: bool) -> Course:
    """The course that --order states. One file may give each object's term too."""
    if len(values) > 1:
        raise InputError(
            "--order is given more than once. List all the ids in one, "
            "or check several orders alone with `skillglue check --path FILE --path FILE`."
        )
    terms = None
    if values and values[0] not in catalog.objects and os.path.isfile(values[0]):
        from skillglue.formats.tables.objects import id_list

        terms = id_list.read_terms(values[0], get_current_context().meta["read_options"])
    return catalog.course(objects_in(catalog, values), terms, parallel=parallel, any_order=any_order)


def objects_in(catalog: Catalog, values: Sequence[str]) -> list[str] | None:
    """Each value is an id, a file that lists ids, or a list of ids."""
    if not values:
        return None
    ids: list[str] = []
    for value in values:
        if value in catalog.objects:
            ids.append(value)
        elif os.path.isfile(value):
            from skillglue.formats.tables.objects import id_list

            listed = id_list.read(value, get_current_context().meta["read_options"])
            ids += [catalog.resolve_object(name, place) for name, place in listed]
        else:
            ids += _listed_objects(catalog, value)
    if not ids:
        raise InputError("the list of objects is empty. Give their ids, separated by commas.")
    return ids


def _listed_objects(catalog: Catalog, text: str) -> list[str]:
    try:
        return [catalog.resolve_object(name) for name in re.split(r"[,;\n]", text) if name.strip()]
    except UnknownNameError:
        if _FILE_NAME.fullmatch(text):
            raise InputError("there is no such file. Check the name.", Location(text)) from None
        raise
