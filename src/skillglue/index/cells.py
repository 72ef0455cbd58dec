"""Splitting a table's cell into entries and choices, without cutting through a class's name."""

import re
from collections.abc import Callable, Iterable, Iterator

from skillglue.formats.fields import says_none
from skillglue.model import InputError, Location
from skillglue.model.text import fold, shorten

# Punctuation, or "or" between spaces. Each branch opens with a letter or sign, which lets `re` skip ahead.
SEPARATOR = re.compile(r"(;|\r|\n|,|\||o(?<=\s.)(?<!; .)r(?=\s)|O(?<=\s.)(?<!; .)[rR](?=\s))")
_NOTHING = frozenset({"-", "--", "–", "—", "n/a"})
_QUOTED = re.compile(r'\s*"((?:[^"]|"")+)"\s*')
_OPEN_QUOTE = re.compile(r'\s*"(?:[^"]|"")*')
_MOST_QUOTED_PIECES = 200


def note_openings(names: Iterable[str], found: dict[str, int]) -> None:
    """For names that hold separators, note each first piece and the most pieces of a name that begins so."""
    for name in filter(SEPARATOR.search, names):
        pieces = SEPARATOR.split(name)[::2]
        first = fold(pieces[0])
        found[first] = max(found.get(first, 0), len(pieces))


def split_cell(
    cell: str, most_pieces: Callable[[str], int], is_name: Callable[[str], bool], location: Location | None
) -> list[tuple[str, ...]]:
    """A cell's entries, each a choice of names."""
    if cell.strip().lower() in _NOTHING and not is_name(cell.strip()):
        return []
    entries: list[tuple[str, ...]] = []
    names: list[str] = []
    separators: set[str] = set()
    for name, separator in _names(cell, most_pieces, is_name):
        if name:
            names.append(name)
        if separator not in ";\r\n":
            separators.add(separator.lower())
            continue
        if "or" not in separators:
            entries += [(name,) for name in names]
        elif len(separators) > 1 and len(names) > 2:
            raise InputError(
                f"“{shorten(cell, 120)}” mixes a list with “or”, and names no class as a whole, so it can be "
                "read two ways. Separate entries with “;”, as in “a; b or c” or “a or b or c”.",
                location,
            )
        elif names:
            entries.append(tuple(names))
        names, separators = [], set()
    return entries


def join_cell(entries: Iterable[Iterable[str]], most_pieces: Callable[[str], int]) -> str:
    """The inverse of `split_cell`."""

    def spell(name: str) -> str:
        # A cell's reader drops bullets and words for nothing, and joins a name to the next if that makes one.
        is_plain = name[:1].isalnum() and not says_none(name) and most_pieces(name) == 1
        return name if is_plain and not SEPARATOR.search(f" {name} ") else '"' + name.replace('"', '""') + '"'

    return "; ".join(" or ".join(map(spell, choice)) for choice in entries)


def _names(
    cell: str, most_pieces: Callable[[str], int], is_name: Callable[[str], bool]
) -> Iterator[tuple[str, str]]:
    """Each name and the separator after it. The longest run of pieces that names a class stays whole."""
    tokens = [*SEPARATOR.split(cell), ";"]
    start = 0
    while start < len(tokens):
        longest = min(start + 2 * most_pieces(tokens[start]) - 1, len(tokens) - 1)
        ends = (end for end in range(longest, start + 1, -2) if is_name("".join(tokens[start:end]).strip()))
        end = next(ends, start + 1)
        name = "".join(tokens[start:end]).strip()
        if name.startswith('"') and not is_name(name):
            name, end = _quoted_name(tokens, start) or (name, end)
        yield name, tokens[end]
        start = end + 1


def _quoted_name(tokens: list[str], start: int) -> tuple[str, int] | None:
    """The name in double quotes that begins here, and the place of the separator after it."""
    for end in range(start + 1, min(len(tokens), start + 2 * _MOST_QUOTED_PIECES), 2):
        text = "".join(tokens[start:end])
        if closed := _QUOTED.fullmatch(text):
            return closed[1].replace('""', '"'), end
        if not _OPEN_QUOTE.fullmatch(text):
            break
    return None


def refuse_choices(entries: Iterable[tuple[object, ...]], cell: str, location: Location | None) -> None:
    if any(len(entry) > 1 for entry in entries):
        raise InputError(
            f"“{shorten(cell, 120)}” offers a choice, which only a requirement can. Separate the classes "
            "with “;”. If “or” is part of a name, load the taxonomy that defines it, or reword it.",
            location,
        )
