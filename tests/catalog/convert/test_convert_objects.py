import csv
import io
import random
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree

import skillglue
from skillglue import InputError, LearningObject, Metadata, UnreadError

FORMS = [("table", ".csv"), ("table", ".xlsx"), ("lom", ".zip"), ("lom", ".xml"), ("jsonld", ".jsonld")]
NAMES = ["a", "b", "a; b", "a, b", "a or b", "x|y", '"q"', 'say "a; b"', "=1+1", "1.10", "007", "None", "-"]
NAMES += ["- bullet", "'=x", "(inferred)", "or", "b or", "@a", "größe 🎓", "https://x.org/a;b"]
FRAMEWORKS = {
    "ours.csv": "id,label,parent\nn,Number,\nadd,Adding,n\nmul,Multiplying,n\n",
    "theirs.csv": "id,label,parent\nT,Arithmetic,\nT1,Sums,T\nT1a,Small sums,T1\nT2,Products,T\n",
    "walk.csv": "from,relation,to\nadd,same,T1\nmul,same,T2\n",
}


@pytest.fixture
def frameworks(file):
    return [file(name, text) for name, text in FRAMEWORKS.items()]


@pytest.fixture
def convert(tmp_path):
    def convert(catalog, to, extension, *beside, **options):
        conversion = catalog.convert(to, only="objects", extension=extension, **options)
        conversion.write(path := tmp_path / f"written{extension}")
        return conversion, skillglue.load(*beside, path)

    return convert


def rows_of(conversion):
    return list(csv.DictReader(io.StringIO(conversion.data.decode("utf-8-sig"))))


@pytest.mark.parametrize(("to", "extension"), FORMS)
def test_awkward_text_reads_back_as_it_was(convert, to, extension):
    chance = random.Random(1)

    def names(least=0):
        return tuple(chance.sample(NAMES, chance.randint(least, 3)))

    objects = [
        LearningObject(
            f"{name}{at or ''}",
            chance.choice(NAMES),
            tuple(dict.fromkeys((names(1), names(1)))),
            (*NAMES,) if name == "a" else names(1),
            chance.choice([None, 0, 12.5]),
            Metadata("=cmd()", keywords=("one, two",), ages=(3, 4), other=(("Room", chance.choice(NAMES)),)),
            corequisites=(names(1),),
            term=str(at + 1),
            credits=chance.choice([None, 7.5]),
            introduces=names(),
            assesses=names(),
        )
        for at in range(3)
        for name in NAMES
    ]
    conversion, back = convert(skillglue.load(*objects), to, extension)
    assert list(back.objects.values()) == objects
    assert not conversion.losses
    if extension == ".csv":
        assert not [
            cell for row in rows_of(conversion) for cell in row.values() if cell.startswith(tuple("=+-@"))
        ]
    elif extension == ".xlsx":
        sheet = openpyxl.load_workbook(io.BytesIO(conversion.data)).active
        assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


@pytest.mark.parametrize(("to", "extension"), FORMS)
def test_accepted_tags_are_written_and_inferred_requirements_stay_so(
    convert, file, frameworks, to, extension
):
    before = file("before.csv", "before,after\nadd,mul\n")
    inferring = file("one.csv", "id,title,teaches\nm,M,Multiplying\nk,K,Multiplying\nu,U,\n")
    stating = file("two.csv", "id,title,requires,teaches\ns,S,,Multiplying\n")
    review = (
        "object,kind,class,decision\nu,addresses,add,yes\nu,teaches,n,no\nu,teaches,T,\nk,requires,T2,yes\n"
    )
    catalog = skillglue.load(*frameworks, before, inferring, stating, file("review.csv", review))
    conversion, back = convert(catalog, to, extension, *frameworks, before)
    assert dict(back.objects) == dict(catalog.objects)
    assert back.objects["u"].tags == {"addresses": ("add",)}
    assert [name for name, each in back.objects.items() if each.inferred] == ["m", "u"]
    assert [(loss.code, loss.items) for loss in conversion.losses] == [("inference", ("k",))]


