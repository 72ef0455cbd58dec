"""Comparing and quoting what people type."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

# A space between digits is kept, since "1 2" is not "12".
_SPACING = re.compile(r"(?<!\d) | (?!\d)|[\u200b\ufeff\xad]")
_WORD = re.compile(r"\w+[+#]*")
_LONGEST_SHOWN = 60
_PATH_SEPARATOR = re.compile(r"[./\\]")
_NEAR_ENOUGH = 72  # out of 100, by edit distance


def fold(text: str) -> str:
    """Text with its case and spacing forgiven."""
    return _SPACING.sub("", " ".join(unicodedata.normalize("NFC", text.casefold()).split()))


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text.casefold()))


def shorten(text: str, longest: int = _LONGEST_SHOWN) -> str:
    """A label or a title on one line, cut to fit: by default, in a sentence."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def is_iri(text: str) -> bool:
    return "://" in text or text.startswith("urn:")


def nearest(text: str, names: Sequence[str], spellings: Sequence[str]) -> list[str]:
    """Up to three names whose spellings are like this text, the closest first."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        text,
        spellings,
        scorer=fuzz.QRatio,
        processor=utils.default_process,
        limit=9,
        score_cutoff=_NEAR_ENOUGH,
    )
    return list(dict.fromkeys(names[at] for _, _, at in found))[:3]


def nearest_path(text: str, paths: Mapping[str, str]) -> str | None:
    """The key of the path that a misspelt or outdated one most likely means.

    The last parts must be alike too, or a long folder's name would make all its files seem near.
    """
    wanted = _PATH_SEPARATOR.split(text)
    tails = {key: _PATH_SEPARATOR.split(path)[-len(wanted) :] for key, path in paths.items()}
    endings = list(dict.fromkeys(tail[-1] for tail in tails.values()))
    alike = nearest(wanted[-1], endings, endings)
    keys = [key for key, tail in tails.items() if tail[-1] in alike]
    return next(iter(nearest(text, keys, ["/".join(tails[key]) for key in keys])), None)


def listing(
    items: Sequence[Any],
    joiner: str = "and",
    most: int = 8,
    omitted: int = 0,
    show: Callable[[Any], str] = str,
) -> str:
    """As in "a, b and c", or "a, b and 5 more". `omitted` counts further items, which were not passed."""
    omitted += max(0, len(items) - most)
    shown = [*map(show, items[:most]), *([f"{omitted:,} more"] if omitted else [])]
    return f" {joiner} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def quoted(names: Sequence[str], joiner: str = "and") -> str:
    return listing(names, joiner, show="“{}”".format)


def did_you_mean(near: Sequence[str], otherwise: str) -> str:
    return f"Did you mean {quoted(near, 'or')}?" if near else otherwise


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def split_list(text: str, separators: str) -> list[str]:
    """The stripped entries between any of these characters, less the empty ones."""
    return list(filter(None, map(str.strip, re.split(f"[{separators}]", text))))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def iso_time(seconds: float, timespec: str = "auto") -> str:
    """Seconds since 1970 as ISO 8601, in UTC."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec=timespec)
