from concurrent.futures import ThreadPoolExecutor

import pytest
from service.api.payloads import answer, problem

COURSE = "id,requires,teaches\nvideo,,a\ngame,,a\nhard,z,a\nother,,b\n"


@pytest.fixture
def replicas(serve, file, address):
    first, second = (serve(file("course.csv", COURSE), db=address) for _ in range(2))
    second.headers.update(first.headers)
    return first, second


def give(api, learner, marks, first=0, **fields):
    given = [
        answer(first + n, "a", learner=learner) | {"correct": m == "1"} | fields for n, m in enumerate(marks)
    ]
    return api.ok("POST", "answers", {"answers": given})


def choose(api, learner="ann"):
    return api.ok("POST", f"learners/{learner}/choices")["choice"]


def test_a_choice_is_made_only_when_asked_for_and_stands_until_its_outcome(replicas):
    first, second = replicas
    give(first, "ann", "000")
    first.ok("GET", "learners/ann/next")
    assert first.ok("GET", "learners/ann/choices") == {"choices": []}
    with ThreadPoolExecutor(6) as pool:
        made, *others = pool.map(choose, replicas * 3)
    assert others == [made] * 5
    assert made["candidates"] == pytest.approx({"video": 0.5, "game": 0.5})
    assert made["probability"] == made["candidates"][made["object"]]
    give(second, "ann", "00", 3)
    assert choose(first) == made
    give(second, "ann", "1", 5)
    assert choose(first)["id"] != made["id"]

    def outcomes():
        return [each["outcome"] for each in second.ok("GET", "learners/ann/choices")["choices"]]

    assert outcomes() == [1 / 3, None]
    give(first, "ann", "1", 4, regraded_at="2024-01-01T00:00:00Z")
    assert outcomes() == [2 / 3, None]
    first.ok("PUT", f"learners/ann/choices/{made['id']}", {"outcome": 0})
    give(first, "ann", "1", 3, regraded_at="2024-01-01T00:00:00Z")
    assert outcomes() == [0, None]
    problem(first.put("learners/ann/choices/none", json={"outcome": 1}), 404)


def test_outcomes_through_one_replica_teach_the_other(replicas):
    first, second = replicas
    for learner in range(12):
        made = choose(first, learner)
        first.ok(
            "PUT", f"learners/{learner}/choices/{made['id']}", {"outcome": int(made["object"] == "game")}
        )
    chances = choose(second, "x")["candidates"]
    assert chances["game"] > 0.8 and chances == choose(first, "y")["candidates"]
