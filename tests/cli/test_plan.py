import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
SKILL = "https://example.org/skillglue/skills#"


def test_plan_then_assemble(run, tmp_path):
    order, written = (
        tmp_path / "order.csv",
        [tmp_path / f"unit{suffix}" for suffix in (".xml", ".jsonld", ".ttl")],
    )
    plan = run("plan", *DEMO, "--goal", "Ratios", "--knows", "Whole numbers", "-o", order, "--json").json
    assert (len(plan["objects"]), plan["minutes"], plan["optimal"]) == (4, 210, True)
    assert "210 min: proven shortest" in run("plan", *DEMO, "--goal", "Ratios", "--knows", "C").out
    assert run("assemble", *DEMO, "--order", order).status == 1
    outputs = [argument for path in written for argument in ("-o", path)]
    assert "210 min" in run("assemble", *DEMO, "--order", order, "--allow-gaps", "--id", "unit", *outputs).out
    for path in written:
        unit = skillglue.load(*DEMO[1:], path).objects["unit"]
        assert (unit.minutes, set(unit.requires)) == (
            210,
            {(TOPIC + "Division",), (TOPIC + "Multiplication",)},
        )


def test_an_unreachable_goal_names_what_blocks_it(run):
    result = run("plan", *DEMO, "--goal", "Linear equations", "--json")
    assert result.status == 1
    assert {SKILL + "R3", TOPIC + "Percentages"} & set(result.json["blocking"])


def test_a_plan_of_untimed_objects_claims_no_minutes(run, file):
    out = run("plan", file("o.csv", "id,requires,teaches\nA,,a\nB,a,b\n"), "--goal", "b").out
    assert out.endswith("2 objects, with no stated times: proven shortest.\n")
