"""Fit src/skillglue/suggest/weights/tags.json, on the tuning parts of the labelled sets alone.

    python -m benchmarks.tag_weights

Each set is also shown as users' material may come: with a barer or smaller framework, with few objects or
none, with few examples or many, and beside a framework of another subject.
"""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import skillglue
from benchmarks.suggestion_sets import (
    cut_source,
    english_as_objects,
    load_framework,
    tag_sets,
)
from benchmarks.suggestion_training import Batch, fit_and_save, train, train_several
from skillglue.suggest import TagDecision, TagSuggester
from skillglue.suggest.framework import Framework
from skillglue.suggest.matcher import Matcher
from skillglue.suggest.networks import networks
from skillglue.suggest.objects import ObjectEvidence
from skillglue.suggest.ranking import Block

FOLDS = 4


class Setting(NamedTuple):
    labelled: object
    catalog: skillglue.Catalog
    scored: list[str]
    weight: float
    alone: bool = False  # each object is scored with no others known
    learns: bool = False  # it is also tried with examples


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
        likeness = verdicts.examples and verdicts.examples.compare(ids, block.match.vectors)
        shortlist, signals = suggester._ranker.signals(block, likeness)
        right = right_classes(setting, ids, suggester._framework, shortlist)
        yield suggester._ranker, Batch(signals, right, weight)


def fit_tags(mode, model):
    *addressing, requiring = tag_sets()
    for task, sets in (("tags", [*addressing, english_as_objects()]), ("requires", [requiring])):
        tried = [setting for labelled in sets for setting in settings(labelled)]
        if task == "tags":
            networks()[f"text, {mode}"] = train_several([text_batch(s, model) for s in tried], ranking=True)
        found = [ranked for setting in tried for ranked in ranking_batches(setting, model)]
        networks()[f"{task}, {mode}"] = train_several([b for _, b in found], ranking=True, decay=0.02)
        found += [ranked for labelled in sets[:3] for ranked in ranking_batches(off_topic(labelled), model)]
        evidence = [b._replace(signals=ranker.evidence(b.signals)) for ranker, b in found]
        networks()[f"confidence in {task}, {mode}"] = train(evidence, ranking=False, units=0, decay=0.001)


if __name__ == "__main__":
    fit_and_save("tags", fit_tags, networks())
