from datetime import UTC, datetime, timedelta

import pytest
from service.api.payloads import TOPICS, answer, problem

from skillglue import learners


def test_answers_lead_to_mastery_and_next_objects(api):
    def offered(**params):
        return [each["id"] for each in api.ok("GET", "learners/ann/next", params=params)["objects"]]

    assert (offered(), api.ok("GET", "learners/ann/mastery")["skills"]) == (["numbers"], [])
    batch = [answer(event) for event in (1, 2, 3, 4, 4)]
    assert api.ok("POST", "answers", {"answers": batch}) == {"recorded": 4, "repeated": 1}
    assert api.ok("POST", "answers", {"answers": [answer(1, correct=False)]}) == {
        "recorded": 0,
        "repeated": 1,
    }
    mastery, expected = api.ok("GET", "learners/ann/mastery"), learners.BktParameters().prior
    for _ in range(4):
        expected = learners.BktParameters().update(expected, True)
    assert mastery["knows"] == [TOPICS + "WholeNumbers"]
    assert mastery["skills"][0]["mastery"] == pytest.approx(expected)
    assert offered() == ["fair-shares", "scaling", "balance"]
    assert "discounts" in offered(knows="Ratios")


def test_answers_on_a_class_that_disappears_count_for_nothing_until_it_is_back(api):
    def topics(*names):
        api.ok(
            "PUT", "sources/t.csv", content="id,label,parent\n" + "".join(f"{n},Topic {n},\n" for n in names)
        )
        return api.ok("GET", "learners/ann/mastery")

    topics("t1", "t2")
    api.ok("POST", "answers", {"answers": [answer(event, "Topic t1") for event in range(5)]})
    gone = topics("t2")
    assert (gone["knows"], [finding["code"] for finding in gone["findings"]]) == ([], ["unknown-skill"])
    assert api.ok("GET", "learners/ann/next")["knows"] == []
    assert api.get(f"{api.url}/learner?id=ann").status_code == 200
    assert topics("t1", "t2")["knows"] == ["t1"]


def test_a_batch_of_answers_is_all_or_nothing(api):
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    for bad in ({"skill": "nothing"}, {"at": tomorrow}, {"at": "2020-01-01T00:00:00"}, {"learner": "a\0"}):
        refusal = problem(api.post("answers", json={"answers": [answer(1), answer(2) | bad]}), 422)
        assert "answers.1" in refusal["detail"]
    assert api.ok("GET", "learners") == {"learners": []}


def test_a_learner_is_exported_and_erased(api):
    given = answer(
        "e", TOPICS + "Ratios", learner="a/answers", item="q", at="2020-01-02T03:04:05.678000+00:00"
    )
    api.ok("POST", "answers", {"answers": [given, answer("e")]})
    assert api.ok("GET", "learners/a%2Fanswers/answers") == {"answers": [given]}
    problem(api.delete("learners/a/answers"), 405)
    assert api.ok("DELETE", "learners/a%2Fanswers") == {"erased": 1}
    assert api.ok("GET", "learners") == {"learners": ["ann"]}


def test_the_latest_regrading_stands_however_often_and_late_the_others_come(api):
    def send(correct, day=None):
        regraded = {"regraded_at": f"2024-01-0{day}T00:00:00Z"} if day else {}
        counts = api.ok("POST", "answers", {"answers": [answer(1, correct=correct) | regraded]})
        [stored] = api.ok("GET", "learners/ann/answers")["answers"]
        return stored["correct"], counts.get("regraded")

    assert [send(False), send(True, 1), send(True, 1), send(False)] == [
        (False, None),
        (True, 1),
        (True, 0),
        (True, None),
    ]
    assert [send(True, 3), send(False, 2), send(False, 4)] == [(True, 0), (True, 0), (False, 1)]
