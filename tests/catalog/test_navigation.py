import re
from pathlib import Path

import pytest

import skillglue


@pytest.fixture
def sources(file):
    return (
        file("a.csv", "id,label,parent\ntop,Top,\nleft,Left,top\nright,Right,top\n"),
        file("b.csv", "id,label,parent\nother,Other,\n"),
        file("map.csv", "from,relation,to,confidence\nleft,same,other,1\nright,close,other,0.1\n"),
    )


def test_a_class_leads_to_its_parents_and_children(sources):
    catalog = skillglue.load(*sources)
    top = catalog.navigate("Top")
    assert [child.label for child in top.children] == ["Left", "Right"]
    assert (top.parents, top.children[0].parents, top.mappings) == ([], [top], [])
    assert catalog.classes[top.id] == top
    assert "Top" not in catalog.classes


@pytest.mark.parametrize("trust", [False, True])
def test_a_doubtful_mapping_is_in_force_only_when_trusted(sources, trust):
    mappings = skillglue.load(*sources, trust=trust).navigate("Other").mappings
    assert {link.statement.relation: link.in_force for link in mappings} == {"same": True, "close": trust}


def test_only_the_catalog_and_the_suggestions_reach_the_index():
    root = Path(skillglue.__file__).parent
    files = [path for path in root.rglob("*") if path.suffix in (".py", ".html")]
    reaching = [path for path in files if re.search(r"(?<!self)\._index\b", path.read_text("utf-8"))]
    assert {path.relative_to(root).parts[0] for path in reaching} - {"suggest"} == {"catalog"}
