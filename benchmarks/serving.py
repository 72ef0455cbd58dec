"""A real server on loopback, and a client that costs next to nothing."""

import json
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from urllib.parse import urlsplit

PROGRAM = (sys.executable, "-m", "skillglue")


class Client:
    def __init__(self, started):
        url = urlsplit(started["url"])
        self._head = f"Host: {url.netloc}\r\nAuthorization: Bearer {started['token']}\r\n"
        self._socket = socket.create_connection((url.hostname, url.port))
        self._replies = self._socket.makefile("rb")

    def request(self, method, path, body=None):
        content = (
            body
            if isinstance(body, bytes)
            else b""
            if body is None
            else body
            if isinstance(body, bytes)
            else json.dumps(body).encode()
        )
        head = f"{self._head}Content-Type: application/json\r\nContent-Length: {len(content)}"
        return f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n".encode() + content

    def send(self, request):
        """The status and the body."""
        self._socket.sendall(request)
        head = b"".join(iter(self._replies.readline, b"\r\n"))
        return int(head[9:12]), self._replies.read(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))


@contextmanager
def served(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        command = [*PROGRAM, "serve", *map(str, arguments), "--port", "0", "--json"]
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            yield Client(json.loads(server.stdout.readline()))
        finally:
            server.kill()
            server.wait()
