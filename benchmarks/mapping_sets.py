"""The labelled sets for suggested mappings, each split as those for tags are."""

import csv
import random
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import skillglue
from benchmarks.suggestion_sets import DATA, SUGGEST, english_as_objects, read_rows, tuning_part
from skillglue.model import Relation, Source, Taxonomy
from skillglue.suggest import MappingDecision
from skillglue.suggest.consistency import as_statements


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


def _phenotypes():
    """The mapped classes of a mouse and a human ontology, of which the file has only the labels."""
    lines = (DATA / "sssom/mp_hp_mgi_all.sssom.tsv").read_text(encoding="utf-8").splitlines()
    rows = list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))
    rows = [row for row in rows if row["subject_label"] and row["object_label"]]
    sides = [{row[f"{end}_id"]: row[f"{end}_label"] for row in rows} for end in ("subject", "object")]
    words = {"skos:exactMatch": "same", "skos:broadMatch": "part of", "skos:narrowMatch": "includes"}
    answers = {(row["subject_id"], row["object_id"]): words.get(row["predicate_id"], "close") for row in rows}
    catalog = skillglue.load(flat_source("a", sides[0]), flat_source("b", sides[1]))
    return MappingSet("phenotypes", catalog, "a", "b", answers, tuning_part(sorted(sides[0])))


def flat_source(title, labels, levels=()):
    """A taxonomy with no hierarchy, from each class's label."""
    named = [(name, label, "") for name, label in sorted(labels.items())]
    return Source(title, "", [Taxonomy(title, title, sorted(labels))], named, levels=levels)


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
        _phenotypes(),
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


def crowded_set(part):
    """One half of ESCO's skills, dealt into two taxonomies. Many labels are alike, and none is the same."""
    labels = sorted(row["label"] for row in read_rows("esco-skills.csv.gz")[part::2])
    files = (flat_source(title, {label: label for label in labels[at::2]}) for at, title in enumerate("ab"))
    return MappingSet("distinct skills", skillglue.load(*files), "a", "b", {}, set(() if part else labels))