@pytest.mark.parametrize(("to", "extension"), FORMS)
def test_another_frameworks_classes_come_from_the_closure_alone(convert, frameworks, to, extension):
    catalog = skillglue.load(
        *frameworks,
        LearningObject("whole", teaches=("add",)),
        LearningObject("leaf", addresses=("mul",)),
        LearningObject("partial", addresses=("n",), introduces=("add",), assesses=("mul",)),
        LearningObject("draft", teaches=("add",), metadata=Metadata(status="draft")),
    )
    conversion, back = convert(catalog, to, extension, *frameworks[:2], also_in="theirs.csv")
    taught = {name: set(each.teaches) for name, each in back.objects.items()}
    assert taught == {"whole": {"add", "T1", "T1a"}, "leaf": {"T2"}, "partial": set(), "draft": {"add"}}
    assert not conversion.losses


def test_a_table_keeps_its_own_words_and_columns_for_any_subset(convert, file, frameworks):
    text = "id,title,teaches,Year,term,Status,Room\n"
    text += "a,A,Adding,1,2,published,007\nb,B,Sums,2,1,draft,\nc,C,,2,1,,9\n"
    catalog = skillglue.load(*frameworks, file("course.csv", text))
    conversion, back = convert(catalog, "table", ".csv", *frameworks, objects=["a", "b"])
    assert (
        list(back.objects.values()) == [catalog.objects["a"], catalog.objects["b"]] and not conversion.losses
    )
    shown = [(row["teaches"], row["Status"], row["Room"]) for row in rows_of(conversion)]
    assert shown == [("Adding", "published", "'007"), ("Sums", "draft", "")]


def test_what_a_table_cannot_hold_is_reported(convert):
    first = LearningObject(
        "a", term="1", teaches=("x",), metadata=Metadata(keywords=("a; b",)), labels={"x": "Ex"}
    )
    conversion, _ = convert(skillglue.load(first, LearningObject("b")), "table", ".csv")
    found = [(loss.message.split()[-1], loss.items, loss.changes_verdicts) for loss in conversion.losses]
    assert found == [("keywords.", ("a",), False), ("term.", ("b",), True), ("defines.", ("x",), False)]


def test_a_degree_plan_that_only_empty_columns_mark_is_kept_or_reported(convert, file):
    catalog = skillglue.load(file("plan.csv", "id,requires,teaches,term,credits\na,,x,1,\nb,x,y,1,\n"))
    conversion, back = convert(catalog, "table", ".csv")
    assert not catalog.check().ok and not back.check().ok and not conversion.losses
    assert [loss.code for loss in catalog.convert("lom").losses] == ["degree-plan"]


def test_unread_input_is_not_written_as_if_it_were_whole(file):
    course = file("course.csv", "id,requires,teaches,builds upon\na,,x,\nb,,y,x\n")
    with pytest.raises(UnreadError):
        skillglue.load(course).convert("jsonld")
    (loss,) = skillglue.load(course, columns={"builds upon": "other"}).convert("table").losses
    assert (loss.code, loss.items) == ("unread-parts", ("builds upon",))


def test_a_zip_has_valid_records_under_safe_and_stable_names(data):
    ids = ["../../x", "CON", "con", "a/b", "a b", "日本", "x" * 500]
    objects = [LearningObject(name, teaches=("t",)) for name in ids]
    archive = zipfile.ZipFile(io.BytesIO(skillglue.load(*objects).convert("lom").data))
    names = archive.namelist()
    assert len(set(names)) == len(ids) and all(
        re.fullmatch(r"[a-z0-9][-a-z0-9]{,80}\.xml", name) for name in names
    )
    fewer = skillglue.load(*(replace(each, title="new") for each in objects[2:])).convert("lom")
    assert zipfile.ZipFile(io.BytesIO(fewer.data)).namelist() == names[2:]
    schema = etree.XMLSchema(file=str(data / "schemas/scorm2004-lom/lomStrict.xsd"))
    for name in names:
        schema.assertValid(etree.fromstring(archive.read(name)))


def test_the_command_and_its_misuses(run, file, frameworks, tmp_path):
    sources, output = [*frameworks, file("course.csv", "id,teaches\na,Adding\n")], tmp_path / "out.csv"
    assert run("convert", *sources, "--to", "table", "--also-in", "theirs.csv", "-o", output).status == 0
    assert "add; T1; T1a" in output.read_text()
    catalog = skillglue.load(*sources)
    for to, options in (("skos", {"also_in": "theirs.csv"}), ("lom", {"taxonomy": "theirs.csv"})):
        with pytest.raises(InputError, match="also_in"):
            catalog.convert(to, **options)
