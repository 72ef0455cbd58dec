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
