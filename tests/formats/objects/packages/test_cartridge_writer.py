import io
import pickle
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

import skillglue
from skillglue import GapsError, InputError, LearningObject, Metadata
from skillglue.formats.objects import writing
from skillglue.model import Contributor, Part
from skillglue.model.addresses import web_address

IDS = ["sums", "1.10", "https://x.org/größe?a=1", "sg.id.x", "a b_20_🎓"]
RICH = Metadata(
    "About <it>", "", ("fre",), ("k",), ("pdf",), (Contributor("Noether, Emmy"),), "easy", (9, 12)
)


def lesson(name, url="https://x.org/lesson", **fields):
    return LearningObject(name, metadata=Metadata(url=url), **fields)


@pytest.fixture
def catalog():
    return skillglue.load(
        *(
            LearningObject(
                name,
                f"<Lesson> & {at}\x0b",
                requires=((f"skill {at - 1}", "other"),) if at else (),
                teaches=(f"skill {at}",),
                minutes=10,
                metadata=replace(
                    RICH, url=f"https://x.org/{at}?a=1&b=2", levels=("Year 7",), licences=("CC0",)
                ),
                term="1" if at < 2 else "2",
                introduces=("later",),
            )
            for at, name in enumerate(IDS)
        )
    )


def members(whole, format="imscc"):
    archive = zipfile.ZipFile(io.BytesIO(writing.serialise(whole, format)))
    return {name: archive.read(name) for name in archive.namelist()}


def schema(data, folder, name):
    class ByFileName(etree.Resolver):
        def resolve(self, url, _, context):
            file = url.rpartition("/")[2]
            return self.resolve_filename(
                str(data / "schemas" / ("cc11" if file == "xml.xsd" else folder) / file), context
            )

    parser = etree.XMLParser()
    parser.resolvers.add(ByFileName())
    return etree.XMLSchema(etree.parse(data / "schemas" / folder / name, parser))


@pytest.mark.parametrize(
    ("format", "folder", "key"), [("imscc", "cc11", "v1p1"), ("imscc-1.3", "cc13", "v1p3")]
)
def test_it_is_valid(data, catalog, format, folder, key):
    manifests = schema(data, folder, f"cc{key}_imscp_v1p2_v1p0.xsd")
    links = schema(data, "cc13", "ccv1p3_imswl_v1p3.xsd")  # that of 1.1 is not at hand
    for whole in (
        catalog.assemble(id="https://x.org/unit"),
        lesson("x" * 300),
        lesson("1", corequisites=(("a",),)),
    ):
        files = members(whole, format)
        manifest = files.pop("imsmanifest.xml")
        manifests.assertValid(etree.fromstring(manifest))
        assert not manifests.validate(etree.fromstring(manifest.replace(b"rooted-hierarchy", b"flat")))
        assert sorted(files) == sorted(
            file.get("href") for file in etree.fromstring(manifest).iter("{*}file")
        )
        for link in files.values():
            assert etree.fromstring(link).nsmap == {
                None: f"http://www.imsglobal.org/xsd/imscc{key}/imswl_{key}"
            }
            links.assertValid(etree.fromstring(link.replace(key.encode(), b"v1p3")))


def test_it_has_the_shape_that_moodle_and_canvas_look_for(catalog):
    files = members(catalog.assemble(title="Unit"))
    manifest = files["imsmanifest.xml"]
    assert b'xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"' in manifest[:500]
    root = etree.fromstring(manifest)
    assert "".join(root.find("{*}metadata").itertext()).split() == [
        "IMS",
        "Common",
        "Cartridge",
        "1.1.0",
        "Unit",
    ]
    (top,) = root.findall("{*}organizations/{*}organization/{*}item")
    assert [(module[0].text, len(module) - 1) for module in top] == [("Term 1", 2), ("Term 2", 3)]
    resources = {resource.get("identifier"): resource for resource in root.iter("{*}resource")}
    for at, leaf in enumerate(top.findall("{*}item/{*}item")):
        resource = resources[leaf.get("identifierref")]
        (file,) = resource
        assert (resource.get("type"), resource.get("href")) == ("imswl_xmlv1p1", None)
        title, url = etree.fromstring(files[file.get("href")])
        assert (title.text, url.get("href")) == (f"<Lesson> & {at}", f"https://x.org/{at}?a=1&b=2")


