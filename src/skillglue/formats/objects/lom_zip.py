"""A zip with a file for each LOM record, as repositories take in bulk."""

import re
import unicodedata
import zipfile
from collections.abc import Iterable
from hashlib import sha256

from skillglue.formats.archive import MAX_MEMBERS, in_member, open_archive, pack, unpack
from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.markup import parse_xml
from skillglue.formats.objects import lom
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.packages.package_files import MANIFEST
from skillglue.model import InputError, LimitError, Location, ObjectRecord, Source


def recognises(content: Content) -> bool:
    if content.syntax != "zip":
        return False
    archive = open_archive(content)
    members = _members(archive)
    names = [member.filename.lower() for member in members]
    if not names or any(not name.endswith(".xml") or name.endswith(MANIFEST) for name in names):
        return False
    content.refuse_unpacked_size(sum(member.file_size for member in members))
    return b"lom" in unpack(archive, members[0], content.location).lower()


def read(document: Document) -> Source:
    """The records come in the zip's own order."""
    archive, notes = open_archive(document), Notes(document.options)
    objects: list[ObjectRecord] = []
    for member in _members(archive):
        place = Location(document.name, within=member.filename)
        with in_member(place):
            root = parse_xml(Document(member.filename, unpack(archive, member, place)))
        if not (found := lom.read_records(root, place, notes)):
            raise InputError("it holds no LOM record. To load it with the others, unzip them.", place)
        objects += found
    return notes.source(document.name, "zip of LOM records", objects)


def write(records: Iterable[tuple[str, bytes]], count: int) -> bytes:
    """Each record comes after its object's id."""
    if count > MAX_MEMBERS:
        raise LimitError(f"a zip is limited to {MAX_MEMBERS:,} records. Write them into one .xml file.")
    return pack((file_name(name), data) for name, data in records)


def file_name(name: str) -> str:
    """Safe on any file system, and settled by the id alone. The digest tells apart ids that look alike."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[-60:].strip("-") or "object"
    return f"{stem}-{sha256(name.encode()).hexdigest()[:16]}.xml"


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        m for m in archive.infolist() if not m.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", m.filename)
    ]
