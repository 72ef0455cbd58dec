import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from skillglue.model import Aspect, Contributor, Finding, InputError, Location, Metadata, Part, Severity
from skillglue.model.values import from_json, to_json

METADATA = Metadata(contributors=(Contributor("A"),), parts=(Part("p"),), ages=(5, None), other=(("a", "b"),))
FINDING = Finding("x", Severity.ERROR, "Unread.", Location("a.csv", 2), (Aspect.TEACHING,), ("one",))


@pytest.mark.parametrize("record", [METADATA, FINDING])
def test_a_record_comes_back_from_plain_values(record):
    values = to_json(record)
    assert values == json.loads(json.dumps(values))
    assert from_json(type(record), values) == record


def test_named_tuples_are_written_as_objects_and_also_read_from_arrays():
    assert to_json(METADATA)["parts"] == [{"id": "p", "title": "", "url": "", "term": ""}]
    assert from_json(Metadata, json.loads(json.dumps(asdict(METADATA)))) == METADATA


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"keywords": "one"}, "keywords"),
        ({"colour": "red"}, "colour"),
        ({"minutes_incomplete": "no"}, "minutes_incomplete"),
        ({"parts": [{"title": "t"}]}, "parts.0.id"),
        ({"ages": [float("inf"), 1]}, "not finite"),
    ],
)
def test_a_wrong_value_is_refused_with_its_place(values, cause):
    with pytest.raises(InputError, match=f"edits.json: .*{cause}"):
        from_json(Metadata, values, Location("edits.json"))


def test_rendering_json_does_not_import_pydantic():
    program = "import sys, skillglue.render.json.check; assert 'pydantic' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
