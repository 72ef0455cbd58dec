import pytest

from skillglue.learners import BktModel, diagnose


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"a": "1111", "b": "000", "ab": "0000"}, ["known", "not_known"]),
        ({"b": "0000", "ab": "0000"}, ["undetermined", "not_known"]),
        ({"ab": "0000"}, ["undetermined", "undetermined"]),
        ({"b": "11111", "ab": "0000"}, ["not_known", "known"]),
        ({"b": "0" * 12, "ab": "111"}, ["undetermined", "not_known"]),  # three guesses show nothing
        ({"b": "1111", "ab": "1111"}, ["known", "known"]),
        ({"ab": "0" * 900}, ["undetermined", "undetermined"]),
    ],
)
def test_a_shared_answer_counts_for_a_skill_as_far_as_the_other_is_there(marks, expected):
    log = [
        {"user": "u", "item": f"{skills}{n}", "skill": skill, "correct": mark}
        for skills, own in marks.items()
        for n, mark in enumerate(own)
        for skill in skills
    ]
    for learner in (diagnose(log).learners["u"], BktModel().trace(log).learner()):
        assert [learner.skills[skill].status for skill in "ab"] == expected
