"""The ids that lessons get from their files' paths, and the ways in which others may spell those paths."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from pathlib import PurePath, PurePosixPath

from skillglue.model.source import Lesson

_INDEXES = ("index", "_index")
_EXTENSION = re.compile(r"\.(md|markdown|mdx|qmd|rmd|html|ya?ml|json)$", re.IGNORECASE)

Parts = tuple[str, ...]


class LessonPaths:
    """Paths count from the deepest folder that holds all the lessons, however that folder was named."""

    def __init__(self, lessons: Sequence[Lesson], stated_ids: Sequence[str]) -> None:
        files = [_file_parts(lesson) for lesson in lessons]
        folders = [parts[:-1] for parts in files]
        depth = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False)))
        self._above = files[0][:depth] if files else ()
        self.folders = [parts[depth:] for parts in folders]
        self.paths = [parts[depth:-1] if parts[-1] in _INDEXES else parts[depth:] for parts in files]
        stated = [name if lesson.has_id else "" for lesson, name in zip(lessons, stated_ids, strict=True)]
        by_path = ["/".join(parts) or "index" for parts in self.paths]
        wanted = [name or path for name, path in zip(stated, by_path, strict=True)]
        uses = Counter(wanted)
        self.ids = [
            name if uses[name] == 1 else "/".join(parts[depth:])
            for name, parts in zip(wanted, files, strict=True)
        ]
        self._by_path: dict[str, set[int]] = defaultdict(set)
        self._by_alias: dict[str, set[int]] = defaultdict(set)
        for at, (lesson, file, path) in enumerate(zip(lessons, files, self.paths, strict=True)):
            for parts in (file[depth:], path):
                self._by_path[".".join(parts)].add(at)
            for alias in lesson.aliases:
                self._by_alias[alias].add(at)

    def find(self, reference: str, folder: Parts) -> int | None:
        """The one lesson that a reference means, as written in this folder."""
        by_path = (self._by_path.get(path) for path in self._readings(reference, folder))
        found = next(filter(None, chain(by_path, [self._by_alias.get(reference)])), set())
        return next(iter(found)) if len(found) == 1 else None

    def _readings(self, reference: str, folder: Parts) -> Iterator[str]:
        """From the top, from the lesson's folder and each above it, and from above the top."""
        text = reference.replace("\\", "/")
        for path in dict.fromkeys((text, _EXTENSION.sub("", text.partition("#")[0]))):
            if path.startswith(("./", "../")):
                yield posixpath.normpath("/".join((*folder, path))).replace("/", ".")
            elif dotted := path.strip("/").replace("/", "."):
                near = [] if path.startswith("/") else [folder[:size] for size in range(len(folder), 0, -1)]
                starts = [*near, ()] if "/" not in path and path != text else [(), *near]
                yield from (".".join((*start, dotted)) for start in starts)
                for start in range(len(self._above)):
                    above = ".".join(self._above[start:]) + "."
                    if f"{dotted}.".startswith(above):
                        yield dotted[len(above) :]


def _file_parts(lesson: Lesson) -> Parts:
    is_zipped = bool(lesson.location.within)
    path = PurePosixPath(lesson.path) if is_zipped else PurePath(os.path.abspath(lesson.path))
    return (*path.parent.parts, path.stem)
