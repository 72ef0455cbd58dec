"""The labelled sets for suggestions, each split by a fixed seed into a tuning part and a report part."""

import csv
import gzip
import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import skillglue
from skillglue.model import LearningObject, Metadata, Relation, Source, Taxonomy
from skillglue.model.source import CLASS_FACTS
from skillglue.suggest import MappingDecision
from skillglue.suggest.consistency import as_statements

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SUGGEST = DATA / "suggest"
COMMON_CORE = ("common-core.csv", "common-core-order.csv")


def read_rows(name):
    with (gzip.open if name.endswith(".gz") else open)(SUGGEST / name, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tuning_part(ids):
    order = np.random.default_rng(0).permutation(len(ids))
    return {name for name, turn in zip(ids, order, strict=True) if turn < len(ids) // 2}


class TagSet(NamedTuple):
    name: str
    kind: str
    files: tuple[str, ...]  # the framework's
    objects: list[LearningObject]  # with no tags
    answers: dict[str, set[str]]
    tuning: set[str]

    def catalog(self, tagged=()):
        """With the answers of these objects given as their tags."""

        def with_tags(item):
            tags = tuple(sorted(self.answers[item.id]))
            return replace(item, **{self.kind: tuple(zip(tags)) if self.kind == "requires" else tags})

        objects = [with_tags(item) if item.id in tagged else item for item in self.objects]
        return load_framework(self.files).with_objects(objects)


@cache
def load_framework(files):
    return skillglue.load(*(SUGGEST / name for name in files))


def cut_source(file, keep):
    links = [
        s for s in file.statements if s.relation is Relation.SUBCLASS and {s.subject, *s.objects} <= keep
    ]
    taxonomies = [replace(t, classes=[c for c in t.classes if c in keep]) for t in file.taxonomies]
    facts = {name: [fact for fact in getattr(file, name) if fact[0] in keep] for name in CLASS_FACTS}
    return replace(file, taxonomies=taxonomies, statements=links, **facts)


def _tag_set(name, items, files, kind="addresses", answers=None):
    rows = read_rows(items)
    objects = [
        LearningObject(
            row["id"],
            row.get("title") or row.get("label", ""),
            metadata=Metadata(row.get("description", ""), levels=(row["level"],) if "level" in row else ()),
        )
        for row in rows
    ]
    right = {row["id"]: set(row["answer"].split("; ")) for row in (read_rows(answers) if answers else rows)}
    return TagSet(name, kind, files, objects, right, tuning_part([item.id for item in objects]))


@cache
def tag_sets():
    return [
        _tag_set("lessons", "lessons.csv.gz", COMMON_CORE),
        _tag_set("exercises", "exercises.csv", COMMON_CORE),
        _tag_set("sentences to ESCO", "sentences.csv.gz", ("esco-skills.csv.gz",)),
        _tag_set("what lessons require", "lessons-requires.csv.gz", COMMON_CORE, "requires"),
    ]


def english_as_objects():
    """The one set whose items state their levels."""
    return _tag_set(
        "English", "english-common-core.csv", ("english-texas.csv",), answers="english-answers.csv"
    )


class MappingSet(NamedTuple):
    name: str
    catalog: skillglue.Catalog  # with no mappings
    source: str
    target: str
    answers: dict[tuple[str, str], str]  # the relation of each pair that people mapped
    tuning: set[str]

    def relations(self):
        """A function that gives a pair's relation, as stated or as the stated ones imply, or else ""."""
        rows = [MappingDecision(one, word, (other,), True) for (one, other), word in self.answers.items()]
        stated = Source("answers", "", statements=[s for row in rows for s in as_statements(row)])
        catalog = skillglue.load(*self.catalog.sources, stated, trust=True)

        def relation(one, other):
            implied = "part of" if catalog.covers([other], one) else "includes" * catalog.covers([one], other)
            return self.answers.get((one, other), implied)

        return relation


def _mapping_set(name, source, target, *references):
    """The mappings in any of the files are the answers, and are taken out."""
    stated = skillglue.load(source, target, *references).sources
    bare = [
        replace(file, statements=[s for s in file.statements if s.relation is Relation.SUBCLASS])
        for file in stated[:2]
    ]
    ours, theirs = (dict.fromkeys(c for t in file.taxonomies for c in t.classes) for file in bare)
    words = {Relation.SAME: ("same", "same"), Relation.BROAD: ("part of", "includes")}
    answers = {}
    for statement in (s for file in stated for s in file.statements):
        ends = statement.subject, statement.objects[0]
        for (one, other), word in zip(
            (ends, ends[::-1]), words.get(statement.relation, ["close"] * 2), strict=True
        ):
            if one in ours and other in theirs and answers.get((one, other)) != "same":
                answers[one, other] = word
    return MappingSet(name, skillglue.load(*bare), str(source), str(target), answers, tuning_part(list(ours)))


@cache
def mapping_sets():
    english, anatomy, skos = english_as_objects(), DATA / "alignment/anatomy", DATA / "skos"
    files = str(SUGGEST / "english-common-core.csv"), str(SUGGEST / "english-texas.csv")
    pairs = {(one, other): "close" for one, others in english.answers.items() for other in others}
    return [
        MappingSet("English standards to Texas", skillglue.load(*files), *files, pairs, english.tuning),
        _mapping_set(
            "anatomy", anatomy / "mouse.owl.gz", anatomy / "human.owl.gz", anatomy / "reference.rdf"
        ),
        _mapping_set("resource types", skos / "oeh-new_lrt.ttl", skos / "oeh-learningResourceType.ttl"),
        _mapping_set("school levels", skos / "kim-educationalLevel.ttl", skos / "oeh-educationalContext.ttl"),
        _mapping_set("unrelated thesauri", skos / "oeh-digitalCompetencies.ttl", skos / "oeh-new_lrt.ttl"),
    ]


def distinct_sets(part, count):
    """Pairs of tiny taxonomies with no class the same, cut from one half (`part` 0 or 1) of ESCO's skills.

    Some of the skills share a word, as those of two taxonomies of one subject do.
    """
    labels = [row["label"] for row in read_rows("esco-skills.csv.gz")][part::2]
    draw = random.Random(part)
    for turn in range(count):
        size, word = (2, 3, 5, 10)[turn % 4], max(draw.choice(labels).split(), key=len)
        alike = [label for label in labels if word in label][: size * (turn % 3)]
        chosen = list(dict.fromkeys([*alike, *draw.sample(labels, 2 * size)]))[: 2 * size]
        files = [
            Source(title, "", [Taxonomy(title, title, some)], [(label, label, "") for label in some])
            for title, some in (("a", chosen[::2]), ("b", chosen[1::2]))
        ]
        yield MappingSet("distinct: small", skillglue.load(*files), "a", "b", {}, set(() if part else chosen))
