"""Excel's xlsx workbooks."""

import re
import zipfile
import zlib
from io import BytesIO
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from qtpsvm.data.reader import limits
from qtpsvm.data.reader.header import MAX_TITLE_ROWS
from qtpsvm.data.reader.report import listing, quote
from qtpsvm.data.reader.table import Table, lay_out
from qtpsvm.errors import InputError

# The address of a cell that has content, and not only formatting.
_ADDRESS = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]{1,9}[0-9]{1,12})["'][^<>/]*>""")
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, CalamineError)


def read(content: bytes, header: bool | int | None, sheet: str | None, skip_ragged: bool) -> Table:
    try:
        _check_size(content)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(
                f"There is no sheet {quote(sheet)}. Choose from {listing(map(quote, names))}."
            )
        page = _fullest(book) if sheet is None else book.get_sheet_by_name(sheet)
    except _DAMAGED as error:
        raise InputError(
            f"The file is a damaged workbook ({quote(error)}). Save it again as xlsx or CSV."
        ) from None
    if not page.height:
        raise InputError(f"Sheet {quote(page.name)} is empty.")
    rows = ((n, list(map(_text, row))) for n, row in enumerate(page.iter_rows(), 1))
    table = lay_out(f"Sheet {quote(page.name)} of a workbook", rows, header, skip_ragged)
    table.sheets, table.typed = names, True
    if others := [quote(name) for name in names if name != page.name]:
        table.notes.append(f"These sheets were not read: {listing(others)}.")
    return table


def _text(value: object) -> str:
    return repr(value).removesuffix(".0") if type(value) is float else str(value)


def _fullest(book: CalamineWorkbook) -> CalamineSheet:
    """The visible sheet with most cells, since the first is often a cover or a list of notes."""
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if not shown:
        raise InputError("The workbook has no visible sheet.")
    return max(map(book.get_sheet_by_name, islice(shown, 50)), key=lambda s: s.height * s.width)


def _check_size(content: bytes) -> None:
    """Calamine allocates the whole rectangle round a sheet's cells, so measure that first."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is a zip archive or another kind of document, not an xlsx workbook. "
                "Unpack it, or save the table as xlsx or CSV."
            )
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(limits.MAX_UNPACKED_BYTES, max(100 * len(content), 2**24)):
            raise InputError(
                f"The workbook unpacks to {unpacked // 2**20:,} MB, which is over the limit for "
                "a file of its size. Save the sheet as CSV."
            )
        for member in archive.infolist():
            height = width = 0
            tail = b""
            with archive.open(member) as part:
                while block := part.read(2**22):
                    if addresses := b" ".join(_ADDRESS.findall(tail + block)).upper():
                        letters = set(addresses.translate(None, b"0123456789").split())
                        digits = set(addresses.translate(None, bytes(range(65, 91))).split())
                        height = max(height, *map(int, digits))
                        width = max(width, *map(_column_number, letters))
                        limits.check_shape(height, width, slack=MAX_TITLE_ROWS)
                    tail = block[-1000:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
