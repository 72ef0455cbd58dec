import json

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from service.pages.test_sources_in_browser import press
from tabs import go_back

import skillglue

expect.set_options(timeout=30_000)

CLASSES = """id,label,parent,description,level
S,Science,,,
P,Physics,S,,
B,Biology,S,,
BP,Biophysics,P; B,Physics applied to living things.,12
G,Genetics,B,,
"""
OBJECTS = "id,title,requires,teaches,assesses\ngenes,Peas and genes,,G,\nquiz,The quiz,G,,G\n"


def search(tab, field, typed):
    tab.goto("/search")
    tab.get_by_label(field, exact=True).fill(typed)
    tab.get_by_label(field, exact=True).press("Enter")
    tab.wait_for_url(lambda url: not url.endswith("/search"))


def download(tab, name, folder):
    with tab.expect_download() as started:
        tab.get_by_role("link", name=name).click()
    started.value.save_as(saved := folder / started.value.suggested_filename)
    return saved


def test_words_match_in_other_forms_and_a_hit_tells_of_its_object(browse, file, data):
    rows = "s,Searching lists,,\nf,Adding fractions,With pizzas.,https://example.org/f\nb,Bruchrechnung,,javascript:alert(1)\nz,分数的加法,,\n"
    tab = browse(file("o.csv", f"id,title,description,url\n{rows}"))
    for words, id in (("search", "s"), ("Bruch", "b"), ("分数", "z")):
        search(tab, "Words", words)
        expect(tab.locator(".hit .id")).to_have_text([id])
        expect(tab.locator(".origin a")).to_have_count(0)
    search(tab, "Words", "??")
    expect(tab.locator("h2")).to_have_text("No objects found")
    search(tab, "Words", "fraction")
    expect(tab.locator(".hit .description")).to_have_text("With pizzas.")
    expect(tab.locator(".origin")).to_contain_text("o.csv, row 3")
    expect(tab.locator(".origin a")).to_have_attribute("href", "https://example.org/f")
    expect(tab.locator(".hit .tag")).to_have_count(0)
    tab.get_by_role("link", name="Adding fractions f").click()
    expect(tab.locator("h1")).to_contain_text("Adding fractions")


def test_a_packages_own_title_finds_its_objects(browse, file):
    manifest = """<manifest identifier="m" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
    <organizations><organization identifier="o"><title>Golf explained</title>
    <item identifier="i" identifierref="r"><title>Etiquette</title></item></organization></organizations>
    <resources><resource identifier="r" type="webcontent" href="a.html"/></resources></manifest>"""
    tab = browse(file("imsmanifest.xml", manifest))
    search(tab, "Words", "golf")
    expect(tab.locator(".hit").first).to_contain_text("Etiquette")


def test_a_completion_is_accepted_as_a_hit_shows_it_and_words_offer_classes(browse, file):
    objects = "id,title,requires,teaches\nmodule1,Basics,,G\nmodule2,More,module1,BP\n"
    tab = browse(file("t.csv", CLASSES), file("o.csv", objects))
    search(tab, "Teaches", "completion of module1")
    expect(tab.locator(".hit .id")).to_have_text(["module1"])
    search(tab, "For a learner who knows", "completion of module1")
    expect(tab.locator(".hit .id")).to_have_text(["module1", "module2"])
    search(tab, "Teaches", "living things")
    tab.locator(".offers").get_by_role("link", name="Biophysics").click()
    expect(tab.locator(".hit .id")).to_have_text(["module2"])


def test_a_class_with_two_parents_is_under_both_and_words_lead_to_its_page(browse, file, tmp_path, run):
    paths = file("t.csv", CLASSES), file("o.csv", f"{OBJECTS}slip,Slip,,Genetiks,\n")
    tab = browse(*paths)
    run("coverage", *paths, "--html", report := tmp_path / "coverage.html")
    tab.goto("/taxonomies")
    for _ in ("served", "in the report"):
        expect(tab.locator(".tree .code")).to_have_text(["S", "P", "BP", "B", "BP", "G"])
        expect(tab.locator(".share")).to_contain_text(["1 of 4", "0 of 1", "1 of 2"])
        expect(tab.locator("#findings")).to_contain_text("Genetiks")
        tab.goto("about:blank")
        tab.set_content(report.read_text())

    tab.goto("/taxonomies")
    tab.get_by_label("Go to a class").fill("living")
    tab.get_by_label("Go to a class").press("Enter")
    tab.get_by_role("link", name="BP Biophysics").click()
    expect(tab.locator(".prose")).to_have_text("Physics applied to living things.")
    expect(tab.locator(".facts dd")).to_have_text(["12", "Biology"])
    tab.get_by_role("link", name="Taxonomies").click()
    tab.get_by_label("Go to a class").fill("Genetics")
    tab.get_by_label("Go to a class").press("Enter")
    expect(tab.locator(".contributions dt")).to_have_text(["Taught by", "Assessed by", "Required by"])
    tab.get_by_role("link", name="Peas and genes").click()
    expect(tab.locator("h1")).to_contain_text("Peas and genes")


