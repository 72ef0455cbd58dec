"""What a learner has shown stays with its class, through the API of a real server."""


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
