"""Kinds of fault that users of other tools have met, through real files."""

import pytest

import skillglue
from skillglue.catalog.wording import say_step

FRAMEWORK = """id,label,parent
science,Science,
physics,Physics,science
optics,Optics,physics
waves,Waves,physics
chemistry,Chemistry,science
ratio,"Ratios, rates or proportions; an introduction",
"""


@pytest.fixture
def load(file):
    """Load tables given as keyword arguments, each saved under its keyword."""

    def load(trust=False, roll_up=(), **tables):
        paths = [file(f"{name}.csv", text) for name, text in tables.items()]
        return skillglue.load(*paths, trust=trust, roll_up=roll_up)

    return load


def codes(catalog):
    return [finding.code for finding in catalog.findings]


def test_a_file_loaded_twice_changes_nothing(file):
    paths = [file("f.csv", FRAMEWORK), file("o.csv", "id,requires,teaches\nA,,physics\nB,optics;science,\n")]
    once, twice = skillglue.load(*paths), skillglue.load(*paths, *paths)
    assert twice.check().gaps == once.check().gaps
    assert len(twice.objects) == 2


def test_ids_stay_as_typed(load):
    catalog = load(f="id,label,parent\n1,One,\n1.1,Two,1\n1.10,Three,1\n007,Four,\n")
    assert catalog.closure(["1"]) == {"1", "1.1", "1.10"}
    assert catalog.closure(["1.10"]) == {"1.10"}
    assert catalog.resolve("007") == "007"


def test_two_exact_matches_are_not_a_split(load):
    catalog = load(m="from,relation,to\na,exactMatch,b1\na,exactMatch,b2\n")
    assert catalog.closure(["b1"]) == {"a", "b1", "b2"}


def test_half_a_split_covers_nothing_and_the_gap_names_the_rest(load):
    catalog = load(m="from,relation,to\na,same,b1; b2\n", o="id,requires\nX,a\n")
    assert catalog.closure(["b1"]) == {"b1"}
    (gap,) = catalog.check(knows=["b1"]).gaps
    assert (gap.cause, gap.missing) == ("partly", ("b2",))
    assert [part.id for part in gap.remedy[0].splits[0].parts] == ["b2"]
    assert catalog.check(knows=["b1", "b2"]).ok


def test_a_broad_match_covers_one_way_and_the_proof_says_so(load):
    catalog = load(m="from,relation,to\nfractions,broadMatch,arithmetic\nalgebra,includes,x; y\n")
    assert not catalog.covers(["fractions"], "arithmetic")
    (step,) = catalog.explain("fractions", ["arithmetic"]).proof.steps
    assert say_step(step, str) == "arithmetic covers the narrower fractions"
    assert step.statement.location.row == 2
    assert catalog.closure(["algebra"]) == {"algebra", "x", "y"}
    assert not catalog.covers(["x", "y"], "algebra")


def test_denied_and_unsure_mappings_are_doubtful(file):
    rows = [
        "subject_id predicate_id object_id predicate_modifier confidence",
        "x:a skos:exactMatch y:b  ",
        "y:b skos:exactMatch x:a Not ",
        "x:c skos:exactMatch y:d  0.49",
        "x:e skos:exactMatch y:f  0.5",
    ]
    path = file("m.sssom.tsv", "\n".join(rows).replace(" ", "\t"))
    catalog = skillglue.load(path)
    assert catalog.closure(["x:a", "x:c", "x:e"]) == {"x:a", "x:c", "x:e", "y:f"}
    assert catalog.explain("y:b", ["x:a"]).gap.cause == "doubtful"
    assert {"denied-mapping", "low-confidence"} <= set(codes(catalog))
    assert skillglue.load(path, trust=True).covers(["x:c"], "y:d")


def test_no_crosswalk_is_not_the_same_as_not_taught(load):
    tables = {"f": FRAMEWORK, "g": "id,label,parent\nlight,Light,\nheat,Heat,\n"}
    tables["o"] = "id,requires,teaches\nA,,optics\nB,light,\n"
    apart = load(**tables)
    assert apart.check().gaps[0].cause == "not_connected"
    assert apart.search(["light"]).not_connected == ["light"]
    joined = load(**tables, m="from,relation,to\nheat,same,chemistry\n")
    assert joined.check().gaps[0].cause == "nowhere"
    assert joined.search(["light"]).not_connected == []
    near = load(**tables, m="from,relation,to\nlight,related,optics\n")
    (gap,) = near.check().gaps
    assert (gap.cause, gap.statements[0].subject) == ("loose", "light")
    assert [hit.match for hit in near.search(["light"]).hits] == ["loose"]


