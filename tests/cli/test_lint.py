def test_info_and_lint(run, file, tmp_path):
    file("folder/notes.docx", b"\0\1\2")
    file("folder/f.csv", "id,label,parent\na,Ay,b\nb,Bee,a\n")
    sources = {
        s["name"].rpartition("/")[2]: s for s in run("info", tmp_path / "folder", "--json").json["sources"]
    }
    assert (sources["f.csv"]["read"], sources["notes.docx"]["format"]) == ({"classes": 2, "subclass": 2}, "")
    assert "read 2 classes, 2 hierarchy links" in run("info", tmp_path / "folder").out
    status, out, _ = run("lint", tmp_path / "folder")
    assert (status, out.splitlines()[0]) == (1, "error hierarchy-cycle (2)")
    assert run("lint", tmp_path / "folder", "--ignore", "hierarchy-cycle").status == 0
