import http.client
from typing import Annotated
from urllib.parse import urlsplit

import pytest
from fastapi import Depends, FastAPI
from fastapi.testclient import TestClient

from skillglue.service.api.bodies import CheckBody
from skillglue.service.http.access import Access
from skillglue.service.http.routing import api_router


@pytest.mark.parametrize(("content", "pairwise"), [(b"", False), (b'{"pairwise": true}', True)])
@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded"])
def test_a_route_with_a_body_gets_its_dependencies_and_query(content, pairwise, media_type):
    app, router = FastAPI(), api_router(Access.CATALOG, "Questions")

    @router.post("/new")
    def new(body: CheckBody, limit: int, found: Annotated[str, Depends(lambda: "ran")]):
        return [body.pairwise, limit, found]

    app.include_router(router)
    response = TestClient(app).post(
        "/api/v1/new?limit=3", content=content, headers={"content-type": media_type}
    )
    assert response.json() == [pairwise, 3, "ran"]


@pytest.mark.parametrize("path", ["/api/v1/objects", "/api/v1/sources", "/sources/remove"])
def test_access_is_refused_before_the_body_arrives(serve, path):
    connection = http.client.HTTPConnection(urlsplit(serve().url).netloc, timeout=60)
    connection.request("POST", path, headers={"Content-Length": "1000"})
    assert connection.getresponse().status == 401
    connection.close()
