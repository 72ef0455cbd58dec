"""The service goes over a learner's answers once, and notices whatever changes them."""

import numpy as np
import pytest
from sqlalchemy import update

from skillglue.learners import BktModel
from skillglue.model.changes import AddClass
from skillglue.service import mastery_states
from skillglue.store import tables

COURSE = "id,requires,teaches\nA,,a\nB,a,b\nC,b,c\n"


def post(api, skill, marks, first=0, learner="u", day=10):
    at = f"2024-01-{day}T00:00:00Z"
    events = [{"event_id": f"e{first + n}", "correct": bool(int(mark))} for n, mark in enumerate(marks)]
    api.ok(
        "POST", "/answers", {"answers": [{"learner": learner, "skill": skill, "at": at, **e} for e in events]}
    )


def tallies(api):
    skills = api.ok("GET", "/learners/u/mastery")["skills"]
    return {
        each["skill"]: (each["tally"]["right"], each["tally"]["wrong"], each["tally"]["latest"][-1])
        for each in skills
    }


@pytest.fixture
def traced(monkeypatch):
    """How many answers each pass of the model went over."""
    counts, advance = [], BktModel.advance

    def counting(self, state, log, **options):
        counts.append(len(log["correct"]))
        return advance(self, state, log, **options)

    monkeypatch.setattr(BktModel, "advance", counting)
    return counts


def test_another_replica_reads_only_what_is_new_and_sees_every_change(serve, address, file, traced):
    writer = serve(file("course.csv", COURSE), db=address)
    reader = serve(file("course.csv", COURSE), db=address)
    reader.headers = writer.headers
    post(writer, "a", "1" * 300)
    assert tallies(reader) == tallies(reader) == {"a": (300, 0, True)}
    post(writer, "a", "0", 300, day=11)
    assert tallies(reader) == {"a": (300, 1, False)} and traced == [300, 1]
    post(writer, "a", "1", 301, day=10)  # late
    assert tallies(reader) == {"a": (301, 1, False)}
    with writer.service.store.writing() as connection:
        connection.execute(
            update(tables.answers).where(tables.answers.c.event_id == "e7").values(correct=False)
        )
    assert tallies(reader) == {"a": (300, 2, False)}
    for skill in "bc":  # SQLite numbers the second lot as it did the first
        writer.ok("DELETE", "/learners/u")
        post(writer, skill, "1" * 300)
        assert tallies(reader) == {skill: (300, 0, True)}
    writer.ok("DELETE", "/learners/u")
    assert tallies(reader) == {}


def test_states_are_bounded_and_end_with_their_catalog(serve, file, traced, monkeypatch):
    monkeypatch.setattr(mastery_states, "MOST_ANSWERS", 100)  # room for one
    api = serve(file("course.csv", COURSE))
    for learner in "uv":
        post(api, "a", "1" * 200, learner=learner)
    for learner in "uuvu":
        api.ok("GET", f"/learners/{learner}/mastery")
    assert traced == [200] * 3
    api.service.mastery.current("u", api.service.replica.preview([AddClass("Another")]).snapshot)
    assert traced == [200] * 4


def test_a_sheet_and_the_stored_answers_give_one_status(serve, file):
    api, random = serve(file("course.csv", COURSE)), np.random.default_rng(0)
    q_matrix = {f"q{n}": ["abc"[n % 3]] for n in range(12)}
    sheet = {f"s{n}": {q: int(random.random() < 0.2 + n / 25) for q in q_matrix} for n in range(20)}
    answers = [
        {"learner": name, "event_id": q, "item": q, "skill": q_matrix[q][0], "correct": bool(mark)}
        for name, row in sheet.items()
        for q, mark in row.items()
    ]
    api.ok("POST", "/answers", {"answers": answers})
    seen = set()
    for learner in api.ok("POST", "/diagnose", {"responses": sheet, "q_matrix": q_matrix})["learners"]:
        mastery = api.ok("GET", f"/learners/{learner['id']}/mastery")
        statuses = {each["skill"]: each["status"] for each in mastery["skills"]}
        assert statuses == {skill: each["status"] for skill, each in learner["skills"].items()}
        assert sorted(mastery["conflicts"], key=str) == sorted(learner["conflicts"], key=str)
        seen.update(statuses.values())
    assert seen == {"known", "not_known", "undetermined"}
