import csv

import pytest


@pytest.mark.parametrize("name", ["probability_conjunctive", "probability_alternatives"])
def test_spaces_gives_the_published_tables(run, data, name):
    with (data / "expected" / f"{name}.states.csv").open() as file:
        expected = {
            frozenset(key for key, cell in row.items() if cell == "1") for row in csv.DictReader(file)
        }
    states = run("spaces", data / "spaces" / f"{name}.csv", "--json").json["states"]
    assert {frozenset(state["skills"] + state["items"]) for state in states} == expected


def test_spaces_solves_and_shows_fringes(run, file):
    table = file("skills.csv", "item,x,y,z\na,1,0,0\na,0,1,0\nb,0,1,1\n")
    assert run("spaces", table, "--solve", "a", "--json").json["minimal_states"] == [["x"], ["y"]]
    assert run("spaces", table, "--state", "x", "--json").json["collective_outer_fringe"] == [["y", "z"]]
    assert "8 competence states, 3 performance states" in run("spaces", table).out
