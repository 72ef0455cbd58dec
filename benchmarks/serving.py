"""A real server on loopback, and a client that costs next to nothing."""

import json
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from urllib.parse import urlsplit

from benchmarks.harness import cached_bytecode

PROGRAM = (sys.executable, "-m", "skillglue")


def command(setting, *arguments, folder=None):
    """A function that runs it. The answer may be no, but there must be one."""

    def run():
        line, environment = [*PROGRAM, *map(str, arguments)], cached_bytecode(setting)
        done = subprocess.run(line, cwd=folder, env=environment, capture_output=True)
        if done.returncode > 1 or b"Traceback" in done.stderr:
            raise SystemExit(f"{arguments}: {done.stderr.decode()}")

    return run


class Client:
    def __init__(self, started):
        url = urlsplit(started["url"])
        self._head = f"Host: {url.netloc}\r\nAuthorization: Bearer {started['token']}\r\n"
        self._socket = socket.create_connection((url.hostname, url.port))
        self._replies = self._socket.makefile("rb")

    def request(self, method, path, body=None):
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        head = f"{self._head}Content-Type: application/json\r\nContent-Length: {len(content)}"
        return f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n".encode() + content

    def send(self, request):
        """The status and the body."""
        self._socket.sendall(request)
        head = b"".join(iter(self._replies.readline, b"\r\n"))
        return int(head[9:12]), self._replies.read(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))

    def ask(self, method, path, body=None):
        status, content = self.send(self.request(method, path, body))
        if status not in (200, 201):
            raise SystemExit(f"{path}: {status} {content[-500:].decode()}")


@contextmanager
def served(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        line = [*PROGRAM, "serve", *map(str, arguments), "--port", "0", "--json"]
        server = subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            yield Client(json.loads(server.stdout.readline()))
        finally:
            server.kill()
            server.wait()
