"""Loading taxonomies, and asking whether some classes cover another."""

import random
from functools import partial

from benchmarks.harness import Comparison, Work
from benchmarks.large_catalog import LargeCatalog, prepare_taxonomies


def _first_question(large):
    return large.levels[0][0][0], large.levels[0][-1][-1]


def load_ours(setting):
    import skillglue

    large = LargeCatalog(setting)
    (root, leaf), files = _first_question(large), large.taxonomy_files
    del large

    def run(_):
        catalog = skillglue.load(*files)
        return catalog.covers([root], leaf), catalog

    return Work(run, answer=lambda result: result[0])


def load_owlready2(setting):
    import owlready2

    large = LargeCatalog(setting)
    (root, leaf), files = _first_question(large), large.taxonomy_files
    del large

    def run(_):
        world = owlready2.World()
        for file in files:
            world.get_ontology(file.as_uri()).load()
        return world[root] in world[leaf].ancestors(), world

    return Work(run, answer=lambda result: result[0])


def _asking(large, setting, covers, repeats=5):
    """No class is asked about twice, so nothing that a side remembers can help it."""
    count = setting.size(5_000, 50)
    goals = iter(random.Random("goals").sample(large.classes, repeats * count))
    questions = [
        [(set(known[4:12]), next(goals)) for known in large.learners(r, count)] for r in range(repeats)
    ]
    return Work(lambda repeat: [covers(known, goal) for known, goal in questions[repeat]], count)


def covers_ours(setting, splits=False):
    import skillglue

    large = LargeCatalog(setting)
    return _asking(
        large, setting, skillglue.load(*large.taxonomy_files, *[large.splits_file] * splits).covers
    )


def covers_networkx(setting):
    import networkx

    large = LargeCatalog(setting)
    graph = networkx.DiGraph(large.edges())
    return _asking(
        large, setting, lambda known, c: c in known or not known.isdisjoint(networkx.ancestors(graph, c))
    )


def covers_oxigraph(setting):
    from pyoxigraph import NamedNode, Quad, Store

    large, store, under = LargeCatalog(setting), Store(), NamedNode("urn:under")
    store.bulk_extend(Quad(NamedNode(low), under, NamedNode(high)) for high, low in large.edges())

    def covers(known, c):
        return any(row[0].value in known for row in store.query(f"SELECT ?x {{ <{c}> <urn:under>* ?x }}"))

    return _asking(large, setting, covers)


COMPARISONS = [
    Comparison(
        "load",
        "Load 100,000 classes (RDF/XML) to a first answer",
        load_ours,
        {"owlready2": load_owlready2},
        prepare_taxonomies,
    ),
    Comparison(
        "covers",
        "`covers`, 8 known classes and a new goal",
        covers_ours,
        {"networkx": covers_networkx, "Oxigraph": covers_oxigraph},
        prepare_taxonomies,
    ),
    Comparison(
        "covers-splits", "The same, with splits", partial(covers_ours, splits=True), {}, prepare_taxonomies
    ),
]