def test_an_entry_may_begin_with_or(load):
    catalog = load(o="id,requires,teaches\na,,gate; AND gate\nb,AND gate; OR gate,adder\n")
    assert [gap.any_of for gap in catalog.check().gaps] == [("OR gate",)]


def test_a_choice(load):
    catalog = load(o="id,requires,teaches\nX,m; b1 or b2,\nY,,m; b2\n")
    assert catalog.check(["X"], ["m", "b2"]).ok
    (gap,) = catalog.check(["X"], ["m"]).gaps
    assert (gap.any_of, gap.cause, gap.taught_by) == (("b1", "b2"), "elsewhere", "Y")
    assert [(gap.cause, gap.taught_by) for gap in catalog.check().gaps] == [("later", "Y")] * 2


def test_a_misspelt_tag_gets_a_located_warning_with_near_matches(load):
    (finding,) = load(f=FRAMEWORK, o="id,teaches\nA,waves\nB,Optcs\n").findings
    assert (finding.code, finding.severity, finding.location.row) == ("unknown-tag", "warning", 3)
    assert "Did you mean “Optics”?" in finding.message


@pytest.mark.parametrize("trust", [False, True])
def test_a_hierarchy_cycle_is_named_and_queries_end(load, trust):
    catalog = load(f="id,label,parent\nA,Ay,B\nB,Bee,C\nC,Cee,A\n", trust=trust)
    finding = next(finding for finding in catalog.findings if finding.code == "hierarchy-cycle")
    assert all(label in finding.message for label in ("Ay", "Bee", "Cee"))
    assert catalog.closure(["A"]) == ({"A", "B", "C"} if trust else {"A"})


def test_a_class_does_not_cover_its_parent_through_a_shared_match(load):
    catalog = load(
        f="id,label,parent\np,P,\nx,X,p\n",
        g="id,label,parent\nb,B,\n",
        m="from,relation,to\nx,same,b\np,same,b\n",
        o="id,requires,teaches\nA,,x\nZ,p,\n",
    )
    (gap,) = catalog.check().gaps
    assert gap.cause == "doubtful"
    assert [statement.location.row for statement in gap.statements] == [2, 3]


def test_search_ranks_covers_before_part(load):
    catalog = load(f=FRAMEWORK, o="id,teaches\nR1,optics\nR2,science\nR3,chemistry\n")
    assert [(hit.id, hit.match) for hit in catalog.search(["physics"]).hits] == [
        ("R2", "covers"),
        ("R1", "part"),
    ]


def test_search_filters_and_neighbours(load):
    catalog = load(
        o="id,title,requires,teaches,minutes,language\n"
        "A,First steps,,a,10,en-GB\nB,Erste Schritte,,a; b,30,de\nC,Next steps,a; b,c,,en\nD,Other,a,d,5,en\n"
    )

    def found(**options):
        return [hit.id for hit in catalog.search(**options).hits]

    assert found(language="EN") == ["A", "C", "D"]
    assert found(max_minutes=10) == ["A", "D"]
    assert found(words="STEPS first") == ["A"]
    assert found(after="A") == ["D"]
    assert found(after="A", ready_for=["b"]) == ["C", "D"]
    assert found(before="C") == ["B", "A"]
    assert catalog.search(["c"], ready_for=["a"], short=1).hits[0].missing == (("b",),)


def test_odd_names_are_names(load):
    catalog = load(o="id,requires,teaches\nA,,C++; Algebra (linear)\nB,c++ | algebra  (Linear),\nC,C,\n")
    assert [gap.any_of for gap in catalog.check().gaps] == [("C",)]
    assert catalog.findings == []


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Ratios, rates or proportions; an introduction", [("ratio",)]),
        (
            "optics; ratios, rates or proportions; an introduction\nwaves",
            [("optics",), ("ratio",), ("waves",)],
        ),
        ("Ratios, rates or proportions; an introduction or Waves", [("ratio", "waves")]),
        ("optics, waves|physics;;", [("optics",), ("waves",), ("physics",)]),
        ("optics OR waves; optics or waves", [("optics", "waves")]),
        (" - ", []),
    ],
)
def test_cells(load, cell, expected):
    catalog = load(f=FRAMEWORK, o=f'id,requires\nA,"{cell}"\nB,"{cell}"\n')
    assert [list(item.requires) for item in catalog.objects.values()] == [expected] * 2
    assert catalog.findings == []


