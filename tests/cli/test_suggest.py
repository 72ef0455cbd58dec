import csv
from pathlib import Path

import pytest

import skillglue

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "untagged"
LESSONS, SCHOOL, STATE = (EXAMPLES / f"{name}.csv" for name in ("lessons", "school", "state"))
TAGS = ("suggest", "tags", LESSONS, SCHOOL, "--limit", 2)
MAPPINGS = ("suggest", "mappings", SCHOOL, STATE, "--from", "school", "--to", "state", "--limit", 2)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, dict.fromkeys(key for row in rows for key in row))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def review(tmp_path):
    return tmp_path / "review.csv"


def test_the_tables_have_their_columns_and_put_nothing_in_force(run, review, tmp_path):
    mappings = tmp_path / "mappings.csv"
    assert run(*TAGS, "-o", review).status == run(*MAPPINGS, "-o", mappings).status == 0
    assert ",".join(rows_of(review)[0]) == "object,title,kind,class,label,confidence,why,decision"
    assert ",".join(rows_of(mappings)[0]) == "from,from label,relation,to,to label,confidence,why,decision"
    catalog = skillglue.load(LESSONS, SCHOOL, STATE, review, mappings)
    assert len(catalog.pending) == len(rows_of(review)) + len(rows_of(mappings))
    assert not catalog.coverage().counts["full"]
    assert not catalog.warnings


def test_text_and_json_give_the_same_candidates(run):
    first = next(row for row in run(*TAGS, "--json").json["rows"] if row["object"] == "L4")
    assert (first["class"], first["decision"]) == ("M1", "")
    assert f"L4 “Fencing the garden”\n  {first['confidence']:.2f}  addresses  M1" in run(*TAGS).out
    assert next(r["to"] for r in run(*MAPPINGS, "--json").json["rows"] if r["from"] == "N2") == ["FR.2"]


@pytest.mark.parametrize("is_source", [True, False])
@pytest.mark.parametrize(("command", "ends"), [(TAGS, ("object", "class")), (MAPPINGS, ("from", "to"))])
def test_suggesting_again_keeps_all_that_was_typed(run, review, command, ends, is_source):
    run(*command, "-o", review)
    rows = rows_of(review)
    rows[0] |= {"decision": "Ja"}
    rows[2] |= {"decision": "no", "comment": "too easy"}
    rows[4] |= {"comment": "ask, later"}
    rows[5] |= {"decision": "maybe"}
    rows[6] |= {ends[1]: "typed over"}
    rows.append({ends[0]: "gone", ends[1]: "lost", "decision": "no"})
    save(review, rows)
    typed = [row for at, row in enumerate(rows_of(review)) if at in (0, 2, 4, 5, 6, len(rows) - 1)]
    for _ in range(2):
        assert run(*command, *[review] * is_source, "-o", review).status == 0
        now = rows_of(review)
        assert all(row in now for row in typed)
        pairs = [(row[ends[0]], row[ends[1]]) for row in now]
        assert len(set(pairs)) == len(pairs)


def test_decisions_are_carried_into_another_file(run, review, tmp_path):
    run(*TAGS, "-o", review)
    rows = rows_of(review)
    rows[0] |= {"decision": "no", "comment": "see me"}
    save(review, rows)
    run(*TAGS, review, "-o", tmp_path / "next.xlsx")
    (decision,) = skillglue.load(LESSONS, SCHOOL, tmp_path / "next.xlsx").decisions
    assert (decision.item, decision.accepted, decision.notes) == (
        rows[0]["object"],
        False,
        (("comment", "see me"),),
    )


def test_one_file_gathers_several_kinds(run, review):
    run(*TAGS, "-o", review)
    before = rows_of(review)
    run(*TAGS, "--kind", "teaches", "-o", review)
    assert [row for row in rows_of(review) if row["kind"] == "addresses"] == before


