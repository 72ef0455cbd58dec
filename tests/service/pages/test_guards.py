import pytest
from service.pages.reading import text

from skillglue.service import pages
from skillglue.store import credentials

PRIVATE = ("/learner", "/history", "/sources/", "/source?")
ROUTES = [
    (method, route.path.replace("{kind}", "classes"))
    for part in pages.ROUTERS
    for route in part.routes
    for method in route.methods
    if not route.path.startswith("/static/")
]


@pytest.mark.parametrize("private", [False, True])
def test_every_page_that_writes_or_shows_learners_refuses_whom_it_should(serve, private):
    api = serve(private=private)
    reader = {"Authorization": f"Bearer {credentials.create_token(api.service.store, 'r', read_only=True)}"}
    assert len(ROUTES) > 50
    for method, path in ROUTES:
        writes = (method != "GET" and path != "/learners/find") or path.startswith("/sources/")
        needs_token = private or writes or f"{path}?".startswith(PRIVATE)
        assert (api.stranger.request(method, path).status_code == 401) == needs_token, path
        assert (api.stranger.request(method, path, headers=reader).status_code == 403) == writes, path
    assert api.service.replica.snapshot.revision == 0


def test_an_address_that_is_cut_short_is_refused_in_plain_words(visit):
    said = text(visit().page("/object", 422).find(".//main"))
    assert "cut short" in said and "Field required" not in said


def test_a_notice_tells_a_stranger_nothing_of_the_history(visit):
    visitor = visit().sign_in()
    assert visitor.delete("/api/v1/objects/savings").is_success
    assert visitor.page("/search", done=1).xpath("//*[@id='notice']")
    visitor.post("/sign-out")
    assert not visitor.page("/search", done=1).xpath("//*[@id='notice']")
