"""Workbooks made in memory, by other libraries than the one that reads them."""

import io

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

# A sheet of each kind.
BOOK = {
    "Read me": [("Fill in each sheet.",)],
    "Classes": [("id", "label", "parent"), ("n", "Number", ""), ("f", "Fractions", "n")],
    "Units": [("id", "requires", "teaches", "minutes", "age"), ("u", "f", "n", "1 h 30", "9-11")],
    "Crosswalk": [("from", "relation", "to", "confidence"), ("f", "same", "x; y", 0.9)],
    "Order": [("before", "after"), ("f", "n")],
    "Taught": [("LO", "Skill"), (6, "f")],
    "CF Item": [
        ("identifier", "fullStatement", "smartLevel", "isChildOf"),
        ("i", "I", "1"),
        ("j", "J", "1.1", "i"),
    ],
    "CF Association": [("originNodeURI", "associationType", "destinationNodeURI"), ("i", "Precedes", "j")],
}


def xlsx(sheets, edit=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    edit(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(sheets, last_row_repeats=1):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(table := Table(name=name))
        for cells in rows:
            table.addElement(row := TableRow(numberrowsrepeated=last_row_repeats if cells is rows[-1] else 1))
            for value in cells:
                text = isinstance(value, str)
                cell = TableCell(valuetype="string") if text else TableCell(valuetype="float", value=value)
                cell.addElement(P(text=str(value)))
                row.addElement(cell)
    book.write(data := io.BytesIO())
    return data.getvalue()


def xls(sheets, edit=lambda book: None):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                sheet.write(row, column, value)
    edit(book)
    book.save(data := io.BytesIO())
    return data.getvalue()