@pytest.mark.parametrize(
    "text",
    [
        "id,title\nL1,One\n",
        "from,relation,to,why,decision\nN1,same,FR.1,,yes\n",
        "object,kind,class,why,verdict\nL1,teaches,N1,,yes\n",
        "object,kind,class,decision\nL1,teaches,N1,yse\n",
        "Our review\nobject,kind,class,decision\nL1,teaches,N1,yes\n",
    ],
)
def test_a_file_that_would_lose_something_is_left_alone(run, review, text):
    review.write_text(text)
    assert run(*TAGS, "-o", review).status == 2
    assert review.read_text() == text


def test_an_output_that_cannot_be_written_is_refused_before_loading(run, tmp_path):
    assert "folder does not exist" in run("suggest", "tags", "absent.csv", "-o", tmp_path / "a" / "b.csv").err


def test_a_workbook_with_other_sheets_is_left_alone(run, tmp_path):
    import openpyxl

    run(*TAGS, "-o", path := tmp_path / "review.xlsx")
    book = openpyxl.load_workbook(path)
    book.create_sheet("Notes")["A1"] = "remember"
    book.save(path)
    assert "other sheets" in run(*TAGS, "-o", path).err


def test_items_that_would_close_a_gap_or_connect_objects_come_first(run, file):
    quiz = file("quiz.csv", "id,title,requires,addresses\nQ,Quiz,M2,D1\n")
    objects = [row["object"] for row in run(*TAGS, quiz, "--json").json["rows"]]
    assert objects[:2] == ["L5", "L5"]
    course = file("course.csv", "id,requires,teaches\nA,,M1\nB,,D1\nC,,D1\nD,GM.1,\n")
    sources = [row["from"] for row in run(*MAPPINGS, course, "--json").json["rows"]]
    assert sources[0] == "M1"
    assert sources.index("D1") < sources.index("N2")


def test_gaps_name_pending_rows_and_proofs_name_accepted_ones(run, file, tmp_path):
    quiz, page = file("quiz.csv", "id,requires,teaches\nQ,GM.2,\n"), tmp_path / "report.html"
    tags = "object,kind,class,confidence,why,decision\nL5,addresses,M2,0.2,words,{}\n"
    mappings = "from,relation,to,confidence,why,decision\nM2,same,GM.2,0.2,words,{}\n"

    def check(tag, mapping):
        reviews = file("t.csv", tags.format(tag)), file("m.csv", mappings.format(mapping))
        command = ("check", LESSONS, quiz, SCHOOL, STATE, *reviews)
        return run(*command, "--proofs", "--html", page).out, page.read_text(), run(*command, "--json").json

    for decisions, item in ((("", "yes"), "L5"), (("yes", ""), "M2")):
        text, html, result = check(*decisions)
        assert all(f"accept the pending suggestion that {item}" in said for said in (text, html))
        assert [row["item"] for row in result["gaps"][0]["pending"]] == [item]
    assert check("yes", "no")[2]["gaps"][0]["pending"] == []
    text, html, result = check("yes", "yes")
    assert text.count("as suggested and accepted") == html.count("as suggested and accepted") == 2
    proof = result["covered"][0]["proof"]
    assert {part["justification"] for part in proof["accepted_tags"] + proof["steps"]} == {
        "suggested and accepted"
    }


def test_a_proof_says_where_an_accepted_requirement_came_from(run, file):
    course = file("course.csv", "id,requires,teaches\nA,,M1\nB,,M2\n")
    command = ("check", course, SCHOOL, file("r.csv", "object,kind,class,decision\nB,requires,M1,yes\n"))
    assert "needs M1 “Perimeter of polygons”, as added in review" in run(*command, "--proofs").out
    assert run(*command, "--json").json["covered"][0]["accepted"]["location"]["row"] == 2


def test_coverage_points_to_the_command_that_helps(run, file):
    assert "skillglue suggest tags" in run("coverage", LESSONS, SCHOOL).out
    course = file("course.csv", "id,teaches\nA,M1\n")
    assert "skillglue suggest mappings" in run("coverage", course, SCHOOL, STATE).out


def test_a_missing_model_is_an_error(run, tmp_path):
    status, _, err = run(*TAGS, "--embedding-model", tmp_path)
    assert status == 2
    assert str(tmp_path) in err
