import json

from skillglue import learners

TOPICS = "https://example.org/skillglue/topics#"


UNITS = b"id,requires,teaches\none,,a\ntwo,a; b,c\n"


def plain(payload):
    return json.loads(json.dumps(payload))


def with_plans(diagnosis, catalog):
    plans = learners.remedial_plans(diagnosis, catalog)
    return diagnosis.to_dict() | {"plans": {name: plan.to_dict() for name, plan in plans.items()}}


def problem(response, status):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert response.json()["status"] == status
    return response.json()


def answer(event, skill="Whole numbers", correct=True, learner="ann", **more):
    return {"learner": learner, "event_id": str(event), "skill": skill, "correct": correct, **more}
