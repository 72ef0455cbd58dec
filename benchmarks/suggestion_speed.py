"""How long suggestions take.

    python -m benchmarks.suggestion_speed --annif PYTHON    words alone, half tagged, beside Annif's tfidf
    python -m benchmarks.suggestion_speed --objects 100000  a first and a second run with embeddings, on ESCO

PYTHON is that of an environment with Annif, whose pins may clash with this project's.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

import skillglue
from benchmarks.harness import in_new_process, peak_megabytes
from benchmarks.suggestion_sets import SUGGEST, load_framework, tag_sets
from skillglue import LearningObject, Metadata
from skillglue.suggest import SentenceModel, suggest_tags


def text_of(item):
    return ". ".join(filter(None, (item.title, item.metadata.description)))


def time_ours(number):
    labelled = tag_sets()[number]
    start = time.process_time()
    catalog = labelled.catalog({item.id for item in labelled.objects[::2]})
    suggest_tags(catalog, kind=labelled.kind)
    return time.process_time() - start


def children_seconds():
    return sum(os.times()[2:4])


def beside_annif(python):
    print("CPU time of skillglue and Annif, with half tagged and training included.\n")
    print("| Set | Whole process | After imports | Annif's hit@5 |\n|---|---|---|---|")
    for number, labelled in enumerate(tag_sets()):
        framework = load_framework(labelled.files)
        ids = [name for taxonomy in framework.taxonomies.values() for name in taxonomy.classes]
        place, scored = {name: at for at, name in enumerate(ids)}, labelled.objects[1::2]
        job = {
            "classes": [" ".join(framework.describe(name).label.split()) for name in ids],
            "examples": [
                (text_of(o), [place[c] for c in labelled.answers[o.id]]) for o in labelled.objects[::2]
            ],
            "texts": list(map(text_of, scored)),
        }
        script = Path(__file__).with_name("suggestion_annif.py")
        start = children_seconds()
        peer = json.loads(subprocess.check_output([python, script], input=json.dumps(job).encode()))
        middle = children_seconds()
        ours = in_new_process(time_ours, number)
        times = (children_seconds() - middle, middle - start), (ours, peer["seconds"])
        cells = " | ".join(f"{one:.2f} s, {other:.2f} s: {other / one:.1f}×" for one, other in times)
        found = zip(scored, peer["found"], strict=True)
        hits = sum(any(ids[at] in labelled.answers[item.id] for at in some) for item, some in found)
        print(f"| {labelled.name} | {cells} | {hits / len(scored):.2f} |")


def run_large(count, cache):
    """Each object has a title and a description of two sentences, drawn from the labelled sets."""
    _, exercises, sentences, _ = tag_sets()
    draw = random.Random(0).choice
    objects = [
        LearningObject(
            f"o{at}",
            f"{draw(exercises.objects).title} {at}",
            metadata=Metadata(f"{text_of(draw(sentences.objects))} {text_of(draw(sentences.objects))}"),
        )
        for at in range(count)
    ]
    start = time.perf_counter()
    catalog = skillglue.load(SUGGEST / "esco-skills.csv.gz", *objects)
    suggest_tags(catalog, embeddings=SentenceModel(cache=cache) if cache else False)
    return time.perf_counter() - start, peak_megabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--annif", metavar="PYTHON")
    parser.add_argument("--objects", type=int)
    arguments = parser.parse_args()
    if arguments.annif:
        beside_annif(arguments.annif)
    if arguments.objects:
        with tempfile.TemporaryDirectory() as folder:
            for title, cache in (("words alone", None), ("embeddings", folder), ("embeddings again", folder)):
                seconds, megabytes = in_new_process(run_large, arguments.objects, cache)
                print(
                    f"{arguments.objects:,} objects, {title}: {seconds:.1f} s, {megabytes:,.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
