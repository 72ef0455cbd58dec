from service.api.payloads import UNITS, problem


def test_sources_are_added_replaced_and_removed(api):
    response = api.post(
        "sources", files=[("files", ("units.csv", UNITS)), ("files", ("b.csv", b"id,teaches\nb,b"))]
    )
    assert (response.json()["added"], response.headers["skillglue-revision"]) == (["units.csv", "b.csv"], "1")
    assert [gap["any_of"] for gap in api.ok("POST", "check")["gaps"]] == [["b"]]
    assert [(s["name"], s["origin"]) for s in api.ok("GET", "sources")["sources"]] == [
        ("units.csv", "store"),
        ("b.csv", "store"),
    ]
    assert api.ok("PUT", "sources/units.csv", content=UNITS)["unchanged"] == ["units.csv"]
    assert problem(api.put("sources/units.csv", content=b"id,teaches\nx,a or b"), 422)["location"]["row"] == 2
    assert api.ok("PUT", "sources/units.csv", content=UNITS.replace(b"; b", b""))["revision"] == 2
    assert api.ok("POST", "check")["ok"]
    for name in ("units.csv", "b.csv"):
        assert api.ok("DELETE", f"sources/{name}")["removed"] == [name]
    assert "no learning objects" in problem(api.post("check"), 422)["detail"]


def test_an_uploads_name_is_only_a_label(api, file, tmp_path):
    file("map.sssom.yml", "curie_map:\n  x: http://on-disk.test/\n")
    table = b"subject_id\tpredicate_id\tobject_id\nx:a\tskos:exactMatch\tx:b\n"
    api.ok("POST", "sources", files={"files": (str(tmp_path / "map.sssom.tsv"), table)})
    assert not (tmp_path / "map.sssom.tsv").exists()
    assert api.ok("POST", "explain", {"id": "x:a"})["id"] == "x:a"
    side_file = str(tmp_path / "map.sssom.yml"), b"curie_map:\n  x: http://uploaded.test/\n"
    api.ok("POST", "sources", files={"files": side_file})
    assert api.ok("POST", "explain", {"id": "x:a"})["id"] == "http://uploaded.test/a"