def test_the_tree_survives_back_and_a_figure_lists_its_classes(browse, data):
    tab = browse(data / "courses/common-core/standards.owl", data / "courses/common-core/units.csv")
    tab.goto("/taxonomies")
    tab.locator("summary", has_text="Counting and Cardinality").press("Enter")
    tab.locator("summary:has(.code)", has_text="K.CC.A ").press("Enter")
    leaf = tab.get_by_role("link", name="K.CC.C.6")
    leaf.click()
    expect(tab.locator("h1")).to_contain_text("K.CC.C.6")
    go_back(tab)
    expect(leaf).to_be_in_viewport()
    expect(tab.get_by_role("link", name="K.CC.A.1")).to_be_hidden()
    tab.get_by_role("link", name="42 ○ not taught").click()
    expect(tab.locator(".tree .tag")).to_have_text(["○ not taught"] * 42)


def test_a_framework_keeps_its_own_order(browse, file):
    def node(id):
        return {"identifier": id, "uri": f"https://example.org/{id}"}

    items = {"five": ("Grade 5", 2), "k": ("Kindergarten", 1)}
    package = {
        "CFDocument": {**node("doc"), "title": "Grades"},
        "CFItems": [{**node(id), "fullStatement": label} for id, (label, _) in items.items()],
        "CFAssociations": [
            {
                "associationType": "isChildOf",
                "originNodeURI": node(id),
                "destinationNodeURI": node("doc"),
                "sequenceNumber": place,
            }
            for id, (_, place) in items.items()
        ],
    }
    tab = browse(file("case.json", json.dumps(package)))
    tab.goto("/taxonomies")
    expect(tab.locator(".tree a")).to_contain_text(["Kindergarten", "Grade 5"])


@pytest.mark.parametrize("scripts", [True, False])
def test_a_class_is_added_renamed_and_mapped_and_mappings_are_withdrawn(browse, file, scripts):
    other = file("u.csv", "id,label,parent\nH,Heredity,\nD,DNA,\n")
    paths = (
        file("t.csv", CLASSES),
        other,
        file("m.csv", "from,relation,to\nG,same,H\n"),
        file("o.csv", OBJECTS),
    )
    tab = browse(*paths, java_script_enabled=scripts, viewport={"width": 360, "height": 740})
    tab.goto("/class?id=H")

    def change(summary, field, text, button):
        tab.get_by_text(summary, exact=True).click()
        tab.get_by_label(field).fill(text)
        press(tab, button)

    change("Rename this class", "New name", "Physics", "Rename")
    expect(tab.locator("#failure")).to_contain_text("already names")
    expect(tab.get_by_label("New name")).to_have_value("Physics")
    tab.get_by_label("New name").fill("Inheritance")
    press(tab, "Rename")
    expect(tab.locator("h1")).to_have_text("H Inheritance")
    change("Add a class under it", "Its name", "Mendel", "Add")
    expect(tab.locator(".tree li")).to_contain_text(["fully taught Mendel"])
    tab.get_by_role("button", name="Withdraw that").click()
    expect(tab.locator("#links .tag")).to_have_text(["doubtful, set aside", "denied"])
    expect(tab.locator(".tree li")).not_to_contain_text(["fully taught"])
    tab.get_by_role("button", name="Withdraw the denial").click()
    expect(tab.locator("#links .tag")).to_have_text(["in force"])
    assert tab.evaluate("document.documentElement.scrollWidth") == 360

    tab.goto("/class?id=D")
    tab.get_by_text("State a mapping").click()
    tab.get_by_label("This class", exact=True).select_option("part of")
    tab.get_by_label("The other class").fill("Genetics")
    press(tab, "State it")
    expect(tab.locator("h1 + p")).to_contain_text("fully taught")
    tab.get_by_role("button", name="Withdraw that").click()
    expect(tab.get_by_text("No mapping or prerequisite")).to_be_visible()


def test_the_map_a_taxonomy_and_the_crosswalk_can_be_downloaded(browse, file, tmp_path):
    other, mapping = (
        file("u.csv", "id,label,parent\nH,Heredity,\n"),
        file("m.csv", "from,relation,to\nG,same,H\n"),
    )
    tab = browse(classes := file("t.csv", CLASSES), other, mapping, file("o.csv", OBJECTS))
    tab.goto("/taxonomies")
    tab.get_by_role("link", name="Curriculum map").click()
    expect(tab.locator("table.map .teaches")).to_have_count(1)
    cells = [cell for row in load_workbook(download(tab, "as xlsx", tmp_path)).active.values for cell in row]
    assert {"M", "A", "Peas and genes"} <= set(cells)
    tab.get_by_role("link", name="Download", exact=True).click()
    table = download(tab, "Download .xlsx", tmp_path)
    assert skillglue.load(table).closure(["B"]) == {"B", "BP", "G"}
    tab.get_by_role("link", name="Crosswalk").click()
    assert skillglue.load(classes, other, download(tab, "Download .tsv", tmp_path)).covers(["G"], "H")


def test_hostile_names_stay_text_and_fit_a_narrow_screen(browse, hostile, file):
    attack, paths = hostile
    tab = browse(*paths, viewport={"width": 360, "height": 740}, color_scheme="dark")
    for path in (
        "/map",
        "/convert",
        "/classes?words=onerror",
        "/review",
        "/review/queue?all=true&kind=requires",
    ):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
        assert not tab.locator("img").count()
    expect(tab.locator("#item")).to_be_visible()
    tab.locator("[name=accept]").first.click()
    expect(tab.locator("#notice")).to_contain_text(attack[:30])
