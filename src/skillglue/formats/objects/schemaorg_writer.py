"""A learning object as schema.org JSON-LD that fits AMB (Allgemeines Metadatenprofil, 2023-10-19)."""

import json
import re
from collections.abc import Container, Iterable
from itertools import chain
from typing import Any
from urllib.parse import quote

from skillglue.formats.document import Document
from skillglue.formats.durations import iso_duration
from skillglue.formats.fields import COREQUISITES, NAMESPACE, age_text, decode_name, distinct, encode_name
from skillglue.formats.objects import exact_values, schemaorg
from skillglue.formats.objects.schemaorg_nodes import TAG_PROPERTIES
from skillglue.formats.objects.standard_values import language_code, media_type
from skillglue.model import PARTIAL_KINDS, LearningObject, Metadata, TagKind
from skillglue.model.languages import language_key

_CONTEXT = "https://w3id.org/kim/amb/context.jsonld"
_CHARACTER = r"(?:[-\w.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})"
# A subset of RFC 3986, which leaves out what a JSON-LD processor could take for a prefixed name.
_URI = re.compile(
    rf"(?:[a-z][a-z0-9+.-]*://[-\w.]+(?::[0-9]+)?(?=[/?#]|$)|(?:urn|tag|info|doi):(?=\w))"
    rf"{_CHARACTER}*(?:#{_CHARACTER}*)?",
    re.ASCII,
)
_LICENCE = re.compile(
    r"https?://(?:creativecommons\.org/(?:licen[sc]es|publicdomain)/|www\.(?:gnu|apache)\.org/licenses/"
    r"|opensource\.org/licenses/MIT|www\.opensource\.org/licenses/BSD)[-\w./]*",
    re.ASCII,
)
_LANGUAGES = frozenset(  # ISO 639-1, the only codes that AMB allows
    re.findall(
        r"\w+",
        """aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
        dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig
        ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh
        mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru
        rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug
        uk ur uz ve vi vo wa wo xh yi yo za zh zu""",
    )
)
_PROPERTY_OF_ROLE = {"author": "creator", "publisher": "publisher", "editor": "editor"}


def serialise(described: LearningObject) -> bytes:
    return json.dumps(_node(described), ensure_ascii=False, indent=2).encode() + b"\n"


def serialise_all(objects: Iterable[LearningObject], ids: Container[str]) -> bytes:
    """A list with a record on each line. Each has its own context, so it is valid alone too."""
    lines = (json.dumps(_node(described, ids), ensure_ascii=False).encode() for described in objects)
    return b"[\n" + b",\n".join(lines) + b"\n]\n"


def _node(described: LearningObject, ids: Container[str] = ()) -> dict[str, Any]:
    """`ids` are those of the file's objects. A class that has one of them must not become the same node."""
    metadata = described.metadata
    languages = distinct(map(two_letter_code, metadata.languages))
    language = languages[0] if languages else "en"  # AMB demands one for the texts

    schemes = {**described.taxonomies, **described.schemes}
    required = described.requirements

    def choices(some: Iterable[Iterable[str]]) -> list[dict[str, Any]]:
        return [{"skillglue:anyOf": [term(name) for name in choice]} for choice in some]

    def term(name: str) -> dict[str, Any]:
        label, scheme = described.labels.get(name), schemes.get(name)
        stated = {"prefLabel": label and {language: label}, "inDefinedTermSet": scheme}
        return ({"id": encode_name(name)} if name in ids else _reference(name)) | _drop_empty(stated)

    def alignment(kind: TagKind, name: str) -> dict[str, str]:
        reference = _reference(name)
        stated = {
            "targetUrl": reference["id"] if len(reference) == 1 else encode_name(name),
            "targetName": described.labels.get(name),
            "educationalFramework": schemes.get(name),
        }
        return {"type": "AlignmentObject", "alignmentType": kind.value} | _drop_empty(stated)

    needed = [term(name) for name in distinct(chain(*chain(*required.values())))]
    is_grouped = any(choice[1:] for choice in described.requires) or any(map(required.get, COREQUISITES))
    optional = {
        "teaches": [term(name) for name in described.teaches],
        "assesses": [term(name) for name in described.assesses],
        "educationalAlignment": [
            alignment(kind, name) for kind in PARTIAL_KINDS for name in described.tags.get(kind, ())
        ],
        "skillglue:requires": is_grouped and choices(described.requires),
        **{f"skillglue:{name}": choices(required[timing]) for timing, name in COREQUISITES.items()},
        "timeRequired": described.minutes is not None and iso_duration(described.minutes),
        "inLanguage": list(languages),
        **_description(metadata),
    }
    node = {
        "@context": [_CONTEXT, {"@language": language, "skillglue": NAMESPACE}],
        **_reference(described.id),
        "type": ["LearningResource"],
        "name": described.title or described.id,
        **({"competencyRequired": needed} if needed or not described.inferred else {}),
        **_drop_empty(optional),
    }
    # Tags have no exact values, and bear on none unless a class shares its id with the object or a part.
    is_apart = described.id in ids and not metadata.parts
    checked = {key: node[key] for key in node if key not in TAG_PROPERTIES} if is_apart else node
    (stated,) = schemaorg.read_json(Document("", b""), checked).objects
    if exact := exact_values.differences(described, stated):
        node["skillglue:exact"] = {"@type": "@json", "@value": exact}
    return node


def two_letter_code(language: str) -> str:
    """Empty for a language that has none."""
    code = re.split("[-_]", language)[0].lower() if language_code(language) else ""
    return code if code in _LANGUAGES or (code := language_key(language)) in _LANGUAGES else ""


def _drop_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _reference(name: str) -> dict[str, str]:
    """AMB needs a URI. An IRI is percent-encoded, with the original beside it; other text gets a URN."""
    uri = quote(name, safe="%/:?#[]@!$&'()*+,;=")
    if decode_name(name) != name or not _URI.fullmatch(uri):
        return {"id": encode_name(name)}
    return {"id": uri} | ({"skillglue:id": name} if uri != name else {})


def _description(metadata: Metadata) -> dict[str, Any]:
    # `license` holds one licence for the whole, so it would misstate a whole whose parts differ.
    sole = len(metadata.licences) == 1 and _LICENCE.fullmatch(metadata.licences[0])
    fields: dict[str, Any] = {
        "skillglue:minutesIncomplete": metadata.minutes_incomplete,
        "creativeWorkStatus": metadata.status.capitalize(),
        "description": metadata.description,
        "url": metadata.url,
        "keywords": list(metadata.keywords),
        "encodingFormat": list(distinct(map(media_type, metadata.formats))),
        "typicalAgeRange": metadata.ages and age_text(metadata.ages),
        "skillglue:difficulty": metadata.difficulty,
        "skillglue:level": list(metadata.levels),
        "license": sole and {"id": metadata.licences[0]},
        "skillglue:licence": not sole and list(metadata.licences),
        "hasPart": [
            _reference(name)
            | _drop_empty({"name": title, "url": url, "skillglue:inTerm": term, "position": position})
            for position, (name, title, url, term) in enumerate(metadata.parts, 1)
        ],
    }
    for name, role, organisation in metadata.contributors:
        entry = {"type": "Organization" if organisation else "Person", "name": name}
        fields.setdefault(_PROPERTY_OF_ROLE.get(role, "contributor"), []).append(entry)
    return fields
