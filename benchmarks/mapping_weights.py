"""Fit src/skillglue/suggest/weights/mappings.json, on the tuning parts of the labelled sets alone.

python -m benchmarks.mapping_weights
"""

import random
import re

import numpy as np

import skillglue
from benchmarks.mapping_sets import MappingSet, crowded_set, distinct_sets, mapping_sets
from benchmarks.suggestion_sets import (
    cut_source,
    load_framework,
)
from benchmarks.suggestion_training import Batch, fit_and_save, train_several
from skillglue.model import Relation, Source, Taxonomy
from skillglue.suggest import RELATIONS, MappingSuggester
from skillglue.suggest.alignment import Alignment
from skillglue.suggest.networks import networks
from skillglue.suggest.pairs import swap_sides
from skillglue.suggest.paraphrases import word_set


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


def likest(name, words):
    """The other class whose label has most nearly the same words."""
    return min(
        sorted(words.keys() - {name}),
        key=lambda other: len(words[name] ^ words[other]) - len(words[name] & words[other]),
    )


def small_sets(sets):
    """A few classes of each side. Some have their match, some only a relative or a namesake, some nothing."""
    draw = random.Random(0)
    for labelled in sets:
        ours, theirs = labelled.catalog.sources
        links = [(s.subject, *s.objects) for s in theirs.statements]
        links += [link[::-1] for link in links]
        words = {
            name: word_set(labelled.catalog.describe(name).label) for name in theirs.taxonomies[0].classes
        }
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
            relatives |= {likest(name, words) for name in sorted(lost)[::2]}
            keep = {*some, *found, *relatives, *draw.sample(sorted(theirs.taxonomies[0].classes), size // 2)}
            catalog = skillglue.load(cut_source(ours, keep), cut_source(theirs, keep - lost | found))
            yield labelled._replace(name=f"{labelled.name}: small", catalog=catalog), labelled.name


def judged_alignments(model):
    """For each set its name, its alignment, the rows for tuning, and the relations on their shortlists."""
    english, anatomy, phenotypes, types, *_, parts = sets = [*mapping_sets(), *derived_sets()]
    whole = [(labelled, labelled.name) for labelled in sets]
    relations = {name: labelled.relations() for labelled, name in whole}
    relations["distinct"] = lambda one, other: ""
    distinct = ((labelled, "distinct") for labelled in [*distinct_sets(0, 36), crowded_set(0)])
    for labelled, origin in [
        *whole,
        *small_sets([english, anatomy, anatomy, phenotypes, types, parts]),
        *distinct,
    ]:
        suggester = MappingSuggester(labelled.catalog, labelled.source, labelled.target, embeddings=model)
        ours, theirs, alignment = suggester._source.ids, suggester._target.ids, suggester._alignment
        rows = [at for at, name in enumerate(ours) if name in labelled.tuning]
        relation = relations[origin]
        said = np.array(
            [[relation(ours[at], theirs[c]) for c in alignment.pairs.shortlist[at]] for at in rows]
        )
        yield labelled.name, alignment, rows, said


def fit_mappings(mode, model):
    fit_networks(mode, list(judged_alignments(model)))


def fit_networks(mode, found):
    def batches(signals, relations, skip):
        for name, alignment, rows, said in found:
            if not (skip and name.startswith(skip)):
                some = {key: values[rows] for key, values in signals(alignment).items()}
                weight = len(rows) ** -0.3 / (4 if ":" in name else 1)  # a made set counts less
                yield Batch(some, np.isin(said, relations), weight)

    def swapped(some):
        return (batch._replace(signals=swap_sides(batch.signals)) for batch in some)

    def without_overlap(alignment):  # only the distinct skills have little, and they state no other relation
        return {name: values for name, values in alignment.signals().items() if name != "overlap"}

    for name, signals, relations, inverse, skip in (
        ("names", lambda alignment: alignment.pairs.signals, ["same"], ["same"], "distinct skills"),
        ("same", Alignment.signals, ["same"], ["same"], ""),
        ("related", without_overlap, RELATIONS, RELATIONS, ("derived", "distinct")),
        ("part of", without_overlap, ["part of"], ["includes"], "distinct"),
    ):
        both_ways = [*batches(signals, relations, skip), *swapped(batches(signals, inverse, skip))]
        networks("mappings")[f"{name}, {mode}"] = train_several(
            both_ways, ranking=False, units=8, decay=0.002, steps=1500
        )


if __name__ == "__main__":
    fit_and_save("mappings", fit_mappings, networks("mappings"))
