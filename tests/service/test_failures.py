"""Nothing acknowledged is lost or doubled."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from skillglue.model.changes import PutSource
from skillglue.store import NamedFiles, Replica

DIE_MID_IMPORT = """
import os, sqlalchemy
@sqlalchemy.event.listens_for(sqlalchemy.Engine, "before_cursor_execute")
def die(connection, cursor, statement, parameters, *rest):
    if statement.startswith("INSERT INTO skillglue_changes") and "last.csv" in str(parameters):
        os.kill(os.getpid(), 9)
"""


def answers(*events):
    return {
        "answers": [{"learner": "ann", "event_id": e, "skill": "Ratios", "correct": True} for e in events]
    }


def events(api):
    return sorted(answer["event_id"] for answer in api.ok("GET", "learners/ann/answers")["answers"])


def objects(api):
    return api.ok("POST", "check")["order"]


def test_kill_9_under_concurrent_writers(launch, address, eventually):
    api, acknowledged = launch("--db", address), []

    def write(writer):
        with suppress(httpx.TransportError):
            for number in count():
                name = f"{writer}{number}"
                api.ok("POST", "answers", answers(name))
                api.ok("PUT", f"objects/{name}", {})
                acknowledged.append(name)

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, writer) for writer in "abcd"]
        try:
            eventually(lambda: len(acknowledged) >= 40)
        finally:
            api.process.kill()
    assert [writer.result() for writer in writers] == [None] * 4
    again = launch("--db", address, token=api.token)
    assert again.started["token"] is None
    assert set(acknowledged) <= set(events(again)) & set(objects(again))
    assert again.ok("POST", "answers", answers(*acknowledged))["recorded"] == 0


def test_kill_9_during_changes_of_every_kind(launch, address, eventually):
    api, acknowledged = launch("--db", address), {}
    api.ok("PUT", "sources/topics.csv", content="id,label,parent\nt,Top,\n")

    def steps(name):
        verdict = {"object": name, "kind": "assesses", "class_id": "Top", "accepted": True}
        yield "PUT", f"sources/{name}.csv", {"content": f"id,teaches,Teacher\n{name},Top,x\n"}
        yield "PUT", f"source-options/{name}.csv", {"json": {"columns": {"Teacher": "other"}}}
        yield "PUT", "source-order", {"json": {"names": [f"{name}.csv", "topics.csv"]}}
        yield "PATCH", f"objects/{name}", {"json": {"minutes": 7}}
        yield "POST", "classes", {"json": {"label": f"Old {name}", "parent": "Top"}}
        yield "PATCH", f"classes/Old {name}", {"json": {"label": f"New {name}"}}
        yield (
            "POST",
            "mappings",
            {"json": {"subject": f"New {name}", "relation": "close", "objects": ["Top"]}},
        )
        yield "POST", "decisions", {"json": {"tags": [verdict]}}
        yield "PUT", f"courses/{name}", {"json": {"order": [name]}}
        yield "PUT", f"objects/{name}-extra", {}
        yield "DELETE", f"objects/{name}-extra", {}

    def write(writer):
        with suppress(httpx.TransportError):
            for name in (f"{writer}{number}" for number in count()):
                for method, path, options in steps(name):
                    made = api.request(method, path, **options).raise_for_status().json()["revision"]
                    acknowledged[made] = None
                acknowledged[api.ok("POST", f"history/{made}/undo")["revision"]] = name

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write, writer) for writer in "ab"]
        try:
            eventually(lambda: len(acknowledged) >= 30 or any(writer.done() for writer in writers))
        finally:
            api.process.kill()
    assert [writer.result() for writer in writers] == [None] * 2
    again = launch("--db", address, token=api.token)
    logged = {each["revision"] for each in again.ok("GET", "history?limit=200")["revisions"] if each["count"]}
    assert set(acknowledged) <= logged
    finished = list(filter(None, acknowledged.values()))
    assert finished
    for name in finished:
        item, added = (
            again.ok("GET", f"objects/{name}"),
            again.ok("POST", "explain", {"id": f"New {name}"})["id"],
        )
        assert (item["minutes"], item["assesses"]) == (7, ["t"]) and f"{name}-extra" in objects(again)
        assert added in {mapping["subject"] for mapping in again.ok("GET", "mappings")["mappings"].values()}
        assert again.ok("GET", f"courses/{name}")["terms"][0]["objects"] == [name]
        assert again.ok("GET", f"source-options/{name}.csv")["options"]["columns"] == {"Teacher": "other"}


def test_a_server_killed_mid_import_leaves_the_catalog_as_it_was(launch, serve, address):
    api = launch("--db", address, prelude=DIE_MID_IMPORT)
    api.ok("PUT", "sources/first.csv", content=b"id,teaches\nold,a\n")
    large = b"<a:a> a <http://www.w3.org/2002/07/owl#Class> .\n" + b"# more than SQLite's cache\n" * 150_000
    uploads = {"first.csv": b"id,teaches\nnew,a\n", "large.ttl": large, "last.csv": b"id,teaches\nlast,a\n"}
    files = [("files", upload) for upload in uploads.items()]
    with pytest.raises(httpx.TransportError):
        api.post("sources", files=files)
    assert api.process.wait() == -9
    again = serve(db=address)
    again.headers = api.headers
    assert (objects(again), again.ok("GET", "info")["revision"]) == (["old"], 1)
    again.ok("POST", "sources", files=files)
    assert objects(again) == ["new", "last"]


def test_two_replicas_that_start_together_agree(launch, postgres, eventually):
    url = postgres.new_database()
    with ThreadPoolExecutor(8) as pool:
        replicas = list(pool.map(lambda _: launch("--db", url), range(2)))
        (owner,) = [replica for replica in replicas if replica.token]
        for replica in replicas:
            replica.headers = owner.headers

        def write(number):
            replica = replicas[number % 2]
            new = replica.ok("POST", "answers", answers(str(number // 2)))["recorded"]
            if number % 5:
                return new, replica.ok("PUT", f"objects/{number}", {"teaches": ["Ratios"]})["revision"]
            table = f"id,teaches\n{number},Ratios\n"
            return new, replica.ok("PUT", f"sources/{number}.csv", content=table)["revision"]

        replicas[0].ok("PUT", "sources/first.csv", content="id,teaches\nfirst,Ratios\n")
        new, revisions = zip(*pool.map(write, range(40)), strict=True)
    assert (sum(new), sorted(revisions)) == (20, list(range(2, 42)))
    eventually(lambda: {each.post("check").headers["skillglue-revision"] for each in replicas} == {"41"})
    assert replicas[0].ok("POST", "check") == replicas[1].ok("POST", "check")
    assert (len(objects(replicas[0])), len(events(replicas[1]))) == (41, 20)


def test_reads_go_on_while_postgresql_is_down_and_writes_recover(serve, postgres, eventually):
    url = postgres.new_database()
    api, other = serve(db=url, private=True), serve(db=url)
    api.ok("PUT", "objects/before", {})
    api.ok("POST", "answers", answers("before"))
    postgres.crash()
    try:
        eventually(
            lambda: api.stranger.get("/readyz", headers=api.headers).json() == {"ok": True, "store": "down"}
        )
        assert objects(api)[-1] == "before"
        for response in (
            api.put("objects/during"),
            api.put("sources/a.csv", content="id,teaches\na,b\n"),
            api.post("answers", json=answers("during")),
            api.get("learners/ann/mastery"),
        ):
            assert (response.status_code, response.headers["retry-after"]) == (503, "1")
            assert "127.0.0.1" not in response.text
    finally:
        postgres.start()
    api.ok("PUT", "objects/after", {})
    assert api.ok("POST", "answers", answers("before", "after"))["recorded"] == 1
    eventually(lambda: objects(other)[-2:] == ["before", "after"])
    eventually(lambda: api.stranger.get("/readyz", headers=api.headers).json()["store"] == "up")


def test_a_replica_that_cannot_load_a_revision_keeps_the_last_and_is_not_ready(serve, file, eventually):
    api = serve()
    topics = NamedFiles([file("topics.csv", "id,label,parent\nt,this or that,\n")])
    # Only with that taxonomy is the cell one class, and not a choice, which cannot be taught.
    Replica(api.service.store, topics).apply([PutSource("a.csv", b"id,teaches\na,this or that\n")])
    eventually(lambda: api.stranger.get("/readyz").status_code == 503)
    assert api.ok("GET", "info")["revision"] == 0
    api.ok("DELETE", "sources/a.csv")
    eventually(lambda: api.stranger.get("/readyz").status_code == 200)
