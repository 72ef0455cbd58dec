"""The tables in docs/suggested-mappings.md."""

from collections import defaultdict

from benchmarks.mapping_sets import crowded_set, distinct_sets, mapping_sets
from benchmarks.suggestion_scores import both, hit_rate, print_calibration, print_table
from skillglue.suggest import CONFIDENT, suggest_mappings

PEERS = {"English standards to Texas": "0.24 | 0.27"}  # TF-IDF and MiniLM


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
    if right:
        one_way = sum(
            pairs[p].relation != "close" and pairs[p].confidence >= CONFIDENT
            for p in right - found
            if p in pairs
        )
        counts += f"; {one_way} one way, {len(right - found) - one_way} missed"
    return f"{both(f1, {one for one, _ in found | right}, labelled.tuning)}; {counts}" if right else counts


def score_distinct(sets, model):
    rows = [row for some in sets for row in suggest_mappings(some.catalog, "a", "b", embeddings=model)]
    return f"0 right of {sum(row.relation == 'same' and row.confidence >= CONFIDENT for row in rows)}"


def report(modes):
    judged, cells = defaultdict(list), defaultdict(list)
    for mode, model in modes.items():
        for labelled in mapping_sets():
            cells[labelled.name].append(score_mappings(labelled, model, judged[mode]))
        cells["60 tiny pairs with nothing the same"].append(score_distinct(distinct_sets(1, 60), model))
        cells["3,474 distinct skills against as many"].append(score_distinct([crowded_set(1)], model))
    print_table(["hit@5", "TF-IDF", "MiniLM", *modes], [[n, PEERS[n], *cells[n]] for n in PEERS])
    print_table(["F1 of `same`", *modes], [[name, *row] for name, row in cells.items() if name not in PEERS])
    print_calibration(judged)
