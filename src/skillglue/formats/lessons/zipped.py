"""A zip of a folder of lessons."""

import zipfile
from pathlib import PurePosixPath

from skillglue.formats.archive import in_member, open_archive, unpack
from skillglue.formats.content import Content
from skillglue.formats.document import Document
from skillglue.formats.lessons import markdown, records
from skillglue.formats.lessons.lesson_reader import LessonReader
from skillglue.model import Aspect, Finding, Location, Severity, Source, UnknownFormatError

_OTHER_SOURCES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonld", ".ttl", ".owl", ".rdf")


def recognises(content: Content) -> bool:
    if content.syntax != "zip":
        return False
    paths = [PurePosixPath(member.filename.lower()) for member in _members(open_archive(content))]
    is_package = any(path.name == "imsmanifest.xml" for path in paths)
    return not is_package and any(path.suffix in (*markdown.SUFFIXES, *records.SUFFIXES) for path in paths)


def read(document: Document) -> Source:
    archive, reader = open_archive(document), LessonReader(document)
    members = _members(archive)
    document.refuse_unpacked_size(sum(m.file_size for m in members if _suffix(m) not in _OTHER_SOURCES))
    for member in members:
        place, suffix = Location(document.name, within=member.filename), _suffix(member)
        if suffix in _OTHER_SOURCES:
            message = "only the lessons in a zip are read. To load this file too, unzip it."
            bears_on = (Aspect.REQUIREMENTS, Aspect.TEACHING)
            reader.findings.append(Finding("unknown-format", Severity.WARNING, message, place, bears_on, ()))
            continue
        add = markdown.add_lesson if suffix in markdown.SUFFIXES else records.add_lessons
        with in_member(place):
            add(reader, Document(member.filename, unpack(archive, member, place)), place)
    if not reader.objects:
        message = (
            "the zip holds neither an imsmanifest.xml nor a lesson. If it holds other sources, unzip it."
        )
        raise UnknownFormatError(message, document.location)
    return reader.source("zip of lessons")


def _suffix(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename.lower()).suffix


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Those that may be sources, in the order in which a folder is read."""
    wanted = (*markdown.SUFFIXES, *records.SUFFIXES, *_OTHER_SOURCES)
    found = []
    for member in archive.infolist():
        *folders, name = parts = PurePosixPath(member.filename).parts or ("",)
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in parts)
        if name.lower() == "imsmanifest.xml" or (_suffix(member) in wanted and not is_hidden):
            found.append(((folders, name), member))
    return [member for _, member in sorted(found, key=lambda pair: pair[0])]
