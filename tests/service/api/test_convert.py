import skillglue


def test_a_file_comes_with_what_it_lacks(serve):
    api = serve(*map(str, skillglue.demo_sources()))
    report = api.ok("POST", "/convert", {"to": "sssom"})
    file = api.post("/convert/download", json={"to": "sssom"})
    assert (
        [loss["code"] for loss in report["losses"]] == [file.headers["Skillglue-Losses"]] == ["lost-splits"]
    )
    assert file.content == skillglue.load(*skillglue.demo_sources()).convert("sssom").data
    for body in ({"to": "case"}, {"to": "pdf"}, {"to": "owl", "extension": '"\n'}):
        assert api.post("/convert/download", json=body).status_code == 422
