import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def need():
    """Skip a test whose outside part is missing, except in CI, where everything must run."""

    def need(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return present

    return need


@pytest.fixture(scope="session")
def data(need):
    need(SHARED_DATA.is_dir(), "the real files in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def java(need):
    return need(shutil.which("java"), "a Java runtime")


@pytest.fixture(scope="session")
def chromium(need):
    return need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")


@pytest.fixture
def file(tmp_path):
    """Write text or bytes under a temporary folder, and return the path."""

    def file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return file


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command in this process, and return its status, stdout and stderr."""
    from skillglue.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["skillglue", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code, *capsys.readouterr())

    return run


def pytest_collection_modifyitems(items):
    """A browser's steps can overtake a page on a busy machine. The summary names each test that ran again."""
    for item in items:
        if "browse" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2))


def pytest_make_parametrize_id(val, argname):
    """Archives hold the time, so their bytes would give each parallel worker other test ids."""
    return argname if isinstance(val, bytes) else None
