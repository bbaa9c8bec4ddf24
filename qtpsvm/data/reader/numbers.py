"""Turn a column of cells into numbers, under one decimal mark for the whole file."""

import re
from collections.abc import Iterable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from qtpsvm.arrays import Bools, Floats

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# These can be real categories or labels, so they mean "missing" only among numbers.
NO_NUMBER = frozenset({"-", "--", "–", "—", ".", "none", "missing", "n.a.", "#div/0!", "#value!"})

_GAPS = " '’\u00a0\u202f"
_UNIT = "[$€£¥₹%]"


def _pattern(mark: str, groupers: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{groupers}]\d{{3}})+)"
    return rf"^[+−-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+−-]?\d+)?$"


# With no decimal mark known (None), 1,234 is not a number: it could be either of two.
_PATTERNS = {
    ".": _pattern(".", "," + _GAPS),
    ",": _pattern(",", "." + _GAPS),
    None: _pattern(".", _GAPS),
}
_POINT, _COMMA = re.compile(_PATTERNS["."], re.ASCII), re.compile(_PATTERNS[","], re.ASCII)
_BLANK = "[ \u00a0\u202f]{0,3}"
_ANY_UNIT = f"{_BLANK}{_UNIT}{_BLANK}"
_NUMBER_LIKE = re.compile(
    rf"{_PATTERNS['.']}|{_PATTERNS[',']}|^\([\d.,]+\)$|^[+-]?(?:inf|Inf|INF)(?:inity)?$", re.ASCII
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def _bare(cell: str) -> str:
    return re.sub(_ANY_UNIT, "", cell.strip())


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number in anyone's spelling."""
    return bool(_NUMBER_LIKE.match(_bare(cell)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells prove, as 2,5 and 0.125 do and 1,234 does not."""
    votes = [bool(_POINT.match(cell)) - bool(_COMMA.match(cell)) for cell in map(_bare, cells)]
    return "." if sum(votes) > 0 else "," if sum(votes) < 0 else None


def blank_out(cells: pa.Array, markers: Iterable[str]) -> pa.Array:
    """Trim the cells, and make null those that equal a lower-case marker."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(markers, pa.string())), None, cells)


def mask(flags: pa.Array) -> Bools:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def floats(cells: pa.Array) -> Floats:
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def plain(cells: pa.Array) -> Floats | None:
    """The quick way, for a column in which every cell is a number as Python writes it."""
    with suppress(pa.ArrowInvalid):
        floats(cells[:200])  # Arrow is slow to fail on a long column
        return floats(cells)
    return None


def parse(cells: pa.Array, mark: str | None) -> tuple[Floats, Bools]:
    """The values of trimmed cells, and which cells are neither null nor numbers.

    A currency or per cent sign is dropped if every cell has it: 12% beside 0.12 is a mistake.
    """
    valid = pc.match_substring_regex(cells, _PATTERNS[mark])
    if valid.true_count == 0 and (unit := re.search(_UNIT, str(cells.drop_null()[:1].tolist()))):
        has_unit = pc.match_substring(cells, unit[0])
        cells = pc.replace_substring_regex(cells, _ANY_UNIT, "", max_replacements=1)
        valid = pc.and_(has_unit, pc.match_substring_regex(cells, _PATTERNS[mark]))
    digits = pc.if_else(valid, cells, None)
    digits = pc.replace_substring_regex(digits, f"[{'.' if mark == ',' else ','}{_GAPS}]", "")
    digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
    return floats(digits), mask(pc.invert(valid))
