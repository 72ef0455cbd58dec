import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from tabs import go_back

import skillglue

TOPICS = "id,label,parent\n1,Number,\n2,Counting,1\n3,Adding,1\n"
UNITS = "id,title,requires,teaches\na,First,,Number\nb,Second,Counting,Adding\n"
GAPPY = UNITS.replace(",,Number", ",,Adding")
DOUBTFUL = "id,Builds on,teaches\na,,counting\nb,algebra,calculus\n"

with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False])


def press(tab, name):
    tab.get_by_role("button", name=name).first.click()


def upload(tab, expected, **tables):
    if not tab.url.partition("?")[0].endswith("/sources"):
        tab.goto("/sources")
    files = [{"name": f"{n}.csv", "mimeType": "text/csv", "buffer": t.encode()} for n, t in tables.items()]
    tab.locator("#files").set_input_files(files)
    press(tab, "Upload")
    expect(tab.locator("main")).to_contain_text(expected)


def choose(tab, choice, expected):
    tab.get_by_role("radio", name=choice).check()
    press(tab, "Upload")
    expect(tab.locator("#notice")).to_contain_text(expected)


def check(tab):
    return tab.request.post("/api/v1/check").json()


def revision(tab):
    return tab.request.get("/api/v1/info").json()["revision"]


def colleague(tab, name):
    """Another browser, signed in by the very command that a signed-out page advises."""
    other = tab.context.browser.new_context(base_url=tab.url).new_page()
    other.goto("/history")
    _, *arguments = shlex.split(other.locator(".command").inner_text())
    command = [sys.executable, "-m", "skillglue", *arguments, "--name", name]
    other.goto(subprocess.run(command, cwd="/", capture_output=True, text=True, check=True).stdout.strip())
    return other


@with_and_without_scripts
def test_a_removal_is_foretold_and_undone_and_neither_back_nor_reload_repeats_it(browse, scripts):
    tab = browse("--no-demo", java_script_enabled=scripts)
    tab.get_by_role("link", name="Add your files").click()
    tab.wait_for_url("/sources")
    upload(tab, "Added topics.csv. Added units.csv.", topics=TOPICS, units=UNITS)
    with tab.expect_download() as saved:
        tab.get_by_role("link", name="Download topics.csv").click()
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == ("topics.csv", TOPICS)
    tab.get_by_role("link", name="Remove topics.csv").click()
    expect(tab.locator("#consequences")).to_contain_text("tags will stop matching")
    expect(tab.locator("#consequences")).to_contain_text("b “Second” will lack “Counting”")
    tab.get_by_role("button", name="Remove it").dblclick()
    expect(tab.locator("#notice")).to_contain_text("Removed topics.csv.")
    tab.reload()
    assert (revision(tab), check(tab)["ok"]) == (2, False)
    press(tab, "Undo")
    expect(tab.locator("#notice")).to_contain_text("Undone. Added topics.csv.")
    go_back(tab)
    expect(tab.locator("#notice")).to_contain_text("has since been undone")
    go_back(tab)
    expect(tab.locator("h1")).to_have_text("Remove topics.csv?")
    assert (revision(tab), check(tab)["ok"]) == (3, True)


def test_a_table_that_shares_ids_comes_back_to_its_place_and_can_be_moved(browse):
    tab, first = browse(), "id,title,teaches\n1,Sums,a\n"
    upload(tab, "Added maths.csv", maths=first)
    upload(tab, "Added art.csv", art="id,title,teaches\n1,Clay,b\n")
    before = check(tab)
    tab.get_by_role("link", name="Remove maths.csv").click()
    press(tab, "Remove it")
    expect(tab.locator("#notice")).to_contain_text("Removed maths.csv")
    upload(tab, "Added maths.csv", maths=first)
    assert check(tab) == before
    tab.get_by_role("button", name="Move down: maths.csv").dblclick(delay=400)
    expect(tab.locator("#notice")).to_contain_text("Moved maths.csv down")
    assert check(tab)["order"] == before["order"][::-1]


