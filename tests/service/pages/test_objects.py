import pytest
from lxml import html
from service.pages.reading import text

import skillglue

SKILLS = "id,label,parent\nnum,Number,\nadd,Adding,num\nsub,Subtracting,num\ngeo,Geometry,\n"
OTHER = "id,label\nurn:x:sums,Sums\n"
UNITS = "id,title,requires,teaches\nfirst,First,,Sums\nsecond,Second,Adding,Geometry\n"


def submit(visitor, page, action, status=303, **typed):
    """Send one of a page's forms, as a browser would."""
    (form,) = [form for form in page.forms if form.action == action][:1]
    response = visitor.post(action, data=dict(form.form_values()) | typed)
    assert response.status_code == status, response.text
    return visitor.page(response.headers["location"]) if status == 303 else html.fromstring(response.text)


def gap_page(visitor):
    course = visitor.page("/")
    (name,) = course.xpath("//button[@id='close-1']/@value")
    return visitor.page("/gap", **course.get_element_by_id("edit").fields, gap=name)


def verdict(page):
    return text(page.find(".//h1"))


@pytest.fixture
def school(visit, file):
    def school(units=UNITS, *more):
        named = [("skills.csv", SKILLS), ("other.csv", OTHER), ("units.csv", units), *more]
        return visit(*(file(*each) for each in named)).sign_in()

    return school


def test_an_objects_page_has_its_source_proofs_and_neighbours(visit):
    page = visit().page("/object", id="adding")
    said = text(page)
    assert "course.csv, row 4" in said and "fair-shares teaches" in said and "Sign in to edit" in said
    assert "Mixing paint ratiosneeds more" in said  # its requirement is made of this lesson and another
    assert "/object?id=fair-shares" in page.xpath("//a/@href") and not page.xpath("//main//form")


@pytest.mark.parametrize(
    ("url", "is_link"),
    [("HTTPS://example.org/a", True), ("javascript:alert(1)//https://a", False), ("a/b", False)],
)
def test_only_a_web_address_becomes_a_link(visit, url, is_link):
    visitor = visit().sign_in()
    page = submit(visitor, visitor.page("/object", id="ratios"), "/object/details", **{"metadata.url": url})
    assert url in text(page) and (url in page.xpath("//a/@href")) == is_link


def test_a_new_title_leaves_requirements_inferred_and_a_new_requirement_keeps_the_others(visit, file):
    skills = file("s.csv", "id,label,parent\na,A,\nb,B,\nc,C,\n"), file("p.csv", "before,after\na,b\n")
    visitor = visit(*skills, file("o.csv", "id,title,teaches\none,One,a\ntwo,Two,b\n")).sign_in()

    def requirements():
        found = visitor.get("/api/v1/objects/two").json()
        return found["inferred"], found["requires"]

    page = submit(visitor, visitor.page("/object", id="two"), "/object/details", title="Zwei")
    assert (verdict(page), requirements()) == ("Zwei", (True, [["a"]]))
    page = submit(visitor, page, "/object/tag", kind="requires", name="C")
    assert requirements() == (False, [["a"], ["c"]])
    submit(visitor, page, "/object/infer")
    assert requirements() == (True, [["a"]])


def test_edited_tags_of_every_kind_reach_the_corrected_table(school, file):
    visitor = school()
    page = visitor.page("/object", id="second")
    for kind, name in [
        ("requires add", "Sums"),
        ("practises", "subtracting"),
        ("schedule.corequisites", "first"),
    ]:
        page = submit(visitor, page, "/object/tag", kind=kind, name=name)
    page = submit(visitor, page, "/object/untag", tag="teaches geo")
    page = submit(visitor, page, "/object/details", **{"schedule.term": "2", "minutes": "1 h 30"})
    refused = submit(visitor, page, "/object/tag", 422, kind="teaches", name="Addding")
    assert "Did you mean" in text(refused) and refused.get_element_by_id("tag").value == "Addding"

    table = file("corrected.csv", visitor.get("/objects.csv").content)
    read = skillglue.load(file("s.csv", SKILLS), file("x.csv", OTHER), table).objects["second"]
    assert (read.requires, read.teaches, read.practises) == ((("add", "urn:x:sums"),), (), ("sub",))
    assert (read.term, read.minutes, len(read.corequisites)) == ("2", 90, 1)


def test_removing_an_object_says_what_will_break_and_can_be_undone(visit):
    visitor = visit().sign_in()
    visitor.put("/api/v1/courses/Maths", json={"order": ["numbers", "scaling"]})
    page = visitor.page("/object", id="scaling", removing=True)
    warning = text(page.get_element_by_id("removal"))
    assert "ratios will lack “Fraction arithmetic”" in warning and "“Maths” will lose it" in warning
    form = dict(page.get_element_by_id("removal").form_values())
    gone = visitor.page(visitor.post("/object/remove", data=form).headers["location"], 404)
    assert "scaling" in text(visitor.page("/", saved="Maths").get_element_by_id("loss"))
    assert "1 no longer in the catalog" in text(visitor.page("/courses"))
    assert verdict(submit(visitor, gone, "/undo", revision=2)) == "Scaling recipes"


