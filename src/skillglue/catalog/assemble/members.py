"""An assembly's parts as whole objects."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from skillglue.model import LearningObject


class Members(Mapping[str, LearningObject]):
    """The loaded parts by id. Each is made when it is asked for, since most uses of an assembly need none."""

    def __init__(self, objects: Mapping[str, LearningObject], ids: Iterable[str]) -> None:
        self._objects = objects
        self._ids = dict.fromkeys(name for name in ids if name in objects)

    def __getitem__(self, name: str) -> LearningObject:
        if name not in self._ids:
            raise KeyError(name)
        return self._objects[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy should not drag the catalog along
