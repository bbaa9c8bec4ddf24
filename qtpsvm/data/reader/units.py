"""Numbers written with a unit, such as 0.5 mg or -5°C."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from qtpsvm.data.reader.numbers import looks_numeric

_QUANTITY = re.compile(r"(.{0,30}\d)\s*((?:°|[^\W\d_])(?:[^\W\d_]|[/.]){0,11})")
_ORDINALS = {"st", "nd", "rd", "th"}


def unit_of(cell: str) -> str | None:
    """The unit in the singular, if the cell is a number and a unit."""
    found = _QUANTITY.fullmatch(cell.strip())
    if not found or not looks_numeric(found[1]) or found[2] in _ORDINALS:
        return None
    return found[2].removesuffix("s") if len(found[2]) > 3 else found[2]


def usual_unit(kinds: list[str]) -> str | None:
    """The commonest unit, if most of these cells are quantities and not codes like 3a and 3b."""
    units = [unit for cell in kinds if (unit := unit_of(cell))]
    codes = all(cell.isalnum() for cell in kinds) and len(set(units)) > 1
    return None if codes or 2 * len(units) <= len(kinds) else max(units, key=units.count)


def without(cells: pa.Array, unit: str) -> tuple[pa.Array, pa.Array]:
    """The cells with the unit taken off, and which of them never had it."""
    ending = rf"(\d)[\s\pZ]*{re.escape(unit)}{'s?' * (len(unit) > 2)}$"
    bare = pc.replace_substring_regex(cells, ending, r"\1")
    return bare, pc.equal(bare, cells)