@with_and_without_scripts
def test_a_taken_name_asks_and_a_colleagues_newer_file_is_never_lost_unseen(browse, scripts):
    tab = browse(java_script_enabled=scripts)
    upload(tab, "Added units.csv", topics=TOPICS, units=UNITS)
    upload(tab, "objects will leave the catalog", units="id,teaches\nclay,Art\n")
    assert revision(tab) == 1
    choose(tab, "Keep both", "Added units (2).csv")
    assert check(tab)["order"] == ["a", "b", "clay"]
    go_back(tab)
    expect(tab.locator("h1")).to_be_visible()

    tab.goto("/sources")
    upload(tab, "gap will open", units=GAPPY)
    other = colleague(tab, "editor")
    upload(other, "object will be added", units=UNITS + "c,Third,,\n")
    choose(other, "Replace it", "Replaced units.csv")
    other.context.close()
    tab.get_by_role("radio", name="Replace it").check()
    press(tab, "Upload")
    expect(tab.locator("#failure")).to_contain_text("editor-")
    expect(tab.locator("#consequences")).to_contain_text("c “Third”")
    assert check(tab)["order"] == ["a", "b", "c", "clay"]
    press(tab, "Upload")  # the file and the choice are still there
    expect(tab.locator("#notice")).to_contain_text("Replaced units.csv")
    assert not check(tab)["ok"]

    tab.get_by_role("link", name="units.csv", exact=True).click()
    tab.get_by_role("link", name="View version 3").click()
    expect(tab.locator(".sample")).to_contain_text("Third")
    tab.get_by_role("link", name="Restore version 3").click()
    expect(tab.locator("#consequences")).to_contain_text("gap will close")
    press(tab, "Restore it")
    expect(tab.locator("#notice")).to_contain_text("Replaced units.csv")
    assert check(tab)["order"] == ["a", "b", "c", "clay"] and check(tab)["ok"]


def test_a_corrected_copy_of_a_named_file_holds(browse, file):
    tab = browse(file("topics.csv", TOPICS), file("units.csv", GAPPY))
    upload(tab, "gap will close", units=UNITS)
    choose(tab, "Replace it", "Stored a corrected copy of units.csv")
    assert (check(tab)["order"], check(tab)["ok"]) == (["a", "b"], True)


def test_a_corrected_copy_of_the_demos_course_changes_one_lesson(browse):
    tab = browse()
    before = check(tab)
    (course,) = [path.read_text() for path in skillglue.demo_sources() if path.name == "course.csv"]
    upload(tab, "Added course.csv. Kept the demo’s", course=course.replace("Mixing paint", "Mixing colours"))
    assert [gap["any_of"] for gap in check(tab)["gaps"]] == [gap["any_of"] for gap in before["gaps"]]
    assert tab.request.get("/api/v1/objects/ratios").json()["title"] == "Mixing colours"


@pytest.mark.parametrize("is_named", [True, False])
def test_a_column_in_doubt_is_shown_and_asked_about(browse, file, is_named):
    tab = browse(*[file("units.csv", DOUBTFUL)] * is_named)
    tab.goto("/sources")
    if not is_named:
        upload(tab, "A question about units.csv", units=DOUBTFUL)
    expect(tab.locator(".question td.doubted").nth(1)).to_have_text("algebra")
    expect(tab.locator(".question")).not_to_contain_text("--column")
    assert check(tab)["status"] == 422
    tab.get_by_label("“Builds on” holds").select_option(label="What a learner needs first")
    press(tab, "Save the answer")
    expect(tab.locator("#notice")).to_contain_text("“Builds on” as requires")
    expect(tab.locator(".question")).to_have_count(0)
    assert [gap["object"] for gap in check(tab)["gaps"]] == ["b"]


def test_a_table_that_cannot_be_read_says_all_that_is_wrong_or_asks_for_its_columns(browse):
    tab = browse()
    upload(tab, '"b" (rows 3 and 5)', units="id,title,teaches\na,A,x\nb,B,y\na,C,z\nb,D,w\n")
    expect(tab.locator("#failure")).to_contain_text('"a" is already the id of row 2')
    tab.reload()
    upload(tab, "That cannot be read yet", units='Tunti,"Ensin ""tämä""",Sitten\na,,x\nb,y,z\n')
    for heading, role in (("Tunti", "id"), ("Ensin", "requires"), ("Sitten", "teaches")):
        tab.get_by_label(f"“{heading}").select_option(role)
    press(tab, "Upload")
    expect(tab.locator("#notice")).to_contain_text("Added units.csv")
    assert [gap["object"] for gap in check(tab)["gaps"]] == ["b"]


def test_the_example_files_show_a_gap(browse):
    tab = browse("--no-demo")
    examples = {name: tab.request.get(f"/static/{name}.csv").text() for name in ("skills", "lessons")}
    upload(tab, "Added lessons.csv", **examples)
    assert [gap["object"] for gap in check(tab)["gaps"]] == ["sharing"]


def test_a_change_that_was_overtaken_can_be_made_anyway_by_keyboard(browse):
    tab = browse()
    upload(tab, "Added b.csv", a="id,teaches\na,x\n", b="id,teaches\nb,y\n")
    tab.request.put("/api/v1/sources/a.csv", data="id,teaches\nnewer,x\n")
    tab.get_by_role("button", name="Move down: a.csv").press("Enter")
    expect(tab.locator("#failure")).to_be_focused()
    expect(tab.locator("#failure")).to_contain_text("Replaced a.csv")
    tab.get_by_role("button", name="Make my change anyway").press("Enter")
    expect(tab.locator("#notice")).to_be_focused()
    assert check(tab)["order"] == ["b", "newer"]
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("#notice")).to_contain_text("Undone")
    assert check(tab)["order"] == ["newer", "b"]
