import csv
import shutil

import pytest

import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"


def test_the_demo_shows_each_kind_of_proof_and_one_gap(run):
    status, out, err = run("check", *DEMO, "--proofs")
    assert (status, err) == (1, "")
    assert out.startswith("GAP savings")
    for said in (
        "course.csv, row 9",
        "Missing: R3",
        "covers its subclass",
        "is the same as",
        "together make up",
    ):
        assert said in out
    assert "https://" not in out


def test_check_as_json(run):
    result = run("check", *DEMO, "--json").json
    (gap,) = result["gaps"]
    assert (result["ok"], gap["object"], gap["any_of"]) == (False, "savings", [TOPIC + "Percentages"])
    assert (gap["cause"], gap["missing"], gap["location"]["row"]) == ("partly", [SKILL + "R3"], 9)
    assert result["classes"][SKILL + "R3"]["code"] == "R3"
    assert len(result["covered"]) == 6
    assert run("check", *DEMO, "--json", "--no-proofs").json["covered"] is None


def test_check_with_knowledge_an_order_or_pairwise(run, file):
    assert run("check", *DEMO, "--knows", "R3").status == 0
    for order in (
        ["fair-shares, numbers"],
        ["Fair shares", "--order", "numbers"],
        [file("bare.txt", "fair-shares\nnumbers\n")],
        [file("headed.csv", "id\nfair-shares\nnumbers\n")],
    ):
        result = run("check", *DEMO, "--json", "--order", *order).json
        assert result["order"] == ["fair-shares", "numbers"]
        assert [gap["cause"] for gap in result["gaps"]] == ["later"]
    gaps = run("check", *DEMO, "--pairwise", "--json").json["gaps"]
    assert [gap["object"] for gap in gaps] == ["scaling", "ratios", "balance", "savings"]


