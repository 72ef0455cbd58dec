"""The labelled sets for suggestions, each split by a fixed seed into a tuning part and a report part."""

import csv
import gzip
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import skillglue
from skillglue.model import LearningObject, Metadata, Relation
from skillglue.model.source import CLASS_FACTS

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
