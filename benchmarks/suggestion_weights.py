"""Fit src/skillglue/suggest/weights.json, on the tuning parts of the labelled sets alone.

    python -m benchmarks.suggestion_weights [tags] [mappings]

Each set is also shown as users' material may come: with a barer or smaller framework, with few objects or
none, with few examples or many, and beside a framework of another subject.
"""

import json
import random
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import skillglue
from benchmarks.suggestion_sets import (
    MappingSet,
    distinct_sets,
    english_as_objects,
    load_framework,
    mapping_sets,
    tag_sets,
)
from benchmarks.suggestion_training import Batch, train
from skillglue.model import Relation, Source, Taxonomy
from skillglue.model.source import CLASS_FACTS
from skillglue.suggest import RELATIONS, MappingSuggester, SentenceModel, TagDecision, TagSuggester
from skillglue.suggest.alignment import Alignment
from skillglue.suggest.framework import Framework
from skillglue.suggest.matcher import Matcher
from skillglue.suggest.networks import networks
from skillglue.suggest.objects import ObjectEvidence
from skillglue.suggest.pairs import swap_sides
from skillglue.suggest.ranking import Block

WEIGHTS = Path(__file__).resolve().parents[1] / "src/skillglue/suggest/weights.json"
FOLDS = 4


class Setting(NamedTuple):
    labelled: object
    catalog: skillglue.Catalog
    scored: list[str]
    weight: float
    alone: bool = False  # each object is scored with no others known
    learns: bool = False  # it is also tried with examples


def cut_source(file, keep):
    links = [
        s for s in file.statements if s.relation is Relation.SUBCLASS and {s.subject, *s.objects} <= keep
    ]
    taxonomies = [replace(t, classes=[c for c in t.classes if c in keep]) for t in file.taxonomies]
    facts = {name: [fact for fact in getattr(file, name) if fact[0] in keep] for name in CLASS_FACTS}
    return replace(file, taxonomies=taxonomies, statements=links, **facts)


def cut_framework(catalog, keep):
    """Only these classes, with their hierarchy, and no levels or prerequisites."""
    return skillglue.load(replace(cut_source(catalog.sources[0], keep), levels=()))


def settings(labelled):
    framework, objects = load_framework(labelled.files), labelled.objects
    tuning = [item.id for item in objects if item.id in labelled.tuning]
    weight = 1 / len(tuning)
    whole = framework.with_objects(objects)
    yield Setting(labelled, whole, tuning, 2 * weight, learns=True)
    yield Setting(labelled, whole, tuning, weight / 3, alone=True)
    (classes,) = (taxonomy.classes for taxonomy in framework.taxonomies.values())
    draw = random.Random(0)
    for _ in range(5):  # a few objects against a few classes, where some have no right one
        few = draw.sample([item for item in objects if item.id in labelled.tuning], 16)
        keep = {min(labelled.answers[item.id]) for item in few[:11]} | set(draw.sample(classes, 4))
        tiny = cut_framework(framework, keep).with_objects(few)
        yield Setting(labelled, tiny, [item.id for item in few], 0.002)
    if not framework.prerequisites:
        return
    yield Setting(
        labelled,
        cut_framework(framework, set(classes)).with_objects(objects),
        tuning,
        weight / 2,
        learns=True,
    )
    for level in ("2", "4", "6", "8"):
        keep = {name for name in classes if level in framework.describe(name).levels}
        course = [item for item in objects if item.id in labelled.tuning and labelled.answers[item.id] & keep]
        for smaller in (framework, cut_framework(framework, keep)):
            yield Setting(labelled, smaller.with_objects(course), [item.id for item in course], weight / 2)


def off_topic(labelled):
    other = load_framework(("common-core.csv",) if "ESCO" in labelled.name else ("english-texas.csv",))
    scored = sorted(labelled.tuning)[:100]
    return Setting(labelled, other.with_objects(labelled.objects), scored, 0.003)


