import numpy as np
import pytest

import skillglue
from skillglue import InputError, LearningObject
from skillglue.learners import BktModel, LessonChooser
from skillglue.learners.choosing import _chances_of_best


def teach(chooser, helps, rounds, seed=0):
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        features = (random.choice([-0.6, 0.6]),)
        choice = chooser.choose("s", ["video", "game"], features)
        chooser.record(choice, random.binomial(3, helps(choice.lesson, *features)) / 3)


def chance_of_video(chooser, feature):
    return chooser.choose("s", ["video", "game"], (feature,)).chances["video"]


def test_the_stated_probabilities_are_those_of_drawing_from_the_posteriors():
    random = np.random.default_rng(1)
    for size in (1, 2, 3, 12):
        means, deviations = random.normal(0, 0.1, size), random.choice([0.01, 0.05, 0.3], size)
        drawn = np.bincount(random.normal(means, deviations, (100_000, size)).argmax(axis=1), minlength=size)
        assert _chances_of_best(means, deviations) == pytest.approx(drawn / 100_000, abs=0.007)


def test_it_learns_which_lesson_suits_which_learner():
    chooser = LessonChooser(seed=0)
    teach(chooser, lambda lesson, strength: 0.7 if (lesson == "video") == (strength < 0) else 0.4, 200)
    assert chance_of_video(chooser, -0.6) > 0.95 and chance_of_video(chooser, 0.6) < 0.05


def test_it_keeps_up_only_because_it_forgets():
    chances = []
    for chooser in (LessonChooser(100, seed=0), LessonChooser(float("inf"), seed=0)):
        teach(chooser, lambda lesson, _: 0.8 if lesson == "video" else 0.5, 1_500)
        teach(chooser, lambda lesson, _: 0.3 if lesson == "video" else 0.5, 400)
        chances.append(chance_of_video(chooser, 0.6))
    assert chances[0] < 0.2 and chances[1] > 0.8


def test_it_never_picks_what_the_learner_cannot_start():
    catalog = skillglue.load(
        LearningObject("video", "", (), ("add",)),
        LearningObject("game", "", (), ("add",)),
        LearningObject("proofs", "", (("logic",),), ("add",)),
        LearningObject("art", "", (), ("drawing",)),
    )
    learner, chooser = (
        BktModel().trace([("u", "add", 0)] * 3, catalog=catalog).learner(),
        LessonChooser(seed=0),
    )
    choice = chooser.choose_next(learner, catalog)
    for _ in range(50):
        chooser.record(choice._replace(lesson="proofs"), 1)
    assert set(chooser.choose_next(learner, catalog).chances) == {"video", "game"}
    assert chooser.choose_next(learner, catalog, knows=["logic"]).chances["proofs"] > 0.9
    for bad in ((choice, 1.5), (choice._replace(features=(0.1,)), 1)):
        with pytest.raises(InputError):
            chooser.record(*bad)
