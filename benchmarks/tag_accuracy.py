"""The tables in docs/suggested-tags.md."""

from collections import defaultdict

from benchmarks.suggestion_scores import both, hit_rate, print_calibration, print_table
from benchmarks.suggestion_sets import tag_sets
from skillglue.suggest import suggest_tags

PEERS = {  # TF-IDF, MiniLM, and Annif with half tagged
    "lessons": "0.48 | 0.40 | 0.37",
    "exercises": "0.48 | 0.67 | 0.53",
    "sentences to ESCO": "0.47 | 0.54 |",
    "what lessons require": "0.28 | 0.29 |",
}


def score_tags(labelled, model, judged):
    for tagged in (set(), {item.id for item in labelled.objects[::2]}):
        rows = suggest_tags(labelled.catalog(tagged), kind=labelled.kind, embeddings=model)
        right = {row for row in rows if row.class_id in labelled.answers[row.object]}
        judged += [(row.confidence, row in right) for row in rows if row.object not in labelled.tuning]
        yield both(hit_rate({row.object for row in right}), labelled.answers.keys() - tagged, labelled.tuning)


def report(modes):
    judged, cells = defaultdict(list), defaultdict(list)
    for mode, model in modes.items():
        for labelled in tag_sets():
            cells[labelled.name] += score_tags(labelled, model, judged[mode])
    ours = [f"{mode}{how}" for mode in modes for how in ("", ", half tagged")]
    print_table(
        ["hit@5", "TF-IDF", "MiniLM", "Annif, half tagged", *ours], [[n, PEERS[n], *cells[n]] for n in PEERS]
    )
    print_calibration(judged)
