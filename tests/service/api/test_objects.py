from service.api.payloads import TOPICS, problem


def test_objects_are_added_replaced_and_removed(api):
    name = "http://example.org/o#1"
    path, metadata = (
        "objects/http%3A%2F%2Fexample.org%2Fo%231",
        {"contributors": [{"name": "A"}], "ages": [7, None]},
    )
    body = {"requires": [["Ratios", "Decimals"]], "teaches": ["Percentages"], "metadata": metadata}
    assert api.ok("PUT", path, body)["added"] == [name]
    assert api.ok("POST", "check", {"order": [name, "savings"], "knows": ["Ratios"]})["ok"]
    read = api.ok("GET", path)
    assert read["requires"] == [[TOPICS + "Ratios", TOPICS + "Decimals"]]
    assert api.ok("PUT", path, read)["replaced"] == [name]
    assert api.ok("GET", path) == read
    assert b"<lom" in api.get(path, params={"format": "lom"}).content
    problem(api.put("objects/other", json=read), 422)
    problem(api.post("objects", json={"put": [{"id": "new"}], "remove": ["absent"]}), 422)
    written = api.ok("POST", "objects", {"put": [{"id": "new", "teaches": ["Ratio"]}], "remove": [name]})
    assert (written["revision"], [f["code"] for f in written["findings"]]) == (3, ["unknown-tag"])
    problem(api.get(path), 404)
