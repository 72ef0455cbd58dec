"""Messages that name an argument, which Python, the command line and HTTP each spell their own way."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Argument(NamedTuple):
    name: str  # empty for a remark that is only for callers who pass arguments by name
    value: str | int | bool | None  # None where the message only names the argument
    in_python: str


class Message(str):
    """Text as Python's callers read it. Its arguments survive `+`, but not an f-string or `join`."""

    parts: tuple[str | Argument, ...]

    def __new__(cls, *parts: str | Argument) -> Message:
        message = super().__new__(cls, "".join(p if isinstance(p, str) else p.in_python for p in parts))
        message.parts = tuple(inner for part in parts for inner in getattr(part, "parts", (part,)))
        return message

    def __add__(self, other: str) -> Message:
        return Message(self, other)

    def __radd__(self, other: str) -> Message:
        return Message(other, self)


def argument(name: str, value: str | int | bool | None = None, *, in_python: str = "") -> Message:
    """As in `"Raise " + argument("max_states") + "."`. `in_python` is for where the library differs."""
    setting = "" if value is None else f'="{value}"' if isinstance(value, str) else f"={value:,}"
    return Message(Argument(name, value, in_python or name + setting))


def spell(text: str, spelling: Callable[[Argument], str]) -> str:
    """The text with its arguments, if it has any, as an interface spells them."""
    if not isinstance(text, Message):
        return text
    return "".join(part if isinstance(part, str) else spelling(part) for part in text.parts)
