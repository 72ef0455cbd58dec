import zipfile

import skillglue

COURSE = "id,teaches,minutes,url\na,x,5,https://example.org/a\nb,y,7,\n"


def test_a_part_with_no_address_stops_every_file_until_it_is_left_out(run, file, tmp_path):
    course, record, cartridge = file("course.csv", COURSE), tmp_path / "unit.xml", tmp_path / "unit.imscc"
    command = ("assemble", course, "-o", record, "-o", cartridge)
    refused = run(*command)
    assert refused.status == 2 and "“b”" in refused.err and "--skip-unlinked" in refused.err
    assert not record.exists() and not cartridge.exists()
    assert "“b”" in run(*command, "--skip-unlinked", "--cartridge", "1.3").err
    assert skillglue.load(record).objects["assembly"].teaches == ("x",)
    assert b"<schemaversion>1.3.0<" in zipfile.ZipFile(cartridge).read("imsmanifest.xml")


def test_a_version_needs_a_cartridge(run, file):
    assert run("assemble", file("course.csv", COURSE), "--cartridge", "1.3").status == 2
