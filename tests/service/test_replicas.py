"""Two processes on one PostgreSQL, as behind a balancer that sends each request to either."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from skillglue.store import Store, credentials


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def pair(launch, url):
    one = launch("--db", url)
    return one, launch("--db", url, token=one.token)


def form_on(replica, path, action):
    page = html.fromstring(replica.stranger.get(path).text)
    form = page.xpath("//form[@action=$action]", action=action)[0]
    return dict(form.form_values()) | {b.get("name"): b.get("value") for b in form.xpath(".//button[@name]")}


def order(replica):
    return replica.ok("POST", "check")["order"]


def test_a_browser_that_is_sent_to_either_signs_in_uploads_removes_undoes_and_is_revoked(pair, url):
    one, two = pair
    two.stranger.get("/sign-in?" + one.started["sign_in"].partition("?")[2])
    assert one.stranger.get(one.started["sign_in"]).status_code == 401  # it is spent on both
    one.stranger.cookies = two.stranger.cookies

    def send_to_both(path, action, **more):
        """At once, as a double click may arrive. Each then shows the notice, with no wait."""
        form = form_on(one, path, action)
        with ThreadPoolExecutor(2) as pool:
            answers = pool.map(lambda each: each.stranger.post(action, data=form, **more), pair)
            (address,) = {answer.headers["location"] for answer in answers}
        (notice,) = {
            html.fromstring(each.stranger.get(address).text).xpath("normalize-space(//*[@id='notice']/p)")
            for each in pair
        }
        return address, notice

    files = {"files": ("c.csv", "id,teaches\na,b\n")}
    assert send_to_both("/sources", "/sources", files=files) == ("/sources?done=1", "Added c.csv.")
    assert send_to_both("/sources/remove?name=c.csv", "/sources/remove") == (
        "/sources?done=2",
        "Removed c.csv.",
    )
    assert send_to_both("/sources?done=2", "/undo") == ("/sources?done=3", "Undone. Added c.csv.")
    assert order(one) == order(two) == ["a"]

    form = form_on(one, "/sources/remove?name=c.csv", "/sources/remove")
    two.ok("PUT", "sources/c.csv", content="id,teaches\nnewer,b\n")
    assert one.stranger.post("/sources/remove", data=form).status_code == 409
    session = one.ok("GET", "history")["revisions"][-1]["author"]
    with Store(url) as store:
        credentials.revoke(store, session)
        credentials.revoke(store, "first")
    for each in pair:
        assert each.stranger.post("/sources/remove", data=form).status_code == 401
        assert each.delete("sources/c.csv").status_code == 401


def test_both_follow_a_restored_backup_and_write_on(pair, url, postgres, tmp_path, eventually):
    def run(program, *arguments):
        command = [postgres.programs / program, "--dbname", url, *arguments]
        subprocess.run(command, env={"PATH": os.environ["PATH"]}, cwd=tmp_path, check=True)

    one, two = pair
    one.ok("PUT", "sources/c.csv", content="id,teaches\nkept,b\n")
    run("pg_dump", "--format=custom", "--file=backup")
    two.ok("PUT", "sources/c.csv", content="id,teaches\nlost,b\n")
    one.ok("PUT", "objects/lost-too", {})
    eventually(lambda: order(two) == ["lost", "lost-too"])
    run("pg_restore", "--clean", "--single-transaction", "backup")
    eventually(lambda: order(one) == order(two) == ["kept"])
    assert one.put("objects/stale", params={"against": 3}).status_code == 409
    assert two.ok("PUT", "objects/after", {})["revision"] == 4
    eventually(lambda: order(one) == ["kept", "after"])
    assert [each["revision"] for each in one.ok("GET", "history")["revisions"]] == [4, 1]
