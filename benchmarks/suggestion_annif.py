"""Annif's tfidf backend, in an environment of its own. Reads a job as JSON, and prints the result."""

import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nltk.tokenize

# NLTK's own sentence splitter needs data, which Annif would download if it did not find them.
nltk.data.find = lambda name: name
nltk.tokenize.sent_tokenize = lambda text, language="english": re.split(r"(?<=[.!?])\s+", text)

import annif.backend.tfidf  # noqa: E402, F401  (imported off the clock)
from annif.corpus import Document, DocumentList, SubjectSet  # noqa: E402
from annif.registry import AnnifRegistry  # noqa: E402
from annif.vocab import VocabFileTSV  # noqa: E402

PROJECT = "[p]\nname=p\nlanguage=en\nbackend=tfidf\nanalyzer=snowball(english)\nvocab=v\nlimit=5\n"


def run(classes, examples, texts):
    Path("projects.cfg").write_text(PROJECT)
    Path("v.tsv").write_text("".join(f"<urn:c:{at}>\t{label}\n" for at, label in enumerate(classes)))
    start = time.perf_counter()
    project = AnnifRegistry("projects.cfg", "data", False).get_project("p")
    project.vocab.load_vocabulary(VocabFileTSV("v.tsv", "en"))
    # Each label is an example of its class, or else no class without examples could be found.
    known = [*((label, [at]) for at, label in enumerate(classes)), *examples]
    project.train(DocumentList([Document(text, SubjectSet(tags)) for text, tags in known]))
    results = project.suggest_corpus(DocumentList(list(map(Document, texts))))
    found = [[int(suggestion.subject_id) for suggestion in result] for result in results]
    return {"seconds": time.perf_counter() - start, "found": found}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(json.dumps(run(**json.load(sys.stdin))))
