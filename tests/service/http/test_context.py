"""Work whose client has gone stops."""

import json
import socket
import threading
from urllib.parse import urlsplit

import pytest

from skillglue.catalog import Catalog


@pytest.mark.parametrize(
    ("request_line", "body"), [("POST /api/v1/check", {"pairwise": True}), ("GET /download?format=html", {})]
)
def test_abandoned_checks_free_their_threads(serve, monkeypatch, eventually, request_line, body):
    api, check, started, ended, test_over = serve(), Catalog.check, [], [], threading.Event()

    def endless(*arguments, **options):
        started.append(None)
        try:
            while not test_over.wait(0.02):
                check(*arguments, **options)
        finally:
            ended.append(None)

    monkeypatch.setattr(Catalog, "check", endless)
    text, url = json.dumps(body), urlsplit(api.url)
    request = f"{request_line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(text)}\r\n\r\n{text}"
    clients = [socket.create_connection((url.hostname, url.port)) for _ in range(20)]
    try:
        for client in clients:
            client.sendall(request.encode())
        eventually(lambda: len(started) == 16)
        for client in reversed(clients):
            client.close()
        assert api.ok("POST", "search")["total"] > 0
        eventually(lambda: len(ended) == len(started))
    finally:
        test_over.set()
