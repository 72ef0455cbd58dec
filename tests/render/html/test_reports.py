import csv
import io
import random
import re
from pathlib import Path

import numpy as np
import pytest
from lxml import html as markup

import skillglue
from skillglue.learners import diagnose
from skillglue.model import LearningObject
from skillglue.render.html import check_page, coverage_page, diagnosis_page
from skillglue.render.html.outline import CoverageTree
from skillglue.render.html.sequence import Layout
from skillglue.render.phrases import Phrases

ROOT = Path(__file__).resolve().parents[3]
HOSTILE = "</title></svg></style>\"'><img src=x onerror=alert(1)>{{7*7}}&amp"


@pytest.fixture(scope="module")
def demo():
    return skillglue.load(*sorted(ROOT.glob("ontologies/school*")), ROOT / "examples/demo/course.csv")


def table(*rows):
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue()


def parse(page):
    """The page's tree, once it is known to be self-contained, with every link leading somewhere in it."""
    tree = markup.fromstring(page.encode())
    assert not tree.xpath("//script | //img | //*[@src] | //@*[starts-with(name(), 'on')]")
    assert not re.search(r"url\(|@import", tree.findtext(".//style"))
    ids = tree.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(tree.xpath("//@href")) <= {"data:,", *(f"#{name}" for name in ids)}
    return tree


def text(element):
    return " ".join(element.text_content().split())


