"""The change log in words, for the API and the pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from skillglue.model import HARMLESS
from skillglue.model.changes import ChangeKind, DecideMapping, DecideTag, StateMapping
from skillglue.model.object_fields import tag_fields
from skillglue.model.text import counted, listing
from skillglue.render.phrases import Phrases
from skillglue.store import Revision, Snapshot, Store, log
from skillglue.store.contents import ClassEdit, Entry, ObjectEdit, SourceVersion
from skillglue.store.credentials import describe_author
from skillglue.store.sources import FROM_DEMO

_MOST_TOLD = 20  # of one revision's changes
_RELATIONS = {
    "same": "is the same as",
    "part of": "is part of",
    "broad": "is narrower than",
    "subclass": "is part of",
    "narrow": "is broader than",
    "close": "is close to",
    "related": "is related to",
    "before": "is a prerequisite of",
    "precedes": "comes before",
    "replaced_by": "is replaced by",
}


@dataclass(frozen=True, slots=True)
class ChangeSummary:
    kind: ChangeKind
    key: str
    text: str


@dataclass(frozen=True, slots=True)
class RevisionSummary:
    revision: int
    author: str  # the name of a token or session, by which it can be revoked
    at: str  # ISO 8601, in UTC
    changes: tuple[ChangeSummary, ...]  # the first 20
    count: int
    undoes: int | None
    undone_by: int | None

    @property
    def by(self) -> str:
        return describe_author(self.author)


def summarise(store: Store, snapshot: Snapshot, revision: Revision) -> RevisionSummary:
    """Classes and objects go by the names that they have in the snapshot."""
    words, earlier = _Words(snapshot), log.read_earlier_states(store, revision, _MOST_TOLD)
    changes = tuple(
        ChangeSummary(entry.kind, entry.key, words.describe(entry, before))
        for entry, before in zip(revision.entries, earlier, strict=False)
    )
    return RevisionSummary(
        revision.number,
        revision.author,
        datetime.fromtimestamp(revision.seconds, UTC).isoformat(timespec="seconds"),
        changes,
        log.count_entries(store, revision.number),
        revision.undoes,
        log.find_undoing(store, revision.number),
    )


def summarise_revision(store: Store, snapshot: Snapshot, number: int) -> RevisionSummary | None:
    revision = log.read_revision(store, number, _MOST_TOLD)
    return summarise(store, snapshot, revision) if revision else None


def summarise_history(
    store: Store,
    snapshot: Snapshot,
    about: tuple[ChangeKind, str] | None = None,
    before: int | None = None,
    limit: int = 50,
) -> list[RevisionSummary]:
    return [
        summarise(store, snapshot, each) for each in log.read_history(store, about, before, limit, _MOST_TOLD)
    ]


def summarise_edits(snapshot: Snapshot) -> list[ChangeSummary]:
    """What is in force, of the changes to objects and classes."""
    words, kinds = _Words(snapshot), (ChangeKind.OBJECT, ChangeKind.CLASS)
    entries = (Entry(kind, *pair) for kind in kinds for pair in sorted(snapshot.contents[kind].items()))
    return [ChangeSummary(entry.kind, entry.key, words.describe(entry, None)) for entry in entries]


class _Words:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._say = snapshot, Phrases(snapshot.catalog)

    def describe(self, entry: Entry, old: Any) -> str:
        kind, key, new = entry
        match kind:
            case ChangeKind.SOURCE:
                return _describe_source(key, old, new)
            case ChangeKind.OBJECT:
                return self._describe_edit(key, old, new)
            case ChangeKind.CLASS:
                return self._describe_class(key, old, new)
            case ChangeKind.COURSE if new:
                return f"Saved the course “{key}”, with {counted(len(new.course.order), 'object')}."
            case ChangeKind.COURSE:
                return f"Deleted the course “{key}”."
            case ChangeKind.MAPPING:
                verb = "Withdrew the mapping" if not new else "Denied" if new.negated else "Stated"
            case ChangeKind.DECISION:
                verb = "Withdrew the decision" if not new else "Accepted" if new.accepted else "Rejected"
        return f"{verb} that {self._claim(new or old)}."

    def _claim(self, change: StateMapping | DecideTag | DecideMapping) -> str:
        if isinstance(change, DecideTag):
            return f"{self._object(change.object)} {change.kind} {self._class(change.class_id)}"
        subject, objects = (
            (change.subject, change.objects)
            if isinstance(change, StateMapping)
            else (change.source, change.targets)
        )
        relation = _RELATIONS.get(change.relation, change.relation)
        return f"{self._class(subject)} {relation} {listing(list(map(self._class, objects)))}"

    def _describe_class(self, key: str, old: ClassEdit | None, new: ClassEdit | None) -> str:
        if new is None:
            assert old
            return f"Removed the class “{old.label}”." if old.is_new else f"Took back the name “{old.label}”."
        if new.is_new and not old:
            return (
                f"Added the class “{new.label}”{f' under {self._class(new.parent)}' if new.parent else ''}."
            )
        return f"Renamed {f'“{old.label}”' if old else 'a class'} to “{new.label}”."

    def _describe_edit(self, key: str, old: ObjectEdit | None, new: ObjectEdit | None) -> str:
        last = new or old
        assert last
        name = self._object(key, last.id)
        if last.is_removed if new else last.is_new:
            return f"Removed the object {name}."
        if new is None:
            return f"Put {name} back as its source has it."
        if new.is_new and not old:
            return f"Added the object {name}."
        was = new.before | (old.values if old else {})
        now = (old.before if old else {}) | new.values
        fields = [text for path in now for text in self._describe_field(path, was.get(path), now[path])]
        return f"Edited {name}: {'; '.join(fields)}." if fields else f"Edited {name}."

    def _describe_field(self, path: str, was: Any, now: Any) -> Iterator[str]:
        field = path.rpartition(".")[2].replace("_", " ")
        if was == now:
            return
        if path not in tag_fields():
            yield f"{field} from {_value(was)} to {_value(now)}"
        elif now is None:
            yield "its requirements are inferred"
        else:
            old, new = ([self._choice(choice) for choice in tags or ()] for tags in (was, now))
            if added := [each for each in new if each not in old]:
                yield f"now {field} {listing(added)}"
            if dropped := [each for each in old if each not in new]:
                yield f"no longer {field} {listing(dropped)}"
            if not (old or new):
                yield f"{field} nothing"

    def _choice(self, tags: list[list[str]]) -> str:
        return " or ".join(self._class(tag[0]) for tag in tags)

    def _class(self, key: str) -> str:
        id = self._snapshot.loaded.id_of_tag(key)
        return self._say.show(id) if id in self._snapshot.catalog.classes else id

    def _object(self, key: str, former_id: str = "") -> str:
        id, objects = self._snapshot.id_of_object(key), self._snapshot.catalog.objects
        return f"“{objects[id].title or id}”" if id in objects else f"“{former_id or id}”"


def _value(value: object) -> str:
    if value in (None, "", []):
        return "none"
    if isinstance(value, int | float):
        return f"{value:g}"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"“{text[:80]}{'…' * (len(text) > 80)}”"


def _describe_source(name: str, old: SourceVersion | None, new: SourceVersion | None) -> str:
    old, new = (version or SourceVersion(None, 0) for version in (old, new))
    if old.digest and not new.digest:
        return f"Removed {'the corrected copy of ' if old.corrects else ''}{name}."
    if new.digest and not old.digest:
        if new.origin.startswith(FROM_DEMO):
            return f"Kept the demo’s {name}."
        return f"Stored a corrected copy of {name}." if new.corrects else f"Added {name}."
    if old.digests != new.digests:
        return f"Replaced {name}."
    if old.options != new.options:
        said = [
            f"“{heading}” as {'harmless' if role == HARMLESS else role}"
            for heading, role in new.options.columns.items()
        ]
        said += [f"{code} ignored" for code in new.options.ignore]
        return f"Read {name} with {listing(said) if said else 'no answers about its columns'}."
    if old.position != new.position:
        return f"Moved {name} {'up' if new.position < old.position else 'down'}."
    return f"Stored {name} again."
