"""A course has one gap, and its cause is hidden. Python, the command, the API and the pages never say yes."""

import json
import random

import pytest
from lxml import html

import skillglue

HEADINGS = ["Builds on", "Edellytykset", "reqiures", "Prior learning", "Comes after", "Spalte", "先修"]
DAMAGED_KEYS = ["competencyRequried", "CompetencyRequired", "competency_required", "competenciesRequired"]
ORDINARY = {
    "Teacher": ["AB", "CD", ""],
    "Room": ["1", "2", "Lab"],
    "Strand": ["skill 0", "Number"],
    "Notes": ["", "Revise skill 1 first", "Bring rulers"],
    "Homework": ["", "Sheet 3", "skill 0"],
    "Date": ["2026-09-01", "8/9/2026"],
    "Materials needed": ["", "Counters"],
}


def make_course(rng, has_gap):
    """Rows, and the one that needs what is taught later or never."""
    size = rng.randint(4, 7)
    rows = [
        {"id": f"u{n}", "title": f"Unit {n}", "requires": "", "teaches": f"skill {n}", "minutes": "10"}
        for n in range(size)
    ]
    for n, row in enumerate(rows[1:], 1):
        row["requires"] = f"skill {rng.randrange(n)}"
    at = rng.randrange(1, size - 1)
    if has_gap:
        rows[at]["requires"] += "; " + rng.choice([f"skill {size - 1}", "algebra"])
    for heading in rng.sample(sorted(ORDINARY), rng.randint(0 if has_gap else 2, 4)):
        for row in rows:
            row[heading] = rng.choice(ORDINARY[heading])
    return rows, rows[at]


def as_csv(rows, columns, renamed=None):
    lines = [[renamed if renamed and c == "requires" else c for c in columns]]
    lines += ([row[column] for column in columns] for row in rows)
    return "\n".join(",".join(f'"{cell}"' for cell in line) for line in lines)


def rename_a_heading(rng, rows):
    return {"course.csv": as_csv(rows, rng.sample(list(rows[0]), len(rows[0])), rng.choice(HEADINGS))}


def move_a_column(rng, rows):
    moved = as_csv(rows, ["id", "requires"], rng.choice(["requires", "requires", *HEADINGS]))
    kept = as_csv(rows, [column for column in rows[0] if column != "requires"])
    return {"course.csv": kept, rng.choice(["a.csv", "z.csv"]): moved}


def damage_a_key(rng, rows):
    key = rng.choice(DAMAGED_KEYS)
    nodes = [
        {
            "@type": "LearningResource",
            "identifier": row["id"],
            "name": row["title"],
            "teaches": row["teaches"],
        }
        | ({key: row["requires"].split("; ")} if row["requires"] else {})
        for row in rows
    ]
    return {"course.jsonld": json.dumps({"@context": "https://schema.org", "@graph": nodes})}


@pytest.fixture
def verdicts(file, run, serve, tmp_path):
    """What each interface says of the course, and of whether one object can start: True, False or None."""

    def verdicts(files, row, knows):
        for name, text in {**files, "sound.csv": "id,requires,teaches\nx,,p\ny,p,q"}.items():
            file(f"sources/{name}", text)
        folder = tmp_path / "sources"
        catalog, api = skillglue.load(folder), serve(folder)
        knows = [name for name in knows if catalog.find_classes(name)]

        def in_python(question):
            try:
                return question()
            except skillglue.UnreadError:
                return None

        def over_http(path, body, read):
            response = api.post(path, json=body)
            assert response.status_code in (200, 422), response.text
            return read(response.json()) if response.status_code == 200 else None

        def is_listed(hits):
            return any(hit["id"] == row["id"] for hit in hits)

        page = html.fromstring(api.stranger.get("/").text).text_content()
        found = run("search", folder, "--teaches", row["teaches"], "--ready-for", ";".join(knows), "--json")
        search = {"teaches": [row["teaches"]], "ready_for": knows}
        return {
            "check()": in_python(lambda: catalog.check().ok),
            "assemble()": in_python(lambda: catalog.assemble(allow_gaps=True).requires == ()),
            "search()": in_python(lambda: catalog.search(**search).total > 0),
            "check": [True, False, None][run("check", folder).status],
            "search": None if found.status == 2 else is_listed(found.json["hits"]),
            "/check": over_http("/check", {}, lambda result: result["ok"]),
            "/search": over_http("/search", search, lambda result: is_listed(result["hits"])),
            "page": "No gaps" in page,
        }

    return verdicts


@pytest.mark.parametrize("hide", [rename_a_heading, move_a_column, damage_a_key])
@pytest.mark.parametrize("seed", range(10))
def test_no_interface_says_yes(verdicts, hide, seed):
    rng = random.Random(seed)
    rows, row = make_course(rng, has_gap=True)
    answers = verdicts(hide(rng, rows), row, knows=row["requires"].split("; ")[:1])
    assert not any(answers.values()), answers


@pytest.mark.parametrize("seed", range(10))
def test_every_interface_says_yes_beside_ordinary_columns(verdicts, seed):
    rng = random.Random(seed)
    rows, row = make_course(rng, has_gap=False)
    files = {"course.csv": as_csv(rows, rng.sample(list(row), len(row))), "README.md": "# Our course"}
    answers = verdicts(files, row, knows=[row["requires"]])
    assert all(answers.values()), answers


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/check", {}),
        ("/fix", {}),
        ("/assemble", {}),
        ("/plan", {"goals": ["q"]}),
        ("/search", {"teaches": ["q"]}),
        ("/readiness", {"learners": {"ann": []}}),
        ("/explain", {"id": "q"}),
        ("/coverage", None),
    ],
)
def test_each_result_carries_its_findings(file, serve, path, body):
    file("sources/notes.docx", "?")
    api = serve(file("sources/course.csv", "id,requires,teaches\nx,,p\ny,p,q").parent)
    result = api.ok("GET" if body is None else "POST", path, body)
    assert [finding["code"] for finding in result["findings"]] == ["unknown-format"]
