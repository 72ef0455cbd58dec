"""What a LOM record requires and teaches, from its classifications and relations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from skillglue.formats.fields import COREQUISITES, NAMESPACE, decode_name, distinct, says_none
from skillglue.formats.markup import Element, children, folded_name
from skillglue.formats.objects.lom_values import first_text, identifier, raw_text, terms, texts
from skillglue.formats.objects.notes import COMPETENCIES, Notes
from skillglue.model import COMPLETED, CONTRIBUTIONS, HARMLESS, Location, Part, Tag, TagKind

ANY_OF = NAMESPACE + "anyOf"  # as a classification's keyword, makes its taxon paths a choice
TERM_LANGUAGE = "x-sg-term"  # marks the description of a part that names its term
# LOM has no purpose for these kinds, so a keyword marks them.
_KIND_OF_KEYWORD = {NAMESPACE + kind: kind for kind in CONTRIBUTIONS}
# By its stem, since a purpose that is passed over for its spelling would hide a gap.
_REQUIRES = re.compile("pr[eé] ?r?r[eé]qu|voraussetz|vorkenn|voorkennis|prior knowledge")
_TEACHES = (
    *("educational objective", "educational objectives", "learning objective", "learning outcome"),
    *("competency", "competencies", "competence", "compétence", "objectif pédagogique", "lernziel"),
)
_DESCRIPTIVE = (
    *("discipline", "idea", "accessibility restrictions", "skill level", "security level", "subject"),
    *("topic", "domaine d enseignement", "enseignement"),
)
_ROLE_OF_PURPOSE: dict[str, str] = {
    **dict.fromkeys(_TEACHES, TagKind.TEACHES),
    **dict.fromkeys(_DESCRIPTIVE, HARMLESS),
    **{kind: kind for kind in TagKind},
    "educational level": "level",
}
_CLASSIFICATION_PARTS = ("purpose", "taxonpath", "description", "keyword")
_DESCRIPTIVE_RELATIONS = {
    *("ispartof", "isversionof", "hasversion", "isformatof", "hasformat", "references", "isreferencedby"),
    *("isbasedon", "isbasisfor"),
}
_Path = list[Tag | None]  # from its root down; None stands for an empty taxon


class RecordTags:
    """Gathers the tags of one record."""

    def __init__(self, file: Location, notes: Notes) -> None:
        self._file, self._notes = file, notes
        self.requires: list[tuple[Tag, ...]] | None = None
        self.corequisites: dict[str, list[tuple[Tag, ...]]] = {
            NAMESPACE + k: [] for k in COREQUISITES.values()
        }
        self.by_kind: defaultdict[str, list[Tag | None]] = defaultdict(list)
        self.levels: list[str] = []
        self.parts: list[Part] = []

    def add_classification(self, element: Element) -> None:
        notes, location = self._notes, self._file._replace(line=element.sourceline)
        parts = children(element)
        purposes = terms(parts["purpose"])
        paths = [taxa for path in parts["taxonpath"] if any(taxa := _taxa(path))]
        meant = [tag for path in paths if (tag := path[-1])]
        keywords = texts(parts["keyword"])
        role = self._role(purposes, keywords)
        if role == "requires" and paths and (kinds := [k for k in keywords if k in self.corequisites]):
            self.corequisites[kinds[0]] += self._prerequisites(parts, paths, location)
        elif role == "requires":
            self.requires = [*(self.requires or ()), *self._prerequisites(parts, paths, location)]
        elif role in tuple(TagKind):
            self.by_kind[role] += meant
            notes.skipped["objectives that name no taxon"] += len(paths) - len(meant) if paths else 1
        elif role == "level":
            self.levels += [tag.label or tag.name for tag in meant] or texts(parts["description"])
        elif role:
            notes.skipped[f"classifications by {purposes[-1]!r}, which neither teach nor require"] += 1
        elif purposes:
            names = [text for tag in meant for text in tag[:2]] or texts(
                parts["keyword"] + parts["description"]
            )
            notes.unknown("purpose", purposes[-1], names, location)
        elif paths:
            message = "this classification has no purpose, so it may teach or require. Give it one."
            notes.unread("no-purpose", message, location, *COMPETENCIES)
            notes.skipped["classifications with no purpose"] += 1
        if role in ("requires", TagKind.TEACHES):
            for name in _misspelt_parts(parts):
                notes.unknown("element", name, [name], location, role)

    def _role(self, purposes: list[str], keywords: Iterable[str]) -> str:
        roles = [
            *map(self._notes.role, purposes),
            *map(_KIND_OF_KEYWORD.get, keywords if purposes else ()),
            *("requires" for purpose in purposes if _REQUIRES.search(purpose)),
            *map(_ROLE_OF_PURPOSE.get, purposes),
        ]
        return next(filter(None, roles), "")

    def _prerequisites(
        self, parts: Mapping[str, list[Element]], paths: list[_Path], location: Location
    ) -> list[tuple[Tag, ...]]:
        keywords = texts(parts["keyword"])
        if not paths:  # stated in words alone, which still must not pass unnoticed
            words = keywords or texts(parts["description"])
            return [(Tag(text),) for text in words if not says_none(text)]
        tags = [
            path[-1]
            or self._notes.unchecked(
                distinct(filter(None, path))[-1].name, "ends in an empty taxon", location
            )
            for path in paths
        ]
        return [tuple(tags)] if ANY_OF in keywords else [(tag,) for tag in tags]

    def add_relation(self, element: Element) -> None:
        notes, location = self._notes, self._file._replace(line=element.sourceline)
        parts = children(element)
        kinds = [term.replace(" ", "") for term in terms(parts["kind"])] or ["no kind"]
        kind = next(filter(None, map(notes.role, kinds)), kinds[0])
        resource = children(*parts["resource"])
        placing = [text for text in resource["description"] if _names_term(text)]
        title = first_text(text for text in resource["description"] if text not in placing)
        name = identifier(resource["identifier"] + resource["catalogentry"])
        if kind == "haspart" and (name or title):
            self.parts.append(
                Part(name or title, title, _address(resource["identifier"]), first_text(placing))
            )
        elif kind == "requires":
            tag = Tag(COMPLETED + name, title) if name else Tag(title)
            known = tag if tag.name else notes.unchecked("a relation", "names no resource", location)
            self.requires = [*(self.requires or ()), (known,)]
        elif kind == "isrequiredby":
            notes.required_by(name or title, location)
        elif kind in (*_DESCRIPTIVE_RELATIONS, "haspart", HARMLESS):
            notes.skipped[
                f"relations of kind {kinds[0]!r}, which name neither a part nor a prerequisite"
            ] += 1
        else:
            notes.unknown("kind of relation", kinds[-1], [name or title], location)


def _names_term(description: Element) -> bool:
    return any(string.get("language") == TERM_LANGUAGE for string in description)


def _address(identifiers: Iterable[Element]) -> str:
    return identifier(each for each in identifiers if first_text(children(each)["catalog"]).upper() == "URL")


def _misspelt_parts(parts: Mapping[str, list[Element]]) -> list[str]:
    """The names of the elements that stand where a taxon path or a taxon should, and hold an id or entry."""
    misplaced = [part for name, some in parts.items() if name not in _CLASSIFICATION_PARTS for part in some]
    misplaced += [part for path in parts["taxonpath"] for part in path if folded_name(part.tag) != "taxon"]
    return [
        folded_name(part.tag)
        for part in misplaced
        if any(folded_name(inner.tag) in ("id", "entry") for inner in part.iter())
    ]


def _taxa(path: Element) -> _Path:
    """A path's taxa, whether they are listed or nested."""
    source = first_text(children(path)["source"])
    taxa: _Path = []
    for taxon in path.iter():
        if folded_name(taxon.tag) == "taxon":
            parts = children(taxon)
            name = decode_name(raw_text(parts["id"][0])) if parts["id"] else ""
            label = first_text(parts["entry"])
            if name:
                taxa.append(Tag(name, label, source))
            else:  # an entry is a name in words, unless it has the look of a code
                is_code = " " not in label and any(map(str.isdigit, label))
                taxa.append(Tag(label, "", source if is_code else "") if label else None)
    return taxa
