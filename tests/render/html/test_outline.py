import skillglue
from skillglue.formats import Document
from skillglue.render.html.outline import CoverageTree


def test_each_class_of_a_trusted_cycle_counts_all_that_is_under_the_cycle():
    framework = b"id,label,parent\nr,R,\na,A,r\nb,B,a\na,A,b\nc,C,a\nd,D,b\n"
    catalog = skillglue.load(Document("f.csv", framework), trust=True)
    tree = CoverageTree(catalog.overview(), catalog.classes)
    assert {name: tree.counts_under(name).total() for name in "rab"} == {"r": 4, "a": 3, "b": 3}
