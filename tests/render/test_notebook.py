import pickle
import subprocess
import sys

import pandas
import pytest
from IPython.core.formatters import DisplayFormatter
from lxml import html

import skillglue
from skillglue import LearningObject, learners

MARKUP = "<script>alert(1)</script>"
KINDS = "report fix plan search coverage map lint diff proof gap diagnosis trace suggestions"


def shown(result):
    return DisplayFormatter().format(result)[0]["text/html"]


def ask_everything():
    hostile = LearningObject(MARKUP, MARKUP, requires=((MARKUP,),), teaches=("Ratios",), minutes=1)
    catalog = skillglue.load(*skillglue.demo_sources(), hostile)
    answers = pandas.DataFrame({"learner": [MARKUP, "b"], "q1": [1, 0], "q2": [1, 0]})
    q_matrix = pandas.DataFrame({"item": ["q1", "q2"], "adding": [1, 1]})
    log = pandas.DataFrame({"learner": [MARKUP] * 3, "skill": ["adding"] * 3, "correct": [1, 1, 0]})
    results = (
        catalog.check(),
        catalog.fix(),
        catalog.plan(["Ratios"], ["Whole numbers"]),
        catalog.search(["Ratios"]),
        catalog.coverage(),
        catalog.curriculum_map(),
        catalog.lint(),
        catalog.diff(skillglue.load(*(p for p in skillglue.demo_sources() if p.name != "school-skills.ttl"))),
        catalog.explain("Division", ["Whole numbers"]),
        catalog.explain("Ratios", ["Whole numbers"]),
        learners.diagnose(answers, q_matrix),
        learners.BktModel().trace(log),
        skillglue.suggest_tags(catalog, all=True),
    )
    return dict(zip(KINDS.split(), results, strict=True))


@pytest.fixture(scope="module")
def results():
    return ask_everything()


@pytest.mark.parametrize("kind", KINDS.split())
def test_each_result_shows_escaped_and_gives_a_data_frame(results, kind):
    page = html.fragment_fromstring(shown(results[kind]), create_parent=True)
    assert [child.tag for child in page] == ["style", "div"] and not page.xpath("//script")
    assert page.xpath("//table | //svg")
    assert (MARKUP in page[1].text_content()) or kind in (
        "coverage",
        "diff",
        "proof",
        "gap",
        "plan",
        "suggestions",
    )
    rows = results[kind].to_rows()
    assert pandas.DataFrame(rows).shape == (len(rows), len(rows[0]))
    assert {type(value) for row in rows for value in row.values()} <= {str, int, float, bool, type(None)}


def test_rows_hold_the_result(results):
    plan, coverage = results["plan"], results["coverage"]
    frame = pandas.DataFrame(plan.to_rows())
    assert (tuple(frame.object), frame.minutes.sum()) == (plan.objects, plan.minutes)
    assert "proven shortest" in shown(plan)
    assert list(pandas.DataFrame(coverage.rows).id) == list(pandas.DataFrame(coverage.to_rows()).id)
    assert [row["object"] for row in results["report"].to_rows()] == [
        g.object for g in results["report"].gaps
    ]


def test_a_result_shows_without_its_catalog(results):
    for kind in ("plan", "fix", "coverage", "map", "diff"):
        copy = pickle.loads(pickle.dumps(results[kind]))
        assert copy == results[kind] and "<table>" in shown(copy)
    brought = skillglue.load(*skillglue.demo_sources()).check(
        [LearningObject("new", requires=(("Ratios",),))]
    )
    assert "1 gap in 1 object" in shown(brought)


def test_a_large_result_is_cut_and_says_so():
    catalog = skillglue.load(
        *(LearningObject(f"o{n}", "t" * 500, ((f"c{n}",),), ("x",)) for n in range(1500))
    )
    found = catalog.search(["x"], limit=1500)
    assert "first 50 rows" in shown(found) and len(found.to_rows()) == 1500
    assert max(len(shown(result)) for result in (found, catalog.check(), catalog.coverage())) < 400_000


def test_styles_stay_inside_the_result(results, chromium):
    from playwright.sync_api import sync_playwright

    styles = """() => [...document.querySelectorAll("html, body, #own, #own *")]
        .map(e => ["color", "background", "padding", "font", "border", "margin"]
        .map(name => getComputedStyle(e).getPropertyValue(name)))"""
    own = '<div id="own"><h1>a</h1><p class="note card">b</p><table><tr><td>c</td></tr></table></div>'
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(own)
        before = page.evaluate(styles)
        page.set_content(own + shown(results["report"]))
        assert page.evaluate(styles) == before
        assert (
            page.locator(".skillglue").evaluate("e => getComputedStyle(e).backgroundColor")
            == "rgb(246, 245, 241)"
        )


def test_the_renderer_is_imported_only_when_something_is_shown():
    code = "import sys, skillglue as s; s.load(*s.demo_sources()).check(); assert 'jinja2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
