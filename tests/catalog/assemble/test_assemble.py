import random
from dataclasses import replace

import pytest
from worlds import random_world

import skillglue
from skillglue import GapsError, InputError, LearningObject, Metadata
from skillglue.model import COMPLETED, Contributor, Part

TREE = "id,label,parent\narith,Arithmetic,\nfrac,Fractions,arith\nhalves,Halves,frac\ngeo,Geometry,\n"


def unit(id, requires="", teaches="", minutes=None, parts="", **metadata):
    choices = tuple(tuple(choice.split("|")) for choice in requires.split())
    described = Metadata(parts=tuple(map(Part, parts.split())), **metadata)
    return LearningObject(id, id.title(), choices, tuple(teaches.split()), minutes, described)


def assembled(*objects, order=None, sources=(), **options):
    catalog = skillglue.load(*sources, *objects)
    return catalog.assemble([o.id for o in objects] if order is None else order, id="w", title="W", **options)


def part_ids(whole):
    return [part.id for part in whole.metadata.parts]


def test_the_whole_requires_what_earlier_parts_do_not_cover(file):
    parts = unit("a", "geo", "frac", 10), unit("b", "halves geo", "arith", 5.5)
    whole = assembled(*parts, sources=[file("tree.csv", TREE)])
    assert (whole.requires, whole.teaches, whole.minutes) == ((("geo",),), ("arith",), 15.5)
    assert whole.labels == {"geo": "Geometry", "arith": "Arithmetic"}
    assert whole.metadata.parts == (Part("a", "A"), Part("b", "B"))
    assert whole.warnings == ()


def test_only_an_ancestor_in_the_same_taxonomy_drops_a_class(file):
    sources = [
        file("tree.csv", TREE),
        file("other.csv", "id,label,parent\nnum,Numbers,\nint,Integers,num\n"),
        file("map.csv", "from,relation,to\nnum,same,arith\n"),
    ]
    tags = "halves int arith"
    whole = assembled(unit("a", f"{tags} frac|geo num|geo geo|num", tags), sources=sources)
    assert whole.teaches == ("int", "arith")
    assert whole.requires == (("int",), ("arith",), ("num", "geo"))


def test_one_class_of_a_trusted_cycle_stays(file):
    catalog = skillglue.load(
        file("t.csv", "id,parent\nx,y\ny,z\nz,x\n"), unit("a", "y x", "z x y"), trust=True
    )
    whole = catalog.assemble(["a"], id="w", title="")
    assert (whole.requires, whole.teaches) == ((("y",),), ("z",))


def test_gaps_refuse_the_assembly_unless_known_or_allowed():
    parts = unit("a", "p", "q"), unit("b", "p q r|s", "t")
    with pytest.raises(GapsError, match=r"“b” needs “r” or “s”.*allow_gaps") as refusal:
        assembled(*parts)
    assert [(gap.object, gap.any_of) for gap in refusal.value.gaps] == [("b", ("r", "s"))]
    assert assembled(*parts, knows=["s"]) == assembled(*parts, allow_gaps=True)
    assert assembled(*parts, knows=["s"]).requires == (("p",), ("r", "s"))


def test_the_first_parts_choice_grants_only_what_every_option_gives(file):
    sources = [file("tree.csv", TREE)]
    first = unit("a", "arith|frac")
    assert assembled(first, unit("b", "halves frac|arith|geo"), sources=sources).requires
    with pytest.raises(GapsError, match="Arithmetic"):
        assembled(first, unit("b", "arith"), sources=sources)


def test_an_object_listed_twice_counts_once():
    whole = assembled(unit("a", minutes=10), unit("b", minutes=1), order=["a", "b", "a"])
    assert (whole.minutes, part_ids(whole)) == (11, ["a", "b"])
    assert "more than once" in whole.warnings[0]


@pytest.mark.parametrize(
    ("order", "id", "cause"),
    [
        ([], "w", "nothing to assemble"),
        (["a"], " ", "needs an id"),
        (["a"], "a", "id of one of the parts"),
        (["course"], "a", "id of one of the parts"),
        (["x"], "w", "part of itself, through “x” and “y”"),
        (["after"], "w", "comes first"),
    ],
)
def test_refusals(order, id, cause):
    objects = unit("a"), unit("course", parts="a"), unit("x", parts="y"), unit("y", parts="a x")
    catalog = skillglue.load(*objects, unit("after", COMPLETED + "w"))
    with pytest.raises(InputError, match=cause):
        catalog.assemble(order, id=id, title="")


def test_completion_is_met_inside_and_offered_outside():
    catalog = skillglue.load(unit("a"), unit("b", COMPLETED + "a"), unit("c", COMPLETED + "b"))
    whole = catalog.assemble(["a", "b"], id="w", title="")
    assert whole.requires == ()
    assert catalog.check([whole, "c"]).ok
    assert catalog.assemble(["b", "c"], id="v", title="").requires == ((COMPLETED + "a",),)
    after = unit("d", COMPLETED + "w")
    assert catalog.assemble([whole, after], id="v", title="").requires == ()
    assert not catalog.check([catalog.assemble(["a"], id="v", title=""), "c"]).ok


