"""Phrases as markup. A page has room for whole labels and for titles, and a served one can link."""

from __future__ import annotations

import re
import secrets
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from markupsafe import Markup, escape

from skillglue.catalog import Catalog
from skillglue.catalog.gaps import Gap
from skillglue.model import COMPLETED, Requirement
from skillglue.model.text import shorten
from skillglue.render.phrases import Phrases

if TYPE_CHECKING:
    from skillglue.catalog.planning.bridges import Blocked

_LONGEST_LABEL = 2_000


class HtmlPhrases(Phrases):
    """The sentences are those of `Phrases`. Names stand in them as slots, until the rest is escaped."""

    def __init__(self, catalog: Catalog, *, is_served: bool = False) -> None:
        super().__init__(catalog)
        self._is_served = is_served
        self._slot = secrets.token_hex(8)  # so that no label can pass for one
        self._names: list[Markup] = []

    def address(self, object_id: str) -> str:
        """Of an object's page. Empty in a report, and for an object that has gone."""
        has_page = self._is_served and object_id in self._catalog.objects
        return f"/object?{urlencode({'id': object_id})}" if has_page else ""

    def whole(self, class_id: str) -> Markup:
        """A class with all of its label, as a link where it has a page."""
        return self._class(class_id, is_brief=False)

    def requirement(self, requirement: Requirement) -> Markup:
        return self._fill(super().requirement(requirement))

    def cause(self, gap: Gap) -> Markup:
        return self._fill(super().cause(gap))

    def remedy(self, gap: Gap) -> list[str]:
        return list(map(self._fill, super().remedy(gap)))

    def blocked(self, stuck: Blocked) -> Markup:
        return self._fill(super().blocked(stuck))

    def _tag(self, object_id: str, kind: str, name: str) -> Markup:
        rest = super()._tag(object_id, kind, name).removeprefix(object_id)
        return _link(self.address(object_id), object_id) + rest

    def _name_object(self, object_id: str, *, is_brief: bool = False) -> str:
        return self._reserve(self._object(object_id, is_brief))

    def _name_required(self, class_id: str, *, is_brief: bool = False) -> str:
        return self._reserve(self._class(class_id, is_brief))

    def _object(self, object_id: str, is_brief: bool) -> Markup:
        code, title = self.code(object_id), _one_line(self.title(object_id))
        return _link_code(
            self.address(object_id), code, "" if is_brief or title in ("", code) else f"“{title}”"
        )

    def _class(self, class_id: str, is_brief: bool) -> Markup:
        if (
            class_id.startswith(COMPLETED)
            and (name := class_id.removeprefix(COMPLETED)) in self._catalog.objects
        ):
            return "completion of " + self._object(name, is_brief)
        has_page = self._is_served and class_id in self._catalog.classes
        address = f"/class?{urlencode({'id': class_id})}" if has_page else ""
        label, shown = self._catalog.classes.name(class_id).label, self.show(class_id)
        if not shown.endswith(short := f"“{shorten(label)}”"):
            return _link(address, shown)
        code, text = shown.removesuffix(short).strip(), short if is_brief else f"“{_one_line(label)}”"
        return _link_code(address, code, text) if code else _link(address, text)

    def _reserve(self, name: Markup) -> str:
        self._names.append(name)
        return f"{self._slot}[{len(self._names) - 1}]"

    def _fill(self, sentence: str) -> Markup:
        slots = rf"{self._slot}\[(\d+)\]"
        return Markup(re.sub(slots, lambda slot: self._names[int(slot[1])], str(escape(sentence))))


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_LABEL]


def _link_code(address: str, code: str, label: str) -> Markup:
    """Only the code is the link, since a label may run to several lines."""
    return _link(address, code) + (label and Markup(' <span class="wording">{}</span>').format(label))


def _link(address: str, text: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address, text) if address else escape(text)
