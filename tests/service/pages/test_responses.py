from urllib.parse import urlsplit

from lxml import html
from service.pages.reading import text, upload


def test_every_link_leads_to_a_page_on_which_users_text_stays_text(visit, hostile):
    attack, paths = hostile
    visitor = visit().sign_in()
    assert upload(visitor, *((path.name, path.read_bytes()) for path in paths))[0] == 200
    answer = {"learner": attack, "event_id": "1", "skill": attack, "correct": True}
    assert visitor.post("/api/v1/answers", json={"answers": [answer]}).status_code == 200
    pending, showing = ["/", "/?do=mend"], set()
    for address in pending:
        response = visitor.get(address)
        assert response.status_code == 200, address
        assert "default-src 'none'" in response.headers["content-security-policy"]
        if response.headers.get("content-disposition", "").startswith("attachment"):
            continue
        page = html.fromstring(response.text)
        assert not page.xpath(
            "//img | //style | //@style | //script[not(@src)] | //@*[starts-with(name(), 'on')]"
        )
        if attack[:40] in text(page.body):
            showing.add(urlsplit(address).path)
        for link in page.xpath("//a/@href[not(starts-with(., '#') or starts-with(., '/static/'))]"):
            assert link.startswith("/") and not link.startswith("//")
            pending += [link] * (link not in pending)
    assert showing >= {
        "/",
        "/search",
        "/taxonomies",
        "/class",
        "/learners",
        "/learner",
        "/source",
        "/sources/remove",
    }
