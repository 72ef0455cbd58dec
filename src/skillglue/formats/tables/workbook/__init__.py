"""xlsx, ods and xls: bytes to sheets of text cells, with a module for each format."""

from skillglue.formats.document import ZIP_MAGIC, Document
from skillglue.formats.tables.workbook.display import cell_text
from skillglue.formats.tables.workbook.sheet import Budget, Sheet, password_error
from skillglue.model import Error, InputError, UnknownFormatError

__all__ = ["Sheet", "cell_text", "is_workbook", "read_sheets"]

_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")  # an xlsx file with a password is wrapped like an xls


def is_workbook(document: Document) -> bool:
    return document.data.startswith((ZIP_MAGIC, _XLS_MAGIC))


def read_sheets(document: Document) -> list[Sheet]:
    try:
        return _read(document, Budget(document))
    except (Error, KeyboardInterrupt, SystemExit, ImportError):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        refusal = InputError if document.suffix in (".xlsx", ".xlsm", ".ods", ".xls") else UnknownFormatError
        message = f"it cannot be opened as a workbook ({error}). Save it again as xlsx, ods or CSV."
        raise refusal(message, document.location) from error


def _read(document: Document, budget: Budget) -> list[Sheet]:
    from skillglue.formats.archive import open_archive
    from skillglue.formats.tables.workbook import ods, xls, xlsx

    if document.data.startswith(_XLS_MAGIC):
        if _ENCRYPTED in document.data:
            raise password_error(document.location)
        return xls.read(document, budget)
    archive = open_archive(document)
    document.refuse_unpacked_size(sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.xml" in archive.namelist():
        return xlsx.read(document, archive, budget)
    if "content.xml" in archive.namelist():
        return ods.read(document, archive, budget)
    message = "it is a zip archive, but no xlsx or ods workbook. Save the table as xlsx, ods or CSV."
    raise UnknownFormatError(message, document.location)
