"""What users wait for at a large size, beside a bare parse of the same files."""

import csv
import json
import os
import random
import subprocess
from collections import deque
from functools import partial

from benchmarks.harness import AFTERWARDS, Comparison, Work, cached_bytecode
from benchmarks.large_catalog import LargeCatalog
from benchmarks.serving import PROGRAM, served

_REPEATS = 3
_MAPPINGS = 30  # in a repeat, since one that reaches many splits takes far longer than most
_SEARCHED, _SERVED = 1_000_000, 100_000  # objects


def _files(setting, objects):
    large = LargeCatalog(setting, objects)
    return large, [*large.turtle_files, large.objects_file]


def _prepare(setting, objects):
    large, files = _files(setting, objects)
    if not files[0].exists():
        large.write_turtle()
    if not files[-1].exists():
        large.write_objects()


def bare_parse(setting, objects):
    """One pass of pyoxigraph over the Turtle and one of csv.reader over the table, keeping nothing."""
    from pyoxigraph import RdfFormat, parse

    *graphs, table = _files(setting, objects)[1]

    def run(_):
        for graph in graphs:
            deque(parse(path=graph, format=RdfFormat.TURTLE), 0)
        with table.open(newline="") as file:
            deque(csv.reader(file), 0)
        return True

    return Work(run)


def search_command(setting):
    large, files = _files(setting, _SEARCHED)
    goals, peaks = large.goals(0, _REPEATS), []

    def run(repeat):
        command = [*PROGRAM, "search", *files, "--teaches", goals[repeat], "--json"]
        with subprocess.Popen(command, env=cached_bytecode(setting), stdout=subprocess.PIPE) as process:
            found = json.load(process.stdout)
            peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss / 1024)
        return found["total"] > 0

    subprocess.run([*PROGRAM, "--version"], env=cached_bytecode(setting), capture_output=True, check=True)
    return Work(run, megabytes=lambda: max(peaks))


def _upload(client, number, one, other):
    table = f"from,relation,to\n{one},includes,{other}\n"
    return client.request("PUT", f"/api/v1/sources/mapping-{number}.csv", table.encode())


def _decision(client, _, one, other):
    decision = {"source": one, "relation": "includes", "targets": [other], "accepted": True}
    return client.request("POST", "/api/v1/decisions", {"mappings": [decision]})


def mapping_added(setting, change):
    """No class is mapped twice. The search must find an object that only the mapping leads to."""
    large, files = _files(setting, _SERVED)
    client, rng = AFTERWARDS.enter_context(served(*files)), random.Random(4)
    deepest = set(large.levels[0][-1])
    teachers = {one: name for name, _, teaches, _ in large.objects() for one in teaches if one in deepest}

    def search(**question):
        return client.request("POST", "/api/v1/search", question)

    def requests(number, one):
        other = rng.choice(large.levels[1][-1])
        goal, learner = (
            search(teaches=[other], match="covers", limit=100),
            search(ready_for=large.learners(number, 1)[0]),
        )
        return change(client, number, one, other), goal, learner

    count = setting.size(_MAPPINGS, 5)
    chosen = enumerate(rng.sample(sorted(teachers.items()), _REPEATS * count))
    rounds = [(teacher, requests(number, one)) for number, (one, teacher) in chosen]

    def run(repeat):
        return [(teacher, list(map(client.send, sent))) for teacher, sent in rounds[repeat::_REPEATS]]

    def are_found(results):
        return all(
            all(status < 300 for status, _ in replies) and f'"{teacher}"'.encode() in replies[1][1]
            for teacher, replies in results
        )

    # The server builds its indexes after it has started. These wait for them.
    client.send(search(teaches=[large.classes[-1]], ready_for=[], words="lesson"))
    client.send(client.request("GET", "/api/v1/classes?words=topic"))
    return Work(run, count, are_found)


def _comparison(name, title, ours, objects):
    peers = {"a bare parse": partial(bare_parse, objects=objects)}
    prepare = partial(_prepare, objects=objects)
    return Comparison(name, title, ours, peers, prepare, repeats=_REPEATS, in_process=False, is_floor=True)


COMPARISONS = [
    _comparison("search-command", "`skillglue search`, 1,000,000 objects", search_command, _SEARCHED),
    _comparison(
        "mapping-upload",
        "A mapping is uploaded, then two searches",
        partial(mapping_added, change=_upload),
        _SERVED,
    ),
    _comparison(
        "mapping-review",
        "A mapping is accepted, then two searches",
        partial(mapping_added, change=_decision),
        _SERVED,
    ),
]
