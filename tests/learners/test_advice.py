"""Statuses that a teacher can believe, and what follows from them."""

import itertools

import numpy as np
import pytest

import skillglue
from skillglue.learners import BktModel, BktParameters, LearnerState, diagnose, remedial_plans, what_next
from skillglue.learners.tracing.mastery_chain import Differences

DAY, START = 86_400, 1_704_067_200
CCSS = "CCSS.Math.Content."


def log_of(day=0, **runs):
    marks = [(skill, int(mark)) for skill, run in runs.items() for mark in run]
    return [
        {
            "learner": "u",
            "skill": skill,
            "item": f"{day}.{n}",
            "correct": mark,
            "timestamp": START + day * DAY,
        }
        for n, (skill, mark) in enumerate(marks)
    ]


def traced(log, catalog=None, day=None):
    return BktModel().trace(log, now=None if day is None else START + day * DAY, catalog=catalog).learner()


def statuses(learner):
    return {skill: each.status for skill, each in learner.skills.items()}


def needs(learner, catalog):
    return [(offer.id, offer.need) for offer in what_next(learner, catalog).objects]


@pytest.fixture
def course(file):
    lessons = "intro,,z\nA,,a\nB,a,b\nC,b,c\nD,c,d\nE,d; x,e\nX,,x\nF,c,f\n"
    return skillglue.load(file("course.csv", "id,requires,teaches\n" + lessons))


@pytest.mark.parametrize("seed", range(12))
def test_a_test_and_a_log_agree_and_no_status_contradicts_its_answers(file, seed):
    random, skills = np.random.default_rng(seed), list("abcdef")
    pairs = [f"{one},{two}\n" for one, two in itertools.combinations(skills, 2) if random.random() < 0.4]
    objects = file("o.csv", "id,teaches\n" + "".join(f"{skill.upper()},{skill}\n" for skill in skills))
    catalog = (
        skillglue.load(objects, file("p.csv", "before,after\na,f\n" + "".join(pairs))) if seed % 3 else None
    )
    q_matrix = {f"q{n}": skills[skill] for n, skill in enumerate(random.integers(6, size=10 + 6 * seed))}
    sheet = {}
    for name in map(str, range(30)):
        chance = dict(zip(skills, random.choice([0, 0.3, 0.8, 1], 6), strict=True))
        sheet[name] = {
            q: int(random.random() < chance[s]) if random.random() < 0.9 else None
            for q, s in q_matrix.items()
        }
    log = [(name, q_matrix[q], q, mark) for name, row in sheet.items() for q, mark in row.items()]
    diagnosis = diagnose(sheet, dict(sorted(q_matrix.items())), catalog=catalog)
    from_log = diagnose(
        [dict(zip(("user", "skill", "item", "correct"), row, strict=True)) for row in log], catalog=catalog
    )
    for name, learner in BktModel().trace(log, catalog=catalog).learners.items():
        tested = diagnosis.learners[name]
        assert statuses(learner).items() <= statuses(tested).items()
        assert statuses(learner).items() <= statuses(from_log.learners[name]).items()
        assert set(learner.knows) == {*tested.knows, *tested.presumed}
        for skill, each in learner.skills.items():
            marks = [mark for q, mark in sheet[name].items() if q_matrix[q] == skill and mark is not None]
            assert each.tally == tested.skills[skill].tally
            assert (each.tally.right, each.tally.wrong) == (marks.count(1), marks.count(0))
            assert (
                (each.mastery >= 0.95)
                == (tested.skills[skill].probability >= 0.95)
                == (each.status == "known")
            )
            if skill in learner.knows:
                assert 2 * sum(marks[-8:]) > len(marks[-8:]) and any(marks[-3:])
            if each.status == "not_known":
                assert 2 * sum(marks[-8:]) < len(marks[-8:])
            if len(marks) >= 3 and len(set(marks)) == 1:
                assert each.status == ("known" if marks[0] else "not_known")


@pytest.mark.parametrize("options", [{}, {"slip": 0.3, "guess": 0.1}, {"method": "rule-space"}])
def test_failing_a_skill_and_passing_the_next_is_a_conflict(options):
    log = log_of(add="0000", times="11111111")
    learner = diagnose(log, prerequisites=[("add", "times")], **options).learners["u"]
    assert learner.skills["add"].status == "not_known" and learner.skills["add"].probability < 0.5
    assert "add" not in (*learner.knows, *learner.presumed) and learner.next_steps == ("add",)
    assert learner.conflicts == (("times", "add", False),) * ("times" in learner.knows)
    assert options or learner.knows == ("times",)


@pytest.mark.parametrize("model", [BktModel(), BktModel(BktParameters(0.9, 0.6, 0.05, 0.3))])
def test_a_run_of_wrong_answers_ends_known_and_one_right_does_not_restore_it(model):
    def status(run):
        return model.trace(log_of(s="1" * 10 + run)).learner().skills["s"].status

    runs = ("0", "000", "0001", "00000", "000001", "0000011111")
    assert list(map(status, runs)) == [
        "known",
        "undetermined",
        "undetermined",
        "not_known",
        "undetermined",
        "known",
    ]


