"""Every test here that takes `api` runs on SQLite and on PostgreSQL."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from jsonschema import Draft202012Validator

import skillglue
from skillglue import learners
from skillglue.formats.objects import writing
from skillglue.model.values import to_json
from skillglue.render.json.check import check_json, explain_json
from skillglue.render.json.coverage import coverage_json
from skillglue.render.json.objects import object_json
from skillglue.render.json.plan import fix_json, plan_json
from skillglue.render.json.readiness import readiness_json
from skillglue.render.json.search import search_json
from skillglue.render.json.sources import info_json, lint_json

TOPICS = "https://example.org/skillglue/topics#"
UNITS = b"id,requires,teaches\none,,a\ntwo,a; b,c\n"


@pytest.fixture
def api(api):
    """Each JSON response must also fit the description. Schemathesis seldom guesses a class's name."""
    description = api.stranger.get("/openapi.json").json()

    def validate(response):
        if response.headers["content-type"] == "application/json":
            method, path = response.request.method.lower(), response.request.url.path
            (schema,) = [
                operations[method]["responses"]["200"]["content"]["application/json"]["schema"]
                for template, operations in description["paths"].items()
                if method in operations and re.fullmatch(re.sub(r"\{\w+\}", ".+", template), path)
            ]
            Draft202012Validator(description | schema).validate(json.loads(response.read()))

    api.event_hooks = api.stranger.event_hooks = {"response": [validate]}
    return api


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


def test_check_gives_the_commands_json_with_no_token_and_no_body(serve, address, data):
    files = sorted((data / "courses/common-core").iterdir())
    printed = subprocess.run(
        [sys.executable, "-m", "skillglue", "check", *files, "--json"], capture_output=True
    )
    stranger = serve(*files, db=address).stranger
    for body in (b"", b"{}", b'{"order": null, "knows": []}'):
        response = stranger.post("/api/v1/check", content=body)
        assert response.json() == json.loads(printed.stdout)
        assert (len(response.json()["gaps"]), response.headers["skillglue-revision"]) == (50, "0")


def test_each_question_gives_the_librarys_answer(api):
    c = api.service.replica.snapshot.catalog
    order, knows, states = ["ratios", "scaling"], ["Whole numbers"], {"a": ["Division"], "b": []}
    sequence = {"order": order, "knows": knows}
    check = check_json(c, c.check(order, knows))
    test = {"responses": {"a": {"q": True, "r": False}, "b": {"q": None, "r": True}}, "slip": 0.1}
    test["q_matrix"] = {"q": ["Ratios"], "r": ["Division"]}
    for path, body, expected in [
        ("check", sequence, check),
        ("checks", {"checks": [sequence, {}]}, {"results": [check, check_json(c, c.check())]}),
        ("explain", {"id": "Division", "knows": knows}, explain_json(c, c.explain("Division", knows))),
        ("search", {"teaches": ["Division"]}, search_json(c, c.search(["Division"]))),
        ("search", {"ready_for": []}, search_json(c, c.search(ready_for=[]))),
        ("readiness", {"learners": states}, readiness_json(c, c.problem_function(states))),
        ("plan", {"goals": ["Ratios"], "knows": knows}, plan_json(c, c.plan(["Ratios"], knows))),
        ("fix", sequence, fix_json(c, c.fix(order, knows))),
        ("assemble", {"allow_gaps": True}, object_json(c, c.assemble(allow_gaps=True))),
        ("diagnose", test, with_plans(learners.diagnose(**test, catalog=c), c)),
        ("coverage", None, coverage_json(c, c.coverage())),
        ("lint", None, lint_json(c.lint())),
        ("info", None, {**info_json(c), "revision": 0, "demo": True}),
        ("taxonomies", None, {"taxonomies": info_json(c)["taxonomies"]}),
        ("classes?words=fra", None, {"classes": list(map(to_json, c.find_classes("fra")))}),
        ("objects/ratios", None, object_json(c, c.objects["ratios"])),
    ]:
        response = api.stranger.request("POST" if body else "GET", f"/api/v1/{path}", json=body)
        assert response.json() == plain(expected), path
    for format, (extension, *_) in writing.FORMATS.items():
        response = api.post(
            "assemble/download", json={"order": order[1:], "title": 'Ä "b"', "format": format}
        )
        assert response.content == writing.serialise(c.assemble(order[1:], title='Ä "b"'), format)
        assert response.headers["content-disposition"].endswith(f"%C3%84-b{extension}")


