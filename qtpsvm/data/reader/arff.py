"""Weka's ARFF: a list of attributes, then comma-separated rows, dense or sparse."""

import re
from collections.abc import Iterator

from qtpsvm.data.reader import limits
from qtpsvm.data.reader.delimited import split
from qtpsvm.data.reader.header import Row
from qtpsvm.data.reader.report import quote
from qtpsvm.data.reader.table import Table, gather, non_empty
from qtpsvm.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{\s*({_QUOTED}|[^,}}]*))?", re.I
)
_SPARSE_CELL = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,\s]+)\s*(?:,|$)")
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)%.*")


def recognises(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and line[0] != "%"), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read(lines: list[str], skip_ragged: bool) -> Table:
    lines = [(_COMMENT.sub(r"\1", line) if "%" in line else line).strip() for line in lines]
    start = next((n for n, line in enumerate(lines, 1) if line.lower() == "@data"), None)
    attributes = [found for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if start is None or not attributes:
        raise InputError("This ARFF file lacks its @attribute lines or its @data line.")
    names = [_unquote(found[1]) for found in attributes]
    lines[:start] = [""] * start
    limits.check_shape(sum(map(bool, lines)), len(names))
    if any(line.startswith("{") for line in lines):
        # An omitted value is 0, which for a nominal attribute is the first one declared.
        rows = _sparse(lines, [_unquote(found[2] or "0") for found in attributes])
    else:
        separator = "," if any("," in line for line in lines) else " "
        lines = [re.sub(_QUOTED, _requote, line) if "'" in line else line for line in lines]
        rows = split(lines, separator, escapechar="\\")
    table = gather("ARFF", non_empty(rows), names, len(names), skip_ragged)
    table.typed = True
    return table


def _unquote(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] in "'\"" else text.strip()


def _requote(found: re.Match[str]) -> str:
    """ARFF allows either quotation mark; the csv module takes one."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _unquote(found[0])) + '"'


def _sparse(lines: list[str], defaults: Row) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        cells = {int(index): _unquote(value) for index, value in _SPARSE_CELL.findall(line[1:-1])}
        leftover = line[0] + _SPARSE_CELL.sub("", line[1:-1]).strip() + line[-1]
        if leftover != "{}" or max(cells, default=0) >= len(defaults):
            raise InputError(
                f"Line {number} is not a sparse ARFF row of {len(defaults)} attributes: "
                f"{quote(line)}. Write it as {{index value, index value}}."
            )
        yield number, [cells.get(i, default) for i, default in enumerate(defaults)]
