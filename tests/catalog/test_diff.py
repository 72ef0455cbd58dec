import random
from dataclasses import replace

import pytest
from worlds import random_world

import skillglue

UNITS = "id,requires,teaches\nfirst,,A.1\nsecond,Halves,\n"


def scheme(version="v1", broader=True, label="Halves", more=""):
    return f"""
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://example.org/{version}/> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
        :{version}f a skos:Concept ; skos:notation "A.1" ; skos:prefLabel "Fractions" .
        :{version}h a skos:Concept ; skos:prefLabel "{label}" {f"; skos:broader :{version}f" * broader} .
        {more}"""


@pytest.fixture
def compare(file):
    def compare(old, new, units=UNITS, extension=".ttl"):
        objects = file("units.csv", units)
        before, after = (
            skillglue.load(file(n + extension, t), objects) for n, t in (("old", old), ("new", new))
        )
        return before.diff(after)

    return compare


def test_new_ids_under_the_same_codes_and_labels_change_nothing(compare):
    found = compare(scheme(), scheme("v2"))
    assert found.ok and not found.started


def test_a_lost_link_is_blamed_across_new_ids(compare):
    found = compare(scheme(), scheme("v2", broader=False))
    (change,) = found.stopped
    assert change[:3] == ("second", ("https://example.org/v2/v2h",), ("https://example.org/v1/v1h",))
    assert [s.location.file[-7:] for s in change.statements] == ["old.ttl"]
    assert not found.ok and not found.retired
    back = compare(scheme("v2", broader=False), scheme())
    assert back.ok and [len(change.statements) for change in back.started] == [1]


def test_a_label_that_changed_retires_its_tag(compare):
    found = compare(scheme(), scheme(label="One half"))
    assert found.retired == (("https://example.org/v1/v1h", "renamed", ("second",), ()),)
    assert [(change.any_of, change.statements) for change in found.stopped] == [(("Halves",), ())]


def test_a_newly_deprecated_class_names_its_replacement(compare):
    deprecated = scheme(more=":v1h owl:deprecated true ; dct:isReplacedBy :v1f .")
    (retired,) = compare(scheme(), deprecated).retired
    assert retired[1:] == ("deprecated", ("second",), ("https://example.org/v1/v1f",))
    assert compare(deprecated, deprecated).ok


def test_a_removed_label_with_a_comma(compare):
    old, new = 'id,label,parent\nf,F,\nh,"Halves, thirds",f\n', "id,label,parent\nf,F,\ng,G,f\n"
    found = compare(old, new, 'id,requires,teaches\na,,f\nb,"Halves, thirds; f",\n', ".csv")
    assert found.retired == (("h", "removed", ("b",), ()),)
    assert [(c.any_of, c.was, len(c.statements)) for c in found.stopped] == [
        (("Halves",), ("h",), 1),
        (("thirds",), ("h",), 1),
    ]
    assert not found.started


def test_a_new_prerequisite_is_blamed_for_an_inferred_gap(compare):
    found = compare("before,after\np,q\n", "before,after\np,q\nr,q\n", "id,teaches\na,p\nb,q\n", ".csv")
    assert [(c.object, c.any_of, c.statements[0].location.row) for c in found.stopped] == [("b", ("r",), 3)]


def test_a_mapping_that_is_now_set_aside_is_blamed(file):
    common = file("t.csv", "id,parent\np,\nx,p\n"), file("u.csv", "id,requires,teaches\na,,b\nc,x,\n")
    rows = "from,relation,to\nx,same,b\n"
    old = skillglue.load(*common, file("old.csv", rows))
    (change,) = old.diff(skillglue.load(*common, file("new.csv", rows + "p,same,b\n"))).stopped
    assert [statement.location.row for statement in change.statements] == [2]


@pytest.mark.parametrize("seed", range(200))
def test_changes_are_the_difference_of_two_checks(seed):
    rng, world = random.Random(seed), random_world(seed, objects=8)
    old, new = (replace(world, statements=[s for s in world.statements if rng.random() < 0.7]) for _ in "ab")
    found = old.load().diff(new.load())
    assert not found.retired
    for changes, covering, lacking in ((found.stopped, old, new), (found.started, new, old)):
        expected = [gap for gap in lacking.gaps(world.objects) if gap not in covering.gaps(world.objects)]
        assert [change[:2] for change in changes] == expected
        for change in changes:
            assert set(change.statements) <= set(covering.statements) - set(lacking.statements)
            mended = replace(lacking, statements=[*lacking.statements, *change.statements])
            assert change[:2] not in mended.gaps(world.objects)


def test_common_core_as_owl_and_as_case_agree(data):
    units = data / "courses/common-core/units.csv"
    case = skillglue.load(data / "case/ccss-math-asn-ids-2017.json.gz", units)
    found = skillglue.load(data / "courses/common-core").diff(case)
    assert found.ok and not found.started


@pytest.fixture
def versions(file):
    def versions(old, new, extension=".csv"):
        before, after = (skillglue.load(file(n + extension, t)) for n, t in (("old", old), ("new", new)))
        return [change[:3] for change in before.diff(after).stopped]

    return versions


def test_a_new_object_brings_its_gap(versions):
    old = "id,requires,teaches\na,p,x\n"
    assert versions(old, old + "b,x; y,\n") == [("b", ("y",), ())]
    assert versions(old + "b,x; y,\n", old) == []


def test_terms_and_corequisites_count(versions):
    plan = "id,term,credits,requires,corequisites,teaches\na,{},3,,,x\nb,2,3,x,,\nc,2,3,,x,\n".format
    assert [name for name, *_ in versions(plan(1), plan(2))] == ["b"]
    assert [name for name, *_ in versions(plan(2), plan(3))] == ["c"]


def test_a_collection_has_no_order(versions):
    a, b = "a: {teaches: x}\n", "b: {requires: x}\n"
    assert versions(a + b, b + a, ".yml") == []
    assert versions(a + b, b, ".yml") == [("b", ("x",), ("x",))]