def test_refusals_are_problem_documents(api):
    assert problem(api.post("check", json={"knows": ["Ratio"]}), 422)["candidates"] == [TOPICS + "Ratios"]
    assert problem(api.post("check", json={"know": ["Ratios"]}), 422)["errors"][0]["field"] == "know"
    assert "checks.1" in problem(api.post("checks", json={"checks": [{}, {"order": ["x"]}]}), 422)["detail"]
    assert problem(api.post("assemble"), 409)["gaps"] == api.ok("POST", "check")["gaps"]
    assert problem(api.post("plan", json={"goals": ["Percentages"]}), 409)["blocking"]
    for body in (b"{", b"[]", b'{"knows": ["\\ud800"]}', b"[" * 10_000, b"\xff"):
        problem(api.post("check", content=body), 422)
    problem(api.post("plan", json={"goals": ["Ratios"], "time_limit": 31}), 422)
    problem(api.post("answers", json={"answers": [answer(1)] * 1001}), 422)
    problem(api.get("check"), 405)
    for response in (
        api.get("absent"),
        api.get("objects/x"),
        api.delete("objects/x"),
        api.delete("sources/x"),
    ):
        problem(response, 404)


def test_sources_are_added_replaced_and_removed(api):
    response = api.post(
        "sources", files=[("files", ("units.csv", UNITS)), ("files", ("b.csv", b"id,teaches\nb,b"))]
    )
    assert (response.json()["added"], response.headers["skillglue-revision"]) == (["units.csv", "b.csv"], "1")
    assert [gap["any_of"] for gap in api.ok("POST", "check")["gaps"]] == [["b"]]
    assert [(s["name"], s["origin"]) for s in api.ok("GET", "sources")["sources"]] == [
        ("units.csv", "store"),
        ("b.csv", "store"),
    ]
    assert api.ok("PUT", "sources/units.csv", content=UNITS)["unchanged"] == ["units.csv"]
    assert problem(api.put("sources/units.csv", content=b"id,teaches\nx,a or b"), 422)["location"]["row"] == 2
    assert api.ok("PUT", "sources/units.csv", content=UNITS.replace(b"; b", b""))["revision"] == 2
    assert api.ok("POST", "check")["ok"]
    for name in ("units.csv", "b.csv"):
        assert api.ok("DELETE", f"sources/{name}")["removed"] == [name]
    assert "no learning objects" in problem(api.post("check"), 422)["detail"]


def test_an_uploads_name_is_only_a_label(api, file, tmp_path):
    file("map.sssom.yml", "curie_map:\n  x: http://on-disk.test/\n")
    table = b"subject_id\tpredicate_id\tobject_id\nx:a\tskos:exactMatch\tx:b\n"
    api.ok("POST", "sources", files={"files": (str(tmp_path / "map.sssom.tsv"), table)})
    assert not (tmp_path / "map.sssom.tsv").exists()
    assert api.ok("POST", "explain", {"id": "x:a"})["id"] == "x:a"
    side_file = str(tmp_path / "map.sssom.yml"), b"curie_map:\n  x: http://uploaded.test/\n"
    api.ok("POST", "sources", files={"files": side_file})
    assert api.ok("POST", "explain", {"id": "x:a"})["id"] == "http://uploaded.test/a"


def test_objects_are_added_replaced_and_removed(api):
    name = "http://example.org/o#1"
    path, metadata = (
        "objects/http%3A%2F%2Fexample.org%2Fo%231",
        {"contributors": [{"name": "A"}], "ages": [7, None]},
    )
    body = {"requires": [["Ratios", "Decimals"]], "teaches": ["Percentages"], "metadata": metadata}
    assert api.ok("PUT", path, body)["added"] == [name]
    assert api.ok("POST", "check", {"order": [name, "savings"], "knows": ["Ratios"]})["ok"]
    read = api.ok("GET", path)
    assert read["requires"] == [[TOPICS + "Ratios", TOPICS + "Decimals"]]
    assert api.ok("PUT", path, read)["replaced"] == [name]
    assert api.ok("GET", path) == read
    assert b"<lom" in api.get(path, params={"format": "lom"}).content
    problem(api.put("objects/other", json=read), 422)
    problem(api.post("objects", json={"put": [{"id": "new"}], "remove": ["absent"]}), 422)
    written = api.ok("POST", "objects", {"put": [{"id": "new", "teaches": ["Ratio"]}], "remove": [name]})
    assert (written["revision"], [f["code"] for f in written["findings"]]) == (3, ["unknown-tag"])
    problem(api.get(path), 404)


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


