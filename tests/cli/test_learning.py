import pytest

import skillglue

DEMO = skillglue.demo_sources()
SKILL = "https://example.org/skillglue/skills#"


def test_diagnose_goes_from_answers_to_a_plan_for_each_learner(run, file, tmp_path):
    items = {f"{skill}-{n}": skill for skill in ("F1", "F2") for n in range(4)}
    q_matrix = file("q.csv", "item,skills\n" + "".join(f"{item},{skill}\n" for item, skill in items.items()))
    rows = "all,1,1,1,1,1,1,1,1\nhalf,1,1,1,1,0,0,0,0\nnone,0,0,0,0,0,0,0,0\n"
    answers = file("answers.csv", f"learner,{','.join(items)}\n{rows}")
    arguments = ["diagnose", *DEMO, "--answers", answers, "--q-matrix", q_matrix, "--knows", "Whole numbers"]
    result = run(*arguments, "--json", "--html", tmp_path / "class.html").json
    assert [learner["knows"] for learner in result["learners"]] == [
        [SKILL + "F1", SKILL + "F2"],
        [SKILL + "F1"],
        [],
    ]
    assert [plan["objects"] for plan in result["plans"].values()] == [
        [],
        ["adding"],
        ["fair-shares", "adding"],
    ]
    assert "Adding fractions" in (tmp_path / "class.html").read_text()
    assert "fair-shares, adding (105 min)" in run(*arguments).out


def test_an_irt_model_is_saved_and_gives_abilities(run, data, tmp_path):
    answers, model = data / "responses/lsat6.csv", tmp_path / "model.json"
    fitted = run("fit", answers, "--model", "2pl", "-o", model, "--json").json
    assert fitted["log_likelihood"] == pytest.approx(-2466.653, abs=0.1)
    assert run("trace", "--answers", answers, "--model", model, "--learner", "1").out.startswith("1: -1.90")
    assert "dina is needed" in run("diagnose", "--answers", answers, "--model", model).err


def test_bkt_is_fitted_evaluated_by_group_and_traced(run, file, tmp_path):
    rows = [f"u{u},add,{int(n > u % 4)},{'ab'[u % 2]}\n" for u in range(40) for n in range(10)]
    log, model = file("log.csv", "user_id,skill_id,correct,group\n" + "".join(rows)), tmp_path / "model.json"
    arguments = ["fit", log, "--plain", "-o", model, "--evaluate", log, "--by", "group"]
    evaluation = run(*arguments, "--json").json["evaluation"]
    assert (evaluation["answers"], set(evaluation["groups"])) == (400, {"a", "b"})
    assert "calib. error" in run(*arguments).out
    assert run("trace", "--answers", log, "--model", model, "--json").json["learners"][0]["knows"] == ["add"]
    assert "row 11 right" in run("trace", "--answers", log, "--learner", "u0").out


@pytest.mark.parametrize(
    "options", [["--dimensions", "2"], ["--model", "rasch", "--plain"], ["--by", "group"]]
)
def test_an_option_for_another_model_is_refused(run, options):
    status, _, err = run("fit", "log.csv", *options)
    assert status == 2
    assert any(option in err for option in options if option.startswith("--"))


def test_trace_gives_the_next_item_of_an_irt_model_and_says_what_it_left_out(run, data, file, tmp_path):
    model = tmp_path / "model.json"
    run("fit", data / "responses/lsat6.csv", "--model", "2pl", "-o", model)
    log = file("log.csv", "user_id,item_id,correct\nana,Item1,1\nana,Item1,0\n")
    arguments = ["trace", "--answers", log, "--model", model]
    learner = run(*arguments, "--json").json["learners"][0]
    assert (learner["id"], learner["answered"], learner["next_item"]) == ("ana", 1, "Item3")
    _, out, err = run(*arguments)
    assert "ask Item3 next" in out and "only the first counts" in err
    assert run(*arguments, "--now", "2024-01-01").status == 2
