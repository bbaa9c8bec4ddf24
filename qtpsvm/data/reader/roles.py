"""Guess which column is the label, and which columns are no use as features."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qtpsvm.arrays import Floats
from qtpsvm.data.reader import categories, limits, numbers
from qtpsvm.data.reader.report import listing, quote
from qtpsvm.data.reader.table import UNNAMED, Table
from qtpsvm.errors import InputError

FEW_CLASSES = 10
MAX_CATEGORIES = 50
_IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid)$|^id[\W_]|^(?:index|idx|row(?:[\W_]?(?:names?|number))?|no\.?|nr\.?|#)$"
    rf"|^unnamed: \d|^{re.escape(UNNAMED)}|code.number$)|[a-z](?:Id|ID)$"
)
_REMARKS = re.compile(r"(?:remark|note|comment)s?", re.IGNORECASE)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d$)|\d\d?:\d\d"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d\d|{_MONTH} \d\d?,? \d\d"
)


def guess_label(table: Table, names: list[str], markers: frozenset[str]) -> tuple[str, list[str]]:
    """The likeliest label among ``names``, and a note if others were nearly as likely."""
    names = [name for name in names if not _REMARKS.fullmatch(name)]
    values: dict[str, list[str]] = {}
    for name in names:
        cells = table.columns[name]
        if len(pc.unique(cells[:1000])) <= 3 * limits.MAX_CLASSES:
            found = numbers.blank_out(pc.unique(cells), markers)
            if found.null_count < len(found) <= 3 * limits.MAX_CLASSES:
                values[name] = categories.categorise(found).values
    # Classes recur, and are not fractions.
    most = min(limits.MAX_CLASSES, max(2, len(table.lines) - 1))
    values = {
        name: found
        for name, found in values.items()
        if len(found) <= 2 or (len(found) <= most and not any(map(_is_fraction, found)))
    }
    few = [name for name, found in values.items() if len(found) <= FEW_CLASSES]
    pairs = [name for name in few if len(values[name]) == 2]
    named = [name for name in values if categories.is_label_name(name)]
    used = [name for name in names if name in values or _has_content(table.columns[name], markers)]
    # y may be a coordinate. Beside x, it is a label only if it has two values and x has more.
    xs = [name for name in names if categories.squeeze(name) == "x"]
    label_like = few if not xs else [] if xs[0] in pairs else pairs
    if named := [name for name in named if name in label_like or categories.squeeze(name) != "y"]:
        # Of two such names, "class" may well be a feature: a pair of values settles it.
        ranked = sorted(named, key=lambda n: (len(values[n]) > 2, categories.label_rank(n)))
        rivals = [] if ranked[0] in pairs else [name for name in used[-1:] if name in pairs]
        return ranked[0], _doubt(ranked[0], ranked + rivals)
    first = [name for name in used if not _IDENTIFIER.search(name)][:1]
    last = [name for name in used[-1:] if name in few]
    worded = [
        name
        for name in last
        if _recurring(table.columns[name], markers) <= 2
        or not numbers.looks_numeric(values[name][0])
    ]
    ends = [name for name in used[-1:] + first if name in values]
    repeating = [name for name in ends if 2 * len(values[name]) <= len(table.lines)]
    candidates = [*worded, *(n for n in first if n in pairs), *last, *pairs[::-1], *repeating]
    if not candidates:
        raise InputError(
            "No column looks like a label, with a few values that recur. "
            f"Choose the label column from {listing(map(quote, names))}."
        )
    if candidates[0] in worded and candidates[0] in pairs:
        return candidates[0], _doubt(candidates[0], [name for name in first if name in pairs])
    return candidates[0], _doubt(candidates[0], candidates)


def _recurring(cells: pa.Array, markers: frozenset[str]) -> int:
    """The number of values that occur twice or more: a stray one does not disqualify a label."""
    codes = categories.categorise(numbers.blank_out(cells, markers)).codes
    return int((np.bincount(codes[codes >= 0]) > 1).sum())


def _is_fraction(value: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d*[.,]\d*[1-9]\d*", value))


def _has_content(cells: pa.Array, markers: frozenset[str]) -> bool:
    return any(numbers.blank_out(c, markers).null_count < len(c) for c in (cells[:100], cells))


def _doubt(chosen: str, candidates: list[str]) -> list[str]:
    others = [quote(name) for name in dict.fromkeys(candidates) if name != chosen]
    note = f"The label was guessed to be {quote(chosen)}. It could also be {listing(others, 4)}."
    return [note] if others else []


def hides_a_code(cells: pa.Array, values: list[str]) -> bool:
    """Whether an NA that was taken for missing stands among codes such as EU and APAC."""
    codes = "NA" not in values and all(re.fullmatch("[A-Z]{2,5}", value) for value in values)
    return codes and pc.equal(pc.cast(cells, pa.string()), "NA").true_count > 0


def useless_numbers(name: str, values: Floats, leads: bool) -> str | None:
    """Why a column of numbers is left out, if it is. ``leads``: it is the first of several."""
    counts = len(values) >= 20 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    if leads and counts:
        return "row numbers"
    if _IDENTIFIER.search(name):
        known = values[~np.isnan(values)]
        if (known % 1 == 0).all() and 2 * len(np.unique(known)) > len(known):
            return "an identifier"
    return None


def useless_text(name: str, cells: pa.Array) -> str | None:
    """Why a column of text is left out, if it is."""
    known = cells.drop_null()
    distinct = len(pc.unique(pc.utf8_lower(known)))
    if all(_DATE.match(cell) for cell in known[:50].to_pylist()):
        return "dates or times"
    if _REMARKS.fullmatch(name):
        return "remarks"
    if 2 * distinct > len(known) and _IDENTIFIER.search(name):
        return "an identifier"
    if distinct > MAX_CATEGORIES or (distinct >= 10 and distinct > 0.8 * len(known)):
        return f"text with {distinct:,} different values"
    return None
