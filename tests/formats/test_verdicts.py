"""Files in which a careless reader would lose a requirement or a link, from the file to the verdict."""

import json

import pytest
from workbooks import ods, xlsx

import skillglue
from skillglue.model import InputError


@pytest.fixture
def load(file):
    return lambda name, content: skillglue.load(file(name, content))


def gaps(catalog):
    return [(gap.object, *gap.any_of) for gap in catalog.check().gaps]


def codes(catalog):
    return [finding.code for finding in catalog.findings]


def lom(name, purpose, taxon):
    return (
        f"<lom><general><identifier><entry>{name}</entry></identifier></general><classification><purpose>"
        f"<value>{purpose}</value></purpose><taxonPath><taxon><id>{taxon}</id></taxon></taxonPath>"
        "</classification></lom>"
    )


def course(**properties):
    return json.dumps({"@context": "https://schema.org", "@type": "Course", "name": "c"} | properties)


HEADER = ("id", "requires", "teaches")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.xlsx", xlsx({"Autumn": [HEADER, (1, "q", "a")], "Spring": [HEADER, (1, "", "b")]})),
        ("harvest.xml", f"<all>{lom(1, 'prerequisite', 'q')}{lom(1, 'competency', 'b')}</all>"),
        ("list.json", f"[{course(name='1', competencyRequired='q')}, {course(name='1', teaches='b')}]"),
    ],
    ids=["sheets", "LOM", "schema.org"],
)
def test_an_object_never_replaces_another_with_its_id(load, name, content):
    catalog = load(name, content)
    assert (list(catalog.objects), gaps(catalog)) == (["1", "1#2"], [("1", "q")])
    assert codes(catalog) == ["duplicate-id"]


def test_manifests_that_are_alike_keep_their_own_metadata(file, tmp_path):
    manifest = (
        '<manifest><organizations><organization><item identifier="i" identifierref="r"><metadata><location>'
        "m.xml</location></metadata></item></organization></organizations>"
        '<resources><resource identifier="r"/></resources></manifest>'
    )
    for folder, purpose in (("one", "competency"), ("two", "prerequisite")):
        file(f"{folder}/imsmanifest.xml", manifest)
        file(f"{folder}/m.xml", lom("x", purpose, folder))
    catalog = skillglue.load(tmp_path, tmp_path / "one")
    assert (len(catalog.objects), [gap[1] for gap in gaps(catalog)]) == (2, ["two"])


@pytest.mark.parametrize("purpose", ["Pre-requisite", "PreRequisite", "Voraussetzungen", "prerequisiti"])
def test_spellings_of_the_purpose_prerequisite(load, purpose):
    assert gaps(load("a.xml", lom("a", purpose, "q"))) == [("a", "q")]


def test_ims_metadata_1_1_has_the_root_record(load):
    assert gaps(load("a.xml", lom("a", "prerequisite", "q").replace("lom>", "record>"))) == [("a", "q")]


def test_a_course_follows_its_lessons_and_its_requirements_come_before_them(load):
    lessons = [{"name": "l1", "teaches": "x"}, {"name": "l2", "competencyRequired": ["x", "y"]}]
    catalog = load("c.json", course(teaches="y", competencyRequired="x", hasPart=lessons))
    assert (list(catalog.objects), gaps(catalog)) == (["l1", "l2", "c"], [("l1", "x"), ("l2", "y")])


def test_a_property_that_only_looks_like_requirements(load):
    assert codes(load("c.json", course(prerequisites="q"))) == ["unknown-property"]


