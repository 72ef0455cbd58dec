"""Reading all that the user names together: files, folders, documents and graphs."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

from skillglue.formats.document import Document, open_document
from skillglue.formats.rdf.triples import Triples
from skillglue.formats.registry import read_document
from skillglue.formats.repeated_ids import with_distinct_ids
from skillglue.model import (
    NO_OPTIONS,
    InputError,
    Location,
    ReadOptions,
    Source,
    UnknownFormatError,
)
from skillglue.model.errors import UnknownTableError

Parse = Callable[[Document, str], Source]

_MEDIA = re.compile(r"\.(mp[34]|m4v|mov|mkv|avi|webm|wav|iso|pdf|png|jpg|svg)$", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e|copying|notice|authors|changelog)(\.txt)?", re.IGNORECASE)
_GENERATOR = b'<meta name="generator" content="skillglue">'
_INSTALLED = ("__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini")


def read(*sources: Any, options: ReadOptions = NO_OPTIONS, parse: Parse = read_document) -> list[Source]:
    """Read paths of files or folders, Documents, rdflib graphs and owlready2 ontologies, in order.

    `parse` reads one document, given its base IRI. A store passes one that remembers its results.
    """
    return _read(sources, None, options, parse)


def read_with_graphs(*sources: Any, options: ReadOptions = NO_OPTIONS) -> tuple[list[Source], list[Triples]]:
    """Also give the RDF sources' triples, for a reasoner."""
    graphs: list[Triples] = []
    return _read(sources, graphs, options, partial(read_document, graphs=graphs)), graphs


class BaseNames:
    """Gives each document an IRI for its relative ids to resolve against: its name, numbered if repeated."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, name: str) -> str:
        file = re.split(r"[/\\]", name)[-1].removesuffix(".gz")
        self._uses[file] += 1
        repeat = f"~{self._uses[file]}" if self._uses[file] > 1 else ""
        return f"local://{quote(file, errors='replace')}{repeat}/"


def _read(
    sources: Iterable[Any], graphs: list[Triples] | None, options: ReadOptions, parse: Parse
) -> list[Source]:
    found: list[Source] = []
    bases = BaseNames()
    unread: set[str] = set()
    lesson_files: set[str] = set()  # two that are alike are two lessons, since their paths name them
    # By length and first bytes, which spares hashing the whole of a large file.
    seen: defaultdict[tuple[int, bytes, str], list[bytes]] = defaultdict(list)

    def add(document: Document) -> None:
        # Manifests made from one template are alike, and differ in the metadata files beside them.
        place = os.path.realpath(document.name) if _is_manifest(document.name) else ""
        alike = seen[len(document.data), document.data[: 1 << 16], place]
        is_new = document.data not in alike and os.path.abspath(document.name) not in lesson_files
        if is_new and not _is_sssom_metadata(document):
            document = replace(document, options=options | document.options)
            found.append(parse(document, bases.take(document.name)))
            if any(lesson.path == document.name for lesson in found[-1].lessons):
                lesson_files.add(os.path.abspath(document.name))
            else:
                alike.append(document.data)

    for source in sources:
        if isinstance(source, Document):
            add(source)
        elif not isinstance(source, str | os.PathLike):
            from skillglue.formats.rdf import graph

            in_memory = graph.read_in_memory(source, bases.take(graph.name_of(source)), graphs)
            found.append(replace(with_distinct_ids(in_memory), options=options))
        elif not os.path.isdir(source):
            add(open_document(source))
        else:
            for path in _files(os.fspath(source)):
                try:
                    add(_open_unless_media(path))
                except UnknownFormatError as error:
                    if (real := os.path.realpath(path)) not in unread and not _is_own_page(path):
                        unread.add(real)
                        found.append(replace(_stand_in(path, error), options=options))
    return without_property_mappings(found)


def without_property_mappings(sources: Sequence[Source]) -> list[Source]:
    """An alignment does not say which of its cells map properties, but the ontologies that it joins do."""
    properties = {name for source in sources for name in source.properties}
    if not properties or len(sources) == 1:
        return list(sources)
    return [_without_properties(source, properties) for source in sources]


def _without_properties(source: Source, properties: set[str]) -> Source:
    kept = [s for s in source.statements if s.subject not in properties and s.objects[0] not in properties]
    if not (count := len(source.statements) - len(kept)):
        return source
    skipped = {**source.skipped, "mappings of what another file declares to be a property": count}
    return replace(source, statements=kept, skipped=skipped)


def _is_manifest(path: str) -> bool:
    return os.path.basename(path).lower() == "imsmanifest.xml"


def _is_sssom_metadata(document: Document) -> bool:
    """The table that it describes reads it."""
    marks = (b"curie_map", b"mapping_set_id")
    return document.suffix in (".yml", ".yaml") and any(mark in document.data for mark in marks)


def _is_own_page(path: str) -> bool:
    """A report that was saved beside its sources needs no warning."""
    return path.lower().endswith((".html", ".htm")) and _GENERATOR in open_document(path).data[:500]


def _open_unless_media(path: str) -> Document:
    """A course's videos may be far past the size limit, and must not stop the rest from loading."""
    if _MEDIA.search(path):
        raise UnknownFormatError("it is a media file or a PDF.")
    if _ABOUT_THE_FOLDER.fullmatch(os.path.basename(path)):
        raise UnknownFormatError("it is a note about the folder.")
    return open_document(path)


def _stand_in(path: str, error: UnknownFormatError) -> Source:
    """What stands for a folder's file that no format reads."""
    from skillglue.formats.unknown_files import unread_source

    return (isinstance(error, UnknownTableError) and error.source) or unread_source(path, error.message)


def _files(root: str) -> Iterator[str]:
    """A folder's files in order of name, then those of its subfolders. A package gives only its manifest."""

    def refuse(error: OSError) -> None:
        raise InputError(
            f"cannot list it: {error.strerror}. Check its permissions.", Location(error.filename)
        )

    visited, count = set(), 0
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        manifests = list(filter(_is_manifest, names))
        subfolders[:] = [] if manifests else sorted(filter(_is_visible, subfolders))
        for name in sorted(filter(_is_visible, manifests or names)):
            path = os.path.join(folder, name)
            if os.path.isfile(path) or not os.path.exists(path):  # no pipes; a broken link is reported
                count += 1
                yield path
    if not count:
        raise InputError("the folder holds no files. Check the path.", Location(root))


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _INSTALLED
