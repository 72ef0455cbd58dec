import json

from lxml import html


def text(element):
    return " ".join(element.text_content().split())


def course_of(page):
    return json.loads(page.get_element_by_id("edit").fields["order"])


def upload(visitor, *files):
    response = visitor.post("/sources", files=[("files", named) for named in files])
    return response.status_code, text(html.fromstring(response.text))
