"""SCORM 1.2 prerequisites: Boolean expressions over item ids, turned into choices that are all needed."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, combinations, product

from skillglue.formats.fields import Choices, distinct
from skillglue.formats.objects.notes import Notes
from skillglue.model import InputError, Location

MAX_CHOICES = 1000  # that multiplying out one "or" may give
MAX_NESTING = 50
_TOKEN = re.compile(r"""<>|!=|&&?|\|\|?|==?|"[^"]*"|'[^']*'|[^\s&|~!=<>(){},*"']+|\S""")
_SYNONYMS = {"and": "&", "&&": "&", "or": "|", "||": "|", "not": "~", "!": "~", "==": "=", "!=": "<>"}
_MET_BY_COMPLETION = {("=", "completed"), ("=", "passed"), ("=", "c"), ("=", "p"), ("<>", "not attempted")}


def all_of(operands: Iterable[Choices]) -> Choices:
    return distinct(chain.from_iterable(operands))


def any_of(operands: Sequence[Choices]) -> Choices:
    """Distribute "or" over "and". Raises InputError where that gives too many choices."""
    if len(operands) == 1:
        return operands[0]
    _refuse_past_limit(math.prod(map(len, operands)))
    return distinct(distinct(chain(*picked)) for picked in product(*operands))


def _at_least(count: int, operands: Sequence[Choices]) -> Choices:
    """k of n hold exactly when every n - k + 1 of them include one that holds."""
    if count > len(operands):
        raise InputError("asks for more items than it lists")
    size = len(operands) - count + 1
    if size > 1:
        _refuse_past_limit(math.comb(len(operands), size))
    return all_of(any_of(group) for group in combinations(operands, size))


def _refuse_past_limit(choices: int) -> None:
    if choices > MAX_CHOICES:
        raise InputError(f"multiplies out to more than the limit of {MAX_CHOICES:,} choices")


def choices(script: str, completed: Callable[[str], Choices], location: Location, notes: Notes) -> Choices:
    """What a script requires, where `completed` says what naming one item requires."""
    try:
        return _Parser(script, completed, location, notes).whole()
    except InputError as error:
        return ((notes.unchecked(script, error.message, location),),)


class _Parser:
    """From the loosest operator to the tightest: a comma (all), |, &, ~, and a comparison."""

    def __init__(
        self, script: str, completed: Callable[[str], Choices], location: Location, notes: Notes
    ) -> None:
        self._tokens = [_SYNONYMS.get(token.lower(), token) for token in _TOKEN.findall(script)]
        self._at = 0
        self._completed, self._location, self._notes = completed, location, notes

    def whole(self) -> Choices:
        required = all_of(self._list(0)) if self._tokens else ()
        if self._at < len(self._tokens):
            raise InputError(f"cannot be read from {self._tokens[self._at]!r} on")
        return required

    def _take(self, *tokens: str) -> str:
        if self._at < len(self._tokens) and self._tokens[self._at] in tokens:
            self._at += 1
            return self._tokens[self._at - 1]
        return ""

    def _word(self) -> str:
        if self._at == len(self._tokens) or not re.search(r"\w", self._tokens[self._at]):
            raise InputError("lacks an item's id where one is due")
        self._at += 1
        return self._tokens[self._at - 1].strip("\"'")

    def _separated(self, separator: str, operand: Callable[[], Choices]) -> list[Choices]:
        operands = [operand()]
        while self._take(separator):
            operands.append(operand())
        return operands

    def _list(self, depth: int, closing: str = "") -> list[Choices]:
        def conjunction() -> Choices:
            return all_of(self._separated("&", lambda: self._operand(depth)))

        entries = self._separated(",", lambda: any_of(self._separated("|", conjunction)))
        if closing and not self._take(closing):
            raise InputError(f"lacks a closing {closing}")
        return entries

    def _operand(self, depth: int) -> Choices:
        if depth > MAX_NESTING:
            raise InputError(f"nests deeper than the limit of {MAX_NESTING} levels")
        start = self._at
        if self._take("~"):
            self._operand(depth + 1)
            return self._unchecked(start, "asks that an item is not completed")
        if opening := self._take("(", "{"):
            return all_of(self._list(depth + 1, ")" if opening == "(" else "}"))
        name = self._word()
        if self._take("*"):
            if not (name.isdecimal() and len(name) < 9 and self._take("{")):
                raise InputError("has a * that is not part of a set such as 2*{a, b, c}")
            return _at_least(int(name), list(dict.fromkeys(self._list(depth + 1, "}"))))
        if (operator := self._take("=", "<>")) and (operator, self._word().lower()) not in _MET_BY_COMPLETION:
            return self._unchecked(start, "asks for a status other than completed or passed")
        return self._completed(name)

    def _unchecked(self, start: int, why: str) -> Choices:
        return ((self._notes.unchecked("".join(self._tokens[start : self._at]), why, self._location),),)
