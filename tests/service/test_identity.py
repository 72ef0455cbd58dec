"""What a learner has shown stays with its class, through the API of a real server."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path


def test_a_learners_class_outlives_other_tables_and_renumbering(launch):
    api = launch()

    def upload(name, *labels):
        rows = "".join(f"{number},{label},\n" for number, label in enumerate(labels, 1))
        api.ok("PUT", f"sources/{name}", content=f"id,label,parent\n{rows}")

    def knows():
        mastery = api.ok("GET", "learners/ann/mastery")
        return [mastery["classes"][name]["label"] for name in mastery["knows"]]

    def answer(event):
        return {"learner": "ann", "event_id": event, "skill": "1", "correct": True}

    upload("maths.csv", "Fractions", "Decimals")
    api.ok("POST", "answers", {"answers": [answer(event) for event in "abcde"]})
    upload("art.csv", "Colour", "Line")
    assert knows() == ["Fractions"]
    api.ok("DELETE", "sources/maths.csv")
    assert knows() == []
    assert "fractions" in api.ok("GET", "learners/ann/mastery")["findings"][0]["message"]
    assert api.post("answers", json={"answers": [answer("f")]}).status_code == 422
    upload("maths.csv", "Decimals", "Fractions")
    assert knows() == ["Fractions"]
    assert {each["skill"] for each in api.ok("GET", "learners/ann/answers")["answers"]} == {"2"}


def test_sending_an_object_back_with_a_new_title_changes_nothing_else(serve):
    api = serve()
    plan = "id,term,credits,corequisites,requires,teaches\nlab,1,3,waves,,optics\nlecture,2,3,,,waves\n"
    api.ok("PUT", "sources/plan.csv", content=plan)
    before = api.ok("GET", "objects/lab")
    api.ok("PUT", "objects/lab", before | {"title": "Lab"})
    assert api.ok("GET", "objects/lab") == before | {"title": "Lab"}
    assert [list(edit.values) for edit in api.service.replica.snapshot.edits.values()] == [["title"]]
    assert not api.ok("POST", "check")["ok"]


def test_an_old_answer_on_a_table_that_had_gone_counts_for_no_later_one(serve, tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "store/formats/school-1/store.db", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM skillglue_sources WHERE name IN ('maths.csv', 'art.csv', 'more.csv')")
        connection.execute("DELETE FROM skillglue_credentials")  # so that `serve` gets a token
        connection.execute("UPDATE skillglue_answers SET skill = '9' WHERE learner = 'early'")
    client = serve(db=path)
    client.ok("PUT", "sources/music.csv", content="id,label,parent\n9,Pitch,\n")
    shown = json.dumps(client.ok("GET", "learners/early/mastery"))
    assert "9 (an id of format 1 that names no class)" in shown and "Pitch" not in shown
