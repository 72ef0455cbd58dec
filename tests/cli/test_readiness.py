import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
SKILL = "https://example.org/skillglue/skills#"


def test_readiness(run, file):
    learners = file("class.csv", "learner,knows\nL1,C4\nL2,Division\nL3,Whole numbers; F2; F3\nL4,\n")
    result = run("readiness", *DEMO, "--learners", learners, "--objects", "fair-shares", "--json").json
    assert result["alike"] == [["L1", "L2"], ["L3"], ["L4"]]
    assert result["learners"][2]["can_start"] == ["numbers", "fair-shares", "scaling", "ratios", "balance"]
    assert result["ready_for"]["learners"] == ["L1", "L2", "L3"]
    assert result["ready_for"]["minimal_states"] == [[SKILL + "C4", TOPIC + "Division"]]
    assert "L1 and L2 can start 2 of 8" in run("readiness", *DEMO, "--learners", learners).out
    assert (
        "bad.csv, row 3"
        in run("readiness", *DEMO, "--learners", file("bad.csv", "learner,knows\nA,C\nB,Z9")).err
    )
