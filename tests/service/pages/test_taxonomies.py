from service.pages.reading import course_of, text


def test_a_class_shows_its_crosswalks_and_marks_those_that_do_not_count(visit, file):
    taxonomy = file("t.csv", "id,label,parent\nw,Whole,\np,Part,w\nq,Other,\n")
    page = visit(taxonomy, file("m.csv", "from,relation,to\np,same,w\np,close,q\n")).page("/class", id="Part")
    assert [text(line) for line in page.xpath("//ul[@id='links']/li/div/p[1]")] == [
        "doubtful, set aside “Part” is the same as “Whole”",
        "in force “Part” is close to “Other”",
    ]


def test_large_catalogs_come_a_page_at_a_time(visit, file):
    classes = "id,label,parent\ntop,Top,\n" + "".join(f"c{n},Class {n},top\n" for n in range(450))
    objects = "id,teaches\n" + "".join(f"o{n},c{n}\n" for n in range(301))
    visitor = visit(file("t.csv", classes), file("o.csv", objects))
    assert len(visitor.page("/taxonomies").xpath("//summary[@class]")) == 1
    branch = visitor.page("/branch", id="top")
    seen, onward = branch.xpath("//bdi/text()"), branch.xpath("//li[last()]/a/@href")
    while onward:
        page = visitor.page(onward[0])
        seen += page.xpath("//div[@class='card tree']//bdi/text()")
        onward = page.xpath("//a[@rel='next']/@href")
    assert [label for label in seen if label.startswith("Class")] == [f"Class {n}" for n in range(450)]
    assert "too many to edit here" in text(visitor.page("/"))
    assert "Nothing to check in 301 objects" in visitor.get("/download?format=html").text
    full = visitor.page("/", 422, order=[f"o{n}" for n in range(300)], do="add", name="o300")
    assert "at most 300 objects" in text(full) and len(course_of(full)) == 300


def test_a_map_names_the_marks_that_fit_no_outcome(visit, file):
    files = file("t.csv", "id,label\nSO1,Solve\nSO2,Design\n"), file("m.csv", "Course,SO1,S02\nA,I,\nB,M,M\n")
    assert "“S02” is in no loaded taxonomy" in text(visit(*files).page("/map").get_element_by_id("findings"))
