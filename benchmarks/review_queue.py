"""How long a reviewer waits, on a server with a large untagged catalog.

python -m benchmarks.review_queue [--size 100000]
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.serving import served

STEPS = 8


def write_catalog(folder, size):
    """As many classes as objects. Each object's title has most of the words of one class."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghilmnoprstu", k=7)) for _ in range(20_000)]
    labels = [draw.sample(words, 5) for _ in range(size)]
    tables = {
        "classes.csv": [
            ("id", "label", "parent"),
            *((f"c{n}", " ".join(label), f"c{n // 10}" if n >= 10 else "") for n, label in enumerate(labels)),
        ],
        "objects.csv": [
            ("id", "title"),
            *((f"o{n}", " ".join(draw.choice(labels)[:4])) for n in range(size)),
        ],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    return [folder / name for name in tables]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=100_000)
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as folder, served(*write_catalog(Path(folder), size)) as client:
        seconds = {"skip": [], "decision": [], "next page": []}

        def ask(method, path, body=None, timed=None):
            start = time.perf_counter()
            status, reply = client.send(client.request(method, path, body))
            assert status == 200, reply
            if timed:
                seconds[timed].append(time.perf_counter() - start)
            return reply

        def read_queue():
            return json.loads(ask("GET", "/api/v1/review/queue?limit=20"))

        start = time.perf_counter()
        ask("POST", "/api/v1/review/start")
        while not (items := read_queue()["items"]):
            time.sleep(0.5)
        print(f"{size:,} classes and objects. First row: {time.perf_counter() - start:.1f} s", flush=True)
        for phase, some in (("While suggesting", items[:STEPS]), ("Once stopped", items[STEPS : 2 * STEPS])):
            for item in some:
                page, best = f"/review/queue?at={item['id']}", item["candidates"][0]["classes"][0]
                tag = {"object": item["id"], "kind": "addresses", "class_id": best, "accepted": True}
                ask("GET", page, timed="skip")
                ask("POST", "/api/v1/decisions", {"tags": [tag]}, "decision")
                ask("GET", page, timed="next page")
            for name, times in seconds.items():
                print(f"{phase}, {name}: median {statistics.median(times):.3f} s, at most {max(times):.3f} s")
                times.clear()
            ask("POST", "/api/v1/review/stop")


if __name__ == "__main__":
    main()
