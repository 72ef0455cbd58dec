import pytest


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
