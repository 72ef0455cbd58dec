import pytest

import skillglue
from skillglue import LearningObject
from skillglue.suggest import suggest_tags
from skillglue.suggest.markup import plain


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (r"Where is $\frac14$?", "Where is fraction 1/4 ?"),
        (r"\(\dfrac{10}{3}\) or \frac 1{12}", "fraction 10/3 or fraction 1/12"),
        (r"$\frac{x+1}{2}$", "fraction x+1 2"),
        (r"$\sqrt{2} \le \pi$", "square root 2 inequality pi"),
        (r"\left( 3×4 \right)", "( 3 multiply 4 )"),
        (r"$\angle A = 30^\circ$, or 30°", "angle A = 30 degrees , or 30 degrees"),
        (r"20% or $20\%$", "20 percent or 20 percent"),
        ("The % operator, in n° 3", "The % operator, in n° 3"),
        ("See https://example.org/unit1%20a/50%-off", "See"),
    ],
)
def test_signs_with_one_sense_become_words(written, said):
    assert plain(written, read_out=True) == said


def test_notation_finds_the_class_that_names_it(file):
    classes = file("f.csv", "id,label,parent\nwhole,Count to 14,\npart,Understand fractions,\n")
    catalog = skillglue.load(classes, LearningObject("x", r"Where is $\frac14$?"))
    assert suggest_tags(catalog)[0].class_id == "part"


def test_notation_finds_a_class_that_is_written_in_it(file):
    classes = file("f.csv", "id,label,parent\na,Rechnen mit +,\nb,Rechnen mit ÷,\nc,Rechnen mit ×,\n")
    catalog = skillglue.load(classes, LearningObject("x", r"Rechnen: $12 \div 4$"))
    assert suggest_tags(catalog)[0].class_id == "b"


def test_an_example_is_quoted_without_the_words_for_its_signs(biology):
    example = LearningObject("seen", "Roots hold 20% of the water", addresses=("B.2.b",))
    (row,) = suggest_tags(biology(example, LearningObject("x", "Roots hold water")), limit=1)
    assert "“Roots hold 20% of the water”" in row.why
