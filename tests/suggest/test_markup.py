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
        (r"\left( 3\times4 \right) ÷ 2", "( 3 multiply 4 ) divide 2"),
        (r"$\angle A = 30^\circ$, $a^\circledast$", "angle A = 30 degrees , a^"),
        (r"$20\%$", "20 percent"),
        ("7%2 at 1920×1080 in 2° ESO, aged ≥ 65", "7%2 at 1920×1080 in 2° ESO, aged ≥ 65"),
        ("While (i<n), and j<k or k>0", "While (i<n), and j<k or k>0"),
        ('<p class="a b">One<br />two <img alt src=x.png><o:p></o:p></p>', "One two"),
        ("See https://example.org/a÷b", "See"),
    ],
)
def test_signs_with_one_sense_become_words(written, said):
    assert plain(written, read_out=True) == said


def test_notation_finds_the_class_that_names_it(file):
    classes = file("f.csv", "id,label,parent\nwhole,Count to 14,\npart,Understand fractions,\n")
    catalog = skillglue.load(classes, LearningObject("x", r"Where is $\frac14$?"))
    assert suggest_tags(catalog)[0].class_id == "part"


def test_notation_finds_a_class_that_is_written_in_it(file):
    classes = file("f.csv", "id,label,parent\na,Rechnen mit +,\nb,Rechnen mit ÷,\nc,Rechnen mit √,\n")
    catalog = skillglue.load(classes, LearningObject("x", r"Rechnen: $12 \div 4$"))
    assert suggest_tags(catalog)[0].class_id == "b"


def test_an_example_is_quoted_without_the_words_for_its_signs(biology):
    example = LearningObject("seen", "Roots hold √2 of the water", addresses=("B.2.b",))
    (row,) = suggest_tags(biology(example, LearningObject("x", "Roots hold water")), limit=1)
    assert "“Roots hold √2 of the water”" in row.why