@pytest.mark.parametrize(
    ("row", "cause"), [('A,"a, b or c",', "read two ways"), ("A,,a or b", "only a requirement can")]
)
def test_unclear_cells_are_refused_with_their_row(load, row, cause):
    with pytest.raises(skillglue.InputError, match=f"o.csv, row 2: .*{cause}"):
        load(o=f"id,requires,teaches\n{row}\n")


def test_an_ambiguous_tag_covers_nothing_not_even_itself(load):
    catalog = load(f="id,label,parent\nx,Area,\ny,Area,\n", o="id,requires,teaches\nA,,Area\nB,Area; x,\n")
    assert [gap.cause for gap in catalog.check().gaps] == ["ambiguous", "nowhere"]
    assert codes(catalog) == ["ambiguous-tag"] * 2
    with pytest.raises(skillglue.UnknownNameError) as raised:
        catalog.covers(["Area"], "x")
    assert raised.value.candidates == ("x", "y")


def test_ways_to_name_a_class(file):
    turtle = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix m: <https://example.org/m/> .
        m:LinearEquations a skos:Concept ; skos:notation "A.1" ;
            skos:prefLabel "Gleichungen"@de, "Équations"@en .
        m:other a skos:Concept ; skos:prefLabel "A.1" ."""
    catalog = skillglue.load(file("m.ttl", turtle))
    iri = "https://example.org/m/LinearEquations"
    for name in (iri, "m:LinearEquations", "m:linearequations", "A.1", "linear equations", " gleichungen "):
        assert catalog.resolve(name) == iri
    assert [found.label for found in catalog.find_classes("equa")] == ["Équations"]
    with pytest.raises(skillglue.UnknownNameError, match="Did you mean"):
        catalog.covers(["A.1", "Gleichungn"], "A.1")


def test_two_tables_that_number_their_classes_alike_stay_apart(load):
    tables = {
        "maths": "id,label,parent\n1,Number,\n2,Sums,1\n",
        "art": "id,label,parent\n1,Colour,\n2,Hue,1\n",
    }
    catalog = load(**tables, o="id,requires,teaches\nA,,Number\nB,Hue; maths:2,\n")
    assert [gap.any_of for gap in catalog.check().gaps] == [("art:2",)]
    with pytest.raises(skillglue.UnknownNameError, match="could mean"):
        catalog.resolve("2")


def test_children_give_the_parent_only_when_rolled_up(load):
    assert not load(f=FRAMEWORK).covers(["optics", "waves"], "physics")
    catalog = load(f=FRAMEWORK, roll_up=["f.csv"])
    assert catalog.covers(["optics", "waves", "chemistry"], "science")
    assert not catalog.covers(["optics", "chemistry"], "science")
    with pytest.raises(skillglue.UnknownNameError, match="no taxonomy is named"):
        load(f=FRAMEWORK, roll_up=["g"])


def test_an_only_child_is_not_rolled_up_even_beside_a_shortcut(file):
    turtle = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://example.org/> .\n"
    path = file("t.ttl", turtle + ":p a s:Concept . :a s:broader :p . :b s:broader :a, :p .")
    assert not skillglue.load(path, roll_up=[path]).covers(["a"], "p")


def test_objects_that_share_an_id_across_files_are_both_kept(load):
    catalog = load(one="id,teaches\nintro,a\nsame,c\n", two="id,teaches\nintro,b\nsame,c\n")
    assert list(catalog.objects) == ["intro", "same", "two:intro"]
    assert codes(catalog) == ["shared-object-id", "repeated-object"]


def test_prose_in_a_folder_is_a_finding_whatever_its_quotes(file, tmp_path):
    file("notes.txt", '"Begin here, we said,\nand never closed the quote.\n')
    file("o.csv", "id,teaches\nA,a\n")
    assert codes(skillglue.load(tmp_path)) == ["unknown-format"]


def test_a_bare_hierarchy_is_a_taxonomy(file):
    under = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
    path = file("bare.nt", f"<urn:x:a> {under} <urn:x:p> .\n<urn:x:b> {under} <urn:x:p> .\n")
    assert skillglue.load(path, roll_up="bare").covers(["a", "b"], "p")


def test_the_end_of_a_code_is_suggested_but_not_taken(load):
    catalog = load(f="id,code,label,parent\nx,Standards.Math.Content.5.NF.1,Add fractions,\n")
    with pytest.raises(skillglue.UnknownNameError, match="Did you mean Standards"):
        catalog.resolve("5.nf.1")


def test_an_unreachable_parent_points_to_its_taught_children(load):
    with pytest.raises(skillglue.UnreachableError, match="Parts of “Physics” are taught"):
        load(f=FRAMEWORK, o="id,teaches\nA,optics; waves\n").plan(["physics"])


def test_a_short_id_under_another_label_is_another_class(file):
    teacher = skillglue.LearningObject("A", teaches=("3",), labels={"3": "Fractions"})
    needers = [
        skillglue.LearningObject(n, requires=(("3",),), labels={"3": n}) for n in ("fractions", "Verbs")
    ]
    framework = file("f.csv", "id,label,parent\n3,Fractions,\n")
    for sources in ([], [framework]):
        assert [gap.object for gap in skillglue.load(*sources, teacher, *needers).check().gaps] == ["Verbs"]


PREFIXES = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://example.org/> .
@prefix hub: <https://hub.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
"""