@pytest.mark.parametrize(
    "text",
    [
        "Week,Topic,Prerequisites,Learning outcomes\n1,A,,x; y\n1,B,x; y; q,z\n",
        "Nr;Titel;Voraussetzungen;Lernziele\n1;A;keine;x, y\n2;B;x, y, q;z\n",
        "Lesson title,Prior knowledge,Learning intentions\nA,None,x; y\nB,x; y; q,z\n",
        'lesson,requires,teaches\nA,,"• x\n•y"\nB,"- x\n- y\n* q",z\n',
        "id,title,requires,teaches\nA,a,,x\nA,a,,y\nB,b,x,z\nB,b,y,\nB,b,q,\n",
    ],
)
def test_objects_as_teachers_type_them(load, text):
    catalog = load("t.csv", text)
    assert (list(catalog.objects), gaps(catalog), codes(catalog)) == (["A", "B"], [("B", "q")], [])


@pytest.mark.parametrize("rows", ["a,None,x\nb,x,None; y", "a,None,x\nb,,y"])
def test_none_is_a_class_where_it_is_taught_or_other_cells_are_empty(load, rows):
    assert gaps(load("t.csv", f"id,requires,teaches\n{rows}")) == [("a", "None")]


@pytest.mark.parametrize("heading", ["id", "title"])
def test_a_name_alone_in_the_next_row_joins_it_with_a_warning(load, heading):
    catalog = load("t.csv", f"{heading},requires,teaches\na,,x\na,x,y\n")
    assert (gaps(catalog), codes(catalog)) == ([("a", "x")], ["duplicate-id"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,requires,teaches\na,,x\nb,y,\na,,y", "already the id of row 2"),
        ("id,title,teaches\na,One,x\na,Two,y", "already the id of row 2"),
    ],
)
def test_a_table_that_can_be_read_two_ways_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load("t.csv", text)


def test_cdss_never_loses_its_required_sheet(load):
    taught, required = [("LO", "Skill"), ("a", "x")], [("LO", "Skill"), ("a", "q")]
    hidden = xlsx(
        {"Taught": taught, "Required": required},
        lambda book: setattr(book["Required"], "sheet_state", "hidden"),
    )
    assert gaps(load("a.xlsx", hidden)) == [("a", "q")]
    with pytest.raises(InputError, match="Needed: not read"):
        load("b.ods", ods({"Taught": taught, "Needed": required})).check()


@pytest.mark.parametrize("description", ["Subject", '"<p>a</p>\n' + "&nbsp;" * 30 + '\n<p>b</p>"'])
def test_moodle_in_french_with_14_columns(load, description):
    header = ",".join(f'"Colonne {letter} (optionnel)"' for letter in "abcdefghijklmn")
    catalog = load(
        "m.csv",
        f'{header}\n,fw,F,,1,"a,b","[{{""scaleid"":""2""}}]",,,,,,1,"competency,competency"\n'
        ",p,P,,1,,,core_competency\\competency_rule_all,2,null,,1,,\n"
        f"p,q,Time,{description},1,,,,0,null,r,2,,\np,r,R,,1,,,,0,null,q,3,,\n",
    )
    assert (catalog.closure(["q"]), catalog.closure(["q", "r"])) == ({"q"}, {"p", "q", "r"})


ASN, GEM = "http://purl.org/ASN/schema/core/", "http://purl.org/gem/qualifiers/"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
FRAMEWORKS = {
    "acm.xml": f'<rdf:RDF xmlns:rdf="{RDF}" xmlns="http://www.w3.org/2004/02/skos/core#">'
    '<Concept rdf:about="1"><prefLabel lang="en">Whole</prefLabel><narrower rdf:resource="1.2"/></Concept>'
    '<Concept rdf:about="1.2" status="new"><prefLabel lang="en">Part</prefLabel></Concept></rdf:RDF>',
    "asn.json": json.dumps(
        {
            f"http://asn/{name}": {
                RDF + "type": [{"type": "uri", "value": ASN + "Statement"}],
                "http://purl.org/dc/terms/description": [{"type": "literal", "value": text, "lang": "en-US"}],
                GEM + "isChildOf": [{"type": "uri", "value": "http://asn/1"}] * (name - 1),
            }
            for name, text in ((1, "Whole"), (2, "Part"))
        }
    ),
    "cass.json": json.dumps(
        {
            "@context": "https://credreg.net/ctdlasn/schema/context/json",
            "@graph": [
                {"@id": "x:1", "@type": "ceasn:Competency", "ceasn:competencyText": {"en": "Whole"}},
                {"@id": "x:1", "ceasn:hasChild": {"@list": ["x:2"]}},
                {"@id": "x:2", "@type": "ceasn:Competency", "ceasn:competencyText": {"en": "Part"}},
            ],
        }
    ),
    "esco.csv": "conceptType,conceptUri,preferredLabel,altLabels,broaderConceptUri\n"
    'K,http://e/1,Whole,"all\nlot",\nK,http://e/2,Part,,http://e/1 | http://e/9\n',
}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_frameworks_as_their_publishers_write_them(load, name):
    catalog = load(name, FRAMEWORKS[name])
    assert catalog.covers(["Whole"], "Part")
    assert not catalog.covers(["Part"], "Whole")


