"""Floors on real labelled sets, a little under what the docs report for words alone."""

import csv

import skillglue
from skillglue.suggest import CONFIDENT, suggest_mappings, suggest_tags


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_exercises_find_their_standards_with_a_fair_confidence(data):
    rows = read_rows(data / "suggest/exercises.csv")
    objects = [
        skillglue.LearningObject(r["id"], r["title"], metadata=skillglue.Metadata(r["description"]))
        for r in rows
    ]
    catalog = skillglue.load(
        data / "suggest/common-core.csv", data / "suggest/common-core-order.csv", *objects
    )
    answers = {(row["id"], row["answer"]) for row in rows}
    found = suggest_tags(catalog)
    right = sum((row.object, row.class_id) in answers for row in found)
    assert right / len(rows) > 0.67
    assert 0.67 < sum(row.confidence for row in found) / right < 1.5


def test_anatomy_is_aligned_with_nothing_to_set_aside(data, file):
    folder = data / "alignment/anatomy"
    ontologies = skillglue.load(folder / "mouse.owl.gz", folder / "human.owl.gz")
    rows = [row for row in suggest_mappings(ontologies, "mouse", "human") if row.confidence >= CONFIDENT]
    found = {(row.source, *row.targets) for row in rows if row.relation == "same"}
    right = {(s.subject, *s.objects) for s in skillglue.load(folder / "reference.rdf").sources[0].statements}
    assert 2 * len(found & right) / (len(found) + len(right)) > 0.91
    lines = "".join(f"{row.source},{row.relation},{row.targets[0]}\n" for row in rows)
    accepted = skillglue.load(*ontologies.sources, file("crosswalk.csv", f"from,relation,to\n{lines}"))
    assert not accepted._index.knowledge.doubts