def test_fix_writes_an_order_that_passes_and_never_the_input(run, file, tmp_path):
    text = "id,requires,teaches\nB,a,b\nC,b; x,\nA,,a\nX,,x\n"
    course, order = file("course.csv", text), tmp_path / "order.csv"
    mended = run("check", course, "--order", "B,C,A", "--fix", "-o", order, "--json").json["fix"]
    assert (mended["moved"], mended["inserted"]) == (["A"], ["X"])
    assert run("check", course, "--order", order).status == 0
    assert "inserted X" in run("check", course, "--order", "B,C,A", "--fix").out
    refused = run("check", tmp_path / "course.csv", "--fix", "-o", course)
    assert (refused.status, course.read_text()) == (2, text)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check"], "at least one SOURCE"),
        (["check", "absent.csv"], "absent.csv: cannot read it"),
        (["check", *DEMO[1:]], "no learning objects"),
        (["check", *DEMO, "--order", "numbrs"], "Did you mean “numbers”"),
        (["check", *DEMO, "--order", ""], "is empty"),
        (["check", *DEMO, "--knows", "Fractoins"], "Did you mean “Fractions”"),
        (["check", *DEMO, "--knows", "R1 or R2"], "offers a choice"),
        (["check", *DEMO, "--roll-up", "other"], "no taxonomy is named"),
        (["check", *DEMO, "--html", "/absent/report.html"], "cannot write it"),
        (["check", *DEMO, "--order", "absent.csv"], "absent.csv: there is no such file"),
        (["check", *DEMO, "--html", "report.csv"], "End the name in .html"),
        (["coverage", *DEMO, "--csv", "report.xlsx"], "End the name in .csv"),
        (["plan", *DEMO, "--goal", "Ratios", "-o", "unit.xml"], "--output writes CSV"),
        (["plan", *DEMO, "--goal", ""], "--goal is empty"),
        (["plan", *DEMO, "--goal", "Ratios", "--time-limit", "nan"], "--time-limit is a number"),
        (["search", *DEMO, "--short", "1"], "Add --ready-for"),
        (["spaces", "skills.csv", "--exact"], "Add --solve"),
        (["spaces", "skills.csv", "--solve", "a", "--state", "x"], "Leave one out"),
        (["assemble", *DEMO, "-o", "unit.pdf"], "unit.pdf"),
        (["lint", *DEMO, "--ignore", "unknown-tags"], "unknown-tag"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2(run, arguments, said):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert said in err


def test_explain(run):
    assert "It covers 5 other classes" in run("explain", *DEMO, "--class", "Fractions").out
    assert "covers its part" in run("explain", *DEMO, "-c", "F2", "--knows", "Number").out
    result = run("explain", *DEMO, "-c", "Percentages", "--knows", "R2", "--json")
    assert result.status == 1
    assert sorted(result.json["closing_sets"]) == [
        [SKILL + "R"],
        [SKILL + "R3"],
        [TOPIC + "Percentages"],
        [TOPIC + "Proportion"],
    ]
    assert "Raise --max-states" in run("explain", *DEMO, "-c", "Percentages", "--max-states", "2").out


def test_readiness(run, file):
    learners = file("class.csv", "learner,knows\nL1,C4\nL2,Division\nL3,Whole numbers; F2; F3\nL4,\n")
    result = run("readiness", *DEMO, "--learners", learners, "--objects", "fair-shares", "--json").json
    assert result["alike"] == [["L1", "L2"], ["L3"], ["L4"]]
    assert result["learners"][2]["can_start"] == ["numbers", "fair-shares", "scaling", "ratios", "balance"]
    assert result["ready_for"]["learners"] == ["L1", "L2", "L3"]
    assert result["ready_for"]["minimal_states"] == [[SKILL + "C4", TOPIC + "Division"]]
    assert "L1 and L2 can start 2 of 8" in run("readiness", *DEMO, "--learners", learners).out
    assert (
        "bad.csv, row 3"
        in run("readiness", *DEMO, "--learners", file("bad.csv", "learner,knows\nA,C\nB,Z9")).err
    )


@pytest.mark.parametrize("name", ["probability_conjunctive", "probability_alternatives"])
def test_spaces_gives_the_published_tables(run, data, name):
    with (data / "expected" / f"{name}.states.csv").open() as file:
        expected = {
            frozenset(key for key, cell in row.items() if cell == "1") for row in csv.DictReader(file)
        }
    states = run("spaces", data / "spaces" / f"{name}.csv", "--json").json["states"]
    assert {frozenset(state["skills"] + state["items"]) for state in states} == expected


def test_spaces_solves_and_shows_fringes(run, file):
    table = file("skills.csv", "item,x,y,z\na,1,0,0\na,0,1,0\nb,0,1,1\n")
    assert run("spaces", table, "--solve", "a", "--json").json["minimal_states"] == [["x"], ["y"]]
    assert run("spaces", table, "--state", "x", "--json").json["collective_outer_fringe"] == [["y", "z"]]
    assert "8 competence states, 3 performance states" in run("spaces", table).out


def test_search_and_classes(run):
    hits = run("search", *DEMO, "--teaches", "Fractions", "--json").json["hits"]
    assert [(hit["id"], hit["match"]) for hit in hits] == [
        (o, "part") for o in ("fair-shares", "adding", "scaling")
    ]
    out = run("search", *DEMO, "--teaches", "C3", "--ready-for", "", "--proofs").out
    assert "covers numbers" in out
    assert "“Multiplication” is the same as C3" in out
    assert [c["code"] for c in run("classes", *DEMO, "--words", "perc chan", "--json").json["classes"]] == [
        "R3"
    ]


def test_coverage_keeps_text_as_text_in_a_spreadsheet(run, file, tmp_path):
    framework = file("f.csv", "id,label,parent\n1,=1+1,\n1.10,@home,1\n007,Größe,1\n")
    status, out, _ = run(
        "coverage", framework, file("o.csv", "id,teaches\n-x,1.10\n"), "--csv", tmp_path / "c.csv"
    )
    assert (status, out.splitlines()[-1]) == (0, "3 classes: 1 full, 1 partly, 1 not taught.")
    with (tmp_path / "c.csv").open(encoding="utf-8-sig", newline="") as saved:
        rows = [(row["id"], row["name"], row["status"], row["objects"]) for row in csv.DictReader(saved)]
    assert rows == [
        ("1", "'=1+1", "partly", "'-x"),
        ("'1.10", "'@home", "full", "'-x"),
        ("'007", "Größe", "not_taught", ""),
    ]


def test_plan_then_assemble(run, tmp_path):
    order, written = (
        tmp_path / "order.csv",
        [tmp_path / f"unit{suffix}" for suffix in (".xml", ".jsonld", ".ttl")],
    )
    plan = run("plan", *DEMO, "--goal", "Ratios", "--knows", "Whole numbers", "-o", order, "--json").json
    assert (len(plan["objects"]), plan["minutes"], plan["optimal"]) == (4, 210, True)
    assert "210 min: proven shortest" in run("plan", *DEMO, "--goal", "Ratios", "--knows", "C").out
    assert run("assemble", *DEMO, "--order", order).status == 1
    outputs = [argument for path in written for argument in ("-o", path)]
    assert "210 min" in run("assemble", *DEMO, "--order", order, "--allow-gaps", "--id", "unit", *outputs).out
    for path in written:
        unit = skillglue.load(*DEMO[1:], path).objects["unit"]
        assert (unit.minutes, set(unit.requires)) == (
            210,
            {(TOPIC + "Division",), (TOPIC + "Multiplication",)},
        )


def test_an_unreachable_goal_names_what_blocks_it(run):
    result = run("plan", *DEMO, "--goal", "Linear equations", "--json")
    assert result.status == 1
    assert {SKILL + "R3", TOPIC + "Percentages"} & set(result.json["blocking"])


def test_info_and_lint(run, file, tmp_path):
    file("folder/notes.docx", b"\0\1\2")
    file("folder/f.csv", "id,label,parent\na,Ay,b\nb,Bee,a\n")
    sources = {
        s["name"].rpartition("/")[2]: s for s in run("info", tmp_path / "folder", "--json").json["sources"]
    }
    assert (sources["f.csv"]["read"], sources["notes.docx"]["format"]) == ({"classes": 2, "subclass": 2}, "")
    assert "read 2 classes, 2 hierarchy links" in run("info", tmp_path / "folder").out
    status, out, _ = run("lint", tmp_path / "folder")
    assert (status, out.splitlines()[0]) == (1, "error hierarchy-cycle (2)")
    assert run("lint", tmp_path / "folder", "--ignore", "hierarchy-cycle").status == 0


def test_diff(run, tmp_path):
    course, old, *taxonomies = DEMO
    new = shutil.copy(old, tmp_path / "new.ttl")
    new.write_text(old.read_text().replace("skos:exactMatch skill:F1", "skos:closeMatch skill:F1"))
    result = run("diff", course, *taxonomies, "--old", old, "--new", new, "--json")
    (change,) = result.json["stopped"]
    assert (result.status, change["object"], change["statements"][0]["objects"]) == (
        1,
        "adding",
        [SKILL + "F1"],
    )
    assert "STARTED adding" in run("diff", course, *taxonomies, "--old", new, "--new", old).out


def test_control_characters_do_not_reach_the_terminal(run, file):
    out = run("check", file("o.csv", "id,title,requires\nA,\x1b[2J" + "gone " * 40 + ",x\n")).out
    assert "gone" in out
    assert "\x1b" not in out
