"""A named run of bytes, from a disk, an upload or the store, within the size limits."""

import gzip
import io
import os
import stat
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from skillglue.model import NO_OPTIONS, InputError, LimitError, Location, ReadOptions

MAX_BYTES = 1 << 30  # for one file, packed or unpacked
MAX_RATIO = 200  # of unpacked to packed size, beyond the first 64 MiB; real files stay far below it
ZIP_MAGIC = b"PK\x03\x04"
_GZIP_MAGIC = b"\x1f\x8b"


def _no_neighbours(path: str) -> bytes | None:
    return None


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    data: bytes = field(repr=False)
    # Reads a file beside or below this one by relative path. None if it is absent or lies elsewhere.
    neighbour: Callable[[str], bytes | None] = field(default=_no_neighbours, repr=False)
    options: ReadOptions = NO_OPTIONS

    @property
    def location(self) -> Location:
        return Location(self.name)

    @property
    def suffix(self) -> str:
        """The extension in lower case, not counting ".gz"."""
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @property
    def unpacked_limit(self) -> int:
        return max(64 << 20, MAX_RATIO * len(self.data))

    def refuse_unpacked_size(self, size: int) -> None:
        _refuse_oversize(size, self.location)
        if size > self.unpacked_limit:
            message = (
                f"it unpacks to more than the limit of {MAX_RATIO} times its size. Check what it repeats."
            )
            raise LimitError(message, self.location)

    def unpacked(self) -> "Document":
        """This document with any gzip layer taken off."""
        if not self.data.startswith(_GZIP_MAGIC):
            return self
        pieces, size = [], 0
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(self.data)) as stream:
                while piece := stream.read(1 << 22):
                    pieces.append(piece)
                    size += len(piece)
                    self.refuse_unpacked_size(size)
        except (OSError, EOFError, zlib.error) as error:
            message = f"the gzip data is damaged or cut short ({error}). Get a fresh copy."
            raise InputError(message, self.location) from error
        return replace(self, data=b"".join(pieces))


def _refuse_oversize(size: int, location: Location) -> None:
    if size > MAX_BYTES:
        raise LimitError(f"it holds more than the limit of {MAX_BYTES >> 20:,} MiB. Split it.", location)


def open_document(path: str | os.PathLike[str]) -> Document:
    """Read a file as it is on disk. Its neighbours are confined to its folder."""
    file = Path(path)

    def neighbour(relative: str) -> bytes | None:
        folder = os.path.realpath(file.parent)
        target = Path(os.path.realpath(os.path.join(folder, relative.replace("\0", ""))))
        return _read(target) if target.is_relative_to(folder) and os.path.isfile(target) else None

    return Document(os.fspath(path), _read(file), neighbour)


def _read(file: Path) -> bytes:
    location = Location(str(file))
    if "\0" in location.file:
        raise InputError("a file's name cannot hold a null character. Check the path.", location)
    try:
        with file.open("rb") as stream:
            status = os.fstat(stream.fileno())
            _refuse_oversize(status.st_size, location)
            # A pipe has no size, so it is read up to the limit.
            data = stream.read(-1 if stat.S_ISREG(status.st_mode) else MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}. Check the path.", location) from error
    _refuse_oversize(len(data), location)
    return data
