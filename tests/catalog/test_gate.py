import pickle
from dataclasses import replace

import pytest

import skillglue
from skillglue import InputError, LearningObject, UnknownNameError, UnreadError
from skillglue.model import Aspect, Finding, Location, ObjectRecord, Severity, Source

HERE = Location("course")
QUESTIONS = {
    "covers": lambda c: c.covers(["p"], "q"),
    "closure": lambda c: c.closure(["p"]),
    "explain": lambda c: c.explain("q"),
    "appendix a": lambda c: c.covered_knowledge("q"),
    "appendix b": lambda c: c.sufficient_knowledge("q"),
    "coverage": lambda c: c.coverage(),
    "by goal": lambda c: c.search(["q"]),
    "by learner": lambda c: c.search(ready_for=[]),
    "by time": lambda c: c.search(max_minutes=5),
    "after": lambda c: c.search(after="a"),
    "before": lambda c: c.search(before="b"),
    "readiness": lambda c: c.problem_function([[]]),
    "next": lambda c: c.next_objects(),
    "check": lambda c: c.check(),
    "reorder": lambda c: c.fix(["b", "a"]),
    "diff": lambda c: c.diff(c),
    "assemble": lambda c: c.assemble(),
    "plan": lambda c: c.plan(["q"]),
}
COURSE_QUESTIONS = {"after", "before", "next", "check", "reorder", "diff", "assemble", "plan"}


def course(aspect, objects=None, name="course"):
    rows = [("a", "", "p"), ("b", "p", "q"), ("c", "", "r")]
    records = [ObjectRecord(id, name, *tags, 5, Location(name)) for id, *tags in rows]
    finding = Finding(
        "unread-column", Severity.WARNING, "It was not read.", Location(name), (aspect,), objects
    )
    return Source(name, "test", objects=records, findings=[finding] if aspect else [])


def refused(catalog):
    names = set()
    for name, question in QUESTIONS.items():
        try:
            question(catalog)
        except UnreadError:
            names.add(name)
    return names


@pytest.mark.parametrize(
    ("aspect", "expected"),
    [
        (Aspect.MAPPINGS, QUESTIONS.keys() - {"by time"}),
        (Aspect.TEACHING, {*COURSE_QUESTIONS, "coverage", "by goal"}),
        (Aspect.REQUIREMENTS, {*COURSE_QUESTIONS, "by learner", "readiness"}),
        (Aspect.STUDY_TIME, {"assemble", "plan", "by time"}),
        (Aspect.VERDICTS, set()),
    ],
)
def test_a_question_is_refused_just_when_it_depends_on_what_was_not_read(aspect, expected):
    catalog = skillglue.load(course(aspect))
    assert refused(catalog) == refused(pickle.loads(pickle.dumps(catalog))) == expected
    assert catalog.lint().findings and catalog.describe("p") and catalog.overview()
    assert catalog.search(words="course").total == 3
    accepted = skillglue.load(course(aspect), ignore=["unread-column"])
    assert not refused(accepted) and not accepted.warnings and not accepted.lint().findings
    assert accepted.findings_about(["a"]) == catalog.findings


def test_only_the_objects_that_a_question_involves_count():
    catalog = skillglue.load(course(Aspect.REQUIREMENTS, ("c",)))
    assert catalog.check(["a", "b"]).ok and catalog.plan(["q"]).objects == ("a", "b")
    assert catalog.search(["p"], ready_for=[]).total == 1
    assert not catalog.findings_about(["a", "b"]) and catalog.findings_about(["c"])
    for question in (catalog.check, lambda: catalog.plan(["r"]), lambda: catalog.search(["r"], ready_for=[])):
        with pytest.raises(UnreadError, match=r"course: It was not read.*--ignore unread-column") as raised:
            question()
        assert raised.value.findings == tuple(catalog.findings)


def test_a_time_counts_where_its_object_may_be_chosen():
    catalog = skillglue.load(course(Aspect.STUDY_TIME, ("a",)))
    assert catalog.plan(["q"], knows=["p"]).objects == ("b",)
    assert catalog.fix(["b", "a"]).order == ("a", "b")
    for question in (lambda: catalog.plan(["q"]), lambda: catalog.fix(["b"])):
        with pytest.raises(UnreadError):
            question()


@pytest.mark.parametrize("objects", [None, ("b",)])
def test_an_unread_part_follows_its_renamed_object(objects):
    catalog = skillglue.load(course(None, name="sound"), course(Aspect.REQUIREMENTS, objects))
    assert catalog.check(["a", "b"]).ok
    with pytest.raises(UnreadError):
        catalog.check(["a", "course:b"])


