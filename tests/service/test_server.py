"""The commands, as users run them."""

import json
import socket
import subprocess
import sys

import pytest

from skillglue.learners import BktModel, BktParameters


@pytest.fixture
def run(tmp_path):
    def run(*arguments, status=0):
        command = [sys.executable, "-m", "skillglue", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return (
            done.stderr if status == 2 else json.loads(done.stdout) if "--json" in arguments else done.stdout
        )

    return run


def test_a_restart_serves_the_named_files_and_only_what_was_added_to_them(launch, file, run):
    def order(*arguments):
        return launch(*arguments, token="none").stranger.post("/api/v1/check").json()["order"]

    course = file("a.csv", "id,teaches\na,x\n")
    file("b.csv", "id,teaches\nb,x\n")
    first = launch("a.csv")
    first.ok("PUT", "sources/upload.csv", content="id,teaches\nuploaded,x\n")
    first.process.kill()
    course.write_text("id,teaches\nfresh,x\n")
    assert order(course) == ["fresh", "uploaded"]
    assert order("b.csv") == ["b"]
    assert "several stores" in run("token", "list", status=2)


def test_import_fills_the_store_that_serve_and_other_commands_read(launch, file, run, tmp_path):
    file("course/units.csv", "id,requires,teaches\none,,a\ntwo,b,\n")
    assert run("import", "course", "--json")["added"] == ["course/units.csv"]
    repeated = run("import", tmp_path / "course/units.csv", "--json")
    assert (repeated["unchanged"], repeated["revision"]) == (["course/units.csv"], 1)
    token = run("token", "create", "lms").strip()
    BktModel(BktParameters(prior=0.9)).save(tmp_path / "bkt.json")
    api = launch("--model", "bkt.json", "--allow-host", "lms.example", token=token)
    assert api.started["token"] is None
    assert api.stranger.post("/api/v1/check").status_code == 401
    api.ok("POST", "answers", {"answers": [{"learner": "l", "event_id": "1", "skill": "a", "correct": True}]})
    assert api.ok("GET", "learners/l/mastery")["knows"] == ["a"]
    assert api.stranger.get(run("token", "link", "--url", api.url).strip()).status_code == 303

    assert run("export", "out", "--json") == {"sources": 1, "edits": 0, "answers": 1}
    assert run("import", "out", "--db", "copy.db", "--json")["answers"] == 1
    assert run("check", "--db", "copy.db", "--json", status=1) == api.ok("POST", "check")
    run("token", "revoke", "lms")
    assert api.get("learners").status_code == 401
    assert [row["kind"] for row in run("token", "list", "--json")["tokens"]] == ["link", "session"]


def test_a_start_that_fails_says_why_and_leaves_no_store(run, tmp_path):
    assert "absent.csv" in run("serve", "absent.csv", "--port", "0", status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in run("serve", "--port", taken.getsockname()[1], status=2)
    assert not list(tmp_path.iterdir())
