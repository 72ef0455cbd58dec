import json
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from lxml import html

from skillglue.store import credentials

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate cert.pem; ssl_certificate_key key.pem;
    client_max_body_size 64m;
    location / {{
      proxy_pass {upstream};
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-Proto $scheme;
      proxy_set_header X-Forwarded-For $remote_addr;
    }}
  }}
}}
"""


@pytest.fixture
def proxied(serve, need, tmp_path, eventually):
    """A server, and a client that reaches it through nginx and verifies its certificate."""
    api, nginx = serve(), need(shutil.which("nginx"), "nginx")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    address = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*certify.split(), *address], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, upstream=api.url))
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    client = httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False, timeout=60)

    def answers():
        with suppress(httpx.TransportError):
            return client.get("/static/mark.svg").is_success

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process, client:
        try:
            eventually(answers)
            yield api, client
        finally:
            process.terminate()


def test_signing_in_and_writing_behind_nginx_with_tls(proxied):
    api, client = proxied
    origin = str(client.base_url).rstrip("/")
    refused = client.get("/", headers={"Accept": "text/html"})
    assert refused.status_code == 401 and f"--db STORE --url {origin}" in refused.text
    assert "store.db" not in refused.text
    welcome = client.get("/sign-in", params={"code": credentials.create_link(api.service.store)})
    assert {"Secure", "HttpOnly"} <= set(welcome.headers["set-cookie"].split("; "))
    (form,) = html.fromstring(client.get("/sources").text).xpath("//form[@action='/sources']")
    sending = {"data": dict(form.form_values()), "files": {"files": ("c.csv", "id,teaches\na,b\n")}}
    assert client.post("/sources", headers={"Origin": "https://example.org"}, **sending).status_code == 403
    done = client.post("/sources", headers={"Origin": origin}, follow_redirects=True, **sending)
    assert str(done.url) == f"{origin}/sources?done=1" and "Added c.csv." in done.text
    cookie = dict(client.cookies)
    client.post("/sign-out", headers={"Origin": origin})
    client.cookies = cookie
    assert client.get("/sources").status_code == 401


def test_signing_in_twice_and_then_out_ends_both(serve):
    api = serve()
    store, browser = api.service.store, api.stranger
    browser.get("/sign-in", params={"code": credentials.create_link(store)})
    first = dict(browser.cookies)
    browser.get("/sign-in", params={"code": credentials.create_link(store)})
    assert browser.get("/history").status_code == 200
    browser.post("/sign-out")
    assert [each.kind for each in credentials.valid_credentials(store)] == ["token"]
    browser.cookies = first
    assert browser.get("/history").status_code == 401


def test_a_link_leads_to_the_port_on_which_its_store_is_served(launch, address):
    api = launch("--db", address)
    command = [sys.executable, "-m", "skillglue", "token", "link", "--db", address, "--json"]
    link = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["sign_in"]
    assert link.startswith(f"{api.url}/sign-in?")
    assert api.stranger.get(link).status_code == 303
