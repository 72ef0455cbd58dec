import re

import pytest

import skillglue
from skillglue.service import limits
from skillglue.store import credentials

ANSWER = {"learner": "Zoe-Quist", "event_id": "event-77", "skill": "Ratios", "correct": True}

# Any other route that is no GET must need a token that may write.
QUESTIONS = (
    r"/api/v1/(check|fix|explain|search|readiness|plan|assemble|diagnose|suggest|convert|map$|package|extend)"
)
PRIVATE = r"/api/v1/(learners|tests|history|edits|sources/|source-)"


def operations(api):
    paths = api.get(f"{api.url}/openapi.json").json()["paths"]
    return [(method, re.sub(r"\{\w+\}", "x", path)) for path in paths for method in paths[path]]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_writes_and_learners_data_need_a_token(api):
    reader = bearer(credentials.create_token(api.service.store, "reader", read_only=True))
    guarded = 0
    for method, path in operations(api):
        writes = method != "get" and not re.match(QUESTIONS, path)
        needs_token = writes or bool(re.match(PRIVATE, path))
        guarded += needs_token
        for headers in ({}, bearer("wrong")):
            assert (api.stranger.request(method, path, headers=headers).status_code == 401) == needs_token, (
                path
            )
        assert (api.stranger.request(method, path, headers=reader).status_code == 403) == writes, path
    assert guarded >= 29
    assert api.service.replica.snapshot.revision == 0


def test_a_private_server_needs_a_token_for_every_call(serve, eventually):
    api = serve(private=True)
    for method, path in [*operations(api), ("get", "/openapi.json"), ("get", "/"), ("get", "/absent")]:
        response = api.stranger.request(method, path)
        assert response.status_code == 401, path
    assert api.post("check").status_code == 200
    credentials.revoke(api.service.store, "first")
    assert api.put("objects/x").status_code == 401
    eventually(lambda: api.post("check").status_code == 401)


def test_a_browser_is_refused_with_a_page_and_a_program_with_a_document(serve):
    local, private, accept = serve(), serve(private=True), {"Accept": "text/html,*/*"}
    for api, path, status, words in [
        (local, "/sign-in?code=spent", 401, "has been used"),
        (local, "/absent", 404, "Nothing is at this address"),
        (private, "/taxonomies", 401, "Sign in first"),
    ]:
        page = api.stranger.get(path, headers=accept)
        assert (page.status_code, page.headers["content-type"][:9]) == (status, "text/html")
        assert words in page.text and "demo" not in page.text
        assert api.stranger.get(path).json()["status"] == status
    assert private.stranger.get("/static/skillglue.css").status_code == 200
    assert private.stranger.get("/api/v1/info", headers=accept).json()["status"] == 401


def test_listening_beyond_loopback_makes_the_server_private(launch):
    api = launch("--host", "0.0.0.0")
    assert (api.stranger.post("/api/v1/check").status_code, api.post("check").status_code) == (401, 200)


def test_a_request_through_a_proxy_is_not_taken_for_a_local_one(serve):
    api, proxied = serve(), {"X-Forwarded-For": "127.0.0.1"}
    assert api.stranger.post("/api/v1/check", headers=proxied).status_code == 401
    assert api.post("check", headers=proxied).status_code == 200


def test_host_and_origin_are_checked(serve):
    api = serve(hosts=["LMS.example:8443"])
    for headers, status in [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "lms.example", "Origin": "https://lms.example"}, 200),
        ({"Origin": api.url, "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "127.0.0.1.other.example"}, 400),
        ({"Host": "["}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ]:
        assert api.post("check", headers=headers).status_code == status, headers


def test_a_link_signs_one_browser_in_once(api):
    browser, code = api.stranger, credentials.create_link(api.service.store)
    assert browser.get("/api/v1/learners", headers=bearer(code)).status_code == 401
    assert browser.get("/sign-in", params={"code": api.token}).status_code == 401
    response = browser.get("/sign-in", params={"code": code})
    assert response.headers["location"] == "/"
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
    assert browser.put("/api/v1/objects/x", headers={"Origin": api.url}).status_code == 200
    cookie = {"Cookie": response.headers["set-cookie"].partition(";")[0]}
    browser.post("/sign-out")
    assert browser.get("/api/v1/learners", headers=cookie).status_code == 401
    assert browser.get("/sign-in", params={"code": code}).status_code == 401


@pytest.mark.parametrize("send", [bytes, lambda body: iter([body])], ids=["with a length", "in chunks"])
def test_bodies_have_limits(serve, send):
    api, table = serve(upload_mib=5), b"id,teaches\na,b\n"
    assert api.post("check", content=send(b" " * limits.BODY_BYTES)).status_code == 200
    assert api.post("check", content=send(b" " * (limits.BODY_BYTES + 1))).status_code == 413
    assert api.put("sources/a.csv", content=send(table + b"\n" * (5 << 20))).status_code == 413
    assert api.post("sources", files={"files": ("a.csv", table + b"\n" * (5 << 20))}).status_code == 413
    assert api.put("sources/a.ttl", content=send(b"#" * (limits.BODY_BYTES + 1))).status_code != 413


def test_a_failure_is_a_problem_document_and_its_message_is_not_logged(serve, monkeypatch, caplog):
    def fail(catalog, name):
        raise KeyError(name)

    api = serve()
    monkeypatch.setattr(skillglue.Catalog, "resolve", fail)
    response = api.post("answers", json={"answers": [ANSWER]})
    assert (response.status_code, response.json()["title"]) == (500, "Internal error")
    assert "KeyError" in caplog.text
    assert "Ratios" not in caplog.text + response.text


def test_logs_and_metrics_hold_no_secrets_and_no_learners(launch, tmp_path):
    api = launch("--access-log")
    api.stranger.get(api.started["sign_in"])
    api.ok("POST", "answers", {"answers": [ANSWER]})
    api.ok("GET", "learners/Zoe-Quist/mastery")
    api.get("learners/Zoe-Quist/absent")
    metrics = api.stranger.get("/metrics").text
    api.process.terminate()
    api.process.wait()
    for text in (metrics, (tmp_path / "server.log").read_text()):
        assert "/api/v1/learners/{learner}/mastery" in text
        assert not re.search("sg_|Zoe|event-77|Ratios", text)