def right_classes(setting, ids, framework, shortlist):
    rows = zip(ids, np.array(framework.ids)[shortlist].tolist(), strict=True)
    return np.array([[c in setting.labelled.answers[name] for c in row] for name, row in rows])


def text_batch(setting, model):
    framework = Framework(setting.catalog._index, None)
    item = ObjectEvidence(setting.catalog._index, framework, "addresses").item
    matcher = Matcher(framework, [] if setting.alone else list(map(item, setting.catalog.objects)), model)
    shortlist, signals, *_ = matcher.signals(list(map(item, setting.scored)))
    return Batch(signals, right_classes(setting, setting.scored, framework, shortlist), setting.weight)


def rounds(setting):
    """Which objects are scored, which are examples meanwhile, and the weight."""
    ids = np.random.default_rng(0).permutation(setting.scored).tolist()
    yield ids, [], setting.weight
    if setting.learns:
        for fold in range(FOLDS):
            scored = ids[fold::FOLDS]
            others = [name for name in ids if name not in scored]
            yield scored, others, setting.weight
            yield scored, others[: 3 * 3**fold], setting.weight / 3


def ranking_batches(setting, model):
    kind, answers = setting.labelled.kind, setting.labelled.answers
    catalog = load_framework(setting.labelled.files) if setting.alone else setting.catalog
    suggester = TagSuggester(catalog, kind=kind, embeddings=model)
    item = ObjectEvidence(setting.catalog._index, suggester._framework, kind).item
    for ids, given, weight in rounds(setting):
        verdicts = suggester._learn(
            [TagDecision(o, kind, c, True) for o in given for c in sorted(answers[o])]
        )
        if setting.alone:
            items = list(map(item, ids))
            block = Block(ids, items, suggester._matcher.match(items), [{}] * len(ids))
        else:
            block = suggester._block(ids)
        shortlist, signals = suggester._ranker.signals(block, verdicts.examples)
        right = right_classes(setting, ids, suggester._framework, shortlist)
        yield suggester._ranker, Batch(signals, right, weight)


def fit_tags(mode, model):
    *addressing, requiring = tag_sets()
    for task, sets in (("tags", [*addressing, english_as_objects()]), ("requires", [requiring])):
        tried = [setting for labelled in sets for setting in settings(labelled)]
        if task == "tags":
            networks()[f"text, {mode}"] = train([text_batch(s, model) for s in tried], ranking=True)
        found = [ranked for setting in tried for ranked in ranking_batches(setting, model)]
        networks()[f"{task}, {mode}"] = train([batch for *_, batch in found], ranking=True)
        found += [ranked for labelled in sets[:3] for ranked in ranking_batches(off_topic(labelled), model)]
        evidence = [b._replace(signals=ranker.evidence(b.signals)) for ranker, b in found]
        networks()[f"confidence in {task}, {mode}"] = train(evidence, ranking=False, units=0, decay=0.001)


def derived_sets():
    """Standards whose relations follow from Common Core itself, since no set labels those between standards.

    One has some standards against a copy without their examples, and one has them against their parents.
    """
    catalog = load_framework(("common-core.csv",))
    links = (s for s in catalog.sources[0].statements if s.relation is Relation.SUBCLASS)
    parents = {s.subject: s.objects[0] for s in links}
    leaves = [name for name in parents if name not in parents.values()]

    def file(title, ids, shorten=False):
        classes = {f"{title}:{name}": catalog.describe(name) for name in ids}
        cut = {
            key: re.split(r" For example| \(e\.g", c.label)[0] if shorten else c.label
            for key, c in classes.items()
        }
        labels = [(key, label, "") for key, label in cut.items()]
        levels = [(key, c.levels[0]) for key, c in classes.items()]
        return Source(title, "", [Taxonomy(title, title, list(classes))], labels, levels=levels)

    for relation, ours, theirs, partner in (
        ("same", leaves[::2], [*leaves[::4], *leaves[1::2]], str),
        ("part of", leaves, dict.fromkeys(map(parents.get, leaves)), parents.get),
    ):
        pair = skillglue.load(file("a", ours), file("b", theirs, shorten=True))
        answers = {(f"a:{name}", f"b:{partner(name)}"): relation for name in ours}
        yield MappingSet(f"derived: {relation}", pair, "a", "b", answers, {f"a:{name}" for name in ours})


