import re

import pytest
from playwright.sync_api import expect
from tabs import go_back

expect.set_options(timeout=30_000)

DEMO = ["numbers", "fair-shares", "adding", "scaling", "ratios", "discounts", "balance", "savings"]
PLAN = "id,title,term,credits,requires,teaches\nA,Algebra,1,5,,a\nB,Biology,1,5,a,b\nC,Chemistry,2,5,a,c\n"


def ids(tab):
    return tab.locator(".band .id")


def press(tab, name, **options):
    tab.get_by_role("button", name=name, **options).click()


def middle(button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def colleague(tab):
    other = tab.context.new_page()
    other.goto(tab.url)
    return other


def test_presses_act_on_the_object_that_they_were_meant_for(browse, file):
    names = [f"n{number}" for number in range(10)]
    tab = browse(
        file("o.csv", "id,title,requires,teaches\n" + "".join(f"{n},Lesson {n},,t{n}\n" for n in names))
    )
    tab.get_by_role("button", name="Move up: n9").focus()
    for _ in range(8):
        tab.keyboard.press("Enter")
    expect(ids(tab)).to_have_text(["n0", "n9", *names[1:9]])
    tab.mouse.click(*middle(tab.get_by_role("button", name="Move down: n9")), click_count=8, delay=60)
    expect(ids(tab)).to_have_text(names)

    tab.mouse.dblclick(*middle(tab.get_by_role("button", name="Remove: n3")), delay=300)
    expect(tab.locator("main")).not_to_have_attribute("aria-busy", "true")
    expect(ids(tab)).to_have_text(names[:3] + names[4:])
    press(tab, "Undo")
    expect(ids(tab)).to_have_text(names)

    other = colleague(tab)
    other.goto("/object?id=n1&removing=true")
    press(other, "Remove the object")
    expect(other.locator("h1")).to_contain_text("has no object")
    press(tab, "Remove: n5")
    expect(ids(tab)).to_have_text([n for n in names if n not in ("n1", "n5")])
    expect(tab.locator("#loss")).to_contain_text("n1")


def test_a_search_adds_to_the_course_in_hand_and_a_goal_asks_before_it_replaces_it(browse):
    tab = browse()

    def add_from_search(name):
        tab.get_by_role("link", name="Search", exact=True).click()
        tab.wait_for_url("/search")
        tab.get_by_role("link", name=f"Add to course: {name}").click()

    add_from_search("ratios")
    expect(tab.locator("#outcome")).to_contain_text("already in the course, at place 5")
    press(tab, "Start empty")
    tab.get_by_label("Add an object").fill("mixing paint")
    tab.keyboard.press("Enter")
    expect(ids(tab)).to_have_text(["ratios"])
    add_from_search("balance")
    expect(ids(tab)).to_have_text(["ratios", "balance"])

    tab.get_by_label("Plan toward a goal").press_sequentially("Ratios")
    expect(tab.get_by_role("listbox").get_by_role("option").first).to_contain_text("Ratios")
    for key in ("ArrowDown", "Enter", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#outcome")).to_contain_text("Replaces the 2 objects")
    expect(ids(tab)).to_have_text(["ratios", "balance"])
    press(tab, "Extend")
    expect(tab.locator("h1")).to_have_text("No gaps in 6 objects")
    expect(ids(tab).nth(4)).to_have_text("ratios")


def test_a_title_and_what_mending_did_survive_reloading_sharing_and_saving(browse, data):
    tab = browse(data / "courses/exercism-csharp")
    tab.get_by_label("Title of the course").fill("C# & more")
    tab.reload()
    expect(tab.get_by_label("Title of the course")).to_have_value("C# & more")
    press(tab, "Mend the course")
    expect(tab.locator("#outcome li")).to_have_count(45)
    press(tab, "Mend, and leave out 45 objects")
    expect(tab.locator("h1")).to_contain_text("No gaps")
    left_out = "#account li:has-text('was left out')"
    expect(colleague(tab).locator(left_out)).to_have_count(45)
    tab.bring_to_front()
    tab.reload()
    with tab.expect_download() as download:
        press(tab, "This check as a page")
    report = download.value.path().read_text()
    assert "<title>C# &amp; more" in report and report.count("was left out") == 45

    tab.get_by_role("button", name="Save", exact=True).dblclick()
    tab.wait_for_url(re.compile(r"\?saved=.*&done=1$"))
    tab.reload()
    expect(tab.locator(left_out)).to_have_count(45)
    expect(tab.locator("#standing")).to_have_text("saved")


def test_two_people_edit_one_saved_course_and_it_is_deleted_and_brought_back(browse):
    tab = browse()
    tab.get_by_label("Title of the course").fill("Maths")
    tab.keyboard.press("Enter")
    expect(tab.locator("#notice")).to_contain_text("Saved the course “Maths”, with 8 objects")
    other = colleague(tab)
    press(other, "Remove: savings")
    press(other, "Save", exact=True)
    expect(other.locator("#notice")).to_contain_text("with 7 objects")

    press(tab, "Move up: balance")  # this page is drawn after the colleague's save
    press(tab, "Save", exact=True)
    expect(tab.locator("#failure")).to_contain_text("got there first")
    expect(ids(tab).nth(5)).to_have_text("balance")
    press(tab, "Save mine over it")
    expect(tab.locator("#notice")).to_contain_text("with 8 objects")
    press(tab, "Save as a copy")
    expect(tab.locator("#failure")).to_contain_text("another title")

    tab.get_by_role("link", name="Saved courses (1)").click()
    expect(tab.locator(".saved")).to_contain_text("1 gap")
    tab.get_by_text("Delete Maths").click()
    press(tab, "Delete the course")
    expect(tab.locator("main")).to_contain_text("No course is saved yet")
    press(tab, "Undo")
    tab.get_by_role("link", name="Maths").click()
    expect(ids(tab).nth(5)).to_have_text("balance")


def test_a_degree_plan_keeps_its_terms_and_is_mended_within_a_limit(browse, file):
    tab = browse(file("plan.csv", PLAN))
    terms = tab.locator(".in-term")
    press(tab, "Remove: C")
    expect(tab.locator("h1")).to_have_text("1 gap in 2 objects")  # in turn, it would pass
    go_back(tab)
    expect(tab.locator("h1")).to_have_text("1 gap in 3 objects")
    press(tab, "Move to the term after: B")
    expect(terms).to_have_text(["Term 1", "Term 2", "Term 2"])
    tab.get_by_label("Most credits in a term").fill("5")
    press(tab, "Mend the course")
    expect(terms).to_have_text(["Term 1", "Term 2", "Term 3"])
    expect(tab.locator("#account")).to_contain_text("moved from Term 2 to Term 3")
    tab.get_by_text("Move an object to a term").click()
    tab.get_by_label("Object", exact=True).select_option("C")
    tab.get_by_label("Term", exact=True).select_option(label="Term 1")
    press(tab, "Move", exact=True)
    expect(tab.locator("div.gap")).to_contain_text("taught by A “Algebra” in the same term")


@pytest.mark.parametrize("scripts", [True, False])
def test_the_demos_gap_is_closed_by_a_new_lesson(browse, scripts):
    tab = browse(java_script_enabled=scripts)
    press(tab, "Mend the course")
    tab.get_by_role("link", name="Close a gap instead").click()
    press(tab, "Add a lesson")
    tab.get_by_label("Title", exact=True).fill("Percentage change")
    tab.get_by_label("Study time").fill("soon")
    press(tab, "Add the lesson")
    expect(tab.locator("#failure")).to_contain_text("not a study time")
    tab.get_by_label("Study time").fill("0.5 h")
    tab.get_by_role("button", name="Add the lesson").click(click_count=2 if scripts else 1)
    expect(ids(tab)).to_have_text([*DEMO[:7], "percentage-change", "savings"])
    tab.reload()
    expect(tab.locator("h1")).to_have_text("No gaps in 9 objects")
    press(tab, "Undo change 1")
    expect(tab.locator("h1")).to_have_text("1 gap in 8 objects")


def test_two_people_edit_one_object_and_both_edits_hold(browse):
    tab = browse()
    tab.locator(".band").get_by_role("link", name="Discounts").click()
    expect(tab.locator("h1")).to_have_text("Discounts")
    other = colleague(tab)
    other.get_by_text("Edit these details").click()
    other.get_by_label("Study time").fill("1 h")
    other.get_by_role("button", name="Save").dblclick()
    expect(other.locator("#notice")).to_contain_text("minutes from 30 to 60")

    tab.get_by_text("Edit these details").click()
    tab.get_by_label("Title").fill("Sales")
    press(tab, "Save")
    expect(tab.locator("#failure")).to_contain_text("minutes from 30 to 60")
    press(tab, "Save mine over it")
    expect(tab.locator("h1")).to_have_text("Sales")
    expect(tab.locator(".facts")).to_contain_text("60 min")

    tab.get_by_label("Class to add").fill("percentages")
    tab.get_by_role("listbox").get_by_role("option").filter(has_text="Percentages").first.click()
    press(tab, "Add the tag")
    expect(tab.get_by_role("region", name="Teaches")).to_contain_text("Percentages")
    tab.reload()
    expect(tab.locator(".history li")).to_have_count(3)
    go_back(tab)
    expect(tab.locator("h1")).to_have_text("Sales")
    tab.get_by_role("link", name="Course", exact=True).first.click()
    expect(tab.locator("h1")).to_have_text("No gaps in 8 objects")


def test_after_signing_out_the_course_holds_nothing_of_a_learner(browse):
    tab = browse()
    answers = [
        {"learner": "ann", "event_id": str(n), "skill": "Percentages", "correct": True} for n in range(12)
    ]
    origin = {"Origin": tab.url.rstrip("/")}
    assert tab.request.post("/api/v1/answers", data={"answers": answers}, headers=origin).ok
    tab.goto("/?learner=ann")
    expect(tab.locator("h1")).to_have_text("No gaps in 8 objects")
    press(tab, "Remove: balance")
    expect(tab.locator("h1")).to_have_text("No gaps in 7 objects")
    press(tab, "Sign out")
    tab.get_by_role("link", name="Course", exact=True).click()
    expect(tab.locator("h1")).to_have_text("1 gap in 8 objects")
    assert not re.search(r"\bann\b", tab.content() + tab.evaluate("JSON.stringify(sessionStorage)"))


def test_a_title_that_is_typed_during_an_update_stays(browse):
    tab, held = browse(), []
    tab.route("**/?*", lambda route: held.append(route), times=1)
    press(tab, "Remove: savings")
    tab.locator("#title").press_sequentially("Year")
    held[0].continue_()
    expect(ids(tab)).to_have_text(DEMO[:-1])
    tab.keyboard.type(" 7")
    tab.reload()
    expect(tab.locator("#title")).to_have_value("Year 7")
    expect(ids(tab)).to_have_text(DEMO[:-1])


def test_a_refused_download_names_the_box_to_tick_and_leads_back_to_the_course_in_hand(browse):
    tab = browse()
    press(tab, "Remove: savings")
    expect(ids(tab)).to_have_text(DEMO[:-1])
    press(tab, "Cartridge for Moodle")
    expect(tab.locator("main")).to_contain_text("“Leave out objects that have no web address” ticked")
    tab.wait_for_load_state()
    tab.get_by_role("link", name="Open the course builder").click()
    expect(ids(tab)).to_have_text(DEMO[:-1])