def test_a_hub_does_not_take_a_defined_classs_label(file):
    concepts = (
        ':c1 a s:Concept; s:prefLabel "Algebra"; s:broadMatch hub:Algebra . :c2 s:broadMatch hub:Algebra .'
    )
    catalog = skillglue.load(file("t.ttl", PREFIXES + concepts))
    assert not catalog.covers(["Algebra"], "c2")
    assert catalog.covers(["hub:Algebra"], "c2")


def test_a_mapping_file_can_name_a_hub_by_another_files_prefix(file):
    rows = "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\nhub:a\tskos:exactMatch\thub:h\tNot\n"
    taxonomy = file("t.ttl", PREFIXES + "hub:a a s:Concept; s:exactMatch hub:h . :b s:broadMatch hub:h .")
    assert skillglue.load(taxonomy).covers(["a"], "b")
    assert not skillglue.load(taxonomy, file("m.sssom.tsv", rows)).covers(["a"], "b")


def test_tables_that_clash_on_one_id_share_none(load):
    table = "id,label,parent\n1,{},\n1.1,Introduction,1\n"
    catalog = load(maths=table.format("Algebra"), art=table.format("Painting"))
    assert catalog.closure(["Algebra"]) == {"maths:1", "maths:1.1"}


def test_a_crosswalk_that_declares_a_class_does_not_take_it_over(file):
    crosswalk = file("a.ttl", PREFIXES + ":p a owl:Class; owl:equivalentClass hub:p .")
    taxonomy = file("t.ttl", PREFIXES + ":p a s:Concept; s:narrower :a, :b .")
    assert skillglue.load(crosswalk, taxonomy, roll_up=taxonomy.parent / "x/../t.ttl").covers(["a", "b"], "p")


def test_an_objects_own_teaching_is_the_last_cause(load):
    def gap(rows, order=None):
        catalog = load(f=FRAMEWORK, m="from,relation,to\nratio,same,x; y\n", o="id,requires,teaches\n" + rows)
        return [(gap.cause, gap.taught_by) for gap in catalog.check(order).gaps]

    assert gap("A,optics,physics\nB,,optics\n") == [("later", "B")]
    assert gap("A,optics,physics\n") == [("later", "A")]
    assert gap("A,,optics\nB,physics,science\n") == [("partly", None)]
    assert gap("A,ratio,\nB,,x\nC,,y\n", ["A"]) == [("elsewhere", None)]


def test_the_first_object_can_be_unconnected_too(load):
    catalog = load(
        f=FRAMEWORK, g="id,label,parent\nlight,Light,\n", o="id,requires,teaches\nA,light,optics\n"
    )
    assert catalog.check().gaps[0].cause == "not_connected"


def test_a_course_whose_requirements_were_not_read_does_not_pass(load):
    with pytest.raises(skillglue.InputError, match=r"Spalte. was not read"):
        load(o="id,teaches,Spalte\nA,a,b\n").check()
