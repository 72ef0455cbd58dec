"""What the command line and HTTP add."""

import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.harness import AFTERWARDS, Comparison, Work, cached_bytecode
from benchmarks.serving import PROGRAM, served
from benchmarks.shapes import write_shape

COMMON_CORE = Path(__file__).resolve().parents[2] / "shared/data/courses/common-core"
_PARSE = "import sys, rdflib; print(len(rdflib.Graph().parse(sys.argv[1])), 'triples')"


def _process(setting, command, expected):
    def run(_):
        return subprocess.run(command, env=cached_bytecode(setting), capture_output=True, text=True).stdout

    run(0)
    return Work(run, answer=lambda out: expected in out)


def _requests(setting, **options):
    """Checks of ten objects with one gap, in a catalog of 100,000 classes and as many objects."""
    import skillglue

    files = write_shape(setting.folder / "http", "tree", setting.size(100_000, 500))
    catalog, rng = skillglue.load(*files.sources), random.Random(3)
    ids, count = list(catalog.objects), setting.size(500, 5)

    def course():
        order = rng.sample(ids, 10)
        needs = [choice[0] for name in order for choice in catalog.objects[name].requires]
        return {"order": order, "knows": needs[1:], **options}

    client = AFTERWARDS.enter_context(served(*files.sources))
    rounds = [[client.request("POST", "/api/v1/check", course()) for _ in range(count)] for _ in range(10)]
    return Work(
        lambda repeat: [client.send(request) for request in rounds[repeat]],
        count,
        lambda replies: all(status == 200 for status, _ in replies),
    )


def _both(ours, peer):
    return ours and peer


COMPARISONS = [
    Comparison(
        name,
        title,
        partial(_requests, **options),
        {},
        repeats=10,
        in_process=False,
    )
    for name, title, options in (
        ("http", "HTTP check of 10 objects, with proofs", {}),
        ("http-verdict", "The same, without proofs", {"proofs": False}),
    )
]
if COMMON_CORE.exists():
    COMPARISONS.append(
        Comparison(
            "command",
            "`skillglue check` on Common Core, whole process",
            partial(_process, command=[*PROGRAM, "check", COMMON_CORE], expected="50 gaps"),
            {
                "rdflib, only parsing": partial(
                    _process,
                    command=[sys.executable, "-c", _PARSE, COMMON_CORE / "standards.owl"],
                    expected="triples",
                )
            },
            agree=_both,
            repeats=20,
            in_process=False,
        )
    )
