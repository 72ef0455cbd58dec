import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from postgres import address, postgres  # noqa: F401

import skillglue
from skillglue.service import Service, Settings, create_app, server
from skillglue.store import NamedFiles, Replica, Store, credentials


class Client(httpx.Client):
    """Paths are relative to /api/v1, and it sends a token. `stranger` sends none, and starts at the root."""

    def __init__(self, url, token):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=f"{url}/api/v1", headers=headers, trust_env=False, timeout=60, verify=False)
        self.stranger = httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False)
        self.url, self.token = url, token

    def ok(self, method, path, body=None, **options):
        response = self.request(method, path, json=body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def close(self):
        super().close()
        self.stranger.close()


@pytest.fixture
def eventually():
    def eventually(condition):
        for _ in range(1200):
            if condition():
                return
            time.sleep(0.05)
        pytest.fail("it never came true")

    return eventually


@pytest.fixture
def serve(tmp_path):
    """Start a real server on a thread, with the demo unless files are named."""
    with ExitStack() as stack:

        def serve(*files, db=tmp_path / "store.db", **settings):
            store = stack.enter_context(Store(db, create=True))
            replica = Replica(store, NamedFiles(files), skillglue.demo_sources())
            listener = stack.enter_context(server.listen("127.0.0.1", 0))
            listener.listen()
            client = Client(server.url_of(listener), credentials.first_token(store))
            client.service = Service(replica, Settings(**settings))
            running = uvicorn.Server(
                uvicorn.Config(create_app(client.service), log_config=None, access_log=False)
            )
            thread = threading.Thread(target=running.run, args=([listener.dup()],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            stack.callback(client.close)
            client.stranger.get("/healthz")
            return client

        yield serve


@pytest.fixture
def api(serve, address):  # noqa: F811
    return serve(db=address)


@pytest.fixture
def launch(tmp_path):
    """Run `skillglue serve` as a process, in a temporary folder. `prelude` is Python to run first."""
    with ExitStack() as stack:

        def launch(*arguments, token=None, prelude=""):
            program = f"{prelude}\nfrom skillglue.cli import main\nmain()"
            command = [sys.executable, "-c", program, "serve", *map(str, arguments), "--port", "0", "--json"]
            log = stack.enter_context((tmp_path / "server.log").open("a"))
            process = stack.enter_context(
                subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=log)
            )
            stack.callback(process.kill)
            line = process.stdout.readline()
            assert line, (tmp_path / "server.log").read_text()
            started = json.loads(line)
            client = Client(started["url"], token or started["token"])
            client.process, client.started = process, started
            stack.callback(client.close)
            return client

        yield launch