def test_counts_dates_and_latest_answers():
    log = log_of(s="1" * 10) + log_of(3, s="000001")
    tally = (11, 5, (True, True, False, False, False, False, False, True), START, START + 3 * DAY)
    assert (
        traced(log).skills["s"].tally
        == diagnose(log[10:] + log[:10]).learners["u"].skills["s"].tally
        == tally
    )


def test_due_is_not_lost_until_it_has_faded_far(course):
    log = log_of(a="1" * 10, b="1" * 10)
    learner = traced(log, course, day=27)
    assert (statuses(learner), learner.knows) == ({"a": "due", "b": "due"}, ("a", "b"))
    assert needs(learner, course)[:3] == [("A", "review"), ("B", "review"), ("C", "builds_on")]
    assert course.plan(["c"], learner.knows).objects == ("C",)
    faded = traced(log, course, day=3000)
    assert (set(statuses(faded).values()), faded.knows) == ({"undetermined"}, ())


def test_what_objects_require_is_presumed_unless_answers_say_otherwise(course, file):
    assert traced(log_of(c="111"), course).presumed == ("b", "a")
    learner = traced(log_of(d="111", b="000"), course)
    assert (learner.knows, learner.conflicts) == (("d", "c"), (("d", "b", False),))
    assert traced(log_of(c="111", b="0"), course).presumed == ()
    routes = file("routes.csv", "id,requires,teaches\nC1,a; b,c\nC2,a; x or y,c\nrest,,a; b; x; y\n")
    assert traced(log_of(c="111"), skillglue.load(routes)).presumed == ("a",)


def test_next_is_by_need_and_says_why(course):
    learner = traced(log_of(c="1" * 10) + log_of(40, d="000", e="000"), course)
    assert needs(learner, course) == [
        ("D", "failed"),
        ("X", "unblocks"),
        ("C", "review"),
        ("F", "builds_on"),
        ("intro", "starts"),
    ]
    advice = what_next(learner, course, limit=1)
    assert advice.more and advice.objects[0].why == "It teaches “d”, which the learner gets wrong."
    assert not what_next(learner, course, limit=5).more


def test_a_skill_that_does_not_count_says_so(file):
    catalog = skillglue.load(file("c.csv", "id,label,parent\nA,All,\nA1,Part,A\n"))
    skills = traced(log_of(A="1111", A1="000", renamed="1111"), catalog).skills
    assert "covers" in skills["A"].note and "no class" in skills["renamed"].note and not skills["A1"].note


def test_an_absent_learner_gets_no_plan(course):
    result = diagnose({"here": {"q": 0}, "away": {"q": None}}, {"q": "b"}, catalog=course)
    assert [learner.absent for learner in result.learners.values()] == [False, True]
    assert [each.plan.objects for each in remedial_plans(result, course).values()] == [("A", "B"), ()]


@pytest.mark.parametrize("with_prerequisites", [False, True])
def test_a_fifth_grader_is_not_sent_back_to_counting(data, with_prerequisites):
    stated = [data / "prerequisites" / "common-core.csv"] * with_prerequisites
    catalog = skillglue.load(data / "courses" / "common-core", *stated)
    fourth = {
        CCSS + name.removeprefix("unit-"): "1111" for name in catalog.objects if name.startswith("unit-4.")
    }
    log = log_of(**fourth, **{f"{CCSS}5.NF.A": "0000", f"{CCSS}5.OA.A": "0000"})
    learner, result = traced(log, catalog), diagnose(log, catalog=catalog)
    for one in (learner, result.learners["u"]):
        advice = what_next(one, catalog, limit=4)
        assert {offer.id for offer in advice.objects[:2]} == {"unit-5.NF.A", "unit-5.OA.A"} and advice.more
        assert all(offer.id[5] in "567" for offer in advice.objects)
    assert set(remedial_plans(result, catalog)["u"].plan.objects) == {"unit-5.NF.A", "unit-5.OA.A"}
    assert all(name[5] == "5" for name in catalog.plan([f"{CCSS}5.NBT.B"], learner.knows).objects)


@pytest.mark.parametrize("seed", range(8))
def test_a_state_advanced_in_parts_gives_the_whole_trace(seed):
    random = np.random.default_rng(seed)
    differences = Differences(item_ease={"1": 1.0, "2": -1.0}, ability_on_prior=1, ability_on_learn=1)
    model = BktModel(BktParameters(forgetting=0.05), {"a": BktParameters(guess=0.3)}, differences)
    days = np.cumsum(random.choice([0.01, 1, 20], 40))
    log = [
        ("u", random.choice(list("abc")), random.integers(3), random.random() < 0.8, day * DAY)
        for day in days
    ]
    state = LearnerState("u")
    for start, end in itertools.pairwise([0, 1, *sorted(random.integers(2, 40, 4)), 40]):
        state = model.advance(state, log[start:end])
    resumed, whole = model.trace_state(state).learner(), model.trace(log).learner()
    assert (resumed.knows, statuses(resumed)) == (whole.knows, statuses(whole))
    assert (resumed.ability, resumed.forgetting) == pytest.approx((whole.ability, whole.forgetting))
    for name, skill in whole.skills.items():
        assert resumed.skills[name].tally == skill.tally
        assert resumed.skills[name].answers == tuple(
            a._replace(mastery=pytest.approx(a.mastery)) for a in skill.answers
        )
    with pytest.raises(skillglue.InputError, match="new state"):
        model.advance(state, log[:1])
