"""Erasure through one replica, or by the command, leaves nothing in the database or in any replica."""

import pytest
from service.api.payloads import answer, problem
from sqlalchemy import select

from skillglue.store import tables

NAME = "Zoe Quist"


@pytest.mark.parametrize("by", ["api", "command"])
def test_nothing_of_an_erased_learner_is_left(serve, address, run, eventually, by):
    first, second = serve(db=address), serve(db=address)
    second.headers.update(first.headers)
    first.ok("PUT", "tests/quiz", content=f"Student,Q1,Q2\n{NAME},1,0\nzoe quist,1,1\nAnn,0,0\n")
    first.ok("PUT", f"tests/{NAME}", content=f"Student,Q1,Q2\n{NAME},1,0\n")
    drill = [answer(event, learner=NAME) for event in range(300)]
    first.ok("POST", "answers", {"answers": [*drill, drill[0] | {"regraded_at": "2024-01-01T00:00:00Z"}]})
    for replica in (first, second):
        assert replica.ok("POST", f"learners/{NAME}/choices")["choice"]
        assert NAME in replica.service.mastery._kept

    def holding():
        with second.service.store.reading() as connection:
            return {
                t for t in tables.metadata.tables.values() if NAME in str(connection.execute(select(t)).all())
            }

    assert holding() == {*tables.OF_LEARNERS, tables.tests, tables.questions}
    if by == "api":
        problem(first.delete("learners/Zoe Qist"), 404)
        assert first.ok("DELETE", f"learners/{NAME}") == {"erased": 304}
    else:
        assert run("erase", "Zoe Qist", "--db", address).status == 2
        assert "304 answers" in run("erase", NAME, "--db", address).out
    assert holding() == set()
    eventually(lambda: not first.service.mastery._kept and not second.service.mastery._kept)
    assert second.ok("GET", f"learners/{NAME}/mastery")["skills"] == []
    assert second.ok("GET", "tests/quiz")["learners"] == ["zoe quist", "Ann"]
