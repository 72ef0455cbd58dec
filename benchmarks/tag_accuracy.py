"""The tables in docs/suggested-tags.md."""

import random
from collections import defaultdict
from statistics import mean

from benchmarks.suggestion_scores import both, hit_rate, print_calibration, print_table
from benchmarks.suggestion_sets import tag_sets
from skillglue.suggest import TagDecision, TagSuggester, suggest_tags

PEERS = {  # TF-IDF, MiniLM, and Annif with half tagged
    "lessons": "0.48 | 0.40 | 0.37",
    "exercises": "0.48 | 0.67 | 0.53",
    "sentences to ESCO": "0.47 | 0.54 |",
    "what lessons require": "0.28 | 0.29 |",
}
DEALS = 5


def score_tags(labelled, model, judged):
    for tagged in (set(), {item.id for item in labelled.objects[::2]}):
        rows = suggest_tags(labelled.catalog(tagged), kind=labelled.kind, embeddings=model)
        right = {row for row in rows if row.class_id in labelled.answers[row.object]}
        judged += [(row.confidence, row in right) for row in rows if row.object not in labelled.tuning]
        yield both(hit_rate({row.object for row in right}), labelled.answers.keys() - tagged, labelled.tuning)


def score_random_halves(labelled, model):
    """One split scores few items. Here each is scored once in each deal, with the other half tagged."""
    suggester, hits = TagSuggester(labelled.catalog(), kind=labelled.kind, embeddings=model), defaultdict(int)
    for seed in range(DEALS):
        dealt = random.Random(seed).sample(list(labelled.answers), len(labelled.answers))
        for tagged, scored in ((dealt[::2], dealt[1::2]), (dealt[1::2], dealt[::2])):
            given = [
                TagDecision(o, labelled.kind, c, True) for o in tagged for c in sorted(labelled.answers[o])
            ]
            rows = suggester.suggest(scored, decisions=given)
            for name in {row.object for row in rows if row.class_id in labelled.answers[row.object]}:
                hits[name] += 1
    return both(lambda items: mean(hits[o] / DEALS for o in items), set(labelled.answers), labelled.tuning)


def report(modes):
    judged, cells, dealt = defaultdict(list), defaultdict(list), defaultdict(list)
    for mode, model in modes.items():
        for labelled in tag_sets():
            cells[labelled.name] += score_tags(labelled, model, judged[mode])
            dealt[labelled.name].append(score_random_halves(labelled, model))
    ours = [f"{mode}{how}" for mode in modes for how in ("", ", half tagged")]
    print_table(
        ["hit@5", "TF-IDF", "MiniLM", "Annif, half tagged", *ours], [[n, PEERS[n], *cells[n]] for n in PEERS]
    )
    print_table(["hit@5, a random half tagged", *modes], [[name, *dealt[name]] for name in PEERS])
    print_calibration(judged)
