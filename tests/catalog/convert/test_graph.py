from pathlib import Path

import pytest
import rdflib
from worlds import random_world

import skillglue

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
SG = rdflib.Namespace("urn:skillglue:")


def verdicts(catalog):
    gaps = [(gap.object, sorted(gap.requirement.any_of)) for gap in catalog.check().gaps]
    covered = {name: catalog.closure(item.covers) for name, item in catalog.objects.items()}
    return list(catalog.objects), sorted(gaps), covered


@pytest.mark.parametrize("trust", [False, True])
def test_loading_the_graph_gives_the_same_verdicts(trust):
    for seed in range(25):
        catalog = random_world(seed, objects=8, loose=1).load(trust=trust)
        assert verdicts(skillglue.load(catalog.graph(covers=bool(seed % 2)), trust=trust)) == verdicts(
            catalog
        )


@pytest.mark.parametrize(
    "names",
    [
        "crosswalk",
        "degree/plan.csv",
        "lessons/lessons",
        "untagged reviewed",
        "remedial/lessons.csv remedial/prerequisites.csv",
    ],
)
def test_so_do_the_examples(names):
    catalog = skillglue.load(*(EXAMPLES / name for name in names.split()))
    assert verdicts(skillglue.load(catalog.graph())) == verdicts(catalog)


def test_a_broad_match_does_not_become_a_subclass_that_addressing_would_miss(file):
    catalog = skillglue.load(
        file("f.csv", "id,label,parent\na,A,\n"),
        file("m.csv", "from,relation,to\na,includes,http://o.org/b\n"),
        file("c.csv", "id,requires,addresses\nL1,,a\n"),
    )
    assert skillglue.load(catalog.graph()).objects["L1"].covers == ("a",)


def test_objects_point_at_the_classes_of_a_case_package(data, file):
    package = data / "case/opencase-roundtrip.json"
    (taxonomy,) = skillglue.load(package).taxonomies.values()
    top = next(iter(taxonomy.classes))
    catalog = skillglue.load(package, skillglue.LearningObject("L1", teaches=(top,)))
    graph = catalog.graph(covers=True)
    covered = {str(graph.value(node, SG.classId)) for node in graph.objects(None, SG.covers)}
    assert covered == catalog.closure([top])
    assert str(graph.value(next(graph.objects(None, SG.teaches)), SG.classId)) == top
    assert not list(catalog.graph().objects(None, SG.covers))
    assert verdicts(skillglue.load(graph)) == verdicts(catalog)


def test_an_object_and_a_class_with_one_id_are_two_nodes(file):
    framework = file("f.csv", "id,label,parent\n1,A,\n2,Twin,1\n3,Twin,\n")
    catalog = skillglue.load(
        framework, file("c.csv", "id,requires,teaches\n1,2,1\n2,Twin,Twin\n3,Twin; 2,\n")
    )
    graph = catalog.graph()
    assert set(graph.subjects(None, SG.LearningObject)).isdisjoint(graph.subjects(None, rdflib.OWL.Class))
    gaps = [
        [(gap.object, gap.cause) for gap in each.check().gaps] for each in (catalog, skillglue.load(graph))
    ]
    assert gaps[0] == gaps[1] != []
