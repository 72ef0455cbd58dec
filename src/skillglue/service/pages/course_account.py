"""What mending did to a course. It travels in the course's address, until the course is saved."""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from skillglue.catalog import Catalog
from skillglue.catalog.planning.bridges import Blocked
from skillglue.catalog.planning.fix import Fix, Move
from skillglue.model import Course
from skillglue.render.phrases import Phrases

_MOST_BYTES = 4 << 20  # unpacked


class AccountLine(NamedTuple):
    object: str
    fate: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Account:
    left_out: tuple[Blocked, ...] = ()
    moved: tuple[Move, ...] = ()
    inserted: tuple[Move, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.left_out or self.moved or self.inserted)

    def pack(self) -> str:
        """Its ids repeat, so compressing them keeps an address short."""
        return base64.urlsafe_b64encode(zlib.compress(_ACCOUNT.dump_json(self))).decode() if self else ""

    @staticmethod
    def unpack(text: str) -> "Account":
        """Raises ValueError if the text is damaged."""
        try:
            data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), _MOST_BYTES)
        except zlib.error as error:
            raise ValueError from error
        return _ACCOUNT.validate_json(data) if text else Account()

    def after(self, fix: Fix) -> Self:
        """With what a further mend did."""
        term_of = {name: term.name for term in fix.course.terms for name in term.objects}
        was = {move.object: move.was for move in fix.moves}
        touched = {*fix.moved, *fix.inserted, *(stuck.object for stuck in fix.blocked)}
        return type(self)(
            (*(each for each in self.left_out if each.object not in touched), *fix.blocked),
            (
                *(each for each in self.moved if each.object not in touched),
                *(Move(name, was.get(name, ""), term_of[name]) for name in fix.moved),
            ),
            (
                *(each for each in self.inserted if each.object not in touched),
                *(Move(name, "", term_of[name]) for name in fix.inserted),
            ),
        )

    def of(self, catalog: Catalog, course: Course) -> Self:
        """Less what has since been put back or removed."""
        held = set(course.order)
        return type(self)(
            tuple(
                each for each in self.left_out if each.object not in held and each.object in catalog.objects
            ),
            tuple(each for each in self.moved if each.object in held),
            tuple(each for each in self.inserted if each.object in held),
        )

    @property
    def marks(self) -> dict[str, str]:
        return {m.object: "moved" for m in self.moved} | {m.object: "inserted" for m in self.inserted}

    def lines(self, say: Phrases) -> Iterator[AccountLine]:
        for stuck in self.left_out:
            yield AccountLine(stuck.object, "left out", say.blocked(stuck))
        for name, _, now in self.inserted:
            yield AccountLine(name, f"inserted in {say.term(now)}" if now else "inserted")
        for name, was, now in self.moved:
            yield AccountLine(name, f"moved from {say.term(was)} to {say.term(now)}" if was else "moved")

    def sentences(self, catalog: Catalog) -> list[str]:
        say = Phrases(catalog)
        return [
            f"{say.item(name)} was {fate}.{reason and f' It {reason}.'}"
            for name, fate, reason in self.lines(say)
        ]


_ACCOUNT = TypeAdapter(Account)