def test_requirements_under_an_unread_heading_do_not_pass(serve):
    api = serve()
    api.ok("PUT", "sources/units.csv", content=b"id,teaches,Vorwissen\none,a,b\ntwo,c,d\n")
    for response in (api.post("check"), api.post("checks", json={"checks": [{}]}), api.post("fix")):
        assert "Vorwissen" in problem(response, 422)["detail"]
    assert api.stranger.get("/").status_code == api.stranger.get("/download?format=html").status_code == 422


def test_the_plans_of_a_diagnosis_share_the_solvers_time(serve, monkeypatch):
    allowed, plan = [], skillglue.Catalog.plan

    def noted(catalog, goals, knows, seconds):
        found = plan(catalog, goals, knows, seconds)  # an unreachable goal is refused before any search
        allowed.append(seconds)
        return found

    monkeypatch.setattr(skillglue.Catalog, "plan", noted)
    responses = {f"{a}{b}": {"q": a, "r": b} for a in (0, 1) for b in (0, 1)}
    test = {"responses": responses, "q_matrix": {"q": ["Ratios"], "r": ["Decimals"]}, "time_limit": 30}
    assert len(serve().ok("POST", "diagnose", test | {"slip": 0.01, "guess": 0.01})["plans"]) == 4
    assert len(allowed) > 1 and sum(allowed) <= 30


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


def test_served_models_are_used(serve):
    responses = {str(n): {"q": n % 2 == 0, "r": n % 3 == 0, "s": n % 2 == 0} for n in range(30)}
    dina = learners.fit_dina(responses, {"q": ["Ratios"], "r": ["Division"], "s": ["Ratios"]})
    api = serve(bkt=learners.BktModel(learners.BktParameters(prior=0.9)), dina=dina)
    expected = learners.diagnose(responses, catalog=api.service.replica.snapshot.catalog, model=dina)
    assert api.ok("POST", "diagnose", {"responses": responses}) == plain(
        with_plans(expected, api.service.replica.snapshot.catalog)
    )
    api.ok("POST", "answers", {"answers": [answer(1)]})
    assert api.ok("GET", "learners/ann/mastery")["knows"] == [TOPICS + "WholeNumbers"]


def test_long_work_stalls_nothing_and_a_request_keeps_its_revision(api, monkeypatch, eventually):
    release, waiting, plan = threading.Event(), [], skillglue.Catalog.plan

    def held(work):
        def wait_then_work(*arguments, **options):
            waiting.append(work)
            assert release.wait(60)
            return work(*arguments, **options)

        return wait_then_work

    monkeypatch.setattr(skillglue.Catalog, "plan", held(plan))
    monkeypatch.setattr(skillglue.store.replica, "load", held(skillglue.load))
    with ThreadPoolExecutor(51) as pool:
        plans = [pool.submit(api.post, "plan", json={"goals": ["Ratios"]}) for _ in range(4)]
        eventually(lambda: len(waiting) == 4)
        queued = [pool.submit(api.post, "plan", json={"goals": ["Division"]}) for _ in range(45)]
        upload = pool.submit(api.put, "sources/units.csv", content=UNITS)
        eventually(lambda: len(waiting) == 5)
        api.ok("DELETE", "objects/ratios")
        api.ok("PUT", "objects/meanwhile", {})
        api.ok("POST", "answers", {"answers": [answer(1)]})
        assert api.ok("POST", "search")["total"] == len(api.ok("POST", "check")["order"]) == 8
        release.set()
    for response in (each.result() for each in plans):
        assert (response.json()["objects"][-1], response.headers["skillglue-revision"]) == ("ratios", "0")
    assert {each.result().status_code for each in (*queued, upload)} == {200}
    assert api.ok("POST", "check")["order"] == ["one", "two", "meanwhile"]
