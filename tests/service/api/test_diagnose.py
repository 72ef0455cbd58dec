from service.api.payloads import TOPICS, answer, plain, with_plans

import skillglue
from skillglue import learners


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
