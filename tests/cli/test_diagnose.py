import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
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
