"""The course in hand. It lives in the page's address, so the server keeps nothing until it is saved."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from fastapi import Request
from pydantic import NonNegativeInt, TypeAdapter

from skillglue.catalog import Catalog
from skillglue.model import Course, InputError, LimitError, Reading, Term
from skillglue.model.changes import ChangeKind, SaveCourse
from skillglue.model.text import listing
from skillglue.render.html.sequence import MOST_ROWS
from skillglue.service.api.learners import trace_of
from skillglue.service.http.access import credential_of
from skillglue.service.http.context import context_of
from skillglue.service.pages.course_account import Account
from skillglue.service.pages.responses import revision_in
from skillglue.service.pages.roll import learner_key, learners_by_key
from skillglue.store import Snapshot

_LONGEST_QUERY = 50_000  # the HTTP parser refuses an address of 64 KiB
_LONGEST_TITLE = 200
_IDS = TypeAdapter(tuple[str, ...])
_TERMS = TypeAdapter(tuple[tuple[str, Reading, NonNegativeInt], ...])  # each one's name, reading and size


class CourseLearner(NamedTuple):
    """Whom a course is built for. Only the key is in the address, so who they are needs the sign-in."""

    id: str
    key: str
    knows: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Draft:
    course: Course = Course()  # noqa: RUF009
    account: Account = Account()  # noqa: RUF009
    saved: SaveCourse | None = None  # the saved course that it was opened from, as that now is
    since: int = 0  # the revision at which it was opened
    learner: CourseLearner | None = None

    @property
    def as_checked(self) -> Course:
        known = (*self.course.knows, *(self.learner.knows if self.learner else ()))
        return replace(self.course, knows=tuple(dict.fromkeys(known)))

    @property
    def is_saved(self) -> bool:
        return bool(self.saved and self.saved.course == self.course and not self.account)

    @property
    def fields(self) -> dict[str, str]:
        """Lists are JSON, since an id may hold any separator, and a form would change its line breaks."""
        course = self.course
        is_plain = all(term.reading is Reading.IN_TURN and not term.name for term in course.terms)
        terms = [] if is_plain else [(term.name, term.reading, len(term.objects)) for term in course.terms]
        lists = {"order": course.order, "terms": terms, "knows": course.knows}
        fields = {
            key: json.dumps(each, ensure_ascii=False, separators=(",", ":")) for key, each in lists.items()
        }
        further = {"mended": self.account.pack(), "learner": self.learner.key if self.learner else ""}
        if self.saved:
            further |= {"saved": self.saved.name, "since": str(self.since)}
        return fields | {"title": course.title} | {key: text for key, text in further.items() if text}

    @property
    def query(self) -> str:
        return urlencode(self.fields)

    @property
    def fits(self) -> bool:
        return len(self.course.order) <= MOST_ROWS and len(self.query) <= _LONGEST_QUERY

    def with_course(self, catalog: Catalog, course: Course) -> "Draft":
        return replace(self, course=course, account=self.account.of(catalog, course))

    def sentences(self, catalog: Catalog) -> tuple[str, ...]:
        """The whole account of mending: as it was saved, and since."""
        return tuple(
            dict.fromkeys((*(self.saved.account if self.saved else ()), *self.account.sentences(catalog)))
        )


class OpenedDraft(NamedTuple):
    draft: Draft
    stated: Course  # with what the catalog has lost
    loss: str


def saved_address(name: str) -> str:
    return f"/?{urlencode({'saved': name})}"


def fields_in(query: str) -> dict[str, str]:
    """A form with fields of its own sends the course as one field, which holds its address's query."""
    return dict(parse_qsl(query, keep_blank_values=True))


async def read_learner(request: Request, fields: Mapping[str, str]) -> CourseLearner | None:
    """Nobody, unless the browser is signed in and the store has their answers."""
    context, name = context_of(request), fields.get("learner", "")
    if not (name and name.isprintable() and await credential_of(request, fresh=True)):
        return None
    name = await context.service.database.run(lambda: learners_by_key(context).get(name, name))
    trace, _ = await trace_of(context, name)
    knows = tuple(filter(context.catalog.classes.__contains__, trace.knows))
    return CourseLearner(name, learner_key(context, name), knows) if trace.skills else None


