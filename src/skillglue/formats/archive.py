"""Zip files, as workbooks and content packages are. Nothing is extracted to disk."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from skillglue.formats.document import Document
from skillglue.model import InputError, LimitError, Location

MAX_MEMBERS = 200_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError)


def open_archive(document: Document) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(document.data))
    except _DAMAGE as error:
        raise _damage_error(error, document.location) from error
    if len(archive.infolist()) > MAX_MEMBERS:
        message = f"it holds more than the limit of {MAX_MEMBERS:,} files. Unzip it first."
        raise LimitError(message, document.location)
    return archive


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, location: Location, most: int = 0) -> bytes:
    """No more than the `most` bytes, or else the member's stated size. The caller has checked either."""
    if member.flag_bits & 1:
        raise InputError("it is locked with a password. Save a copy without one.", location)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile bounds its output only for these two, and neither workbooks nor packages may use another.
        raise InputError("it is not compressed with Deflate. Zip or save it again.", location)
    try:
        with archive.open(member) as stream:
            return stream.read(most or member.file_size + 1)
    except _DAMAGE as error:
        raise _damage_error(error, location) from error


def _damage_error(error: Exception, location: Location) -> InputError:
    return InputError(f"the zip file is damaged or cut short ({error}). Get a fresh copy.", location)


def pack(files: Iterable[tuple[str, bytes]]) -> bytes:
    """A zip with no times or owners in it, so that the same files give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files:
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # a plain Unix file
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


@contextmanager
def in_member(place: Location) -> Iterator[None]:
    """An error inside is reported at its line of this member."""
    try:
        yield
    except (InputError, LimitError) as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        line = error.location.line if error.location else None
        raise kind(error.message, place._replace(line=line)) from error
