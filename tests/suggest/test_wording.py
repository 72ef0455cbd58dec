import numpy as np

from skillglue.suggest.levels import Levels
from skillglue.suggest.matrices import incidence
from skillglue.suggest.wording import Wording, WordRegression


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
        regression = WordRegression(ids[start:], wording[start:], classes[start:], points, Levels([()] * 3))
        return next(iter(regression.signals(ids[:1], wording[:1], np.array([[0, 1, 2]]), "").values()))

    assert np.allclose(first(0), first(1), atol=0.1)
