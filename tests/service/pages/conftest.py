import csv
import io
import json
from contextlib import ExitStack

import httpx
import pytest
from lxml import html

from skillglue.store import credentials

HOSTILE = "</title></svg>\"'><img src=x onerror=alert(1)>{{7*7}}&amp#?%41+/../:"


class Visitor(httpx.Client):
    def sign_in(self):
        self.get("/sign-in", params={"code": credentials.create_link(self.store)})
        return self

    def page(self, path, status=200, **params):
        """The page's tree. Lists in `order` and `knows` are sent as the course builder sends them."""
        params = {k: json.dumps(v) if isinstance(v, list) else v for k, v in params.items()}
        response = self.get(path, params=params or None)
        assert response.status_code == status, response.text
        return html.fromstring(response.content.decode())


@pytest.fixture
def visit(serve):
    """A visitor to a server on a thread, which has the demo unless files are named."""
    with ExitStack() as stack:

        def visit(*files):
            api = serve(*files)
            visitor = Visitor(base_url=api.url, trust_env=False, timeout=60, verify=False)
            visitor.store = api.service.store
            return stack.enter_context(visitor)

        yield visit


@pytest.fixture
def hostile(file):
    """The hostile text, and files that have it as an id, a title, a label, and in their names."""

    def table(name, *rows):
        written = io.StringIO()
        csv.writer(written).writerows(rows)
        return file(name, written.getvalue())

    classes = [("id", "label", "parent"), (HOSTILE, HOSTILE, ""), ("kid", f"Kid {HOSTILE}", HOSTILE)]
    objects = [
        ("id", "title", "requires", "teaches"),
        ("first", HOSTILE, "kid", ""),
        (HOSTILE, f"Late {HOSTILE}", "", HOSTILE),
        ("javascript:alert(1)", "", "<img src=y>", ""),
    ]
    return HOSTILE, [table("<img src=t>.csv", *classes), table("'><img src=o>.csv", *objects)]


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def browse(browser, launch):
    """A signed-in tab on a real server. A script error, a breach of policy or an outside request fails."""
    faults = []
    with ExitStack() as stack:

        def browse(*files, **options):
            api = launch(*files)
            started = api.started
            tab = stack.enter_context(browser.new_context(base_url=started["url"], **options)).new_page()
            tab.server = api.process
            tab.on("pageerror", faults.append)
            tab.on("dialog", faults.append)
            tab.on(
                "console", lambda said: "Content Security Policy" in said.text and faults.append(said.text)
            )
            tab.on("request", lambda sent: sent.url.startswith(started["url"]) or faults.append(sent.url))
            tab.goto(started["sign_in"])
            return tab

        yield browse
    assert not faults