def drawn(tree, side):
    """The (upper, lower) places that the arcs in one gutter join, read from their geometry."""
    paths = tree.xpath(f"//div[@class='band']/svg[@class='{side}']/path/@d")
    points = [re.findall(r"\d+", path) for path in paths]
    return {(int(numbers[1]) // 10, int(numbers[-1]) // 10) for numbers in points}


def test_the_demo_shows_its_gap_first_then_arcs_and_proofs(demo):
    report = demo.check()
    tree = parse(check_page(demo, report))
    assert text(tree.find(".//h1")) == "1 gap in 8 objects"
    assert tree.xpath("//h2/text()") == ["Gaps", "Sequence", "Proofs"]
    card, say = text(tree.get_element_by_id("gap-8")), Phrases(demo)
    assert "course.csv, row 9" in card and say.cause(report.gaps[0]) in card
    assert all(line.strip() in card for line in say.remedy(report.gaps[0]))
    assert drawn(tree, "on-time") == {(1, 2), (1, 4), (1, 7), (2, 3), (3, 5), (4, 5), (5, 6)}
    assert "together make up “Fraction arithmetic”" in text(tree.get_element_by_id("proof-5"))
    assert "left out" not in text(tree.body)


def test_what_is_taught_too_late_has_an_arc_on_the_other_side(demo):
    tree = parse(check_page(demo, demo.check(["fair-shares", "adding", "numbers"])))
    assert (drawn(tree, "on-time"), drawn(tree, "late")) == ({(1, 2)}, {(1, 3)})


def test_common_core_is_shown_whole(data):
    catalog = skillglue.load(data / "courses/common-core")
    tree = parse(check_page(catalog, catalog.check()))
    assert len(tree.xpath("//div[@class='gap']")) == 50
    assert len(tree.xpath("//div[@class='band']//li")) == 142
    assert len(tree.find_class("steps")) == 402
    assert "left out" not in text(tree.body)


@pytest.mark.parametrize("pairwise", [False, True])
def test_a_repeated_object_gets_the_verdict_of_each_of_its_places(pairwise):
    for seed in range(150):
        rng = random.Random(seed)
        objects = {
            name: LearningObject(name, "", tuple((c,) for c in rng.sample("pqrs", 2)), (rng.choice("pqrs"),))
            for name in "abcd"
        }
        order = rng.choices("abcd", k=8)
        rows = Layout(skillglue.load(*objects.values()).check(order, pairwise=pairwise)).rows
        for at, row in enumerate(rows):
            known = {objects[name].teaches for name in order[max(0, at - 1) if pairwise else 0 : at]}
            assert {gap.any_of for gap in row.gaps} == set(objects[row.id].requires) - known, seed
            assert {met.any_of for met in row.covered} == set(objects[row.id].requires) & known, seed
            assert {objects[order[t - 1]].teaches for t in row.teachers} == {m.any_of for m in row.covered}


def test_a_long_sequence_is_shown_from_near_its_first_gap_and_says_what_is_left_out(file):
    rows = [(f"o{n}", f"c{n + 1 if n > 2000 else n - 1}" if n > 1 else "", f"c{n}") for n in range(1, 3001)]
    catalog = skillglue.load(file("long.csv", table(("id", "requires", "teaches"), *rows)))
    tree = parse(check_page(catalog, catalog.check()))
    assert text(tree.find(".//h1")) == "1,000 gaps in 3,000 objects"
    assert len(tree.xpath("//div[@class='gap']")) == 200
    for said in (
        "800 more gaps are left out",
        "objects 1,951 to 2,250 of 3,000",
        "1,949 proofs are left out",
    ):
        assert said in text(tree.body)


def test_an_empty_sequence_and_objects_from_outside_the_catalog_have_pages(demo):
    assert "Nothing to check in 0 objects" in check_page(demo, demo.check([]))
    outside = LearningObject("new", "New", (("Juggling",),))
    assert "Juggling" in text(parse(check_page(demo, demo.check([outside]))).get_element_by_id("gap-1"))


def test_coverage_nests_each_class_under_its_parent_with_its_status(demo):
    coverage = demo.coverage()
    tree = parse(coverage_page(demo, coverage))
    lines = [line for line in tree.find_class("twig") if "also under" not in text(line)]
    assert [line.find("span").get("class") for line in lines] == [f"tag {r.status}" for r in coverage.rows]
    assert [len(line.xpath("ancestor::ul")) - 1 for line in lines] == [row.depth for row in coverage.rows]
    assert "● fully taught F1 Simplify and compare fractions by Fair shares" in map(text, lines)
    assert "4 of 5 under it taught" in text(lines[0])


def test_coverage_shows_a_class_under_each_parent_and_counts_it_once(file):
    classes = file(
        "t.csv", "id,label,parent\ntop,Top,\na,A,top\nb,B,top\nboth,Both,a; b\nown,Own,b\nlow,Low,both\n"
    )
    catalog = skillglue.load(classes, file("o.csv", "id,teaches\none,own\ntwo,Onw\nthree,\n"))
    tree = parse(coverage_page(catalog, catalog.coverage()))
    shares = {
        line.findtext(".//bdi"): text(line.find_class("share")[0]) for line in tree.xpath("//summary[@class]")
    }
    assert [shares[id].split(" under")[0] for id in ("top", "a", "b")] == ["1 of 5", "0 of 2", "1 of 3"]
    (repeat,) = tree.xpath("//li[small or span/small/a]")
    assert "both Both also under" in text(repeat)
    assert "Low" in text(tree.get_element_by_id(repeat.find(".//a").get("href")[1:]))
    assert "“Onw”" in text(tree.get_element_by_id("findings")) and "1 object is untagged" in text(tree.body)
    assert [text(item) for item in tree.xpath("//div[@class='card folds']/details[2]//li")] == [
        "a A",
        "both Both",
        "low Low",
    ]


def test_every_parent_in_physh_has_all_its_children_and_counts_each_descendant_once(data):
    catalog = skillglue.load(data / "skos/physh.ttl.gz")
    outline = CoverageTree(catalog.overview(), catalog.classes)
    children = {
        id: {child.id for child in node.children if child.taxonomy == node.taxonomy}
        for id, node in catalog.classes.items()
    }

    def below(id):
        return children[id].union(*map(below, children[id]))

    parents = [id for id in outline.place if children[id]]
    assert len(parents) > 700
    for id in parents:
        assert {row.id for row in outline.children[id]} == children[id]
        assert outline.counts_under(id).total() == len(below(id))


def test_a_deep_taxonomy_is_flattened_and_cut(file):
    classes = [(f"c{n}", f"Class {n}", f"c{n - 1}" if n else "") for n in range(10_500)]
    taxonomy = file("deep.csv", table(("id", "label", "parent"), *classes))
    catalog = skillglue.load(taxonomy, file("o.csv", "id,teaches\no,c5"))
    tree = parse(coverage_page(catalog, catalog.coverage()))
    assert len(tree.xpath("//div[@class='card tree']//details")) == 10
    assert "level 10,000, under" in text(tree.body) and "500 classes are left out here" in text(tree.body)


def test_the_heat_map_says_each_status_in_words_with_next_steps_and_plans(demo, file):
    skills = ["Simplify and compare fractions", "Add and subtract fractions"]
    items = [f"q{n}" for n in range(12)]
    q_matrix = table(("item", *skills), *((item, int(n < 6), int(n >= 6)) for n, item in enumerate(items)))
    answers = table(("learner", *items), ("all", *[1] * 12), ("half", *[1] * 6, *[0] * 6))
    diagnosis = diagnose(file("a.csv", answers), file("q.csv", q_matrix), catalog=demo, slip=0.1, guess=0.1)
    half = diagnosis.learners["half"]
    tree = parse(diagnosis_page(diagnosis, {"half": demo.plan(half.goals, half.knows)}, demo))
    assert [text(cell) for cell in tree.find_class("skill")] == skills
    assert [[text(cell) for cell in row] for row in tree.xpath("//tbody/tr")] == [
        ["Known by", "2", "1", "of 2 learners"],
        ["all", "✓known, 99%", "✓known, 99%", "Knows every tested skill."],
        [
            "half",
            "✓known, 99%",
            "✗not known, 0%",
            "F2 “Add and subtract fractions” Plan: 1 object, 60 min Objects to take Adding fractions adding "
            "Skills to learn or confirm F2 “Add and subtract fractions” (not known)",
        ],
    ]
    unplanned = diagnosis_page(diagnosis, {"half": demo.plan(["Division"], ["Division"])}, demo)
    assert "No plan reaches F2 “Add and subtract fractions”." in unplanned


def test_a_large_class_is_cut_but_counted_whole():
    diagnosis = diagnose(np.ones((1_200, 6), int), np.ones((6, 1), int), slip=0.1, guess=0.1)
    tree = parse(diagnosis_page(diagnosis))
    assert len(tree.xpath("//tbody/tr")) == 1 + 1_000
    assert "Known by 1,200" in text(tree.body) and "first 1,000 of 1,200 learners" in text(tree.body)


def test_users_text_stays_text(file):
    taxonomy = file(
        "<img src=t>.csv", table(("id", "label", "parent"), ("top", HOSTILE, ""), ("<img>", "b", "top"))
    )
    rows = [
        ("id", "title", "requires", "teaches"),
        (HOSTILE, HOSTILE, "top", "top"),
        ("b", HOSTILE, "<img>", ""),
    ]
    catalog = skillglue.load(taxonomy, file("<img src=o>\udcff.csv", table(*rows)))
    answers = file("a.csv", table(("learner", "q1", "q2"), (HOSTILE, 0, 0)))
    diagnosis = diagnose(answers, file("q.csv", table(("item", HOSTILE), ("q1", 1), ("q2", 1))))
    for page in (
        check_page(catalog, catalog.check()),
        coverage_page(catalog, catalog.coverage()),
        diagnosis_page(diagnosis),
    ):
        assert HOSTILE in text(parse(page).body)