def test_the_bytes_hold_no_time(catalog):
    written = writing.serialise(catalog.assemble(), "imscc-1.3")
    assert {m.date_time for m in zipfile.ZipFile(io.BytesIO(written)).infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert written == writing.serialise(pickle.loads(pickle.dumps(catalog.assemble())), "imscc-1.3")


@pytest.mark.parametrize("format", ["imscc", "imscc-1.3"])
def test_it_reads_back_as_the_parts_in_order(tmp_path, catalog, format):
    skillglue.write(catalog.assemble(), tmp_path / "unit.imscc", format)
    back = skillglue.load(tmp_path / "unit.imscc")
    assert list(back.objects) == IDS and not back.warnings
    for name, read in back.objects.items():
        meant = catalog.objects[name]
        assert read.metadata.url == meant.metadata.url
        if format == "imscc-1.3":
            assert replace(read, title=meant.title, addresses=()) == meant
            assert read.addresses == meant.teaches  # and never what it only introduces


def test_parts_with_no_address_are_named_or_left_out_with_what_they_teach():
    catalog = skillglue.load(
        lesson("a", teaches=("x",), minutes=5),
        lesson("b", "", teaches=("y",), minutes=7),
        lesson("c", "handouts/c.pdf", teaches=("z",), minutes=9),
        lesson("d", requires=(("y",),)),
    )
    with pytest.raises(InputError, match=r"address for “b” and “c”.*skip_unlinked"):
        writing.serialise(catalog.assemble(), "imscc")
    whole = catalog.assemble(["a", "b", "c"], skip_unlinked=True)
    assert (whole.teaches, whole.minutes, list(whole.members)) == (("x",), 5, ["a"])
    assert "“b” and “c”" in whole.warnings[0]
    with pytest.raises(GapsError, match="“d” needs “y”"):
        catalog.assemble(skip_unlinked=True)
    with pytest.raises(InputError, match="none is left"):
        catalog.assemble(["b"], skip_unlinked=True)


def test_a_whole_is_linked_itself_only_where_its_parts_cannot_be():
    linked = Metadata(url="https://x.org/w", parts=(Part("p", "P", "https://x.org/p"),))
    catalog = skillglue.load(
        LearningObject("book", metadata=replace(linked, parts=(Part("chapter"),)), term="Autumn"),
        LearningObject("unit", metadata=linked, term="Spring"),
    )
    assert catalog.assemble(skip_unlinked=True).metadata.parts == (
        Part("book", "", "https://x.org/w", "Autumn"),
        Part("p", "P", "https://x.org/p", "Spring"),
    )


def test_a_link_to_a_teachers_resource_is_pointed_out(tmp_path):
    key = LearningObject("key", metadata=Metadata(url="https://x.org/key", status="for instructors"))
    (caution,) = skillglue.write(skillglue.load(key).assemble(["key"]), tmp_path / "unit.imscc")
    assert "“key”" in caution


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (
            " HTTPS://Bücher.example/a b/ö?q=[1]#x|y",
            "https://xn--bcher-kva.example/a%20b/%C3%B6?q=%5B1%5D#x%7Cy",
        ),
        ("http://x.org:8080/a%20b/100%", "http://x.org:8080/a%20b/100%25"),
        *((text, "") for text in ("", "www.x.org", "//x.org", "https://", "ftp://x.org", "javascript:go()")),
        *((text, "") for text in ("https://a b", "http://[x", "http://x.org:port", "https://me:pw@x.org")),
        ("https://x.org/a; https://x.org/b", ""),
    ],
)
def test_addresses(typed, address):
    assert web_address(typed) == address
