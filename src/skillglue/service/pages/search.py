"""Search, and the suggestions for fields that name a class or an object."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

from fastapi import Query, Request, Response
from fastapi.responses import JSONResponse

from skillglue.catalog import Catalog
from skillglue.catalog.search import Options
from skillglue.model import InputError, UnknownNameError
from skillglue.model.addresses import web_address
from skillglue.service import limits
from skillglue.service.http.context import Context
from skillglue.service.http.routing import Offset
from skillglue.service.pages.responses import Values, page, page_router, refusal_of

router = page_router()

_HITS = 20
_NEAR = 8  # classes offered for a name that is unknown
_SUGGESTIONS = 10

Classes = Annotated[tuple[str, ...], Query(max_length=limits.BATCH)]
Words = Annotated[str, Query(max_length=500)]


def offer_classes(catalog: Catalog, words: str, most: int) -> list[str]:
    """Those that have all the words, and then the nearest."""
    found = [each.id for each in catalog.find_classes(words, most)]
    try:
        catalog.resolve(words)
    except UnknownNameError as error:
        found += filter(catalog.classes.__contains__, error.candidates)
    return list(dict.fromkeys(found))[:most]


@router.get("/search")
async def search(
    context: Context,
    request: Request,
    teaches: Classes = (),
    knows: Classes = (),
    goal: str = "",
    known: str = "",
    ready: Literal["any", "now", "nearly"] = "any",
    words: Words = "",
    meaning: Words = "",
    language: Words = "",
    minutes: Annotated[float, Query(ge=0, le=1e9)] | Literal[""] = "",
    offset: Offset = 0,
) -> Response:
    """`goal` and `known` are what was just typed, and join `teaches` and `knows`."""
    catalog, model = context.catalog, context.service.settings.embeddings

    def values() -> Values:
        failure: dict[str, object] = {"refusal": ""}
        unknown: dict[str, str] = {}
        near: dict[str, list[str]] = {}

        def resolve(field: str, names: tuple[str, ...], typed: str) -> list[str]:
            ids = []
            for name in filter(str.strip, (*names, typed)):
                try:
                    ids.append(catalog.resolve(name))
                except UnknownNameError as error:
                    failure.update(refusal_of(error))
                    unknown[field] = name
                    near[field] = offer_classes(catalog, name, _NEAR)
            return list(dict.fromkeys(ids))

        goals, held = resolve("goal", teaches, goal), resolve("known", knows, known)
        readiness = "now" if ready == "any" and known.strip() else ready
        results = None
        options: Options = {
            "offset": offset,
            "short": int(readiness == "nearly"),
            "words": words,
            "language": language.strip(),
            "max_minutes": None if minutes == "" else minutes,
        }
        if model and meaning:
            from skillglue.suggest.search import MeaningRanker

            options["ranker"] = MeaningRanker(model)
        try:
            if catalog.objects:
                results = catalog.search(goals, None if readiness == "any" else held, _HITS, **options)
        except InputError as error:
            failure.update(refusal_of(error))
        filters = {"ready": readiness, "words": words, "meaning": meaning, "language": language}
        filters["minutes"] = "" if minutes == "" else f"{minutes:.10g}"
        asked = {"goals": goals, "knows": held, "filters": filters, "unknown": unknown, "near": near}
        found = {"results": results, "offset": offset, "size": _HITS}
        return {**failure, **asked, **found, "has_model": bool(model), "web_address": web_address}

    return await page(request, "search.html", values)


@router.get("/suggest/{kind}")
async def suggest(context: Context, kind: Literal["classes", "objects"], words: Words = "") -> Response:
    found = (_classes if kind == "classes" else _objects)(context.catalog, words)
    return await context.ask(lambda: JSONResponse(list(islice(found, _SUGGESTIONS))))


def _classes(catalog: Catalog, words: str) -> Iterator[dict[str, str]]:
    for found in catalog.find_classes(words, _SUGGESTIONS):
        home = catalog.taxonomies.get(found.taxonomy)
        detail = [
            found.code if found.label else "",
            home.title if home else "",
            "deprecated" * found.deprecated,
        ]
        label = " ".join((found.label or found.code or found.id).split())
        yield {"id": found.id, "label": label, "detail": " · ".join(filter(None, detail))}


def _objects(catalog: Catalog, words: str) -> Iterator[dict[str, str]]:
    """Those whose id or title holds each word, in the catalog's order."""
    wanted = words.casefold().split()
    for name in catalog.objects:
        title = catalog.record_of(name).title
        if all(map(f"{name} {title}".casefold().__contains__, wanted)):
            yield {"id": name, "label": title or name, "detail": name if title else ""}
