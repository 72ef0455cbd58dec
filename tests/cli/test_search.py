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


def test_meaning_finds_what_words_do_not(run, file, tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLGLUE_CACHE", str(tmp_path / "cache"))
    objects = file("o.csv", "id,title,minutes\nleaf,How plants make food,5\nwar,The Punic wars,5\n")
    more = file("p.csv", "id,title,minutes\nnamed,Photosynthesis,50\n")
    topics = file("f.csv", "id,label,parent\nall,Topics,\nrome,Ancient Rome,all\nlight,Photosynthesis,all\n")

    def found(*options):
        hits = run("search", objects, more, "--json", "--words", *options).json["hits"]
        return [hit["id"] for hit in hits]

    assert found("photosynthesis") == ["named"]
    assert found("photosynthesis", "--embeddings") == ["named", "leaf"]
    assert found("photosynthesis", "--embeddings", "--max-minutes", "9") == ["leaf"]
    assert found("??", "--embeddings") == []
    nearest = run("classes", topics, "--words", "Julius Caesar", "--embeddings", "--json").json["classes"]
    assert nearest[0]["id"] == "rome"
    refused = run("search", topics, objects, "--teaches", "Julius Caesar", "--embeddings")
    assert "Did you mean “Ancient Rome”" in refused.err
