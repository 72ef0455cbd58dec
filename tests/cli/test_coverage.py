import csv

import pytest

import skillglue

DEMO = skillglue.demo_sources()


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


def test_a_report_saved_beside_its_sources_changes_nothing(run, file, tmp_path):
    file("framework.csv", "id,label,parent\n1,Number,\n1.10,Halves,1\n")
    file("objects.csv", "id,teaches\nA,1.10\n")
    first, second = (run("coverage", tmp_path, "--csv", tmp_path / "a-report.csv") for _ in range(2))
    assert first == second
    assert "1.10 “Halves”: A" in first.out
    later = run("coverage", tmp_path)
    assert later.out == first.out
    assert "a-report.csv: not read" in later.err


@pytest.mark.parametrize(("count", "padding"), [(300, ""), (1_200, ""), (900, "x" * 80)])
def test_a_spreadsheet_cell_lists_every_object_or_counts_the_rest(run, file, tmp_path, count, padding):
    objects = file("o.csv", "id,teaches\n" + "".join(f"o{n}{padding},a\n" for n in range(count)))
    run("coverage", objects, "--csv", tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as saved:
        (cell,) = (row["objects"] for row in csv.DictReader(saved))
    listed, _, more = cell.removesuffix(" more").partition("; and ")
    assert len(listed.split("; ")) + int(more or 0) == count
    assert bool(more) == (count > 300)
    assert len(cell) <= 32_767


def test_coverage_says_what_is_missing_from_the_question(run, file):
    out = run("coverage", file("o.csv", "id,teaches\nA,Ratios\n"), *DEMO[2:]).out
    assert "--taxonomy picks one" in out
    assert "Load a crosswalk" in out
    assert "crosswalk" not in run("coverage", *DEMO).out


def test_a_report_with_no_class_says_so(run, file):
    first, *_ = run("coverage", file("o.csv", "id,title\nA,Halves\n")).out.splitlines()
    assert first.startswith("There is no class to report on.")
