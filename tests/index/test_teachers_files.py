"""Files as teachers keep them: what must stop an answer, what must not, and whether the advice works."""

import json
import re
import shlex

import pytest
from workbooks import xlsx

import skillglue

TOPICS = ["Place value", "Addition", "Subtraction", "Multiplication", "Division", "Fractions", "Decimals"]
SOUND = "id,requires,teaches\na,,p\nb,p,r\n"
MAPPED = "id,requires,teaches\na,,http://e/p\nb,http://f/q,r\n"
LESSON = "---\ntitle: A\nteaches: [counting]\n---\n"
ROW = "http://e/p,same,http://f/q"


@pytest.fixture
def command(run, file, tmp_path, monkeypatch):
    def command(files, line="check ."):
        monkeypatch.chdir(tmp_path)
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            file(name, content)
        return run(*shlex.split(line))

    return command


def _mapping(heading, *cells):
    rows = [f"{ROW},{cells[0]}", *(f"u{at},same,v{at},{cell}" for at, cell in enumerate(cells[1:]))]
    return {"c.csv": MAPPED, "m.csv": "\n".join([f"from,relation,to,{heading}", *rows])}


HIDDEN = {
    **{
        heading: {"c.csv": f"id,{heading},teaches\na,,counting\nb,algebra,calculus"}
        for heading in ("Blocked by", "Preceded by", "Prior knowledge & resources", "Pre-reqs by code")
    },
    **{
        heading: {"c.csv": f"id,{heading},teaches\na,,p\nb,p,q\nc,q; algebra,r\nd,geometry,s"}
        for heading in ("Topic", "Notes", "Keywords")
    },
    "out of order": {"c.csv": "id,Level,teaches\nb,p,q\na,,p\nc,q,r"},
    **{
        heading: {"c.csv": f"id,requires,{heading},teaches\na,,,p\nb,p,algebra,r"}
        for heading in ("Also", "Außerdem", "Concurrent with")
    },
    "a row for each kind": {"c.csv": "lesson,type,outcome\na,teaches,p\nb,requires,algebra"},
    "ticks": {"c.csv": SOUND, "ticks.csv": "Lesson,algebra,p\nb,1,1\na,0,0"},
    "a Markdown table": {"c.csv": SOUND, "t.md": "| id | requires | teaches |\n|-|-|-|\n| z | algebra | s |"},
    "front matter in HTML": {"c.csv": SOUND, "z.html": "---\ntitle: Z\nrequires: [algebra]\n---\n<p>"},
    "TOML": {"c.csv": SOUND, "t.toml": '[[lesson]]\nrequires = ["algebra"]\nteaches = ["s"]'},
    "attributes": {"c.csv": SOUND, "t.xml": '<lessons><lesson id="z" teaches="s"/></lessons>'},
    "YAML": {"c.csv": SOUND, "t.yml": "- id: z\n  builds_on: [algebra]"},
    "a list before": {"a.md": LESSON, "b.md": "---\ntitle: B\nprior: [algebra]\n---\n"},
    "a nested key": {"a.md": LESSON, "b.md": "---\ntitle: B\nmeta:\n  needs: [algebra]\n---\n"},
    "a partial order": {
        "a.md": "---\ntitle: A\nweight: 2\nteaches: [counting]\n---\n",
        "b.md": "---\ntitle: B\nweight: 1\nrequires: [counting]\n---\n",
        "c.md": "---\ntitle: C\nteaches: [shapes]\n---\n",
    },
    "a review table": {
        "c.csv": SOUND,
        "r.csv": "object,kind,class,decision,Builds on\na,teaches,p,yes,algebra",
    },
    "an unknown verdict": _mapping("Review", "nixed"),
    "a verdict among approvals": _mapping("Tulos", "väärin", "OK"),
    "a part": _mapping("Strength", "partial", "Full", "Full"),
    "an objection": _mapping("Notes", "This mapping is wrong"),
    "a note that opens with a verdict": _mapping("Notes", "Wrong grade for this one"),
    "a note of who rejected it": _mapping("Comment", "Proposed in May and rejected by the panel"),
    "a note in German": _mapping("Notes", "Am Montag abgelehnt"),
    "a rejection": _mapping("Outcome", "rejected", "approved"),
    "no relations": {**_mapping("Notes", ""), "n.csv": "from,relation,to,Art\nhttp://e/p,,http://f/q,anders"},
    "a continued row": {"c.csv": MAPPED, "m.csv": f"from,relation,to\n{ROW}\n,,http://f/s"},
    "a second table": {"c.csv": "id,teaches\na,p\nb,r", "d.csv": "id,requires\nb,algebra"},
    "a bad tag": {"c.csv": "id,teaches\na,rr", "f.csv": "id,label,parent,requires\np,P,,\nr,R,,p"},
    "a twofold tag": {"c.csv": "id,teaches\na,R", "f.csv": "id,label,parent,requires\np,P,,\n1,R,,p\n2,R,,p"},
    "a sheet of prerequisites": {
        "w.xlsx": xlsx({"A": [["id", "teaches"], ["b", "r"]], "Prerequisites": [["b", "algebra"]]})
    },
    "an annotation": {
        "c.csv": MAPPED,
        "m.rdf": '<Alignment><map><Cell><entity1 resource="http://e/p"/><entity2 resource="http://f/q"/>'
        "<relation>=</relation><status>nixed</status></Cell></map></Alignment>",
    },
    "a misspelt key": {
        "c.jsonld": json.dumps(
            {"@context": "https://schema.org", "@type": "Course", "name": "A", "competencyRequierd": "p"}
        )
    },
}


