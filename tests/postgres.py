"""A throwaway PostgreSQL on loopback. Import these fixtures into a conftest.py."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

PASSWORD = "pa55-of-the-test-database"


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "-U", "tester", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-sync")

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", "data", *arguments]
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
        subprocess.run(
            command, cwd=self.folder, user=self.user, env=environment, check=True, capture_output=True
        )

    def start(self):
        settings = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", settings)

    def crash(self):
        """Stop without a checkpoint, so that the next start must recover."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def url(self, database):
        return f"postgresql://tester:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        import psycopg

        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="session")
def postgres(need):
    found = need(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "PostgreSQL's programs")
    with tempfile.TemporaryDirectory(prefix="skillglue-postgres-") as folder:
        server = Postgres(found[-1].parent, Path(folder))
        server.start()
        yield server
        server.crash()


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, tmp_path):
    """Where a new store can be made, on each database in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("postgres").new_database()
