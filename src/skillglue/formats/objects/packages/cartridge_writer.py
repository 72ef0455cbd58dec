"""An assembly as an IMS Common Cartridge: a web link for each part, in a module for each term."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lxml import etree
from lxml.builder import ElementMaker

from skillglue.formats.archive import pack
from skillglue.formats.fields import distinct, one_line, printable
from skillglue.formats.markup import Element
from skillglue.formats.objects import lom_writer
from skillglue.formats.objects.packages.item_ids import OWN, decode_item_id, encode_item_id
from skillglue.formats.objects.packages.package_files import MANIFEST
from skillglue.model import COMPLETED, InputError, LearningObject, Part
from skillglue.model.addresses import web_address
from skillglue.model.messages import argument
from skillglue.model.text import quoted, shorten

_MAX_TITLE = 255  # the width of Moodle's and Canvas's columns for names


def serialise(whole: LearningObject, version: str) -> bytes:
    """`version` is "1.1", which Moodle and Canvas both import, or "1.3", which also describes each part."""
    parts, cartridge = _parts(whole), _Cartridge(version)
    files = {MANIFEST: cartridge.manifest(whole, parts)}
    files |= {_link_file(number): cartridge.link(part) for number, part in enumerate(parts, 1)}
    return pack(
        (name, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
        for name, root in files.items()
    )


def cautions(whole: LearningObject) -> Iterator[str]:
    """Where the cartridge differs from the assembly, or may surprise whoever imports it."""
    parts = _parts(whole)
    if hidden := [p.id for p in parts if p.id in whole.members and whole.members[p.id].metadata.status]:
        yield f"Learners will get links to objects that are not in use: {quoted(hidden)}."
    if long := [part.id for part in parts if len(one_line(part.title or part.id)) > _MAX_TITLE]:
        yield f"Titles are cut at {_MAX_TITLE} characters: those of {quoted(long)}."
    if digested := [part.id for part in parts if decode_item_id(encode_item_id(part.id)) != part.id]:
        yield f"Too long for a cartridge, and replaced by a digest: the ids {quoted(digested)}."


def _parts(whole: LearningObject) -> list[Part]:
    """An object with no parts is a cartridge of one link."""
    parts = whole.metadata.parts or (Part(whole.id, whole.title, whole.metadata.url),)
    first: dict[str, Part] = {}
    for part in parts:
        first.setdefault(part.id, part)
    if unlinked := [part.id for part in first.values() if not web_address(part.url)]:
        raise InputError(
            f"a cartridge links to each part, and there is no http(s) address for {quoted(unlinked)}. "
            "Give each a url that begins with http:// or https://, or leave them out by assembling with "
            + argument("skip_unlinked", True)
            + "."
        )
    return list(first.values())


def _link_file(number: int) -> str:
    return f"links/{number}.xml"


def _shorten(title: str) -> str:
    return shorten(printable(title), _MAX_TITLE) or "Untitled"


def _maker(namespace: str) -> ElementMaker:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


class _Cartridge:
    """The elements of one version."""

    def __init__(self, version: str) -> None:
        self._version = version
        self._key = key = "v" + version.replace(".", "p")
        self._lom = f"http://ltsc.ieee.org/xsd/imscc{key}/LOM/"
        self._package, self._link, self._standards = (
            _maker(f"http://www.imsglobal.org/xsd/imscc{key}/{schema}")
            for schema in ("imscp_v1p1", f"imswl_{key}", "imscsmd_v1p0")
        )

    def link(self, part: Part) -> Element:
        make = self._link
        return make.webLink(make.title(_shorten(part.title or part.id)), make.url(href=web_address(part.url)))

    def manifest(self, whole: LearningObject, parts: Sequence[Part]) -> Element:
        make, lom, title = self._package, _maker(self._lom + "manifest"), _shorten(whole.title or whole.id)
        # A reader applies what else is said here to every part, of which it may not be true.
        description = lom.lom(lom.general(lom.title(lom.string(title))))
        root = make.item(*self._modules(parts, title), identifier=OWN + "root")
        return make.manifest(
            make.metadata(
                make.schema("IMS Common Cartridge"), make.schemaversion(f"{self._version}.0"), description
            ),
            make.organizations(
                make.organization(root, identifier=OWN + "organization", structure="rooted-hierarchy")
            ),
            make.resources(*(self._resource(whole, part, number) for number, part in enumerate(parts, 1))),
            identifier=encode_item_id(f"{OWN}{whole.id}").replace(OWN, OWN + "manifest.", 1),
        )

    def _modules(self, parts: Sequence[Part], title: str) -> Iterator[Element]:
        make = self._package
        for module, (term, numbered) in enumerate(groupby(enumerate(parts, 1), lambda pair: pair[1].term), 1):
            links = (
                make.item(
                    make.title(_shorten(part.title or part.id)),
                    identifier=encode_item_id(part.id),
                    identifierref=f"{OWN}link.{number}",
                )
                for number, part in numbered
            )
            heading = f"Term {term}" if term.isdecimal() else term or title
            yield make.item(make.title(_shorten(heading)), *links, identifier=f"{OWN}module.{module}")

    def _resource(self, whole: LearningObject, part: Part, number: int) -> Element:
        make, member = self._package, whole.members.get(part.id) if whole.metadata.parts else whole
        described = []
        if self._version != "1.1" and member:
            member = replace(member, term=part.term, inferred=False)
            record = lom_writer.record(member, self._lom + "resource")
            described = [make.metadata(record, *self._competencies(member))]
        return make.resource(
            *described,
            make.file(href=_link_file(number)),
            identifier=f"{OWN}link.{number}",
            type=f"imswl_xml{self._key}",
        )

    def _competencies(self, member: LearningObject) -> Iterator[Element]:
        """An alignment reads as `addresses`, so what a part only introduces or practises is not one."""
        make = self._standards
        names = [n for n in distinct((*member.teaches, *member.addresses)) if not n.startswith(COMPLETED)]
        aligned = [
            make.labelledGUID(
                *([make.label(one_line(member.labels[name]))] if name in member.labels else []),
                make.GUID(lom_writer.exact_name(name)),
            )
            for name in names
        ]
        if aligned and not member.metadata.status:
            yield make.curriculumStandardsMetadataSet(
                make.curriculumStandardsMetadata(make.setOfGUIDs(*aligned))
            )
