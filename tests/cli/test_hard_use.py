"""The real program, under a full disk, a closed pipe, an old terminal and Ctrl-C."""

import os
import resource
import subprocess
import sys

import pytest

import skillglue

DEMO = skillglue.demo_sources()


def start(*arguments, stdout=subprocess.PIPE, **options):
    command = [sys.executable, "-m", "skillglue", *map(str, arguments)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, **options)


def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(file):
    course = file("o.csv", "id,requires\n" + "".join(f"o{i},c{i}\n" for i in range(5_000)))
    with start("check", course) as program:
        assert program.stdout.readline().startswith(b"GAP o0")
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 1)


def test_output_to_a_full_disk_is_an_error(need):
    need(os.path.exists("/dev/full"), "/dev/full")
    with open("/dev/full", "w") as full, start("check", *DEMO, "--knows", "R3", stdout=full) as program:
        assert (program.stderr.read().count(b"\n"), program.wait()) == (1, 2)


def test_a_full_disk_leaves_the_old_file(file):
    old = file("unit.xml", "old")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with start("assemble", *DEMO, "--allow-gaps", "-o", old, preexec_fn=limit_file_size) as program:
        assert b"unit.xml: cannot write it" in program.communicate()[1]
    assert (program.returncode, old.read_text(), os.listdir(old.parent)) == (2, "old", ["unit.xml"])


def test_ctrl_c_during_a_write_leaves_the_old_file(run, file, monkeypatch):
    old = file("unit.xml", "old")
    monkeypatch.setattr(os, "fsync", lambda _: os.kill(os.getpid(), 2))
    assert run("assemble", *DEMO, "--allow-gaps", "-o", old).status == 130
    assert (old.read_text(), os.listdir(old.parent)) == ("old", ["unit.xml"])


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_terminal_that_is_not_utf_8(file, encoding):
    course = file("o.csv", "id,requires\nA,分数\n")
    with start("check", course, env=os.environ | {"PYTHONIOENCODING": encoding}) as program:
        out, err = program.communicate()
    assert (program.returncode, err) == (1, b"")
    assert b'needs "\\u5206\\u6570"' in out


def test_a_small_check_imports_nothing_heavy():
    with start("check", *DEMO, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}) as program:
        imported = {
            line.rpartition("|")[2].strip() for line in program.communicate()[1].decode().splitlines()
        }
    assert "pyoxigraph" in imported
    assert imported.isdisjoint(
        {"numpy", "scipy", "rdflib", "owlready2", "rich", "jinja2", "fastapi", "sqlalchemy"}
    )