@pytest.mark.parametrize(
    "course",
    [
        unit("course", "p", "q more", parts="a"),
        unit("course", "p more", "q", parts="a"),
        unit("course", "", "q", parts="a"),
        unit("course", "p", "", parts="a"),
        unit("course", "p", "q", 600, parts="a"),
    ],
)
def test_a_record_that_its_parts_do_not_account_for_stays_whole(course):
    whole = assembled(unit("a", "p", "q"), course, order=["course"])
    assert (whole.requires, whole.teaches, whole.minutes) == (course.requires, course.teaches, course.minutes)
    assert part_ids(whole) == ["a"]
    assert "Kept whole" in whole.warnings[0]


def test_an_assembly_whose_parts_are_not_loaded_still_lists_them():
    a, b, c = unit("a", "p", "q", 1), unit("b", "q", "r", 2), unit("c", "r", "s", 4)
    assert assembled(replace(assembled(a, b), id="inner"), c) == assembled(a, b, c)


def test_deep_and_doubling_nests_are_flattened():
    nest = [unit(f"n{i}", "p", "q", 1, parts=f"n{i + 1} n{i + 1}") for i in range(3000)]
    whole = assembled(*nest, unit("n3000", "p", "q", 1), order=["n0"])
    assert (part_ids(whole), whole.minutes) == (["n3000"], 1)


DESCRIBED = (
    unit(
        "a",
        "p|o",
        "q",
        90,
        languages=("en",),
        keywords=("Sums",),
        formats=("text/html",),
        contributors=(Contributor("Ada"),),
        difficulty="difficult",
        ages=(8, None),
        licences=("CC BY",),
        description="Only of a.",
    ),
    unit(
        "b", "q", "r", None, languages=("EN", "de"), keywords=("sums", "x"), difficulty="easy", ages=(6, 12)
    ),
    unit("c", "", "s", 0.5, contributors=(Contributor("Ada"),), licences=("CC BY-NC",)),
)


def test_metadata_is_merged():
    whole = assembled(*DESCRIBED)
    assert whole.minutes == 90.5
    assert replace(whole.metadata, parts=()) == Metadata(
        languages=("en", "de"),
        keywords=("Sums", "x"),
        formats=("text/html",),
        contributors=(Contributor("Ada"),),
        difficulty="difficult",
        ages=(8, 12),
        licences=("CC BY", "CC BY-NC"),
        minutes_incomplete=True,
    )
    time, licences, unlicensed = whole.warnings
    assert "“b”" in time and "different licences" in licences and "“b”" in unlicensed


def test_ages_that_do_not_meet_give_a_warning():
    whole = assembled(unit("a", minutes=1, ages=(5, 7)), unit("b", minutes=0, ages=(10, None)))
    assert whole.metadata.ages is None
    assert whole.warnings == ("No age suits every part: “b” starts at 10, and “a” ends at 7.",)
    assert assembled(unit("a")).minutes is None


@pytest.mark.parametrize("extension", [".xml", ".jsonld", ".ttl"])
def test_a_written_assembly_reads_back_and_nests(tmp_path, extension):
    whole = assembled(*DESCRIBED)
    skillglue.write(whole, path := tmp_path / f"w{extension}")
    read = skillglue.load(path).objects["w"]
    assert (set(map(frozenset, read.requires)), set(read.teaches)) == ({frozenset("po")}, set("qrs"))
    assert (read.minutes, read.metadata) == (whole.minutes, whole.metadata)
    assert skillglue.load(*DESCRIBED, path).assemble(["w"], id="v", title="W") == replace(whole, id="v")


@pytest.mark.parametrize("seed", range(200))
def test_an_assembly_stands_for_its_parts_however_they_are_grouped(seed):
    rng, world = random.Random(seed), random_world(seed, objects=6)
    catalog, parts = world.load(), world.objects

    def assemble(order, id):
        return catalog.assemble(order, id=id, title="", allow_gaps=True)

    whole = assemble(parts, "w")
    assert world.closure(whole.teaches) == world.closure(c for part in parts for c in part.teaches)
    assert {frozenset(c) for c in whole.requires} <= {frozenset(c) for _, c in world.gaps(parts)}
    known = [rng.choice(choice) for choice in whole.requires]
    assert world.gaps(parts, known) == []

    start, end = sorted(rng.sample(range(7), 2))
    inner = assemble(parts[start:end], "inner")
    grouped = assemble([*parts[:start], inner, *parts[end:]], "w")
    assert (grouped, grouped.warnings) == (whole, whole.warnings)
    assert assemble([assemble([whole], "outer")], "v") == replace(whole, id="v", title="v")


def test_a_real_track_assembles(data):
    catalog = skillglue.load(data / "courses/exercism-elixir")
    whole = catalog.assemble(list(catalog.objects), id="elixir", title="Elixir")
    assert whole.requires == ()
    assert set(whole.teaches) == {name for item in catalog.objects.values() for name in item.teaches}
