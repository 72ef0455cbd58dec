import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
SKILL = "https://example.org/skillglue/skills#"


def test_explain(run):
    assert "It covers 5 other classes" in run("explain", *DEMO, "--class", "Fractions").out
    assert "covers its part" in run("explain", *DEMO, "-c", "F2", "--knows", "Number").out
    result = run("explain", *DEMO, "-c", "Percentages", "--knows", "R2", "--json")
    assert result.status == 1
    assert sorted(result.json["closing_sets"]) == [
        [SKILL + "R"],
        [SKILL + "R3"],
        [TOPIC + "Percentages"],
        [TOPIC + "Proportion"],
    ]
    assert "Raise --max-states" in run("explain", *DEMO, "-c", "Percentages", "--max-states", "2").out
