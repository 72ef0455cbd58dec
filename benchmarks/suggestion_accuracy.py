"""How good the suggestions are: the tables in docs/suggestions.md.

    python -m benchmarks.suggestion_accuracy [--words]

Each figure is for the report part, which nothing was tuned on, and in brackets for the whole set.
The peers' figures are for the whole sets, and are quoted from the data's README.
"""

import argparse
from collections import defaultdict
from itertools import pairwise

import numpy as np

from benchmarks.suggestion_sets import distinct_sets, mapping_sets, tag_sets
from skillglue.suggest import CONFIDENT, SentenceModel, suggest_mappings, suggest_tags

PEERS = {  # TF-IDF, MiniLM, and Annif with half tagged
    "lessons": "0.48 | 0.40 | 0.37",
    "exercises": "0.48 | 0.67 | 0.53",
    "sentences to ESCO": "0.47 | 0.54 |",
    "what lessons require": "0.28 | 0.29 |",
    "English standards to Texas": "0.24 | 0.27 |",
}
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001)


def both(score, items, tuning):
    return f"{score(items - tuning):.3f} ({score(items):.3f})"


def hit_rate(hits):
    return lambda items: len(hits & items) / len(items)


def score_tags(labelled, model, judged):
    for tagged in (set(), {item.id for item in labelled.objects[::2]}):
        rows = suggest_tags(labelled.catalog(tagged), kind=labelled.kind, embeddings=model)
        right = {row for row in rows if row.class_id in labelled.answers[row.object]}
        judged += [(row.confidence, row in right) for row in rows if row.object not in labelled.tuning]
        yield both(hit_rate({row.object for row in right}), labelled.answers.keys() - tagged, labelled.tuning)


def score_mappings(labelled, model, judged):
    """hit@5 where the set states no relations, and otherwise the F1 of the confident "same" rows."""
    rows = suggest_mappings(labelled.catalog, labelled.source, labelled.target, embeddings=model)
    pairs, relation = (
        {(row.source, row.targets[0]): row for row in rows if not row.targets[1:]},
        labelled.relations(),
    )
    for pair, row in pairs.items():
        said = relation(*pair)
        if row.source not in labelled.tuning:
            judged.append((row.confidence, said == row.relation or (bool(said) and row.relation == "close")))
    if labelled.name in PEERS:
        hits = {one for one, _ in pairs.keys() & labelled.answers.keys()}
        return both(hit_rate(hits), {one for one, _ in labelled.answers}, labelled.tuning)
    found = {pair for pair, row in pairs.items() if row.relation == "same" and row.confidence >= CONFIDENT}
    right = {pair for pair, word in labelled.answers.items() if word == "same"}

    def f1(items):
        return (
            2
            * sum(one in items for one, _ in found & right)
            / max(1, sum(p[0] in items for p in [*found, *right]))
        )

    counts = f"{len(found & right):,} right of {len(found):,}"
    return f"{both(f1, {one for one, _ in found | right}, labelled.tuning)}; {counts}" if right else counts


def score_distinct(model):
    sets = list(distinct_sets(1, 60))
    rows = [row for some in sets for row in suggest_mappings(some.catalog, "a", "b", embeddings=model)]
    return f"0 right of {sum(row.relation == 'same' and row.confidence >= CONFIDENT for row in rows)}"


def print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def calibration(judged):
    confidence, right = np.array(judged).T
    bands = np.digitize(confidence, BANDS)
    within = (right[bands == band] for band in range(1, len(BANDS)))
    return [f"{some.mean():.0%} of {len(some):,}" if len(some) else "" for some in within]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--words", action="store_true", help="leave out the embeddings")
    modes = {"Words": False} | ({} if parser.parse_args().words else {"Embeddings": SentenceModel()})
    judged, cells = defaultdict(list), defaultdict(list)
    for mode, model in modes.items():
        for labelled in tag_sets():
            cells[labelled.name] += score_tags(labelled, model, judged[f"Tags, {mode.lower()}"])
        for labelled in mapping_sets():
            score = score_mappings(labelled, model, judged[f"Mappings, {mode.lower()}"])
            cells[labelled.name] += [score, ""] if labelled.name in PEERS else [score]
        cells["60 tiny pairs with nothing the same"].append(score_distinct(model))
    ours = [f"{mode}{how}" for mode in modes for how in ("", ", half tagged")]
    print_table(
        ["hit@5", "TF-IDF", "MiniLM", "Annif, half tagged", *ours], [[n, PEERS[n], *cells[n]] for n in PEERS]
    )
    print_table(["F1 of `same`", *modes], [[name, *row] for name, row in cells.items() if name not in PEERS])
    bands = [f"{low} to {min(1, high)}" for low, high in pairwise(BANDS)]
    print_table(
        ["Right, at a confidence of", *bands], [[name, *calibration(judged[name])] for name in sorted(judged)]
    )


if __name__ == "__main__":
    main()
