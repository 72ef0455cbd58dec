"""Parsing each document once, and for a server in a child process, whose death is only a refusal."""

import atexit
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple, TypeVar

from skillglue.formats import worker
from skillglue.formats.document import Document
from skillglue.formats.registry import read_document
from skillglue.model import LimitError, Source

MEMORY_MIB = 2048  # for any document, and more for a large one
_MEMORY_PER_BYTE = 32
CPU_SECONDS = 300
_FRESH_SECONDS = 1.0  # of CPU, over a child's life
_Result = TypeVar("_Result")
_waiting: list[subprocess.Popen[bytes]] = []


class Parsed(NamedTuple):
    document: Document
    base: str
    neighbours: Mapping[str, bytes | None]  # what its reader asked for, and got
    source: Source

    def holds_for(self, document: Document, base: str) -> bool:
        before = self.document
        return (before.data, before.options, self.base) == (document.data, document.options, base) and all(
            document.neighbour(path) == data for path, data in self.neighbours.items()
        )


class Parser:
    def __init__(self, known: Mapping[str, Parsed] | None = None, *, isolated: bool = False) -> None:
        self.known = dict(known or {})  # by name
        self._isolated = isolated
        self._child: subprocess.Popen[bytes] | None = None
        self._child_seconds = 0.0

    def parse(self, document: Document, base: str) -> Source:
        if (parsed := self.known.get(document.name)) and parsed.holds_for(document, base):
            return parsed.source
        asked: dict[str, bytes | None] = {}
        watched = replace(document, neighbour=lambda path: asked.setdefault(path, document.neighbour(path)))
        read = partial(read_document, base=base)
        source = self.read_in_child(read, watched) if self._isolated else read(watched)
        # The document's own reader of neighbours is not kept, since it may hold on to other versions.
        self.known[document.name] = Parsed(replace(document, neighbour=asked.get), base, asked, source)
        return source

    def close(self) -> None:
        """One child that has done little, and so has not grown, waits for the next parser."""
        if self._child and self._child_seconds < _FRESH_SECONDS and not _waiting:
            _waiting.append(self._child)
        elif self._child:
            _end(self._child)
        self._child = None

    def read_in_child(self, read: Callable[[Document], _Result], document: Document) -> _Result:
        """`read` is pickled, so it must be a module's function."""
        child = self._child = self._child or _take_child()
        assert child.stdin and child.stdout
        memory = (MEMORY_MIB << 20) + _MEMORY_PER_BYTE * len(document.data)
        request = document.name, document.data, document.options, read, memory, CPU_SECONDS
        reply: _Result
        try:
            reply, self._child_seconds = _converse(child.stdin, child.stdout, request, document.neighbour)
        except BaseException as error:  # whatever cut it short, the child is no longer ready for a request
            self._child = None
            _end(child)
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            raise LimitError(
                f"its reader crashed, or needed more than {memory >> 20:,} MiB or {CPU_SECONDS} s. "
                "Check that it is not damaged, or split it.",
                document.location,
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply


def _take_child() -> subprocess.Popen[bytes]:
    """Starting one takes far longer than reading a small file."""
    with suppress(IndexError):
        if (child := _waiting.pop()).poll() is None:
            return child
        _end(child)
    # -P keeps the current folder, which may hold users' files, off the child's import path.
    command = [sys.executable, "-P", "-m", worker.__name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _end_waiting() -> None:
    while _waiting:
        _end(_waiting.pop())


def read_apart(read: Callable[[Document], _Result], document: Document) -> _Result:
    """One reading of an upload, in a child process."""
    with closing(Parser()) as parser:
        return parser.read_in_child(read, document)


def _converse(
    to_child: IO[bytes], from_child: IO[bytes], request: object, neighbour: Callable[[str], bytes | None]
) -> Any:
    """The child asks for each side file by its path, and last gives its result and its CPU time."""
    worker.send(to_child, request)
    while isinstance(reply := pickle.load(from_child), str):
        worker.send(to_child, neighbour(reply))
    return reply
