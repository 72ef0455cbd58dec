"""Mixed reads and writes against a real server on loopback: python -m benchmarks.soak.

It exits with 1 on any unexpected status, or if an acknowledged write is lost or doubled, before or after a
kill -9. The writes are answers, changes of every kind, review decisions and undoing. Each client rewrites a
fixed set of things, so memory should stay level.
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
from urllib.parse import quote

import httpx

from benchmarks.serving import PROGRAM
from benchmarks.shapes import write_shape
from skillglue.model import Relation

CLIENTS = 6
MOST_REQUESTS = 100_000  # for each client
OWN_OBJECTS = 50
OWN_LEARNERS = 20
OWN_OTHERS = 5  # classes, mappings, decisions of each kind, and courses
SAMPLES = 10


class Client:
    """It writes only under its own names, and so knows what the server must hold."""

    def __init__(self, number, http, files, size):
        self.name, self.http, self.files, self.size = f"client{number}", http, files, size
        self.chance = random.Random(number)
        self.statuses, self.faults, self.revisions = Counter(), [], []
        self.held = {}  # by kind and name: the stamp last written there, or None if it was removed
        self.last = None  # the revision that may be undone, its kind and name, and what was held before
        self.own = number + 1  # of the loaded object and class that it decides on and maps
        self.notes = [f"{self.name}-{letter}.csv" for letter in "xy"]  # sources that it orders
        self.actions = Counter()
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
            self.edit: 30,
            self.upload: 1,
            self.remove_source: 0.5,
            self.set_options: 0.5,
            self.reorder: 0.5,
            self.add_class: 1,
            self.rename_class: 1,
            self.map: 3,
            self.decide_tag: 10,
            self.decide_mapping: 3,
            self.discard: 3,
            self.save_course: 10,
            self.undo: 20,
        }
        for name in self.notes:
            self.wrote("notes", name, None, self.put_source(name, name, "Notes"))
        for action in weights:  # so that a short run tries each
            self.take(action)
        while time.monotonic() < deadline and self.statuses.total() < MOST_REQUESTS:
            self.take(self.chance.choices(list(weights), weights.values())[0])

    def take(self, action):
        written = len(self.revisions)
        action()
        self.actions[action.__name__] += len(self.revisions) - written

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
        counts = self.send("DELETE", f"learners/{learner}", also=404).json()
        self.expect(counts.get("erased", 0) == len(self.events[learner]), f"{learner}: {counts}")
        self.events[learner].clear()

    def stamp(self):
        return f"{self.name} at {self.statuses.total()}"

    def pick(self, kind):
        """One thing of this kind that the server holds, if there is any."""
        names = [name for (each, name), stamp in self.held.items() if each == kind and stamp]
        return self.chance.choice(names) if names else None

    def wrote(self, kind, name, stamp, response):
        self.revisions.append(int(response.headers["skillglue-revision"]))
        self.last = (self.revisions[-1], kind, name, self.held.get((kind, name)))
        self.held[kind, name] = stamp

    def put(self):
        name, title = f"{self.name}-{self.chance.randrange(OWN_OBJECTS)}", self.stamp()
        body = {"title": title, "teaches": [self.topic()], "requires": [self.topic()], "minutes": 10}
        self.wrote("object", name, title, self.send("PUT", f"objects/{name}", json=body))

    def edit(self):
        """An object from a file, which its edit must overlay."""
        name, title = f"o{self.own}", self.stamp()
        self.held.setdefault(("loaded object", name), f"Lesson {self.own}")
        self.wrote("loaded object", name, title, self.send("PATCH", f"objects/{name}", json={"title": title}))

    def remove(self):
        if name := self.pick("object"):
            self.wrote("object", name, None, self.send("DELETE", f"objects/{name}"))

    def put_source(self, name, object_id, title):
        table = f"id,title,requires,teaches\n{object_id},{title},,{self.topic()}\n"
        return self.send("PUT", f"sources/{name}", content=table)

    def upload(self):
        title = self.stamp()
        self.wrote("source", self.name, title, self.put_source(f"{self.name}.csv", self.name, title))

    def remove_source(self):
        if name := self.pick("source"):
            self.wrote("source", name, None, self.send("DELETE", f"sources/{name}.csv"))

    def set_options(self):
        name = self.notes[0]
        ignore = None if self.held.get(("options", name)) else ["untagged-objects"]
        response = self.send("PUT", f"source-options/{name}", json={"ignore": ignore or []})
        self.wrote("options", name, ignore, response)

    def reorder(self):
        names = self.held.setdefault(("order", ""), self.notes)[::-1]
        self.wrote("order", "", names, self.send("PUT", "source-order", json={"names": names}))

    def add_class(self):
        if sum(kind == "class" for kind, _ in self.held) < OWN_OTHERS:
            label = self.stamp()
            response = self.send("POST", "classes", json={"label": label, "parent": self.topic()})
            self.wrote("class", response.json()["added"][0], label, response)

    def rename_class(self):
        if name := self.pick("class"):
            label = self.stamp()
            response = self.send("PATCH", f"classes/{quote(name, safe='')}", json={"label": label})
            self.wrote("class", name, label, response)

    def other_class(self):
        return f"b{self.size // 2 - 1 - self.chance.randrange(OWN_OTHERS)}"

    def map(self):
        target, stamp = self.other_class(), self.stamp()
        pair = {"subject": target, "relation": Relation.BROAD, "objects": [f"a{self.own}"]}
        body = {**pair, "justification": stamp}
        self.wrote("mapping", target, stamp, self.send("POST", "mappings", json=body))

    def decide(self, kind, target, row):
        row |= {"accepted": self.chance.random() < 0.5, "why": (stamp := self.stamp())}
        self.wrote("decision", (kind, target), stamp, self.send("POST", "decisions", json={kind: [row]}))

    def decide_tag(self):
        target = self.other_class()
        self.decide("tags", target, {"object": f"o{self.own}", "kind": "teaches", "class_id": target})

    def decide_mapping(self):
        target = self.other_class()
        source = f"a{CLIENTS + self.own}"
        self.decide("mappings", target, {"source": source, "relation": "includes", "targets": [target]})

    def stamped(self, kind):
        """The key and the stamp of each mapping or decision of this client that the server lists."""
        lists = self.send("GET", f"{kind}s").json().values()
        stamps = (
            (key, row.get("why") or row["justification"]) for rows in lists for key, row in rows.items()
        )
        return [(key, stamp) for key, stamp in stamps if stamp.startswith(f"{self.name} ")]

    def discard(self):
        kind = self.chance.choice(["mapping", "decision"])
        if name := self.pick(kind):
            (key,) = (key for key, stamp in self.stamped(kind) if stamp == self.held[kind, name])
            self.wrote(kind, name, None, self.send("DELETE", f"edits/{kind}/{quote(key, safe='')}"))

    def save_course(self):
        name, title = f"{self.name}-{self.chance.randrange(OWN_OTHERS)}", self.stamp()
        body = {"title": title, "order": self.files.order, "knows": [self.topic()]}
        self.wrote("course", name, title, self.send("PUT", f"courses/{name}", json=body))

    def undo(self):
        """Its own latest write, which may be an undoing itself."""
        revision, kind, name, before = self.last
        if kind != "notes":
            self.wrote(kind, name, before, self.send("POST", f"history/{revision}/undo"))

    def read_back(self, kind, name):
        match kind:
            case "object" | "loaded object" | "source" | "course":
                found = self.send("GET", f"{'courses' if kind == 'course' else 'objects'}/{name}", also=404)
                return found.json()["title"] if found.is_success else None
            case "class":
                found = self.send("GET", "classes", params={"words": name}).json()["classes"]
                return next((each["label"] for each in found if each["id"] == name), None)
            case "options":
                return self.send("GET", f"source-options/{name}").json()["options"]["ignore"] or None
            case "order":
                listed = (source["name"] for source in self.send("GET", "sources").json()["sources"])
                return [each for each in listed if each in self.notes]

    def verify(self):
        for (kind, name), stamp in self.held.items():
            if kind not in ("mapping", "decision", "notes"):
                self.expect(self.read_back(kind, name) == stamp, f"the {kind} {name} is stale")
        for kind in ("mapping", "decision"):
            written = sorted(stamp for (each, _), stamp in self.held.items() if each == kind and stamp)
            stored = sorted(stamp for _, stamp in self.stamped(kind))
            self.expect(stored == written, f"{self.name} has other {kind}s")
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
    print(f"Writes by kind: {dict(sum((client.actions for client in clients), Counter()))}.")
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
