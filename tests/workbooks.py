"""Workbooks made in memory, by other libraries than the one that reads them."""

import io

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P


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
