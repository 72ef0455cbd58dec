"""Finding items by their words, with an index that a catalog shares with those made from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from skillglue.index.fulltext import Passage

if TYPE_CHECKING:
    from skillglue.index.fulltext.searcher import WordSearcher
    from skillglue.index.fulltext.writer import WordWriter

Item = TypeVar("Item")


@dataclass
class _Shared:
    lock: Lock = field(default_factory=Lock)
    writer: WordWriter | None = None


class WordIndex(Generic[Item]):
    """It is built on first use, and left behind when it is pickled.

    Forks share one index. Each writes there the items in which it differs from the last to write,
    and keeps a searcher, which later writes do not change.
    """

    def __init__(self, shared: _Shared | None = None) -> None:
        self._shared = shared or _Shared()
        self._searcher: WordSearcher | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return WordIndex, ()

    def fork(self) -> WordIndex[Item]:
        return WordIndex(self._shared)

    def searcher(
        self, items: Callable[[], Sequence[Item | None]], passages: Callable[[Item], Iterable[Passage]]
    ) -> WordSearcher:
        """`items` gives them by position, with None for a position that is empty. It is asked once."""
        if self._searcher is None:
            from skillglue.index.fulltext.writer import WordWriter

            with self._shared.lock:
                writer = self._shared.writer = self._shared.writer or WordWriter()
                self._searcher = self._searcher or writer.update(items(), passages)
        return self._searcher
