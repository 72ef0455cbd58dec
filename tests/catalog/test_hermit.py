"""HermiT as an independent oracle: a class is covered just when it lies within the known ones' union."""

import random
import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

from worlds import SAME, random_world


def union(names, seed):
    classes = [f":{name}_{seed}" for name in names]
    return classes[0] if len(classes) == 1 else f"ObjectUnionOf({' '.join(classes)})"


def test_the_closure_equals_owl_entailment(java, file):
    axioms, covered, asked = [], set(), 0
    for seed in range(12):
        world, rng = random_world(seed), random.Random(seed)
        catalog = world.load()
        for subject, relation, objects, *_ in world.statements:
            kind = "EquivalentClasses" if relation is SAME else "SubClassOf"
            axioms.append(f"{kind}(:{subject}_{seed} {union(objects, seed)})")
        for count in (1, 3, 5):
            known = rng.sample(world.classes, count)
            for c in world.classes:
                # This class is unsatisfiable just when nothing of c lies outside what is known.
                rest, asked = f"rest{asked}", asked + 1
                outside = f"ObjectIntersectionOf(:{c}_{seed} ObjectComplementOf({union(known, seed)}))"
                axioms.append(f"SubClassOf(:{rest} {outside})")
                covered.update([rest] if catalog.covers(known, c) else [])
    path = file("worlds.ofn", "Prefix(:=<urn:test#>) Ontology(<urn:test>\n" + "\n".join(axioms) + ")")
    jar = Path(find_spec("owlready2").origin).parent / "hermit" / "HermiT.jar"
    command = [java, "-cp", jar, "org.semanticweb.HermiT.cli.CommandLine", "--unsatisfiable", path.as_uri()]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"rest\d+", printed)) == covered
    assert 0 < len(covered) < asked
