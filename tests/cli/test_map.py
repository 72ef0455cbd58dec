from pathlib import Path

DEGREE = Path(__file__).parents[2] / "examples" / "degree"


def test_each_output_is_written_by_its_extension(run, tmp_path):
    page, book, table = (tmp_path / f"map.{extension}" for extension in ("html", "xlsx", "csv"))
    first = run("map", DEGREE, "--json", "-o", page, "-o", book, "--csv", table).json
    assert "never mastered" in page.read_text(encoding="utf-8")
    for written in (book, table):
        assert run("map", DEGREE / "outcomes.csv", written, "--json").json == first


def test_an_unknown_extension_is_refused_before_anything_is_written(run, tmp_path):
    assert run("map", DEGREE, "-o", tmp_path / "map.html", "-o", tmp_path / "map.pdf").status == 2
    assert not list(tmp_path.iterdir())


def test_a_mended_report_tells_all_that_changed(run, file, tmp_path):
    stuck = "".join(f"S{n},1,3,nowhere\n" for n in range(30))
    plan = file("plan.csv", f"id,term,credits,requires\nA,1,3,\n<B>,1,3,A\nC,2,3,\n{stuck}")
    run("check", plan, "--fix", "--html", page := tmp_path / "plan.html")
    text = page.read_text(encoding="utf-8")
    assert text.count(" is left out. It needs") == 30
    assert "&lt;B&gt;</bdi> is moved from Term 1 to Term 2." in text
    assert "Read as 2 terms, whose objects run side by side." in text
    assert text.count('<figure class="card terms">') == 2


def test_the_page_names_the_marks_that_fit_no_outcome(run, file, tmp_path):
    files = file("t.csv", "id,label\nSO1,Solve\nSO2,Design\n"), file("m.csv", "Course,SO1,S02\nA,I,\nB,M,M\n")
    run("map", *files, "-o", page := tmp_path / "map.html")
    assert "“S02” is in no loaded taxonomy" in page.read_text(encoding="utf-8")


def test_info_counts_a_matrix_whose_rows_all_joined_other_courses(run):
    assert "matrix.csv: curriculum matrix\n  read 4 outcomes\n" in run("info", DEGREE).out


def test_a_shortened_heading_is_told_the_outcome_with_its_id(run, file):
    outcomes = file("t.csv", "id,label\nSO3,Communicate effectively with people\nSO4,Design\n")
    said = run("map", outcomes, file("m.csv", "Course,SO3: Communicate,SO4\nA,I,R\nB,M,M\n"))
    assert "Did you mean SO3 “Communicate effectively with people”?" in said.out + said.err
