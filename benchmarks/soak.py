"""Mixed reads and writes against a real server on loopback: python -m benchmarks.soak.

It exits with 1 on any unexpected status, or if an acknowledged write is lost or doubled, before or after a
kill -9. Each client rewrites a fixed set of objects, so memory should stay level.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.serving import PROGRAM
from benchmarks.shapes import write_shape

CLIENTS = 6
MOST_REQUESTS = 100_000  # for each client
OWN_OBJECTS = 50
OWN_LEARNERS = 20
SAMPLES = 10


class Client:
    """It writes only under its own names, and so knows what the server must hold."""

    def __init__(self, number, http, files, size):
        self.name, self.http, self.files, self.size = f"client{number}", http, files, size
        self.chance = random.Random(number)
        self.statuses, self.faults, self.revisions = Counter(), [], []
        self.titles = {}  # by id; None for an object that was removed
        self.events = {f"{self.name}-{n}": set() for n in range(OWN_LEARNERS)}

    def run(self, deadline):
        weights = {
            self.check: 400,
            self.search: 100,
            self.plan: 10,
            self.browse: 20,
            self.mastery: 100,
            self.answer: 200,
            self.erase: 3,
            self.put: 100,
            self.remove: 20,
            self.upload: 0.5,
        }
        while time.monotonic() < deadline and self.statuses.total() < MOST_REQUESTS:
            self.chance.choices(list(weights), weights.values())[0]()

    def send(self, method, path, also=None, **options):
        response = self.http.request(method, path if path.startswith("/") else f"/api/v1/{path}", **options)
        self.statuses[response.status_code] += 1
        self.expect(response.status_code in (200, also), f"{method} {path}: {response.status_code}")
        return response

    def expect(self, holds, fault):
        if not holds:
            self.faults.append(fault)

    def topic(self):
        return f"a{self.chance.randrange(self.size // 2)}"

    def learner(self):
        return self.chance.choice(list(self.events))

    def check(self):
        self.send(
            "POST", "check", json={"order": [f"o{n}" for n in self.chance.sample(range(self.size), 10)]}
        )

    def search(self):
        self.send("POST", "search", json={"teaches": [self.topic()], "ready_for": [self.topic()]})

    def plan(self):
        self.send("POST", "plan", also=409, json={"goals": [self.files.goal], "time_limit": 0.2})

    def browse(self):
        self.send("GET", "/search", params={"goal": self.topic()})

    def mastery(self):
        self.send("GET", f"learners/{self.learner()}/{self.chance.choice(['mastery', 'next'])}")

    def answer(self):
        """One new answer, and now and then one that was sent before."""
        learner = self.learner()
        events = [f"e{self.statuses.total()}", *sorted(self.events[learner])[: self.chance.randrange(2)]]
        given = [{"learner": learner, "event_id": e, "skill": self.topic(), "correct": True} for e in events]
        counts = self.send("POST", "answers", json={"answers": given}).json()
        self.expect(counts == {"recorded": 1, "repeated": len(events) - 1}, f"{learner}: {counts}")
        self.events[learner].update(events)

    def erase(self):
        learner = self.learner()
        counts = self.send("DELETE", f"learners/{learner}").json()
        self.expect(counts == {"erased": len(self.events[learner])}, f"{learner}: {counts}")
        self.events[learner].clear()

    def put(self):
        name, title = f"{self.name}-{self.chance.randrange(OWN_OBJECTS)}", str(self.statuses.total())
        body = {"title": title, "teaches": [self.topic()], "requires": [self.topic()], "minutes": 10}
        self.wrote(name, title, self.send("PUT", f"objects/{name}", json=body))

    def remove(self):
        if held := [name for name, title in self.titles.items() if title and name != self.name]:
            name = self.chance.choice(held)
            self.wrote(name, None, self.send("DELETE", f"objects/{name}"))

    def upload(self):
        title = str(self.statuses.total())
        table = f"id,title,requires,teaches\n{self.name},{title},,{self.topic()}\n"
        self.wrote(self.name, title, self.send("PUT", f"sources/{self.name}.csv", content=table))

    def wrote(self, name, title, response):
        self.titles[name] = title
        self.revisions.append(int(response.headers["skillglue-revision"]))

    def verify(self):
        for name, title in self.titles.items():
            found = self.send("GET", f"objects/{name}", also=404)
            self.expect((found.json()["title"] if found.is_success else None) == title, f"{name} is stale")
        for learner, events in self.events.items():
            stored = [
                a["event_id"] for a in self.send("GET", f"learners/{learner}/answers").json()["answers"]
            ]
            self.expect(sorted(stored) == sorted(events), f"{learner} has other answers")


@contextmanager
def connected(folder, sources, token=None):
    """A client of a new server, which is killed afterwards, and the token."""
    command = [*PROGRAM, "serve", *map(str, sources), "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            started = json.loads(server.stdout.readline())
            token = token or started["token"]
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=started["url"], headers=headers, trust_env=False, timeout=60) as http:
                yield http, token
        finally:
            server.kill()


def resident_megabytes(http):
    return float(re.search(r"(?m)^process_resident_memory_bytes (.+)", http.get("/metrics").text)[1]) / 1e6


def soak(folder, seconds, size):
    """The faults. Memory and counts are printed as it goes."""
    files = write_shape(folder / "sources", "tree", size)
    with connected(folder, files.sources) as (http, token), ThreadPoolExecutor(CLIENTS) as pool:
        clients = [Client(number, http, files, size) for number in range(CLIENTS)]
        started = time.monotonic()
        running = [pool.submit(client.run, started + seconds) for client in clients]
        print("| Seconds | Requests | Resident MB |\n|---|---|---|")
        for _ in range(SAMPLES):
            wait(running, seconds / SAMPLES)
            sent = sum(sum(client.statuses.copy().values()) for client in clients)
            print(
                f"| {time.monotonic() - started:.0f} | {sent:,} | {resident_megabytes(http):.0f} |",
                flush=True,
            )
        for run in running:
            run.result()
        for client in clients:
            client.verify()
    with connected(folder, files.sources, token) as (http, _):
        for client in clients:
            client.http = http
            client.verify()
        last = http.get("/api/v1/info").json()["revision"]
    revisions = sorted(revision for client in clients for revision in client.revisions)
    statuses = sum((client.statuses for client in clients), Counter())
    print(f"Statuses: {dict(statuses)}. Catalog writes: {len(revisions):,}.")
    miscounted = (
        [] if revisions == list(range(1, last + 1)) else ["the writes did not make one revision each"]
    )
    return [*miscounted, *(fault for client in clients for fault in client.faults)]


def main():
    parser = argparse.ArgumentParser(description="Hold the service under mixed reads and writes.")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--size", type=int, default=20_000, help="objects, and as many classes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        faults = soak(Path(folder), arguments.seconds, arguments.size)
    print("\n".join(faults[:20]) or "No unexpected status, and nothing lost or doubled.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
