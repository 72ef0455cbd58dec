from service.api.payloads import TOPICS, problem

from skillglue.formats.document import Document
from skillglue.formats.objects.packages import package
from skillglue.store import NamedFiles, Replica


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


def test_an_objects_links_and_the_preview_of_its_removal(serve, file):
    api = serve(file("o.csv", "id,requires,teaches\nA,,a\nB,a,b\nC,a; b,c\n"))
    assert api.ok("GET", "object-links/B") == {
        "before": {"objects": [{"id": "A", "suffices": True}], "total": 1},
        "after": {"objects": [{"id": "C", "suffices": False}], "total": 1},
    }
    foreseen = api.ok("DELETE", "objects/B?preview=true")["consequences"]
    assert (foreseen["removed_objects"], [gap["object"] for gap in foreseen["new_gaps"]]) == (["B"], ["C"])
    assert api.ok("GET", "info")["revision"] == 0
    problem(api.get("object-links/Z"), 404)
    problem(api.delete("objects/Z?preview=true"), 404)


def test_a_new_object_keeps_its_place_before_another(serve, file):
    files = [file("o.csv", "id,requires,teaches\nA,,a\nB,x,b\n")]
    api = serve(*files)

    def order():
        snapshot, fresh = api.service.replica.snapshot, Replica(api.service.store, NamedFiles(files)).snapshot
        assert snapshot.catalog.course().order == fresh.catalog.course().order
        return "".join(snapshot.catalog.objects)

    api.ok("PUT", "objects/X?before=B", {"requires": ["y"], "teaches": ["x"]})
    api.ok("PUT", "objects/Y?before=X", {"teaches": ["y"]})
    api.ok("PUT", "objects/Z", {})
    api.ok("PATCH", "objects/X", {"minutes": 5})
    assert order() == "AYXBZ" and api.ok("POST", "check")["ok"]
    api.ok("DELETE", "objects/X")
    assert order() == "ABYZ"
    problem(api.put("objects/W?before=absent", json={}), 422)
