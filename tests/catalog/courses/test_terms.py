"""Terms and co-requisites, held against brute force."""

import random
from dataclasses import replace
from itertools import chain, combinations, product

import pytest
from worlds import random_world

import skillglue
from skillglue import Course, InputError, LearningObject, LimitError, Term, UnreachableError
from skillglue.catalog.offers import Needs
from skillglue.model import Metadata, Reading
from skillglue.render.json.readiness import readiness_json


def degree_world(seed, size, terms=3, sole_teachers=False):
    """Courses whose requirements mostly name what others teach, so that many plans can be mended."""
    rng = random.Random(seed)
    world = random_world(seed, size=4)
    classes = [f"own{i}" for i in range(size)] if sole_teachers else rng.sample(world.classes, size)
    teaches = [(name, *rng.sample(classes, not sole_teachers and rng.random() < 0.3)) for name in classes]

    def choices(own, chance):
        others = [name for name in classes if name not in teaches[own]]
        width = 1 if sole_teachers else rng.choice([1, 1, 1, 2])
        return (tuple(rng.sample(others, width)),) if rng.random() < chance else ()

    world.objects = [
        LearningObject(
            f"o{i}",
            requires=choices(i, 0.35),
            teaches=tuple(dict.fromkeys(teaches[i])),
            minutes=rng.choice([5, 10, 20, 45]),
            corequisites=choices(i, 0.45),
            strict_corequisites=choices(i, 0.2),
            term=str(1 + (i if i < terms else rng.randrange(terms))),
            credits=rng.choice([1, 2, 3]),
        )
        for i in range(size)
    ]
    return world


def shared_teachers_world(seed, size):
    """Objects that teach the same few classes, so that strict co-requisites compete for them."""
    rng, world = random.Random(seed), random_world(seed, size=4)
    classes = rng.sample(world.classes, 4) if seed % 2 else list("wxyz")
    teaches = [tuple(rng.sample(classes, rng.choice([1, 1, 2]))) for _ in range(size)]

    def choices(own, chance):
        others = sorted(set(chain(*teaches)).difference(teaches[own]))
        return ((rng.choice(others),),) if others and rng.random() < chance else ()

    world.objects = [
        LearningObject(
            f"o{i}",
            requires=choices(i, 0.5),
            teaches=teaches[i],
            corequisites=choices(i, 0.1),
            strict_corequisites=choices(i, 0.5),
        )
        for i in range(size)
    ]
    return world


def gaps_in(world, terms, knows=()):
    """`terms` lists each term's objects."""
    found, earlier = set(), set(knows)
    for term in terms:
        taught = {name for item in term for name in item.teaches}
        known = {
            "before": world.closure(earlier),
            "corequisite": world.closure(earlier | taught),
            "strict_corequisite": world.closure({*knows, *taught}),
        }
        for item in term:
            stated = (item.requires, item.corequisites, item.strict_corequisites)
            for timing, choices in zip(known, stated, strict=True):
                found |= {(item.id, choice, timing) for choice in choices if known[timing].isdisjoint(choice)}
        earlier |= taught
    return found


def orders_in_steps(world, left, taken=()):
    """Every way to take some of the objects, each once, in steps with no gaps."""
    yield taken
    for size in range(1, len(left) + 1):
        for step in combinations(left, size):
            if not gaps_in(world, [*taken, step]):
                yield from orders_in_steps(world, [item for item in left if item not in step], (*taken, step))


def can_take_all(world, objects):
    return any(sum(map(len, steps)) == len(objects) for steps in orders_in_steps(world, objects))


def terms_of(world, course):
    by_id = {item.id: item for item in world.objects}
    return [[by_id[name] for name in term.objects] for term in course.terms]


@pytest.mark.parametrize("seed", range(150))
def test_check_finds_just_the_gaps_of_a_degree_plan(seed):
    world = degree_world(seed, 7)
    knows = random.Random(seed).sample(world.classes, seed % 2)
    report = world.load().check(knows=knows)
    terms = [[item for item in world.objects if item.term == name] for name in "123"]
    assert {(g.object, g.any_of, g.requirement.timing) for g in report.gaps} == gaps_in(world, terms, knows)
    assert all(report.order[gap.place - 1] == gap.object for gap in report.gaps)
    assert len(list(report.covered())) + len(report.gaps) == report.requirements


