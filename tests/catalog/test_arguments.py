"""The library as programs really call it."""

import copy
import pickle

import pytest
from rdflib import URIRef

import skillglue
from skillglue import InputError, LearningObject

TOPIC = "https://example.org/skillglue/topics#"


@pytest.fixture(scope="module")
def catalog():
    return skillglue.load(*skillglue.demo_sources())


def test_two_objects_with_one_id_are_refused(catalog):
    first, second = catalog.assemble(["numbers"]), catalog.assemble(["balance"])
    for call in (catalog.check, catalog.assemble, lambda both: skillglue.load(*both)):
        with pytest.raises(InputError, match="two different objects have the id “assembly”"):
            call([first, second])
    assert catalog.check([first, "fair-shares", first]).ok


def test_what_could_be_misread_is_refused(catalog):
    with pytest.raises(InputError, match="not a mapping"):
        catalog.covers({"Ratios": False}, "Ratios")
    with pytest.raises(InputError, match="no order"):
        catalog.check({"numbers", "fair-shares"})
    with pytest.raises(InputError, match="names the taxonomies"):
        skillglue.load(roll_up=True)


def test_a_report_is_true_only_without_gaps(catalog):
    assert not catalog.check(knows=None)
    assert catalog.check(catalog.objects["numbers"])


def test_rdflib_terms_are_names(catalog):
    assert catalog.covers(URIRef(TOPIC + "Number"), URIRef(TOPIC + "Division"))
    assert catalog.check([LearningObject("first", teaches=(URIRef(TOPIC + "Number"),)), "fair-shares"]).ok


def test_objects_named_before_the_files_come_first():
    first = LearningObject("first", teaches=("Percentages",))
    assert skillglue.load(first, *skillglue.demo_sources()).check().ok
    assert not skillglue.load(*skillglue.demo_sources(), first).check().ok


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_answer_alike(catalog, copied):
    twin = copied(skillglue.load(*skillglue.demo_sources()))
    assert twin.check() == catalog.check() == copied(catalog.check())
    assert twin.search("Fractions").hits == copied(catalog.search("Fractions")).hits
    assert twin.covers(["whole numbers"], "C1")
