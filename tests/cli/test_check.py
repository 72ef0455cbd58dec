import pytest

import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
SKILL = "https://example.org/skillglue/skills#"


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
        ["Fair shares, numbers"],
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


def test_requirements_under_an_unknown_heading_do_not_pass(run, file):
    status, out, err = run("check", file("course.csv", "Lesson,Builds on,Outcomes\nA,x,y\n"))
    assert (status, out) == (2, "")
    assert '"Builds on"' in err
    status, out, _ = run("check", file("course.csv", "Lesson,Notes,Requires,Outcomes\nA,x,,y\n"))
    assert (status, out) == (0, "Nothing to check: there is no requirement in 1 object.\n")


def test_a_gap_points_out_a_misspelling(run, file):
    course = file("course.csv", "id,requires,teaches\nIntro,,filters\nB,filter,\nC,Intro,\nD,dates,\n")
    misspelt, absent, _ = run("check", course).out.split("\n\n")
    assert "if you meant “filters”" in misspelt
    assert " or " not in absent


@pytest.mark.parametrize(
    ("classes", "option"),
    [("a,A,b\nb,B,a\nc,C,\n", ["--trust"]), ("a,A,\nb,B,a\nc,C,a\n", ["--roll-up", "f.csv"])],
)
def test_a_gap_names_the_option_that_closes_it(run, file, classes, option):
    sources = (
        file("f.csv", f"id,label,parent\n{classes}"),
        file("o.csv", "id,requires,teaches\nX,,b;c\nY,a,\n"),
    )
    assert f"add {option[0]}" in run("check", *sources).out
    assert run("check", *sources, *option).status == 0


def test_a_taxonomy_that_was_not_read_says_why(run, file, tmp_path):
    file("o.csv", "id,teaches\nA,a\n")
    assert "not read" in run("coverage", tmp_path, "--taxonomy", file("f.csv", "foo,bar\nx,y\n")).err


def test_an_order_says_what_it_leaves_unchecked(run):
    assert "not checked: 6 objects" in run("check", *DEMO, "--order", "numbers,fair-shares").out


def test_a_long_mended_sequence_shows_only_its_changes(run, file):
    rows = [f"o{n},c{n},c{n + 1}\n" for n in range(100)]
    rows[50:52] = rows[51], rows[50]
    out = run("check", file("o.csv", "id,requires,teaches\n" + "".join(rows)), "--knows", "c0", "--fix").out
    before, *near, after = out.partition("The mended sequence:\n")[2].splitlines()[:-1]
    assert [("moved" in line) for line in near] == [False, True, False]
    assert int(before.split()[1]) + int(after.split()[1]) == 97


def test_rolling_up_is_not_offered_for_a_class_that_is_only_introduced(run, tmp_path):
    (course := tmp_path / "course.csv").write_text("id,requires,teaches,introduces\na,,y,x\nb,x,z,\n")
    status, out, _ = run("check", str(course))
    assert status == 1 and "a only introduces" in out
    assert "--roll-up" not in out
