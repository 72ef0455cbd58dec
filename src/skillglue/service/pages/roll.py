"""What the learners' pages share: addresses that name nobody, and responses that nothing keeps."""

import hashlib
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from skillglue.model.text import fold
from skillglue.service.http.context import RequestContext, context_of
from skillglue.service.http.problems import Refusal
from skillglue.service.pages.responses import Values, page
from skillglue.service.state import Lane
from skillglue.store import answers

# With no referrer at all, a browser would send the pages' own forms from the origin "null".
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "strict-origin"}


async def private_page(
    request: Request, template: str, values: Callable[[], Values], lane: Lane | None = None
) -> Response:
    common = {
        "key_of": partial(learner_key, context_of(request)),
        "day": _day,
        "said": request.query_params.get("said", ""),
        "refusal": "",
    }
    response = await page(request, template, lambda: {**common, **values()}, lane)
    response.headers.update(_HEADERS)
    return response


def redirect(path: str, **query: object) -> Response:
    return RedirectResponse(f"{path}?{urlencode({k: v for k, v in query.items() if v})}", 303)


def learner_key(context: RequestContext, learner: str) -> str:
    """It stands for the learner in an address, which proxies log and browsers remember."""
    return hashlib.sha256(f"{context.service.store.id} {learner}".encode()).hexdigest()[:20]


def learners_by_key(context: RequestContext) -> dict[str, str]:
    return {learner_key(context, each): each for each in answers.every_learner(context.service.store)}


def learner_with_key(context: RequestContext, key: str) -> str:
    if learner := learners_by_key(context).get(key):
        return learner
    raise Refusal(404, "not-found", "There is no such learner. They may have been erased.")


def find_learners(everyone: Iterable[str], typed: str) -> list[str]:
    """The one with this very id; or those that differ in case or spacing alone; or those that contain it."""
    folded, wanted = {learner: fold(learner) for learner in everyone}, fold(typed)
    if typed in folded:
        return [typed]
    alike = [learner for learner, name in folded.items() if name == wanted]
    return in_roll_order(alike or [learner for learner, name in folded.items() if wanted in name])


def in_roll_order(learners: Iterable[str]) -> list[str]:
    """With numbers by their value, so that 2 comes before 10."""
    return sorted(learners, key=lambda id: (re.sub("[0-9]+", lambda n: n[0].zfill(20), id.casefold()), id))


def _day(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%d %b %Y}".lstrip("0")
