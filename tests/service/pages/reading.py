import json

from lxml import html


def text(element):
    return " ".join(element.text_content().split())


def course_of(page):
    return json.loads(page.get_element_by_id("edit").fields["order"])


def fields_of(visitor, path="/history"):
    """What every form that writes would send from this page."""
    return {"against": visitor.get(path).headers["skillglue-revision"], "nonce": "n", "from": path}


def upload(visitor, *files):
    uploads = [("files", named) for named in files]
    response = visitor.post(
        "/sources", data=fields_of(visitor, "/sources"), files=uploads, follow_redirects=True
    )
    return response.status_code, text(html.fromstring(response.text))