def test_esco_skills_with_their_separate_table_of_broader_relations(file):
    catalog = skillglue.load(
        file("skills.csv", "conceptType,conceptUri,preferredLabel\nK,http://e/1,Whole\nK,http://e/2,Part\n"),
        file("broader.csv", "conceptType,conceptUri,broaderType,broaderUri\nK,http://e/2,K,http://e/1\n"),
    )
    assert catalog.closure(["Whole"]) == {"http://e/1", "http://e/2"}


def test_an_sssom_row_without_a_confidence_has_that_of_its_set(load):
    catalog = load(
        "m.sssom.tsv",
        "#mapping_set_confidence: 0.2\nsubject_id\tpredicate_id\tobject_id\tconfidence\n"
        "urn:a\tskos:exactMatch\turn:b\t\nurn:a\tskos:exactMatch\turn:c\t0.9\n",
    )
    assert catalog.closure(["urn:a"]) == {"urn:a", "urn:c"}


def case(*associations):
    return json.dumps(
        {
            "CFItems": [{"identifier": name, "fullStatement": name.upper()} for name in "ab"],
            "CFAssociations": [
                {"originNodeURI": {"identifier": origin}, "associationType": kind, "destinationNodeURI": end}
                for origin, kind, end in associations
            ],
        }
    )


def test_a_case_match_reaches_an_rdf_class_by_its_uri_unless_several_ends_share_it(load):
    ends = [{"identifier": f"made-up-{n}", "uri": "http://e/x"} for n in (1, 2)]
    assert load("one.json", case(("a", "exactMatchOf", ends[0]))).covers(["http://e/x"], "a")
    shared = load("two.json", case(("a", "exactMatchOf", ends[0]), ("b", "exactMatchOf", ends[1])))
    assert not shared.covers(["a"], "b")


@pytest.mark.parametrize(
    ("name", "content"),
    [("f.csv", "id,label,parent\na,A,bb\nb,B,"), ("f.json", case(("a", "isChildOf", {"identifier": "bb"})))],
    ids=["table", "CASE"],
)
def test_a_mistyped_parent_is_a_located_finding_and_the_child_loads(load, name, content):
    catalog = load(name, content)
    (finding,) = (finding for finding in catalog.findings if finding.code == "dangling-reference")
    assert (finding.location.row or finding.location.within) in (2, "item a")
    assert catalog.closure(["A"]) == {"a"}


def test_parts_that_last_minutes_months_and_nothing(load):
    times = {"a": "PT90M", "b": "P90M", "c": None}
    parts = (course(name=name, teaches=name, timeRequired=time) for name, time in times.items())
    catalog = load("parts.json", f"[{', '.join(parts)}]")
    (finding,) = catalog.findings
    whole = catalog.assemble(list(times), id="w", title="Whole")
    assert (finding.location.within, "months" in finding.message) == ("b", True)
    assert (whole.minutes, whole.metadata.minutes_incomplete) == (90, True)
