"""A course in a file that is not read must stop a check of its folder, and other such files must not."""

import io

import pytest
from odf import opendocument, table, text
from workbooks import xlsx

import skillglue
from skillglue.formats.archive import pack

COURSE = [["Unit", "Prior knowledge", "Learning objectives"], ["u9", "algebra", "calculus"]]
OTHER = [["Name", "Required", "Default"], ["limit", "no", "20"]]


def html(rows):
    body = "".join("<tr>" + "".join(f"<td><b>{cell}</b>" for cell in row) for row in rows)
    return f"<!DOCTYPE html><html><body><p>Plan<table border=1>{body}</table>"


def docx(rows):
    """Word cuts a cell's text into runs."""
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    body = "".join("<w:tr>" + "".join(cell(c[:3], c[3:]) for c in row) + "</w:tr>" for row in rows)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'<w:document xmlns:w="{namespace}"><w:body><w:tbl>{body}</w:tbl></w:body></w:document>'
    return pack([("word/document.xml", xml.encode())])


def odt(rows):
    document, stream = opendocument.OpenDocumentText(), io.BytesIO()
    document.text.addElement(grid := table.Table())
    for cells in rows:
        grid.addElement(row := table.TableRow())
        for value in cells:
            row.addElement(cell := table.TableCell())
            cell.addElement(text.P(text=value))
    document.save(stream)
    return stream.getvalue()


def lines(rows, separator):
    return "\n".join(map(separator.join, rows))


FILES = {
    "plan.html": html,
    "plan.docx": docx,
    "plan.odt": odt,
    "plan.md": lambda rows: "# Plan\n\n" + lines(rows, " | "),
    "commas.zip": lambda rows: pack([("old/plan.csv", lines(rows * 20_000, ",").encode())]),
    "titled.zip": lambda rows: pack([("plan.CSV", b"Autumn\r\n" + lines(rows, ";").encode("cp1252"))]),
    "workbook.zip": lambda rows: pack([("plan.xlsx", xlsx({"Plan": rows}))]),
}


def is_refused(folder):
    (folder / "course.csv").write_text("id,requires,teaches\nu1,,counting\n")
    try:
        assert skillglue.load(folder).check().ok
    except skillglue.UnreadError as error:
        assert "--ignore unknown-format" in str(error)
        assert skillglue.load(folder, ignore="unknown-format").check().ok
        return True
    return False


@pytest.mark.parametrize("rows", [COURSE, OTHER], ids=["course", "other"])
@pytest.mark.parametrize("name", FILES)
def test_only_a_table_of_requirements_and_outcomes_stops_a_check(file, tmp_path, name, rows):
    file(name, FILES[name](rows))
    assert is_refused(tmp_path) == (rows is COURSE)


def test_a_zipped_workbook_that_cannot_be_opened_stops_a_check(file, tmp_path):
    file("old.zip", pack([("plan.xlsx", xlsx({"Plan": OTHER})[:200])]))
    assert is_refused(tmp_path)


def test_an_empty_document_is_harmless(file, tmp_path):
    file("new.docx", b"")
    assert not is_refused(tmp_path)
