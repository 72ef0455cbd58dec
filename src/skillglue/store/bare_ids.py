"""What a file's tag means by an id, such as "1", that several of a store's tables have had.

It goes on meaning the class that it first meant. In a file that arrives while several of those tables are
loaded, it is ambiguous, as it would be without a store.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from skillglue.catalog import revising
from skillglue.model import Aspect, Finding, Severity, Source, Tags
from skillglue.model.object_fields import map_tags
from skillglue.model.text import fold, quoted


class BareIds:
    def __init__(
        self,
        sources: Mapping[str, Source],
        ids: Mapping[str, Mapping[str, str]],
        prefixes: Mapping[str, str],
        contested: Mapping[str, int],
    ) -> None:
        """`ids` has each source's ids by local id, and `contested` the turn at which each became shared."""
        self._sources, self._ids, self._prefixes, self._contested = sources, ids, prefixes, contested
        self._meanings = {
            local: list(dict.fromkeys(some[local] for some in ids.values() if local in some))
            for local in contested
        }

    def settle(
        self, label: str, source: Source, since: int, bindings: Mapping[str, str], is_changed: bool
    ) -> tuple[Source, Mapping[str, str]]:
        """The source with its classes and tags under their ids in the catalog, and its new bindings."""
        # These ids are settled, so the index must not look for clashes among them again.
        source = replace(source, taxonomies=[replace(t, local_ids=False) for t in source.taxonomies])
        if not self._contested:
            return source, bindings
        bound, own = dict(bindings), self._ids.get(label, {})
        ambiguous: dict[str, None] = {}

        def spell(name: str) -> str:
            if name not in self._contested or name in own:
                return own.get(name, name)
            meanings = self._meanings[name]
            if name not in bound and since < self._contested[name]:
                bound[name] = name
            if len(meanings) == 1 and (name not in bound or (is_changed and bound[name] not in meanings)):
                bound[name] = meanings[0]
            if name not in bound and name in meanings:
                ambiguous[name] = None
            return bound.get(name, name)

        def respell(tags: Tags) -> Tags:
            if not isinstance(tags, str):
                return tuple(
                    tuple(t if t.label or t.scheme else t._replace(name=spell(t.name)) for t in c)
                    for c in tags
                )
            if self._contested.keys().isdisjoint(map(str.strip, revising.SEPARATOR.split(tags))):
                return tags
            entries = self._split(tags)
            spelt = [tuple(map(spell, entry)) for entry in entries]
            return tags if spelt == entries else "; ".join(map(" or ".join, spelt))

        objects = [map_tags(record, respell) for record in source.objects]
        typed = [
            s._replace(subject=str(respell(s.subject)), objects=tuple(map(str, map(respell, s.objects))))
            for s in source.typed_statements
        ]
        findings = [*source.findings, *([self._ambiguity(source, list(ambiguous))] if ambiguous else [])]
        source = replace(source, objects=objects, typed_statements=typed, findings=findings)
        return self._with_class_ids(label, source), bound

    def _with_class_ids(self, label: str, source: Source) -> Source:
        own = self._ids.get(label, {})
        source = revising.with_class_ids(
            source, {local: name for local, name in own.items() if local != name}
        )
        # As a code, a bare id would come to mean this class once the table that had it first has gone.
        codes = [
            (name, code)
            for name, code in source.codes
            if own.get(code) != name or name == code or len(self._meanings[code]) > 1
        ]
        kept = (local for local, name in own.items() if local == name and local in self._contested)
        aliases = {f"{self._prefixes[label]}:{local}": local for local in kept}
        taken = {name for meanings in self._meanings.values() for name in meanings} if aliases else ()
        aliases = {alias: name for alias, name in aliases.items() if alias not in taken}
        return replace(source, codes=codes, aliases={**aliases, **source.aliases})

    def _split(self, cell: str) -> list[tuple[str, ...]]:
        """A label such as "Count 1, 2, 3" stays whole."""
        labels, openings = self._long_labels
        return revising.split_cell(
            cell, lambda piece: openings.get(fold(piece), 1), lambda text: fold(text) in labels, None
        )

    @cached_property
    def _long_labels(self) -> tuple[set[str], dict[str, int]]:
        texts = (text for source in self._sources.values() for _, text, _ in source.labels)
        labels = list(filter(revising.SEPARATOR.search, texts))
        openings: dict[str, int] = {}
        revising.note_openings(labels, openings)
        return set(map(fold, labels)), openings

    def _ambiguity(self, source: Source, names: list[str]) -> Finding:
        spellings = [f"{self._prefixes[n]}:{names[0]}" for n, some in self._ids.items() if names[0] in some]
        message = (
            f"several tables have a class with the id {quoted(names)}. "
            f"Write the table's name in front, as in {quoted(spellings, 'or')}."
        )
        aspects = (Aspect.REQUIREMENTS, Aspect.TEACHING) if source.objects else (Aspect.MAPPINGS,)
        return Finding("ambiguous-tag", Severity.ERROR, message, source.location, aspects)
