from pathlib import Path

import skillglue
from skillglue.render.json.curriculum_map import map_json

DEGREE = Path(__file__).parents[3] / "examples" / "degree"


def test_a_served_matrix_joins_its_plan_and_outlasts_an_edit(serve):
    api, catalog = serve(*sorted(DEGREE.iterdir())), skillglue.load(DEGREE)
    expected = map_json(catalog, catalog.curriculum_map(depth=1))
    assert api.ok("GET", "map?depth=1") == expected
    api.ok("PUT", "objects/CS490", api.ok("GET", "objects/CS490"))
    assert api.ok("GET", "map?depth=1") == expected


def test_a_courses_schedule_survives_being_sent_back(serve):
    api = serve(*sorted(DEGREE.iterdir()))
    before = api.ok("POST", "check", {})
    for name in ("CS101", "CS101L", "CS201", "CS490"):
        read = api.ok("GET", f"objects/{name}")
        api.ok("PUT", f"objects/{name}", read)
        assert api.ok("GET", f"objects/{name}")["schedule"] == read["schedule"]
    assert (read["schedule"]["term"], read["schedule"]["corequisites"]) == ("4", [["CS301"]])
    after = api.ok("POST", "check", {})
    assert [gap["object"] for gap in after["gaps"]] == [gap["object"] for gap in before["gaps"]] == ["CS201"]
