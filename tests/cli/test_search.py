import skillglue

DEMO = skillglue.demo_sources()


def test_search_and_classes(run):
    hits = run("search", *DEMO, "--teaches", "Fractions", "--json").json["hits"]
    assert [(hit["id"], hit["match"]) for hit in hits] == [
        (o, "part") for o in ("fair-shares", "adding", "scaling")
    ]
    out = run("search", *DEMO, "--teaches", "C3", "--ready-for", "", "--proofs").out
    assert "covers numbers" in out
    assert "“Multiplication” is the same as C3" in out
    assert [c["code"] for c in run("classes", *DEMO, "--words", "perc chan", "--json").json["classes"]] == [
        "R3"
    ]