@pytest.mark.parametrize("name", HIDDEN)
def test_a_refusal_is_said_once_and_its_advice_gives_an_answer(command, name):
    refused = command(HIDDEN[name])
    assert refused.status == 2
    error = refused.err.partition("error: ")[2]
    assert any(file in error for file in HIDDEN[name])
    assert refused.err.count(error[: error.index(". ")]) == 1
    options = re.findall(r'--column "(?!HEADING|KEY)[^"]*"|--ignore [a-z-]+', error)
    assert options
    for option in options:
        if not ("must first be changed" in error and option.endswith('=status"')):
            assert command({}, f"check . {option}").status in (0, 1), option


def test_an_unread_part_that_stops_no_answer_is_still_shown(command):
    done = command({"c.csv": "id,requires,teaches,Effort\na,,p,high"})
    assert done.status == 0
    assert '"Effort" was not read' in done.err


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("id,teaches\na,p\n,\nid,requires\nb,algebra", "check .", "row 4: the row is the header"),
        ("id,No,requires,teaches\na,2,,p\nb,1,p,r", "check . --column No=order", "not in the order"),
    ],
)
def test_rows_that_would_be_misread_are_an_error(command, table, line, cause):
    assert cause in command({"c.csv": table}, line).err


@pytest.mark.parametrize("predicate", ["owl:differentFrom", "owl:disjointWith"])
def test_a_predicate_of_difference_denies_a_match(command, predicate):
    rows = [f"http://e/p\t{each}\thttp://f/q" for each in ("skos:exactMatch", predicate)]
    table = "\n".join(["subject_id\tpredicate_id\tobject_id", *rows])
    assert command({"c.csv": MAPPED, "m.tsv": table}).status == 1


@pytest.mark.parametrize("headings", ["Sem,Credits", "Quarter,Credits", "Semester,Units", "Semester,LP"])
def test_other_words_for_terms_and_credits(command, headings):
    assert command({"c.csv": f"Course,{headings},Prerequisites\nA,1,3,\nB,1,3,A"}).status == 1


def test_years_may_have_names(command):
    rows = "Course,Year,Semester,Credits,Prerequisites\nA,Sophomore,Fall,4,\nB,Freshman,Spring,4,A"
    assert command({"c.csv": rows}).status == 1


def test_a_bare_number_of_an_unloaded_scheme_is_no_loaded_class(command):
    term = {"@type": "DefinedTerm", "termCode": "1", "inDefinedTermSet": "http://art/"}
    fields = [{"name": "A", "teaches": term}, {"name": "B", "competencyRequired": "Fractions"}]
    objects = [{"@context": "https://schema.org", "@type": "Course", **each} for each in fields]
    assert command({"m.csv": "id,label,parent\n1,Fractions,", "c.jsonld": json.dumps(objects)}).status == 1


def test_notes_do_not_make_a_sequence_a_collection(command):
    assert "collection" not in command({"c.csv": SOUND, "notes.md": "---\ntitle: Notes\n---\n"}).out


def test_a_matrix_may_be_imported_before_its_courses(command):
    files = {"m.csv": "Course,SO1,SO2\na,I,\nb,M,M", "c.csv": SOUND}
    assert command(files, "import m.csv --db s.db").status == 0
    assert not command({}, "import c.csv --db s.db").err
    hits = json.loads(command({}, "search --db s.db --teaches SO2 --json").out)["hits"]
    assert [hit["id"] for hit in hits] == ["b"]


@pytest.mark.parametrize("column", ["RAG,R", "Stand,nicht erreicht", "Bilan,non acquis", "Check,❌"])
def test_other_ways_to_deny_a_learners_skill(command, column):
    files = {"c.csv": SOUND, "l.csv": "learner,skill,{}\nann,p,{}".format(*column.split(","))}
    assert "--column" in command(files, "readiness c.csv --learners l.csv").err


