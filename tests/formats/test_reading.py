import gzip
import os
import subprocess
import sys

import pytest

import skillglue
from skillglue.formats import read
from skillglue.model import InputError, LearningObject, UnknownFormatError

TURTLE = "<x:a> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <x:b> ."


def test_a_folder(file, tmp_path):
    file("b.ttl", TURTLE)
    file("copy.ttl", TURTLE)
    file("a.csv", "id,teaches\n1,x\n")
    file("sub/page.html", "<!DOCTYPE html><html><p>unclosed")
    for ignored in (".hidden.ttl", ".git/x.ttl", "~$book.xlsx"):
        file(ignored, "{")
    file("map.yml", "curie_map:\n  a: b\n")
    os.mkfifo(tmp_path / "pipe.csv")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    sources = read(tmp_path, tmp_path / "b.ttl", tmp_path)
    assert [os.path.relpath(source.name, tmp_path) for source in sources] == [
        "a.csv",
        "b.ttl",
        "sub/page.html",
    ]
    assert (sources[2].format, sources[2].findings[0].code) == ("", "unknown-format")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttl", TURTLE[:-4]),
        ("a.ttl", ""),
        ("a.owl", ""),
        ("a.owl", "<html><body>Not found</body></html>"),
        ("a.json", '{"CFItems": ['),
        ("a.json", '{"CFItems": [{"identifier": "\\ud800"}]}'),
        ("a.xml", "<lom><general>"),
        ("a.ttl.gz", gzip.compress(TURTLE.encode())[:-9]),
    ],
)
def test_a_damaged_file_in_a_folder_is_an_error(file, name, content):
    with pytest.raises(InputError, match=name):
        read(file(name, content).parent)


def test_a_package_folder_is_one_source(data):
    (source,) = read(data / "packages/scorm12/ContentPackagingWithMetadata_SCORM12")
    assert source.name.endswith("imsmanifest.xml")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.owl", "# by hand\nPrefix: : <x:>\nClass: A", "Manchester"),
        ("a.owl", "Prefix(:=<x:>)\nOntology()", "functional"),
        ("a.obo", "format-version: 1.2", "OBO"),
        ("a.json", '{"size": "x"}', "neither a CASE"),
        ("a.xml", "<project/>", "<project>"),
        ("a.ttl", "<x:a> <x:knows> <x:b> .", "states no"),
        ("a.md", "# Notes", "no front matter"),
        ("a.tex", "Notes", "none of the kinds"),
    ],
)
def test_a_named_file_that_is_not_understood(file, name, content, cause):
    with pytest.raises(UnknownFormatError, match=cause):
        read(file(name, content))


def test_missing_and_empty(tmp_path):
    for path in (tmp_path, tmp_path / "absent.ttl", "nul\0.ttl"):
        with pytest.raises(InputError, match="Check the path"):
            read(path)


@pytest.mark.parametrize("folder", ["jsonld", "lom", "packages", "spreadsheets", "sssom"])
def test_every_real_file_reaches_its_reader(data, folder):
    assert [source.name for source in read(data / folder) if not source.format] == []


def test_a_small_load_imports_nothing_heavy(data):
    heavy = {"numpy", "scipy", "rdflib", "owlready2", "yaml", "python_calamine"}
    code = f"import sys, skillglue.formats as f; f.read(sys.argv[1]); print({heavy} & sys.modules.keys())"
    assert (
        subprocess.check_output([sys.executable, "-c", code, data / "courses/common-core"]).strip()
        == b"set()"
    )


def test_files_that_only_open_like_a_known_kind_are_findings(file, tmp_path):
    file("query.rq", "PREFIX a: <x:>\nSELECT * { ?s ?p ?o }")
    file("log.jsonl", '{"a": 1}\n{"a": 2}\n')
    file("notes.txt", "Notes on the course.\nSee the units, then the labs.\n")
    file("LICENSE", "Permission is granted, free of charge.\n")
    file("tsconfig.json", '{"strict": true // always\n}')
    file("film.mp4", "\0")
    assert [source.format for source in read(tmp_path)] == [""] * 6


def test_objects_in_the_projects_own_vocabulary(tmp_path):
    path = tmp_path / "unit.ttl"
    skillglue.write(LearningObject("u", "Unit", requires=(("x:a", "x:b"),), teaches=("x:c",)), path)
    (source,) = read(path)
    assert [(record.id, record.title) for record in source.objects] == [("u", "Unit")]
    assert not source.skipped
    assert not source.taxonomies
