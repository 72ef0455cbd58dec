"""A process that reads documents for its parent, within limits. `store.parsing` is the other end."""

import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from skillglue.formats.document import Document
from skillglue.model import Error, InputError, Location
from skillglue.model.collector import collector_paused


def send(stream: IO[bytes], value: object) -> None:
    pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def serve() -> None:
    """Answer each request with what was read, or with an Error. Running out of memory ends the process."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the replies

    def neighbour(path: str) -> bytes | None:
        send(replies, path)
        data: bytes | None = pickle.load(requests)
        return data

    while True:
        send(replies, (_answer(pickle.load(requests), neighbour), time.process_time()))


def _answer(request: tuple[Any, ...], neighbour: Callable[[str], bytes | None]) -> object:
    name, data, options, read, memory, cpu_seconds = request
    _limit(memory, int(time.process_time()) + cpu_seconds)
    try:
        with collector_paused():
            return read(Document(name, data, neighbour, options))
    except Error as error:
        return error
    except MemoryError:
        raise
    except Exception as error:
        message = f"its reader failed with {type(error).__name__}. It may be damaged: get a fresh copy."
        return InputError(message, Location(name))


def _limit(memory: int, cpu_seconds: int) -> None:
    """Windows has no such limits. A lower one that is already set stays."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: cpu_seconds, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with suppress(ValueError):
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


if __name__ == "__main__":
    serve()
