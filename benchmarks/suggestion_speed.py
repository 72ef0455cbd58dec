"""How long suggestions take.

    python -m benchmarks.suggestion_speed --annif PYTHON    words alone, half tagged, beside Annif's tfidf
    python -m benchmarks.suggestion_speed --objects 100000  a first and a second run with embeddings, on ESCO

PYTHON is that of an environment with Annif, whose pins may clash with this project's.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import skillglue
from benchmarks.harness import cached_bytecode, in_new_process, peak_megabytes
from benchmarks.suggestion_sets import SUGGEST, load_framework, tag_sets
from skillglue import LearningObject, Metadata
from skillglue.suggest import SentenceModel, TagDecision, suggest_tags

RUNS = 5


def text_of(item):
    return ". ".join(filter(None, (item.title, item.metadata.description)))


def time_ours(number):
    labelled = tag_sets()[number]
    start = time.perf_counter()
    catalog = labelled.catalog({item.id for item in labelled.objects[::2]})
    suggest_tags(catalog, kind=labelled.kind)
    return time.perf_counter() - start


def time_process(command, folder, given=b""):
    """Its time and its output. Bytecode is kept, as for an installed package."""
    environment, start = cached_bytecode(SimpleNamespace(folder=folder)), time.perf_counter()
    output = subprocess.run(command, input=given, env=environment, capture_output=True, check=True).stdout
    return time.perf_counter() - start, output


def our_command(labelled, folder):
    with (folder / "objects.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "title", "description", labelled.kind])
        for at, item in enumerate(labelled.objects):
            tags = "" if at % 2 else "; ".join(sorted(labelled.answers[item.id]))
            table.writerow([item.id, item.title, item.metadata.description, tags])
    sources = folder / "objects.csv", *(SUGGEST / name for name in labelled.files)
    return [sys.executable, "-m", "skillglue", "suggest", "tags", *sources, "--kind", labelled.kind, "--json"]


def beside_annif(python, folder):
    print("The times of skillglue and Annif, half tagged, with training.\n")
    print("| Set | Both whole processes | Both after imports | Annif's hit@5 |\n|---|---|---|---|")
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
        runs = []
        for _ in range(RUNS):  # in turn, so that a slow spell of the machine hits both
            theirs, output = time_process([python, script], folder, json.dumps(job).encode())
            peer, (ours, _) = json.loads(output), time_process(our_command(labelled, folder), folder)
            runs.append((ours, theirs, in_new_process(time_ours, number), peer["seconds"]))
        least = list(map(min, zip(*runs, strict=True)))
        cells = " | ".join(f"{a:.2f} s, {b:.2f} s: {b / a:.1f}×" for a, b in (least[:2], least[2:]))
        found = zip(scored, peer["found"], strict=True)
        hits = sum(any(ids[at] in labelled.answers[item.id] for at in some) for item, some in found)
        print(f"| {labelled.name} | {cells} | {hits / len(scored):.2f} |")


def run_large(count, cache, decided):
    """Each object has a title and a sentence, drawn from the labelled sets."""
    _, exercises, sentences, _ = tag_sets()
    draw = random.Random(0).choice
    objects = [
        LearningObject(
            f"o{at}",
            f"{draw(exercises.objects).title} {at}",
            metadata=Metadata(text_of(draw(sentences.objects))),
        )
        for at in range(count)
    ]
    start = time.process_time()
    catalog = skillglue.load(SUGGEST / "esco-skills.csv.gz", *objects)
    decisions = [TagDecision("o0", "addresses", "S1", True)] if decided else []
    suggest_tags(catalog, decisions=decisions, embeddings=SentenceModel(cache=cache) if cache else False)
    return time.process_time() - start, peak_megabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--annif", metavar="PYTHON")
    parser.add_argument("--objects", type=int)
    arguments = parser.parse_args()
    if arguments.annif:
        with tempfile.TemporaryDirectory() as folder:
            beside_annif(arguments.annif, Path(folder))
    if arguments.objects:
        with tempfile.TemporaryDirectory() as folder:
            for title, *how in (
                ("embeddings", folder, False),
                ("embeddings again", folder, False),
                ("embeddings after a decision", folder, True),
                ("words alone", None, False),
            ):
                seconds, megabytes = in_new_process(run_large, arguments.objects, *how)
                print(
                    f"{arguments.objects:,} objects, {title}: {seconds:.1f} s of CPU, {megabytes:,.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
