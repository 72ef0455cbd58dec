"""Finding what a written file lacks by reading it back, so that no writer has to know."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from itertools import chain, filterfalse

from skillglue import formats
from skillglue.catalog.convert.forms import Form, Request
from skillglue.catalog.convert.losses import CODES, loss, stated_in_words
from skillglue.catalog.convert.selection import statements_in_force
from skillglue.formats.document import Document
from skillglue.formats.fields import one_line
from skillglue.formats.provenance import justification_of
from skillglue.index.build import build_index
from skillglue.index.classes import Classes, group_values
from skillglue.index.index import Index
from skillglue.knowledge import covers
from skillglue.knowledge.doubts import claim
from skillglue.knowledge.rules import edges
from skillglue.model import COVERING, InputError, Relation, Source, Statement
from skillglue.model.cancellation import stop_if_cancelled
from skillglue.model.conversions import Loss, OutgoingFramework
from skillglue.model.text import fold

_NAMING = ("lost-labels", "lost-codes", "lost-aliases")


def write_file(framework: OutgoingFramework, form: Form, request: Request) -> bytes:
    data: bytes = import_module(f"skillglue.formats.{form.writer}").write(framework, request.extension)
    stop_if_cancelled()
    return data


class ReadBack:
    """Refuses a file by which more would be covered. `lost` has the statements that do not follow from it."""

    def __init__(
        self,
        index: Index,
        written: OutgoingFramework,
        data: bytes,
        form: Form,
        request: Request,
        beside: Sequence[Source] = (),
    ) -> None:
        self._index, self._written = index, written
        (self._source,) = formats.read(Document(f"the new {form.name} file{request.extension}", data))
        self._back = build_index([*beside, self._source], trust=False, roll_up=(), precedes=False)
        stop_if_cancelled()
        number, aliases = self._back.names.number, self._back.names.classes.aliases
        self._new_ids = {
            name: new
            for name, iri in written.iris.items()
            for new in (iri, aliases.get(iri, iri), aliases.get(name, name), name)  # the last that fits wins
            if new in number
        }
        old_ids = {new: name for name, new in self._new_ids.items() if new != name}
        self._stated = [_with_ids(s, old_ids) for s in statements_in_force(self._back)]
        before, after = (set(map(_key, some)) for some in (statements_in_force(index), self._stated))
        for statement in self._stated:
            if _covers(statement) and _key(statement) not in before and not _follows(statement, index):
                for name in filterfalse(
                    index.names.number.__contains__, (statement.subject, *statement.objects)
                ):
                    message = (
                        f"as {form.name}, an id would change to “{name}”. Rename its class, or write owl."
                    )
                    raise InputError(message)
                raise InputError(
                    f"as {form.name}, more would be covered than is now, since it would hold that "
                    f"{stated_in_words(index, statement)}. Remove that statement, or write owl."
                )
        self.lost = [
            s
            for s in written.statements
            if _key(s) not in after and not (_covers(s) and _follows(_with_ids(s, self._new_ids), self._back))
        ]

    def losses(self) -> Iterator[Loss]:
        items: defaultdict[str, list[str]] = defaultdict(list)
        for statement in self.lost:
            items[_code_of(statement)].append(stated_in_words(self._index, statement))
        items["lost-classes"] = [name for name in self._written.classes if name not in self._new_ids]
        items["new-leaves"] = self._new_leaves()
        items["unread-parts"] = [finding.message for finding, _ in self._back.unread]
        items["lost-provenance"] = self._without_provenance()
        items["lost-prefixes"] = self._lost_prefixes()
        curies = tuple(map(fold, items["lost-prefixes"]))
        in_use = {"lost-prefixes"} if curies and any(tag.startswith(curies) for tag in self._tags) else set()
        for code, name, texts in self._lost_facts():
            items[code].append(name)
            if code in _NAMING and not self._tags.isdisjoint(map(fold, texts)):
                in_use.add(code)
        for code in CODES:
            yield from loss(code, items[code], code in in_use)

    def _lost_prefixes(self) -> list[str]:
        kept = self._back.names.classes.prefixes
        return [
            f"{prefix}:"
            for prefix, namespace in self._written.prefixes.items()
            if prefix and namespace not in kept.get(prefix, ())
            if any(name.startswith(namespace) for name in self._written.classes)
        ]

    def _new_leaves(self) -> list[str]:
        old, new = (
            dict.fromkeys(s.objects[0] for s in some if s.relation is Relation.SUBCLASS and not s.negated)
            for some in (self._written.statements, self._stated)
        )
        return [name for name in old if name not in new and name in self._index.names.classes.home]

    def _without_provenance(self) -> list[str]:
        def details(s: Statement) -> tuple[object, ...]:
            return _key(s), s.confidence, bool(s.author), justification_of(s)[0]

        mappings = [s for s in self._written.statements if s.confidence or s.author or s.justification]
        kept, lost = set(map(details, self._stated if mappings else ())), set(self.lost)
        return [stated_in_words(self._index, s) for s in mappings if details(s) not in kept and s not in lost]

    def _lost_facts(self) -> Iterator[tuple[str, str, set[str]]]:
        """Each code, with a class and the texts that it has lost."""
        if not self._written.classes:
            return
        before, after = _facts(self._index.names.classes), _facts(self._back.names.classes)
        for code, old in before.items():
            for name in self._written.classes if old else ():
                if name in old and (new := self._new_ids.get(name)):
                    kept = after[code].get(new, ())
                    if kept != old[name]:
                        kept = (*kept, new) if code in _NAMING else kept
                        if gone := set(map(one_line, old[name])).difference(map(one_line, kept)):
                            yield code, name, gone

    @cached_property
    def _tags(self) -> set[str]:
        """The names by which the loaded objects are tagged, folded."""
        index = self._index
        records = map(index.objects.records.__getitem__, index.objects.position.values())
        stated = {tags for r in records for tags in (r.requires, r.teaches, *dict(r.contributions).values())}
        names: set[str] = set()
        for tags in filter(None, stated):
            if isinstance(tags, str):
                names.update(*index.names.split(tags))
            else:
                names.update(tag.name for tag in chain(*tags))
        return set(map(fold, names))


def _facts(classes: Classes) -> dict[str, Mapping[str, Sequence[str]]]:
    def texts(kind: str) -> Mapping[str, Sequence[str]]:
        return group_values(
            (fact[0], fact[1]) for source in classes.sources for fact in getattr(source, kind)
        )

    def single(values: Iterable[tuple[str, object]]) -> Mapping[str, Sequence[str]]:
        return {name: (str(value).lower(),) for name, value in values}

    return {
        **{f"lost-{kind}": texts(kind) for kind in ("labels", "codes", "synonyms", "descriptions", "levels")},
        "lost-aliases": group_values((name, alias) for alias, name in classes.aliases.items()),
        "lost-types": single(classes.types.items()),
        "lost-order": single(classes.orders.items()),
        "lost-deprecation": single((name, True) for name in classes.deprecated),
    }


def _key(statement: Statement) -> Hashable:
    return claim(statement), statement.negated


def _covers(statement: Statement) -> bool:
    return statement.relation in COVERING and not statement.negated


def _with_ids(statement: Statement, ids: Mapping[str, str]) -> Statement:
    if not ids:
        return statement
    subject, *objects = (ids.get(name, name) for name in (statement.subject, *statement.objects))
    return statement._replace(subject=subject, objects=tuple(objects))


def _follows(statement: Statement, index: Index) -> bool:
    """Whether the closure has all that a covering statement says."""
    number = index.names.number
    if not all(name in number for name in (statement.subject, *statement.objects)):
        return False
    questions = [(statement.objects, statement.subject), *(((high,), low) for high, low in edges(statement))]
    return all(covers(index.rules, {number[n] for n in known}, number[goal]) for known, goal in questions)


def _code_of(statement: Statement) -> str:
    if statement.negated:
        return "lost-denials"
    if statement.relation is Relation.SUBCLASS:
        return "lost-parents"
    if statement.relation in COVERING:
        return "lost-splits" if len(statement.objects) > 1 else "lost-mappings"
    return "lost-prerequisites" if statement.relation is Relation.BEFORE else "lost-links"
