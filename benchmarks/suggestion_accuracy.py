"""How good the suggestions are: the tables in docs/suggested-tags.md and suggested-mappings.md.

    python -m benchmarks.suggestion_accuracy [tags | mappings] [--words | --model NAME_OR_FOLDER]

Each figure is for the report part, which nothing was tuned on, and in brackets for the whole set.
The peers' figures are for the whole sets, and are quoted from the data's README.
"""

import argparse

from benchmarks import mapping_accuracy, tag_accuracy
from skillglue.suggest import RECOMMENDED_MODEL, SentenceModel

PARTS = {"tags": tag_accuracy.report, "mappings": mapping_accuracy.report}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=PARTS, help="run only this part")
    parser.add_argument("--words", action="store_true", help="leave out the embeddings")
    parser.add_argument("--model", default=RECOMMENDED_MODEL, help="another sentence model")
    given = parser.parse_args()
    modes = {"Words": False} | ({} if given.words else {"Embeddings": SentenceModel(given.model)})
    for part in [given.part] if given.part else PARTS:
        PARTS[part](modes)


if __name__ == "__main__":
    main()