@pytest.mark.parametrize("seed", range(120))
def test_a_collection_passes_when_some_order_does(seed):
    world = degree_world(seed, 5, sole_teachers=seed % 2)
    if not seed % 2:
        world.objects = [replace(item, strict_corequisites=()) for item in world.objects]
    catalog, possible = world.load(), can_take_all(world, world.objects)
    report = catalog.check(any_order=True)
    assert report.ok == possible
    assert sorted(report.order) == [item.id for item in world.objects]
    if possible:
        assert catalog.check(report.order).ok
        assert "deadlock" not in {finding.code for finding in catalog.lint().findings}
    elif seed % 2:
        assert "deadlock" in {finding.code for finding in catalog.lint().findings}


@pytest.mark.parametrize("seed", range(300))
def test_an_order_is_found_where_strict_corequisites_have_several_teachers(seed):
    world = shared_teachers_world(seed, 5 + seed % 3 // 2)
    catalog, possible = world.load(), can_take_all(world, world.objects)
    assert catalog.check(any_order=True).ok == possible
    mended = catalog.fix(any_order=True)
    assert (not mended.blocked) == possible
    assert not (possible and "deadlock" in {finding.code for finding in catalog.lint().findings})


def formula_as_objects(clauses):
    """Some order works just if the formula can be satisfied: of each variable's two values, one must wait."""
    variables = sorted({abs(literal) for clause in clauses for literal in clause})
    values = [LearningObject(f"v{n}", teaches=(f"is{n}", f"set{v}")) for v in variables for n in (v, -v)]
    requires = tuple(tuple(f"is{literal}" for literal in clause) for clause in clauses)
    waiting = tuple((f"set{variable}",) for variable in variables)
    return [*values, LearningObject("all", requires=requires, strict_corequisites=waiting)]


@pytest.mark.parametrize("seed", range(30))
def test_the_search_for_an_order_backtracks(seed):
    rng = random.Random(seed)
    clauses = [[rng.choice([v, -v]) for v in rng.sample(range(1, 7), 3)] for _ in range(28)]
    assignments = map(set, product(*((v, -v) for v in range(1, 7))))
    satisfiable = any(all(map(true.intersection, clauses)) for true in assignments)
    catalog = skillglue.load(*formula_as_objects(clauses))
    assert catalog.check(any_order=True).ok == satisfiable
    assert ("deadlock" in {finding.code for finding in catalog.lint().findings}) != satisfiable


@pytest.mark.parametrize(("size", "labs", "in_turn"), [(300, 300, True), (300, 300, False), (10, 9, False)])
def test_lectures_that_each_need_one_of_many_labs_get_a_verdict(size, labs, in_turn):
    before = [(), *(((f"topic{i}",),) for i in range(size))]
    objects = [
        LearningObject(f"lecture{i}", "", before[i], (f"topic{i}",), strict_corequisites=(("safety",),))
        for i in range(size)
    ]
    objects += [LearningObject(f"lab{i}", "", before[i * in_turn], ("safety",)) for i in range(labs)]
    random.Random(size).shuffle(objects)
    assert skillglue.load(*objects).check(any_order=True).ok == (labs == size)


def test_a_search_that_reaches_its_limit_gives_no_verdict(monkeypatch):
    monkeypatch.setattr("skillglue.catalog.courses.partners._ITEMS_TRIED", 0)
    catalog = skillglue.load(*formula_as_objects(list(product(*((v, -v) for v in range(1, 6))))))
    with pytest.raises(LimitError, match="too many ways"):
        catalog.check(any_order=True)
    assert "deadlock" not in {finding.code for finding in catalog.lint().findings}


@pytest.mark.parametrize("seed", range(150))
def test_a_learner_can_start_what_passes_as_part_of_their_next_term(seed):
    world = degree_world(seed, 6) if seed % 3 else shared_teachers_world(seed, 6)
    catalog, knows = world.load(), random.Random(seed).sample(world.classes, seed % 2)

    def startable(knows):
        terms = (term for size in range(1, 7) for term in combinations(world.objects, size))
        return {item.id for term in terms if not gaps_in(world, [term], knows) for item in term}

    ready, first = startable(knows), world.objects[0]
    assert {hit.id for hit in catalog.search(ready_for=knows).hits} == ready
    assert set(catalog.problem_function([knows]).items_of(0)) == ready
    new = {item.id for item in world.objects if not world.closure(knows).issuperset(item.teaches)}
    assert {offer.id for offer in catalog.next_objects(knows)} == ready & new
    assert {offer.id for offer in catalog.offers(Needs(shown=tuple(knows))).objects} == ready & new
    after = {hit.id for hit in catalog.search(ready_for=knows, after=first.id).hits}
    assert after == startable([*knows, *first.teaches]) - ready - {first.id}
    for hit in catalog.search(ready_for=knows, short=1).hits:
        assert len(hit.missing) == (hit.id not in ready)
        assert hit.id in startable([*knows, *(choice[0] for choice in hit.missing)])


@pytest.mark.parametrize("seed", range(80))
def test_mending_moves_the_fewest_courses_within_the_limit(seed):
    world = degree_world(seed, 5, sole_teachers=seed % 2)
    objects, limit = world.objects, 6 + seed % 3
    catalog = world.load()

    def fewest_moves(count):
        moves = []
        for placing in product(range(count), repeat=len(objects)):
            terms = [
                [item for item, at in zip(objects, placing, strict=True) if at == t] for t in range(count)
            ]
            if all(sum(item.credits for item in term) <= limit for term in terms) and not gaps_in(
                world, terms
            ):
                moves.append(sum(item.term != str(at + 1) for item, at in zip(objects, placing, strict=True)))
        return min(moves, default=None)

    if not can_take_all(world, objects):
        mended = catalog.fix(max_credits=100)
        assert mended.blocked
        assert not gaps_in(world, terms_of(world, mended.course))
        return
    best = next(((count, moves) for count in (3, 4, 5) if (moves := fewest_moves(count)) is not None), None)
    if best is None:
        with pytest.raises(InputError, match="over the limit"):
            catalog.fix(max_credits=limit)
        return
    mended = catalog.fix(max_credits=limit)
    terms = terms_of(world, mended.course)
    assert (len(terms), len(mended.moved), mended.optimal, mended.ok) == (*best, True, True)
    assert not gaps_in(world, terms)
    assert all(sum(item.credits for item in term) <= limit for term in terms)
    assert catalog.check(mended.course).ok


@pytest.mark.parametrize("seed", range(60))
def test_a_mended_list_passes_with_its_corequisites(seed):
    world = degree_world(seed, 6, sole_teachers=seed % 2)
    catalog, chosen = world.load(), random.Random(seed).sample([item.id for item in world.objects], 4)
    mended = catalog.fix(chosen)
    assert catalog.check(mended.order).ok
    assert {*mended.order, *(stuck.object for stuck in mended.blocked)} == {*chosen, *mended.inserted}
    assert catalog.fix(mended.order).order == mended.order


@pytest.mark.parametrize("seed", range(150))
def test_a_plan_is_the_shortest_that_respects_corequisites(seed):
    world = degree_world(seed, 5, sole_teachers=seed % 3 == 0)
    catalog, goal = world.load(), world.objects[0].teaches[0]
    reaching = (
        sum(item.minutes for step in steps for item in step)
        for steps in orders_in_steps(world, world.objects)
        if goal in world.closure(name for step in steps for item in step for name in item.teaches)
    )
    least = min(reaching, default=None)
    try:
        plan = catalog.plan([goal])
    except UnreachableError:
        assert least is None
        return
    assert plan.optimal
    assert catalog.check(plan.objects).ok
    if len(set(plan.objects)) == len(plan.objects):
        assert plan.minutes == least
    else:  # a strict co-requisite that is also needed earlier is taken twice
        assert least is None or plan.minutes <= least


LAB = [
    LearningObject("algebra", teaches=("equations",), minutes=10),
    LearningObject("physics", "", (("equations",),), ("motion",), 20, corequisites=(("measuring",),)),
    LearningObject("lab", "", (), ("measuring",), 5, corequisites=(("motion",),)),
]


def test_a_lecture_and_its_lab_are_planned_and_assembled_together():
    catalog = skillglue.load(*LAB)
    plan = catalog.plan(["motion"])
    assert (plan.objects, plan.together) == (("algebra", "physics", "lab"), (("physics", "lab"),))
    assert catalog.assemble(plan.objects).requires == ()
    assert catalog.assemble(["algebra", "physics"], allow_gaps=True).requires == (("measuring",),)
    with pytest.raises(skillglue.GapsError):
        catalog.assemble(["algebra", "physics"])


def test_a_lab_can_start_only_with_its_lecture():
    catalog = skillglue.load(*LAB)
    assert [hit.id for hit in catalog.search(ready_for=[]).hits] == ["algebra"]
    offers = catalog.offers(Needs(shown=("equations",))).objects
    assert [offer.id for offer in offers] == ["physics", "lab"]
    assert offers[1].why.endswith("In the same term, the learner must also cover “motion”.")
    ready = readiness_json(catalog, catalog.problem_function({"new": [], "ann": ["equations"]}), ["lab"])
    assert ready["ready_for"] == {"objects": ["lab"], "learners": ["ann"], "minimal_states": [["equations"]]}


def test_nobody_can_start_a_draft_or_what_needs_it_alongside():
    catalog = skillglue.load(*LAB[:2], replace(LAB[2], metadata=Metadata(status="draft")))
    assert catalog.problem_function([["equations", "motion"]]).items_of(0) == ("algebra",)


def test_an_unread_requirement_of_a_lab_bears_on_who_can_start_its_lecture(tmp_path):
    (tmp_path / "lectures.csv").write_text("id,teaches,corequisites\nphysics,motion,measuring\nart,colour,\n")
    (tmp_path / "labs.csv").write_text("id,teaches,Builds on\nsafety,care,\nlab,measuring,care; algebra\n")
    catalog = skillglue.load(tmp_path)
    assert [hit.id for hit in catalog.search(["colour"], ready_for=[]).hits] == ["art"]
    with pytest.raises(InputError, match=r"labs\.csv"):
        catalog.search(["motion"], ready_for=[])


def test_an_unrelated_object_keeps_corequisites_apart_in_a_list():
    catalog = skillglue.load(*LAB, LearningObject("art", teaches=("colour",)))
    (gap,) = catalog.check(["algebra", "physics", "art", "lab"]).gaps
    assert (gap.object, gap.cause, gap.requirement.timing) == ("physics", "later", "corequisite")


def test_a_course_record_is_checked_as_it_stands():
    catalog = skillglue.load(*LAB)
    together = Course((Term(("algebra", "physics", "lab"), "1", Reading.SIDE_BY_SIDE),))
    (gap,) = catalog.check(together).gaps
    assert (gap.object, gap.cause, gap.term, gap.taught_by) == ("physics", "same_term", "1", "algebra")
    assert catalog.check(replace(together, knows=("equations",))).ok
    assert [term.name for term in catalog.fix(together).course.terms] == ["1", "2"]


def test_with_no_time_a_degree_plan_is_still_mended():
    world = next(
        w
        for seed in range(99)
        if can_take_all(w := degree_world(seed, 5), w.objects) and not w.load().check()
    )
    mended = world.load().fix(time_limit=0, max_credits=9)
    assert not mended.optimal
    assert not gaps_in(world, terms_of(world, mended.course))


@pytest.mark.parametrize(
    "names",
    [
        ["1", "2", "10"],
        ["Term 1", "2", "Term 11"],
        ["Semester I", "Semester II", "Semester IX"],
        ["First", "Second", "Third"],
        ["1st semester", "2nd semester", "3rd semester"],
        ["Fall 2026", "Spring 2027", "Fall 2027"],
        ["Autumn 2026/27", "Spring 2026/27", "Autumn 2027/28"],
        ["WS 2026/27", "SS 2027", "WS 2027/28"],
        ["Semester 2 2026", "Semester 1 2027", "Semester 2 2027"],
        ["Year 1 Fall", "Year 1 Spring", "Year 2 Fall"],
        ["Term 2, year 1", "Term 1, year 2", "Term 2, year 2"],
        ["Y1S2", "Y2S1", "Y2S2"],
        ["2026-2", "2027-1", "2027-2"],
        ["Fall 2026", "Fall 2026 + 1", "Fall 2026 + 2"],
    ],
)
def test_terms_are_ordered_by_their_names(names):
    objects = [LearningObject(f"o{i}", teaches=("x",), term=name) for i, name in enumerate(reversed(names))]
    assert [term.name for term in skillglue.load(*objects).course().terms] == names


def test_terms_whose_names_do_not_tell_stand_in_file_order_or_are_refused():
    def course(*names):
        return skillglue.load(*(LearningObject(f"o{i}", term=n) for i, n in enumerate(names))).course()

    assert [term.objects for term in course("Spring", "Spring", "Fall").terms] == [("o0", "o1"), ("o2",)]
    with pytest.raises(InputError, match="cannot be told"):
        course("Fall", "Spring", "Fall")


def degree_plan(*names):
    """Each course requires the one before it."""
    return skillglue.load(
        *(
            LearningObject(f"o{i}", requires=((f"o{i - 1}",),) if i else (), term=name, credits=3)
            for i, name in enumerate(names)
        )
    )


@pytest.mark.parametrize(
    "names",
    [("Semester 1", "Sem 1", "Semester 2"), ("S1", "Semester 1", "Sem. 2"), ("Y1S1", "Year 1 Sem 1", "Y1S2")],
)
def test_an_abbreviated_term_is_the_same_term(names):
    assert [(gap.object, gap.cause) for gap in degree_plan(*names).check().gaps] == [("o1", "same_term")]


@pytest.mark.parametrize(
    ("names", "doubt"),
    [
        (("Semester 1", "Term 1", "Semester 2"), "“Semester 1” and “Term 1” may be one term"),
        (("Semester 1", "Semster 1", "Semester 2"), "may be one term"),
        (("1", "Term 1", "Summer"), "may be one term"),
        (("Fall", "Autumn", "Spring"), "may be one term"),
        (("Fall 2026", "Fal 2026", "Spring 2027"), "may be one term"),
        (("Foundation", "Foundaiton", "Advanced"), "may be one term"),
        (("1", "TBD", "2"), "“TBD” names no one time"),
        (("1", "1 or 2", "2"), "“1 or 2” names no one time"),
        (("Year 1 Term 1", "Year 1", "Year 1 Term 2"), "“Year 1” names no one time"),
        (("Fall", "Fall/Spring", "Spring"), "“Fall/Spring” names no one time"),
        (("Semester 2", "Semester 1", "Summer"), "“Semester 2” stands before “Semester 1”"),
    ],
)
def test_a_plan_whose_terms_may_not_be_meant_as_they_stand_is_refused(names, doubt):
    with pytest.raises(InputError, match=doubt):
        degree_plan(*names).check()


@pytest.mark.parametrize(
    "names",
    [
        ("Semester 1", "Semester 2", "Summer", "Semester 3"),
        ("Semester 1", "Summer 1", "Semester 2"),
        ("Year 1, term 1", "Year 1, term 2", "Year 1, Summer", "Year 2, term 1"),
        ("Year 1 Term 1", "Year 1 Term 2", "Year 2", "Year 3 Term 1"),
        ("Block A1", "Block B1", "Block A2"),
        ("Stage A", "Stage B"),
        ("Foundation", "Core", "Advanced"),
        ("Spring", "Summer", "Fall"),
    ],
)
def test_a_plan_whose_terms_plainly_differ_is_taken_in_file_order(names):
    catalog = degree_plan(*names)
    assert tuple(term.name for term in catalog.course().terms) == names and catalog.check().ok


def test_a_list_that_may_hold_outcomes_meets_no_requirement(file):
    course = file("course.csv", "id,requires,teaches\nlab,SO1,SO2\n")
    outcomes = file("outcomes.csv", "Code,Title\nSO1,Solve problems\nSO2,Design\n")
    assert [gap.object for gap in skillglue.load(outcomes, course).check().gaps] == ["lab"]
    lessons = file("lessons.csv", "Code,Title,Minutes\nSO1,Solve problems,20\n")
    assert skillglue.load(lessons, course).check().ok


def test_a_requirement_names_an_object_only_where_it_names_no_class():
    first, second = LearningObject("a", "Algebra"), LearningObject("b", requires=(("algebra",),))
    catalog = skillglue.load(first, second)
    assert catalog.check().ok
    assert catalog.check(["b", "a"]).gaps[0].taught_by == "a"
    assert not catalog.with_objects(removed=["a"]).check().ok
    assert not catalog.with_objects([LearningObject("c", "Algebra")]).check().ok
    taught_later = catalog.with_objects([LearningObject("c", teaches=("algebra",))])
    assert taught_later.check().gaps[0].taught_by == "c"
    assert taught_later.with_objects(removed=["c"]).check().ok
