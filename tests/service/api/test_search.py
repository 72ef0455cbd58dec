from skillglue.suggest import SentenceModel


def test_words_are_matched_by_meaning_only_where_the_server_has_a_model(serve, file, tmp_path):
    objects = file("o.csv", "id,title\nleaf,How plants make food\nwar,The Punic wars\n")
    body = {"words": "photosynthesis", "embeddings": True}
    refused = serve(objects).post("/search", json=body)
    assert refused.status_code == 422 and "--embeddings" in refused.text
    client = serve(objects, db=tmp_path / "other.db", embeddings=SentenceModel(cache=tmp_path))
    assert [hit["id"] for hit in client.ok("POST", "/search", body)["hits"]] == ["leaf"]
    assert client.ok("POST", "/search", {"words": "photosynthesis"})["total"] == 0
