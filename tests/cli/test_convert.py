import pytest

import skillglue

DEMO = skillglue.demo_sources()


def test_the_file_is_written_and_its_losses_are_reported(run, tmp_path):
    done = run("convert", *DEMO, "--to", "sssom", "-o", tmp_path / "out.tsv", "--json")
    assert (tmp_path / "out.tsv").read_bytes() == skillglue.load(*DEMO).convert("sssom").data
    assert (done.status, done.json["changes_verdicts"]) == (0, True)
    assert [(loss["code"], len(loss["items"])) for loss in done.json["losses"]] == [("lost-splits", 3)]
    assert "[lost-splits]" in done.err


@pytest.mark.parametrize("by_folder", [False, True])
def test_an_input_is_never_replaced(run, file, by_folder):
    path = file("f.csv", text := "id,label,parent\na,A,\n")
    done = run("convert", path.parent if by_folder else path, "--to", "moodle", "-o", path)
    assert (done.status, path.read_text()) == (2, text)
    assert "one of the inputs" in done.err


@pytest.mark.parametrize(
    ("form", "name", "remedy"), [("owl", "out.csv", ".owl"), ("case", "out.json", "--taxonomy")]
)
def test_a_refusal_names_the_remedy_and_writes_nothing(run, tmp_path, form, name, remedy):
    done = run("convert", *DEMO, "--to", form, "-o", tmp_path / name)
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert remedy in done.err
