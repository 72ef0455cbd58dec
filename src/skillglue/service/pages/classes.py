"""One class: finding it, what is known of it, and changing it."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from skillglue.catalog import Catalog
from skillglue.catalog.coverage import Status
from skillglue.catalog.navigation import Link
from skillglue.model import InputError, Relation, UnknownNameError
from skillglue.model.changes import AddClass, Change, RenameClass, StateMapping
from skillglue.model.reviews import MAPPING_RELATIONS, ReviewRow
from skillglue.service.http.access import Access
from skillglue.service.http.context import Context, context_of
from skillglue.service.http.routing import Offset
from skillglue.service.pages.responses import Values, page, page_router
from skillglue.service.pages.search import Words, offer_classes
from skillglue.service.pages.taxonomies import outline_of, taxonomy_page, tree_values
from skillglue.service.pages.writing import Text, read_form, write
from skillglue.store.withdrawal import withdraw

reading = page_router()
writing = page_router(Access.WRITE)

_ANCESTORS = 6
_MATCHES = 50


@reading.get("/classes")
async def find(context: Context, request: Request, words: Words = "") -> Response:
    """Go to the class that the words name, or else list those that match."""
    with suppress(UnknownNameError):
        id = await context.ask(lambda: context.catalog.resolve(words))
        return RedirectResponse(f"/class?{urlencode({'id': id})}", 303)
    return await page(request, "classes.html", lambda: _matches(context.catalog, words))


def _matches(catalog: Catalog, words: str) -> Values:
    found = offer_classes(catalog, words, _MATCHES) if words.strip() else []
    return {"words": words, "found": found, "most": _MATCHES, "outline": outline_of(catalog)}


@reading.get("/class")
async def one_class(request: Request, id: str, status: Status | None = None, offset: Offset = 0) -> Response:
    return await _class_page(request, id, {"listed": status}, offset)


async def _class_page(request: Request, name: str, more: Values, offset: int = 0) -> Response:
    context = context_of(request)
    catalog = context.catalog
    try:
        described = await context.ask(lambda: catalog.describe(name))
    except UnknownNameError:
        return await page(request, "classes.html", lambda: {**_matches(catalog, name), "status": 404, **more})

    def values() -> Values:
        id, outline, classes = described.id, outline_of(catalog), catalog.classes
        row = outline.row(id) if id in outline.place else None
        own = {
            "described": described,
            "row": row,
            "above": list(islice(outline.ancestors(id), _ANCESTORS))[::-1] if row else [],
            "parents": classes.parents_of(id) if row else [],
            "own_links": [link for link in classes.links.get(id, ()) if not _is_in_tree(link, catalog)],
            "tagged": classes.objects_of(id) if id in classes else {},
            "listed": None,
        }
        return {**tree_values(catalog, offset), **own, **more}

    return await page(request, "class.html", values)


def _is_in_tree(link: Link, catalog: Catalog) -> bool:
    statement = link.statement
    return (
        statement.relation is Relation.SUBCLASS
        and link.in_force
        and not statement.is_split
        and statement.objects[0] in catalog.classes.parents_of(statement.subject)
    )


async def _change_class(request: Request, id: str, change: Callable[[], list[Change]]) -> Response:
    return await write(request, change, redraw=lambda values: _class_page(request, id, values))


@writing.post("/class/add")
async def add(context: Context, request: Request, id: Text = "", child: Text = "") -> Response:
    """Under the class `id`, or with none at the top of the added classes."""
    if id:
        return await _change_class(request, id, lambda: [AddClass(child, id)])
    return await write(
        request,
        [AddClass(child)],
        lambda: f"/class?{urlencode({'id': context.catalog.resolve(child)})}",
        lambda values: taxonomy_page(context.catalog, request, None, values),
    )


@writing.post("/class/rename")
async def rename(request: Request, id: Text = "", label: Text = "") -> Response:
    return await _change_class(request, id, lambda: [RenameClass(id, label)])


@writing.post("/class/map")
async def state_mapping(
    context: Context, request: Request, id: Text = "", relation: Text = "", other: Text = ""
) -> Response:
    def changes() -> list[Change]:
        if relation not in MAPPING_RELATIONS:
            raise InputError("choose how the two classes are related.")
        if (target := context.catalog.resolve(other)) == id:
            raise InputError("a class cannot be mapped to itself. Choose another.")
        statements = ReviewRow(id, relation, (target,)).statements()
        return [StateMapping(each.subject, each.relation, each.objects) for each in statements]

    return await _change_class(request, id, changes)


@writing.post("/class/withdraw")
async def withdraw_mapping(context: Context, request: Request, id: Text = "") -> Response:
    form = await read_form(request)
    asked = form.get("subject"), form.get("said"), tuple(form.getlist("object")), "negated" in form

    def changes() -> list[Change]:
        stated = [link.statement for link in context.catalog.classes.links.get(id, ())]
        meant = [s for s in stated if (s.subject, s.relation, s.objects, s.negated) == asked]
        return withdraw(context.snapshot, meant)

    return await _change_class(request, id, changes)
