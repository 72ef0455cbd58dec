"""The files of a content package, zipped or in a folder. Nothing is extracted or read from outside it."""

import posixpath
import zipfile
from collections.abc import Callable
from urllib.parse import unquote

from skillglue.formats.archive import in_member, open_archive, unpack
from skillglue.formats.document import Document
from skillglue.formats.markup import Element, parse_xml
from skillglue.model import InputError, LimitError, Location, UnknownFormatError

MANIFEST = "imsmanifest.xml"
MAX_UNPACKED = 256 << 20  # the manifest and metadata together; content is never unpacked


class PackageFiles:
    """A package's manifest, and its other XML files by their path from the manifest."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._unpacked = 0
        is_zipped = document.data.startswith(b"PK")
        self._read: Callable[[str], bytes | None] = document.neighbour
        self.location = document.location
        if is_zipped:
            self._open_archive()
            self.location = self.location_of(MANIFEST)
        data = self._read(MANIFEST) if is_zipped else document.data
        self.manifest = self._parse(data or b"", self.location)

    def location_of(self, path: str) -> Location:
        return Location(self._document.name, within=path)

    def xml(self, reference: str) -> Element | None:
        """The root of the file that a relative URL names. None if the package does not hold it."""
        for spelling in dict.fromkeys((reference, unquote(reference))):
            path = posixpath.normpath(spelling.replace("\\", "/"))
            if not path.startswith(("/", "../")) and (data := self._read(path)) is not None:
                return self._parse(data, self.location_of(path))
        return None

    def _parse(self, data: bytes, location: Location) -> Element:
        with in_member(location):
            return parse_xml(Document(location.file, data))

    def _open_archive(self) -> None:
        archive = open_archive(self._document)
        members = {posixpath.normpath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
        # Packages made on Windows disagree with themselves about case.
        folded = {path.lower(): member for path, member in members.items()}
        folder = self._manifest_folder(list(members))

        def read(path: str) -> bytes | None:
            member = members.get(folder + path) or folded.get((folder + path).lower())
            return self._unpack(archive, member) if member else None

        self._read = read

    def _manifest_folder(self, paths: list[str]) -> str:
        folders = [path[: -len(MANIFEST)] for path in paths if posixpath.basename(path).lower() == MANIFEST]
        if not folders:
            message = f"the zip file holds no {MANIFEST}, so it is no content package. Unzip it first."
            raise UnknownFormatError(message, self.location)
        depth = min(folder.count("/") for folder in folders)
        first, *others = dict.fromkeys(folder for folder in folders if folder.count("/") == depth)
        if others:
            message = (
                f"it holds several packages ({first} and {others[0]}). Unzip it and name those you want."
            )
            raise InputError(message, self.location)
        return first

    def _unpack(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        location = self.location_of(member.filename)
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED:
            message = (
                f"the package's XML unpacks to more than the limit of {MAX_UNPACKED >> 20} MiB. Split it."
            )
            raise LimitError(message, location)
        return unpack(archive, member, location)