@pytest.mark.parametrize(
    ("action", "typed"),
    [
        ("/gap/tag", {"teacher": "first"}),
        ("/gap/mapping", {"other": "Sums"}),
        ("/gap/mapping", {"other": "Sums", "relation": "broad"}),
        ("/gap/drop", {}),
    ],
)
def test_each_way_closes_a_gap(school, action, typed):
    visitor = school()
    said = "Nothing to check" if action == "/gap/drop" else "No gaps"
    assert verdict(submit(visitor, gap_page(visitor), action, **typed)) == f"{said} in 2 objects"


def test_a_mapping_that_would_be_set_aside_is_refused_with_the_reason(school):
    visitor = school("id,requires,teaches\nfirst,,Adding\nsecond,Number,\n")
    page = submit(visitor, gap_page(visitor), "/gap/mapping", 422, needed="num", other="Adding")
    assert "Set aside" in text(page.get_element_by_id("failure"))
    assert visitor.get("/api/v1/mappings").json()["mappings"] == {}


def test_a_pending_suggestion_is_accepted_from_its_gap_and_taken_back_on_the_object(school):
    review = (
        "object,title,kind,class,label,confidence,why,decision\nfirst,First,teaches,add,Adding,0.8,sums,\n"
    )
    visitor = school(UNITS, ("review.csv", review))
    page = gap_page(visitor)
    (row,) = page.xpath("//button[@name='row']/@value")
    assert verdict(submit(visitor, page, "/gap/accept", row=row)) == "No gaps in 2 objects"
    submit(visitor, visitor.page("/object", id="first"), "/object/untag", tag="teaches add")
    assert verdict(visitor.page("/")) == "1 gap in 2 objects"


def test_a_lesson_that_is_added_from_a_gap_closes_it_in_the_catalogs_own_order_too(visit, file):
    visitor = visit(file("o.csv", "id,requires,teaches\nA,,a\nB,x,b\nC,b,c\n")).sign_in()
    submit(visitor, gap_page(visitor), "/gap/lesson", title="New")
    assert verdict(visitor.page("/")) == "No gaps in 4 objects"
    rows = visitor.get("/objects.csv").text.splitlines()[1:]
    assert [row.split(",")[0].strip('"') for row in rows] == ["A", "new", "B", "C"]


def test_a_lesson_that_is_added_to_a_degree_plan_states_the_term_before(visit, file):
    visitor = visit(file("p.csv", "id,term,credits,requires,teaches\nA,1,5,,a\nB,2,5,x,b\n")).sign_in()
    assert verdict(submit(visitor, gap_page(visitor), "/gap/lesson", title="A")) == "No gaps in 3 objects"
    assert verdict(visitor.page("/")) == "No gaps in 3 objects"


def test_hostile_names_pass_through_every_form(visit, hostile):
    attack, paths = hostile
    visitor = visit(*paths).sign_in()
    pages = [
        submit(visitor, visitor.page("/object", id=attack), "/object/details", title=attack),
        gap_page(visitor),
    ]
    pages.append(submit(visitor, pages[-1], "/gap/lesson", title=attack))
    pages.append(submit(visitor, pages[-1], "/courses/save", title=attack))
    pages.append(visitor.page("/courses"))
    assert pages[3].get_element_by_id("title").value == attack
    assert not any(page.xpath("//img") for page in pages)


def test_a_requirement_that_names_an_object_by_title_follows_it_to_a_new_one(visit, file):
    units = "id,title,requires,teaches\nm1,Calculus I,,limits\nm2,Calculus II,calculus i; limits,\n"
    visitor = visit(file("o.csv", units)).sign_in()
    submit(visitor, visitor.page("/object", id="m1"), "/object/details", title="Analysis")
    assert "2 of 2 requirements covered" in text(visitor.page("/"))
    assert verdict(visitor.page("/", order=["m2"], knows=["limits"])) == "1 gap in 1 object"


def test_a_lapsed_edit_is_settled_on_the_page_that_the_course_leads_to(visit):
    visitor = visit().sign_in()

    def store(requires):
        table = f"id,requires,teaches\nA,,a; b; c\nB,{requires},d\n"
        assert visitor.post("/api/v1/sources", files={"files": ("o.csv", table)}).is_success

    store("a")
    visitor.patch("/api/v1/objects/B", json={"requires": ["b"]})
    store("c")
    (address,) = visitor.page("/", 422).get_element_by_id("obstacle").xpath(".//a/@href")
    submit(visitor, visitor.page(address), "/object/revert")
    assert verdict(visitor.page("/")) == "No gaps in 2 objects"
