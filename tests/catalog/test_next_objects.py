import skillglue
from skillglue.model import COMPLETED, LearningObject


def test_what_can_be_started_and_teaches_something_new(file):
    topics = file("topics.csv", "id,label,parent\nall,All,\npart,Part,all\nmore,More,\nlast,Last,\n")
    units = "id,requires,teaches\nreview,,part\nonward,part or last,part; more\nlate,more,last\nidle,,\n"
    catalog = skillglue.load(topics, file("units.csv", units))
    assert catalog.next_objects() == [("review", ("part",))]
    assert catalog.next_objects(["All"]) == [("onward", ("more",))]
    assert [offer.id for offer in catalog.next_objects(["more"])] == ["review", "late"]
    assert [offer.id for offer in catalog.next_objects(["more"], limit=1)] == ["review"]


def test_completing_an_object_is_nothing_new():
    first = LearningObject("first", "", (), ("a",))
    second = LearningObject("second", "", ((f"{COMPLETED}first",),), ("b",))
    catalog = skillglue.load(first, second)
    assert catalog.next_objects() == [("first", ("a",))]
    assert catalog.next_objects(["a"]) == []
