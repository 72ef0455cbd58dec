import shutil

import skillglue

DEMO = skillglue.demo_sources()
TOPIC, SKILL = "https://example.org/skillglue/topics#", "https://example.org/skillglue/skills#"
SKILL = "https://example.org/skillglue/skills#"


def test_diff(run, tmp_path):
    course, old, *taxonomies = DEMO
    new = shutil.copy(old, tmp_path / "new.ttl")
    new.write_text(old.read_text().replace("skos:exactMatch skill:F1", "skos:closeMatch skill:F1"))
    result = run("diff", course, *taxonomies, "--old", old, "--new", new, "--json")
    (change,) = result.json["stopped"]
    assert (result.status, change["object"], change["statements"][0]["objects"]) == (
        1,
        "adding",
        [SKILL + "F1"],
    )
    assert "STARTED adding" in run("diff", course, *taxonomies, "--old", new, "--new", old).out
