from service.pages.reading import fields_of, text, upload

from skillglue.store import credentials


def test_learners_and_changes_to_sources_need_the_sign_in(visit):
    visitor, course = visit(), ("c.csv", b"id,teaches\na,b\n")
    for path in ("/learners", "/learner?id=a", "/history", "/source?name=demo/course.csv"):
        assert "skillglue token link" in text(visitor.page(path, 401))
    assert not visitor.page("/sources").forms
    assert (
        upload(visitor, course)[0] == visitor.post("/sources/remove", data={"name": "x"}).status_code == 401
    )
    reader = credentials.create_token(visitor.store, "reader", read_only=True)
    visitor.headers["Authorization"] = f"Bearer {reader}"
    assert upload(visitor, course)[0] == 403
    assert text(visitor.page("/").find(".//h1")) == "1 gap in 8 objects"


def test_files_are_uploaded_all_or_none_and_removed(visit):
    visitor, course = visit().sign_in(), ("c.csv", b"id,requires,teaches\na,c,b\n")
    status, said = upload(visitor, course, ("broken.ttl", b"@prefix : <urn:x"))
    assert status == 422 and "Nothing was changed" in said and "broken.ttl, line 1" in said
    status, said = upload(visitor, course)
    assert status == 200 and "Added c.csv." in said and "c.csv, row 2" in said
    removal = fields_of(visitor) | {"name": "c.csv"}
    assert "Removed c.csv." in visitor.post("/sources/remove", data=removal, follow_redirects=True).text
    for path, said in [
        ("/", "no learning objects"),
        ("/search", "no learning objects"),
        ("/taxonomies", "no taxonomy"),
    ]:
        assert said in text(visitor.page(path))
