import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from service.api.payloads import TOPICS, UNITS, answer, plain, problem, with_plans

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
    for format, extension in (("lom", ".xml"), ("jsonld", ".jsonld"), ("turtle", ".ttl")):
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


def test_requirements_under_an_unread_heading_do_not_pass(serve):
    api = serve()
    api.ok("PUT", "sources/units.csv", content=b"id,teaches,Vorwissen\none,a,b\ntwo,c,d\n")
    for response in (api.post("check"), api.post("checks", json={"checks": [{}]}), api.post("fix")):
        assert "Vorwissen" in problem(response, 422)["detail"]
    assert api.stranger.get("/").status_code == api.stranger.get("/download?format=html").status_code == 422


def test_long_work_stalls_nothing_and_a_request_keeps_its_revision(api, monkeypatch, eventually):
    release, waiting, plan = threading.Event(), [], skillglue.Catalog.plan

    def held(work):
        def wait_then_work(*arguments, **options):
            waiting.append(work)
            assert release.wait(60)
            return work(*arguments, **options)

        return wait_then_work

    monkeypatch.setattr(skillglue.Catalog, "plan", held(plan))
    monkeypatch.setattr(skillglue.store.base, "load_index", held(skillglue.store.base.load_index))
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
