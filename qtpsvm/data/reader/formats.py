"""Tell a file's format from its content, whatever its name, and read its cells."""

import re

from bs4.dammit import UnicodeDammit

from qtpsvm.data.reader import arff, delimited, libsvm, limits, workbook
from qtpsvm.data.reader.table import Table
from qtpsvm.errors import InputError

_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\0\0\0\0": "a picture",
    rb"%PDF": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": "a compressed archive",
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"\s*<(?i:!doctype|html|\?xml|svg)": "a web page or other markup",
    rb'\s*(?:\[\s*[\[{]|\{\s*")': "JSON",
}
_ADVICE = "Save the table as CSV, xlsx, LIBSVM or ARFF."


def open_table(
    content: bytes,
    *,
    header: bool | int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    skip_ragged: bool = False,
) -> Table:
    """The cells of a file. Whatever is left at None is guessed.

    header       whether the first row names the columns, or the number of the line that does
    sheet        which sheet of a workbook to read
    separator    the character between cells; " " stands for any run of spaces and tabs
    skip_ragged  leave out, and report, rows with the wrong number of cells
    """
    limits.check_bytes(len(content))
    if workbook.recognises(content):
        return workbook.read(content, header, sheet, skip_ragged)
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, content[:1000], re.DOTALL):
            raise InputError(f"The file is {kind}, not a table of data. {_ADVICE}")
    # Empty lines are not rows, and some programs write one after every row.
    breaks = max(content.count(b"\n"), content.count(b"\r"))
    limits.check_shape(breaks, 1, slack=limits.MAX_ROWS + 1000)
    lines = _decode(content).splitlines(keepends=True)
    del content
    if max(map(len, lines), default=0) > limits.MAX_LINE_LENGTH:
        raise InputError(f"A line is over the limit of {limits.MAX_LINE_LENGTH:,} characters.")
    if arff.recognises(lines):
        return arff.read(lines, skip_ragged)
    if separator is None and libsvm.recognises(lines):
        return libsvm.read(lines)
    return delimited.read(lines, header, separator, skip_ragged)


def _decode(content: bytes) -> str:
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    return text
