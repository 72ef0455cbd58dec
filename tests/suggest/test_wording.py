import numpy as np

from skillglue.suggest.matrices import incidence
from skillglue.suggest.regression import Regression
from skillglue.suggest.wording import Wording


def test_numbers_of_one_shape_are_alike():
    texts = ["12.5 kg", "40.1 cm", "3/4 cup", "1/2 pie"]
    vectors = Wording(texts).weigh(texts)
    assert np.allclose((vectors @ vectors.T).toarray(), np.kron(np.eye(2), np.ones((2, 2))))


def test_an_item_does_not_learn_from_itself():
    texts = ["red apple", "red cherry", "green apple", "green pear", "red pear"] * 8
    ids, wording = list(map(str, range(40))), Wording(texts).weigh(texts)
    classes = incidence(([at % 5 % 3 if at else 2] for at in range(40)), 3)
    points = np.eye(3, dtype=np.float32)

    def first(start):
        doubt = np.full(40 - start, 0.5)
        regression = Regression(ids[start:], wording[start:], classes[start:], doubt, points)
        return regression.belief(regression.weigh(ids[:1], wording[:1]))

    assert np.allclose(first(0), first(1), atol=0.02)


def test_a_trusted_item_outweighs_a_doubted_one():
    texts = ["red apple", "red apple", "green pear", "green pear"]
    wording, classes = Wording(texts).weigh(texts), incidence([[0], [1], [2], [2]], 3)
    for doubt, best in (([0.3, 1.5, 1, 1], 0), ([1.5, 0.3, 1, 1], 1)):
        regression = Regression("abcd", wording, classes, np.array(doubt), np.eye(3, dtype=np.float32))
        belief = regression.belief(regression.weigh([None], wording[:1]))
        assert belief.argmax() == best
        assert np.isclose(belief.sum(), 1)


def test_texts_without_spaces_share_their_wording():
    texts = ["次の計算をしなさい", "次の問題を解きなさい", "図形を描こう", "円を描こう"]
    vectors = Wording(texts).weigh(texts)
    likeness = (vectors @ vectors.T).toarray()
    assert min(likeness[0, 1], likeness[2, 3]) > 0.5 > likeness[0, 2]
