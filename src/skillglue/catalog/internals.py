"""What the store and the interfaces need of a catalog, and users do not."""

from collections.abc import Callable, Iterable, Sequence

from skillglue.index.index import Index
from skillglue.knowledge import Closure
from skillglue.model import Finding


class Internals:
    """No part of the public API: it may change in any release."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @property
    def records_held(self) -> int:
        """How many objects are in memory, counting those that `with_objects` has removed."""
        return len(self._index.objects.records)

    @property
    def build(self) -> object:
        """The same object for the catalogs that were patched from one index."""
        return self._index.inputs.directory

    def index_builders(self) -> list[Callable[[], object]]:
        """Each builds now what the first search or change would, so that those are as quick as the rest."""
        index = self._index
        return [
            lambda: index.ready(Closure(index.rules, ()), index.everything),
            lambda: index.covering(()),
            lambda: index.knowledge.hierarchy.naming(()),
            index.word_searcher,
            lambda: index.names.find("no such class", 1),
        ]

    def findings_of(self, id: str) -> Sequence[Finding]:
        """What was noticed in one object's tags."""
        return self._index.objects.findings.get(self._index.objects.position[id], ())

    def without_completion(self, classes: Iterable[str], id: str) -> list[str]:
        """These class ids, less the one that stands for this object. That it gives that goes unsaid."""
        owners = self._index.names.owners
        return [name for name in classes if name not in owners or owners[name].id != id]