@pytest.mark.parametrize("heading", ["Reading time", "Contact hours"])
def test_other_words_for_study_time(command, heading):
    files = {"c.csv": f"id,requires,teaches,{heading}\nlong,,p,12\nshort,,p,1"}
    assert command(files, "plan . --goal p").status == 2


def test_a_sparse_column_is_harmless_where_a_framework_gives_the_requirements(command):
    framework = "id,label,parent,requires\np,P,,\nr,R,,p"
    assert command({"f.csv": framework, "c.csv": "id,teaches,Koe\na,p,\nb,r,kirjallinen"}).status == 0


@pytest.mark.parametrize("requirements", ["stated", "inferred", "none"])
@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Standards", [f"3.NBT.{number}" for number in range(7)]),
        ("Sparx codes", [f"M{number}04" for number in range(7)]),
        ("Opettajan huomiot", list("abcdefg")),
        ("Required practical", ["", "Titration"]),
        ("Required texts", ["Stewart", "Lay"]),
        ("Requirement type", ["Major", "Gen Ed"]),
        ("Requirement", ["Core", "Elective"]),
        ("Klassenarbeit", ["", "KA 1"]),
        ("Days", ["MWF", "TR"]),
    ],
)
def test_ordinary_columns_need_no_option(command, requirements, heading, cells):
    earlier = ["", *TOPICS]
    rows = [["id", "requires", "teaches", heading]]
    rows += ([f"L{at}", earlier[at], topic, cells[at % len(cells)]] for at, topic in enumerate(TOPICS))
    kept = rows if requirements == "stated" else [[row[0], *row[2:]] for row in rows]
    files = {"c.csv": "\n".join(map(",".join, kept))}
    if requirements == "inferred":
        classes = (f"{topic},{topic},,{earlier[at]}" for at, topic in enumerate(TOPICS))
        files["f.csv"] = "\n".join(["id,label,parent,requires", *classes])
    assert command(files).status == 0
    assert command({}, "plan . --goal Decimals").status == 0


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("Tier", "F H"), ("State", "CA NY"), ("DOK", "1 1"), ("Strength", "Strong Full"), ("QA", "OK Checked")],
)
def test_ordinary_columns_of_a_crosswalk_need_no_option(command, heading, cells):
    assert command(_mapping(heading, *cells.split())).status == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("package.json", '{"name": "x", "title": "X", "version": "1", "dependencies": {"a": "1"}}'),
        ("node_modules/x/README.md", "---\ntitle: X\nrequires: [node]\n---\n"),
        ("README.md", "| id | requires | teaches |\n|-|-|-|\n| a | | p |"),
        ("pyproject.toml", '[build-system]\nrequires = ["setuptools"]'),
        ("week.csv", "Period,Monday,Tuesday,Wednesday\n1,Maths,English,Art\n2,English,Maths,PE"),
        ("7b.csv", "Vorname;Nachname;Geschlecht;Wohnort\nA;B;w;Ulm\nC;D;m;Bonn"),
        ("staff.csv", "id,title,name,email\n1,Dr,A,a@example.org\n2,Ms,B,b@example.org"),
        ("quiz.csv", "Question,Option A,Option B,Answer\n1+1?,one,two,two\n2+1?,two,three,three"),
        ("data.csv", "country,continent,capital\n" + "\n".join(f"c{n},k{n},t{n}" for n in range(9))),
    ],
)
def test_what_lies_about_in_a_folder_changes_nothing(command, name, content):
    assert "No gaps in 2 objects" in command({"c.csv": SOUND, name: content}).out


@pytest.mark.parametrize("question", ["check", "search", "map"])
def test_an_earlier_result_changes_nothing(command, question):
    result = command({"c.csv": SOUND}, f"{question} c.csv --json").out
    assert "No gaps in 2 objects" in command({"result.json": result}).out


@pytest.mark.parametrize("goal", ["b", "'Sums, again'", "b,a", "'b; p'"])
def test_a_goal_may_be_any_object(command, goal):
    table = 'id,title,requires,teaches\na,Start,,p\nb,"Sums, again",p,r\nc,Other,,r'
    assert json.loads(command({"c.csv": table}, f"plan . --json --goal {goal}").out)["objects"] == ["a", "b"]
    assert "Sums, again" in command({}, f"plan . --goal {goal}").out
    assert "no class is named “z”" in command({}, "plan . --goal b,z").err


def test_a_course_is_not_shown_to_teach_itself(file):
    from skillglue.render.json.objects import object_json

    catalog = skillglue.load(file("c.csv", "id,requires,teaches\nC1,,p\nC2,C1,r"))
    assert catalog.check().ok
    assert object_json(catalog, catalog.objects["C1"])["teaches"] == ["p"]
