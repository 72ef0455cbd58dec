import pytest

import skillglue

DEMO = skillglue.demo_sources()
QUESTIONS = {
    "check": ["--order", "extra"],
    "search": ["--teaches", "Division"],
    "coverage": [],
    "assemble": ["--order", "extra", "--allow-gaps"],
}


@pytest.fixture
def extra(file):
    return file("extra.csv", "id,requires,teaches\nextra,,Division; Divizion\n")


@pytest.mark.parametrize("command", QUESTIONS)
def test_a_result_carries_the_findings_about_its_objects(run, extra, command):
    (finding,) = run(command, *DEMO, extra, *QUESTIONS[command], "--json").json["findings"]
    assert "Divizion" in finding["message"]
    assert (finding["location"]["row"], finding["bears_on"]) == (2, [])


def test_a_result_leaves_out_the_findings_about_other_objects(run, extra):
    assert run("check", *DEMO, extra, "--order", "numbers", "--json").json["findings"] == []


def test_a_class_is_described_in_full(run, file):
    table = file("t.csv", "id,label,parent,description,level,type\na,Angles,,Two rays.,7,Cluster\n")
    (found,) = run("classes", table, "--words", "angles", "--json").json["classes"]
    assert (found["description"], found["levels"], found["type"]) == ("Two rays.", ["7"], "Cluster")
    assert found["labels"] == [{"text": "Angles", "language": ""}]