def read_draft(
    snapshot: Snapshot, fields: Mapping[str, str], learner: CourseLearner | None = None
) -> OpenedDraft:
    """The course that an address states, less what the catalog has lost."""
    catalog, name = snapshot.catalog, fields.get("saved", "")
    saved = snapshot.courses[name] if name in snapshot.contents[ChangeKind.COURSE] else None
    try:
        stated, account = _stated_course(catalog, fields, saved), Account.unpack(fields.get("mended", ""))
    except ValueError:
        raise InputError("this address does not describe a course. It may have been cut short.") from None
    course, lost = keep_known(catalog, stated)
    since = revision_in(fields, "since")
    draft = Draft(
        course, account.of(catalog, course), saved, snapshot.revision if since is None else since, learner
    )
    if "order" not in fields and not saved and not draft.fits:
        draft = replace(draft, course=replace(course, terms=()))
    loss = (
        f"Left out, since the catalog does not have them now: {listing(lost, most=MOST_ROWS)}."
        if lost
        else ""
    )
    return OpenedDraft(require_fit(draft), stated, loss)


def keep_known(catalog: Catalog, stated: Course) -> tuple[Course, list[str]]:
    """The course with each object once, and apart from it the ids that the catalog lacks."""
    terms, seen = [], set[str]()
    for term in stated.terms:
        objects = tuple(
            name for name in dict.fromkeys(term.objects) if name in catalog.objects and name not in seen
        )
        seen.update(objects)
        if objects or term.name:
            terms.append(replace(term, objects=objects))
    knows = tuple(name for name in dict.fromkeys(stated.knows) if name in catalog.classes)
    lost = [*(n for n in stated.order if n not in seen), *(n for n in stated.knows if n not in knows)]
    return Course(tuple(terms), knows, stated.title), lost


def require_fit(draft: Draft) -> Draft:
    if not draft.fits:
        raise LimitError(
            f"this page holds a course of at most {MOST_ROWS} objects, whose ids fit in an address of "
            f"{_LONGEST_QUERY:,} characters. Use `skillglue check` or `skillglue plan` for a longer one."
        )
    return draft


def _stated_course(catalog: Catalog, fields: Mapping[str, str], saved: SaveCourse | None) -> Course:
    """With no order it is the saved course, or else the catalog's own."""
    start = saved.course if saved else Course()
    if "order" in fields:
        terms = _stated_terms(catalog, _IDS.validate_json(fields["order"] or "[]"), fields.get("terms"))
    else:
        terms = start.terms if "saved" in fields else _own_terms(catalog)
    knows = _IDS.validate_json(fields["knows"]) if "knows" in fields else start.knows
    title = " ".join(fields["title"].split())[:_LONGEST_TITLE] if "title" in fields else start.title
    return Course(terms, knows, title)


def _stated_terms(catalog: Catalog, order: tuple[str, ...], stated: str | None) -> tuple[Term, ...]:
    """An address with no terms at all has the catalog's, if it lists the catalog's own course."""
    if stated is None and len(order) == len(catalog.objects):
        own = Course(_own_terms(catalog))
        if own.order == order:
            return own.terms
    shapes, names = _TERMS.validate_json(stated or "[]"), iter(order)
    if shapes and sum(size for _, _, size in shapes) != len(order):
        raise ValueError
    return tuple(Term(tuple(islice(names, size)), name, how) for name, how, size in shapes) or (Term(order),)


def _own_terms(catalog: Catalog) -> tuple[Term, ...]:
    """None, if they are too many or cannot be told. Other courses can still be built then."""
    with suppress(InputError):
        if len(catalog.objects) <= MOST_ROWS:
            return catalog.course().terms
    return ()
