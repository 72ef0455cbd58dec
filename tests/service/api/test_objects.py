from service.api.payloads import TOPICS, problem

from skillglue.formats.document import Document
from skillglue.formats.packages import package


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


def test_every_kind_of_tag_survives_being_sent_back(api):
    tags = {
        "addresses": "Ratios",
        "introduces": "Decimals",
        "practises": "Division",
        "assesses": "Percentages",
    }
    api.ok("PUT", "objects/kinds", {kind: [label] for kind, label in tags.items()})
    read = api.ok("GET", "objects/kinds")
    assert {kind: read[kind] for kind in tags} == {kind: [TOPICS + label] for kind, label in tags.items()}
    api.ok("PUT", "objects/kinds", read)
    assert api.ok("GET", "objects/kinds") == read and read["teaches"] == []


def test_a_course_downloads_as_a_cartridge(api):
    api.ok("PUT", "objects/linked", {"metadata": {"url": "https://example.org/linked"}})
    body = {"order": ["numbers", "linked"], "format": "imscc"}
    assert "“numbers”" in problem(api.post("assemble/download", json=body), 422)["detail"]
    response = api.post("assemble/download", json=body | {"skip_unlinked": True})
    assert response.headers["content-disposition"].endswith(".imscc")
    assert [record.id for record in package.read(Document("unit.imscc", response.content)).objects] == [
        "linked"
    ]