def test_an_unread_part_follows_a_namesake_in_its_own_file():
    from skillglue.formats.repeated_ids import with_distinct_ids

    source = course(Aspect.REQUIREMENTS, ("b",))
    source = replace(source, objects=[*source.objects, source.objects[1]._replace(title="Other")])
    with pytest.raises(UnreadError):
        skillglue.load(with_distinct_ids(source)).check(["a", "b#4"])


def test_a_replaced_or_removed_object_sheds_its_unread_parts():
    catalog = skillglue.load(course(Aspect.REQUIREMENTS, ("b", "c")))
    edited = catalog.with_objects([LearningObject("b", requires=[["p"]], teaches=["q"])])
    assert edited.check(["a", "b"]).ok and "check" in refused(edited)
    assert not refused(edited.with_objects(removed=["c"]))
    assert "plan" in refused(catalog)


def test_what_may_hold_other_objects_stops_every_check():
    with pytest.raises(UnreadError):
        skillglue.load(course(Aspect.REQUIREMENTS, ())).check(["a"])


def test_an_edit_with_a_bad_tag_cannot_have_its_requirements_inferred(file):
    framework = file("f.csv", "id,label,parent,prerequisites\nalg,Algebra,,\ncal,Calculus,,alg")
    catalog = skillglue.load(framework, file("c.csv", "id,teaches\na,Algebra"))
    typo = ObjectRecord("c", "", None, "Calculas", None, HERE)
    with pytest.raises(UnreadError, match=r"Calculas.*inferred"):
        catalog.with_objects([typo]).check()
    assert catalog.with_objects([typo._replace(requires="")]).check().ok
    assert (
        skillglue.load(*(s.name for s in catalog.sources), ignore="unknown-tag").with_objects([typo]).check()
    )


@pytest.mark.parametrize("name", ["check", "assemble", "plan", "by goal", "readiness", "coverage", "diff"])
def test_a_catalog_without_objects_gives_no_verdict(file, name):
    catalog = skillglue.load(file("f.csv", "id,label,parent\np,P,\nq,Q,p"))
    with pytest.raises(InputError, match="no learning objects"):
        QUESTIONS[name](catalog)


def test_questions_that_lack_a_part():
    catalog = skillglue.load(course(None))
    with pytest.raises(InputError, match="needs a goal"):
        catalog.plan([])
    with pytest.raises(InputError, match="short counts what a learner lacks"):
        catalog.search(short=1)


@pytest.mark.parametrize(
    ("options", "flags", "message"),
    [
        ({"columns": {"Builds on": "requirs"}}, ["--column", "Builds on=requirs"], "Did you mean “requires”"),
        (
            {"columns": {"Build on": "requires"}},
            ["--column", "Build on=requires"],
            "Did you mean “Builds on”",
        ),
        ({"ignore": ["unread-colum"]}, ["--ignore", "unread-colum"], "Did you mean “unread-column”"),
    ],
)
def test_a_mistaken_option_is_an_error(file, run, options, flags, message):
    path = file("c.csv", "id,Builds on,teaches\na,x,y")
    with pytest.raises(UnknownNameError, match=message):
        skillglue.load(path, **options)
    done = run("check", path, *flags)
    assert done.status == 2 and message in done.err


def test_the_options_settle_a_refusal_on_the_command_line(file, run):
    path = file("c.csv", "id,Builds on,teaches\na,x,y")
    refusal = run("check", path)
    assert (
        refusal.status == 2 and '--column "Builds on=requires"' in refusal.err and "Python" not in refusal.err
    )
    assert run("check", path, "--column", "builds on = requires").status == 1
    assert run("check", path, "--column", "Builds on=other").status == 0
    assert run("check", path, "--column", "Builds on").status == 2
    accepted = run("check", path, "--ignore", "unread-column", "--json")
    assert (accepted.status, accepted.err) == (0, "")
    assert [finding["code"] for finding in accepted.json["findings"]] == ["unread-column"]
    order = file("order.csv", "Nr,Einheit\n1,a")
    assert run("check", path, "--order", order, "--column=Builds on=other", "--column=Einheit=id").status == 0


def test_an_unknown_tag_stops_an_inference_only_where_it_could_change_it(file):
    classes = file("f.csv", "id,label,parent,prerequisites\nall,All,,\na,A,all,\nb,B,all,a\n")
    catalog = skillglue.load(classes, file("o.csv", "id,teaches\nwhole,all; typo\nsome,a; typo\n"))
    assert catalog.check(["whole"]).ok
    with pytest.raises(skillglue.InputError, match="inferred from its tags"):
        catalog.check(["some"])
