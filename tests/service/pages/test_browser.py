from playwright.sync_api import expect
from tabs import go_back

import skillglue

expect.set_options(timeout=30_000)


def ids(tab):
    return tab.locator(".band .id")


def pick(tab, field, typed, option):
    tab.get_by_role("combobox", name=field).fill(typed)
    tab.get_by_role("listbox").get_by_role("option").filter(has_text=option).first.click()


def test_common_core_from_upload_to_a_mended_course_in_lom(browse, data, tmp_path):
    folder = data / "courses/common-core"
    tab = browse()
    tab.get_by_role("link", name="Sources", exact=True).click()
    tab.locator("#files").set_input_files([folder / "standards.owl", folder / "units.csv"])
    tab.get_by_role("button", name="Upload").click()
    expect(tab.locator("#notice")).to_contain_text("units.csv")
    tab.get_by_role("link", name="Check the course").click()
    expect(tab.locator("h1")).to_have_text("50 gaps in 142 objects")
    expect(tab.locator("div.gap")).to_have_count(50)

    expect(tab.locator("div.gap").nth(1)).to_contain_text("rectangular arrays, and/or area models.”")
    expect(tab.locator("div.gap").nth(1)).to_contain_text("by unit-4.NBT.B “Use place value understanding")
    tab.get_by_role("button", name="Start empty").click()
    expect(tab.locator("h1")).to_have_text("Build a course")

    tab.get_by_role("link", name="Taxonomies").click()
    tab.wait_for_url("/taxonomies")
    tab.locator("summary", has_text="Counting and Cardinality").press("Enter")
    # By its code, since the parent's line names an object with the same words as this class's label.
    expect(tab.locator("summary .code", has_text="K.CC.C")).to_be_visible()

    tab.get_by_role("link", name="Search", exact=True).click()
    tab.wait_for_url("/search")
    pick(tab, "Teaches", "compose decompose 11 19", "K.NBT.A.1")
    expect(tab.locator(".hit .id")).to_have_text(["unit-K.NBT.A"])
    expect(tab.locator(".hit .steps")).to_contain_text("covers its subclass CCSS.Math.Content.K.NBT.A.1")
    tab.get_by_role("link", name="Add to course").click()
    expect(tab.locator("h1")).to_contain_text("in 1 object")
    pick(tab, "Add an object", "K.CC.A", "unit-K.CC.A")
    expect(ids(tab)).to_have_text(["unit-K.NBT.A", "unit-K.CC.A"])
    tab.get_by_role("button", name="Mend the course").click()
    expect(tab.locator("h1")).to_contain_text("No gaps")
    expect(tab.locator("#outcome")).to_contain_text("inserted")
    expect(tab.locator("#outcome")).not_to_contain_text("min")
    catalog, order = skillglue.load(folder), ids(tab).all_text_contents()
    assert tuple(order) == catalog.fix(["unit-K.NBT.A", "unit-K.CC.A"]).order and len(order) > 2

    tab.get_by_label("Title of the course").fill("Tens & ones")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="LOM").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    (read,) = skillglue.load(saved).objects.values()
    assert (saved.name, read.title, read.requires) == ("Tens-ones.xml", "Tens & ones", ())
    assert [part.id for part in read.metadata.parts] == order
    assert set(read.teaches) == set(catalog.assemble(order).teaches)


def test_a_course_is_built_by_keyboard_with_the_focus_kept_and_each_change_announced(browse):
    tab = browse()
    keys, status = tab.keyboard, tab.get_by_role("status")
    tab.get_by_label("Title of the course").fill("Unsent")
    tab.locator("summary", has_text="Fair shares").press("Enter")
    tab.get_by_role("button", name="Move up: ratios").focus()
    for place in (4, 3):
        keys.press("Enter")
        expect(status).to_contain_text(f"at place {place} of 8. 2 gaps in 8 objects")
        expect(tab.get_by_role("button", name="Move up: ratios")).to_be_focused()
    expect(tab.get_by_label("Title of the course")).to_have_value("Unsent")
    expect(tab.locator("#proof-2")).to_be_visible()

    knows = tab.get_by_role("combobox", name="already knows")
    knows.press_sequentially("percent")
    expect(knows).to_have_attribute("aria-expanded", "true")
    keys.press("Escape")
    expect(tab.get_by_role("listbox")).to_have_count(0)
    keys.press("ArrowDown")
    expect(knows).to_have_attribute("aria-expanded", "true")
    keys.press("ArrowDown")
    chosen = tab.get_by_role("listbox").get_by_role("option", selected=True)
    expect(chosen).to_contain_text("Percentages")
    expect(knows).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))
    keys.press("Enter")
    expect(status).to_contain_text("The learner knows “Percentages”. 1 gap")
    expect(knows).to_be_focused()

    tab.get_by_role("button", name="Mend the course").press("Enter")
    expect(status).to_contain_text("No gaps in 8 objects")
    keys.press("Tab")
    expect(tab.get_by_role("button", name="Undo")).to_be_focused()
    go_back(tab)
    expect(tab.locator("h1")).to_have_text("1 gap in 8 objects")

    tab.get_by_role("link", name="Search", exact=True).click()
    tab.wait_for_url("/search")
    tab.get_by_role("link", name="Course", exact=True).click()
    expect(tab.locator(".chips")).to_contain_text("Percentages")
    tab.wait_for_load_state()
    tab.set_viewport_size({"width": 1280, "height": 1600})  # scrolling in mid-drag would start on another row
    tab.locator(".grip").nth(2).drag_to(tab.locator(".band li").nth(4))
    expect(tab.locator("h1")).to_have_text("No gaps in 8 objects")

    tab.server.kill()
    tab.server.wait()
    tab.get_by_role("button", name="Remove: numbers").click()
    expect(tab.get_by_role("alert")).to_contain_text("did not answer")


def test_hostile_names_survive_every_round_trip_and_fit_a_narrow_screen(browse, hostile):
    attack, paths = hostile
    tab = browse(*paths, viewport={"width": 360, "height": 740}, color_scheme="dark")
    tab.get_by_role("button", name="before it").click()
    expect(ids(tab)).to_have_text([attack, "first"])
    pick(tab, "already knows", "kid", "Kid")
    expect(tab.locator(".chips")).to_contain_text(attack[:40])
    assert not tab.locator("img").count()
    for path in (
        "/",
        "/search?goal=kid",
        "/taxonomies",
        "/class?id=kid",
        "/sources",
        "/learner?id=a",
        "/object?id=first",
    ):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path


def test_the_builder_works_without_scripts(browse):
    tab = browse(java_script_enabled=False)
    tab.get_by_label("Plan toward a goal").fill("Solve one-step equations")
    tab.get_by_role("button", name="Plan", exact=True).click()
    tab.get_by_role("button", name="Plan anew").click()
    expect(ids(tab)).to_have_text(["numbers", "balance"])  # the page before has the next button too
    tab.get_by_role("button", name="Move down: numbers").click()
    expect(ids(tab)).to_have_text(["balance", "numbers"])
    expect(tab.locator("h1")).to_have_text("1 gap in 2 objects")
