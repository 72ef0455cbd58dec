from pathlib import Path

import pytest
from playwright.sync_api import expect
from service.pages.test_sources_in_browser import colleague, press, revision
from tabs import go_back

expect.set_options(timeout=30_000)

FILES = sorted((Path(__file__).resolve().parents[3] / "examples" / "untagged").iterdir())


def start(tab):
    tab.goto("/taxonomies")
    tab.get_by_role("link", name="Review suggested tags").click()
    tab.get_by_label("Among the classes of").select_option(label="school.csv")
    press(tab, "Suggest tags")


def at(tab, title):
    expect(tab.locator("#item")).to_contain_text(title)
    expect(tab.locator("main[aria-busy]")).to_have_count(0)


def decisions(tab):
    made = tab.request.get("/api/v1/decisions").json()["tags"].values()
    return {(each["object"], each["class_id"]): each["accepted"] for each in made}


def test_items_are_decided_by_keyboard_one_after_another(browse, file):
    tab = browse(*FILES, file("later.csv", "id,requires,teaches\nmaps,M1,D\n"))
    keys = tab.keyboard
    start(tab)
    at(tab, "Fencing the garden")
    expect(tab.locator(".impact").first).to_contain_text("Closes 1 gap: maps needs M1")
    order = [
        item["id"]
        for item in tab.request.get(f"/api/v1/review/queue?{tab.url.split('?')[1]}").json()["items"]
    ]
    keys.press("1")
    at(tab, order[1])
    expect(tab.get_by_role("status")).to_contain_text("Accepted that “Fencing the garden” addresses M1")
    keys.press("u")
    at(tab, "Fencing the garden")
    keys.press("j")
    second = tab.locator(".candidates > [aria-current] .code").inner_text()
    keys.press("r")
    expect(tab.locator(".decided")).to_contain_text("rejected")
    at(tab, "Fencing the garden")
    keys.press("a")
    at(tab, order[1])
    assert decisions(tab) == {("L4", "M1"): True, ("L4", second): False}

    keys.press("s")
    at(tab, order[2])
    tab.wait_for_load_state()
    keys.press("c")
    keys.type("area")
    tab.get_by_role("option", name="Area of rectangles").click()
    at(tab, order[3])
    keys.press("n")
    at(tab, order[4])
    assert decisions(tab)[order[2], "M2"]
    assert [accepted for (id, _), accepted in decisions(tab).items() if id == order[3]] == [False] * 5
    expect(tab.locator("#progress")).to_contain_text("3 objects waiting, 3 reviewed")


@pytest.mark.parametrize("scripts", [True, False])
def test_neither_a_double_click_nor_reload_nor_back_decides_twice(browse, scripts):
    tab = browse(*FILES, java_script_enabled=scripts, viewport={"width": 360, "height": 740})
    start(tab)
    at(tab, "Pizza slices")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.locator("[name=accept]").first.dblclick()
    at(tab, "Same amount")
    tab.reload()
    at(tab, "Same amount")
    go_back(tab)
    at(tab, "Same amount")
    assert (revision(tab), decisions(tab)) == (1, {("L1", "N1"): True})

    tab.get_by_label("Accept all with").fill("50")
    press(tab, "Count them")
    expect(tab.locator("h1")).to_contain_text("waiting rows have a confidence of 50% or more")
    count = int(tab.locator("h1").inner_text().split()[0])
    tab.get_by_role("button", name=f"Accept {count} rows").dblclick()
    expect(tab.locator("#notice")).to_contain_text("Accepted that")
    assert (revision(tab), len(decisions(tab))) == (2, 1 + count)
    tab.locator("#undo-change").click()
    at(tab, "Same amount")
    assert len(decisions(tab)) == 1


def test_two_people_who_disagree_are_told_and_a_stale_count_is_not_accepted(browse):
    tab = browse(*FILES)
    start(tab)
    at(tab, "Pizza slices")
    other = colleague(tab, "second")
    other.goto(tab.url)
    other.locator("[name=accept]").first.click()
    at(other, "Same amount")
    tab.locator("[name=reject]").first.click()
    expect(tab.locator("#failure")).to_contain_text("got there first")
    expect(tab.locator(".decided")).to_contain_text("accepted")
    assert decisions(tab) == {("L1", "N1"): True}

    tab.get_by_label("Accept all with").fill("1")
    press(tab, "Count them")
    expect(tab.locator("h1")).to_contain_text("1% or more")
    other.locator("[name=reject]").first.click()
    expect(other.locator(".decided")).to_be_visible()
    tab.locator("[name=token]").click()
    expect(tab.locator("#failure")).to_contain_text("changed since they were counted")
    assert len(decisions(tab)) == 2


def test_a_crosswalk_is_reviewed_and_an_accepted_mapping_withdrawn(browse):
    tab = browse(*FILES)
    tab.goto("/review")
    press(tab, "Suggest mappings")
    expect(tab.locator("#item")).to_be_visible()
    tab.goto(f"{tab.url}&at=M1")
    at(tab, "Perimeter of polygons")
    tab.get_by_label("Another class").fill("M2")
    press(tab, "Choose")
    expect(tab.locator("#failure")).to_contain_text("is not in the taxonomy")
    tab.get_by_label("It", exact=True).select_option("includes")
    tab.get_by_label("Another class").fill("GM.1")
    press(tab, "Choose")
    at(tab, "Area of rectangles")
    tab.goto(tab.url.replace("at=M1", "at=M"))
    tab.get_by_label("It", exact=True).select_option("part of")
    tab.get_by_label("Another class").fill("GM.1")
    press(tab, "Choose")
    expect(tab.locator("#set-aside")).to_contain_text("Set aside")
    tab.locator("#undo-change").click()
    expect(tab.locator("#set-aside")).to_have_count(0)
    tab.goto("/class?id=GM.1")
    expect(tab.locator("#links")).to_contain_text("in force")
    tab.get_by_role("button", name="Withdraw").click()
    expect(tab.get_by_text("No mapping or prerequisite")).to_be_visible()


def test_a_suggested_pair_is_accepted_under_another_relation(browse, file):
    table = "from,relation,to,confidence,why,decision\nM1,close,GM.1,0.8,words,\nM2,close,GM.2,0.8,words,\n"
    tab = browse(*FILES, file("m.csv", table), file("o.csv", "id,teaches\nfence,M1\ntiles,M2\n"))
    tab.goto("/review")
    tab.get_by_role("link", name="Mappings, from uploaded tables").click()
    at(tab, "Perimeter of polygons")
    expect(tab.locator(".restated")).to_contain_text("This relation never covers")
    tab.get_by_role("button", name="includes GM.1").click()
    at(tab, "Area of rectangles")
    tab.keyboard.press("1")
    expect(tab.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    status = {row["id"]: row["status"] for row in tab.request.get("/api/v1/coverage").json()["rows"]}
    assert (status["GM.1"], status["GM.2"]) == ("full", "loosely")