def small_sets(sets):
    """A few classes of each side. Some have their match, some only a relative of it, and some nothing."""
    draw = random.Random(0)
    for labelled in sets:
        ours, theirs = labelled.catalog.sources
        links = [(s.subject, *s.objects) for s in theirs.statements]
        links += [link[::-1] for link in links]
        mapped = sorted({one for one, _ in labelled.answers} & labelled.tuning)
        for size, matched, near in [
            (4, 1, 1),
            (4, 0, 0),
            (12, 0, 0),
            (12, 6, 3),
            (24, 6, 6),
            (24, 12, 6),
        ] * 2:
            some = draw.sample(mapped, size)
            parts = some[:matched], some[matched : matched + near]
            found, lost = ({b for a, b in labelled.answers if a in part} for part in parts)
            relatives = {draw.choice(r) for c in sorted(lost) if (r := [b for a, b in links if a == c])}
            keep = {*some, *found, *relatives, *draw.sample(sorted(theirs.taxonomies[0].classes), size // 2)}
            catalog = skillglue.load(cut_source(ours, keep), cut_source(theirs, keep - lost | found))
            yield labelled._replace(name=f"{labelled.name}: small", catalog=catalog), labelled.name


def fit_mappings(mode, model):
    english, anatomy, types, *_, parts = sets = [*mapping_sets(), *derived_sets()]
    found, whole = [], [(labelled, labelled.name) for labelled in sets]
    relations = {name: labelled.relations() for labelled, name in whole}
    relations["distinct"] = lambda one, other: ""
    distinct = ((labelled, "distinct") for labelled in distinct_sets(0, 36))
    for labelled, origin in [*whole, *small_sets([english, anatomy, anatomy, types, parts]), *distinct]:
        suggester = MappingSuggester(labelled.catalog, labelled.source, labelled.target, embeddings=model)
        ours, theirs, alignment = suggester._source.ids, suggester._target.ids, suggester._alignment
        rows = [at for at, name in enumerate(ours) if name in labelled.tuning]
        relation = relations[origin]
        said = np.array(
            [[relation(ours[at], theirs[c]) for c in alignment.pairs.shortlist[at]] for at in rows]
        )
        found.append((labelled.name, alignment, rows, said))

    def batches(signals, relations, skip):
        for name, alignment, rows, said in found:
            if not (skip and name.startswith(skip)):
                some = {key: values[rows] for key, values in signals(alignment).items()}
                weight = len(rows) ** -0.3 / (4 if ":" in name else 1)  # a made set counts less
                yield Batch(some, np.isin(said, relations), weight)

    def swapped(some):
        return (batch._replace(signals=swap_sides(batch.signals)) for batch in some)

    for name, signals, relations, inverse, skip in (
        ("names", lambda alignment: alignment.pairs.signals, ["same"], ["same"], ""),
        ("same", Alignment.signals, ["same"], ["same"], ""),
        ("related", Alignment.signals, RELATIONS, RELATIONS, ("derived", "distinct")),
        ("part of", Alignment.signals, ["part of"], ["includes"], "distinct"),
    ):
        both_ways = [*batches(signals, relations, skip), *swapped(batches(signals, inverse, skip))]
        networks()[f"{name}, {mode}"] = train(both_ways, ranking=False, decay=0.002, steps=1500)


def save():
    lines = (
        f"{json.dumps(name)}: {json.dumps([signals, *(v.astype(float).round(3).tolist() for v in values)])}"
        for name, (signals, *values) in sorted(networks().items())
    )
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    parts = sys.argv[1:] or ["tags", "mappings"]
    for mode, model in (("words", False), ("embeddings", SentenceModel())):
        if "tags" in parts:
            fit_tags(mode, model or None)
        if "mappings" in parts:
            fit_mappings(mode, model or None)
    save()


if __name__ == "__main__":
    main()
